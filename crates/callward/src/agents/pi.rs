//! Pi.

use super::settings::{Layout, Settings};
use super::{Agent, Asks, plugin};

pub(super) static AGENT: Agent = Agent {
    name: "pi",
    title: "Pi",
    markers: &["PI_CODING_AGENT"],
    asks: Asks::Always,
    settings: Settings {
        folder: ".pi/agent",
        moved_by: Some(("PI_CODING_AGENT_DIR", "")),
        files: &["extensions/callward.js"],
        project_files: &[".pi/extensions/callward.js"],
        layout: Layout::Plugin(include_str!("plugins/pi.js")),
        ..Settings::USUAL
    },
    ..plugin::USUAL
};
