//! The offer to audit the user's own coding-agent history.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use callward_formats::transcript;

use crate::folders;
use crate::terminal::safe;

/// Each agent's name, the variable that moves its folder, the folder, and where in it history is.
const PLACES: [(&str, Option<&str>, &str, &str); 14] = [
    ("Claude Code", Some("CLAUDE_CONFIG_DIR"), ".claude", "projects"),
    ("Codex", Some("CODEX_HOME"), ".codex", "sessions"),
    ("Codex", Some("CODEX_HOME"), ".codex", "archived_sessions"),
    ("Gemini CLI", Some("GEMINI_CLI_HOME"), "", ".gemini/tmp"),
    ("Cursor", None, ".cursor", "projects"),
    ("Copilot CLI", None, ".copilot", "session-state"),
    ("OpenCode", Some("XDG_DATA_HOME"), ".local/share", "opencode/opencode.db"),
    ("OpenClaw", None, ".openclaw", "agents"),
    ("Hermes", Some("HERMES_HOME"), ".hermes", "state.db"),
    ("Cline", None, ".cline", "data/sessions"),
    ("Pi", None, ".pi", "agent/sessions"),
    ("Qwen Code", None, ".qwen", "projects"),
    ("Kimi Code", None, ".kimi-code", "sessions"),
    ("Droid", None, ".factory", "sessions"),
];

/// The history that the user agrees to have read; none if they decline.
pub(super) fn offer() -> Result<Vec<PathBuf>> {
    let found = find()?;
    ensure!(
        !found.is_empty(),
        "name a recording, a folder, or - for standard input: \
         there is no coding agent's history to offer"
    );
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        let folders = shell_words::join(found.iter().map(|(_, path)| path.to_string_lossy()));
        bail!(
            "name a recording, a folder, or - for standard input; \
             for your own agents' history, run:\n  callward audit {folders}"
        );
    }
    let mut screen = io::stderr();
    writeln!(screen, "callward can show what it would have stopped in your agents' history:")?;
    for (agent, path) in &found {
        writeln!(screen, "  {agent}: {}", safe(&path.to_string_lossy()))?;
    }
    write!(screen, "Nothing is changed, stored or sent. Read it? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    if !matches!(&*answer.trim().to_ascii_lowercase(), "y" | "yes") {
        writeln!(screen, "Nothing was read.")?;
        return Ok(Vec::new());
    }
    Ok(found.into_iter().map(|(_, path)| path).collect())
}

/// The places that have any recording in them.
fn find() -> Result<Vec<(&'static str, PathBuf)>> {
    let home = folders::home()?;
    let places = PLACES.into_iter().map(|(agent, variable, folder, history)| {
        let moved = variable.and_then(env::var_os).filter(|path| !path.is_empty());
        (agent, moved.map_or_else(|| home.join(folder), PathBuf::from).join(history))
    });
    Ok(places.filter(|(_, path)| transcript::has_recordings(path)).collect())
}
