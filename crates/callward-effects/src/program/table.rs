//! The program table, as the build script compiles it from `programs/*.yaml`.

use crate::effect::{Class, Kind};
use crate::glob;
use crate::language::Language;

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// The start and length of a piece of `TEXT`.
#[derive(Clone, Copy)]
pub(crate) struct Span(u32, u16);

impl Span {
    pub(crate) fn get(self) -> &'static str {
        &TEXT[self.0 as usize..][..self.1.into()]
    }

    fn bytes(self) -> &'static [u8] {
        &TEXT.as_bytes()[self.0 as usize..][..self.1.into()]
    }
}

/// The start and end of some items of an array.
#[derive(Clone, Copy)]
struct Run(u16, u16);

impl Run {
    fn of<T>(self, array: &'static [T]) -> &'static [T] {
        &array[self.0.into()..self.1.into()]
    }
}

/// A program, or one of its subcommands.
pub(crate) struct Program {
    options: Run,
    cases: Run,
    commands: Run,
    /// The operand that it takes when given none.
    pub(crate) default: Span,
    pub(crate) builtin: Option<Builtin>,
    pub(crate) language: Option<Language>,
    /// Its options ignore case and do not cluster.
    pub(crate) windows: bool,
    /// It does more than the table says.
    pub(crate) partial: bool,
    /// It copies to and from `host:path`.
    pub(crate) remote: bool,
    /// Where no case applies, its subcommands are judged by their wording.
    pub(crate) worded: bool,
    /// A subcommand that it lacks may be an installed tool, as in `pnpm prisma`.
    pub(crate) forwards: bool,
}

/// One spelling of an option.
pub(crate) struct Switch {
    pub(crate) name: Span,
    pub(crate) first: Span,
    pub(crate) role: Role,
    pub(crate) shared: bool,
}

/// What a program does when its arguments meet a condition.
pub(crate) struct Case {
    /// Conditions, of which one must hold in full.
    when: Run,
    /// Tests, of which none may hold.
    unless: Run,
    slots: Run,
    adds: Run,
    pub(crate) does: Option<(Kind, Class)>,
    pub(crate) input: Option<Role>,
    pub(crate) prints: Option<Prints>,
}

/// Holds if any of its `words` fits.
pub(super) struct Test {
    pub(super) subject: Subject,
    pub(super) words: Span,
}

/// What a test looks at.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    /// `NAME` or `NAME=pattern`, in the option's first spelling.
    Option,
    Operand,
    /// The first operand.
    First,
    /// `NAME=pattern`.
    Variable,
}

/// The role of one operand, or of any number.
pub(crate) struct Slot {
    pub(crate) role: Role,
    pub(crate) many: bool,
}

/// What a program does with an argument. `docs/tables.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Switch,
    Recursive,
    Harmless,
    Emulated,
    Text,
    Pattern,
    Expression,
    Read,
    Object,
    Names,
    Write,
    Append,
    Edit,
    Empty,
    Create,
    Folder,
    Into,
    Delete,
    Retire,
    Revert,
    Chmod,
    Mode,
    Chdir,
    Copy,
    Move,
    Link,
    Destination,
    Command,
    Elevated,
    Line,
    Remote,
    Script,
    Shell,
    Code,
    Encoded,
    Setting,
    Variable,
    Credential,
    Url,
    Service,
    Body,
    Form,
    Upload,
    Save,
    Recipient,
    Package,
    Registry,
    Mount,
    Target,
    Database,
    Query,
    Queries,
    Migrations,
    Patch,
    Process,
    Pid,
    Consent,
    Stored,
    Git,
    Task,
}

impl Role {
    pub(crate) fn takes_value(self) -> bool {
        !matches!(
            self,
            Self::Switch | Self::Recursive | Self::Harmless | Self::Emulated | Self::Save
        )
    }

    /// Whether the words after it belong to another program.
    pub(crate) fn takes_rest(self) -> bool {
        matches!(self, Self::Command | Self::Elevated | Self::Line | Self::Remote | Self::Script)
    }
}

/// What a program writes to standard output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prints {
    /// What it read, or something made from it.
    Input,
    /// Whole lines of what it read.
    Lines,
    /// Nothing that it read.
    Other,
    Nothing,
    /// A file as git holds it.
    Committed,
    Local,
    Downloaded,
    Decoded,
    Operands,
    Path,
    Tree,
    Cwd,
    Workspace,
    /// The path of a cache.
    Cache,
    Dirname,
    Basename,
    /// Every process or container of some kind.
    Processes,
    Program,
}

/// A program whose arguments the table cannot describe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    Cd,
    Declare,
    Unset,
    Read,
    Set,
    Shift,
    Alias,
    Eval,
    Source,
    Echo,
    Printf,
    Wait,
    Pause,
    Mktemp,
    Find,
    Fd,
    Xargs,
    Parallel,
    Tar,
    Dd,
    Socat,
}

impl Program {
    /// The entry for the folded `name`; `python3.12` and `mkfs.ext4` find their family's.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let names = TOP.of(&NAMES);
        let family = || match name.split_once("-credential-") {
            Some(_) => Some("git-credential-*"),
            None => name.split('.').next().filter(|family| matches!(*family, "mkfs" | "nc")),
        };
        exactly(names, name)
            .or_else(|| {
                exactly(
                    names,
                    name.trim_end_matches(|end: char| end == '.' || end.is_ascii_digit()),
                )
            })
            .or_else(|| exactly(names, family()?))
    }

    /// Whether `name` is a tool that a package could bring, and not a name for a script such as `test`.
    pub(crate) fn is_tool(name: &str) -> bool {
        exactly(TOP.of(&NAMES), name)
            .is_some_and(|it| it.partial && !it.windows && it.language.is_none())
    }

    pub(crate) fn has_commands(&self) -> bool {
        self.commands.0 != self.commands.1
    }

    pub(crate) fn command(&self, word: &str) -> Option<&'static Self> {
        let names = self.commands.of(&NAMES);
        exactly(names, word).or_else(|| {
            let (_, index) = names.iter().rfind(|(name, _)| glob::matches(name.get(), word))?;
            PROGRAMS.get(usize::from(*index))
        })
    }

    pub(crate) fn options(&self) -> &'static [Switch] {
        self.options.of(&OPTIONS)
    }

    pub(crate) fn option(&self, name: &[u8]) -> Option<&'static Switch> {
        let options = self.options();
        options
            .binary_search_by(|option| option.name.bytes().iter().cmp(name))
            .ok()
            .map(|at| &options[at])
    }

    /// Its cases; the last has no condition.
    pub(crate) fn cases(&self) -> &'static [Case] {
        self.cases.of(&CASES)
    }
}

fn exactly(names: &[(Span, u16)], name: &str) -> Option<&'static Program> {
    let at = names.binary_search_by(|(known, _)| known.bytes().iter().cmp(name.as_bytes())).ok()?;
    PROGRAMS.get(usize::from(names[at].1))
}

impl Case {
    pub(super) fn applies(&self, mut holds: impl FnMut(&Test) -> bool) -> bool {
        let conditions = self.when.of(&CONDITIONS);
        (conditions.is_empty()
            || conditions.iter().any(|all| all.of(&TESTS).iter().all(&mut holds)))
            && !self.unless.of(&TESTS).iter().any(holds)
    }

    pub(crate) fn slots(&self) -> &'static [Slot] {
        self.slots.of(&SLOTS)
    }

    /// Arguments that it takes as given.
    pub(crate) fn adds(&self) -> &'static [(Role, Span)] {
        self.adds.of(&ADDS)
    }
}
