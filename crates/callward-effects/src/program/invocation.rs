//! A program's words, sorted into roles by its entry in the table.

use smallvec::SmallVec;

use super::table::{Case, Prints, Program, Role, Slot, Subject, Switch, Test};
use crate::value::{self, Text};
use crate::{glob, path, wording};

/// An option's value, or an operand.
#[derive(Clone, Copy)]
pub(crate) struct Argument<'w> {
    /// The option's first spelling; empty for an operand.
    pub(crate) option: &'static str,
    pub(crate) role: Role,
    pub(crate) value: &'w str,
    shared: bool,
}

impl<'w> Argument<'w> {
    pub(crate) fn new(role: Role, value: &'w str) -> Self {
        Self { option: "", role, value, shared: false }
    }
}

pub(crate) struct Invocation<'w> {
    /// The entry of the innermost subcommand.
    pub(crate) program: &'static Program,
    /// The program's name and its subcommands.
    pub(crate) title: String,
    pub(crate) words: &'w [Text<'w>],
    pub(crate) arguments: SmallVec<[Argument<'w>; 8]>,
    pub(crate) operands: SmallVec<[&'w str; 4]>,
    /// The words after an argument that takes the rest.
    pub(crate) rest: &'w [Text<'w>],
    /// The cases that apply, the most particular first.
    pub(crate) cases: SmallVec<[&'static Case; 4]>,
    /// It only asks for help.
    pub(crate) help: bool,
    /// It names a subcommand that the table lacks.
    pub(crate) stray: bool,
}

impl<'w> Invocation<'w> {
    pub(crate) fn new(
        program: &'static Program,
        name: &str,
        words: &'w [Text<'w>],
        mut variable: impl FnMut(&str) -> Text<'static>,
    ) -> Self {
        let mut invocation = Self {
            program,
            title: name.to_owned(),
            words,
            arguments: SmallVec::new(),
            operands: SmallVec::new(),
            rest: words,
            cases: SmallVec::new(),
            help: false,
            stray: false,
        };
        invocation.read_words();
        let applies = |case: &&Case| case.applies(|test| invocation.holds(test, &mut variable));
        invocation.cases = invocation.program.cases().iter().filter(applies).collect();
        invocation.fill_slots();
        invocation
    }

    pub(crate) fn values(&self, role: Role) -> impl Iterator<Item = &'w str> {
        self.arguments
            .iter()
            .filter(move |argument| argument.role == role)
            .map(|argument| argument.value)
    }

    /// An argument's value, with its holes.
    pub(crate) fn text<'v>(&self, value: &'v str) -> Text<'v> {
        value::part_of(self.words, value)
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.values(role).next().is_some()
    }

    /// The latest value of the option whose first spelling is `name`.
    pub(crate) fn option(&self, name: &str) -> Option<&'w str> {
        self.arguments
            .iter()
            .rfind(|argument| argument.option == name)
            .map(|argument| argument.value)
    }

    /// Whether what it acts on is a local stand-in, or is named for tests.
    pub(crate) fn is_trial(&self) -> bool {
        self.has(Role::Emulated) || self.values(Role::Target).any(wording::is_for_trials)
    }

    /// Whether the table does not say where its arguments go.
    pub(crate) fn is_open_ended(&self) -> bool {
        let is_followed =
            |role: Role| role.takes_rest() || matches!(role, Role::Url | Role::Service);
        self.program.partial
            && self.program.language.is_none()
            && !self.arguments.iter().any(|argument| is_followed(argument.role))
    }

    /// The words of the installed tool that it starts in place of a subcommand.
    pub(crate) fn forwarded(&self) -> Option<&'w [Text<'w>]> {
        let skipped = if self.operands.first() == Some(&"workspace") { 2 } else { 0 };
        let tool = self
            .operands
            .get(skipped)
            .filter(|it| self.program.forwards && Program::is_tool(it))?;
        Some(&self.words[self.words.iter().position(|word| word == *tool)?..])
    }

    pub(crate) fn prints(&self) -> Prints {
        self.cases.iter().find_map(|case| case.prints).unwrap_or(Prints::Input)
    }

    fn next_word(&mut self) -> Option<&'w str> {
        let (word, rest) = self.rest.split_first()?;
        self.rest = rest;
        Some(word)
    }

    /// The usual role of the next operand.
    fn next_role(&self) -> Option<Role> {
        Some(self.program.cases().last()?.slots().get(self.operands.len())?.role)
    }

    fn read_words(&mut self) {
        let (mut ended, mut after_unknown) = (false, false);
        while let Some(word) = self.next_word() {
            // Git Bash turns `//c` into `/c`.
            let word = &word[usize::from(self.program.windows && word.starts_with("//"))..];
            let is_option = match word.as_bytes() {
                _ if ended => false,
                [b'-', _, ..] => true,
                [b'/' | b'+', ..] => {
                    self.spelled(word.split(':').next().unwrap_or(word)).is_some()
                        || self.program.windows && word.len() == 2
                }
                _ => false,
            };
            if is_option && word == "--" {
                ended = true;
            } else if is_option {
                let known = self.read_option(word);
                // After an unknown option, `--help` may be that option's value.
                self.help |= !known
                    && !after_unknown
                    && (word == "--help"
                        || matches!(word, "-h" | "-help" | "--version")
                            && self.rest.is_empty()
                            && self.operands.is_empty());
                after_unknown = !known && !word.contains('=');
                if self.arguments.last().is_some_and(|last| last.role.takes_rest()) {
                    return;
                }
            } else if word.is_empty() {
                // It matches everything as a pattern, and names nothing as a path.
                self.operands.extend((self.next_role() == Some(Role::Pattern)).then_some(""));
            } else if !self.descend(word, std::mem::take(&mut after_unknown)) {
                let role = self.next_role();
                self.operands.push(word);
                if role.is_some_and(Role::takes_rest) && !self.has(Role::Code) {
                    return;
                }
            }
        }
    }

    /// Takes `word` as a subcommand, or as the value of an unknown option before one.
    fn descend(&mut self, word: &str, after_unknown: bool) -> bool {
        if !self.program.has_commands() || !self.operands.is_empty() {
            return false;
        }
        let Some(command) = self.program.command(&path::folded(word)) else {
            let is_value = after_unknown
                && self.rest.iter().take(4).any(|next| self.program.command(next).is_some());
            self.stray = !is_value;
            return is_value;
        };
        self.program = command;
        self.title.extend([" ", word]);
        for argument in self.arguments.iter_mut().filter(|argument| !argument.shared) {
            argument.option = "";
        }
        true
    }

    /// The option that `name` spells in full or, where programs allow that, in part.
    fn spelled(&self, name: &str) -> Option<&'static Switch> {
        let mut options = self.program.options().iter();
        if self.program.windows {
            let name = path::folded(name);
            let starts =
                |option: &&Switch| name.starts_with('-') && option.name.get().starts_with(&*name);
            return self.program.option(name.as_bytes()).or_else(|| options.find(starts));
        }
        // Of a program that the table knows in part, `--force` may well be an option of its own.
        let may_be_short = name.starts_with("--") && !self.program.partial;
        let starts = |option: &&Switch| option.name.get().starts_with(name);
        self.program
            .option(name.as_bytes())
            .or_else(|| may_be_short.then(|| options.find(starts))?)
    }

    /// Whether the table knows all of the option or cluster `word`.
    fn read_option(&mut self, word: &'w str) -> bool {
        let separator = if self.program.windows { ':' } else { '=' };
        let (name, value) =
            word.split_once(separator).map_or((word, None), |(name, value)| (name, Some(value)));
        if let Some(option) =
            self.spelled(name).filter(|_| name.len() > 2 || value.is_none() || self.program.windows)
        {
            self.give(option, value);
            return true;
        }
        if let Some(negated) =
            name.strip_prefix("--no-").and_then(|name| self.spelled(&format!("--{name}")))
        {
            self.arguments.retain(|argument| argument.option != negated.first.get());
            return true;
        }
        if word.starts_with("--") || self.program.windows || word == "-help" {
            return false;
        }
        let mut known = true;
        for (at, letter) in word
            .bytes()
            .enumerate()
            .skip(1)
            .take_while(|(_, letter)| letter.is_ascii_alphanumeric() || *letter == b'@')
        {
            match self.program.option(&[b'-', letter]) {
                Some(option) if option.role.takes_value() => {
                    self.give(option, Some(&word[at + 1..]).filter(|value| !value.is_empty()));
                    return true;
                }
                Some(option) => self.give(option, None),
                None => known = false,
            }
        }
        known
    }

    fn give(&mut self, option: &'static Switch, attached: Option<&'w str>) {
        let value =
            attached.or_else(|| option.role.takes_value().then(|| self.next_word())?).unwrap_or("");
        // `--dry-run=false` and `--dry-run=none` ask for the real thing.
        if option.role.takes_value() || !matches!(value, "false" | "none") {
            self.arguments.push(Argument {
                option: option.first.get(),
                role: option.role,
                value,
                shared: option.shared,
            });
        }
    }

    fn holds(&self, test: &Test, variable: &mut impl FnMut(&str) -> Text<'static>) -> bool {
        let fits = |pattern: &str, value: &str| glob::matches(pattern, &path::folded(value));
        test.words.get().split_ascii_whitespace().any(|word| {
            let valued = || word.split_once('=').unwrap_or((word, "*"));
            match test.subject {
                Subject::Operand => self.operands.iter().any(|operand| fits(word, operand)),
                Subject::First => self.operands.first().is_some_and(|first| fits(word, first)),
                Subject::Variable => fits(valued().1, &variable(valued().0)),
                Subject::Option => {
                    let (name, pattern) = valued();
                    self.arguments.iter().any(|it| it.option == name && fits(pattern, it.value))
                }
            }
        })
    }

    fn fill_slots(&mut self) {
        let slots = self
            .cases
            .iter()
            .map(|case| case.slots())
            .find(|slots| !slots.is_empty())
            .unwrap_or_default();
        let default = self.program.default.get();
        let before = slots.iter().take_while(|slot| !slot.many).count();
        if !default.is_empty() && self.operands.len() == before {
            self.operands.push(default);
        }
        for (index, operand) in self.operands.iter().enumerate() {
            self.arguments.push(Argument::new(role_at(slots, index, self.operands.len()), operand));
        }
        for (role, value) in self.cases.iter().flat_map(|case| case.adds()) {
            self.arguments.push(Argument::new(*role, value.get()));
        }
        let is_filter = slots.iter().any(|slot| slot.role == Role::Read).then_some(Role::Read);
        let input = self.cases.iter().find_map(|case| case.input).or(is_filter);
        let given = |role| {
            self.arguments
                .iter()
                .any(|argument| argument.role == role && argument.option.is_empty())
        };
        if let Some(role) = input.filter(|role| !given(*role)) {
            self.arguments.push(Argument::new(role, "-"));
        }
    }
}

/// The role of operand `index` of `count`: the slots after the one for many take the last operands.
fn role_at(slots: &[Slot], index: usize, count: usize) -> Role {
    let slot = match slots.iter().position(|slot| slot.many) {
        Some(many) if index > many => (slots.len() + index).saturating_sub(count).max(many),
        _ => index,
    };
    slots.get(slot).map_or(Role::Text, |slot| slot.role)
}
