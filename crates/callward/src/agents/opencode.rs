//! OpenCode.

use super::settings::{Layout, Settings};
use super::{Agent, plugin};

pub(super) static AGENT: Agent = Agent {
    name: "opencode",
    title: "OpenCode",
    markers: &["OPENCODE"],
    settings: Settings {
        folder: ".config/opencode",
        moved_by: Some(("XDG_CONFIG_HOME", "opencode")),
        files: &["plugins/callward.js"],
        project_files: &[".opencode/plugins/callward.js"],
        layout: Layout::Plugin(include_str!("plugins/opencode.js")),
        ..Settings::USUAL
    },
    ..plugin::USUAL
};
