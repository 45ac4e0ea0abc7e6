//! What a policy says about its tools and about whom it trusts.

use super::act::ActKind;
use super::identifier::{Identifier, Shape};
use crate::names::{Names, ToolName};

#[derive(Debug, Default)]
pub(crate) struct Descriptions {
    pub(crate) tools: Vec<(String, Description)>,
    /// In lower case, as are `hosts`.
    pub(crate) recipients: Names,
    pub(crate) hosts: Names,
}

/// One entry under `tools`.
#[derive(Debug, Default)]
pub(crate) struct Description {
    pub(crate) does: Option<Does>,
    /// The keys that lead to each argument that names its destination.
    pub(crate) to: Vec<Vec<String>>,
    pub(crate) trusted: ResultPart,
    pub(crate) outside: ResultPart,
    pub(crate) private: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Does {
    Look,
    Act(ActKind),
}

/// A part of a tool's results.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) enum ResultPart {
    #[default]
    Nothing,
    All,
    /// What is under these keys, at any depth.
    Fields(Vec<String>),
}

impl ResultPart {
    pub(super) fn names(&self, keys: &[&str]) -> bool {
        matches!(self, Self::Fields(names) if names.iter().any(|name| keys.contains(&name.as_str())))
    }
}

impl Descriptions {
    pub(super) fn of(&self, tool: ToolName) -> Option<&Description> {
        let named = |name: &str| self.tools.iter().rfind(|(known, _)| known == name);
        named(tool.name).or_else(|| named(tool.bare())).map(|(_, description)| description)
    }

    pub(super) fn trusts(&self, value: &Identifier) -> bool {
        match value.shape {
            Shape::Link => self.hosts.contains(value.host()),
            // A wildcard must not stretch over a second address.
            _ => value.text.matches('@').count() <= 1 && self.recipients.contains(&value.text),
        }
    }
}
