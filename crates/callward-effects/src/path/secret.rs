//! Which files hold secrets: by their kind, never by a substring of their path.

use super::{agents, below_home, extension, names, split};

include!(concat!(env!("OUT_DIR"), "/secret_paths.rs"));

/// Whether the folded, normal `path` is a secret file, or a folder of them.
pub(crate) fn is_secret(path: &str, home: &str) -> bool {
    let (folder, name) = split(path);
    let name = original(name);
    if is_code_or_prose(extension(name))
        || is_template(name)
        || holds_samples(folder)
        || only_names_secrets(folder, name)
    {
        return false;
    }
    by_name(name)
        || by_folder(folder, name)
        || match below_home(path, home) {
            Some(rest) => {
                rest.starts_with(['.', 'l', 'a'])
                    && (within_any!(IN_HOME, rest)
                        || within_any!(agents::CREDENTIALS, rest)
                        || is_stored_token(rest))
            }
            None => within_any!(IN_SYSTEM, path) || path.starts_with("/proc/") && name == "environ",
        }
}

/// Whether people often put a token among the settings in a file of this name.
pub(crate) fn may_be_secret(name: &str) -> bool {
    name.ends_with(".tfvars") || name.starts_with("appsettings.") || listed!(SOMETIMES, name)
}

/// Whether `path`, from a home directory, is where some program keeps its token.
fn is_stored_token(path: &str) -> bool {
    let (folder, name) = split(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let own =
        [".config/", ".local/share/", "library/application support/", "appdata/roaming/", "."];
    own.iter()
        .find_map(|above| folder.strip_prefix(above))
        .is_some_and(|program| !program.contains('/'))
        && listed!(STORED_NAMES, stem)
        && (extension.is_empty() || listed!("json yml yaml toml txt", extension))
}

/// Whether the keys and settings in `folder` are made for tests, or only refer to secrets.
fn holds_samples(folder: &str) -> bool {
    folder.ends_with("/.github/workflows")
        || names(folder).any(|name| matches!(name, "fixtures" | "testdata" | "node_modules"))
}

/// Whether a file is a chart's template or a translation, which is named for what it is about.
fn only_names_secrets(folder: &str, name: &str) -> bool {
    match extension(name) {
        "yaml" | "yml" if folder.ends_with("/templates") => true,
        "yaml" | "yml" | "json" => names(folder).any(|above| matches!(above, "locales" | "i18n")),
        _ => false,
    }
}

/// Whether a file of this name is a list of `NAME=value`.
pub(crate) fn is_dotenv(name: &str) -> bool {
    name.starts_with(".env") || name.ends_with(".env")
}

/// Whether programs load their settings from `path`, given from the top of a project.
///
/// A backup does not count, as `.gitignore` often misses it. Nor does a file that gets served.
pub(crate) fn is_loaded(path: &str) -> bool {
    const STAGES: &str = "local dev development test testing staging prod production docker";
    let (folder, name) = split(path);
    let stages = name.strip_prefix(".env").map(|stages| stages.split('.'));
    stages.is_some_and(|mut stages| stages.all(|stage| stage.is_empty() || listed!(STAGES, stage)))
        && !folder.split('/').any(|above| listed!("public static www htdocs dist docs", above))
}

/// The name that a backup was made from.
fn original(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, "bak" | "backup" | "old" | "orig" | "save" | "copy" | "swp" | "gz"))
            if !stem.is_empty() =>
        {
            stem
        }
        _ => name.trim_end_matches('~'),
    }
}

/// Whether files with this extension are source code.
pub(crate) fn is_code(extension: &str) -> bool {
    matches!(
        extension,
        "py" | "pyi" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "go" | "rs" | "rb" | "java"
    ) || matches!(
        extension,
        "c" | "h" | "cc" | "cpp" | "hpp" | "cs" | "php" | "kt" | "swift" | "scala" | "vue" | "ex"
    )
}

fn is_code_or_prose(extension: &str) -> bool {
    is_code(extension) || matches!(extension, "md" | "mdx" | "rst" | "html" | "pub" | "tf")
}

/// Whether `name` says that it holds placeholders.
pub(crate) fn is_template(name: &str) -> bool {
    name.split(['.', '-', '_']).any(|word| {
        matches!(word, "example" | "sample" | "template" | "tmpl" | "tpl" | "dist" | "defaults")
            || matches!(word, "schema" | "j2" | "ex*" | "example*" | "xcode" | "versions")
    }) && !name.contains(".com")
}

fn by_name(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let starts = |prefix| {
        let rest = name.strip_prefix(prefix);
        rest.is_some_and(|rest: &str| !rest.starts_with(|next: char| next.is_ascii_alphabetic()))
    };
    match extension {
        _ if listed!(EXTENSIONS, extension) => !stem.contains("public"),
        "pem" => {
            let public = |word| listed!(PUBLIC_WORDS, word);
            stem.contains("priv")
                || stem.ends_with("key") && !stem.contains("pub")
                || !stem.split(['.', '-', '_']).any(public)
        }
        _ if [".env", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].into_iter().any(starts) => true,
        "json" if stem.starts_with("client_secret") || stem.contains("firebase-adminsdk") => true,
        "json" if stem.replace(['-', '_'], "").starts_with("serviceaccount") => true,
        "" | "yml" | "yaml" | "json" | "toml" | "ini" | "txt" | "xml" | "csv" | "enc"
        | "tfvars" | "properties" | "conf"
            if matches!(
                stem.trim_start_matches('.').split('.').next(),
                Some("secrets" | "credentials" | "application_default_credentials")
            ) =>
        {
            // Without an extension this is as likely to be a folder of code.
            !extension.is_empty()
        }
        _ => {
            listed!(NAMES, name)
                || name == "login data"
                || name.starts_with("ssh_host_") && name.ends_with("_key")
        }
    }
}

/// Whether `name` is secret because of a folder above it, or is such a folder.
fn by_folder(folder: &str, name: &str) -> bool {
    if matches!(name, ".ssh" | ".aws" | ".gnupg" | ".kube" | ".azure") {
        return true;
    }
    let parent = super::name(folder);
    match (parent, name) {
        (".docker", "config.json") | (".kube", "config" | "*") | (".config", "gcloud") => true,
        ("default" | "network", "cookies" | "web data") => true,
        (".ssh", _) => !["config", "known_hosts", "authorized_keys", "allowed_signers"]
            .iter()
            .any(|public| name.starts_with(public)),
        (".aws", _) => name != "config",
        (".azure", _) => name.contains("token") || name.contains("principal") || name == "*",
        ("secrets" | ".secrets", _) => {
            listed!("yml yaml json toml ini txt enc", extension(name)) || !name.contains('.')
        }
        _ => {
            folder.contains("/.")
                && ["/.gnupg", "/.aws/sso", "/.aws/cli/cache", "/.config/gcloud", "/.ssh/"]
                    .iter()
                    .any(|store| folder.contains(store) && !name.ends_with(".conf"))
        }
    }
}
