//! Running a cmdlet. Those that start code or take files from the pipeline are here too.

use super::Session;
use super::binding::{Arguments, Given, PATH};
use super::value::Value;
use crate::effect::{Class, Kind};
use crate::value::Text;
use crate::walk::Change;

impl Session<'_, '_> {
    pub(super) fn cmdlet(&mut self, name: &str, mut arguments: Arguments, input: &Value) -> Value {
        let start = self.walk.log.effects.len();
        let output = self
            .on_values(name, &mut arguments, input)
            .or_else(|| self.on_locations(name, &mut arguments, input))
            .or_else(|| self.on_files(name, &mut arguments, input))
            .or_else(|| self.on_code(name, &mut arguments, input));
        let Some(output) = output else { return self.by_table(name, arguments, input) };
        if !self.walk.log.effects[start..].iter().any(|effect| effect.kind == Kind::Run) {
            self.walk.note(Kind::Run, name);
        }
        output
    }

    /// The cmdlets that run code or start a program.
    fn on_code(&mut self, name: &str, arguments: &mut Arguments, input: &Value) -> Option<Value> {
        Some(match name {
            "invoke-expression" => {
                let code = arguments.take("command").unwrap_or_else(|| input.clone());
                match self.compile(&Text::join(code.texts(), "\n")) {
                    Value::Block(script) => self.output(&script.body),
                    _ => Value::unknown(),
                }
            }
            "invoke-command" | "start-job" | "measure-command" => {
                let is_remote = arguments.take_named("computername session hostname").is_some();
                let given = arguments.take_named("argumentlist args").unwrap_or_default();
                let given: Vec<_> = given.items().iter().cloned().map(Given::Value).collect();
                let Some(Value::Block(block)) =
                    arguments.values().find(|it| matches!(it, Value::Block(_)))
                else {
                    return None;
                };
                if !is_remote {
                    return Some(self.invoke(block, &given, input));
                }
                let code = self.walk.stand_ins.restore(&block.text).into_owned();
                let run = |walk: &mut crate::walk::Walk| {
                    walk.run_text(crate::language::Language::Powershell, &code, &[])
                };
                self.walk.capture(|walk| walk.elsewhere(run)).into()
            }
            "start-process" => self.start_process(arguments)?,
            "new-object" => {
                let name = arguments.take("typename comobject")?.text().to_lowercase();
                let given = arguments.take("argumentlist args").unwrap_or_default();
                self.construct(name.rsplit('.').next().unwrap_or_default(), given.items())
            }
            _ => return None,
        })
    }

    fn start_process(&mut self, arguments: &mut Arguments) -> Option<Value> {
        let program = arguments.take("filepath path")?.text();
        let line = arguments.take("argumentlist args").unwrap_or_default().text();
        let outer = (self.walk.files.cwd.clone(), self.walk.shell.elevated);
        let outputs = ["redirectstandardoutput", "redirectstandarderror"]
            .map(|name| arguments.take_named(name));
        for path in outputs.iter().flatten() {
            self.walk.change(&path.text(), Change::Replace, &Text::unknown());
        }
        if let Some(folder) = arguments.take_named("workingdirectory") {
            self.walk.change_directory(&folder.text());
        }
        self.walk.shell.elevated |= arguments
            .take_named("verb")
            .is_some_and(|verb| verb.text().eq_ignore_ascii_case("runas"));
        let output = self.start_line(program, &line);
        (self.walk.files.cwd, self.walk.shell.elevated) = outer;
        Some(output)
    }

    /// Starts `program` with one `line` for its arguments. An address only opens a browser.
    pub(super) fn start_line(&mut self, program: Text<'static>, line: &Text) -> Value {
        if program.contains("://") {
            self.walk.request(&program, &[], &crate::walk::Outgoing::default());
            return Value::unknown();
        }
        let mut words = vec![program];
        if crate::program::name_of(&words[0]) == "cmd"
            && let Some((switch, rest)) = line.trim().split_once(' ')
            && switch.len() == 2
        {
            words.extend([switch.to_owned().into(), line.part(rest).into_owned()]);
        } else {
            let ranges = crate::syntax::cmd::arguments(line).into_iter();
            words.extend(ranges.map(|word| line.part(&line[word]).without(&['"'])));
        }
        self.start(&words, &Value::Null).derived()
    }

    /// Runs a cmdlet as the program table says, with the files or processes that are piped to it.
    fn by_table(&mut self, name: &str, mut arguments: Arguments, input: &Value) -> Value {
        let mut piped = input.clone();
        match name {
            "stop-process" => {
                let given = arguments
                    .take_named("name processname")
                    .map(|it| it.texts().into_iter().map(Value::Process).collect::<Value>());
                let all: Value = arguments.values().chain([input]).cloned().chain(given).collect();
                return self.stop(&all);
            }
            "copy-item" | "move-item" | "rename-item" | "compress-archive" => {
                let sources = match std::mem::take(&mut piped) {
                    Value::Null => arguments.take(PATH).unwrap_or_default(),
                    files => files,
                };
                let mut target =
                    arguments.take("destination destinationpath newname").unwrap_or(".".into());
                if let Value::Block(block) = &target.clone() {
                    target = Value::any_of(
                        self.for_each("_", &sources, &block.body).items().iter().cloned(),
                    )
                    .chosen(0);
                }
                for source in sources.texts() {
                    let is_beside = name == "rename-item" && !target.text().contains(['/', '\\']);
                    let folder =
                        if is_beside { self.parent(&source) + "/" } else { Text::default() };
                    arguments.positional = vec![source.into(), (folder + target.text()).into()];
                    self.start(&arguments.words(name), &Value::Null);
                }
                return Value::Null;
            }
            _ => drop(self.run_blocks(&arguments, input)),
        }
        self.start(&arguments.words(name), &piped)
    }

    /// Ends the processes among `values` by their names. One that is given by its number, or picked by
    /// its command line, does no harm.
    pub(super) fn stop(&mut self, values: &Value) -> Value {
        self.walk.note(Kind::Run, "stop-process");
        if self.reads_command_lines && self.walk.variables.uncertain {
            return Value::Null;
        }
        for value in values.each() {
            match value {
                Value::Process(name) if **name == *"*" => {
                    self.walk.note(Kind::Destroy, "every process").class = Class::Process
                }
                Value::Process(name) => {
                    self.walk.stop_processes(&name.part(name.trim_matches('*')))
                }
                _ => {}
            }
        }
        Value::Null
    }
}
