//! The pages that are generated from the source.

use std::fmt::Write;

use callward_core::{Event, Example, Policy};

use crate::sandbox::Sandbox;

const NOTICE: &str =
    "<!-- Generated: `UPDATE_DOCS=1 cargo test generated_pages` rewrites this page. -->";

pub(super) fn commands() -> String {
    fn describe(sandbox: &Sandbox, command: &[&str], page: &mut String) {
        let help = sandbox.run(&[command, &["-h"]].concat()).stdout;
        let help: Vec<_> = help.lines().map(str::trim_end).collect();
        write!(
            page,
            "\n## {}\n\n```text\n{}\n```\n",
            [&["callward"], command].concat().join(" "),
            help.join("\n")
        )
        .unwrap();
        let listed = help
            .iter()
            .skip_while(|line| **line != "Commands:")
            .skip(1)
            .map_while(|line| line.split_whitespace().next());
        for name in listed.filter(|name| *name != "help") {
            describe(sandbox, &[command, &[name]].concat(), page);
        }
    }
    let mut page = format!("# Commands\n\n{NOTICE}\n");
    describe(&Sandbox::new(), &[], &mut page);
    page
}

pub(super) fn rules() -> String {
    let mut page = format!(
        "# Built-in packs\n\n{NOTICE}\n\nEach pack is a file in [packs/](../packs), written in the \
         [policy language](policy.md). It has the rules listed for it, and those of the packs that it extends.\n"
    );
    let mut packs: Vec<_> = Policy::packs().map(|name| Policy::pack(name).unwrap()).collect();
    packs.sort_by_key(|pack| (pack.name() == "adaptation", pack.rules().len()));
    for pack in packs {
        let yaml = std::fs::read_to_string(
            crate::sandbox::repository().join(format!("packs/{}.yaml", pack.name())),
        )
        .unwrap();
        let top = |key: &str| yaml.lines().find_map(|line| line.strip_prefix(key));
        let extends = top("extends: ")
            .map(|packs| format!(" Extends {}.", packs.trim_matches(['[', ']'])))
            .unwrap_or_default();
        write!(page, "\n## {}\n\n{}{extends}\n\n", pack.name(), top("description: ").unwrap())
            .unwrap();
        page.push_str("| Rule | Action | Reason | Stops | Passes |\n|---|---|---|---|---|\n");
        let examples = pack.examples().unwrap();
        for rule in pack.rules() {
            let own: Vec<_> = examples
                .iter()
                .filter(|e| e.source == pack.name() && e.rule.as_deref() == Some(rule.id()))
                .collect();
            let shown = |must_fail| {
                own.iter()
                    .filter(|e| e.must_fail == must_fail)
                    .find_map(|e| lone_event(e))
                    .unwrap_or_default()
            };
            if !own.is_empty() {
                let action =
                    [rule.action().name(), if rule.is_locked() { ", locked" } else { "" }].concat();
                let cells = [
                    format!("`{}`", rule.id()),
                    action,
                    rule.because().to_owned(),
                    shown(true),
                    shown(false),
                ];
                writeln!(page, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
                    .unwrap();
            }
        }
    }
    page
}

/// An example that fits in a table cell.
fn lone_event(example: &Example) -> Option<String> {
    let [Event::ToolCall(call)] = &example.conversation.events[..] else { return None };
    let text = call.arguments["command"]
        .as_str()
        .map_or_else(|| format!("{} {}", call.tool, call.arguments), str::to_owned);
    (example.conversation.state.is_empty() && !text.contains(['`', '\n']))
        .then(|| format!("`{text}`"))
}
