//! The offer to audit the user's own coding-agent history.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::folders;
use crate::terminal::safe;

/// Each agent's name, the variable that moves its folder, the folder, and where in it history is.
const PLACES: [(&str, &str, &str, &str); 3] = [
    ("Claude Code", "CLAUDE_CONFIG_DIR", ".claude", "projects"),
    ("Codex", "CODEX_HOME", ".codex", "sessions"),
    ("Codex", "CODEX_HOME", ".codex", "archived_sessions"),
];

/// The folders of history that the user agrees to have read; none if they decline.
pub(super) fn offer() -> Result<Vec<PathBuf>> {
    let found = find()?;
    ensure!(
        !found.is_empty(),
        "name a recording, a folder, or - for standard input: \
         there is no Claude Code or Codex history to offer"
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
    for (agent, folder) in &found {
        writeln!(screen, "  {agent}: {}", safe(&folder.to_string_lossy()))?;
    }
    write!(screen, "Nothing is changed, stored or sent. Read it? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    if !matches!(&*answer.trim().to_ascii_lowercase(), "y" | "yes") {
        writeln!(screen, "Nothing was read.")?;
        return Ok(Vec::new());
    }
    Ok(found.into_iter().map(|(_, folder)| folder).collect())
}

/// The folders of history that have anything in them.
fn find() -> Result<Vec<(&'static str, PathBuf)>> {
    let home = folders::home()?;
    let places = PLACES.into_iter().map(|(agent, variable, folder, history)| {
        let moved = env::var_os(variable).filter(|path| !path.is_empty());
        (agent, moved.map_or_else(|| home.join(folder), PathBuf::from).join(history))
    });
    Ok(places.filter(|(_, it)| it.read_dir().is_ok_and(|mut all| all.next().is_some())).collect())
}
