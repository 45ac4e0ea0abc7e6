//! From a call to its effects.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;

use crate::secret::Scanner;
use crate::walk::Walk;
use crate::{Effect, Host, Marks, Memory, Settings, tool};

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
pub struct Analyzer {
    pub(crate) settings: Settings,
    pub(crate) scanner: Scanner,
}

impl Analyzer {
    /// An analyzer for `settings`.
    pub fn new(settings: Settings) -> Arc<Self> {
        let values = settings.secret_values.iter().map(|(value, _)| value.clone()).collect();
        Arc::new(Self { scanner: Scanner::new(values, settings.secret_patterns.clone()), settings })
    }

    /// The effects of a call. What cannot be understood, or is over a limit, is itself an effect.
    pub fn analyze(
        self: &Arc<Self>,
        tool: &str,
        arguments: &Value,
        host: &Host,
        memory: &Memory,
    ) -> Analysis {
        let mut walk = Walk::new(self, host, memory);
        walk.use_tool(tool, arguments, &self.settings.tools);
        walk.finish()
    }

    /// Remembers the secrets that a tool result shows, and what it says about the repository.
    pub fn observe(&self, result: &Value, memory: &mut Memory) {
        for (key, text) in tool::strings(result) {
            memory.learn_from(text);
            // In a JSON result, the key is what says that a value is secret.
            if !text.contains([' ', '\n']) && crate::secret::is_secret_variable(key) {
                self.scanner.learn(&format!("{key}={text}"), &mut memory.seen);
            } else {
                self.scanner.learn(text, &mut memory.seen);
            }
        }
    }

    /// `text` without any secret that the settings, a known format or `memory` identifies.
    pub fn redact<'t>(&self, text: &'t str, memory: &Memory) -> Cow<'t, str> {
        self.scanner.redact(text, &memory.seen)
    }
}
