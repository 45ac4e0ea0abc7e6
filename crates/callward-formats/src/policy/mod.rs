//! Policies on disk: YAML, Round 6 configurations and PI-Bench packs.

use callward_core::{Policy, PolicyError, Source, Sources};

/// The real file system and environment. Imported formats arrive translated.
pub struct Files;

impl Sources for Files {
    fn read(&self, _name: &str, _from: Option<&str>) -> Result<Source, String> {
        todo!()
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }
}

/// The pack or file called `name`.
pub fn load(name: &str) -> Result<Policy, PolicyError> {
    Policy::load(name, &Files)
}
