//! Compiles the program table into the arrays that `src/program/table.rs` includes.
//!
//! The data is offsets into one string, not pointers, so a process pays nothing for it at start-up.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

use crate::entry::{Condition, Entries, Entry};
use crate::{Result, effect, variant};

/// The arrays, as Rust expressions.
#[derive(Default)]
struct Table {
    text: String,
    starts: BTreeMap<String, usize>,
    programs: Vec<String>,
    names: Vec<String>,
    options: Vec<String>,
    cases: Vec<String>,
    conditions: Vec<String>,
    tests: Vec<String>,
    slots: Vec<String>,
    adds: Vec<String>,
    examples: BTreeSet<(String, String)>,
}

pub(crate) fn compile(entries: &Entries) -> Result<String> {
    let mut table = Table::default();
    let top = table.commands(entries, &Entry::default())?;
    let mut code = format!("static TEXT: &str = {:?};\nconst TOP: Run = {top};\n", table.text);
    for (name, item, items) in [
        ("PROGRAMS", "Program", &table.programs),
        ("NAMES", "(Span, u16)", &table.names),
        ("OPTIONS", "Switch", &table.options),
        ("CASES", "Case", &table.cases),
        ("CONDITIONS", "Run", &table.conditions),
        ("TESTS", "Test", &table.tests),
        ("SLOTS", "Slot", &table.slots),
        ("ADDS", "(Role, Span)", &table.adds),
    ] {
        writeln!(code, "static {name}: [{item}; {}] = [{}];", items.len(), items.join(",\n"))?;
    }
    let examples = Vec::from_iter(table.examples);
    writeln!(code, "#[cfg(test)] pub(crate) static EXAMPLES: &[(&str, &str)] = &{examples:?};")?;
    Ok(code)
}

impl Table {
    fn text(&mut self, text: &str) -> String {
        let start = self.starts.entry(text.into()).or_insert_with(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("Span({start}, {})", text.len())
    }

    /// Adds `entries`, and gives the run of their names, sorted.
    fn commands(&mut self, entries: &Entries, parent: &Entry) -> Result<String> {
        let mut sorted = BTreeMap::new();
        for (names, entry) in entries {
            let index = self.program(entry.clone(), parent)?;
            for name in names.split_whitespace() {
                if sorted.insert(name, index).is_some() {
                    return Err(format!("`{name}` has two entries").into());
                }
            }
        }
        let names =
            sorted.iter().map(|(name, index)| format!("({}, {index})", self.text(name))).collect();
        Ok(run(&mut self.names, names))
    }

    fn program(&mut self, mut entry: Entry, parent: &Entry) -> Result<usize> {
        entry.shared.extend(parent.shared.clone());
        entry.shared_cases.extend(parent.shared_cases.clone());
        entry.adds = entry.adds.or(parent.adds.clone());
        entry.partial |= parent.partial;
        self.examples.extend(entry.examples.clone());
        let commands = self.commands(&entry.commands, &entry)?;
        let options = options(&entry);
        // The entry itself is the last case, and always applies.
        let cases = entry.cases.iter().chain(&entry.shared_cases).chain([&entry]);
        let cases = cases.map(|case| self.case(case, &options)).collect::<Result<_>>()?;
        let switches = options.iter().map(|(name, (first, role, shared))| {
            let (name, first) = (self.text(name), self.text(first));
            let role = variant("Role", role);
            format!("Switch {{ name: {name}, first: {first}, role: {role}, shared: {shared} }}")
        });
        let switches = switches.collect();
        let program = format!(
            "Program {{ options: {}, cases: {}, commands: {commands}, default: {}, builtin: {}, \
             language: {}, windows: {}, partial: {}, remote: {}, worded: {}, forwards: {} }}",
            run(&mut self.options, switches),
            run(&mut self.cases, cases),
            self.text(&entry.default),
            optional("Builtin", &entry.builtin),
            optional("Language", &entry.language),
            entry.windows,
            entry.partial,
            entry.remote,
            entry.worded,
            entry.forwards,
        );
        self.programs.push(program);
        Ok(self.programs.len() - 1)
    }

    fn case(&mut self, case: &Entry, options: &Options) -> Result<String> {
        let slots = case.operands.iter().flat_map(|slots| slots.split_whitespace()).map(|slot| {
            let role = variant("Role", slot.trim_end_matches('*'));
            format!("Slot {{ role: {role}, many: {} }}", slot.ends_with('*'))
        });
        let slots = run(&mut self.slots, slots.collect());
        let adds = case.adds.iter().flat_map(|adds| adds.split_terminator(", ")).map(|added| {
            let (role, value) = added.split_once(' ').unwrap_or((added, ""));
            format!("({}, {})", variant("Role", role), self.text(value))
        });
        let adds = adds.collect();
        let does = match &case.does {
            Some(does) => format!("Some({})", effect(does)?),
            None => "None".into(),
        };
        let when = case.when.items().iter().map(|when| self.tests(when, options)).collect();
        Ok(format!(
            "Case {{ when: {}, unless: {}, slots: {slots}, adds: {}, does: {does}, input: {}, prints: {} }}",
            run(&mut self.conditions, when),
            self.tests(&case.unless, options),
            run(&mut self.adds, adds),
            optional("Role", &case.input),
            optional("Prints", &case.prints),
        ))
    }

    /// Adds the tests of `condition`, and gives their run.
    fn tests(&mut self, condition: &Condition, options: &Options) -> String {
        let mut tests = Vec::new();
        for (subject, texts) in [
            ("First", &condition.first),
            ("Option", &condition.option),
            ("Operand", &condition.operand),
            ("Variable", &condition.variable),
        ] {
            for text in texts.items() {
                let spelled = (subject == "Option").then(|| first_spellings(text, options));
                let words = self.text(spelled.as_ref().unwrap_or(text));
                tests.push(format!("Test {{ subject: Subject::{subject}, words: {words} }}"));
            }
        }
        run(&mut self.tests, tests)
    }
}

/// Each spelling of an option: its first spelling, its role, and whether subcommands take it too.
type Options = BTreeMap<String, (String, String, bool)>;

fn options(entry: &Entry) -> Options {
    let mut options = Options::new();
    // An option that only a condition names takes a value if the condition tests one.
    for (cases, shared) in [(&entry.cases, false), (&entry.shared_cases, true)] {
        let tests = cases.iter().flat_map(Entry::conditions).flat_map(|it| it.option.items());
        for word in tests.flat_map(|test| test.split_whitespace()) {
            let (name, role) = word.split_once('=').map_or((word, "switch"), |it| (it.0, "text"));
            options.insert(name.into(), (name.into(), role.into(), shared));
        }
    }
    for (declared, shared) in [(&entry.shared, true), (&entry.options, false)] {
        for (names, role) in declared {
            let first = names.split_whitespace().next().unwrap_or_default();
            for name in names.split_whitespace() {
                options.insert(name.into(), (first.into(), role.clone(), shared));
            }
        }
    }
    options
}

fn first_spellings(test: &str, options: &Options) -> String {
    let words = test.split_whitespace().map(|word| {
        let (name, value) = word.split_at(word.find('=').unwrap_or(word.len()));
        format!("{}{value}", options.get(name).map_or(name, |(first, ..)| first))
    });
    words.collect::<Vec<_>>().join(" ")
}

fn run(array: &mut Vec<String>, items: Vec<String>) -> String {
    let start = array.len();
    array.extend(items);
    format!("Run({start}, {})", array.len())
}

fn optional(kind: &str, word: &Option<String>) -> String {
    word.as_ref().map_or("None".into(), |word| format!("Some({})", variant(kind, word)))
}
