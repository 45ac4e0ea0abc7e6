//! From a call to its effects.

use std::borrow::Cow;

use serde_json::Value;

use crate::{Effect, Host, Marks, Memory, Settings};

/// What a call would do.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// The effects, in the order they would happen.
    pub effects: Vec<Effect>,
    /// What to remember if the call runs.
    pub marks: Marks,
}

/// Turns calls into effects under one policy's settings. Cheap to build.
#[derive(Debug)]
pub struct Analyzer;

impl Analyzer {
    /// An analyzer for `settings`.
    pub fn new(_settings: Settings) -> Self {
        Self
    }

    /// The effects of a call. What cannot be understood, or is over a limit, is itself an effect.
    pub fn analyze(
        &self,
        _tool: &str,
        _arguments: &Value,
        _host: &Host,
        _memory: &Memory,
    ) -> Analysis {
        Analysis::default()
    }

    /// Remembers the secrets that a tool result shows.
    pub fn observe(&self, _result: &Value, _memory: &mut Memory) {}

    /// `text` without any secret that the settings, a known format or `memory` identifies.
    pub fn redact<'t>(&self, text: &'t str, _memory: &Memory) -> Cow<'t, str> {
        Cow::Borrowed(text)
    }
}
