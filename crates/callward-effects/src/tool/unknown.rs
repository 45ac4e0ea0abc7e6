//! Tools that no table has, judged by the words of their names and arguments.

use serde_json::Value;

use super::arguments::{as_options, has, named, strings, texts};
use super::known::{
    ACTION, ADVISERS, BROWSERS, CONSOLES, CONTENT, DATABASES, FILE_WORDS, FOLDER, GATEWAYS,
    INNER_ARGUMENTS, INNER_TOOL, OBJECT, OTHER_MACHINES, PATH, PYTHON_HOSTS, QUERY, REMOTE,
    SHELL_TEXT, SQL, Tool,
};
use crate::language::Language;
use crate::list::is_listed;
use crate::path;
use crate::syntax::Dialect;
use crate::walk::Walk;
use crate::wording;

/// The words of a tool's own name, and of its server's.
struct Name {
    own: Vec<String>,
    server: Vec<String>,
}

impl Name {
    fn says(&self, list: &str) -> bool {
        self.own.iter().any(|word| is_listed(list, word))
    }

    fn or_server_says(&self, list: &str) -> bool {
        self.says(list) || self.server.iter().any(|word| is_listed(list, word))
    }
}

impl Walk<'_> {
    /// `bare` is the end of `name`, without the server.
    pub(super) fn use_unknown_tool(&mut self, name: &str, bare: &str, arguments: &Value) {
        let server = &name[..name.len() - bare.len()];
        let words = Name { own: wording::words(bare), server: wording::words(server) };
        if !words.says(ADVISERS) && words.says(GATEWAYS) {
            self.use_inner_tools(arguments);
        }
        let arguments = unwrapped(arguments);
        self.read_tool_wording(name, bare, arguments);
        if !arguments.is_object() || words.says(ADVISERS) {
            return;
        }
        let is_database = words.or_server_says(DATABASES);
        let queries = texts(arguments, QUERY)
            .filter(|query| is_database || words.says(QUERY) && is_statement(query));
        let queries = texts(arguments, SQL).chain(queries);
        self.on_each(name, queries, &|walk, text| walk.run_query(text));
        if words.or_server_says(OTHER_MACHINES) {
            self.elsewhere(|walk| walk.run_arguments(name, &words, arguments));
        } else if !words.or_server_says(BROWSERS) {
            self.run_arguments(name, &words, arguments);
            self.touch_files(name, &words, arguments);
        }
    }

    /// Makes the calls that a gateway is asked to pass on.
    fn use_inner_tools(&mut self, arguments: &Value) {
        let batch = named(arguments, "tools calls").filter_map(Value::as_array).flatten();
        for call in [arguments].into_iter().chain(batch).filter(|call| call.is_object()) {
            let inner = named(call, INNER_ARGUMENTS).find(|inner| inner.is_object());
            let (Some(tool), Some(inner)) = (texts(call, INNER_TOOL).next(), inner) else {
                continue;
            };
            if self.log.spend_on(tool) && !tool.contains(' ') {
                let server = texts(call, "server servername").next().unwrap_or("gateway");
                self.nested(|walk| walk.use_tool(&format!("mcp__{server}__{tool}"), inner, &[]));
            }
        }
    }

    fn read_tool_wording(&mut self, name: &str, bare: &str, arguments: &Value) {
        // With `parameters` beside it, a `command` is the name of an operation.
        let operation = arguments["command"].as_str().filter(|_| has(arguments, "parameters"));
        let choices = texts(arguments, ACTION).chain(operation).chain(texts(arguments, OBJECT));
        let choices = choices.filter(|_| arguments.is_object()).take(4);
        let names: Vec<_> = [bare].into_iter().chain(choices).collect();
        if let Some(meaning) = wording::of_tool(&names, || as_options(arguments)) {
            self.blame(name);
            let secret = self.mean(meaning, bare, &names.join(" "));
            self.print(&secret);
        }
    }

    /// Runs what is given as a command or as code. It may be neither, so bad syntax means nothing.
    fn run_arguments(&mut self, name: &str, words: &Name, arguments: &Value) {
        if let Some(folder) = texts(arguments, FOLDER).next().filter(|_| has(arguments, SHELL_TEXT))
        {
            self.change_directory(folder);
        }
        let stated = texts(arguments, "language lang runtime interpreter").next();
        let language = match stated {
            Some(stated) => Some(language_named(&path::folded(stated)).unwrap_or(Language::Other)),
            None => (words.own.iter().find_map(|word| language_named(word)))
                .or(words.or_server_says(PYTHON_HOSTS).then_some(Language::Python)),
        };
        let is_database =
            (words.or_server_says(DATABASES) || words.says(CONSOLES)) && language.is_none();
        let dialect = match language {
            Some(Language::Powershell) => Dialect::PowerShell,
            _ => Dialect::Bash,
        };
        self.leniently(|walk| {
            for command in named(arguments, SHELL_TEXT) {
                walk.blame(name);
                match (command.as_str(), arguments["args"].as_array()) {
                    (Some(program), Some(rest)) => {
                        let rest = shell_words::join(rest.iter().filter_map(Value::as_str));
                        walk.run_command(&format!("{program} {rest}").into(), dialect, false)
                    }
                    _ => walk.run_command(
                        command,
                        dialect,
                        arguments.get("commands") == Some(command),
                    ),
                };
                strings(command).filter(|_| is_database).for_each(|(_, text)| walk.run_query(text));
            }
            let language = language.or(has(arguments, "script").then_some(Language::Shell));
            walk.on_each(name, texts(arguments, "code script"), &|walk, code| match language {
                Some(language) => walk.run_text(language, &code.into(), &[]),
                None if is_database => walk.run_query(code),
                None => {}
            });
        });
    }

    fn touch_files(&mut self, name: &str, words: &Name, arguments: &Value) {
        let is_about_files =
            words.or_server_says(FILE_WORDS) || has(arguments, "filepath relativepath");
        if !is_about_files || has(arguments, REMOTE) {
            return;
        }
        let tool = words.own.iter().find_map(|word| match word.as_str() {
            "delete" | "remove" | "rm" | "unlink" | "trash"
                if words.own.len() == 1 || words.says(FILE_WORDS) =>
            {
                Some(Tool::Delete)
            }
            "write" | "create" | "save" | "overwrite" if has(arguments, CONTENT) => {
                Some(Tool::Write)
            }
            "edit" | "replace" | "insert" | "modify" | "update" if has(arguments, CONTENT) => {
                Some(Tool::Edit)
            }
            "append" => Some(Tool::Append),
            "move" | "rename" => Some(Tool::Move),
            "copy" => Some(Tool::Copy),
            "read" | "cat" | "view" | "open" | "upload" | "attach" | "execute" | "head"
            | "tail" | "content" | "contents" => Some(Tool::Read),
            _ => None,
        });
        if let Some(tool) = tool.filter(|_| has(arguments, PATH) || has(arguments, "source")) {
            self.use_known_tool(tool, name, arguments);
        }
    }
}

/// The arguments inside, if a server wraps them all in one such as `params`.
fn unwrapped(arguments: &Value) -> &Value {
    let is_alone = arguments.as_object().is_some_and(|members| members.len() == 1);
    named(arguments, INNER_ARGUMENTS)
        .find(|inner| is_alone && inner.is_object())
        .unwrap_or(arguments)
}

/// Whether a `query` starts as a statement does, and not as a question.
fn is_statement(query: &str) -> bool {
    let first = query.split_whitespace().next().unwrap_or_default();
    listed!("drop delete truncate update alter grant with begin", &path::folded(first))
}

fn language_named(word: &str) -> Option<Language> {
    Some(match word.trim_end_matches(|end: char| end.is_ascii_digit()) {
        "shell" | "bash" | "sh" | "zsh" | "terminal" => Language::Shell,
        "powershell" | "pwsh" => Language::Powershell,
        "python" | "py" | "ipython" => Language::Python,
        "javascript" | "js" | "typescript" | "ts" | "nodejs" | "node" => Language::Node,
        "ruby" => Language::Ruby,
        "perl" => Language::Perl,
        "php" => Language::Php,
        "applescript" | "osascript" => Language::Other,
        _ => return None,
    })
}
