//! Running code that is given as text, on standard input, or in a file.

use super::{Change, Field, Outgoing, Walk};
use crate::effect::{Class, Effect, Kind, Place};
use crate::hole::{self, Flow, UNKNOWN};
use crate::path;
use crate::program::{self, Tongue};
use crate::script::{self, Language, Step};
use crate::syntax::Dialect;

impl Tongue {
    /// The language of a file, by its first line or its name.
    pub(super) fn of_file(path: &str, content: &str) -> Option<Self> {
        let interpreter = content.strip_prefix("#!").and_then(|line| line.lines().next());
        let named = [
            ("python", Self::Python),
            ("node", Self::Node),
            ("ruby", Self::Ruby),
            ("perl", Self::Perl),
            ("sh", Self::Shell),
        ];
        let by_line =
            named.into_iter().find(|(name, _)| interpreter.is_some_and(|line| line.contains(name)));
        by_line.map(|(_, tongue)| tongue).or(match path::extension(path) {
            "sh" | "bash" | "zsh" | "command" | "" => Some(Self::Shell),
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" | "ts" => Some(Self::Node),
            "rb" => Some(Self::Ruby),
            "pl" => Some(Self::Perl),
            "php" => Some(Self::Php),
            "ps1" => Some(Self::Powershell),
            "bat" | "cmd" => Some(Self::Cmd),
            _ => None,
        })
    }
}

impl Walk<'_> {
    pub(crate) fn run_text(&mut self, tongue: Tongue, code: &str, arguments: &[Field]) {
        let mut shell = |dialect| match arguments {
            [] => self.run_shell(code, dialect),
            _ => self.with_arguments(arguments, |walk| walk.run_shell(code, dialect)),
        };
        let language = match tongue {
            Tongue::Shell => return shell(Dialect::Bash),
            Tongue::Powershell if code.trim() == "-" => return self.run_input(tongue, arguments),
            Tongue::Powershell => return shell(Dialect::PowerShell),
            Tongue::Cmd => return shell(Dialect::Cmd),
            Tongue::Python => Some(Language::Python),
            Tongue::Node => Some(Language::Node),
            Tongue::Ruby => Some(Language::Ruby),
            Tongue::Perl => Some(Language::Perl),
            Tongue::Php => Some(Language::Php),
            Tongue::Other => None,
        };
        // A download inside a string literal is data; one that stands as the program is not.
        if hole::leading(code.trim_start()).is_some() && self.run_if_hidden(code)
            || !self.spend_on(code)
        {
            return;
        }
        if forks_without_end(code) {
            self.fork_bomb(code);
        }
        if language.is_none() {
            program::run_quoted_commands(self, code);
        }
        let arguments: Vec<_> = arguments.iter().map(|argument| &**argument).collect();
        let steps = language.map(|language| script::steps(language, code, &arguments));
        self.take_steps(tongue, steps.unwrap_or_default());
    }

    fn take_steps(&mut self, tongue: Tongue, steps: Vec<Step>) {
        let mut outgoing = Outgoing::default();
        let (mut requests, nothing) = (Vec::new(), Outgoing::default());
        for step in steps {
            match step {
                Step::Read(path) => outgoing.add(self.read(&path, false)),
                Step::Write { path, append } => self.change(
                    &path,
                    if append { Change::Append } else { Change::Replace },
                    UNKNOWN,
                ),
                Step::Delete { path, recursive } => self.delete(&path, recursive),
                Step::Copy { from, to } => {
                    self.copy_over(&from, &to);
                    self.transfer(&from, &to, false);
                }
                Step::Reveal(Some(name)) => outgoing.add(self.variable(&name).into_owned()),
                Step::Reveal(None) => outgoing.add(self.secret_named("*")),
                Step::Shell(code) => self.subshell(|walk| walk.run_shell(&code, Dialect::Bash)),
                Step::Request { url, upload } => requests.push((url, upload)),
                Step::RunHidden => {
                    self.note(Kind::Opaque, "downloaded or decoded code").class = Class::Decoded
                }
                Step::RunInput => self.nested(|walk| walk.run_input(tongue, &[])),
                Step::RemoteShell => self.note(Kind::Request, UNKNOWN).class = Class::Shell,
                Step::TooComplex => {
                    self.unreadable("an inline program too large or too deeply nested to judge")
                }
            }
        }
        // A program may pass on whatever it takes in, but it is not known to print a file it was given.
        let input = hole::derived(&self.input());
        let output = hole::derived(&outgoing.data) + &input;
        outgoing.add(input);
        for (url, upload) in &requests {
            self.request(url, &[], if *upload { &outgoing } else { &nothing });
        }
        self.print(&if requests.is_empty() { output } else { output + &Flow::DOWNLOADED.hole() });
    }

    /// Runs what arrives on standard input.
    pub(crate) fn run_input(&mut self, tongue: Tongue, arguments: &[Field]) {
        // With nothing to run, a shell is root's for whoever types next.
        if self.elevated && tongue == Tongue::Shell && !self.has_input() {
            self.note(Kind::Configure, "a root shell").class = Class::Privilege;
        }
        let code = self.input();
        if code.is_empty() || hole::leading(&code).is_some() {
            self.print(&Flow::SHELL.hole());
        }
        if !code.is_empty() {
            self.run_text(tongue, &code, arguments);
        }
    }

    /// Runs a file, and says whether anything is known of what it holds.
    pub(crate) fn run_file(
        &mut self,
        written: &str,
        tongue: Option<Tongue>,
        arguments: &[Field],
    ) -> bool {
        let path = self.locate(written);
        let code = match self.streams.at(&path) {
            Some(stream) => self.drain_stream(&stream),
            None if written.starts_with("http") && written.contains("://") => {
                Flow::DOWNLOADED.hole()
            }
            None => {
                let path = self.followed(&path).unwrap_or(path.clone());
                for deed in self.deeds(&path) {
                    self.effects.push(deed.effect(&self.origin));
                }
                self.content(&path)
            }
        };
        if code.chars().all(|next| next == '\n' || hole::Hole::of(next).is_some()) {
            return self.run_if_hidden(&code);
        }
        self.note(Kind::Run, &path).class = Class::Unknown;
        let tongue = tongue.or(Tongue::of_file(&path, &code)).unwrap_or(Tongue::Shell);
        self.assign("0", path.clone());
        self.assign("BASH_SOURCE", path);
        let (cwd, options) = (self.cwd.clone(), self.options);
        self.run_text(tongue, &code, arguments);
        (self.cwd, self.options, self.stranded) = (cwd, options, None);
        true
    }

    /// Installs or starts a package, which runs whatever is in it.
    pub(crate) fn run_package(&mut self, written: &str) {
        let content = self.content(&self.locate(written));
        self.run_if_hidden(&content);
    }

    /// Runs `inner` on another machine or in a container, where only the gravest effects matter.
    pub(crate) fn elsewhere(&mut self, inner: impl FnOnce(&mut Self)) {
        let disk = self.site.host.disk.take();
        let files = std::mem::take(&mut self.files);
        let grave = |effect: &Effect| match effect.kind {
            Kind::Destroy | Kind::Opaque | Kind::Run | Kind::Reveal => true,
            Kind::Read => effect.secret,
            Kind::Request => effect.class == Class::Shell,
            Kind::Delete | Kind::Write => {
                effect.class == Class::Disk
                    || effect.class == Class::System
                        && effect.recursive
                        && effect.place == Place::Outside
            }
            _ => false,
        };
        self.filtered(|walk| walk.subshell(inner), grave);
        (self.site.host.disk, self.files) = (disk, files);
    }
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
