//! A policy: loading it, and what it is made of. Judging with one is in `monitor`.

mod compile;
mod document;
mod error;
mod example;
mod layers;
mod load;
mod locate;
mod outline;
mod slips;
mod trial;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use callward_effects::Memory;
use serde_json::Value;

pub(crate) use self::compile::{Compiled, SystemView};
use self::document::{Document, Layer, PACKS};
pub use self::error::PolicyError;
pub use self::example::Example;
pub use self::layers::Layers;
use self::load::{Gathering, PacksOnly};
pub use self::load::{Source, Sources};
use crate::Rule;
use crate::pattern::Subject;
use crate::redaction::Redactor;
use crate::rule::Clause;

const SELF_GUARD: &str = "self-guard";

/// A validated policy. It is cheap to clone, and can be shared between threads.
///
/// Every constructor fails with a [`PolicyError`] that names the file, the line and the cause.
#[derive(Clone)]
pub struct Policy {
    pub(crate) compiled: Arc<Compiled>,
}

impl Policy {
    /// The names of the built-in packs.
    pub fn packs() -> impl Iterator<Item = &'static str> {
        PACKS.iter().map(|pack| pack.name)
    }

    /// A built-in pack.
    pub fn pack(name: &str) -> Result<Self, PolicyError> {
        Self::load(name, &PacksOnly)
    }

    /// The policy in `text`, which may extend built-in packs only. Errors call it `name`.
    ///
    /// It reads no environment, so the values of `secrets.env` stay unknown: for those, use [`load`](Self::load).
    pub fn from_yaml(name: &str, text: &str) -> Result<Self, PolicyError> {
        let mut gathering = Gathering::new(&PacksOnly);
        let root = gathering.add_document(Document::parse(name, text, Layer::User)?)?;
        gathering.take(root);
        Self::compile(name, gathering, true, &PacksOnly)
    }

    /// The pack or file `name`.
    pub fn load(name: &str, sources: &dyn Sources) -> Result<Self, PolicyError> {
        Layers { user: name, ..Layers::default() }.load(sources)
    }

    /// The pack or file `user` with the file `project` on top, which can only tighten it unless `trusted`.
    pub fn layered(
        user: &str,
        project: &str,
        trusted: bool,
        sources: &dyn Sources,
    ) -> Result<Self, PolicyError> {
        Layers { user, project: Some(project), is_project_trusted: trusted, ..Layers::default() }
            .load(sources)
    }

    /// This policy with the `self-guard` pack, which keeps an agent from changing its own guard.
    pub fn guarded(&self, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let Compiled { name, documents, project_is_trusted, .. } = &*self.compiled;
        let is_guard = |document: &Document| document.is_pack && document.name == SELF_GUARD;
        // Where there is a system's policy, the guard keeps that too.
        let lowest = documents.first().map_or(Layer::User, |it| it.layer.min(Layer::User));
        let is_whole = |it: &Document| it.taken.is_none() && it.taken_by_system.is_none();
        if documents.iter().any(|it| is_guard(it) && it.layer == lowest && is_whole(it)) {
            return Ok(self.clone());
        }
        let mut gathering = Gathering::new(sources);
        gathering.add_root(SELF_GUARD, lowest)?;
        gathering.documents.extend(documents.iter().filter(|it| !is_guard(it)).cloned());
        Self::compile(name, gathering, *project_is_trusted, sources)
    }

    /// This policy with the exceptions in the policy `text`, which may lift the user's rules and the project's.
    #[doc(hidden)]
    pub fn excepted(&self, text: &str, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let Compiled { name, documents, project_is_trusted, .. } = &*self.compiled;
        let mut gathering = Gathering::new(sources);
        gathering.documents.extend_from_slice(documents);
        gathering.add_document(Document::parse("the approvals", text, Layer::Approval)?)?;
        Self::compile(name, gathering, *project_is_trusted, sources)
    }

    fn compile(
        name: &str,
        gathering: Gathering,
        trusted: bool,
        sources: &dyn Sources,
    ) -> Result<Self, PolicyError> {
        Ok(Self {
            compiled: Arc::new(compile::compile(name, gathering.documents, trusted, sources)?),
        })
    }

    /// The name or path that it was loaded by.
    pub fn name(&self) -> &str {
        &self.compiled.name
    }

    /// The files that it is made of, built-in packs aside.
    pub fn files(&self) -> &[String] {
        &self.compiled.files
    }

    /// What an untrusted project's file asked for and did not get, a line each.
    pub fn ignored(&self) -> &[String] {
        &self.compiled.ignored
    }

    /// What a file asked for that a lock overrules, or that has lost its rule, a sentence each.
    #[doc(hidden)]
    pub fn overruled(&self) -> &[String] {
        &self.compiled.overruled
    }

    /// The plain text that a customer sees in place of a reply that was stopped.
    pub fn fallback_reply(&self) -> &str {
        &self.compiled.fallback_reply
    }

    /// Its rules, inherited ones first.
    pub fn rules(&self) -> &[Rule] {
        &self.compiled.rules
    }

    /// The ids of the rules that it switches off or does not take, which are not among its rules.
    pub fn rules_off(&self) -> &[String] {
        &self.compiled.rules_off
    }

    /// Whether any rule or fact depends on the time.
    #[doc(hidden)]
    pub fn reads_time(&self) -> bool {
        self.compiled.reads.time
    }

    /// Its examples, inherited ones first.
    pub fn examples(&self) -> Result<Vec<Example>, PolicyError> {
        self.compiled.examples()
    }

    /// Compiles the regular expressions for messages, which is otherwise done when each is first needed.
    ///
    /// It starts with those that are needed last, so that another thread can be judging meanwhile.
    #[doc(hidden)]
    pub fn prepare(&self) {
        let Compiled { facts, clauses, .. } = &*self.compiled;
        let patterns =
            facts.iter().map(|fact| &fact.over).chain(clauses.iter().flat_map(Clause::patterns));
        for alternative in patterns.flat_map(|pattern| &pattern.0).rev() {
            if let Subject::Message(_, text) = &alternative.subject {
                text.prepare();
            }
        }
    }

    /// `text` without the secrets that this policy lists or that have a known format.
    pub fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.compiled.analyzer.redact(text, &Memory::default())
    }

    /// Redacts every string in `value`.
    pub fn redact_json(&self, value: &mut Value) {
        Redactor::new(&self.compiled.analyzer, &Memory::default()).json(value);
    }
}

/// Shows no more than the name, as a policy may list secrets.
impl fmt::Debug for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Policy").field(&self.name()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::{PACKS, Policy};

    #[test]
    fn every_pack_passes_the_checks_that_a_users_file_must() {
        for pack in PACKS {
            let written = Policy::from_yaml(pack.name, pack.yaml).unwrap();
            assert_eq!(written.rules().len(), Policy::pack(pack.name).unwrap().rules().len());
        }
    }
}
