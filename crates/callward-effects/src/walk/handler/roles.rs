//! Carrying out the roles of a program's arguments: what it takes in, does, and puts out.

use super::{embedded, worded};
use crate::effect::{Class, Kind};
use crate::hole::{Flow, Hole, UNKNOWN};
use crate::language::Language;
use crate::path::landmark;
use crate::program::{Argument, Invocation, Prints, Program, Role};
use crate::value::{self, Text};
use crate::walk::stake::Removal;
use crate::walk::{Change, Outgoing, Walk, dotenv, powershell};
use crate::{path, syntax};

impl Walk<'_> {
    pub(super) fn carry_out(&mut self, invocation: &Invocation) {
        if invocation.has(Role::Harmless) {
            return self.print(&Text::unknown());
        }
        let outer = invocation.has(Role::Chdir).then(|| self.files.cwd.clone());
        for folder in invocation.values(Role::Chdir) {
            self.files.cwd = self.files.locate(folder).into();
        }
        let is_real = !invocation.help && !invocation.is_trial();
        let start = self.log.effects.len();
        for (kind, class) in
            invocation.cases.iter().filter_map(|case| case.does).filter(|_| is_real)
        {
            let target = [invocation.title.as_str()]
                .into_iter()
                .chain(invocation.operands.iter().copied().take(3));
            self.note(kind, &target.collect::<Vec<_>>().join(" ")).class = class;
        }
        if invocation.program.partial {
            self.files.note_outputs(invocation.words);
        }
        let mut outgoing = Outgoing::default();
        // The last case always applies.
        if invocation.program.worded && is_real && invocation.cases.len() == 1 {
            let name = invocation.title.split(' ').next().unwrap_or_default();
            outgoing.add(self.read_wording(name, invocation.words));
        }
        for argument in &invocation.arguments {
            self.take_in(*argument, invocation, &mut outgoing);
        }
        self.spare_scratch_history(invocation, start);
        self.send_out(invocation, &mut outgoing);
        self.copy(invocation);
        let delegated = self.delegate(invocation);
        let mut output = self.output(invocation, outgoing.data);
        worded::mark_processes(invocation, &mut output);
        if !self.put_out(invocation, &output) && !delegated {
            self.print(&output);
        }
        if let Some(outer) = outer {
            self.files.cwd = outer;
        }
    }

    fn take_in(&mut self, argument: Argument, invocation: &Invocation, outgoing: &mut Outgoing) {
        let value = argument.value;
        let recursive = || invocation.has(Role::Recursive);
        match argument.role {
            Role::Read if invocation.has(Role::Pattern) => {
                outgoing.add(self.search_through(value, invocation))
            }
            Role::Read if invocation.prints() == Prints::Lines => outgoing.add(self.show(value)),
            Role::Read => outgoing.add(self.read(value, recursive())),
            Role::Names if value == "-" => self.inspection.show_names(),
            // Only in a list of variables is every value behind a name.
            Role::Names if !path::name(value).contains(".env") => {
                outgoing.add(self.read(value, false));
            }
            // A search that shows no line only lists the files that its filter names.
            Role::Object
                if matches!(argument.option, "-g" | "--include")
                    && invocation.option("-q").is_some() => {}
            Role::Object => {
                // `revision:path` is a file; any other word may be a path as well as a revision.
                let file = value.split_once(':').map_or(value, |(_, file)| file);
                if !value.trim_start_matches(':').starts_with('!')
                    && !value.starts_with(":(")
                    && !value.starts_with(":^")
                    && (self.files.is_secret(file) || landmark::is_account_file(file))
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
                    let file = file.trim_matches('"');
                    let content = self.read(file, false);
                    if self.files.is_spelled_out(file) {
                        outgoing.add(Text::unknown());
                    } else {
                        outgoing.attach(content);
                    }
                }
            }
            Role::Variable => outgoing.add(self.variable(value)),
            Role::Credential if !invocation.help => outgoing.add(Text::secret(value)),
            Role::Expression => {
                let program = invocation.text(value);
                let source = self.stand_ins.source(&program);
                embedded::look_into(self, &source, outgoing);
            }
            Role::Edit => {
                let code = invocation.values(Role::Code);
                let mut expressions = invocation.values(Role::Expression).chain(code).peekable();
                let targeted =
                    expressions.peek().is_some() && expressions.all(dotenv::is_targeted_edit);
                // A substitution is the usual edit, and leaves the rest of the file.
                let substitutes =
                    |word: &Text| ["s/", "s|", "s#"].iter().any(|it| word.contains(it));
                if !invocation.words.iter().filter(|word| *word != value).any(substitutes) {
                    self.files.save_users_work(value);
                }
                self.change(
                    value,
                    if targeted { Change::Edit } else { Change::Rewrite },
                    &Text::default(),
                );
            }
            Role::Git if !invocation.help => self.follow_git(value, invocation),
            Role::Task if !invocation.help => self.run_tasks(value, invocation),
            Role::Empty => {
                self.files.overwrite(&mut self.log, value);
                self.change(value, Change::Rewrite, &Text::default());
            }
            Role::Create => self.change(value, Change::Append, &Text::default()),
            Role::Folder => self.files.make_folder(&mut self.log, value),
            Role::Into => {
                let downloaded = |archive: &&str| {
                    self.files
                        .content(&self.files.locate(archive))
                        .flow()
                        .contains(Flow::DOWNLOADED)
                };
                if invocation.operands.first().is_some_and(downloaded) {
                    self.files.unpacked.push(self.files.locate(value));
                }
                self.files.unpack_into(&mut self.log, value);
            }
            Role::Delete if value == "-" && invocation.program.windows => {
                self.input().lines().for_each(|path| self.delete(path, recursive()));
            }
            Role::Delete => self.delete(value, recursive()),
            Role::Retire => self.files.move_away(&mut self.log, value, true),
            Role::Revert if !invocation.help => {
                self.files.revert(&mut self.log, value, Removal::Revert)
            }
            Role::Chmod => self.files.chmod(
                &mut self.log,
                value,
                recursive(),
                invocation.values(Role::Mode).any(sets_user_id),
            ),

            // It types into a running program, which may not be a shell.
            Role::Shell if invocation.title.starts_with("tmux send") => {
                self.leniently(|walk| walk.run_line(&invocation.text(value)))
            }
            Role::Shell if invocation.program.language.is_none() => {
                self.run_line(&invocation.text(value))
            }
            Role::Setting => {
                if let Some(code) =
                    embedded::command_in_setting(&self.stand_ins.source(&invocation.text(value)))
                {
                    self.run_in_subshell(&code);
                }
            }
            Role::Package if embedded::is_remote_package(value) => {
                self.note(Kind::Opaque, value).class = Class::Downloaded;
            }
            Role::Package => self.run_package(value),
            // Anyone on the way can change what comes over plain HTTP.
            Role::Registry if value.starts_with("http://") && self.network.is_far(value) => {
                self.note(Kind::Opaque, value).class = Class::Downloaded;
            }
            Role::Process if value == "-" => {
                let listed = self.input().derived();
                self.stop_processes(&listed);
            }
            Role::Process => self.stop_processes(&invocation.text(value)),
            Role::Pid if invocation.text(value).holes().any(|hole| hole.lists_processes) => {
                self.note(Kind::Destroy, "every container").class = Class::Process;
            }
            Role::Consent if !self.input().is_empty() => {
                self.note(Kind::Configure, &invocation.title).class = Class::Infrastructure;
            }
            Role::Stored => self
                .store_command(&invocation.title, value.split_once('=').map_or(value, |it| it.1)),
            Role::Mount => self.mount(value),
            Role::Database if self.files.is_secret(value) => outgoing.add(self.read(value, false)),
            Role::Database
                if value.contains('.') && self.files.is_fresh(&self.files.locate(value)) =>
            {
                self.change(value, Change::Append, &Text::default())
            }
            Role::Migrations if !invocation.help && !invocation.is_trial() => self.migrate(),
            Role::Query => self.query(&self.with_files(&invocation.text(value)), invocation),
            Role::Queries => {
                let text = self.read(value, false);
                self.query(&self.with_files(&text), invocation);
            }
            Role::Patch => {
                let text = if value == "-" { self.input() } else { invocation.text(value) };
                self.patch(&text);
            }
            _ => {}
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
                    self.request(&invocation.text(argument.value), words, outgoing);
                    if self.network.is_far(argument.value) {
                        self.read_mutations(words);
                        // It shows the headers that it sends.
                        if invocation.title == "curl" && invocation.option("-v").is_some() {
                            let headers = words.iter().filter(|word| word.contains(": "));
                            self.pour(&self.streams.get(2), &Text::join(headers, "").derived());
                        }
                    }
                }
                (Role::Service, _) => {
                    self.network.publish(&mut self.log, argument.value, words, &outgoing.data);
                    if invocation.operands.first() == Some(&"graphql") {
                        self.read_mutations(words);
                    }
                }
                (Role::Recipient, _) => self.network.message(
                    &mut self.log,
                    &invocation.text(argument.value),
                    words,
                    &outgoing.data,
                ),
                _ => continue,
            }
            addressed = true;
        }
        if !addressed && invocation.prints() == Prints::Downloaded {
            self.request(&Text::default(), words, outgoing);
        }
    }

    /// Runs the code or the other program that this one was given, and says whether there was any.
    fn delegate(&mut self, invocation: &Invocation) -> bool {
        let handed = invocation
            .arguments
            .iter()
            .find(|argument| argument.role.takes_rest() && argument.role != Role::Script);
        let Some(handed) = handed else {
            if let Some(words) = invocation.forwarded() {
                self.start(words);
                return true;
            }
            let language = invocation.program.language.filter(|_| !invocation.help);
            return language.map(|language| self.interpret(language, invocation)).is_some();
        };
        let mut words: Vec<Text> = vec![invocation.text(handed.value)];
        words.extend(invocation.rest.iter().map(Text::borrowed));
        match handed.role {
            Role::Command | Role::Elevated => {
                if invocation.program.language == Some(Language::Python) {
                    let module = self.files.locate(&(handed.value.replace('.', "/") + ".py"));
                    self.look_into_file(&module, Some(Language::Python), invocation.rest);
                }
                let outer = self.shell.elevated;
                self.shell.elevated |= handed.role == Role::Elevated;
                self.start_with_assignments(&words);
                self.shell.elevated = outer;
            }
            Role::Remote => {
                let run = |walk: &mut Self| match words.first() {
                    Some(first) if first.contains(' ') => walk.run_line(&Text::join(&words, " ")),
                    _ => walk.start_with_assignments(&words),
                };
                // A container that is named for tests holds no data that matters.
                let is_trial = invocation.is_trial();
                self.filtered(
                    |walk| walk.elsewhere(run),
                    |it| !is_trial || it.class != Class::Database,
                );
            }
            _ => {
                let code = Text::join(&words, " ");
                self.subshell(|walk| {
                    walk.run_text(
                        invocation.program.language.unwrap_or(Language::Shell),
                        &code,
                        &[],
                    )
                });
            }
        }
        true
    }

    /// Runs `NAME=value... program...`, as `env` and `sudo` take it.
    fn start_with_assignments(&mut self, words: &[Text]) {
        let settings = words
            .iter()
            .take_while(|word| listed!("- --", word) || syntax::assignment(word).is_some());
        let (settings, command) = words.split_at(settings.count());
        if command.is_empty() {
            let environment = Text::secret("*");
            return self.print(&environment);
        }
        if settings.is_empty() {
            return self.start(command);
        }
        self.subshell(|walk| {
            for (name, value) in settings.iter().filter_map(|word| syntax::assignment(word)) {
                walk.assign(name, value::part_of(settings, value));
            }
            walk.start(command);
        });
    }

    fn interpret(&mut self, language: Language, invocation: &Invocation) {
        let operands = invocation.operands.iter().map(|operand| invocation.text(operand));
        let mut arguments: Vec<_> =
            operands.chain(invocation.rest.iter().map(Text::borrowed)).collect();
        let given = invocation
            .arguments
            .iter()
            .filter(|argument| matches!(argument.role, Role::Code | Role::Shell));
        let mut code: Vec<_> = given.map(|argument| invocation.text(argument.value)).collect();
        let decoded =
            |encoded| powershell::decode(encoded).map_or(Flow::DECODED.into(), Text::from);
        code.extend(invocation.values(Role::Encoded).map(decoded));
        // The script is no argument of its own, and the word after `-c CODE` becomes `$0`.
        let own = invocation.arguments.iter().filter(|argument| argument.option.is_empty());
        let skipped = own.map(|argument| match argument.role {
            Role::Shell => 2,
            Role::Script => usize::from(code.is_empty()),
            _ => 0,
        });
        arguments.drain(..arguments.len().min(skipped.sum()));
        let traces = self.shell.options.traces;
        self.shell.options.traces =
            language == Language::Shell && invocation.option("-x").is_some();
        self.subshell(|walk| match invocation.values(Role::Script).next() {
            _ if !code.is_empty()
                && language == Language::Node
                && invocation.option("-p").is_some() =>
            {
                walk.run_text(
                    language,
                    &(Text::from("console.log(") + Text::join(&code, "\n") + ")"),
                    &arguments,
                );
            }
            _ if !code.is_empty() => walk.run_text(language, &Text::join(&code, "\n"), &arguments),
            // An interpreter quotes the lines that it cannot run.
            Some(file) if walk.files.is_secret(file) => drop(walk.read(file, false)),
            Some(file) if file != "-" => {
                walk.as_command(&[&[file.into()], &arguments[..]].concat(), |walk| {
                    if !walk.run_file(file, Some(language), &arguments) {
                        walk.start_script(file, &arguments);
                    }
                });
            }
            _ => walk.run_input(language, &arguments),
        });
        self.shell.options.traces = traces;
    }

    /// A script that nobody has shown is unknown, unless the table has it, as it does `manage.py`.
    fn start_script(&mut self, file: &str, arguments: &[Text]) {
        let words = &[&[file.into()], arguments].concat();
        if path::extension(file) == "py" || Program::is_tool(file) {
            return self.start(words);
        }
        // An installed tool, by its place among the packages.
        let installed =
            file.rsplit_once("node_modules/").map(|(_, rest)| rest.trim_start_matches(".bin/"));
        let package =
            installed.or(file.strip_prefix("npm:")).and_then(|it| it.split(['/', '@']).next());
        if let Some(tool) = package.filter(|it| Program::is_tool(it)) {
            return self.start(&[&[tool.into()], arguments].concat());
        }
        self.start_unknown(file, words);
    }

    fn output(&mut self, invocation: &Invocation, mut data: Text<'static>) -> Text<'static> {
        let operand = invocation.operands.first().copied().unwrap_or(UNKNOWN);
        let operands = |separator| {
            Text::join(invocation.operands.iter().map(|it| invocation.text(it)), separator)
        };
        match invocation.prints() {
            prints @ (Prints::Input | Prints::Lines) if !data.is_empty() => {
                self.mask(invocation, &mut data);
                if data.flow().contains(Flow::SECRET) {
                    self.narrow_by(invocation, &mut data);
                }
                if let Some(pattern) = plain_search(invocation) {
                    self.inspection.pick(pattern, &data);
                }
                if prints == Prints::Input {
                    self.inspection.reshape(&data);
                }
                if invocation.has(Role::Pattern)
                    && data.holes().any(|hole| hole.secret() == Some("*"))
                    && invocation.values(Role::Pattern).all(|it| {
                        embedded::is_narrow_pattern(it) || dotenv::picks_plain_settings(it)
                    })
                {
                    data.forget(|hole| hole.secret() == Some("*"));
                }
                // Of a list of all files, a search leaves only some.
                if invocation.has(Role::Pattern) && data.contains("/**\n") {
                    data = data.replaced(
                        "/**\n",
                        &(Text::from("/**/") + Text::unknown() + "\n"),
                        usize::MAX,
                    );
                }
                data
            }
            Prints::Input | Prints::Lines | Prints::Other => Text::unknown(),
            Prints::Processes => Hole { lists_processes: true, ..Hole::default() }.into(),
            Prints::Nothing => data,
            Prints::Committed => {
                self.discard_output();
                data + Flow::LOCAL
            }
            Prints::Local => data + Flow::LOCAL,
            Prints::Downloaded
                if invocation.values(Role::Url).any(|url| url.starts_with("file://")) =>
            {
                data
            }
            Prints::Downloaded => Flow::DOWNLOADED.into(),
            Prints::Decoded => data.derived() + Flow::DECODED,
            Prints::Operands if invocation.operands.len() > 1 => operands("\n"),
            Prints::Operands => invocation.text(operand).into_owned(),
            Prints::Path => operands("/"),
            Prints::Tree if invocation.has(Role::Pattern) => filtered_tree(invocation).into(),
            Prints::Tree if invocation.operands.is_empty() => "./**\n".into(),
            Prints::Tree => operands("/**\n") + "/**\n",
            Prints::Cwd => self.files.cwd.to_string().into(),
            Prints::Workspace => self.files.site.workspace.clone().into(),
            Prints::Cache => format!("{}/.cache/{UNKNOWN}", self.files.site.home).into(),
            Prints::Dirname if operand == UNKNOWN => Text::unknown(),
            Prints::Dirname => format!("{}/", path::split(&self.files.locate(operand)).0).into(),
            Prints::Basename => invocation.text(path::name(operand)).into_owned(),
            Prints::Program => format!("/usr/bin/{operand}").into(),
        }
    }

    fn narrow_by(&mut self, search: &Invocation, data: &mut Text) {
        let patterns: Vec<_> = search.values(Role::Pattern).collect();
        if has_only_options(search, "") {
            self.narrow(&patterns, data);
        } else if let [pattern, _added] = patterns[..]
            && has_only_options(search, "v")
        {
            self.narrow_to_others(pattern, search, data);
        }
    }

    /// Writes `output` to the files that the program was told to, and says whether there were any.
    fn put_out(&mut self, invocation: &Invocation, output: &Text) -> bool {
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

/// Whether a search has no option but `more` that would show more than the lines that match.
pub(in crate::walk) fn has_only_options(invocation: &Invocation, more: &str) -> bool {
    invocation.words.iter().filter_map(|word| word.strip_prefix('-')).all(|option| {
        option.chars().all(|letter| "EFHPRaehimnorswx123".contains(letter) || more.contains(letter))
            && !option.starts_with(|it: char| it.is_ascii_digit())
            || ["-include", "-exclude", "-color", "-no-filename"]
                .iter()
                .any(|it| option.starts_with(it))
    })
}

/// The pattern of a search that has only one, and no option that would show further lines.
fn plain_search<'w>(invocation: &Invocation<'w>) -> Option<&'w str> {
    // `sed -n 's/^NAME=//p'` and `awk '/^NAME=/ {print $2}'` are searches too.
    let mut expressions = invocation.values(Role::Expression);
    if let (Some(expression), None) = (expressions.next(), expressions.next()) {
        let (name, rest) = expression.trim_start_matches('s').strip_prefix('/')?.split_once('/')?;
        let is_quiet = invocation.words.iter().any(|word| word == "-n");
        let prints = is_quiet && rest == "/p" || rest.replace(' ', "") == "{print$2}";
        return prints.then_some(name);
    }
    let mut patterns = invocation.values(Role::Pattern);
    let only = patterns.next().filter(|_| patterns.next().is_none())?;
    let mut options = invocation.words.iter().filter(|word| word.starts_with('-'));
    options.all(|option| listed!("-E -F -e -h -m -m1 -s -w", option)).then_some(only)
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
