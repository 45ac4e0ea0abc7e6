//! Running a command: a function, a cmdlet or a program.

use super::Session;
use super::binding::{self, Arguments, Given};
use super::value::Value;
use crate::effect::Kind;
use crate::hole::Flow;
use crate::list::is_listed;
use crate::path;
use crate::program::name_of;
use crate::syntax::powershell::{Argument, Command, Expression, is_cmdlet};
use crate::value::Text;
use crate::walk::Change;

/// Each cmdlet that has aliases, and then those.
const ALIASES: &str = "
    remove-item ri rm rmdir del erase rd
    get-childitem gci ls dir
    get-content gc cat type
    get-item gi
    copy-item cpi cp copy
    move-item mi mv move
    rename-item rni ren
    new-item ni
    add-content ac
    clear-content clc
    set-item si
    set-itemproperty sp
    set-location sl cd chdir
    push-location pushd
    pop-location popd
    get-location gl pwd
    resolve-path rvpa convert-path
    write-output echo write
    foreach-object % foreach
    where-object ? where
    select-object select
    select-string sls
    sort-object sort
    measure-object measure
    group-object group
    compare-object compare diff
    format-table ft
    format-list fl
    tee-object tee
    invoke-expression iex
    invoke-command icm
    start-process saps start
    start-job sajb start-threadjob
    start-sleep sleep
    get-process gps ps
    stop-process spps kill
    get-command gcm
    set-variable sv set new-variable
    get-variable gv
    set-alias sal new-alias nal
";

impl Session<'_, '_> {
    pub(super) fn command(&mut self, command: &Command, input: Value) -> Value {
        let mut output = match &command.name {
            Some(name) => {
                let name = self.value(name);
                let given: Vec<_> =
                    command.arguments.iter().flat_map(|it| self.argument(it)).collect();
                // What is piped in is as much the cause as the command itself.
                let origin = self.walk.log.origin.clone();
                if matches!(input, Value::Null) || origin.is_empty() {
                    self.walk.blame(&command.text);
                }
                let values = given.iter().filter_map(Given::value).chain([&name]);
                let choices = values.map(|value| value.alternatives().len()).max().unwrap_or(1);
                let run = |choice| {
                    let given: Vec<_> = given.iter().map(|it| it.chosen(choice)).collect();
                    self.run(&name.chosen(choice), &given, &input)
                };
                let output = Value::any_of((0..choices).map(run).collect::<Vec<_>>());
                self.walk.log.origin = origin;
                output
            }
            None => input,
        };
        for redirect in &command.redirects {
            let content =
                if redirect.is_output { std::mem::take(&mut output) } else { Value::unknown() };
            let change = if redirect.appends { Change::Append } else { Change::Replace };
            for path in self.value(&redirect.target).texts() {
                self.write(&path, change, content.lines());
            }
        }
        output
    }

    pub(super) fn write(&mut self, path: &Text, change: Change, content: Text) {
        let content = self.hand_on(content);
        if content.trim().is_empty() && change == Change::Replace {
            self.walk.files.overwrite(&mut self.walk.log, path);
        }
        self.walk.change(path, change, &content);
    }

    fn argument(&mut self, argument: &Argument) -> Vec<Given> {
        match argument {
            Argument::Parameter(name, value) => {
                vec![Given::Parameter(name.clone(), value.as_ref().map(|value| self.value(value)))]
            }
            // The list stays one argument, which a program gets with its commas.
            Argument::Value(Expression::List(items)) => {
                vec![Given::Value(items.iter().map(|item| self.value(item)).collect())]
            }
            Argument::Value(value) => vec![Given::Value(self.value(value))],
            Argument::Splat(value) => match self.value(value).chosen(0) {
                Value::Map(entries) => entries
                    .iter()
                    .map(|(name, value)| Given::Parameter(name.clone(), Some(value.clone())))
                    .collect(),
                list => list.items().iter().cloned().map(Given::Value).collect(),
            },
        }
    }

    pub(super) fn run(&mut self, callee: &Value, given: &[Given], input: &Value) -> Value {
        if let Value::Block(block) = callee {
            return self.invoke(block, given, input);
        }
        let written = callee.text();
        let written = self.aliases.get(&written.to_lowercase()).cloned().unwrap_or(written);
        let folded = written.to_lowercase();
        // `Microsoft.PowerShell.Management\Remove-Item`.
        let folded = folded
            .strip_prefix("microsoft.powershell.")
            .and_then(|it| it.split_once('\\'))
            .map_or(&*folded, |it| it.1);
        if let Some(function) = self.functions.get(folded).cloned() {
            return self.invoke(&function, given, input);
        }
        let Some(cmdlet) = cmdlet_named(folded, given) else {
            return self.native(written, given, input);
        };
        let arguments = Arguments::bind(given, |spelling| binding::is_switch(cmdlet, spelling));
        if arguments.has("whatif") && arguments.named.iter().any(|(name, _)| name.starts_with("wh"))
        {
            self.walk.note(Kind::Run, cmdlet);
            return Value::Null;
        }
        self.cmdlet(cmdlet, arguments, input)
    }

    /// Starts a program, which gets text for its arguments and its input.
    fn native(&mut self, name: Text<'static>, given: &[Given], input: &Value) -> Value {
        let mut words = vec![name];
        for next in given {
            match next {
                Given::Parameter(name, None) => words.push(format!("-{name}").into()),
                Given::Parameter(name, Some(value)) => {
                    words.push(Text::from(format!("-{name}:")) + value.text())
                }
                Given::Value(value) => words.extend(value.texts()),
            }
        }
        // cmd gets one line, in which PowerShell quotes each word that has a space.
        if name_of(&words[0]) == "cmd"
            && let Some(line) = words.iter().position(|word| listed!("/c /k", &path::folded(word)))
        {
            for word in words.iter_mut().skip(line + 2).filter(|word| word.contains(' ')) {
                *word = Text::from("\"") + word.clone() + "\"";
            }
        }
        self.start(&words, input)
    }

    /// Runs `words` as the program table says, and gives what they print.
    pub(super) fn start(&mut self, words: &[Text<'static>], input: &Value) -> Value {
        words.iter().for_each(|word| drop(self.hand_on(word.borrowed())));
        let input = (!matches!(input, Value::Null)).then(|| self.hand_on(input.lines()));
        // `&&` is not told from `;` here, so no earlier command is known to have succeeded.
        self.walk.described.disregard(0);
        let start = self.walk.log.effects.len();
        let output = self.walk.capture(|walk| match input {
            Some(input) => {
                let pipe = walk.streams.buffer(input);
                walk.redirected(0, pipe, |walk| walk.start(words))
            }
            None => walk.start(words),
        });
        // Whatever else has read a secret file may have shown it.
        self.escaped |= self.walk.log.effects[start..].iter().any(|effect| effect.secret);
        if output.has_hole() && output.flow() != Flow::empty() || output.lines().nth(64).is_some() {
            return output.into();
        }
        output.lines().map(|line| output.part(line).into()).collect()
    }
}

/// The cmdlet that the lower-case `name` stands for, if it is one.
fn cmdlet_named<'n>(name: &'n str, given: &[Given]) -> Option<&'n str> {
    let has = |wanted: &str| {
        given.iter().any(
            |it| matches!(it, Given::Parameter(name, _) if is_listed(wanted, &name.to_lowercase())),
        )
    };
    let aliases = if ALIASES.contains(name) { ALIASES } else { "" };
    let mut lines = aliases.lines().filter_map(|line| line.trim().split_once(' '));
    match name {
        // Windows PowerShell has these as aliases, and PowerShell 7 starts the programs.
        "curl" | "wget" if has("uri outfile usebasicparsing method") => Some("invoke-webrequest"),
        "sc" if has("path value literalpath") => Some("set-content"),
        "iwr" => Some("invoke-webrequest"),
        "irm" => Some("invoke-restmethod"),
        "mkdir" | "md" => Some("mkdir"),
        _ => match lines.find(|(_, aliases)| is_listed(aliases, name)) {
            Some((cmdlet, _)) => Some(cmdlet),
            None => is_cmdlet(name).then_some(name),
        },
    }
}
