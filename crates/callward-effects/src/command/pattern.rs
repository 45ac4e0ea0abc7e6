//! The `command:` of a pattern.

use std::sync::OnceLock;

use super::line::{Flag, Line};
use super::tool::{self, Tool};
use super::tools::{GIT_COMMANDS, SUBCOMMANDS};
use crate::list::is_listed;
use crate::{glob, syntax};

/// A command as a policy writes it: variables that must be set, the first words, and options that must be given.
#[derive(Debug)]
pub struct CommandPattern {
    text: String,
    /// The programs that it can match, which rule out most commands before it is parsed.
    programs: Vec<String>,
    needs_variables: bool,
    /// One for each alternative of its braces.
    lines: OnceLock<Vec<Line>>,
}

impl CommandPattern {
    /// The pattern `text`, which [`check`](Self::check) has passed.
    pub fn new(text: &str) -> Self {
        let mut words = text.split_ascii_whitespace();
        let needs_variables = words.clone().next().is_some_and(|word| variable(word).is_some());
        let program = words.find(|word| variable(word).is_none()).unwrap_or_default();
        let programs = glob::braces(program.trim_matches(['"', '\''])).unwrap_or_default();
        let programs = programs.iter().map(|program| tool::usual_name(program)).collect();
        Self { text: text.to_owned(), programs, needs_variables, lines: OnceLock::new() }
    }

    /// Says why `text` could never match, if that is so.
    pub fn check(text: &str) -> Result<(), String> {
        let words = shell_words::split(text).map_err(|_| "a quote is not closed")?;
        if let Some(operator) =
            words.iter().find(|word| is_operator(word) && !text.contains(['"', '\'']))
        {
            return Err(format!(
                "`{operator}` is shell syntax: name one command, without what is around it"
            ));
        }
        if words.iter().any(|word| word.ends_with(',')) {
            return Err("write several commands as a list: `[one, other]`".into());
        }
        if text.matches('{').count() != text.matches('}').count() {
            return Err("a `{` is not closed; inside `[...]`, put the command in quotes".into());
        }
        glob::braces(text).ok_or("the braces have too many alternatives")?;
        match words.iter().find(|word| variable(word).is_none()) {
            None => Err("this names no program: add one, or `*` for any".into()),
            Some(program) if program.trim_start_matches('*').starts_with('-') => {
                Err("a command starts with its program: for any, write `* --option`".into())
            }
            Some(program) if program.starts_with('^') || program.contains(['|', '(', ' ']) => {
                Err("a command is words with `*` and `{a,b}`, not a regular expression or one quoted word".into())
            }
            Some(_) => Ok(()),
        }
    }

    /// As it is written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each subcommand in it that is not known, with those that are.
    pub fn unknown_subcommands(&self) -> Vec<(&str, Vec<&'static str>)> {
        let unknown = self.lines().iter().filter_map(|line| {
            let written = line.rest().first().filter(|word| !glob::is_pattern(word))?;
            let known = subcommands(line.program(), line.tool());
            (!known.contains(&written.as_str())).then_some((written.as_str(), known))
        });
        unknown.collect()
    }

    pub(crate) fn matches(&self, line: &Line) -> bool {
        let has_variable = |(name, value): &(String, String)| {
            line.variables.iter().any(|it| glob::matches(name, &it.0) && tool::fits(value, &it.1))
        };
        let layers = || std::iter::successors(Some(line), |line| line.wrapper.as_deref());
        let is_wanted = |wanted: &Line| {
            wanted.variables.iter().all(has_variable) && layers().any(|layer| fits(wanted, layer))
        };
        layers().any(|layer| self.programs.iter().any(|it| glob::matches(it, layer.program())))
            && (!self.needs_variables || !line.variables.is_empty())
            && self.lines().iter().any(is_wanted)
    }

    fn lines(&self) -> &[Line] {
        let line = |text: &String| {
            let words = shell_words::split(text).unwrap_or_default();
            let variables: Vec<_> = words.iter().map_while(|word| variable(word)).collect();
            let words: Vec<&str> = words[variables.len()..].iter().map(String::as_str).collect();
            Line::new(
                &words,
                variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
            )
        };
        self.lines
            .get_or_init(|| glob::braces(&self.text).unwrap_or_default().iter().map(line).collect())
    }
}

fn fits(wanted: &Line, line: &Line) -> bool {
    let has_option = |wanted: &Flag| {
        let is_named = |it: &&Flag| {
            wanted
                .names
                .iter()
                .any(|wanted| it.names.iter().any(|name| glob::matches(wanted, name)))
        };
        line.options.iter().filter(is_named).any(|option| match (&wanted.value, &option.value) {
            (Some(wanted), value) => value.as_ref().is_some_and(|value| tool::fits(wanted, value)),
            (None, _) => option.is_on(),
        })
    };
    tool::begins(&wanted.words, &line.words)
        && wanted.options.iter().all(has_option)
        && (!line.asks_for_help() || wanted.asks_for_help())
}

/// The two sides of `NAME=value`, either of which may have wildcards.
fn variable(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word.split_once('=')?;
    let plain = name.replace(['*', '{', '}', ','], "_");
    (!name.is_empty() && syntax::name_length(&plain) == plain.len()).then_some((name, value))
}

fn is_operator(word: &str) -> bool {
    listed!("&& || | |& &", word)
        || word.ends_with(';')
        || word.trim_start_matches(['1', '2']).starts_with(['<', '>'])
}

/// The subcommands that the tables name for `program`.
fn subcommands(program: &str, tool: &Tool) -> Vec<&'static str> {
    let changing = match tool.mutates {
        tool::Mutates::With(phrases) => phrases,
        _ => "",
    };
    let phrases = [changing, tool.reads, tool.adds].into_iter().flat_map(|list| list.split(';'));
    let first = phrases.filter_map(|phrase| phrase.split_ascii_whitespace().next());
    let listed = SUBCOMMANDS.iter().filter(|it| is_listed(it.program, program)).map(|it| it.names);
    let lists = first.chain(listed).chain((program == "git").then_some(GIT_COMMANDS));
    lists.flat_map(|list| list.split(['{', '}', ',', ' '])).filter(|it| !it.is_empty()).collect()
}
