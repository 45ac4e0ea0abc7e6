//! The manual: its examples run, its links lead somewhere, and its generated pages are current.

mod blocks;
mod reference;
mod schema;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::blocks::{blocks, fits};
use crate::sandbox::{Sandbox, finish, repository};

/// Every page, with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let top = ["README.md", "ARCHITECTURE.md"].map(|name| repository().join(name));
    let pages =
        docs.chain(top).filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// What `command` prints, errors included, with the built binary first on the path.
fn shell(sandbox: &Sandbox, command: &str) -> String {
    let folder = Path::new(env!("CARGO_BIN_EXE_callward")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["--norc", "-c", &format!("exec 2>&1\n{command}")]).current_dir(sandbox.project());
    finish(bash.env_clear().env("HOME", sandbox.home()).env("PATH", path), b"").stdout
}

#[test]
fn the_examples_run() {
    let mut faults = Vec::new();
    for (page, text) in pages() {
        let sandbox = Sandbox::new();
        let copied = Command::new("cp")
            .arg("-R")
            .arg(repository().join("examples"))
            .arg(sandbox.project())
            .status();
        assert!(copied.unwrap().success());
        for block in blocks(&text) {
            let place = format!("{}:{}", page.display(), block.line);
            if let Some(name) = block.file {
                sandbox.write(name, &block.text);
            }
            if block.language == "yaml" && block.text.starts_with("version: 1") && block.is_policy()
            {
                sandbox.write("from-the-manual.yaml", &block.text);
                let run = sandbox.run(&["test", "--policy", "from-the-manual.yaml"]);
                faults.extend(
                    (run.status != 0).then(|| format!("{place}\n{}{}", run.stdout, run.stderr)),
                );
            }
            for (command, expected) in block.commands() {
                let printed = shell(&sandbox, &command);
                faults.extend(
                    (!fits(&expected, &printed))
                        .then(|| format!("{place}\n$ {command}\n{printed}")),
                );
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_links_lead_somewhere() {
    let anchor = |heading: &str| {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut broken = Vec::new();
    for (page, text) in pages() {
        let prose: String =
            text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            if !target.exists()
                || !(wanted.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_generated_pages_are_current() {
    for (name, generated) in
        [("commands.md", reference::commands()), ("rules.md", reference::rules())]
    {
        let path = repository().join("docs").join(name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &generated).unwrap();
        }
        let is_current = fs::read_to_string(path).is_ok_and(|written| written == generated);
        assert!(is_current, "docs/{name} is stale: run `UPDATE_DOCS=1 cargo test generated_pages`");
    }
}

#[test]
fn the_generated_pages_include_a_current_schema() {
    let path = repository().join("crates/callward/src/commands/init/callward.schema.json");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, schema::schema()).unwrap();
    }
    let is_current = fs::read_to_string(path).is_ok_and(|written| written == schema::schema());
    assert!(is_current, "the schema is stale: run `UPDATE_DOCS=1 cargo test generated_pages`");
}
