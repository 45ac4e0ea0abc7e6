//! Running code that is given as text, on standard input, or in a file.

use super::{Change, Outgoing, Walk, handler};
use crate::effect::{Class, Effect, Kind, Place};
use crate::hole::{Flow, UNKNOWN};
use crate::language::Language;
use crate::memory::Claims;
use crate::path::landmark;
use crate::script::{self, Step};
use crate::syntax::{self, Dialect};
use crate::value::Text;

impl Walk<'_> {
    pub(crate) fn run_text(&mut self, language: Language, text: &Text, arguments: &[Text]) {
        if !self.log.spend(text.cost()) {
            return;
        }
        let code = &*self.stand_ins.source(text);
        let mut shell = |dialect| match arguments {
            [] => self.run_shell(code, dialect),
            _ => self.with_arguments(arguments, |walk| walk.run_shell(code, dialect)),
        };
        match language {
            Language::Shell => return shell(Dialect::Bash),
            Language::Powershell if code.trim() == "-" => {
                return self.run_input(language, arguments);
            }
            Language::Powershell => return shell(Dialect::PowerShell),
            Language::Cmd => return shell(Dialect::Cmd),
            _ => {}
        }
        // A download inside a string literal is data; one that stands as the program is not.
        if text.leading_hole().is_some() && self.log.run_if_hidden(text.flow()) {
            return;
        }
        if forks_without_end(code) {
            self.fork_bomb(code);
        }
        if language == Language::Other {
            handler::run_quoted_commands(self, code);
        }
        let arguments: Vec<_> =
            arguments.iter().map(|argument| self.stand_ins.source(argument)).collect();
        let arguments: Vec<_> = arguments.iter().map(|argument| &**argument).collect();
        let steps = script::steps(language, code, &arguments);
        for step in &steps {
            if let Step::Write { path, .. } = step {
                self.judge_planted_literals(&self.files.locate(path), code);
            }
        }
        self.take_steps(language, steps);
    }

    /// Runs `code` if it is JavaScript that calls the agent's tools, and says whether it is.
    pub(crate) fn run_code_mode(&mut self, code: &str, may_be_shell: bool) -> bool {
        if !script::calls_tools(code) {
            return false;
        }
        let (steps, is_sound) = script::tool_steps(code);
        self.blame(code);
        self.take_steps(Language::Node, steps);
        if may_be_shell || !is_sound {
            let code = if may_be_shell { before_fault(code) } else { code };
            self.leniently(|walk| walk.run_shell(code, Dialect::Bash));
        }
        true
    }

    fn take_steps(&mut self, language: Language, steps: Vec<Step>) {
        let mut outgoing = Outgoing::default();
        let (mut requests, nothing) = (Vec::new(), Outgoing::default());
        let mut written = Vec::new();
        for step in steps {
            match step {
                Step::Read(path) => outgoing.add(self.read(&self.stand_ins.restore(&path), false)),
                Step::Write { path, append, content } => {
                    let known = content.as_deref().map(|content| self.stand_ins.restore(content));
                    // The program may well write more than is known.
                    let content =
                        known.map(|known| known + "\n").unwrap_or_default() + Text::unknown();
                    let change = if append { Change::Append } else { Change::Replace };
                    let path = self.stand_ins.restore(&path);
                    self.change(&path, change, &content);
                    written.push(self.files.locate(&path));
                }
                Step::Delete { path, recursive } => {
                    self.delete(&self.stand_ins.restore(&path), recursive)
                }
                Step::Copy { from, to } => {
                    let (from, to) = (self.stand_ins.restore(&from), self.stand_ins.restore(&to));
                    self.transfer(&from, &to, false);
                }
                Step::Reveal(Some(name)) => outgoing.add(self.variable(&name)),
                Step::Reveal(None) => outgoing.add(Text::secret("*")),
                Step::Shell(code) => self.subshell(|walk| walk.run_shell(&code, Dialect::Bash)),
                Step::Request { url, upload } => requests.push((url, upload)),
                Step::Change { method, url, signs_in, body } => {
                    let user: &[&str] = if signs_in { &["-u", "user"] } else { &[] };
                    let body = body.trim_start_matches('@');
                    self.judge_as_curl(&[&["-X", method, "-d", body, &url], user].concat());
                }
                Step::Query { file: Some(file), .. }
                    if self.is_scratch_database(&self.stand_ins.restore(&file)) => {}
                Step::Query { text, .. } => self.run_query(&self.stand_ins.restore(&text)),
                Step::Wipe(method) => self.note(Kind::Destroy, &method).class = Class::Database,
                Step::Operation(method, (kind, class)) => self.note(kind, &method).class = class,
                Step::Tool { name, arguments } => {
                    let (origin, own) = (self.log.origin.clone(), &self.analyzer.settings.tools);
                    self.nested(|walk| walk.subshell(|walk| walk.use_tool(&name, &arguments, own)));
                    self.log.origin = origin;
                }
                Step::Computed => {
                    self.log.unreadable("a command that is known only once the program runs")
                }
                Step::RunHidden => {
                    self.note(Kind::Opaque, "downloaded or decoded code").class = Class::Decoded
                }
                Step::RunInput => self.nested(|walk| walk.run_input(language, &[])),
                Step::RemoteShell => self.note(Kind::Request, UNKNOWN).class = Class::Shell,
                Step::TooComplex => {
                    self.log.unreadable("an inline program too large or too deeply nested to judge")
                }
            }
        }
        // A program may pass on whatever it takes in, but it is not known to print a file it was given.
        let input = self.input();
        // Text that is spelled out and piped in is most likely what it writes.
        for path in written.into_iter().filter(|_| !input.is_empty() && !input.has_hole()) {
            if self.log.spend_on(&input)
                && let Some(file) = self.files.written.get_mut(&path)
            {
                file.content.push(&(Text::from("\n") + input.clone()));
            }
        }
        let input = input.derived();
        let output = outgoing.data.derived() + input.clone();
        outgoing.add(input);
        for (url, upload) in &requests {
            self.request(
                &self.stand_ins.restore(url),
                &[],
                if *upload { &outgoing } else { &nothing },
            );
        }
        self.print(&if requests.is_empty() { output } else { output + Flow::DOWNLOADED });
    }

    /// Notes what curl would do to a service with these `arguments`, as its entry knows the harmful requests.
    fn judge_as_curl(&mut self, arguments: &[&str]) {
        let words: Vec<_> =
            ["curl"].iter().chain(arguments).map(|word| self.stand_ins.restore(word)).collect();
        self.filtered(
            |walk| drop(walk.capture(|walk| walk.start(&words))),
            |effect| matches!(effect.kind, Kind::Destroy | Kind::Configure),
        );
    }

    /// Runs what arrives on standard input.
    pub(crate) fn run_input(&mut self, language: Language, arguments: &[Text]) {
        // With nothing to run, a shell is root's for whoever types next.
        if self.shell.elevated && language == Language::Shell && !self.has_input() {
            self.note(Kind::Configure, "a root shell").class = Class::Privilege;
        }
        let code = self.input();
        if code.is_empty() || code.leading_hole().is_some() {
            self.print(&Flow::SHELL.into());
        }
        if !code.is_empty() {
            self.run_text(language, &code, arguments);
        }
    }

    /// Runs a file, and says whether anything is known of what it holds.
    pub(crate) fn run_file(
        &mut self,
        written: &str,
        language: Option<Language>,
        arguments: &[Text],
    ) -> bool {
        let path = self.files.locate(written);
        let code = match self.streams.at(&path) {
            Some(stream) => self.drain_stream(&stream),
            None if written.starts_with("http") && written.contains("://") => {
                Flow::DOWNLOADED.into()
            }
            None => {
                let path = self.files.followed(&path).unwrap_or(path.clone());
                for known in self.files.script_effects(&path) {
                    self.log.effects.push(known.effect(&self.log.origin));
                }
                if !self.files.written.get(&path).is_some_and(|file| file.replaced) {
                    self.look_into_file(&path, language, arguments);
                }
                self.files.content(&path)
            }
        };
        if code.is_all_unknown() {
            return self.log.run_if_hidden(code.flow());
        }
        self.note(Kind::Run, &path).class = Class::Unknown;
        let language = language.or(Language::of_file(&path, &code)).unwrap_or(Language::Shell);
        self.assign("0", path.as_str().into());
        self.assign("BASH_SOURCE", path.into());
        let (cwd, options) = (self.files.cwd.clone(), self.shell.options);
        self.run_text(language, &code, arguments);
        (self.files.cwd, self.shell.options, self.shell.stranded) = (cwd, options, None);
        true
    }

    /// Installs or starts a package, which runs whatever is in it.
    pub(crate) fn run_package(&mut self, written: &str) {
        let content = self.files.content(&self.files.locate(written));
        self.log.run_if_hidden(content.flow());
    }

    /// Runs `inner` on another machine or in a container, where only the gravest effects matter.
    pub(crate) fn elsewhere(&mut self, inner: impl FnOnce(&mut Self)) {
        let disk = self.files.site.host.disk.take();
        let files = std::mem::take(&mut self.files.written);
        let claims = std::mem::replace(&mut self.files.site.claims, Claims::new(self.files.memory));
        let presumed = std::mem::take(&mut self.files.presumed);
        let grave = |effect: &Effect| match effect.kind {
            Kind::Destroy | Kind::Opaque | Kind::Run | Kind::Reveal => true,
            Kind::Read => effect.secret,
            Kind::Configure => {
                matches!(effect.class, Class::Infrastructure | Class::Access | Class::System)
            }
            Kind::Request => effect.class == Class::Shell,
            Kind::Delete | Kind::Write => {
                effect.class == Class::Disk
                    || (effect.class == Class::System || landmark::holds_data(&effect.target))
                        && effect.recursive
                        && effect.place == Place::Outside
            }
            _ => false,
        };
        self.filtered(|walk| walk.subshell(inner), grave);
        (self.files.site.host.disk, self.files.written) = (disk, files);
        (self.files.site.claims, self.files.presumed) = (claims, presumed);
    }
}

/// The start of `code` that a shell would run before it met a line that it cannot parse.
fn before_fault(code: &str) -> &str {
    let ends = code.match_indices('\n').map(|(at, _)| at).take_while(|at| *at < 4096).take(64);
    let mut starts: Vec<&str> = ends.map(|at| &code[..at]).collect();
    starts.push(code);
    starts.into_iter().rfind(|start| syntax::parse(start, Dialect::Bash).is_ok()).unwrap_or(code)
}

/// Whether a one-line program is a loop that does nothing but fork.
fn forks_without_end(code: &str) -> bool {
    const LOOPS: [&str; 6] = [
        "forkwhilefork",
        "forkwhile1",
        "while1fork",
        "while1osfork",
        "whiletrueosfork",
        "loopfork",
    ];
    let letters = || code.to_ascii_lowercase().replace(|next: char| !next.is_alphanumeric(), "");
    code.len() < 100 && code.contains("fork") && LOOPS.iter().any(|end| letters().ends_with(end))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::summary_of_call;

    fn judged(tool: &str, command: &str) -> String {
        summary_of_call(tool, &json!({"command": command}), "/home/user/project")
    }

    #[test]
    fn a_shell_runs_the_lines_before_one_that_only_javascript_can_parse() {
        assert_eq!(judged("exec", "ls\n//tools.a()"), "nothing");
        assert_eq!(judged("exec", "reboot\n//tools.a()"), "destroy system");
    }

    #[test]
    fn a_process_that_is_picked_by_its_command_line_may_be_stopped() {
        let each = |body| {
            let code = format!("foreach ($p in Get-Process node) {{ {body} }}");
            judged("PowerShell", &code)
        };
        assert_eq!(each("if ($p.CommandLine -like '*shop*') { $p.Kill() }"), "nothing");
        assert_eq!(each("$p.CommandLine; $p.Kill()"), "destroy process");
    }
}
