//! The built-in tools of the common agents, by name.

use crate::syntax::Dialect;

/// What a well-known tool does.
#[derive(Clone, Copy)]
pub(super) enum Tool {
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
    /// Sends a query to a database.
    Sql,
    /// It touches nothing but the agent's own state, or lists names.
    Inert,
}

impl Tool {
    pub(super) fn named(name: &str) -> Option<Self> {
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
            "python"
            | "code_interpreter"
            | "execute_ipython_cell"
            | "run_python"
            | "executeCode" => Self::Python,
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
            "execute_sql" | "run_sql" | "execute_query" | "run_query" | "write_query"
            | "sql_query" | "mysql_query" => Self::Sql,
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
