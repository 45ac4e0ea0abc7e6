//! Telling from its words alone that a program has no effect, so that it need not be parsed.

use super::Language::{self, Node, Python};
use super::query;
use super::table::{self, Action};
use crate::secret::runs::Class;

static WORD: Class = Class::alphanumeric_and(b"_$");

/// Whether `source` names anything through which a program in `language` has an effect.
pub(super) fn may_act(language: Language, source: &str) -> bool {
    if !matches!(language, Python | Node) {
        return matches!(language, Language::Ruby | Language::Perl | Language::Php);
    }
    let (mut rest, mut before, mut queries) = (source, "", false);
    let mut line = source;
    while let Some(start) = rest.bytes().position(|byte| WORD.has(byte)) {
        let gap = &rest[..start];
        if let Some(end) = gap.rfind('\n') {
            line = &rest[end + 1..];
        }
        let (word, after) = rest[start..].split_at(WORD.leading(&rest.as_bytes()[start..]));
        let owner = if gap == "." { before } else { "" };
        // A module that is only imported, or followed by a member, cannot get another name.
        let is_followed = matches!(after.as_bytes(), [b'.', next, ..] if WORD.has(*next))
            || after.starts_with("://");
        if table::function(language, owner, word)
            .or_else(|| (!owner.is_empty()).then(|| table::function(language, "", word))?)
            .is_some_and(|action| acts(action, word, after))
            || table::constant(language, owner, word).is_some_and(|_| word.starts_with("env"))
            || is_module(language, word)
                && !is_followed
                && !(language == Python && is_plain_import(line))
            || language == Python && matches!(word, "Path" | "PosixPath")
            || language == Node && (owner, word) == ("Bun", "file")
            || table::is_secret_setting(owner, word)
            || super::sdk::is_named(word)
            || (owner, word) == ("sequelize", "sync")
        {
            return true;
        }
        queries |= query::is_method(word);
        (before, rest) = (word, after);
    }
    queries && crate::sql::may_destroy(source)
}

fn acts(action: Action, word: &str, after: &str) -> bool {
    use Action::*;
    match action {
        Import if word == "import" => after.trim_start().starts_with('('),
        // `${` starts a part of a template string.
        Run if word == "$" => !after.starts_with('{'),
        Print | Member | Join | Parent | Inside | Same | Items | Split | Format | Convert
        | Quote | Pairs | Values | Database | Measure | Decode | Path(_) | Input => false,
        _ => true,
    }
}

/// Whether some function that acts is known only as a member of `word`.
fn is_module(language: Language, word: &str) -> bool {
    match language {
        Python => matches!(
            word,
            "os" | "posix"
                | "io"
                | "shutil"
                | "subprocess"
                | "asyncio"
                | "pty"
                | "pexpect"
                | "requests"
                | "httpx"
                | "smtplib"
                | "ftplib"
                | "linecache"
                | "fileinput"
                | "builtins"
                | "__builtins__"
                | "modules"
        ),
        _ => matches!(
            word,
            "fs" | "promises"
                | "child_process"
                | "process"
                | "Deno"
                | "Bun"
                | "bun"
                | "zx"
                | "shelljs"
                | "dotenv"
                | "vm"
                | "http"
                | "https"
                | "dns"
                | "net"
                | "tls"
                | "meta"
                | "global"
                | "globalThis"
        ),
    }
}

/// Whether `line` starts with an import of modules under their own names, and has nothing else.
fn is_plain_import(line: &str) -> bool {
    let line = &line[..line.floor_char_boundary(200)];
    line.split_once('\n').is_some_and(|(line, _)| {
        line.trim_start().starts_with("import ")
            && !line.contains([';', '\\', '\t'])
            && !line.contains(" as ")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_programs_that_name_an_effect_are_parsed() {
        assert!(!may_act(
            Python,
            "import os, sys\nsys.path.insert(0, os.getcwd())\nitems.remove(1); print(a)"
        ));
        assert!(!may_act(
            Node,
            "import {a} from './a'\nconsole.log(`${a} https://a.example`, a.rm)"
        ));
        for source in [
            "os.remove(a)",
            "import os as o\n",
            "o = os\n",
            "from os import remove\n",
            "a.execute('drop')",
        ] {
            assert!(may_act(Python, source), "{source}");
        }
        for source in [
            "import a from 'node:fs/promises'",
            "const {env} = process",
            "fs['rm'](a)",
            "await import(a)",
        ] {
            assert!(may_act(Node, source), "{source}");
        }
    }
}
