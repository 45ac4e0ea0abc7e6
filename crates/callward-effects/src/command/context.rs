//! Which deployment a command acts on, and whether it changes it.

use serde_json::Value;

use super::git::sections;
use super::line::Line;
use super::surroundings::Surroundings;
use super::tool::{Mutates, Setting, Stored, Targets, starts, starts_with_any};
use super::tools::{CHANGING, DEPLOYING, DRY_RUNS, LOOKING, REHEARSING, STATEMENTS, WRITING};
use crate::list::is_listed;
use crate::program::Program;
use crate::{glob, path, syntax};

/// The names that pick what `line` acts on.
pub(super) fn names(line: &Line, directory: &str, around: &mut Surroundings) -> Vec<String> {
    let tool = line.tool();
    let mut names =
        line.wrapper.as_ref().map(|it| self::names(it, directory, around)).unwrap_or_default();
    for setting in tool.context {
        names.extend(values(setting, line, directory, around));
    }
    // In `kustomize build overlays/prod | kubectl apply -f -`, the command before names the files.
    if let Some(before) =
        around.known.latest.as_ref().filter(|_| names.iter().any(|name| name == "-"))
    {
        let values = before.options.iter().filter_map(|option| option.value.as_ref());
        let given = before.rest().iter().chain(values);
        names.extend(given.filter(|it| !it.contains(char::is_whitespace)).cloned());
    }
    let rest = line.rest();
    match tool.targets {
        Targets::None => {}
        Targets::All => names.extend_from_slice(rest),
        Targets::First => names.extend(rest.first().cloned()),
        Targets::Destination => names.extend(rest.last().filter(|it| is_remote(it)).cloned()),
    }
    if let [git, push, remote, ..] = &line.words[..]
        && (git == "git" && push == "push" && !remote.contains(':'))
    {
        names.push(remote.clone());
    }
    let is_script = matches!(tool.mutates, Mutates::AsScript) && is_deploying(line);
    if is_script {
        // Nothing is known of how a script is told where to act, so all that it is given counts.
        let options = line.options.iter().filter_map(|it| it.value.as_ref().or(it.names.last()));
        let variables = line.variables.iter().map(|(_, value)| value);
        names.extend(line.words.iter().chain(options).chain(variables).cloned());
        names.push(directory.to_owned());
    }
    if is_script || !tool.context.is_empty() {
        // The value of `$PROD_URL` is unknown, but its name tells.
        let variables = around.source.split('$').skip(1).map(|it| it.trim_start_matches('{'));
        names.extend(variables.map(|rest| rest[..syntax::name_length(rest)].to_owned()));
    }
    let mut names: Vec<_> = names.iter().map(|name| around.relative(name).to_owned()).collect();
    names.retain(|name| !name.is_empty());
    names.sort_unstable();
    names.dedup();
    names
}

/// What the strongest source gives for `setting`.
fn values(
    setting: &Setting,
    line: &Line,
    directory: &str,
    around: &mut Surroundings,
) -> Vec<String> {
    let switches = setting.switches.split_ascii_whitespace().filter(|switch| line.has(switch));
    let mut values: Vec<_> =
        line.values(setting.options).chain(switches).map(str::to_owned).collect();
    if values.is_empty() {
        values.extend(
            setting.variables.split_ascii_whitespace().find_map(|name| around.variable(name)),
        );
    }
    if values.is_empty() {
        let selected = around.known.selected.get(&selection(setting, directory)).cloned();
        values.extend(selected.or_else(|| stored(setting.stored, line, directory, around)));
    }
    values
}

/// Notes what `line` selects, such as a cluster, for the commands after it.
pub(super) fn follow_selection(line: &Line, directory: &str, around: &mut Surroundings) {
    for setting in line.tool().context {
        let Some(length) = starts(setting.selected_by, &line.words).next() else { continue };
        if let Some(value) =
            line.values(setting.options).last().or(line.words.get(length).map(String::as_str))
        {
            around.known.selected.insert(selection(setting, directory), value.to_owned());
        }
    }
}

fn selection(setting: &Setting, directory: &str) -> (&'static str, String) {
    let is_local = matches!(setting.stored, Stored::File(file) | Stored::Key(file, _) if !file.starts_with('~'));
    (setting.selected_by, if is_local { directory.to_owned() } else { String::new() })
}

fn stored(
    stored: Stored,
    line: &Line,
    directory: &str,
    around: &mut Surroundings,
) -> Option<String> {
    match stored {
        Stored::Nowhere => None,
        Stored::Directory => Some(directory.to_owned()),
        Stored::File(file) => Some(around.read(file, directory)?.trim().to_owned()),
        Stored::Key(file, key) => after_key(&around.read(file, directory)?, key),
        Stored::KubeContext | Stored::KubeNamespace => {
            let named = line.values("--kubeconfig").last().map(str::to_owned);
            let files = named.or_else(|| around.variable("KUBECONFIG"));
            let files = files.as_deref().unwrap_or("~/.kube/config").split(':');
            let texts: Vec<_> = files.filter_map(|file| around.read(file, directory)).collect();
            if matches!(stored, Stored::KubeContext) {
                return texts.iter().find_map(|text| after_key(text, "current-context"));
            }
            let context = values(line.tool().context.first()?, line, directory, around).pop()?;
            let mut entries = texts.iter().flat_map(|text| text.split("- context:").skip(1));
            let entry =
                entries.find(|entry| after_key(entry, "name").as_ref() == Some(&context))?;
            after_key(entry.split("\nusers:").next()?, "namespace")
        }
        Stored::GcloudProject => {
            let name = values(line.tool().context.first()?, line, directory, around).pop();
            let file = format!(
                "~/.config/gcloud/configurations/config_{}",
                name.as_deref().unwrap_or("default")
            );
            let settings = sections(&around.read(&file, directory)?);
            settings
                .into_iter()
                .find(|(name, _)| name == "core.project")
                .map(|(_, project)| project)
        }
        Stored::AzureSubscription => {
            let text = around.read("~/.azure/azureProfile.json", directory)?;
            let profile: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
            let chosen =
                profile["subscriptions"].as_array()?.iter().find(|it| it["isDefault"] == true)?;
            chosen["name"].as_str().map(str::to_owned)
        }
    }
}

/// The first value of `key` in JSON, YAML or TOML.
fn after_key(text: &str, key: &str) -> Option<String> {
    text.match_indices(key).find_map(|(at, _)| {
        let before = text[..at].trim_end_matches([' ', '\t', '"', '\'']).chars().next_back();
        before.is_none_or(|before| "\n{,\u{feff}".contains(before)).then_some(())?;
        let rest =
            text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '='])?;
        let mut value =
            rest.trim_start_matches([' ', '"', '\'']).split(['"', '\'', '\r', '\n', '#']);
        value.next().map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned)
    })
}

/// Whether `line` is known to change what it acts on.
pub(super) fn mutates(line: &Line) -> bool {
    let (tool, rest) = (line.tool(), line.rest());
    if line.has(DRY_RUNS) || line.asks_for_help() || starts_with_any(tool.reads, rest) {
        return false;
    }
    let is_copy = tool.targets == Targets::Destination
        && starts_with_any("{s3,storage} {cp,sync,rsync}; {cp,rsync}", rest);
    match tool.mutates {
        Mutates::ByDestination => rest.last().is_some_and(|last| is_remote(last)),
        _ if is_copy => rest.last().is_some_and(|last| is_remote(last)),
        Mutates::With(phrases) => starts_with_any(phrases, rest) && !line.has("--version"),
        Mutates::AsScript => is_deploying(line),
        Mutates::ByVerb => {
            let parts = || rest.iter().flat_map(|word| word.split([':', ' ']));
            let has =
                |list| parts().any(|part| is_listed(list, part.split('-').next().unwrap_or(part)));
            has(CHANGING) && !has(LOOKING)
        }
        Mutates::ByStatement => {
            let given = line
                .values(STATEMENTS)
                .chain(rest.iter().map(String::as_str).filter(|it| it.contains(' ')));
            let given: Vec<_> = given.collect();
            let writes =
                |text: &&str| words_of(text, "_").iter().any(|word| listed!(WRITING, word));
            given.iter().any(writes) || given.is_empty() && !line.has("-l --list --version -V")
        }
    }
}

/// Whether `line` starts a script or task with a name such as `deploy` or `db:migrate`.
fn is_deploying(line: &Line) -> bool {
    let is_task = |word: &&String| {
        !word.contains(['/', ' '])
            && !listed!("yaml yml json toml md txt sh", path::extension(word))
    };
    let tasks = line
        .words
        .iter()
        .take(usize::from(!line.tool().is_listed()))
        .chain(line.rest().iter().take(2).filter(is_task));
    let parts: Vec<_> = tasks.flat_map(|task| words_of(task, "")).collect();
    let has = |list| parts.iter().any(|part| is_listed(list, part));
    has(DEPLOYING) && !has(REHEARSING) && Program::named(line.program()).is_none_or(|it| it.partial)
}

fn is_remote(word: &str) -> bool {
    word.split_once(':').is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}

/// The words of `text` in lower case. They may hold `also` besides letters and digits.
fn words_of(text: &str, also: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), None::<char>);
    for c in text.chars() {
        let is_inside = c.is_alphanumeric() || also.contains(c);
        if is_inside && before.is_none_or(|before| before.is_lowercase() && c.is_uppercase()) {
            words.push(String::new());
        }
        words
            .last_mut()
            .filter(|_| is_inside)
            .into_iter()
            .for_each(|it| it.extend(c.to_lowercase()));
        before = is_inside.then_some(c);
    }
    words
}

/// Whether `name` has the words of `wanted`. `prod2` and `ShopProd` have `prod`; `product` and `non-prod` do not.
pub(super) fn has_words(name: &str, wanted: &str) -> bool {
    let (words, wanted) = (words_of(name, ""), words_of(wanted, "*?"));
    let fits = |(word, wanted): (&String, &String)| {
        glob::matches(wanted, word) || word.trim_end_matches(|c: char| c.is_ascii_digit()) == wanted
    };
    let is_negated = |at: usize| at > 0 && listed!("non not pre", &words[at - 1]);
    let mut places = words.windows(wanted.len().max(1)).enumerate().filter(|_| !wanted.is_empty());
    places.any(|(at, run)| run.iter().zip(&wanted).all(fits) && !is_negated(at))
}
