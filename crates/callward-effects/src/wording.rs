//! What a program or tool that no table has would do, to judge by its words.
//!
//! `acme db drop`, `drop_database` and `Remove-AcmeDatabase` are one phrase: a verb and its object.

use crate::effect::{Class, Kind};
use crate::glob;
use crate::list::is_listed;
use crate::path;

include!(concat!(env!("OUT_DIR"), "/wording.rs"));

/// How many subcommands are looked at, and how long one may be.
const MAX_NAMES: usize = 6;
const MAX_NAME: usize = 100;

pub(crate) type Meaning = (Kind, Class);

/// An entry of `data/wording.yaml`, which describes the fields.
struct Phrase {
    verbs: &'static str,
    objects: &'static str,
    except: &'static str,
    with: &'static str,
    commands_only: bool,
    does: Meaning,
}

/// The words of a `snake_case`, `kebab-case`, `a:b` or `camelCase` name, in lower case.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (vec![String::new()], ' ');
    for letter in name.chars().take(MAX_NAME) {
        if !letter.is_alphanumeric() || letter.is_uppercase() && !previous.is_uppercase() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether `name`, or the end of a path or address, says that it is meant to be thrown away.
pub(crate) fn is_for_trials(name: &str) -> bool {
    let words = words(path::name(name.split('?').next().unwrap_or(name)));
    let says = |list| {
        words.iter().any(|word| is_listed(list, word) || is_listed(list, without_number(word)))
    };
    says(TRIALS) && !says(IN_USE)
}

fn without_number(word: &str) -> &str {
    word.trim_end_matches(|end: char| end.is_ascii_digit())
}

/// The meaning of a command line that starts with `program`.
pub(crate) fn of_command(program: &str, arguments: &[&str]) -> Option<Meaning> {
    let is_name = |word: &&str| {
        word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte))
    };
    let is_value = |at: usize| {
        let before = at.checked_sub(1).map_or("", |before| arguments[before]);
        before.starts_with('-') && !before.contains('=') && !listed!(SWITCHES, before)
    };
    let operands =
        (0..arguments.len()).filter(|at| !arguments[*at].starts_with('-') && !is_value(*at));
    let subcommands = operands.clone().map(|at| arguments[at]).take_while(is_name);
    // A script's name says too little of what it holds.
    let program = Some(program).filter(is_name).unwrap_or_default();
    let names: Vec<_> = [program].into_iter().chain(subcommands).take(MAX_NAMES).collect();
    let details = || {
        let options = arguments.iter().enumerate().filter(|(_, word)| word.starts_with('-'));
        let valued = options.clone().flat_map(|(at, option)| {
            arguments
                .get(at + 1)
                .filter(|_| is_value(at + 1))
                .map(|value| format!("{option}={value}"))
        });
        let plain =
            options.map(|(_, option)| *option).chain(operands.clone().map(|at| arguments[at]));
        plain.map(str::to_owned).chain(valued).collect()
    };
    meaning(&names, true, details)
}

/// The meaning of a call to a tool, from its name, then any arguments that choose what it does.
pub(crate) fn of_tool(names: &[&str], details: impl FnOnce() -> Vec<String>) -> Option<Meaning> {
    meaning(&names[..names.len().min(MAX_NAMES)], false, details)
}

/// The first field of a GraphQL mutation in `text` that has a meaning, such as `volumeDelete`.
pub(crate) fn of_mutation(text: &str) -> Option<(&str, Meaning)> {
    let (_, operation) = text.split_once("mutation")?;
    let (_, fields) = operation.split_once('{')?;
    let mut called = fields.split('(').take(16).filter_map(|before| {
        before.trim_end().rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
    });
    called.find_map(|field| Some((field, of_tool(&[field], Vec::new)?)))
}

/// Whether a search for `pattern` finds every process of a runtime, a browser or a shell.
pub(crate) fn is_runtime(pattern: &str) -> bool {
    pattern.len() < 1024
        && pattern.split('|').any(|name| {
            let name = path::folded(name).replace(['[', ']', '^', '$', '(', ')', '\\'], "");
            let name = name
                .rsplit_once("/bin/")
                .filter(|(above, _)| above.starts_with("/usr") || above.starts_with("/opt"))
                .map_or(&*name, |(_, name)| name);
            let bare = name
                .trim_end_matches(".exe")
                .trim_end_matches(|end: char| end.is_ascii_digit() || matches!(end, '.' | '*'));
            let name = if bare.is_empty() { name } else { bare };
            RUNTIMES.split(' ').any(|runtime| glob::matches(runtime, name))
        })
}

fn meaning(
    names: &[&str],
    is_command: bool,
    details: impl FnOnce() -> Vec<String>,
) -> Option<Meaning> {
    let names: Vec<_> = names.iter().map(|name| words(name)).collect();
    let places = names.iter().enumerate().flat_map(|(name, words)| {
        words.iter().enumerate().map(move |(word, verb)| (name, word, verb))
    });
    let mut verbs = places.filter(|(_, _, word)| is_verb(word)).peekable();
    verbs.peek()?;
    let mut details = details();
    details.iter_mut().for_each(|detail| detail.make_ascii_lowercase());
    if names.iter().flatten().any(|word| listed!(BULK, word)) {
        details.push("--all".into());
    }
    details.retain(|detail| !detail.starts_with("--dry") || !detail.ends_with("=false"));
    let has = |patterns: &str| {
        patterns.split(' ').any(|pattern| details.iter().any(|it| glob::matches(pattern, it)))
    };
    for (name, word, verb) in verbs {
        // In `auth token revoke`, the token is an object.
        if names.get(name + 1).is_some_and(|next| next.first().is_some_and(|next| is_verb(next)))
            && listed!(NOUNS, verb)
        {
            continue;
        }
        let objects = objects(&names, name, word, is_command);
        // PowerShell ignores case, so nothing parts the words of `remove-azresourcegroup`.
        let noun = names[0]
            .get(1)
            .filter(|noun| is_command && (name, word) == (0, 0) && !noun.starts_with("ps"));
        let ends_noun = |object: &str| {
            object.len() > 3 && noun.is_some_and(|noun| noun.ends_with(&object.replace('-', "")))
        };
        let is_about = |list: &str| {
            objects.iter().any(|object| is_listed(list, object)) || list.split(' ').any(ends_noun)
        };
        let phrase = PHRASES.iter().find(|phrase| {
            is_listed(phrase.verbs, verb)
                && (is_command || !phrase.commands_only)
                && (phrase.objects.is_empty() || is_about(phrase.objects))
                && !is_about(phrase.except)
                && (phrase.with.is_empty() || has(phrase.with))
        });
        if phrase.is_some() || listed!(FINAL_VERBS, verb) {
            return phrase.map(|phrase| phrase.does).filter(|_| !has(REHEARSALS));
        }
    }
    None
}

/// What the verb at `word` of the name at `name` acts on: the last word of that, and its last two.
fn objects(names: &[Vec<String>], name: usize, word: usize, is_command: bool) -> Vec<String> {
    let nouns = |words: &[String]| -> Vec<String> {
        let words = words.iter().take_while(|word| !listed!(PREPOSITIONS, word));
        let mut nouns: Vec<_> = words.map(|word| singular(word)).collect();
        while nouns.pop_if(|last| listed!(FILLERS, last)).is_some() {}
        nouns
    };
    let after = nouns(&names[name][word + 1..]);
    let above = names[..name].iter().skip(usize::from(is_command)).flatten();
    let before = nouns(&above.chain(&names[name][..word]).cloned().collect::<Vec<_>>());
    // In `delete database shop` it follows the verb; in `database delete shop` a mere name does.
    let next = names.get(name + 1).map(|next| nouns(next)).unwrap_or_default();
    let candidates = match (after.is_empty(), before.is_empty()) {
        (false, _) => vec![after],
        (_, false) if is_command => vec![before],
        _ => vec![before, next],
    };
    let endings = |nouns: &Vec<String>| {
        [1, 2].map(|count| Some(nouns[nouns.len().checked_sub(count)?..].join("-")))
    };
    candidates.iter().flat_map(endings).flatten().collect()
}

fn singular(word: &str) -> String {
    match word.strip_suffix('s') {
        Some(stem) if stem.ends_with("ie") => format!("{}y", &stem[..stem.len() - 2]),
        Some(stem) if stem.ends_with("che") && stem != "cache" => stem[..stem.len() - 1].into(),
        Some(stem) if stem.len() > 2 && !stem.ends_with(['s', 'u']) => stem.into(),
        _ => word.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_of_a_phrase_holds() {
        let judge = |example: &str| match example.split(' ').collect::<Vec<_>>()[..] {
            [tool] => of_tool(&[tool], Vec::new),
            ref words => of_command(words[0], &words[1..]),
        };
        let wrong: Vec<_> = EXAMPLES.iter().filter(|(example, it)| judge(example) != *it).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn a_mutation_is_judged_by_its_fields() {
        let destroys = Some(("volumeDelete", (Kind::Destroy, Class::Cloud)));
        assert_eq!(of_mutation("mutation D($id: ID!) { volumeDelete(id: $id) }"), destroys);
        assert_eq!(of_mutation("mutation { commentDelete(id: 1) { success } }"), None);
    }
}
