//! From documents to rules that cannot be wrong.

mod amendment;
mod definition;
mod description;
mod fact;
mod filter;
mod locks;
mod parameters;
mod pattern;
mod rule;
mod settings;

use callward_effects::Analyzer;
use serde_json::Value;

use self::fact::FactDeclaration;
pub(crate) use self::locks::SystemView;
use self::locks::{Locks, Needs};
use self::parameters::Parameters;
use super::document::{Document, Layer, Node, Parsed};
use super::example::{Example, examples};
use super::load::Sources;
use crate::Rule;
use crate::expression::{DeclaredFact, DeclaredNames, Expression, Reads, Variable};
use crate::fact::Fact;
use crate::names::{Names, unknown};
use crate::origin::Descriptions;
use crate::pattern::{Pattern, Subject};
use crate::redaction::PrivateData;
use crate::rule::Clause;
use crate::view::EventKind;
use crate::watchers::{ClauseGroups, WatchList};

/// What a rule or fact of a layer is called when one below has taken its name, nearest layer first.
const PREFIXES: [(Layer, &str); 2] = [(Layer::Project, "project:"), (Layer::User, "user:")];

/// A policy as the monitor runs it.
pub(crate) struct Compiled {
    pub(crate) name: String,
    pub(crate) files: Vec<String>,
    pub(crate) ignored: Vec<String>,
    pub(crate) overruled: Vec<String>,
    pub(crate) fallback_reply: String,
    pub(crate) rules: Vec<Rule>,
    /// The ids of the rules that are switched off, or not taken.
    pub(crate) rules_off: Vec<String>,
    /// The clauses of all rules, in order.
    pub(crate) clauses: Vec<Clause>,
    /// A result is a failure if any of these holds.
    pub(crate) failed_when: Vec<Expression>,
    pub(crate) facts: Vec<Fact>,
    pub(crate) state_from: Vec<StateFrom>,
    pub(crate) reads: Reads,
    /// One for each [`EventKind`] of event.
    pub(crate) watchers: [WatchList; 5],
    pub(crate) groups: ClauseGroups,
    /// Whether any pattern is on effects, without which calls need no analysis.
    pub(crate) needs_effects: bool,
    /// The tools whose results some pattern looks at, if only to leave them out.
    pub(crate) awaited: Names,
    pub(crate) private: PrivateData,
    pub(crate) descriptions: Descriptions,
    pub(crate) analyzer: Analyzer,
    pub(crate) system_view: Option<SystemView>,
    /// The ids of the rules that the system's policy locks.
    pub(super) system_locks: Vec<String>,
    pub(super) documents: Vec<Document>,
    pub(super) project_is_trusted: bool,
}

/// The tool results that set one state field.
pub(crate) struct StateFrom {
    pub(crate) field: String,
    pub(crate) on: Pattern,
    pub(crate) value: Expression,
}

impl Compiled {
    pub(super) fn examples(&self) -> Parsed<Vec<Example>> {
        let mut all = Vec::new();
        for document in &self.documents {
            let rule_id = |id: &str| {
                let ids = self
                    .rules
                    .iter()
                    .map(Rule::id)
                    .chain(self.rules_off.iter().map(String::as_str));
                let found =
                    find(ids.clone(), id, document.layer).and_then(|at| ids.clone().nth(at));
                found.unwrap_or(id).to_owned()
            };
            // A pack's prepared form has no examples.
            let written = document
                .is_pack
                .then(|| Document::parse(&document.name, &document.text, document.layer));
            all.extend(examples(written.transpose()?.as_ref().unwrap_or(document), rule_id)?);
        }
        all.retain(|example| example.rule.as_ref().is_none_or(|id| !self.rules_off.contains(id)));
        Ok(all)
    }
}

pub(super) fn compile(
    name: &str,
    documents: Vec<Document>,
    trusted: bool,
    sources: &dyn Sources,
) -> Parsed<Compiled> {
    let above = |layer| documents.split_at(documents.partition_point(|it| it.layer <= layer));
    let ((system, later), (user, project)) = (above(Layer::System), above(Layer::User));
    let locks = Locks::of(system)?;
    let mut compiler = Compiler { project_is_trusted: trusted, locks, ..Compiler::default() };
    // The user's rules are compiled before an untrusted project's parameters are even read.
    for batch in if trusted { [&documents[..], &[]] } else { [user, project] } {
        compiler.batch(batch)?;
    }
    let analyzer = compiler.analyzer(&documents, sources)?;
    let fallback_reply = compiler.fallback_reply(&documents)?;
    let mut descriptions = compiler.descriptions(&documents)?;
    if compiler.locks.needs.origins {
        descriptions = compiler.descriptions(system)?;
    }
    let system_view = compiler.system_view(system, later, sources)?;
    let system_locks = compiler.apply_locks();
    let rules_off = compiler.drop_rules_that_are_off();
    let Compiler {
        rules, clauses, facts, state_from, failed_when, reads, ignored, overruled, ..
    } = compiler;
    let others = facts.iter().map(|fact| &fact.over).chain(state_from.iter().map(|from| &from.on));
    let subjects: Vec<&Subject> = clauses
        .iter()
        .flat_map(Clause::patterns)
        .chain(others)
        .flat_map(|p| &p.0)
        .map(|any| &any.subject)
        .collect();
    let awaited = subjects.iter().filter_map(|subject| match subject {
        Subject::Tool { names, .. } if subject.watches(EventKind::Result) => Some(names.iter()),
        _ => None,
    });
    Ok(Compiled {
        name: name.to_owned(),
        files: documents
            .iter()
            .filter(|document| !document.is_pack)
            .map(|document| document.name.clone())
            .collect(),
        watchers: EventKind::ALL.map(|kind| WatchList::of(kind, &facts, &clauses)),
        groups: ClauseGroups::of(&clauses),
        needs_effects: reads.origins
            || subjects.iter().any(|subject| matches!(subject, Subject::Effect(_))),
        awaited: Names::new(awaited.flatten()),
        private: PrivateData::of(&clauses),
        ignored,
        overruled,
        fallback_reply,
        rules,
        rules_off,
        clauses,
        facts,
        state_from,
        failed_when,
        reads,
        descriptions,
        analyzer,
        system_view,
        system_locks,
        documents,
        project_is_trusted: trusted,
    })
}

#[derive(Default)]
struct Compiler<'d> {
    project_is_trusted: bool,
    /// Whether this is the first compilation, of the system's files alone.
    is_system_alone: bool,
    locks: Locks,
    parameters: Parameters<'d>,
    /// Every fact, declared before any is compiled so that order does not matter.
    declared_facts: Vec<FactDeclaration>,
    /// The name, text and layer of each.
    definitions: Vec<(&'d str, &'d str, Layer)>,
    failed_when: Vec<Expression>,
    facts: Vec<Fact>,
    state_from: Vec<StateFrom>,
    rules: Vec<Rule>,
    /// Where each rule is written.
    rule_nodes: Vec<Node<'d>>,
    /// What each rule, with its exceptions, depends on.
    rule_needs: Vec<Needs>,
    /// What facts and state do.
    shared_needs: Needs,
    /// For each rule, whether it is in force.
    is_on: Vec<bool>,
    clauses: Vec<Clause>,
    reads: Reads,
    /// Whether the user's own rules depend on state, which an untrusted project then may not set.
    user_reads_state: bool,
    ignored: Vec<String>,
    overruled: Vec<String>,
}

impl<'d> Compiler<'d> {
    fn batch(&mut self, documents: &'d [Document]) -> Parsed<()> {
        let roots = documents.iter().map(Document::root);
        let first_rule = self.rules.len();
        self.user_reads_state = self.reads.state;
        for root in roots.clone() {
            root.text_of("description")?;
            self.read_parameters(root)?;
            self.declare_facts(root)?;
            self.read_definitions(root)?;
        }
        for root in roots.clone() {
            let is_systems = root.document.layer == Layer::System;
            let Needs { facts, state, .. } = self.locks.needs;
            let needs = self.noting(|this| {
                this.pinning(is_systems && facts, |this| this.read_facts(root))?;
                this.pinning(is_systems && state, |this| this.read_state_from(root))
            })?;
            self.shared_needs |= needs;
            self.pinning(is_systems, |this| this.read_failed_when(root))?;
            for rule in root.items_of("rules") {
                let is_locked = self.locks.holds(self.rules.len());
                let needs = self.noting(|it| it.pinning(is_locked, |it| it.read_rule(rule)))?;
                self.rule_needs.push(needs);
            }
            examples(root.document, str::to_owned)?;
        }
        self.link_rules(first_rule)?;
        roots.into_iter().try_for_each(|root| self.read_amendments(root))
    }

    fn is_trusted(&self, node: Node) -> bool {
        self.project_is_trusted || node.document.layer != Layer::Project
    }

    fn ignore(&mut self, node: Node, what: impl std::fmt::Display) {
        self.ignored.push(format!("{}: {what}", node.document.name));
    }

    /// An expression on the event `variables`. `is_late` if the event may be a result.
    fn expression(
        &mut self,
        node: Node,
        variables: &[Variable],
        is_late: bool,
    ) -> Parsed<Expression> {
        let literal =
            matches!(node.value, Value::Bool(_) | Value::Number(_)).then(|| node.value.to_string());
        let source = literal.as_deref().map_or_else(|| node.text(), Ok)?;
        self.parse(source, node, variables, is_late).map_err(|cause| node.error(cause))
    }

    /// The same for a `source` that is only a part of `node`.
    fn parse(
        &mut self,
        source: &str,
        node: Node,
        variables: &[Variable],
        is_late: bool,
    ) -> Result<Expression, String> {
        let declared = Declared {
            facts: &self.declared_facts,
            definitions: &self.definitions,
            parameters: &self.parameters,
            layer: node.document.layer,
        };
        Expression::parse(source, variables, is_late, &declared, &mut self.reads)
    }
}

/// The index of `name` among `names`, as a file of `layer` means it.
pub(super) fn find<'n>(
    mut names: impl Iterator<Item = &'n str> + Clone,
    name: &str,
    layer: Layer,
) -> Option<usize> {
    // An approval names a rule as the decision did.
    let mut prefixes = PREFIXES.iter().filter(|(of, _)| (*of..=Layer::Project).contains(&layer));
    let renamed = prefixes.find_map(|(_, prefix)| {
        names.clone().position(|known| known.strip_prefix(prefix) == Some(name))
    });
    renamed.or_else(|| names.position(|known| known == name))
}

/// The name under which `node` declares `name`, given those already `taken`.
fn claim<'n>(
    node: Node,
    name: &str,
    taken: impl Iterator<Item = (&'n str, Layer)>,
) -> Option<String> {
    let mut claimed = name.to_owned();
    let prefix = PREFIXES.iter().find(|(layer, _)| *layer == node.document.layer);
    for (known, layer) in taken {
        if known == claimed && layer == node.document.layer {
            return None;
        } else if known == claimed {
            claimed.insert_str(0, prefix?.1);
        }
    }
    Some(claimed)
}

struct Declared<'c, 'd> {
    facts: &'c [FactDeclaration],
    definitions: &'c [(&'d str, &'d str, Layer)],
    parameters: &'c Parameters<'d>,
    layer: Layer,
}

impl DeclaredNames for Declared<'_, '_> {
    fn fact(&self, name: &str) -> Result<DeclaredFact, String> {
        let names = self.facts.iter().map(|fact| fact.name.as_str());
        let index =
            find(names.clone(), name, self.layer).ok_or_else(|| unknown("fact", name, names))?;
        let FactDeclaration { has_keys, has_window, .. } = self.facts[index];
        Ok(DeclaredFact { index, has_keys, has_window })
    }

    fn definitions(&self) -> Vec<(&str, &str)> {
        // A project's come last, so go first for its own conditions, and count for no others.
        let seen =
            self.definitions.iter().rev().filter(|(.., layer)| {
                *layer == self.layer || *layer <= self.layer.min(Layer::User)
            });
        seen.map(|(name, source, _)| (*name, *source)).collect()
    }

    fn setting(&self, name: &str) -> Result<Value, String> {
        self.parameters.value(name)
    }
}
