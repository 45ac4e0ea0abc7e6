//! The files of several owners, one on top of another.

use super::document::Layer;
use super::load::Gathering;
use super::{Policy, PolicyError, Sources};

/// The packs or files that make up the policy in force, from the bottom up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layers<'a> {
    /// The administrator's, whose locked rules no other can loosen.
    pub system: Option<&'a str>,
    /// The user's.
    pub user: &'a str,
    /// The project's.
    pub project: Option<&'a str>,
    /// Whether the project's may loosen those below it.
    pub is_project_trusted: bool,
    /// The user's own exceptions in this project.
    pub personal: Option<&'a str>,
}

impl Layers<'_> {
    /// The policy that they make.
    ///
    /// # Errors
    /// If any of them cannot be read or is not valid.
    pub fn load(&self, sources: &dyn Sources) -> Result<Policy, PolicyError> {
        let mut gathering = Gathering::new(sources);
        for (name, layer) in [
            (self.system, Layer::System),
            (Some(self.user), Layer::User),
            (self.project, Layer::Project),
            (self.personal, Layer::Personal),
        ] {
            name.map(|name| gathering.add_root(name, layer)).transpose()?;
        }
        let is_trusted = self.is_project_trusted || self.project.is_none();
        Policy::compile(self.project.unwrap_or(self.user), gathering, is_trusted, sources)
    }
}
