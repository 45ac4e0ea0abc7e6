//! The cmdlets whose effect depends on the values that reach them.

use super::Session;
use super::binding::{Arguments, Given};
use super::member::MEASURES;
use super::value::Value;
use crate::effect::{Class, Kind};
use crate::hole::{Flow, UNKNOWN};
use crate::path::{self, listed};
use crate::value::Text;
use crate::walk::handler::is_narrow_pattern;
use crate::walk::{Change, dotenv};

const PATH: &str = "path literalpath pspath lp filepath";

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

    /// The cmdlets that do nothing but filter, reshape or show.
    fn on_values(&mut self, name: &str, arguments: &mut Arguments, input: &Value) -> Option<Value> {
        let given = |arguments: &mut Arguments| match input {
            Value::Null => arguments.take("inputobject").unwrap_or_default(),
            _ => input.clone(),
        };
        Some(match name {
            "write-output" => arguments.values().chain([input]).cloned().collect(),
            "write-host" | "write-error" | "write-warning" | "write-verbose" | "write-debug"
            | "write-information" | "out-host" | "out-default" => {
                self.leak.clear();
                self.show(&arguments.values().chain([input]).cloned().collect());
                Value::Null
            }
            "out-null" | "start-sleep" | "set-strictmode" | "write-progress" => Value::Null,
            "foreach-object" => {
                let input = arguments.take_named("inputobject").unwrap_or_else(|| input.clone());
                match &arguments.positional[..] {
                    [Value::Text(member), rest @ ..] => {
                        self.member_or_method(&input, &member.to_lowercase(), rest)
                    }
                    _ => self.run_blocks(arguments, &input),
                }
            }
            "where-object" => {
                self.run_blocks(arguments, input);
                narrowed(input, &Text::join(arguments.values().map(Value::text), " "))
            }
            "select-object" | "format-table" | "format-list" | "format-wide" => {
                let computed = self.run_blocks(arguments, input);
                if let Some(member) = arguments.take_named("expandproperty") {
                    return Some(self.member(input, &member.text().to_lowercase()));
                }
                let members = arguments.take("property").unwrap_or_default();
                let is_measure = |member: &&Value| {
                    matches!(member, Value::Map(_))
                        || listed(MEASURES, &member.text().to_lowercase())
                };
                let is_object = input.each().iter().any(|item| !matches!(item, Value::Text(_)));
                match members.each() {
                    members
                        if !is_object && !members.is_empty() && members.iter().all(is_measure) =>
                    {
                        computed.derived()
                    }
                    _ if arguments
                        .named
                        .iter()
                        .any(|(it, _)| listed("first last skip index", it)) =>
                    {
                        narrowed(input, "")
                    }
                    _ => input.clone(),
                }
            }
            "sort-object" | "get-unique" => {
                self.run_blocks(arguments, input);
                input.clone()
            }
            "out-string" => given(arguments).lines().into(),
            "convertto-json" => given(arguments).text().into(),
            "convertfrom-json"
            | "convertfrom-csv"
            | "convertto-csv"
            | "convertfrom-stringdata"
            | "group-object"
            | "compare-object"
            | "convertto-securestring" => {
                self.run_blocks(arguments, input);
                arguments.values().chain([input]).cloned().collect::<Value>().derived()
            }
            "measure-object" | "test-path" | "get-date" | "get-random" | "new-guid"
            | "get-member" | "get-filehash" => Value::unknown(),
            "set-variable" => {
                let (name, value) = (arguments.take("name")?.text(), arguments.take("value"));
                // Only this can change a variable that is read-only.
                if arguments.has("force") {
                    self.variables.insert(name.to_lowercase(), value.clone().unwrap_or_default());
                }
                self.assign(&name, value.unwrap_or_else(|| input.clone()));
                Value::Null
            }
            "get-variable" => self.variable(&arguments.take("name")?.text()),
            "set-alias" => {
                self.aliases.insert(
                    arguments.take("name")?.text().to_lowercase(),
                    arguments.take("value")?.text(),
                );
                Value::Null
            }
            "get-command" => arguments.take("name").map_or_else(Value::unknown, |name| {
                Value::Map(
                    ["source", "path", "name"].map(|key| (key.to_owned(), name.clone())).into(),
                )
            }),
            "get-process" if arguments.has("id") || !matches!(input, Value::Null) => {
                Value::unknown()
            }
            "get-process" => arguments
                .take("name processname")
                .unwrap_or("*".into())
                .texts()
                .into_iter()
                .map(Value::Process)
                .collect(),
            _ => return None,
        })
    }

    /// Runs each script block among `arguments` for the items of `input`.
    fn run_blocks(&mut self, arguments: &Arguments, input: &Value) -> Value {
        let values = arguments.values().flat_map(Value::items).flat_map(|value| match value {
            Value::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            _ => vec![value],
        });
        let blocks = values
            .filter_map(|value| if let Value::Block(block) = value { Some(block) } else { None });
        blocks.map(|block| self.for_each("_", input, &block.body)).collect()
    }

    /// The cmdlets that work out paths, or change the current one.
    fn on_locations(
        &mut self,
        name: &str,
        arguments: &mut Arguments,
        input: &Value,
    ) -> Option<Value> {
        let mut paths = || arguments.take(PATH).unwrap_or_else(|| input.clone()).texts();
        Some(match name {
            "get-location" => self.variable("pwd"),
            "set-location" | "push-location" => {
                self.locations
                    .extend((name == "push-location").then(|| self.walk.files.cwd.clone()));
                paths().iter().take(1).for_each(|folder| self.walk.change_directory(folder));
                Value::Null
            }
            "pop-location" => {
                self.walk.files.cwd =
                    self.locations.pop().unwrap_or_else(|| self.walk.files.cwd.clone());
                Value::Null
            }
            "join-path" => {
                let folders = paths();
                let rest = Text::join(
                    arguments.values().filter(|it| !matches!(it, Value::Null)).map(Value::text),
                    "/",
                );
                folders.into_iter().map(|folder| (folder + "/" + rest.clone()).into()).collect()
            }
            "split-path" => {
                let files: Value = paths().into_iter().map(Value::File).collect();
                match arguments.named.first().map(|(name, _)| name.as_str()) {
                    None | Some("parent") => self.member(&files, "parent"),
                    Some("leaf") => self.member(&files, "name"),
                    _ => files.derived(),
                }
            }
            "resolve-path" => paths().iter().map(|path| Value::File(self.absolute(path))).collect(),
            "new-temporaryfile" => Value::File(Text::from("/tmp/tmp") + Text::unknown()),
            "get-item" | "get-childitem" => {
                let mut paths = paths();
                paths.extend(paths.is_empty().then(|| ".".into()));
                let filters = [arguments.take("filter"), arguments.take_named("include")];
                let filters: Vec<_> = filters.iter().flatten().flat_map(Value::texts).collect();
                paths.iter().map(|path| self.list(name, path, &filters, arguments)).collect()
            }
            _ => return None,
        })
    }

    pub(super) fn absolute(&self, path: &Text) -> Text<'static> {
        if path.leading_hole().is_some() {
            path.clone().into_owned()
        } else {
            self.walk.files.locate(path).into()
        }
    }

    fn list(
        &mut self,
        cmdlet: &str,
        path: &Text,
        filters: &[Text],
        arguments: &Arguments,
    ) -> Value {
        match drive(path) {
            Some(("env", _)) if cmdlet == "get-childitem" && arguments.has("name") => {
                return Value::unknown();
            }
            Some(("env", name)) => return self.variables_like(name),
            Some(_) => return Value::unknown(),
            None if cmdlet == "get-item" => return Value::File(self.absolute(path)),
            None => {}
        }
        let path = self.absolute(path);
        let (folder, last) = path::split(&path);
        let depth = if arguments.has("recurse") || arguments.has("depth") { "/**" } else { "" };
        let is_pattern = last.contains(['*', '?']);
        let is_file = self.walk.files.is_secret(&path)
            && last.contains('.')
            && !self.walk.files.is_folder(&path);
        let below = |folder: &str, name: &Text| {
            Value::File(Text::from(format!("{folder}{depth}/")) + name.clone().into_owned())
        };
        match filters {
            [] if is_file => Value::File(path.clone()),
            [] if is_pattern && last != "*" => below(folder, &last.into()),
            [] if is_pattern => Value::File(path.clone()),
            [] => Value::File(path.clone() + if depth.is_empty() { "/*" } else { depth }),
            _ => filters
                .iter()
                .map(|filter| below(if last == "*" { folder } else { &path }, filter))
                .collect(),
        }
    }

    /// The values of the variables of the environment whose names match `pattern`.
    fn variables_like(&mut self, pattern: &str) -> Value {
        match pattern.trim_matches('*') {
            name if name == pattern
                && !name.is_empty()
                && !name.contains(['*', '?'])
                && !name.contains(UNKNOWN) =>
            {
                self.environment(name)
            }
            part if is_narrow_pattern(part) => Value::unknown(),
            _ => Text::secret("*").into(),
        }
    }

    /// The cmdlets that move the content of files into values and back.
    fn on_files(&mut self, name: &str, arguments: &mut Arguments, input: &Value) -> Option<Value> {
        Some(match name {
            "get-content" | "import-csv" | "import-clixml" | "format-hex" => {
                let paths = arguments.take(PATH).unwrap_or_else(|| input.clone()).texts();
                let read = |path: &Text| match drive(path) {
                    Some(("env", name)) => self.variables_like(name),
                    _ => self.read(path),
                };
                paths.iter().map(read).collect()
            }
            "select-string" => {
                let pattern = Text::join(arguments.take("pattern")?.texts(), "|");
                let text = arguments.take_named("inputobject").unwrap_or_else(|| input.clone());
                let files = arguments
                    .take(PATH)
                    .map(|paths| paths.texts().into_iter().map(Value::File).collect());
                let search = |item: &Value| {
                    if let Value::File(path) = item { self.read(path) } else { item.clone() }
                };
                let mut found = files
                    .unwrap_or(text)
                    .each()
                    .into_iter()
                    .map(search)
                    .collect::<Value>()
                    .text()
                    .derived();
                let is_plain = arguments
                    .named
                    .iter()
                    .all(|(it, _)| listed("simplematch casesensitive erroraction", it));
                if arguments.has("quiet") {
                    found = Text::unknown();
                } else if is_plain && dotenv::picks_plain_settings(&pattern) {
                    found.forget(|hole| hole.name.is_none());
                }
                if is_plain && is_narrow_pattern(&pattern) {
                    found.forget(|hole| hole.secret() == Some("*"));
                }
                found.into()
            }
            "set-content" | "add-content" | "out-file" | "tee-object" | "export-csv"
            | "export-clixml" | "clear-content" | "set-item" => {
                let Some(paths) = arguments.take(PATH) else {
                    if let Some(variable) = arguments.take_named("variable") {
                        self.assign(&variable.text(), input.clone());
                        return Some(input.clone());
                    }
                    return self.on_files(
                        name,
                        &mut Arguments {
                            positional: vec![input.clone()],
                            named: std::mem::take(&mut arguments.named),
                        },
                        &Value::Null,
                    );
                };
                let given = if name.ends_with("-content") || name == "set-item" {
                    arguments.take("value")
                } else {
                    arguments.take_named("inputobject")
                };
                let content = given.unwrap_or_else(|| input.clone());
                let appends = name == "add-content" || arguments.has("append");
                for path in paths.texts() {
                    match drive(&path) {
                        Some(("env", name)) => self.export(&path.part(name), &content),
                        Some(_) => {}
                        None => self.write(
                            &path,
                            if appends { Change::Append } else { Change::Replace },
                            content.lines(),
                        ),
                    }
                }
                if name == "tee-object" { content } else { Value::Null }
            }
            "remove-item" => {
                let paths: Value = arguments
                    .take_named(PATH)
                    .into_iter()
                    .chain(arguments.positional.drain(..))
                    .chain([input.clone()])
                    .collect();
                let filters = [arguments.take_named("filter"), arguments.take_named("include")];
                let filters: Vec<_> = filters.iter().flatten().flat_map(Value::texts).collect();
                let recursive =
                    arguments.has("recurse") || arguments.has("rf") || arguments.has("fr");
                for path in
                    paths.texts().iter().filter(|path| !path.is_empty() && !path.starts_with('-'))
                {
                    match drive(path) {
                        Some(("hklm" | "hkcr" | "registry", _)) => {
                            self.walk.note(Kind::Configure, path).class = Class::System
                        }
                        Some(_) => {}
                        None if filters.is_empty() => self.walk.delete(path, recursive),
                        None => {
                            let files =
                                self.list("get-childitem", path, &filters, arguments).texts();
                            files.iter().for_each(|file| self.walk.delete(file, recursive));
                        }
                    }
                }
                Value::Null
            }
            "new-item" | "mkdir" => {
                let folders = arguments.take(PATH).unwrap_or(".".into());
                let last = arguments
                    .take_named("name")
                    .map(|name| Text::from("/") + name.text())
                    .unwrap_or_default();
                let kind = arguments
                    .take_named("itemtype type")
                    .map(|it| it.text().to_lowercase())
                    .unwrap_or_default();
                let value = arguments.take_named("value target").unwrap_or_else(|| input.clone());
                let paths = folders
                    .texts()
                    .into_iter()
                    .filter(|it| drive(it).is_none())
                    .map(|it| it + last.clone());
                let make = |path: Text<'static>| {
                    match kind.as_str() {
                        _ if name == "mkdir" || kind.starts_with('d') => {
                            self.walk.files.make_folder(&mut self.walk.log, &path)
                        }
                        "symboliclink" | "junction" | "hardlink" => {
                            self.walk.link(&value.text(), &path)
                        }
                        // Only with `-Force` does it replace a file that is there.
                        _ => self.write(
                            &path,
                            if arguments.has("force") { Change::Replace } else { Change::Append },
                            value.lines(),
                        ),
                    }
                    Value::File(self.absolute(&path))
                };
                paths.map(make).collect()
            }
            _ => return None,
        })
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

    /// Ends the processes among `values` by their names. One that is given by its number does no harm.
    pub(super) fn stop(&mut self, values: &Value) -> Value {
        self.walk.note(Kind::Run, "stop-process");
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

/// The drive of a path that is no file, such as `Env:PATH`, and the rest of it.
fn drive(path: &str) -> Option<(&'static str, &str)> {
    const DRIVES: [&str; 10] = [
        "env", "hklm", "hkcu", "hkcr", "registry", "cert", "variable", "function", "alias", "wsman",
    ];
    let (name, rest) = path.split_once(':')?;
    Some((
        DRIVES.into_iter().find(|drive| drive.eq_ignore_ascii_case(name))?,
        rest.trim_start_matches(['/', '\\']),
    ))
}

/// What a filter with the text `condition` leaves of `input`.
pub(super) fn narrowed(input: &Value, condition: &str) -> Value {
    let folded = condition.to_lowercase();
    let is_positive = !["-not", "-ne", "!", "-or"].iter().any(|it| folded.contains(it));
    let literals: Vec<_> = match condition.contains(['\'', '"']) {
        true => condition.split(['\'', '"']).skip(1).step_by(2).collect(),
        false => condition.split(' ').skip(1).collect(),
    };
    let on_name =
        is_positive && folded.contains("name") && !folded.contains("value") && !literals.is_empty();
    let narrow = |item: &Value| match (item, &literals[..]) {
        (Value::File(path), _)
            if let Some(folder) =
                path.strip_suffix("/*").or(path.ends_with("/**").then_some(path)) =>
        {
            Value::File(path.part(folder).into_owned() + "/" + Text::unknown())
        }
        (Value::Process(_), [name])
            if on_name && !folded.contains("-and") && !folded.contains("commandline") =>
        {
            Value::Process((*name).to_owned().into())
        }
        (Value::Process(_), _) => Value::unknown(),
        (Value::Text(text), _)
            if on_name
                && text.flow().contains(Flow::SECRET)
                && literals.iter().all(|it| is_narrow_pattern(it.trim_matches('*'))) =>
        {
            let mut text = text.clone();
            text.forget(|hole| hole.secret() == Some("*"));
            text.into()
        }
        _ => item.clone(),
    };
    input.each().into_iter().map(narrow).collect()
}
