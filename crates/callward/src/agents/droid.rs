//! Factory's Droid.

use super::settings::{Layout, Settings};
use super::{Agent, Moment, protocol};

pub(super) static AGENT: Agent = Agent {
    name: "droid",
    title: "Droid",
    events: &[
        ("UserPromptSubmit", Moment::Prompt),
        ("PreToolUse", Moment::Call),
        ("PostToolUse", Moment::Result),
        ("Stop", Moment::TurnEnd),
    ],
    shell: "Execute",
    settings: Settings {
        folder: ".factory",
        files: &["hooks.json", "settings.json"],
        project_files: &[".factory/hooks.json", ".factory/settings.json"],
        layout: Layout::Json { under: None, version: None, entry: protocol::entry_by_status },
        off_switch: Some(("/hooksDisabled", true)),
        ..Settings::USUAL
    },
    ..Agent::USUAL
};
