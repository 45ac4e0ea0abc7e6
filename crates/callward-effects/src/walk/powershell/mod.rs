//! A dry run of PowerShell, whose pipelines carry values and not text.
//!
//! `expression` and `member` follow the values, `filter`, `item` and `cmdlet` have the commands that
//! work on them, and `dotnet` the methods. Any other command goes to the program table, as it does from Bash.

mod binding;
mod cmdlet;
mod command;
mod dotnet;
mod expression;
mod filter;
mod item;
mod member;
#[cfg(test)]
mod tests;
mod value;

use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;

use self::binding::Arguments;
use self::value::Value;
use super::Walk;
use crate::effect::Kind;
use crate::hole::Flow;
use crate::path::{self, secret};
use crate::syntax::powershell::{self, Block, Expression};
use crate::value::Text;

/// Assigning one of these fails, and the script goes on with the value that it had.
const READ_ONLY: &str = "home host pid pshome true false null";

/// The state of one script.
struct Session<'w, 'a> {
    walk: &'w mut Walk<'a>,
    /// By their names in lower case.
    variables: BTreeMap<String, Value>,
    functions: BTreeMap<String, Rc<Block>>,
    aliases: BTreeMap<String, Text<'static>>,
    /// What `Push-Location` has left.
    locations: Vec<Rc<str>>,
    running: Vec<Rc<Block>>,
    /// How deeply expressions nest, across calls.
    depth: usize,
    /// The latest pipeline that put out a secret.
    leak: String,
    /// The effects that read a `.env` file into a value.
    loads: Vec<usize>,
    /// What a secret file holds may have been shown or handed on.
    escaped: bool,
    /// It has looked at the command line of a process.
    reads_command_lines: bool,
}

impl Walk<'_> {
    /// Runs `code`, which is source for a parser.
    pub(super) fn run_powershell(&mut self, code: &str) {
        let given = self.variables.arguments.iter().map(|word| binding::Given::of_word(word));
        let arguments = given.collect::<Vec<_>>();
        let input = if self.has_input() { self.input().into() } else { Value::Null };
        let mut session = Session {
            walk: self,
            variables: BTreeMap::from([("input".to_owned(), input)]),
            functions: BTreeMap::new(),
            aliases: BTreeMap::new(),
            locations: Vec::new(),
            running: Vec::new(),
            depth: 0,
            leak: String::new(),
            loads: Vec::new(),
            escaped: false,
            reads_command_lines: false,
        };
        let Some(script) = session.parse(code) else { return };
        session.pass(&script, &arguments);
        let statements = match &script.body {
            Expression::Statements(statements) => statements,
            only => std::slice::from_ref(only),
        };
        for statement in statements {
            let output = session.output(statement);
            session.show(&output);
        }
        // A `.env` file that only set variables was loaded, as `source` does it.
        for index in session.loads.into_iter().filter(|_| !session.escaped) {
            self.log.effects[index].secret = false;
        }
    }
}

/// The script in the value of `-EncodedCommand`, unless that is unreadable or hides a further one.
pub(super) fn decode(encoded: &str) -> Option<String> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).ok()?;
    let (pairs, []) = bytes.as_chunks() else { return None };
    let script =
        String::from_utf16(&pairs.iter().map(|pair| u16::from_le_bytes(*pair)).collect::<Vec<_>>())
            .ok()?;
    let folded = path::folded(&script);
    let is_plain = script.starts_with(|first: char| first.is_ascii()) && !script.contains('\0');
    (is_plain && !folded.contains("iex") && !folded.contains("invoke-expression")).then_some(script)
}

impl Session<'_, '_> {
    fn parse(&mut self, code: &str) -> Option<Rc<Block>> {
        if !self.walk.log.spend(8 + code.len() / 16) {
            return None;
        }
        powershell::parse(code)
            .map(Rc::new)
            .map_err(|fault| {
                self.walk.blame(code);
                self.walk.log.unreadable(fault);
            })
            .ok()
    }

    /// Turns text that is about to be run into a script block.
    fn compile(&mut self, code: &Text) -> Value {
        if code.is_all_unknown() || code.leading_hole().is_some() {
            self.escaped |= code.flow().contains(Flow::SECRET);
            if self.walk.log.run_if_hidden(code.flow()) || code.is_all_unknown() {
                return Value::Null;
            }
        }
        let source = self.walk.stand_ins.source(code);
        self.parse(&source).map_or(Value::Null, Value::Block)
    }

    /// Writes to the terminal, or to whatever takes the script's output.
    fn show(&mut self, output: &Value) {
        let text = self.hand_on(output.lines());
        if text.flow().contains(Flow::SECRET) && !self.leak.is_empty() {
            self.walk.blame(&self.leak);
        }
        self.walk.print(&text);
    }

    /// Notes that `text` goes where it is no longer followed.
    fn hand_on<'t>(&mut self, text: Text<'t>) -> Text<'t> {
        self.escaped |=
            text.holes().any(|hole| hole.flow.contains(Flow::SECRET) && hole.name.is_none());
        text
    }

    /// What the file at `path` holds.
    fn read(&mut self, path: &Text) -> Value {
        let start = self.walk.log.effects.len();
        let content = self.walk.read(path, false);
        let is_load = |index: &usize| {
            let effect = &self.walk.log.effects[*index];
            effect.kind == Kind::Read && secret::is_dotenv(path::name(&effect.target))
        };
        let loads: Vec<_> = (start..self.walk.log.effects.len()).filter(is_load).collect();
        self.loads.extend(loads);
        content.into()
    }

    fn variable(&mut self, written: &str) -> Value {
        let name = written.to_lowercase();
        if let Some(value) = self.variables.get(if name == "psitem" { "_" } else { &name }) {
            return value.clone();
        }
        match name.as_str() {
            _ if let Some(name) = name.strip_prefix("env:") => self.environment(name),
            "null" => Value::Null,
            "true" | "false" => name.as_str().into(),
            "home" => self.walk.files.site.home.as_str().into(),
            "pwd" => Value::File(self.walk.files.cwd.to_string().into()),
            "pid" => "100".into(),
            "profile" => self.walk.variable("PROFILE").into(),
            "psscriptroot" | "pscommandpath" => {
                let script = self.walk.variable("0");
                match script.has_hole() {
                    true => Value::unknown(),
                    false if name == "psscriptroot" => path::split(&script).0.into(),
                    false => script.into(),
                }
            }
            // The text may be for Bash after all, where this is a variable of the environment.
            _ if !written.contains(char::is_lowercase) && written.len() > 2 => {
                self.environment(written)
            }
            _ => Value::unknown(),
        }
    }

    fn environment(&mut self, name: &str) -> Value {
        match name.to_ascii_uppercase().as_str() {
            "PROGRAMFILES" | "PROGRAMFILES(X86)" => "c:/program files".into(),
            "PROGRAMDATA" => "c:/programdata".into(),
            "HOMEDRIVE" => "".into(),
            name => self.walk.variable(name).into(),
        }
    }

    fn assign(&mut self, written: &str, value: Value) {
        let name = written.to_lowercase();
        if let Some(name) = name.strip_prefix("env:") {
            self.export(&name.into(), &value);
        } else if !listed!(READ_ONLY, &name) {
            self.variables.insert(name, value);
        }
    }

    /// Sets a variable of the environment.
    fn export(&mut self, name: &Text, value: &Value) {
        if name.has_hole() {
            return;
        }
        let (name, text) = (name.to_ascii_uppercase(), value.text());
        let is_loaded =
            text.holes().any(|hole| hole.flow.contains(Flow::SECRET) && hole.name.is_none());
        self.walk.assign(&name, if is_loaded { Text::secret(&name) } else { text });
    }

    /// Runs a script block with variables of its own.
    fn invoke(&mut self, block: &Rc<Block>, arguments: &[binding::Given], input: &Value) -> Value {
        if self.running.iter().any(|running| Rc::ptr_eq(running, block))
            || !self.walk.log.spend(self.variables.len() / 8)
        {
            return Value::unknown();
        }
        let outer = self.variables.clone();
        self.running.push(Rc::clone(block));
        self.pass(block, arguments);
        if !matches!(input, Value::Null) {
            let item = Value::any_of(input.items().iter().cloned());
            self.variables.extend([("input".to_owned(), input.clone()), ("_".to_owned(), item)]);
        }
        let output = self.output(&block.body);
        self.running.pop();
        // It may have been dot-sourced or have named a wider scope, so what is new stays.
        self.variables.extend(outer);
        output
    }

    /// Gives the parameters of `block` their values.
    fn pass(&mut self, block: &Block, given: &[binding::Given]) {
        let is_switch = |name: &str| {
            block
                .parameters
                .iter()
                .find(|it| it.name.starts_with(name))
                .is_none_or(|it| it.is_switch)
        };
        let mut arguments = Arguments::bind(given, is_switch);
        for parameter in &block.parameters {
            let value = match parameter.is_switch {
                true => Some(arguments.has(&parameter.name).to_string().as_str().into()),
                false => arguments.take(&parameter.name),
            };
            let value = value.unwrap_or_else(|| self.value(&parameter.default));
            self.assign(&parameter.name, value);
        }
        let rest = if given.is_empty() {
            Value::unknown()
        } else {
            Value::List(arguments.positional.into())
        };
        self.variables.insert("args".to_owned(), rest);
    }

    /// Runs `block` once for each item of `input`, which it knows as `name`.
    fn for_each(&mut self, name: &str, input: &Value, body: &Expression) -> Value {
        let unknown = Value::unknown();
        let mut items = input.each();
        if items.is_empty() {
            items.push(&unknown);
        }
        let outer = self.variables.get("_").cloned();
        let mut output = Vec::new();
        for item in items {
            self.assign(name, item.clone());
            output.push(self.output(body));
        }
        self.variables.extend(outer.map(|outer| ("_".to_owned(), outer)));
        output.into_iter().collect()
    }
}
