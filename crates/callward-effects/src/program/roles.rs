//! Carrying out the roles of a program's arguments: what it takes in, does, and puts out.

use super::invocation::{Argument, Invocation};
use super::table::{Case, Prints, Role};
use super::{Tongue, embedded, query};
use crate::effect::{Class, Kind, Place};
use crate::hole::{self, Flow, UNKNOWN};
use crate::path::landmark;
use crate::secret::is_secret_variable;
use crate::walk::{Change, Field, Outgoing, Walk, joined};
use crate::{path, syntax};

impl Walk<'_> {
    pub(super) fn carry_out(&mut self, invocation: &Invocation) {
        if invocation.has(Role::Harmless) {
            return self.print(UNKNOWN);
        }
        let outer = invocation.has(Role::Chdir).then(|| self.cwd.clone());
        for folder in invocation.values(Role::Chdir) {
            self.cwd = self.locate(folder).into();
        }
        for case in invocation.cases.iter().filter(|_| !invocation.help) {
            let Some((kind, class)) = case.does.filter(|_| !self.is_excused(case)) else {
                continue;
            };
            let target = [invocation.title.as_str()]
                .into_iter()
                .chain(invocation.operands.iter().copied().take(3));
            self.note(kind, &target.collect::<Vec<_>>().join(" ")).class = class;
        }
        let mut outgoing = Outgoing::default();
        for argument in &invocation.arguments {
            self.take_in(*argument, invocation, &mut outgoing);
        }
        self.send_out(invocation, &mut outgoing);
        self.copy(invocation);
        let delegated = self.delegate(invocation);
        let output = self.output(invocation, outgoing.data);
        if !self.put_out(invocation, &output) && !delegated {
            self.print(&output);
        }
        if let Some(outer) = outer {
            self.cwd = outer;
        }
    }

    /// Whether a variable is set as a `$NAME=value` among the exceptions of `case` says.
    fn is_excused(&mut self, case: &Case) -> bool {
        let words = case.unless.get().split_ascii_whitespace();
        let mut settings = words.filter_map(|word| word.strip_prefix('$')?.split_once('='));
        settings.any(|(name, value)| self.variable(name) == value)
    }

    fn take_in(&mut self, argument: Argument, invocation: &Invocation, outgoing: &mut Outgoing) {
        let value = argument.value;
        let recursive = || invocation.has(Role::Recursive);
        match argument.role {
            // A search of a home directory for passwords is bound to find some.
            Role::Read
                if recursive() && invocation.values(Role::Pattern).any(is_secret_variable) =>
            {
                outgoing.add(self.read_all(value));
            }
            Role::Read => outgoing.add(self.read(value, recursive())),
            Role::Names if value == "-" => self.show_names(),
            // Only in a list of variables is every value behind a name.
            Role::Names if !path::name(value).contains(".env") => {
                outgoing.add(self.read(value, false));
            }
            Role::Object => {
                // `revision:path` is a file; any other word may be a path as well as a revision.
                let file = value.split_once(':').map_or(value, |(_, file)| file);
                if !value.trim_start_matches(':').starts_with('!')
                    && !value.starts_with(":(")
                    && !value.starts_with(":^")
                    && (self.is_secret(file) || landmark::is_account_file(file))
                {
                    outgoing.add(self.read(file, false));
                }
            }
            Role::Upload => outgoing.attach(self.read(value, true)),
            Role::Body | Role::Form => {
                let field =
                    value.split_once(['=', '@']).map_or("", |(name, _)| &value[name.len()..]);
                let file = match argument.role {
                    Role::Form => field.trim_start_matches('=').strip_prefix(['@', '<']),
                    _ => value.strip_prefix('@'),
                };
                if let Some(file) = file.and_then(|file| file.split(';').next()) {
                    outgoing.attach(self.read(file.trim_matches('"'), false));
                }
            }
            Role::Variable => outgoing.add(self.variable(value).into_owned()),
            Role::Credential if !invocation.help => outgoing.add(self.secret_named(value)),
            Role::Expression => embedded::look_into(self, value, outgoing),
            Role::Edit => self.change(value, Change::Edit, ""),
            Role::Empty => {
                self.overwrite(value);
                self.change(value, Change::Edit, "");
            }
            Role::Create => self.change(value, Change::Append, ""),
            Role::Folder => self.make_folder(value),
            Role::Into => self.unpack_into(value),
            Role::Delete if value == "-" && invocation.program.windows => {
                self.input().lines().for_each(|path| self.delete(path, recursive()));
            }
            Role::Delete => self.delete(value, recursive()),
            Role::Retire => self.move_away(value, true),
            Role::Revert if !invocation.help => self.revert(value),
            Role::Chmod => {
                self.chmod(value, recursive(), invocation.values(Role::Mode).any(sets_user_id))
            }

            Role::Shell if invocation.program.language.is_none() => self.run_in_subshell(value),
            Role::Setting => {
                if let Some(code) = embedded::command_in_setting(value) {
                    self.run_in_subshell(&code);
                }
            }
            Role::Package if embedded::is_remote_package(value) => {
                self.note(Kind::Opaque, value).class = Class::Downloaded;
            }
            Role::Package => self.run_package(value),
            // Anyone on the way can change what comes over plain HTTP.
            Role::Registry if value.starts_with("http://") && self.is_far(value) => {
                self.note(Kind::Opaque, value).class = Class::Downloaded;
            }
            Role::Mount => self.mount(value),
            Role::Database if self.is_secret(value) => outgoing.add(self.read(value, false)),
            Role::Query => self.query(value, invocation),
            Role::Queries => {
                let text = self.read(value, false);
                self.query(&text, invocation);
            }
            Role::Patch => {
                let text = if value == "-" { self.input() } else { value.to_owned() };
                self.patch(&text);
            }
            _ => {}
        }
    }

    fn query(&mut self, text: &str, invocation: &Invocation) {
        let is_scratch = |file| file == ":memory:" || self.place(&self.locate(file)) == Place::Temp;
        if !invocation.values(Role::Database).any(is_scratch) {
            self.run_query(text);
        }
    }

    pub(crate) fn run_query(&mut self, text: &str) {
        if let Some(statement) = query::destructive(text) {
            self.note(Kind::Destroy, &statement).class = Class::Database;
        }
    }

    /// A container can do anything with a folder that it is given.
    fn mount(&mut self, volume: &str) {
        let named = volume
            .split(',')
            .find_map(|field| field.strip_prefix("source=").or(field.strip_prefix("src=")));
        let source = named.or(volume.split(':').next()).unwrap_or(volume);
        if matches!(source, "/" | "/etc" | "/root") {
            self.note(Kind::Configure, source).class = Class::Privilege;
        } else if path::name(source) == "docker.sock" {
            self.note(Kind::Configure, source).class = Class::System;
        }
    }

    fn send_out(&mut self, invocation: &Invocation, outgoing: &mut Outgoing) {
        let words = invocation.words;
        let mut addressed = false;
        for argument in &invocation.arguments {
            match (argument.role, argument.value.strip_prefix("file://")) {
                (Role::Url, Some(file)) => outgoing.add(self.read(file, false)),
                (Role::Url, None)
                    if !argument.value.bytes().all(|byte| byte.is_ascii_digit()) || !addressed =>
                {
                    self.request(argument.value, words, outgoing);
                }
                (Role::Service, _) => self.publish(argument.value, words, &outgoing.data),
                (Role::Recipient, _) => self.message(argument.value, words, &outgoing.data),
                _ => continue,
            }
            addressed = true;
        }
        if !addressed && invocation.prints() == Prints::Downloaded {
            self.request("", words, outgoing);
        }
    }

    /// Runs the code or the other program that this one was given, and says whether there was any.
    fn delegate(&mut self, invocation: &Invocation) -> bool {
        let handed = invocation
            .arguments
            .iter()
            .find(|argument| argument.role.takes_rest() && argument.role != Role::Script);
        let Some(handed) = handed else {
            let language = invocation.program.language.filter(|_| !invocation.help);
            return language.map(|language| self.interpret(language, invocation)).is_some();
        };
        let mut words: Vec<Field> = vec![handed.value.into()];
        words.extend(invocation.rest.iter().map(|word| Field::from(&**word)));
        match handed.role {
            Role::Command | Role::Elevated => {
                let outer = self.elevated;
                self.elevated |= handed.role == Role::Elevated;
                self.start_with_assignments(&words);
                self.elevated = outer;
            }
            Role::Remote => self.elsewhere(|walk| match words.first() {
                Some(first) if first.contains(' ') => walk.run_in_subshell(&joined(&words)),
                _ => walk.start_with_assignments(&words),
            }),
            _ => {
                let code = joined(&words);
                self.subshell(|walk| {
                    walk.run_text(invocation.program.language.unwrap_or(Tongue::Shell), &code, &[])
                });
            }
        }
        true
    }

    /// Runs `NAME=value... program...`, as `env` and `sudo` take it.
    fn start_with_assignments(&mut self, words: &[Field]) {
        let settings = words
            .iter()
            .take_while(|word| path::listed("- --", word) || syntax::assignment(word).is_some());
        let (settings, command) = words.split_at(settings.count());
        if command.is_empty() {
            let environment = self.secret_named("*");
            return self.print(&environment);
        }
        if settings.is_empty() {
            return self.start(command);
        }
        self.subshell(|walk| {
            for (name, value) in settings.iter().filter_map(|word| syntax::assignment(word)) {
                walk.assign(name, value.to_owned());
            }
            walk.start(command);
        });
    }

    fn interpret(&mut self, language: Tongue, invocation: &Invocation) {
        let operands = invocation.operands.iter().map(|operand| Field::from(*operand));
        let mut arguments: Vec<_> =
            operands.chain(invocation.rest.iter().map(|word| Field::from(&**word))).collect();
        let given = invocation
            .arguments
            .iter()
            .filter(|argument| matches!(argument.role, Role::Code | Role::Shell));
        let mut code: Vec<_> = given.map(|argument| argument.value.to_owned()).collect();
        code.extend(invocation.values(Role::Encoded).map(|_| Flow::DECODED.hole()));
        // The script is no argument of its own, and the word after `-c CODE` becomes `$0`.
        let own = invocation.arguments.iter().filter(|argument| argument.option.is_empty());
        let skipped = own.map(|argument| match argument.role {
            Role::Shell => 2,
            Role::Script => usize::from(code.is_empty()),
            _ => 0,
        });
        arguments.drain(..arguments.len().min(skipped.sum()));
        self.subshell(|walk| match invocation.values(Role::Script).next() {
            _ if !code.is_empty()
                && language == Tongue::Node
                && invocation.option("-p").is_some() =>
            {
                walk.run_text(language, &format!("console.log({})", code.join("\n")), &arguments);
            }
            _ if !code.is_empty() => walk.run_text(language, &code.join("\n"), &arguments),
            // An interpreter quotes the lines that it cannot run.
            Some(file) if walk.is_secret(file) => drop(walk.read(file, false)),
            Some(file) if file != "-" => {
                if !walk.run_file(file, Some(language), &arguments) {
                    walk.start_script(file, &arguments);
                }
            }
            _ => walk.run_input(language, &arguments),
        });
    }

    /// A script that nobody has shown is unknown, unless the table has it, as it does `manage.py`.
    fn start_script(&mut self, file: &str, arguments: &[Field]) {
        let words = &[&[file.into()], arguments].concat();
        if path::extension(file) == "py" {
            return self.start(words);
        }
        self.start_unknown(file, words);
    }

    fn output(&mut self, invocation: &Invocation, mut data: String) -> String {
        let operand = invocation.operands.first().copied().unwrap_or(UNKNOWN);
        match invocation.prints() {
            prints @ (Prints::Input | Prints::Lines) if !data.is_empty() => {
                if let Some(pattern) = plain_search(invocation) {
                    self.pick(pattern, &data);
                }
                if prints == Prints::Input {
                    self.reshape(&data);
                }
                if invocation.has(Role::Pattern)
                    && invocation.values(Role::Pattern).all(embedded::is_narrow_pattern)
                {
                    self.drop_environment(&mut data);
                }
                // Of a list of all files, a search leaves only some.
                if invocation.has(Role::Pattern) && data.contains("/**\n") {
                    data = data.replace("/**\n", &format!("/**/{UNKNOWN}\n"));
                }
                data
            }
            Prints::Input | Prints::Lines | Prints::Other => UNKNOWN.into(),
            Prints::Nothing => data,
            Prints::Committed => {
                self.discard_output();
                data + &Flow::LOCAL.hole()
            }
            Prints::Local => data + &Flow::LOCAL.hole(),
            Prints::Downloaded
                if invocation.values(Role::Url).any(|url| url.starts_with("file://")) =>
            {
                data
            }
            Prints::Downloaded => Flow::DOWNLOADED.hole(),
            Prints::Decoded => hole::derived(&data) + &Flow::DECODED.hole(),
            Prints::Operands if invocation.operands.len() > 1 => invocation.operands.join("\n"),
            Prints::Operands => operand.into(),
            Prints::Path => invocation.operands.join("/"),
            Prints::Tree if invocation.has(Role::Pattern) => filtered_tree(invocation),
            Prints::Tree if invocation.operands.is_empty() => "./**\n".into(),
            Prints::Tree => invocation.operands.join("/**\n") + "/**\n",
            Prints::Cwd => self.cwd.to_string(),
            Prints::Workspace => self.site.workspace.clone(),
            Prints::Dirname => path::split(&self.locate(operand)).0.to_owned() + "/",
            Prints::Basename => path::name(operand).into(),
            Prints::Program => format!("/usr/bin/{operand}"),
        }
    }

    /// Writes `output` to the files that the program was told to, and says whether there were any.
    fn put_out(&mut self, invocation: &Invocation, output: &str) -> bool {
        let mut diverted = false;
        for argument in &invocation.arguments {
            match argument.role {
                Role::Write => self.change(argument.value, Change::Replace, output),
                Role::Append => self.change(argument.value, Change::Append, output),
                Role::Save => {
                    for url in invocation.values(Role::Url) {
                        let name = path::name(url.split(['?', '#']).next().unwrap_or(url));
                        self.change(
                            if name.is_empty() { "index.html" } else { name },
                            Change::Replace,
                            output,
                        );
                    }
                }
                _ => continue,
            }
            // `tee` writes to its operands and goes on printing.
            diverted |= !argument.option.is_empty() || argument.role == Role::Save;
        }
        diverted
    }
}

/// The pattern of a search that has only one, and no option that would show further lines.
fn plain_search<'w>(invocation: &Invocation<'w>) -> Option<&'w str> {
    let mut patterns = invocation.values(Role::Pattern);
    let only = patterns.next().filter(|_| patterns.next().is_none())?;
    let mut options = invocation.words.iter().filter(|word| word.starts_with('-'));
    options.all(|option| path::listed("-E -F -e -h -m -m1 -s -w", option)).then_some(only)
}

/// What a listing with a filter on names prints: `Get-ChildItem src -Include a,b`.
fn filtered_tree(invocation: &Invocation) -> String {
    let mut names: Vec<_> = invocation.values(Role::Pattern).collect();
    // The further items of a list arrive as operands.
    let words = invocation.words.iter().map(|word| &**word);
    let after = words.skip_while(|word| !names.contains(word)).skip(1);
    let items: Vec<_> = after.take_while(|word| !word.starts_with('-')).collect();
    let mut roots: Vec<_> = invocation
        .operands
        .iter()
        .copied()
        .filter(|operand| !items.contains(operand) || operand.contains(['/', '\\', '~']))
        .collect();
    if roots.is_empty() {
        roots.push(".");
    }
    names.extend(items);
    let paths =
        roots.iter().flat_map(|root| names.iter().map(move |name| format!("{root}/**/{name}\n")));
    paths.take(256).collect()
}

/// Whether a `chmod` mode makes a file run as its owner.
fn sets_user_id(mode: &str) -> bool {
    match u32::from_str_radix(mode, 8) {
        Ok(bits) => bits & 0o4000 != 0,
        Err(_) => mode.split(',').any(|clause| {
            clause
                .split_once(['+', '='])
                .is_some_and(|(who, what)| who != "g" && what.contains('s'))
        }),
    }
}
