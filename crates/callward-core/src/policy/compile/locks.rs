//! Locked rules: the `locked` key, and keeping the system's as its own files left them.
//!
//! The system's files are first compiled alone. That says which rules they lock and what those
//! rest on, so that the full compilation can keep every later file away from it.

use std::ops::BitOrAssign;
use std::sync::Arc;
use std::{mem, ptr};

use callward_effects::Analyzer;

use super::Compiler;
use super::settings::ANALYZER_SETTINGS;
use crate::names::{Names, unknown};
use crate::policy::document::{Document, Layer, Node, Parsed};
use crate::policy::load::Sources;
use crate::rule::Duty;

/// What a part of a policy depends on, beside the event itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub(super) facts: bool,
    pub(super) state: bool,
    pub(super) origins: bool,
}

impl BitOrAssign for Needs {
    fn bitor_assign(&mut self, other: Self) {
        self.facts |= other.facts;
        self.state |= other.state;
        self.origins |= other.origins;
    }
}

/// The system's locked rules. Its rules and facts come first, so have the same places in both compilations.
#[derive(Default)]
pub(super) struct Locks {
    /// For each of the system's rules, whether it is locked.
    rules: Vec<bool>,
    /// How many facts they may read.
    facts: usize,
    pub(super) needs: Needs,
    /// Whether any of them depends on earlier events, and so on which calls failed.
    pub(super) remembers: bool,
}

/// How the system's locked rules see a call, where later files have changed how other rules do.
pub(crate) struct SystemView {
    pub(crate) analyzer: Arc<Analyzer>,
    /// The clauses that are judged by it.
    pub(crate) clauses: Vec<bool>,
    /// The facts before this index are folded by it.
    pub(crate) facts: usize,
    /// Whether origins follow it too.
    pub(crate) has_origins: bool,
}

impl Locks {
    pub(super) fn of(system: &[Document]) -> Parsed<Self> {
        if system.is_empty() {
            return Ok(Self::default());
        }
        let mut alone = Compiler { is_system_alone: true, ..Compiler::default() };
        alone.batch(system)?;
        let mut locks = Self { rules: vec![false; alone.rules.len()], ..Self::default() };
        let mut found: Vec<_> =
            (0..alone.rules.len()).filter(|&rule| alone.rules[rule].locked).collect();
        while let Some(index) = found.pop() {
            if alone.is_on[index] && !mem::replace(&mut locks.rules[index], true) {
                locks.needs |= alone.rule_needs[index];
                // A rule that is easier to keep excuses more.
                let rule = &alone.rules[index];
                found.extend(rule.excused_by.iter().chain(&rule.conflicts_with));
            }
        }
        if locks.needs.facts || locks.needs.state {
            locks.needs |= alone.shared_needs;
        }
        let Needs { facts, state, origins } = locks.needs;
        locks.facts = if facts { alone.facts.len() } else { 0 };
        let mut clauses = alone.clauses.iter().filter(|clause| locks.rules[clause.rule]);
        locks.remembers = facts
            || state
            || origins
            || clauses.any(|it| it.after.is_some() || !matches!(it.duty, Duty::Forbid(_)));
        Ok(locks)
    }

    pub(super) fn holds(&self, rule: usize) -> bool {
        self.rules.get(rule).is_some_and(|is_locked| *is_locked)
    }
}

impl<'d> Compiler<'d> {
    /// Reads a part of the policy, and says what that depends on.
    pub(super) fn noting(&mut self, read: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<Needs> {
        let (state, origins) =
            (mem::take(&mut self.reads.state), mem::take(&mut self.reads.origins));
        self.reads.facts.clear();
        read(self)?;
        let reads = &mut self.reads;
        let needs =
            Needs { facts: !reads.facts.is_empty(), state: reads.state, origins: reads.origins };
        reads.state |= state;
        reads.origins |= origins;
        Ok(needs)
    }

    /// Reads a part of the policy, with the system's values of the parameters if `is_locked`.
    pub(super) fn pinning<T>(&mut self, is_locked: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        self.parameters.is_pinned = is_locked;
        let done = read(self);
        self.parameters.is_pinned = false;
        done
    }

    /// The key `locked`, which locks rules of this file and of those before it.
    pub(super) fn read_locked(&mut self, root: Node<'d>) -> Parsed<()> {
        // Later files may have taken more of the system's packs than the system did.
        if root.document.layer == Layer::System && !self.is_system_alone {
            return Ok(());
        }
        for node in root.items_of("locked") {
            let names = Names::new([node.text()?]);
            let known = self
                .rule_nodes
                .partition_point(|it| ptr::from_ref(it.document) <= ptr::from_ref(root.document));
            let written = |rule: usize| self.rule_nodes[rule].value["id"].as_str();
            let named: Vec<_> =
                (0..known).filter(|&it| written(it).is_some_and(|id| names.contains(id))).collect();
            if named.is_empty() {
                return Err(node.error(unknown(
                    "rule",
                    node.text()?,
                    (0..known).flat_map(written),
                )));
            }
            let (permitted, others): (Vec<_>, Vec<_>) =
                named.into_iter().partition(|&rule| self.has_right(rule, node));
            permitted.into_iter().for_each(|rule| self.rules[rule].locked |= self.is_on[rule]);
            if !others.is_empty() {
                self.ignore(node, format_args!("locking {}", node.text()?));
            }
        }
        Ok(())
    }

    /// Notes that what `node` asks for does not reach the system's locked rules.
    pub(super) fn overrule(&mut self, node: Node, what: impl std::fmt::Display) {
        let file = &node.document.name;
        self.overruled.push(format!("{file}: {what} has no effect on the system's locked rules"));
    }

    /// Locks the system's locked rules, less any excuse that a later file switched on.
    pub(super) fn apply_locks(&mut self) {
        let locks = &self.locks;
        for (_, rule) in self.rules.iter_mut().enumerate().filter(|(at, _)| locks.holds(*at)) {
            rule.locked = true;
            rule.excused_by.retain(|&other| locks.holds(other));
            rule.conflicts_with.retain(|&other| locks.holds(other));
        }
        for (name, node) in self.parameters.overruled() {
            self.overrule(node, format_args!("settings.{name}"));
        }
    }

    /// The system's own view of calls, if it locks a rule and `later` files would change that view.
    pub(super) fn system_view(
        &mut self,
        system: &[Document],
        later: &[Document],
        sources: &dyn Sources,
    ) -> Parsed<Option<SystemView>> {
        if !self.locks.rules.contains(&true) {
            return Ok(None);
        }
        let mut differs = false;
        for root in later.iter().map(Document::root) {
            let settings = root.entries_of("settings")?;
            let settings = settings.filter(|(name, _)| ANALYZER_SETTINGS.contains(name));
            let tools = root.entries_of("tools")?.map(|entry| ("tools", entry));
            for (section, (name, node)) in settings.map(|entry| ("settings", entry)).chain(tools) {
                differs = true;
                // A secret that is added is guarded by the locked rules too.
                if self.is_trusted(node) && (section, name) != ("settings", "secrets") {
                    self.overrule(node, format_args!("{section}.{name}"));
                }
            }
        }
        if !differs {
            return Ok(None);
        }
        let clauses = self.clauses.iter().filter(|clause| self.is_on[clause.rule]);
        Ok(Some(SystemView {
            clauses: clauses.map(|clause| self.locks.holds(clause.rule)).collect(),
            analyzer: self.analyzer(system, sources)?,
            facts: self.locks.facts,
            has_origins: self.locks.needs.origins,
        }))
    }
}
