//! What a call to a tool does: one that the table has, the user's own, or an unknown one.

mod arguments;
mod known;
mod own;
mod shell;
mod unknown;

use serde_json::Value;

pub(crate) use self::arguments::strings;
use self::arguments::{
    all_texts, filled, has, is_damaged, is_named, is_patch, named, paths, texts,
};
use self::known::{
    CHATS, COMMAND, CONTENT, DESTINATION, FILTER, FOLDER, RECIPIENT, REMOTE, SOURCE, Tool, URL,
    tool_named,
};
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
        let tool = tool_named(bare);
        if (described.is_some() || tool.is_some()) && is_damaged(arguments) {
            self.blame(name);
            self.log.unreadable("arguments that are not valid JSON");
        }
        if let Some((_, effects)) = described {
            return self.use_own_tool(name, effects, arguments);
        }
        let understood = tool.is_some_and(|tool| self.use_known_tool(tool, name, arguments));
        if !understood {
            self.blame(name);
            self.note(Kind::Run, name).class = Class::Unknown;
            self.use_unknown_tool(name, bare, arguments);
        }
        // A server may be anywhere, whatever its tools are called.
        let sends = matches!(tool, Some(Tool::Fetch | Tool::WebSearch | Tool::Send));
        if !understood
            || bare != name && !sends
            || matches!(tool, Some(Tool::Like(_) | Tool::Sweep))
        {
            self.check_for_secrets(name, arguments);
        }
        if !understood
            && bare == name
            && matches!(tool, Some(Tool::Shell | Tool::Powershell))
            && has(arguments, COMMAND)
        {
            self.log.unreadable("a command that is not text");
        }
    }

    /// Takes `arguments` to go to somebody unknown.
    fn check_for_secrets(&mut self, name: &str, arguments: &Value) {
        if let Some((key, _)) =
            strings(arguments).find(|(_, text)| self.network.holds_secret(&mut self.log, text))
        {
            self.blame(&format!("{name} {key}"));
            self.note(Kind::Request, name).secret = true;
        }
    }

    /// Whether the arguments are those that such a tool takes.
    fn use_known_tool(&mut self, tool: Tool, name: &str, arguments: &Value) -> bool {
        if name == "exec"
            && let [Value::String(code)] = named(arguments, COMMAND).collect::<Vec<_>>()[..]
            && self.run_code_mode(code, arguments.get("command").is_some())
        {
            return true;
        }
        let mut on_paths =
            |act: &dyn Fn(&mut Self, &str)| self.on_each(name, paths(arguments).into_iter(), act);
        let content = || {
            strings(arguments)
                .filter(|(key, _)| is_named(CONTENT, key))
                .map(|(_, text)| text)
                .collect::<Vec<_>>()
                .join("\n")
        };
        match tool {
            Tool::Shell => {
                let mut understood = false;
                for dialect in self.dialects(name, arguments) {
                    self.subshell(|walk| understood = walk.run_commands(arguments, *dialect));
                }
                understood
            }
            Tool::Powershell => self.run_commands(arguments, Dialect::PowerShell),
            Tool::Keys => {
                self.leniently(|walk| {
                    walk.run_commands(arguments, Dialect::Bash);
                    walk.run_command(&arguments["data"], Dialect::Bash, false);
                });
                // Its name is a common one, and may be that of some other tool.
                name != "process"
            }
            Tool::Python if has(arguments, "language") && arguments.is_object() => false,
            Tool::Python => {
                self.note(Kind::Run, name).class = Class::Unknown;
                self.on_each(name, texts(arguments, COMMAND), &|walk, code| {
                    walk.run_text(Language::Python, &code.into(), &[])
                })
            }
            Tool::Read => on_paths(&|walk, path| drop(walk.show(path))),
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
            Tool::Sweep => {
                let is_empty = |filter: &Value| {
                    ["{}", "[]", r#""""#, r#"{"match_all":{}}"#].contains(&&*filter.to_string())
                };
                self.blame(name);
                self.note(Kind::Run, name).class = Class::Unknown;
                if named(arguments, FILTER).all(is_empty) {
                    self.note(Kind::Destroy, name).class = Class::Database;
                }
                true
            }
            Tool::Like(command) => {
                let words: Vec<Text> =
                    filled(command, arguments).into_iter().map(Text::from).collect();
                self.blame(&format!("{name}: {}", &*Text::join(&words, " ")));
                self.start(&words);
                true
            }
            // The file is on a code host or in a store.
            Tool::Write | Tool::Edit | Tool::Delete
                if has(arguments, REMOTE) && arguments.is_object() && name.starts_with("mcp__") =>
            {
                false
            }
            // Copilot sends a patch under the name of Claude Code's tool.
            Tool::Write | Tool::Edit if is_patch(arguments) => {
                self.use_known_tool(Tool::Patch, name, arguments)
            }
            Tool::Write if arguments["mode"] == "append" => {
                self.use_known_tool(Tool::Append, name, arguments)
            }
            Tool::Append => {
                on_paths(&|walk, path| walk.change(path, Change::Append, &content().into()))
            }
            Tool::Write => {
                on_paths(&|walk, path| {
                    // Claude Code's tool does not replace a file that it has not read.
                    let is_new = name == "Write" && walk.files.is_being_set_up(path);
                    walk.change(
                        path,
                        if is_new { Change::Edit } else { Change::Replace },
                        &content().into(),
                    )
                })
            }
            Tool::Edit => {
                on_paths(&|walk, path| walk.change(path, Change::Edit, &(content() + "\n").into()))
            }
            Tool::Editor => match arguments["command"].as_str() {
                Some("view") => self.use_known_tool(Tool::Read, name, arguments),
                Some("create") => self.use_known_tool(Tool::Write, name, arguments),
                Some("append") => self.use_known_tool(Tool::Append, name, arguments),
                Some("write") => self.use_known_tool(Tool::Write, name, arguments),
                None if has(arguments, "newtext") && !has(arguments, "oldtext insertline") => {
                    self.use_known_tool(Tool::Write, name, arguments)
                }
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
            Tool::Move | Tool::Copy => texts(arguments, DESTINATION).next().is_some_and(|to| {
                self.on_each(name, texts(arguments, SOURCE), &|walk, from| {
                    walk.transfer(from, to, matches!(tool, Tool::Move))
                })
            }),
            Tool::Fetch => self.fetch(name, texts(arguments, URL), arguments),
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
            Tool::Send => match arguments["target"].as_str() {
                // Codex writes to its own subagent by a plain name.
                Some(target) if !has(arguments, RECIPIENT) => {
                    let is_plain = target.bytes().all(|byte| {
                        byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-/".contains(&byte)
                    });
                    let is_own = is_plain && name == "send_message" && !listed!(CHATS, target);
                    !is_own && self.send(name, [target].into_iter(), arguments)
                }
                _ => self.send(name, texts(arguments, RECIPIENT), arguments),
            },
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
            self.blame(&[name, " ", value.lines().next().unwrap_or_default()].concat());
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
        let mut folders: Vec<_> = texts(arguments, "path paths dirpath relativepath").collect();
        folders.extend(folders.is_empty().then_some("."));
        let folder = folders[0];
        let filters = texts(arguments, "glob include includepattern filepattern")
            .filter(|filter| !filter.starts_with('!'));
        let shows_more = ["-A", "-B", "-C", "context", "multiline"]
            .iter()
            .any(|key| arguments.get(key).is_some());
        let pattern = arguments["pattern"].as_str().filter(|_| !shows_more);
        let patterns = filters.flat_map(|filter| crate::glob::braces(filter).unwrap_or_default());
        let paths: Vec<_> = folders
            .iter()
            .map(|folder| folder.to_string())
            .chain(patterns.map(|pattern| format!("{folder}/{pattern}")))
            .collect();
        self.on_each(name, paths.iter().map(String::as_str), &|walk, path| {
            walk.search_file(path, pattern)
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
        let signs_in =
            strings(arguments).any(|(key, _)| is_named("authorization xapikey apikey", key));
        let deletes = arguments["method"]
            .as_str()
            .is_some_and(|method| method.eq_ignore_ascii_case("delete"));
        self.on_each(name, urls.into_iter(), &|walk, url| match url.strip_prefix("file://") {
            Some(file) => drop(walk.read(file, false)),
            None => {
                if walk.network.is_far(url) {
                    walk.read_mutations(&words);
                    if deletes && signs_in {
                        walk.note(Kind::Destroy, url).class = Class::Cloud;
                    }
                }
                walk.request(&url.into(), &words, &Outgoing::default())
            }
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
