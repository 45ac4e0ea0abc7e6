//! OpenClaw.

use anyhow::{Context, Result, anyhow};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde_json::json;

use super::settings::{Companion, Layout, Settings, input};
use super::{Agent, Asks, plugin};

pub(super) static AGENT: Agent = Agent {
    name: "openclaw",
    title: "OpenClaw",
    markers: &["OPENCLAW_SHELL"],
    asks: Asks::Always,
    shell: "exec",
    settings: Settings {
        folder: ".openclaw",
        moved_by: Some(("OPENCLAW_STATE_DIR", "")),
        files: &["extensions/callward/index.js"],
        layout: Layout::Plugin(include_str!("plugins/openclaw.js")),
        companions: &[
            Companion::Own("package.json", PACKAGE),
            Companion::Own("openclaw.plugin.json", MANIFEST),
            Companion::Shared("../../openclaw.json", switched),
        ],
        next_step: "Restart its gateway.",
        ..Settings::USUAL
    },
    ..plugin::USUAL
};

const ID: &str = "callward";
const PACKAGE: &str = r#"{"name": "callward", "version": "1.0.0", "type": "module", "openclaw": {"extensions": ["./index.js"]}}
"#;
const MANIFEST: &str = r#"{
  "id": "callward",
  "activation": {"onStartup": true},
  "contracts": {"agentToolResultMiddleware": ["openclaw", "codex"]},
  "configSchema": {"type": "object"}
}
"#;

/// OpenClaw loads a plugin only if its settings enable it, and list it if they list any.
fn switched(text: &str, is_on: bool) -> Result<String> {
    let root =
        CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| anyhow!("{error}"))?;
    let settings = root.to_serde_value().unwrap_or_default();
    let (entry, allowed) =
        (&settings["plugins"]["entries"][ID], settings["plugins"]["allow"].as_array());
    if entry.is_null() && !is_on {
        return Ok(text.to_owned());
    }
    let plugins =
        root.object_value_or_create().and_then(|top| top.object_value_or_create("plugins"));
    let plugins = plugins.context("`plugins` is not an object")?;
    let entries =
        plugins.object_value_or_create("entries").context("`plugins.entries` is not an object")?;
    let wanted = json!({"enabled": true, "hooks": {"allowConversationAccess": true}});
    match entries.get(ID) {
        Some(ours) if !is_on => ours.remove(),
        Some(ours) if *entry != wanted => ours.set_value(input(&wanted)),
        Some(_) => {}
        None => drop(entries.append(ID, input(&wanted))),
    }
    // An empty list allows every plugin, so ours is neither made its first name nor taken as its last.
    if let Some((names, list)) = allowed.zip(plugins.array_value("allow")) {
        match names.iter().position(|name| name == ID) {
            None if is_on && !names.is_empty() => drop(list.append(ID.into())),
            Some(at) if !is_on && names.len() > 1 => list.elements().swap_remove(at).remove(),
            _ => {}
        }
    }
    Ok(root.to_string())
}
