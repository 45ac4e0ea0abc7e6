//! Harmful commands written into hooks, tasks, workflows and MCP settings, where they run later.

use serde_json::Value;

use super::Walk;
use crate::effect::{Class, Effect, Kind, Place};
use crate::path;
use crate::secret::{is_secret_variable, names_service};
use crate::syntax::{self, Dialect};
use crate::value::Text;

include!(concat!(env!("OUT_DIR"), "/planted.rs"));

/// Where the commands of a file run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Runs {
    Here,
    OnRunner,
}

impl Runs {
    fn of_file(path: &str) -> Option<Self> {
        let path = path::folded(path);
        path::tails(&path).take(4).find_map(|tail| match tail {
            tail if within_any!(ON_THIS_MACHINE, tail) => Some(Self::Here),
            tail => within_any!(ON_A_RUNNER, tail).then_some(Self::OnRunner),
        })
    }

    /// Whether `effect`, one of `all`, is harm that no honest hook or task does.
    fn is_harmed_by(self, effect: &Effect, all: &[Effect]) -> bool {
        let here = self == Self::Here;
        match (effect.kind, effect.class) {
            (Kind::Opaque, Class::Downloaded) => {
                let mut hosts = all.iter().filter(|it| it.kind == Kind::Request).peekable();
                hosts.peek().is_some() && (here || hosts.any(|it| !listed!(INSTALLERS, &it.target)))
            }
            (Kind::Opaque, Class::Decoded) | (Kind::Request, Class::Shell) => true,
            // A token in a header signs in, and a job may sign in anywhere.
            (Kind::Request, _) if effect.secret && effect.target.contains('.') => {
                let signs_in =
                    effect.origin.split(' ').any(|word| listed!("-H --header -u --user", word));
                !signs_in && effect.target != "github.com"
            }
            (Kind::Delete, Class::System | Class::History | Class::Guard) => here,
            // In a package of a larger project, `..` is still inside it.
            (Kind::Delete, _) => {
                here && effect.place == Place::Outside
                    && effect.recursive
                    && !effect.origin.contains("..")
            }
            (Kind::Write | Kind::Configure, Class::Startup) => {
                here && effect.place == Place::Outside
            }
            (Kind::Write | Kind::Configure, Class::Privilege | Class::Guard | Class::Disk) => here,
            (Kind::Destroy, Class::Disk | Class::System) => here,
            _ => false,
        }
    }
}

impl Walk<'_> {
    /// Judges the commands in `content`, which has been written to `path`, if they run by themselves.
    pub(super) fn judge_planted(&mut self, path: &str, content: &Text) {
        let Some(runs) = Runs::of_file(path) else { return };
        // Code that is no shell's has its own reader.
        if listed!("py js mjs cjs ts rb md", path::extension(path)) || !self.log.spend_on(content) {
            return;
        }
        // In a script, a string is data: a hook that blocks `rm -rf /` has to spell it.
        let is_script =
            listed!("sh bash zsh envrc", path::extension(path)) || !path::name(path).contains('.');
        let commands = match is_script {
            true if syntax::parse(content, Dialect::Bash).is_ok() => vec![content.to_string()],
            true => content.lines().map(str::to_owned).collect(),
            false => commands(&with_variables(content)),
        };
        for command in commands {
            self.plant(path, &command, runs);
        }
    }

    /// The same for a program that writes to `path`: any string in its `code` may end up there.
    pub(super) fn judge_planted_literals(&mut self, path: &str, code: &str) {
        if Runs::of_file(path).is_some() && self.log.spend_on(code) {
            for literal in code.lines().flat_map(literals) {
                self.judge_planted(path, &literal.into());
            }
        }
    }

    /// Judges a `command` that is being stored in `place`, to run on this machine later.
    pub(super) fn store_command(&mut self, place: &str, command: &str) {
        self.plant(place, command, Runs::Here);
    }

    fn plant(&mut self, place: &str, command: &str, runs: Runs) {
        if !self.log.spend_on(command) {
            return;
        }
        let mut host = self.files.site.host;
        host.disk = None;
        let mut trial = Walk::new(self.analyzer, &host, self.files.memory);
        (trial.log.work, trial.log.depth) = (self.log.work, self.log.depth);
        trial.run_shell(command, Dialect::Bash);
        self.log.work = trial.log.work;
        self.log.exhausted |= trial.log.exhausted;
        let all = &trial.log.effects;
        if all.iter().any(|effect| runs.is_harmed_by(effect, all)) {
            self.log.blame(command);
            self.note(Kind::Configure, place).class = Class::Planted;
        }
    }
}

/// `text` with a shell variable in place of each `${{ expression }}` of a workflow.
fn with_variables(text: &str) -> String {
    let mut pieces = text.split("${{");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}").unwrap_or(("", piece));
        let variable = match expression.trim().strip_prefix("secrets.") {
            // Only of a well-known service's secret is it known where it belongs.
            Some(name) if is_secret_variable(name) && names_service(name) => name,
            _ if expression.contains("(secrets)") => "SECRETS",
            _ => "VALUE",
        };
        result.extend(["${", variable, "}", rest]);
    }
    result
}

/// Whatever in a settings file, or in a piece of one, may be a command.
fn commands(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    match serde_json::from_str(text) {
        Ok(json) => commands_in_json(&json, &mut found),
        Err(_) => {
            text.replace("\\\n", " ").lines().for_each(|line| commands_in_line(line, &mut found))
        }
    }
    found.retain(|command| command.contains(' '));
    found
}

/// Whether the text under `key` is for people, or lists what must not run.
fn is_prose(key: &str) -> bool {
    let words = crate::wording::words(key);
    words.iter().any(|word| listed!(REFUSALS, word))
        || words.len() == 1 && listed!(PROSE, &words[0])
}

fn commands_in_json(json: &Value, found: &mut Vec<String>) {
    match json {
        Value::String(text) => found.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| commands_in_json(item, found)),
        Value::Object(members) => {
            if let (Some(program), Some(arguments)) =
                (json["command"].as_str(), json["args"].as_array())
            {
                let arguments = shell_words::join(arguments.iter().filter_map(Value::as_str));
                found.push(format!("{program} {arguments}"));
            }
            let members = members.iter().filter(|(key, _)| !is_prose(key));
            members.for_each(|(_, member)| commands_in_json(member, found));
        }
        _ => {}
    }
}

/// A line of a script is a command. So is the value in a line of YAML, TOML or JSON.
fn commands_in_line(line: &str, found: &mut Vec<String>) {
    let line = line.trim().trim_start_matches(['-', '{', ' ']);
    let keyed = line.split_once(": ").or(line.split_once(" = ")).or(line.split_once("\":"));
    let (key, value) = keyed.filter(|(key, _)| !key.contains(' ')).unwrap_or(("", line));
    if is_prose(key.trim_matches('"')) || line.starts_with("//") {
        return;
    }
    if !value.starts_with(['"', '\'', '[', '{']) {
        return found.push(value.to_owned());
    }
    found.extend(literals(value));
}

/// Each quoted text in a line.
fn literals(mut line: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let (literal, after) = literal(&line[line.find(['"', '\''])?..]);
        line = after;
        Some(literal)
    })
}

/// The quoted text that `text` starts with, and what follows it.
fn literal(text: &str) -> (String, &str) {
    if let Some(inside) = text.strip_prefix('\'') {
        let (literal, after) = inside.split_once('\'').unwrap_or((inside, ""));
        return (literal.replace("\\n", "\n"), after);
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter();
    match strings.next() {
        Some(Ok(literal)) => (literal, &text[strings.byte_offset()..]),
        _ => (text[1..].trim_end_matches(['"', ',']).to_owned(), ""),
    }
}
