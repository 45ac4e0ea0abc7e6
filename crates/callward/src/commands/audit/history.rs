//! The offer to audit the user's own coding-agent history.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::folders;
use crate::terminal::safe;

/// Where an agent keeps its history.
struct Place {
    agent: &'static str,
    /// The variable that moves its folder, and that folder in the home otherwise.
    folder: (&'static str, &'static str),
    /// The history in that folder. A `*` stands for each project.
    history: &'static str,
}

const PLACES: [Place; 6] = [
    Place { agent: "Claude Code", folder: ("CLAUDE_CONFIG_DIR", ".claude"), history: "projects" },
    Place { agent: "Codex", folder: ("CODEX_HOME", ".codex"), history: "sessions" },
    Place { agent: "Codex", folder: ("CODEX_HOME", ".codex"), history: "archived_sessions" },
    Place { agent: "Gemini CLI", folder: ("GEMINI_CLI_HOME", ""), history: ".gemini/tmp/*/chats" },
    Place {
        agent: "Cursor",
        folder: ("CURSOR_DATA_DIR", ".cursor"),
        history: "projects/*/agent-transcripts",
    },
    Place {
        agent: "OpenCode",
        folder: ("XDG_DATA_HOME", ".local/share"),
        history: "opencode/opencode.db",
    },
];

/// The history that is in one place.
struct Found {
    agent: &'static str,
    /// All of `paths`, as one word for a shell.
    word: String,
    paths: Vec<PathBuf>,
}

/// The history that the user agrees to have read; none if they decline.
pub(super) fn offer() -> Result<Vec<PathBuf>> {
    let found = find()?;
    ensure!(
        !found.is_empty(),
        "name a recording, a folder, or - for standard input: \
         there is no history of Claude Code, Codex, Gemini CLI, Cursor or OpenCode to offer"
    );
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        let folders = Vec::from_iter(found.iter().map(|found| &*found.word)).join(" ");
        bail!(
            "name a recording, a folder, or - for standard input; \
             for your own agents' history, run:\n  callward audit {folders}"
        );
    }
    let mut screen = io::stderr();
    writeln!(screen, "callward can show what it would have stopped in your agents' history:")?;
    for Found { agent, word, .. } in &found {
        writeln!(screen, "  {agent}: {}", safe(word))?;
    }
    write!(screen, "Nothing is changed, stored or sent. Read it? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    if !matches!(&*answer.trim().to_ascii_lowercase(), "y" | "yes") {
        writeln!(screen, "Nothing was read.")?;
        return Ok(Vec::new());
    }
    Ok(found.into_iter().flat_map(|found| found.paths).collect())
}

/// The places that have anything in them.
fn find() -> Result<Vec<Found>> {
    let home = folders::home()?;
    let look = |Place { agent, folder: (variable, usual), history }| {
        let moved = env::var_os(variable).filter(|path| !path.is_empty());
        let (start, rest) = history.split_once("/*/").unwrap_or((history, ""));
        let start = moved.map_or_else(|| home.join(usual), PathBuf::from).join(start);
        let mut word = shell_words::quote(&start.to_string_lossy()).into_owned();
        let mut paths = vec![start.clone()];
        if !rest.is_empty() {
            word += &format!("/*/{rest}");
            paths = start.read_dir().ok()?.flatten().map(|it| it.path().join(rest)).collect();
            paths.sort();
        }
        paths.retain(|it| it.is_file() || it.read_dir().is_ok_and(|mut all| all.next().is_some()));
        (!paths.is_empty()).then_some(Found { agent, word, paths })
    };
    Ok(PLACES.into_iter().filter_map(look).collect())
}
