//! A policy that is made in memory and extends one on disk.

use callward_core::{Policy, PolicyError, Source, Sources};
use serde_json::Value;

/// Loads `document` as the policy `name`. What it extends is found as if the user had named it.
pub(crate) fn load(
    name: String,
    document: &Value,
    sources: &dyn Sources,
) -> Result<Policy, PolicyError> {
    let overlay = Overlay { top: Source::new(name, format!("{document:#}")), sources };
    Policy::load(&overlay.top.name, &overlay)
}

struct Overlay<'a> {
    top: Source,
    sources: &'a dyn Sources,
}

impl Sources for Overlay<'_> {
    fn read(&self, name: &str, from: Option<&str>) -> Result<Source, String> {
        if name == self.top.name {
            return Ok(self.top.clone());
        }
        self.sources.read(name, from.filter(|from| *from != self.top.name))
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.sources.variable(name)
    }
}
