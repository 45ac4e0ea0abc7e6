//! Which branch is checked out, and which branches a push would update.

use super::Command;
use super::line::Line;
use super::surroundings::{Surroundings, ancestors};
use super::tool::{starts, starts_with_any};
use super::tools::GIT_COMMANDS;
use crate::hole::UNKNOWN;
use crate::path;

/// The branch in `directory`; empty if that is unknown or none is checked out.
pub(super) fn branch(directory: &str, around: &mut Surroundings) -> String {
    let (root, git_folder) = repository(directory, around);
    if let Some([branch, _]) = around.known.branches.get(&root) {
        return branch.clone();
    }
    let head = git_folder.and_then(|folder| around.read("HEAD", &folder)).unwrap_or_default();
    head.trim().strip_prefix("ref: refs/heads/").unwrap_or_default().to_owned()
}

/// The top of the repository around `directory`, and git's own folder for it if that is on the disk.
fn repository(directory: &str, around: &mut Surroundings) -> (String, Option<String>) {
    for folder in ancestors(directory) {
        let link = around.read(".git", folder);
        let linked = link.as_deref().and_then(|link| link.trim().strip_prefix("gitdir: "));
        let own = around.locate(linked.unwrap_or(".git"), folder);
        if around.read("HEAD", &own).is_some() {
            return (folder.to_owned(), Some(own));
        } else if around.known.branches.contains_key(folder) {
            return (folder.to_owned(), None);
        }
    }
    let is_inside = path::is_within(directory, around.workspace);
    (if is_inside { around.workspace } else { directory }.to_owned(), None)
}

/// Notes the branch that `command` leaves checked out, for the commands after it.
pub(super) fn follow_switch(command: &Command, around: &mut Surroundings) {
    let line = &*command.line;
    let words: Vec<&str> = line.words.iter().take(6).map(String::as_str).collect();
    let created = line.values("-b -B --create --force-create --orphan").last();
    let mut folder = None;
    let branch = match words[..] {
        ["git", "worktree", "add", place, ref start @ ..] => {
            folder = Some(around.locate(place, &command.directory));
            created.or(start.first().copied()).unwrap_or(path::name(place)).to_owned()
        }
        ["git", "switch" | "checkout", ..] if created.is_some() => {
            created.unwrap_or_default().to_owned()
        }
        ["git", "switch" | "checkout", ..] if line.has("--detach") => String::new(),
        ["git", "switch" | "checkout", "-" | "@{-1}"] => previous(&command.directory, around),
        ["git", "switch" | "checkout", name] if line.has("--track") => {
            name.split_once('/').map_or(name, |(_, local)| local).to_owned()
        }
        ["git", "switch", name] | ["git", "rebase", _, name] => name.to_owned(),
        ["git", "checkout", name] if line.dashes != Some(2) && !is_file(name, command, around) => {
            name.to_owned()
        }
        ["git", "branch", name] if line.has("--move -M") => name.to_owned(),
        ["git", "branch", old, name] if line.has("--move -M") && old == command.branch => {
            name.to_owned()
        }
        ["gh", "pr", "checkout", ..] | ["glab", "mr", "checkout", ..] => String::new(),
        _ => return,
    };
    let root = folder.unwrap_or_else(|| repository(&command.directory, around).0);
    around.known.branches.insert(root, [branch, command.branch.clone()]);
}

fn is_file(name: &str, command: &Command, around: &Surroundings) -> bool {
    let exists = |disk: &dyn crate::Disk| disk.exists(&around.locate(name, &command.directory));
    name.contains('*') || around.disk.map_or_else(|| name.contains('.'), exists)
}

/// The branch that `git switch -` goes back to.
fn previous(directory: &str, around: &mut Surroundings) -> String {
    let (root, git_folder) = repository(directory, around);
    if let Some([_, before]) = around.known.branches.get(&root) {
        return before.clone();
    }
    let moves = git_folder.and_then(|folder| around.read("logs/HEAD", &folder)).unwrap_or_default();
    let last = moves.rsplit_once("checkout: moving from ").map_or("", |(_, last)| last);
    last.split(' ').next().unwrap_or_default().to_owned()
}

/// The words of a git command whose subcommand is an alias, with that spelled out.
pub(super) fn without_alias(
    words: &[&str],
    line: &Line,
    directory: &str,
    around: &mut Surroundings,
) -> Option<Vec<String>> {
    let name =
        line.rest().first().filter(|it| line.program() == "git" && !listed!(GIT_COMMANDS, it))?;
    let meaning =
        Config::of(line, directory, around).values(&format!("alias.{name}")).last()?.to_owned();
    let meaning = shell_words::split(meaning.strip_prefix("!git ").unwrap_or(&meaning)).ok()?;
    let mut words: Vec<String> = words.iter().map(|word| (*word).to_owned()).collect();
    let at = words.iter().position(|word| word == name)?;
    words.splice(at..=at, meaning);
    Some(words)
}

/// The branches that `line` would update, if it is a push from the `current` one.
pub(super) fn pushes(
    line: &Line,
    directory: &str,
    current: &str,
    around: &mut Surroundings,
) -> Option<Vec<String>> {
    if starts_with_any("jj git push", &line.words) {
        let named = line.values("--bookmark").chain(line.has("--all").then_some("*"));
        return Some(named.map(str::to_owned).collect());
    }
    if starts_with_any("gh api */git/refs/heads/*", &line.words) && line.has("--method -f -F") {
        let branch = line.words[2].rsplit("/heads/").next().unwrap_or_default();
        return line.values("--method").all(|it| it != "GET").then(|| vec![branch.to_owned()]);
    }
    let length = starts("git push; git subtree push; git send-pack", &line.words).next()?;
    let (remote, given) = match &line.words[length..] {
        [remote, given @ ..] => (Some(remote.as_str()), given),
        [] => (None, &[][..]),
    };
    let config = Config::of(line, directory, around);
    let own = |key: &str| config.values(&format!("branch.{current}.{key}")).last();
    let remote = remote.or(own("pushremote")).or(own("remote")).unwrap_or("origin");
    let configured: Vec<&str> = config.values(&format!("remote.{remote}.push")).collect();
    let mode = config.values("push.default").last().unwrap_or_default();
    let upstream = own("merge").filter(|_| matches!(mode, "upstream" | "tracking"));
    let given: Vec<&str> = given.iter().map(String::as_str).collect();
    let refspecs = match &given[..] {
        _ if line.has("--all --mirror") => vec!["*"],
        [] if line.has("--tags") => Vec::new(),
        [] if !configured.is_empty() => configured,
        [] if mode == "matching" => vec!["*"],
        [] => vec![upstream.unwrap_or("HEAD")],
        [only] if *only == current => vec![upstream.unwrap_or(current)],
        ["tag", _, others @ ..] => others.to_vec(),
        _ => given,
    };
    Some(
        refspecs.into_iter().filter_map(|it| destination(it, current)).map(str::to_owned).collect(),
    )
}

/// The branch that `refspec` updates. A name that is known only when the call runs is nearly always the current one.
fn destination<'r>(refspec: &'r str, current: &'r str) -> Option<&'r str> {
    let refspec = refspec.trim_start_matches('+');
    let target = refspec.rsplit(':').next().unwrap_or(refspec);
    let name =
        target.strip_prefix("refs/heads/").or(target.strip_prefix("heads/")).unwrap_or(target);
    match name {
        "" | "refs/*" => Some("*"),
        "HEAD" | "head" | "@" | UNKNOWN => Some(current).filter(|current| !current.is_empty()),
        _ if name.starts_with("refs/") || name.starts_with('^') => None,
        _ => Some(name),
    }
}

/// git's settings, each under its whole name in lower case, with the strongest last.
struct Config(Vec<(String, String)>);

impl Config {
    fn of(line: &Line, directory: &str, around: &mut Surroundings) -> Self {
        let mut files = vec!["~/.config/git/config".to_owned(), "~/.gitconfig".to_owned()];
        if let (_, Some(folder)) = repository(directory, around) {
            let common = around.read("commondir", &folder).unwrap_or_else(|| ".".into());
            files.push(format!("{folder}/{}/config", common.trim()));
        }
        let texts = files.iter().filter_map(|file| around.read(file, directory));
        let mut settings: Vec<_> = texts.flat_map(|text| sections(&text)).collect();
        let given = line.values("-c").filter_map(|setting| setting.split_once('='));
        settings.extend(given.map(|(name, value)| (name.to_ascii_lowercase(), value.to_owned())));
        Self(settings)
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let name = name.to_ascii_lowercase();
        self.0.iter().filter(move |(key, _)| *key == name).map(|(_, value)| value.as_str())
    }
}

/// The settings of a file with `[section "name"]` headings, as `section.name.key` in lower case.
pub(super) fn sections(text: &str) -> Vec<(String, String)> {
    let (mut section, mut settings) = (String::new(), Vec::new());
    for line in text.lines().map(str::trim) {
        if let Some((heading, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            section = heading.replacen(' ', ".", 1).replace('"', "");
            section.truncate(section.floor_char_boundary(256));
        } else if let Some((key, value)) = line.split_once('=') {
            let name = format!("{section}.{}", key.trim()).to_ascii_lowercase();
            settings.push((name, value.trim().trim_matches('"').to_owned()));
        }
    }
    settings
}
