//! A command's words, sorted into subcommands and operands, and options with their values.

use super::tool::{self, Subcommand, Tool, Wraps};
use crate::program::Program;

/// How many programs that run another are looked through.
const MAX_WRAPPERS: usize = 4;
/// The most letters in `-abc` that are taken for separate options, in a program that is not listed.
const MAX_CLUSTER: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Line {
    /// The program by its usual name, then its subcommands and operands.
    pub(crate) words: Vec<String>,
    pub(super) options: Vec<Flag>,
    /// The variables that this call has set.
    pub(crate) variables: Vec<(String, String)>,
    /// How many words stand before `--`.
    pub(super) dashes: Option<usize>,
    /// The command that this one is run through, such as `aws-vault exec prod --`.
    pub(super) wrapper: Option<Box<Line>>,
}

/// One option of a command.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Flag {
    /// All its spellings.
    pub(super) names: Vec<String>,
    pub(super) value: Option<String>,
    /// It stands before any subcommand.
    pub(super) is_leading: bool,
}

impl Flag {
    /// Whether one of its spellings is in the list of options `list`.
    pub(super) fn is_among(&self, list: &str) -> bool {
        list.split([' ', ',']).any(|listed| self.names.iter().any(|name| name == listed))
    }

    /// False for `--dry-run=false` and the like.
    pub(super) fn is_on(&self) -> bool {
        !matches!(self.value.as_deref(), Some("false" | "none" | "0" | "no"))
    }
}

impl Line {
    pub(super) fn new<'w>(mut words: &'w [&'w str], variables: Vec<(String, String)>) -> Self {
        let mut wrapper = None;
        for wrappers in 1.. {
            let (mut line, inner) = Reader::read(words, wrappers <= MAX_WRAPPERS);
            line.wrapper = wrapper;
            wrapper = Some(Box::new(line));
            if inner.is_empty() {
                break;
            }
            words = inner;
        }
        Self { variables, ..wrapper.map(|line| *line).unwrap_or_default() }
    }

    pub(super) fn program(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub(super) fn tool(&self) -> &'static Tool {
        Tool::named(self.program())
    }

    /// The words after the program.
    pub(super) fn rest(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The values of the options in `list`.
    pub(super) fn values<'l>(&'l self, list: &'l str) -> impl Iterator<Item = &'l str> {
        self.options.iter().filter(|it| it.is_among(list)).filter_map(|it| it.value.as_deref())
    }

    pub(super) fn has(&self, list: &str) -> bool {
        self.options.iter().any(|option| option.is_among(list) && option.is_on())
    }

    /// Whether it only asks for the program's help or version.
    pub(super) fn asks_for_help(&self) -> bool {
        let is_bare = |option: &Flag, name| option.value.is_none() && option.is_among(name);
        self.has("--help -help")
            // Beside anything else, `--version` may choose one.
            || self.words.len() == 1 && matches!(&self.options[..], [it] if is_bare(it, "--version"))
            || self.tool().is_listed() && self.options.last().is_some_and(|it| is_bare(it, "-h"))
    }
}

struct Reader<'w> {
    line: Line,
    rest: &'w [&'w str],
    tool: &'static Tool,
    subcommand: Option<&'static Subcommand>,
    /// The program table's entry, which knows the options of many more programs.
    entry: Option<&'static Program>,
}

impl<'w> Reader<'w> {
    /// The line of `words`, and the words of the program that it runs, if it `may_wrap` one.
    fn read(words: &'w [&'w str], may_wrap: bool) -> (Line, &'w [&'w str]) {
        let Some((first, rest)) = words.split_first() else { return (Line::default(), &[]) };
        let program = tool::usual_name(first);
        let (tool, entry) = (Tool::named(&program), Program::named(&program));
        let line = Line { words: vec![program], ..Line::default() };
        let mut reader = Self { line, rest, tool, subcommand: None, entry };
        let wraps = if may_wrap { tool.wraps } else { Wraps::Never };
        while let Some((word, rest)) = reader.rest.split_first() {
            let is_first = reader.line.words.len() == 1;
            if wraps == Wraps::Installed && is_first && Tool::named(word).is_listed() {
                return (reader.line, reader.rest);
            }
            reader.rest = rest;
            match *word {
                _ if reader.line.dashes.is_some() => reader.operand(word),
                "--" if wraps == Wraps::AfterDashes => return (reader.line, rest),
                "--" => reader.line.dashes = Some(reader.line.words.len()),
                // As in `cargo +nightly`.
                _ if word.starts_with('+') && is_first && tool.is_listed() => {}
                _ if word.starts_with('-') && word.len() > 1 => reader.option(word),
                _ => reader.operand(word),
            }
        }
        (reader.line, &[])
    }

    fn operand(&mut self, word: &str) {
        let words = &mut self.line.words;
        words.push(word.to_owned());
        if words.len() > 4 {
            return;
        }
        let is_whole =
            |other: &str| tool::starts(other, &words[1..]).any(|it| it == words.len() - 1);
        if let Some((_, usual)) = self.tool.aliases.iter().find(|(other, _)| is_whole(other)) {
            words.splice(1.., usual.split_ascii_whitespace().map(str::to_owned));
        }
        if let [program, subcommand, ..] = &words[..] {
            self.subcommand = Subcommand::named(program, subcommand);
        }
        self.entry = self.entry.map(|entry| entry.command(word).unwrap_or(entry));
    }

    fn option(&mut self, word: &str) {
        let (name, value) =
            word.split_once('=').map_or((word, None), |(name, it)| (name, Some(it)));
        let is_cluster = name.len() <= 1 + MAX_CLUSTER
            || self.line.program() == "git"
            || name.get(..2).is_some_and(|first| self.known(first).1);
        let is_whole = name.starts_with("--") || self.tool.single_dash || name.len() == 2;
        if is_whole || !is_cluster || self.listed(name).is_some() {
            return self.give(name, value);
        }
        for (at, letter) in word.char_indices().skip(1) {
            let name = format!("-{letter}");
            let rest = &word[at + letter.len_utf8()..];
            if self.known(&name).1 || rest.starts_with('=') {
                let rest = rest.strip_prefix('=').unwrap_or(rest);
                return self.give(&name, Some(rest).filter(|rest| !rest.is_empty()));
            }
            self.give(&name, None);
        }
    }

    fn give(&mut self, name: &str, attached: Option<&str>) {
        let (names, takes_value) = self.known(name);
        let mut value = attached.map(str::to_owned);
        if let Some((next, rest)) =
            self.rest.split_first().filter(|_| takes_value && value.is_none())
        {
            (value, self.rest) = (Some((*next).to_owned()), rest);
        }
        self.line.options.push(Flag { names, value, is_leading: self.line.words.len() == 1 });
    }

    /// The spellings of the option `name`, and whether it takes a value.
    fn known(&self, name: &str) -> (Vec<String>, bool) {
        if let Some((spellings, takes_value)) = self.listed(name) {
            return (spellings.split(',').map(str::to_owned).collect(), takes_value);
        }
        let switch = self.entry.and_then(|entry| entry.option(name.as_bytes()));
        let takes_value = switch.is_some_and(|it| it.role.takes_value() && !it.role.takes_rest());
        (vec![name.to_owned()], takes_value)
    }

    fn listed(&self, name: &str) -> Option<(&'static str, bool)> {
        let Tool { valued, switches, directory, context, single_dash, .. } = *self.tool;
        let own =
            self.subcommand.into_iter().flat_map(|it| [(it.valued, true), (it.switches, false)]);
        let lists = own
            .chain([(valued, true), (switches, false), (directory, true)])
            .chain(context.iter().map(|setting| (setting.options, true)));
        let options = lists
            .flat_map(|(list, valued)| list.split_ascii_whitespace().map(move |it| (it, valued)));
        let name =
            name.strip_prefix('-').filter(|it| single_dash && it.starts_with('-')).unwrap_or(name);
        let spelled =
            |fits: &dyn Fn(&str) -> bool| options.clone().find(|(it, _)| it.split(',').any(fits));
        // git takes any start of a long option for the whole.
        let may_abridge = self.line.program() == "git" && name.len() > "--no-ver".len();
        spelled(&|it| it == name).or_else(|| spelled(&|it| may_abridge && it.starts_with(name)))
    }
}
