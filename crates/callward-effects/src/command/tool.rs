//! What is known of a program's grammar and of what it acts on. The entries are in `tools`.
//!
//! A list of options has the spellings of one option joined by commas. A list of phrases has `;`
//! between them, and each matches the start of the words after the program, as a `command:` does.

use super::tools::{RENAMED, SUBCOMMANDS, TOOLS};
use crate::list::is_listed;
use crate::{glob, path, program};

pub(super) struct Tool {
    pub(super) names: &'static str,
    /// The options that take a value, besides those of `context` and `directory`.
    pub(super) valued: &'static str,
    /// The other options that have several spellings.
    pub(super) switches: &'static str,
    /// `-name` is one option, not four.
    pub(super) single_dash: bool,
    /// The options that say where it acts.
    pub(super) directory: &'static str,
    /// Other ways to start its subcommands, each with the usual words.
    pub(super) aliases: &'static [(&'static str, &'static str)],
    /// When it runs another program.
    pub(super) wraps: Wraps,
    pub(super) context: &'static [Setting],
    /// Which operands are part of its context.
    pub(super) targets: Targets,
    pub(super) mutates: Mutates,
    /// The phrases that change nothing, whatever `mutates` says.
    pub(super) reads: &'static str,
    /// The phrases after which each operand is a package to add.
    pub(super) adds: &'static str,
    /// The files that list a project's packages.
    pub(super) manifests: &'static str,
}

pub(super) const TOOL: Tool = Tool {
    names: "",
    valued: "",
    switches: "",
    single_dash: false,
    directory: "",
    aliases: &[],
    wraps: Wraps::Never,
    context: &[],
    targets: Targets::None,
    mutates: Mutates::AsScript,
    reads: "",
    adds: "",
    manifests: "",
};

/// The options of one subcommand, which come before its program's.
pub(super) struct Subcommand {
    pub(super) program: &'static str,
    pub(super) names: &'static str,
    pub(super) valued: &'static str,
    pub(super) switches: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wraps {
    Never,
    /// What follows `--` runs in its context.
    AfterDashes,
    /// Its first operand may be a program that the project has installed.
    Installed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Targets {
    None,
    All,
    /// The first after the program: a host.
    First,
    /// The last, if it is remote, as in a copy.
    Destination,
}

#[derive(Clone, Copy)]
pub(super) enum Mutates {
    /// With one of these phrases.
    With(&'static str),
    /// With a word such as `create`, and none such as `list`.
    ByVerb,
    /// If it, or the task that it runs, is called something like `deploy`.
    AsScript,
    /// Unless it is given a statement, and that only reads.
    ByStatement,
    /// If its last operand is remote.
    ByDestination,
}

/// One thing that picks a deployment. The first source that gives a value decides.
pub(super) struct Setting {
    /// A switch stands for its own name, as `--prod` does.
    pub(super) options: &'static str,
    pub(super) switches: &'static str,
    pub(super) variables: &'static str,
    /// The phrases whose next word is the value from then on.
    pub(super) selected_by: &'static str,
    pub(super) stored: Stored,
}

pub(super) const SETTING: Setting =
    Setting { options: "", switches: "", variables: "", selected_by: "", stored: Stored::Nowhere };

/// Where a program keeps a setting between runs.
#[derive(Clone, Copy)]
pub(super) enum Stored {
    Nowhere,
    /// It is the directory itself.
    Directory,
    /// All of this file.
    File(&'static str),
    /// In this file, after this key.
    Key(&'static str, &'static str),
    KubeContext,
    KubeNamespace,
    GcloudProject,
    AzureSubscription,
}

impl Tool {
    pub(super) fn named(program: &str) -> &'static Self {
        TOOLS.iter().find(|tool| is_listed(tool.names, program)).unwrap_or(&TOOL)
    }

    pub(super) fn is_listed(&self) -> bool {
        !self.names.is_empty()
    }
}

impl Subcommand {
    pub(super) fn named(program: &str, name: &str) -> Option<&'static Self> {
        SUBCOMMANDS.iter().find(|it| is_listed(it.program, program) && is_listed(it.names, name))
    }
}

/// The usual name of the program that `word` starts.
pub(super) fn usual_name(word: &str) -> String {
    if glob::is_pattern(word) {
        return path::folded(path::name(word)).into_owned();
    }
    let name = program::name_of(word);
    let family = name.trim_end_matches(|end: char| end == '.' || end.is_ascii_digit());
    let renamed = RENAMED.iter().find(|(others, _)| is_listed(others, family));
    renamed.map_or_else(|| name.to_string(), |(_, usual)| (*usual).to_owned())
}

/// For each of `phrases` that `words` start with, how many words it names.
pub(super) fn starts<'p>(
    phrases: &'p str,
    words: &'p [String],
) -> impl Iterator<Item = usize> + 'p {
    let phrases = phrases.split(';').map(|phrase| Vec::from_iter(phrase.split_ascii_whitespace()));
    phrases
        .filter(|phrase| !phrase.is_empty() && begins(phrase, words))
        .map(|phrase| phrase.iter().filter(|word| **word != "**").count())
}

pub(super) fn starts_with_any(phrases: &str, words: &[String]) -> bool {
    starts(phrases, words).next().is_some()
}

/// Whether `words` start as `wanted` says, in which `**` is any number of words.
pub(super) fn begins(wanted: &[impl AsRef<str>], words: &[String]) -> bool {
    let is_gap = |at: usize| wanted.get(at).is_none_or(|word| word.as_ref() == "**");
    let step = |at: usize, word: &String| fits(wanted[at].as_ref(), word).then_some(1);
    glob::scan(wanted.len() + 1, words, is_gap, step)
}

/// Whether `word` fits `wanted`, which may have wildcards and braces, in any case.
pub(super) fn fits(wanted: &str, word: &str) -> bool {
    let (wanted, word) = (path::folded(wanted), path::folded(word));
    match wanted.strip_prefix('{').and_then(|list| list.strip_suffix('}')) {
        Some(list) => list.split(',').any(|wanted| glob::matches(wanted, &word)),
        None => wanted == word || glob::matches(&wanted, &word),
    }
}
