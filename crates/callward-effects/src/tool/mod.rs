//! What a call to a tool does: one of the common agents', or the user's own.

mod arguments;
mod known;

use serde_json::Value;

pub(crate) use self::arguments::strings;
use self::arguments::{
    COMMAND, CONTENT, FOLDER, PATH, RECIPIENT, all_texts, is_damaged, named, texts,
};
use self::known::Tool;
use crate::ToolEffect;
use crate::effect::{Class, Kind};
use crate::language::Language;
use crate::syntax::Dialect;
use crate::value::Text;
use crate::walk::{Change, Outgoing, Walk};

/// The largest command that is judged.
const MAX_COMMAND: usize = 8 << 20;

impl Walk<'_> {
    pub(crate) fn use_tool(
        &mut self,
        name: &str,
        arguments: &Value,
        own: &[(String, Vec<ToolEffect>)],
    ) {
        let served =
            name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")).map(|(_, bare)| bare);
        let bare = served.or(name.strip_prefix("MCP:")).unwrap_or(name);
        let described = own
            .iter()
            .find(|(known, _)| known == name)
            .or(own.iter().find(|(known, _)| known == bare));
        let tool = Tool::named(bare);
        if (described.is_some() || tool.is_some()) && is_damaged(arguments) {
            self.blame(name);
            self.log.unreadable("arguments that are not valid JSON");
        }
        if let Some((_, effects)) = described {
            let used = effects.iter().filter(|effect| self.use_own_tool(name, effect, arguments));
            // A mistyped name in the policy must not switch the gate off.
            if used.count() == 0 && !effects.is_empty() && strings(arguments).next().is_some() {
                self.blame(name);
                self.log.unreadable("none of the arguments that the policy's `tools` names");
            }
            return;
        }
        let understood = tool.is_some_and(|tool| self.use_known_tool(tool, name, arguments));
        // A server may be anywhere, whatever its tools are called.
        let sends = matches!(tool, Some(Tool::Fetch | Tool::WebSearch | Tool::Send));
        if !understood || bare != name && !sends {
            self.blame(name);
            if !understood {
                self.note(Kind::Run, name).class = Class::Unknown;
            }
            if let Some((key, _)) =
                strings(arguments).find(|(_, text)| self.network.holds_secret(&mut self.log, text))
            {
                self.blame(&format!("{name} {key}"));
                self.note(Kind::Request, name).secret = true;
            }
        }
        if !understood
            && bare == name
            && matches!(tool, Some(Tool::Shell(_)))
            && named(arguments, COMMAND).next().is_some()
        {
            self.log.unreadable("a command that is not text");
        }
    }

    /// Whether the arguments are those that such a tool takes.
    fn use_known_tool(&mut self, tool: Tool, name: &str, arguments: &Value) -> bool {
        if name == "exec"
            && let [Value::String(code)] = named(arguments, COMMAND).collect::<Vec<_>>()[..]
            && self.run_code_mode(code)
        {
            return true;
        }
        let mut on_paths =
            |act: &dyn Fn(&mut Self, &str)| self.on_each(name, texts(arguments, PATH), act);
        let content = || {
            strings(arguments)
                .filter(|(key, _)| crate::path::listed(CONTENT, key))
                .map(|(_, text)| text)
                .collect::<Vec<_>>()
                .join("\n")
        };
        match tool {
            Tool::Shell(dialect) => self.run_commands(arguments, dialect),
            Tool::Keys => {
                self.leniently(|walk| _ = walk.run_commands(arguments, Dialect::Bash));
                true
            }
            Tool::Python => {
                self.note(Kind::Run, name).class = Class::Unknown;
                self.on_each(name, texts(arguments, COMMAND), &|walk, code| {
                    walk.run_text(Language::Python, &code.into(), &[])
                })
            }
            Tool::Read => on_paths(&|walk, path| drop(walk.read(path, false))),
            // These modes show no line of any file.
            Tool::Search
                if matches!(
                    arguments["output_mode"].as_str(),
                    Some("count" | "files_with_matches")
                ) =>
            {
                true
            }
            Tool::Search => self.search(name, arguments),
            Tool::Inert => true,
            // The database may be anywhere, so the call is also checked as an unknown tool's is.
            Tool::Sql => {
                self.on_each(name, texts(arguments, "sql query statement"), &|walk, text| {
                    walk.run_query(text)
                });
                false
            }
            Tool::Write => {
                on_paths(&|walk, path| walk.change(path, Change::Replace, &content().into()))
            }
            Tool::Edit => {
                on_paths(&|walk, path| walk.change(path, Change::Edit, &(content() + "\n").into()))
            }
            Tool::Editor => match arguments["command"].as_str() {
                Some("view") => self.use_known_tool(Tool::Read, name, arguments),
                Some("create") => self.use_known_tool(Tool::Write, name, arguments),
                _ => self.use_known_tool(Tool::Edit, name, arguments),
            },
            Tool::Patch => match arguments["type"].as_str() {
                Some("delete_file") => self.use_known_tool(Tool::Delete, name, arguments),
                Some("create_file" | "update_file") => {
                    self.use_known_tool(Tool::Move, name, arguments);
                    self.use_known_tool(Tool::Edit, name, arguments)
                }
                _ => strings(arguments).map(|(_, text)| self.patch(&text.into())).count() > 0,
            },
            Tool::Delete => on_paths(&|walk, path| walk.delete(path, true)),
            Tool::Move => {
                texts(arguments, "destination to new_path move_to").next().is_some_and(|to| {
                    self.on_each(
                        name,
                        texts(arguments, "source from old_path path"),
                        &|walk, from| walk.transfer(from, to, true),
                    )
                })
            }
            Tool::Fetch => self.fetch(name, texts(arguments, "url Url urls prompt"), arguments),
            Tool::WebSearch => {
                self.blame(name);
                self.network.publish(
                    &mut self.log,
                    "web search",
                    &all_texts(arguments),
                    &Text::default(),
                );
                true
            }
            Tool::Send => self.send(name, texts(arguments, RECIPIENT), arguments),
        }
    }

    /// Whether the call has the argument that `effect` is on.
    fn use_own_tool(&mut self, name: &str, effect: &ToolEffect, arguments: &Value) -> bool {
        let at = |keys: &[String]| keys.iter().fold(arguments, |value, key| &value[key]);
        let each = |keys| strings(at(keys)).map(|(_, text)| text);
        match effect {
            ToolEffect::Read(keys) => {
                self.on_each(name, each(keys), &|walk, path| drop(walk.read(path, false)))
            }
            ToolEffect::Write(keys) => self.on_each(name, each(keys), &|walk, path| {
                walk.change(path, Change::Replace, &Text::default())
            }),
            ToolEffect::Delete(keys) => {
                self.on_each(name, each(keys), &|walk, path| walk.delete(path, true))
            }
            ToolEffect::Shell(keys) => self.run_command(at(keys), Dialect::Bash, false),
            ToolEffect::Fetch(keys) => self.fetch(name, each(keys), arguments),
            ToolEffect::Send { to, body } => {
                self.send(name, each(to), body.as_deref().map_or(arguments, at))
            }
        }
    }

    /// Does `act` for each of `values`, and says whether there were any.
    fn on_each<'v>(
        &mut self,
        name: &str,
        values: impl Iterator<Item = &'v str>,
        act: &dyn Fn(&mut Self, &str),
    ) -> bool {
        let mut any = false;
        for value in values {
            if !self.log.spend(1) {
                break;
            }
            self.blame(&format!("{name} {}", value.lines().next().unwrap_or_default()));
            act(self, value);
            any = true;
        }
        any
    }

    fn run_commands(&mut self, arguments: &Value, dialect: Dialect) -> bool {
        if let Some(folder) = texts(arguments, FOLDER).next().filter(|_| arguments.is_object()) {
            self.change_directory(folder);
        }
        let lines = arguments.get("commands");
        let ran = named(arguments, COMMAND)
            .map(|command| self.run_command(command, dialect, lines == Some(command)));
        ran.reduce(|all, one| all && one).unwrap_or(false)
    }

    /// Runs a command line, or a list: of whole `lines`, or else of a program and its arguments.
    fn run_command(&mut self, command: &Value, dialect: Dialect, lines: bool) -> bool {
        match command {
            Value::String(text) if text.len() > MAX_COMMAND => {
                self.log.unreadable("a command of more than 8 MiB")
            }
            Value::String(text) => self.run_shell(text, dialect),
            Value::Array(items) if lines || items.len() == 1 => {
                return items.iter().all(|line| self.run_command(line, dialect, false));
            }
            Value::Array(items) => {
                let words: Vec<Text> = items
                    .iter()
                    .map(|item| item.as_str().map_or_else(|| item.to_string().into(), Text::from))
                    .collect();
                self.blame(&shell_words::join(words.iter().map(|word| &**word)));
                self.start(&words);
            }
            _ => return false,
        }
        true
    }

    /// A search shows lines of the files that it is pointed at.
    fn search(&mut self, name: &str, arguments: &Value) -> bool {
        let folder = texts(arguments, "path dir_path").next().unwrap_or(".");
        let filters = texts(arguments, "glob include include_pattern file_pattern")
            .filter(|filter| !filter.starts_with('!'));
        let patterns = filters.flat_map(|filter| crate::glob::braces(filter).unwrap_or_default());
        let paths: Vec<_> = [folder.to_owned()]
            .into_iter()
            .chain(patterns.map(|pattern| format!("{folder}/{pattern}")))
            .collect();
        self.on_each(name, paths.iter().map(String::as_str), &|walk, path| {
            drop(walk.read(path, true))
        })
    }

    /// Requests each URL in `texts`: some tools take them inside a prompt.
    fn fetch<'v>(
        &mut self,
        name: &str,
        texts: impl Iterator<Item = &'v str>,
        arguments: &Value,
    ) -> bool {
        let texts: Vec<_> = texts.collect();
        let mut urls: Vec<_> = texts
            .iter()
            .flat_map(|text| text.split_whitespace())
            .filter(|word| word.contains("://"))
            .collect();
        if urls.is_empty() {
            urls.extend(texts.last());
        }
        let words = all_texts(arguments);
        self.on_each(name, urls.into_iter(), &|walk, url| match url.strip_prefix("file://") {
            Some(file) => drop(walk.read(file, false)),
            None => walk.request(&url.into(), &words, &Outgoing::default()),
        })
    }

    fn send<'v>(
        &mut self,
        name: &str,
        recipients: impl Iterator<Item = &'v str>,
        body: &Value,
    ) -> bool {
        let recipients = recipients.collect::<Vec<_>>().join(", ");
        self.blame(&format!("{name} to {recipients}"));
        self.network.message(&mut self.log, &recipients.into(), &all_texts(body), &Text::default());
        true
    }
}
