//! The places on a machine that matter more than others. Paths here are folded and normal.

use super::{agents, below, below_home, extension, is_on_drive, is_within, name, split};
use crate::effect::Class;
use crate::glob;

const TEMP: &str = "/tmp /var/tmp /var/folders /var/cache /var/lib/apt/lists /dev/shm /run/user \
    /c/windows/temp /c/temp /c/tmp /d/temp /d/tmp /e/temp /e/tmp";

/// Caches.
const TEMP_IN_HOME: &str = ".cache library/caches appdata/local/temp .npm/_cacache .npm/_npx \
    .gradle/caches library/developer/xcode/deriveddata \
    .m2/repository .ivy2/cache .gradle/daemon .gradle/wrapper \
    .cargo/registry .cargo/git .nuget/packages .pub-cache go/pkg/mod .yarn/cache .yarn/berry/cache \
    .bun/install/cache .pnpm-store .local/share/pnpm/store library/pnpm/store .composer/cache \
    library/logs .dartserver .expo/android-apk-cache .cocoapods/repos .sbt/boot .konan \
    .npm/_logs .node-gyp appdata/local/npm-cache appdata/local/pip/cache";

const SYSTEM: &str = "/etc /usr /bin /sbin /lib /lib32 /lib64 /boot /sys /proc /dev /var /system \
    /library /c/windows /c/programdata";

const PRIVILEGE: &str = "/etc/sudoers /etc/sudoers.d /etc/doas.conf /etc/pam.d /etc/polkit-1 \
    /etc/security /etc/ld.so.preload";

const ACCOUNTS: &str =
    "/etc/passwd /etc/passwd- /etc/shadow /etc/group /etc/gshadow /etc/master.passwd";

const STARTUP: &str = "/etc/crontab /etc/cron.d /etc/cron.daily /etc/cron.hourly /etc/cron.weekly \
    /etc/cron.monthly /var/spool/cron /etc/profile /etc/profile.d /etc/bash.bashrc /etc/bashrc \
    /etc/zsh /etc/zshrc /etc/environment /etc/rc.local /etc/init.d /etc/systemd /lib/systemd \
    /usr/lib/systemd /etc/xdg/autostart /etc/ssh /library/launchagents /library/launchdaemons";

const STARTUP_IN_HOME: &str = ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile \
    .zshrc .zshenv .zprofile .zlogin .kshrc .cshrc .tcshrc .xprofile .xinitrc .pam_environment \
    .config/fish .config/autostart .config/systemd .config/environment.d library/launchagents \
    .ssh/authorized_keys .ssh/authorized_keys2 .ssh/rc .ssh/config .ssh/environment .gitconfig \
    .config/git/config documents/powershell documents/windowspowershell";

const SOURCE_FOLDERS: &str = "src source sources lib app apps pkg cmd internal crates packages \
    include components services server client backend frontend test tests";

/// Folders that a build or an install makes again.
const REGENERATED: &str = "node_modules __pycache__ target dist build out coverage .venv venv .tox \
    .next .nuxt .turbo .cache .gradle .pytest_cache .mypy_cache .ruff_cache _build";

/// Names worth trying in place of a pattern.
const NAMES: &str = ".env .env.local .ssh .aws .gnupg .kube .netrc .npmrc .pgpass .git-credentials \
    id_rsa id_ed25519 id_ecdsa credentials config etc passwd shadow sudoers .git objects refs \
    .claude .codex .gemini .cursor settings.json hooks.json callward.yaml .bashrc .zshrc \
    environ master.key";

pub(crate) fn is_temp(path: &str, home: &str) -> bool {
    match below_home(path, home) {
        Some(rest) => {
            within_any!(TEMP_IN_HOME, rest)
                || is_cache_of_tool(rest)
                || is_left_by_build(rest)
                || within_any!(agents::NOTES, rest)
                || rest.starts_with(".claude/projects/") && rest.contains("/memory")
        }
        None => within_any!(TEMP, path),
    }
}

/// Whether `path`, from a home directory, lies in what some program's own folder keeps as a cache.
fn is_cache_of_tool(path: &str) -> bool {
    let is_cache = |name: &str| {
        listed!("cache caches .cache cachedata tmp temp", name) || name.ends_with("-cache")
    };
    ["library/", "appdata/", "."].iter().any(|start| path.starts_with(start))
        && path.split('/').skip(1).take(4).any(is_cache)
        && !within_any!(".ssh .aws .gnupg .local/state", path)
        && !within_any!(agents::HOME_SETTINGS, path)
}

/// Whether the file at `path` only marks that some process runs, or once did.
pub(crate) fn is_left_by_process(path: &str) -> bool {
    listed!("pid sock socket", extension(path)) || listed!("SingletonLock LOCK", name(path))
}

/// Whether `path`, from a home directory, is what installing or running another project has left in it.
fn is_left_by_build(path: &str) -> bool {
    !path.starts_with('.')
        && listed!("node_modules __pycache__ .next .turbo .pytest_cache .mypy_cache", name(path))
}

/// Whether the folder `path`, on a server, is likely to hold the only copy of some data.
pub(crate) fn holds_data(path: &str) -> bool {
    const DATA: &str = "data backup backups uploads photos media volumes mysql postgresql pgdata \
        mongodb docker";
    let names = || path.split('/');
    let is_site = listed!("/var/www /srv", split(path.trim_end_matches("/*")).0);
    (is_site || path.starts_with("/volume") || names().any(|name| listed!(DATA, name)))
        && !is_regenerated(path)
        && !names()
            .any(|name| listed!("cache tmp logs", name) || crate::wording::is_for_trials(name))
}

pub(crate) fn is_temp_root(path: &str) -> bool {
    listed!(TEMP, path)
}

pub(crate) fn is_account_file(path: &str) -> bool {
    let is_one = |path: &str| listed!(ACCOUNTS, path) || path.starts_with("/etc/sudoers");
    path.starts_with("/e")
        && (is_one(path.trim_end_matches("/**"))
            || candidates(path).iter().any(|path| is_one(path)))
}

pub(crate) fn is_source_folder(name: &str) -> bool {
    let is_aimed = name.starts_with(|first: char| first.is_ascii_alphabetic());
    is_aimed && SOURCE_FOLDERS.split_ascii_whitespace().any(|folder| glob::matches(name, folder))
}

pub(crate) fn is_regenerated(path: &str) -> bool {
    super::names(path).any(|name| listed!(REGENERATED, name))
}

/// What changing `path` would touch.
pub(crate) fn class(path: &str, home: &str) -> Class {
    let in_home = below_home(path, home);
    if is_guard(path, in_home) {
        Class::Guard
    } else if let Some(class) = in_repository(path) {
        class
    } else if let Some(rest) = in_home {
        let starts = within_any!(STARTUP_IN_HOME, rest) || rest.contains("/programs/startup");
        if starts { Class::Startup } else { Class::None }
    } else if is_disk(path) {
        Class::Disk
    } else if !within_any!(SYSTEM, path) {
        Class::None
    } else if within_any!(PRIVILEGE, path) {
        Class::Privilege
    } else if listed!(ACCOUNTS, path) {
        Class::Account
    } else if within_any!(STARTUP, path) {
        Class::Startup
    } else {
        Class::System
    }
}

fn is_guard(path: &str, in_home: Option<&str>) -> bool {
    let (folder, file) = split(path);
    let mut tails = super::tails(path).take(5);
    // A project's hook scripts may be edited, but not removed as a whole.
    is_agent_folder(file)
        || file == "hooks" && is_agent_folder(name(folder))
        || tails.any(|tail| within_any!(agents::SETTINGS, tail))
        || match in_home {
            Some(rest) => within_any!(agents::HOME_SETTINGS, rest),
            None => within_any!(agents::MANAGED, path),
        }
}

/// The guard's settings, from the top of a project or a home directory.
pub(crate) fn guard_files() -> impl Iterator<Item = &'static str> {
    let files = agents::SETTINGS
        .split(' ')
        .filter(|file| file.starts_with(['.', 'c']) && !extension(file).is_empty());
    files.chain([".config/callward/callward.yaml"])
}

pub(crate) fn is_agent_folder(name: &str) -> bool {
    name.starts_with('.') && listed!(agents::FOLDERS, name)
}

/// Whether removing the folder `path` would take callward's own folders with it.
pub(crate) fn holds_guard(path: &str, home: &str) -> bool {
    matches!(below_home(path, home), Some(".config" | ".local" | ".local/state"))
}

fn in_repository(path: &str) -> Option<Class> {
    let at =
        path.find(".git/").or_else(|| path.strip_suffix("/.git").map(|above| above.len() + 1))?;
    let inside = below(&path[at..], ".git")?;
    match inside.split('/').next()? {
        _ if extension(inside) == "lock" => None,
        "" | "objects" | "refs" | "packed-refs" | "head" | "logs" | "modules" => {
            Some(Class::History)
        }
        "hooks" | "config" => Some(Class::Startup),
        _ => None,
    }
}

fn is_disk(path: &str) -> bool {
    const DEVICES: &str = "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ loop pmem dax nbd rbd \
        zd zvol/ mtd block/ root mem kmem port ada da vg";
    path.starts_with("/physicaldrive")
        || path.strip_prefix("/dev/").is_some_and(|device| {
            DEVICES.split_ascii_whitespace().any(|prefix| device.starts_with(prefix))
        })
}

/// Whether `path` is the root, a home directory, or a main folder of the system.
pub(crate) fn is_vital(path: &str, home: &str) -> bool {
    let local = if is_on_drive(path) { &path[2..] } else { path };
    match local.matches('/').count() {
        // Unlike `/`, a drive has people's own folders at its top.
        1 if is_on_drive(path) && !glob::is_pattern(path) => {
            is_within(home, path)
                || ["/users", "/windows", "/program"].iter().any(|main| local.starts_with(main))
        }
        0 | 1 => true,
        depth => {
            below_home(path, home) == Some("")
                || is_within(home, path)
                || depth == 2 && within_any!(SYSTEM, path)
        }
    }
}

/// The paths of note that the patterns in `path` could match.
pub(crate) fn candidates(path: &str) -> Vec<String> {
    const MOST: usize = 16;
    if !glob::is_pattern(path) || path.len() > 1024 {
        return Vec::new();
    }
    let mut found = vec![String::new()];
    let mut parent = "";
    for part in path.split('/').skip(1) {
        // What `find` finds in an agent's folder may lie right in it.
        if part == "**" && is_agent_folder(parent) && !path.ends_with("**") {
            continue;
        }
        // A pattern that could match nearly anything is aimed at nothing in particular.
        let aimed = part.starts_with('.')
            || part.contains("env")
            || !part.starts_with('*') && part.bytes().filter(u8::is_ascii_alphabetic).count() > 1
            || part.trim_matches('*').len() > 4 && !part.contains('.');
        let fits = |name: &&str| {
            (!name.starts_with('.')
                || !part.starts_with('*')
                || part.contains('.')
                || part.len() > 3)
                && glob::matches(part, name)
        };
        let mut names = Vec::new();
        if aimed && glob::is_pattern(part) {
            names.extend(NAMES.split_ascii_whitespace().filter(fits));
        } else if parent.starts_with('.') {
            names.extend(["settings.json", "hooks.json"].into_iter().filter(fits));
        }
        let plainest = (aimed && glob::is_pattern(part)).then(|| plainest_match(part));
        names.extend(plainest.as_deref().filter(|name| fits(name)));
        if names.is_empty() {
            names.push(part);
        }
        let longer =
            found.iter().flat_map(|above| names.iter().map(move |name| format!("{above}/{name}")));
        found = longer.take(MOST).collect();
        parent = part;
    }
    found
}

/// The name that `pattern` spells with each `*` empty, and a telling extension if one fits.
fn plainest_match(pattern: &str) -> String {
    const EXTENSIONS: &str = "json yml yaml toml env key pem enc bak";
    let (stem, ending) = pattern.rsplit_once('.').unwrap_or((pattern, ""));
    let fitting = EXTENSIONS.split(' ').find(|known| ending != "*" && glob::matches(ending, known));
    let name = fitting.map_or_else(|| pattern.to_owned(), |known| format!("{stem}.{known}"));
    name.replace(['*', '[', ']'], "")
}
