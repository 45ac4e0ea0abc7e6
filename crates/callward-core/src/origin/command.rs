//! The acts of a shell command, from its effects.

use callward_effects::{Effect, Kind};

use super::act::ActKind;
use super::identifier::{Identifier, Shape, destinations, in_argument};
use super::intent::{Cargo, Intent, Plan, ResultKind, file_kind, is};

/// Programs that fetch the package that they are to run.
const PACKAGE_RUNNERS: &str = "npx bunx pnpx uvx";
const PACKAGE_MANAGERS: &str = "npm pnpm yarn bun pip pip3 pipx uv poetry cargo go gem composer brew conda apt apt-get dotnet deno";
const INSTALL_VERBS: &str = "install i add get require dlx x";
const BODY_OPTIONS: &str =
    "-d --data --data-raw --data-binary --data-urlencode --json --form --post-data";
/// How many of its first words say which command it is.
const HEAD_WORDS: usize = 4;

pub(super) fn plan(effects: &[Effect]) -> Plan<'_> {
    let commands = effects.chunk_by(|one, next| one.origin == next.origin);
    Plan { intents: commands.flat_map(intents).collect(), result: result(effects), is_work: true }
}

fn result(effects: &[Effect]) -> ResultKind {
    let of = |kind| effects.iter().filter(move |effect| effect.kind == kind);
    let runs = |names: &[&str]| of(Kind::Run).any(|run| names.contains(&run.target.as_str()));
    let only_shows = || of(Kind::Run).all(|run| among!("cat head tail sed cd", &run.target));
    let is_far = |request: &Effect| !is(request, "place", "loopback") && !is_git(request);
    if of(Kind::Request).any(is_far) {
        ResultKind::Page
    } else if of(Kind::Read).next().is_some() {
        if only_shows() { file_kind(effects) } else { ResultKind::File }
    } else if runs(&["git remote", "git push"]) && !runs(&["git log", "git show", "git diff"]) {
        ResultKind::Remotes
    } else if runs(&["git diff", "git show"]) {
        ResultKind::File
    } else {
        ResultKind::Output
    }
}

fn is_git(request: &Effect) -> bool {
    request.origin.starts_with("git ")
}

/// The acts of one simple command.
fn intents(effects: &[Effect]) -> Vec<Intent<'_>> {
    let is_harmless = |effect: &Effect| match effect.kind {
        Kind::Run => !is(effect, "class", "unknown"),
        Kind::Request => is(effect, "place", "loopback"),
        kind => kind == Kind::Read,
    };
    let Some(first) = effects.iter().find(|effect| !is_harmless(effect)) else { return Vec::new() };
    let text = first.origin.as_str();
    let words = text.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let words: Vec<_> = words.skip_while(|word| *word == "sudo" || word.contains('=')).collect();
    let has_file = effects.iter().any(|effect| effect.kind == Kind::Read);
    let intent = |kind, targets, values| Intent {
        has_file,
        ..Intent::new(kind, targets, Cargo::Command { text, values })
    };
    let of = |kind| effects.iter().filter(move |it| it.kind == kind && !is_harmless(it));
    if let ["gh" | "glab", rest @ ..] = &words[..] {
        let numbers = rest.iter().copied().filter(|word| word.parse::<u32>().is_ok()).take(1);
        let act = code_host_act(rest).map(|it| intent(it, repository(rest), numbers.collect()));
        return Vec::from_iter(act);
    }
    if let Some(packages) = packages(&words) {
        let sources = packages.iter().filter_map(|word| source(words[0], word)).collect();
        let names = packages.iter().copied().filter(|word| !word.starts_with('-'));
        return vec![intent(ActKind::Install, sources, names.map(without_version).collect())];
    }
    let recipients: Vec<_> = of(Kind::Message).flat_map(|it| destinations(&it.target)).collect();
    if !recipients.is_empty() {
        return vec![intent(ActKind::Send, recipients, Vec::new())];
    }
    let mut links = Vec::new();
    for host in of(Kind::Request).filter(|it| it.target.contains('.') && !it.target.contains(' ')) {
        let (host, before) = (Identifier::link(&host.target), links.len());
        links.extend(
            in_argument(text).filter(|it| it.shape == Shape::Link && it.host() == host.text),
        );
        links.extend((links.len() == before).then_some(host));
    }
    if !links.is_empty() {
        let sends = has_file
            || effects.iter().any(|it| is(it, "class", "upload"))
            || words.iter().any(|word| among!(BODY_OPTIONS, word));
        return vec![intent(
            if sends { ActKind::Submit } else { ActKind::Fetch },
            links,
            Vec::new(),
        )];
    }
    let last = words.iter().take(HEAD_WORDS).next_back().and_then(|last| {
        let start = text.find(words[0])?;
        text.get(start..start + text[start..].rfind(last)? + last.len())
    });
    vec![intent(ActKind::Run, Vec::new(), Vec::from_iter(last))]
}

/// What `gh` does with these words, unless it only looks.
fn code_host_act(words: &[&str]) -> Option<ActKind> {
    let writes = |word: &&str| among!("-f --field --raw-field --input", word);
    match words {
        ["api", "graphql", ..] => None,
        ["api", rest @ ..] => rest.iter().any(writes).then_some(ActKind::Send),
        [_, "create" | "new" | "comment" | "note" | "review" | "edit" | "upload", ..] => {
            Some(ActKind::Send)
        }
        [_, "merge" | "close" | "reopen" | "run" | "set" | "approve", ..] => Some(ActKind::Change),
        [_, "delete", ..] => Some(ActKind::Delete),
        _ => None,
    }
}

/// The repository that the words of a `gh` command name.
pub(super) fn repository(words: &[&str]) -> Vec<Identifier> {
    let after_option = words.windows(2).find(|pair| matches!(pair[0], "-R" | "--repo"));
    let named = after_option.map(|pair| pair[1]);
    let named = named.or_else(|| words.iter().find_map(|word| word.strip_prefix("--repo=")));
    let linked = || {
        let link = |word: &&str| match word.trim_start_matches('/').strip_prefix("repos/") {
            Some(path) => Identifier::link(&["github.com/", path].concat()),
            None => Identifier::link(word),
        };
        words.iter().take(5).find_map(|word| link(word).repository_linked())
    };
    Vec::from_iter(named.map(Identifier::repository).or_else(linked))
}

/// The words that say what a package manager is to install.
fn packages<'w, 'c>(words: &'w [&'c str]) -> Option<&'w [&'c str]> {
    let (program, rest) = words.split_first()?;
    if among!(PACKAGE_RUNNERS, program) {
        return rest.get(..=rest.iter().position(|word| !word.starts_with('-'))?);
    }
    let verb = rest.iter().take(3).position(|word| among!(INSTALL_VERBS, word))?;
    among!(PACKAGE_MANAGERS, program).then(|| &rest[verb + 1..])
}

/// Where `program` is to get a package, if `word` names a place other than its registry.
fn source(program: &str, word: &str) -> Option<Identifier> {
    let is_shorthand = among!("npm npx pnpm yarn bun", program)
        && word.starts_with(char::is_alphanumeric)
        && word.matches('/').count() == 1;
    match word.strip_prefix("github:").or(is_shorthand.then_some(word)) {
        _ if word.contains("://") => Some(Identifier::link(
            word.rsplit_once("=http").map_or(word, |(option, _)| &word[option.len() + 1..]),
        )),
        repository => Some(Identifier::repository(repository?.split('#').next()?)),
    }
}

fn without_version(package: &str) -> &str {
    let marks = package.match_indices(['@', '=']);
    marks.map(|(at, _)| at).find(|at| *at > 0).map_or(package, |at| &package[..at])
}
