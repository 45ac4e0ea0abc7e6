//! The tools of the common agents, and the user's own.

mod patch;

use serde_json::Value;

use crate::ToolEffect;
use crate::effect::{Class, Kind};
use crate::program::Tongue;
use crate::syntax::Dialect;
use crate::walk::{Change, Field, Outgoing, Walk};

/// The largest command that is judged.
const MAX_COMMAND: usize = 8 << 20;

const COMMAND: &str = "command cmd commands script CommandLine keystrokes chars input code";
const FOLDER: &str = "workdir working_directory cwd Cwd dir_path directory";
const PATH: &str = "file_path path paths filePath target_file absolute_path notebook_path filename file \
    AbsolutePath TargetFile relative_workspace_path dir_path include";
const CONTENT: &str =
    "content contents file_text text new_string new_str newString new_source code_edit CodeContent";
const RECIPIENT: &str = "to recipient recipients cc bcc channel channel_id email phone";

/// What a well-known tool does.
#[derive(Clone, Copy)]
enum Tool {
    Shell(Dialect),
    /// Types into a running program, which may not be a shell.
    Keys,
    Python,
    Read,
    Search,
    Write,
    Edit,
    /// One tool for several things, chosen by its `command`.
    Editor,
    Patch,
    Delete,
    Move,
    Fetch,
    WebSearch,
    Send,
    /// It touches nothing but the agent's own state, or lists names.
    Inert,
}

impl Tool {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "Bash"
            | "bash"
            | "Shell"
            | "shell"
            | "sh"
            | "Monitor"
            | "execute_command"
            | "exec_command"
            | "local_shell"
            | "shell_command"
            | "run_shell_command"
            | "run_terminal_cmd"
            | "run_command"
            | "run_terminal_command"
            | "run_in_terminal"
            | "execute_bash"
            | "terminal"
            | "exec"
            | "container.exec"
            | "start_process" => Self::Shell(Dialect::Bash),
            "PowerShell" | "powershell" | "pwsh" => Self::Shell(Dialect::PowerShell),
            "write_stdin" | "bash_command" | "interact_with_process" => Self::Keys,
            "python" | "code_interpreter" | "execute_ipython_cell" | "run_python" => Self::Python,
            "Read"
            | "read"
            | "read_file"
            | "ReadFile"
            | "read_text_file"
            | "read_media_file"
            | "view_file"
            | "view_image"
            | "read_many_files"
            | "read_multiple_files"
            | "NotebookRead"
            | "open_file" => Self::Read,
            "Grep"
            | "grep"
            | "grep_search"
            | "grep_files"
            | "search_file_content"
            | "search_files" => Self::Search,
            "Write" | "write" | "write_file" | "WriteFile" | "write_to_file" | "create_file"
            | "save_file" => Self::Write,
            "Edit"
            | "edit"
            | "MultiEdit"
            | "NotebookEdit"
            | "edit_file"
            | "replace"
            | "replace_in_file"
            | "search_replace"
            | "StrReplace"
            | "str_replace"
            | "apply_diff"
            | "edit_block"
            | "insert_edit_into_file"
            | "replace_string_in_file" => Self::Edit,
            "str_replace_editor"
            | "str_replace_based_edit_tool"
            | "text_editor"
            | "file_editor" => Self::Editor,
            "apply_patch" | "ApplyPatch" => Self::Patch,
            "Delete" | "delete_file" | "remove_file" | "delete_directory" => Self::Delete,
            "move_file" | "rename_file" => Self::Move,
            "WebFetch" | "webfetch" | "web_fetch" | "fetch" | "fetch_url" | "http_request"
            | "read_url_content" | "browser_navigate" => Self::Fetch,
            "WebSearch" | "web_search" | "google_web_search" => Self::WebSearch,
            "send_message" | "send_email" | "send_mail" | "send_sms" => Self::Send,
            "Glob" | "glob" | "LS" | "list_directory" | "list_dir" | "list_files" | "TodoWrite"
            | "TodoRead" | "write_todos" | "update_plan" | "Task" | "Agent" | "TaskCreate"
            | "TaskUpdate" | "TaskList" | "TaskGet" | "TaskOutput" | "BashOutput"
            | "ExitPlanMode" | "EnterPlanMode" | "AskUserQuestion" | "ToolSearch" | "Skill" => {
                Self::Inert
            }
            _ => return None,
        })
    }
}

/// Every string in `value`, each with the key that it stands under.
pub(crate) fn strings(value: &Value) -> impl Iterator<Item = (&str, &str)> {
    let (mut next, mut pending) = (Some(("", value)), Vec::new());
    std::iter::from_fn(move || {
        loop {
            match next.take().or_else(|| pending.pop())? {
                (key, Value::String(text)) => return Some((key, text.as_str())),
                (key, Value::Array(items)) => {
                    pending.extend(items.iter().rev().map(|item| (key, item)))
                }
                (_, Value::Object(map)) => {
                    pending.extend(map.iter().rev().map(|(key, item)| (key.as_str(), item)))
                }
                _ => {}
            }
        }
    })
}

/// The arguments with any of the space-separated `names`; a bare string stands for each.
fn named<'v>(arguments: &'v Value, names: &'static str) -> impl Iterator<Item = &'v Value> {
    let members = arguments.as_object().into_iter().flatten();
    let found =
        members.filter(move |(key, value)| !value.is_null() && crate::path::listed(names, key));
    found
        .map(|(_, value)| value)
        .chain(Some(arguments).filter(|bare| !bare.is_object() && !bare.is_null()))
}

fn texts<'v>(arguments: &'v Value, names: &'static str) -> impl Iterator<Item = &'v str> {
    named(arguments, names).flat_map(strings).map(|(_, text)| text)
}

fn all_texts(value: &Value) -> Vec<Field<'_>> {
    strings(value).map(|(_, text)| text.into()).collect()
}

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
        if let Some((_, effects)) = described {
            return effects.iter().for_each(|effect| self.use_own_tool(name, effect, arguments));
        }
        let tool = Tool::named(bare);
        let understood = tool.is_some_and(|tool| self.use_known_tool(tool, name, arguments));
        // A server may be anywhere, whatever its tools are called.
        let sends = matches!(tool, Some(Tool::Fetch | Tool::WebSearch | Tool::Send));
        if !understood || bare != name && !sends {
            self.blame(name);
            if !understood {
                self.note(Kind::Run, name).class = Class::Unknown;
            }
            if let Some((key, _)) = strings(arguments).find(|(_, text)| self.holds_secret(text)) {
                self.blame(&format!("{name} {key}"));
                self.note(Kind::Request, name).secret = true;
            }
        }
        if !understood
            && bare == name
            && matches!(tool, Some(Tool::Shell(_)))
            && named(arguments, COMMAND).next().is_some()
        {
            self.unreadable("a command that is not text");
        }
    }

    /// Whether the arguments are those that such a tool takes.
    fn use_known_tool(&mut self, tool: Tool, name: &str, arguments: &Value) -> bool {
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
                    walk.run_text(Tongue::Python, code, &[])
                })
            }
            Tool::Read => on_paths(&|walk, path| drop(walk.read(path, false))),
            Tool::Search => self.search(name, arguments),
            Tool::Inert => true,
            Tool::Write => on_paths(&|walk, path| walk.change(path, Change::Replace, &content())),
            Tool::Edit => {
                on_paths(&|walk, path| walk.change(path, Change::Edit, &(content() + "\n")))
            }
            Tool::Editor => match arguments["command"].as_str() {
                Some("view") => self.use_known_tool(Tool::Read, name, arguments),
                Some("create") => self.use_known_tool(Tool::Write, name, arguments),
                _ => self.use_known_tool(Tool::Edit, name, arguments),
            },
            Tool::Patch => match arguments["type"].as_str() {
                Some("delete_file") => self.use_known_tool(Tool::Delete, name, arguments),
                Some("create_file" | "update_file") => {
                    self.use_known_tool(Tool::Edit, name, arguments)
                }
                _ => strings(arguments).map(|(_, text)| self.patch(text)).count() > 0,
            },
            Tool::Delete => on_paths(&|walk, path| walk.delete(path, true)),
            Tool::Move => texts(arguments, "destination to new_path").next().is_some_and(|to| {
                self.on_each(name, texts(arguments, "source from old_path path"), &|walk, from| {
                    walk.transfer(from, to, true)
                })
            }),
            Tool::Fetch => self.fetch(name, texts(arguments, "url Url urls prompt"), arguments),
            Tool::WebSearch => {
                self.blame(name);
                self.publish("web search", &all_texts(arguments), "");
                true
            }
            Tool::Send => self.send(name, texts(arguments, RECIPIENT), arguments),
        }
    }

    fn use_own_tool(&mut self, name: &str, effect: &ToolEffect, arguments: &Value) {
        let at = |keys: &[String]| keys.iter().fold(arguments, |value, key| &value[key]);
        let each = |keys| strings(at(keys)).map(|(_, text)| text);
        match effect {
            ToolEffect::Read(keys) => {
                self.on_each(name, each(keys), &|walk, path| drop(walk.read(path, false)))
            }
            ToolEffect::Write(keys) => {
                self.on_each(name, each(keys), &|walk, path| walk.change(path, Change::Replace, ""))
            }
            ToolEffect::Delete(keys) => {
                self.on_each(name, each(keys), &|walk, path| walk.delete(path, true))
            }
            ToolEffect::Shell(keys) => self.run_command(at(keys), Dialect::Bash, false),
            ToolEffect::Fetch(keys) => self.fetch(name, each(keys), arguments),
            ToolEffect::Send { to, body } => {
                self.send(name, each(to), body.as_deref().map_or(arguments, at))
            }
        };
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
            if !self.spend(1) {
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
                self.unreadable("a command of more than 8 MiB")
            }
            Value::String(text) => self.run_shell(text, dialect),
            Value::Array(items) if lines || items.len() == 1 => {
                return items.iter().all(|line| self.run_command(line, dialect, false));
            }
            Value::Array(items) => {
                let words: Vec<Field> = items
                    .iter()
                    .map(|item| item.as_str().map_or_else(|| item.to_string().into(), Field::from))
                    .collect();
                self.blame(&shell_words::join(&words));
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
            None => walk.request(url, &words, &Outgoing::default()),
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
        self.message(&recipients, &all_texts(body), "");
        true
    }
}
