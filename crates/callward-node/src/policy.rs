//! A policy, and what can be asked of it without following a conversation.

use callward_core::{Source, Sources};
use callward_formats::policy::Files;
use callward_host::Place;
use callward_live::Step;
use napi::Result;
use napi_derive::napi;

use crate::text::{self, refusal};

/// A validated policy.
#[napi]
pub struct Policy {
    pub(crate) engine: callward_core::Policy,
}

#[napi]
impl Policy {
    /// Loads the pack or file `name`, or else `yaml` under that name.
    #[napi(constructor, catch_unwind)]
    pub fn new(name: String, yaml: Option<String>) -> Result<Self> {
        let sources = FilesAnd(yaml.map(|yaml| Source::new(&name, yaml)));
        Ok(Self { engine: callward_core::Policy::load(&name, &sources).map_err(refusal)? })
    }

    /// The name or path that it was loaded by.
    #[napi(catch_unwind)]
    pub fn name(&self) -> String {
        self.engine.name().to_owned()
    }

    /// What the user is shown in place of a reply that is stopped.
    #[napi(catch_unwind)]
    pub fn fallback_reply(&self) -> String {
        self.engine.fallback_reply().to_owned()
    }

    /// The decision on a call that is in no conversation.
    #[napi(catch_unwind)]
    pub fn check(
        &self,
        tool: String,
        arguments: String,
        cwd: String,
        disk: bool,
    ) -> Result<String> {
        let (call, place) = (text::call(tool, &arguments)?, place(cwd, disk)?);
        text::decision(&Step::alone(self.engine.check(&call, &place.host(&self.engine))))
    }

    /// `text` without the secrets that the policy lists or that have a known format.
    #[napi(catch_unwind)]
    pub fn redact(&self, text: String) -> String {
        self.engine.redact(&text).into_owned()
    }
}

pub(crate) fn place(cwd: String, disk: bool) -> Result<Place> {
    Place::new(Some(cwd.into()), None, disk).map_err(refusal)
}

/// The real files and variables, and perhaps one policy that was given as text.
struct FilesAnd(Option<Source>);

impl Sources for FilesAnd {
    fn read(&self, name: &str, from: Option<&str>) -> std::result::Result<Source, String> {
        match &self.0 {
            Some(given) if given.name == name && from.is_none() => Ok(given.clone()),
            _ => Files.read(name, from),
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        Files.variable(name)
    }
}
