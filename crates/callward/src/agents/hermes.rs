//! Hermes. Its plugin sends the payloads of its shell hooks, which cannot withhold a result, need
//! the user's consent, and let a call run when they fail.

use anyhow::{Context, Result};
use callward_core::Policy;
use callward_formats::input::parse_json;
use callward_formats::policy::with_item;
use serde_json::Value;

use super::settings::{Companion, Layout, Settings};
use super::{Agent, Moment, Payload, ResultContent, plugin};

pub(super) static AGENT: Agent = Agent {
    name: "hermes",
    title: "Hermes",
    markers: &["HERMES_SESSION_ID"],
    events: &[
        ("pre_llm_call", Moment::Prompt),
        ("pre_tool_call", Moment::Call),
        ("post_tool_call", Moment::Result),
        ("post_llm_call", Moment::TurnEnd),
    ],
    translate,
    result,
    shell: "terminal",
    settings: Settings {
        folder: ".hermes",
        moved_by: Some(("HERMES_HOME", "")),
        files: &["plugins/callward/__init__.py"],
        layout: Layout::Plugin(include_str!("plugins/hermes.py")),
        companions: &[
            Companion::Own(
                "plugin.yaml",
                "name: callward\nversion: 1.0.0\ndescription: Puts each tool call to callward.\n",
            ),
            Companion::Shared("../../config.yaml", switched),
        ],
        ..Settings::USUAL
    },
    ..plugin::USUAL
};

fn translate(payload: &mut Payload) {
    payload.adopt(&[
        ("tool_use_id", "/extra/tool_call_id"),
        ("prompt", "/extra/user_message"),
        ("last_assistant_message", "/extra/assistant_response"),
    ]);
}

/// A result is the text of a JSON object, in which a command has `output` and `exit_code`.
fn result(payload: &Payload) -> (ResultContent, bool) {
    let text = &payload.get("extra")["result"];
    let Some(result) = text.as_str().and_then(|text| parse_json::<Value>(text).ok()) else {
        return (ResultContent::of(text), false);
    };
    let failed =
        !result["error"].is_null() || result["exit_code"].as_i64().is_some_and(|it| it != 0);
    match result.get("output") {
        Some(output) => (
            ResultContent::plain(output.clone()).with_rest(&result, &["output", "exit_code"]),
            failed,
        ),
        None => (ResultContent::of(&result), failed),
    }
}

/// Hermes loads only the plugins that its settings list. It passes over a name that has none, so ours can stay.
fn switched(text: &str, is_on: bool) -> Result<String> {
    // The reader's own message would quote a line, and this file holds keys.
    let settings: Value = Policy::read_yaml(text).ok().context("it is not valid YAML")?;
    let enabled = settings["plugins"]["enabled"].as_array();
    if !is_on || enabled.is_some_and(|names| names.iter().any(|name| name == "callward")) {
        return Ok(text.to_owned());
    }
    with_item(text, &["plugins", "enabled"], "callward")
        .context("its layout is unusual: run `hermes plugins enable callward` yourself")
}
