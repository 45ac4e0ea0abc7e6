//! From documents to rules that cannot be wrong.

mod amendment;
mod definition;
mod description;
mod fact;
mod filter;
mod locks;
mod namespace;
mod parameters;
mod pattern;
mod rule;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use callward_effects::Analyzer;
use serde_json::Value;

use self::fact::FactDeclaration;
pub(crate) use self::locks::SystemView;
use self::locks::{Locks, Needs};
use self::namespace::Namespace;
use self::parameters::Parameters;
use super::document::{Document, Layer, Node, Parsed};
use super::example::{Example, examples};
use super::load::Sources;
use crate::Rule;
use crate::expression::{DeclaredFact, DeclaredNames, Expression, Reads, Variable};
use crate::fact::Fact;
use crate::message::MessageTest;
use crate::names::{Names, unknown};
use crate::origin::Descriptions;
use crate::pattern::{Pattern, Subject};
use crate::redaction::PrivateData;
use crate::rule::Clause;
use crate::view::EventKind;
use crate::watchers::{ClauseGroups, WatchList};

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
    pub(crate) analyzer: Arc<Analyzer>,
    pub(crate) system_view: Option<SystemView>,
    /// Those of all rules, whether on or off.
    rule_names: Namespace,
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
            let rule_id =
                |id: &str| self.rule_names.find(id, document).map_or(id, |(id, _)| id).to_owned();
            // A pack's prepared form has no examples.
            let written = document
                .is_pack
                .then(|| Document::parse(&document.name, &document.text, document.layer));
            all.extend(examples(written.transpose()?.as_ref().unwrap_or(document), rule_id)?);
        }
        let off = BTreeSet::from_iter(&self.rules_off);
        all.retain(|example| example.rule.as_ref().is_none_or(|id| !off.contains(id)));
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
    compiler.apply_locks();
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
    for speaker in [EventKind::User, EventKind::Say] {
        MessageTest::share_a_pass(subjects.iter().filter_map(|subject| match subject {
            Subject::Message(kind, test) if *kind == speaker => Some(&**test),
            _ => None,
        }));
    }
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
        rule_names: compiler.rule_names,
        documents,
        project_is_trusted: trusted,
    })
}

/// For each name, its text in each layer that defines it.
type Definitions<'d> = BTreeMap<&'d str, Vec<(&'d str, Layer)>>;

#[derive(Default)]
struct Compiler<'d> {
    project_is_trusted: bool,
    /// Whether this is the first compilation, of the system's files alone.
    is_system_alone: bool,
    locks: Locks,
    parameters: Parameters<'d>,
    /// Every fact, declared before any is compiled so that order does not matter.
    declared_facts: Vec<FactDeclaration>,
    fact_names: Namespace,
    rule_names: Namespace,
    /// The layers and ids of the policy's own rules to which a pack's gives way.
    kept_ids: Vec<(Layer, &'d str)>,
    definitions: Definitions<'d>,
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
        let count = roots.clone().map(|root| root.items_of("rules").count()).sum::<usize>();
        self.rules.reserve(count);
        self.clauses.reserve(count + count / 4);
        for root in roots.clone() {
            root.text_of("description")?;
            self.keep_own_ids(root);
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
        if let Some(deferred) =
            node.document.is_pack.then(|| Expression::deferred(source)).flatten()
        {
            return Ok(deferred);
        }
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
            fact_names: &self.fact_names,
            definitions: &self.definitions,
            parameters: &self.parameters,
            reader: node.document,
        };
        Expression::parse(source, variables, is_late, &declared, &mut self.reads)
    }
}

struct Declared<'c, 'd> {
    facts: &'c [FactDeclaration],
    fact_names: &'c Namespace,
    definitions: &'c Definitions<'d>,
    parameters: &'c Parameters<'d>,
    reader: &'c Document,
}

impl DeclaredNames for Declared<'_, '_> {
    fn fact(&self, name: &str) -> Result<DeclaredFact, String> {
        let names = self.facts.iter().map(|fact| fact.name.as_str());
        let found = self.fact_names.find(name, self.reader);
        let (_, index) = found.ok_or_else(|| unknown("fact", name, names))?;
        let FactDeclaration { has_keys, has_window, .. } = self.facts[index];
        Ok(DeclaredFact { index, has_keys, has_window })
    }

    fn definition(&self, name: &str) -> Option<(&str, &str)> {
        // A project's come last, so go first for its own conditions.
        let (name, texts) = self.definitions.get_key_value(name)?;
        texts
            .iter()
            .rfind(|(_, layer)| self.reader.layer.sees(*layer))
            .map(|(text, _)| (*name, *text))
    }

    fn definitions(&self) -> Vec<&str> {
        self.definitions.keys().filter_map(|name| Some(self.definition(name)?.0)).collect()
    }

    fn setting(&self, name: &str) -> Result<Value, String> {
        self.parameters.value(name, self.reader)
    }
}
