//! Compiles the program table, `programs/*.yaml`, into static data.
//!
//! The data is offsets into one string, not pointers, so a process pays nothing for it at start-up.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write as _;
use std::path::Path;
use std::{env, fs};

use serde::Deserialize;

type Entries = BTreeMap<String, Entry>;

/// A program, a subcommand or a case; `docs/effects.md` describes the keys.
#[derive(Deserialize, Default, Clone)]
#[serde(deny_unknown_fields, default)]
struct Entry {
    options: BTreeMap<String, String>,
    shared: BTreeMap<String, String>,
    commands: Entries,
    cases: Vec<Entry>,
    #[serde(rename = "if")]
    when: Several<Condition>,
    unless: Condition,
    operands: Option<String>,
    default: String,
    input: Option<String>,
    prints: Option<String>,
    does: Option<String>,
    adds: Option<String>,
    builtin: Option<String>,
    language: Option<String>,
    windows: bool,
    partial: bool,
    remote: bool,
    examples: BTreeMap<String, String>,
}

/// One item, or a list of them.
#[derive(Deserialize, Clone)]
#[serde(untagged)]
enum Several<T> {
    List(Vec<T>),
    One(T),
}

impl<T> Default for Several<T> {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl<T> Several<T> {
    fn items(&self) -> &[T] {
        match self {
            Self::List(items) => items,
            Self::One(item) => std::slice::from_ref(item),
        }
    }
}

/// Tests of a command. Each text is one test, which any of its words can meet.
#[derive(Deserialize, Default, Clone)]
#[serde(deny_unknown_fields, default)]
struct Condition {
    option: Several<String>,
    operand: Several<String>,
    variable: Several<String>,
}

impl Condition {
    /// The tests, with each option in its first spelling.
    fn tests(&self, options: &Options) -> Vec<String> {
        let spelled = self.option.items().iter().map(|test| canonical(test, options));
        let variables =
            self.variable.items().iter().map(|test| format!("${}", test.replace(' ', " $")));
        spelled.chain(self.operand.items().iter().cloned()).chain(variables).collect()
    }
}

/// The arrays that `src/program/table.rs` includes, as Rust expressions.
#[derive(Default)]
struct Table {
    text: String,
    programs: Vec<String>,
    names: Vec<String>,
    options: Vec<String>,
    cases: Vec<String>,
    slots: Vec<String>,
    adds: Vec<String>,
    examples: Vec<(String, String)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=programs");
    let mut entries = Entries::new();
    for file in fs::read_dir("programs")? {
        let path = file?.path();
        let read: Entries = serde_saphyr::from_str(&fs::read_to_string(&path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        for (names, entry) in read {
            if entry.examples.is_empty() || entries.insert(names.clone(), entry).is_some() {
                return Err(format!("`{names}` needs one entry, with examples").into());
            }
        }
    }
    let mut table = Table::default();
    let top = table.commands(&entries, &Entry::default())?;
    let mut code = format!("static TEXT: &str = {:?};\nconst TOP: Run = {top};\n", table.text);
    for (name, item, items) in [
        ("PROGRAMS", "Program", &table.programs),
        ("NAMES", "(Span, u16)", &table.names),
        ("OPTIONS", "Switch", &table.options),
        ("CASES", "Case", &table.cases),
        ("SLOTS", "Slot", &table.slots),
        ("ADDS", "(Role, Span)", &table.adds),
    ] {
        writeln!(code, "static {name}: [{item}; {}] = [{}];", items.len(), items.join(",\n"))?;
    }
    writeln!(
        code,
        "#[cfg(test)] pub(crate) static EXAMPLES: &[(&str, &str)] = &{:?};",
        table.examples
    )?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("table.rs"), code)?)
}

impl Table {
    fn text(&mut self, text: &str) -> String {
        let start = self.text.find(text).unwrap_or_else(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("Span({start}, {})", text.len())
    }

    /// Adds `entries`, and gives the run of their names, sorted.
    fn commands(&mut self, entries: &Entries, parent: &Entry) -> Result<String, String> {
        let mut sorted = BTreeMap::new();
        for (names, entry) in entries {
            let index = self.program(entry.clone(), parent)?;
            for name in names.split_whitespace() {
                if sorted.insert(name, index).is_some() {
                    return Err(format!("`{name}` has two entries"));
                }
            }
        }
        let names =
            sorted.iter().map(|(name, index)| format!("({}, {index})", self.text(name))).collect();
        Ok(run(&mut self.names, names))
    }

    fn program(&mut self, mut entry: Entry, parent: &Entry) -> Result<usize, String> {
        entry.shared.extend(parent.shared.clone());
        entry.adds = entry.adds.or(parent.adds.clone());
        entry.partial |= parent.partial;
        self.examples.extend(entry.examples.clone());
        let commands = self.commands(&entry.commands, &entry)?;
        let options = options(&entry);
        // The entry itself is the last case, and always applies.
        let mut cases = Vec::new();
        for case in entry.cases.iter().chain([&entry]) {
            let always = [Condition::default()];
            let conditions = Some(case.when.items()).filter(|any| !any.is_empty());
            for when in conditions.unwrap_or(&always) {
                cases.push(self.case(case, when, &options));
            }
        }
        let switches = options.iter().map(|(name, (first, role, shared))| {
            let (name, first) = (self.text(name), self.text(first));
            format!(
                "Switch {{ name: {name}, first: {first}, role: {}, shared: {shared} }}",
                variant("Role", role)
            )
        });
        let switches = switches.collect();
        let program = format!(
            "Program {{ options: {}, cases: {}, commands: {commands}, default: {}, builtin: {}, \
             language: {}, windows: {}, partial: {}, remote: {} }}",
            run(&mut self.options, switches),
            run(&mut self.cases, cases),
            self.text(&entry.default),
            optional("Builtin", &entry.builtin),
            optional("Language", &entry.language),
            entry.windows,
            entry.partial,
            entry.remote,
        );
        self.programs.push(program);
        Ok(self.programs.len() - 1)
    }

    fn case(&mut self, case: &Entry, when: &Condition, options: &Options) -> String {
        let slots = case.operands.iter().flat_map(|slots| slots.split_whitespace()).map(|slot| {
            format!(
                "Slot {{ role: {}, many: {} }}",
                variant("Role", slot.trim_end_matches('*')),
                slot.ends_with('*')
            )
        });
        let slots = run(&mut self.slots, slots.collect());
        let adds = case.adds.iter().flat_map(|adds| adds.split_terminator(", ")).map(|added| {
            let (role, value) = added.split_once(' ').unwrap_or((added, ""));
            format!("({}, {})", variant("Role", role), self.text(value))
        });
        let adds = adds.collect();
        let does = match case.does.as_ref().and_then(|does| does.split_once(' ')) {
            Some((kind, class)) => {
                format!("Some(({}, {}))", variant("Kind", kind), variant("Class", class))
            }
            None => "None".into(),
        };
        format!(
            "Case {{ when: {}, unless: {}, slots: {slots}, adds: {}, does: {does}, input: {}, prints: {} }}",
            self.text(&when.tests(options).join(" & ")),
            self.text(&case.unless.tests(options).join(" ")),
            run(&mut self.adds, adds),
            optional("Role", &case.input),
            optional("Prints", &case.prints),
        )
    }
}

/// Each spelling of an option: its first spelling, its role, and whether subcommands take it too.
type Options = BTreeMap<String, (String, String, bool)>;

fn options(entry: &Entry) -> Options {
    let mut options = Options::new();
    let conditions =
        entry.cases.iter().flat_map(|case| case.when.items().iter().chain([&case.unless]));
    let tests = conditions.flat_map(|condition| condition.option.items());
    for word in tests.flat_map(|test| test.split_whitespace()) {
        let name = word.split_once('=').map_or(word, |(name, _)| name);
        options.insert(name.into(), (name.into(), "switch".into(), false));
    }
    for (declared, shared) in [(&entry.shared, true), (&entry.options, false)] {
        for (names, role) in declared {
            let first = names.split_whitespace().next().unwrap_or_default();
            options.extend(
                names
                    .split_whitespace()
                    .map(|name| (name.into(), (first.into(), role.clone(), shared))),
            );
        }
    }
    options
}

/// `condition` with each option in its first spelling, behind a `-` that tells it from an operand.
fn canonical(condition: &str, options: &Options) -> String {
    let words = condition.split_whitespace().map(|word| {
        let (name, value) = word.split_at(word.find('=').unwrap_or(word.len()));
        match options.get(name) {
            Some((first, ..)) => format!("-{first}{value}"),
            None => word.to_owned(),
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

fn run(array: &mut Vec<String>, items: Vec<String>) -> String {
    let start = array.len();
    array.extend(items);
    format!("Run({start}, {})", array.len())
}

/// A word of the table as a Rust enum variant, so that the compiler rejects an unknown one.
fn variant(kind: &str, word: &str) -> String {
    let (first, rest) = word.split_at(1);
    format!("{kind}::{}{rest}", first.to_uppercase())
}

fn optional(kind: &str, word: &Option<String>) -> String {
    word.as_ref().map_or("None".into(), |word| format!("Some({})", variant(kind, word)))
}
