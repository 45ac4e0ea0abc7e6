//! `rules`.

use callward_effects::list::is_listed;

use super::Compiler;
use super::namespace::{LATER_RULES, PACK_PREFIX};
use super::pattern::shared_variables;
use crate::expression::Variable;
use crate::identity::Identity;
use crate::names::unknown;
use crate::policy::document::{Document, Layer, Node, Parsed};
use crate::rule::{Clause, Duty};
use crate::template::Template;
use crate::{Action, Deadline, Rule};

const CLAUSE_KEYS: &str =
    "forbid require achieve when after before by every fresh same action because instead";
const RULE_KEYS: &str = "id because forbid require achieve clauses when after before by every fresh same action instead \
    locked examples excused_by conflicts_with";

fn action(node: Node) -> Parsed<Action> {
    node.choice(
        "action",
        &[Action::Deny, Action::Ask, Action::Warn].map(|action| (action.name(), action)),
    )
}

impl<'d> Compiler<'d> {
    pub(super) fn keep_own_ids(&mut self, root: Node<'d>) {
        let rules = root.items_of("rules").filter(|_| !root.document.is_pack);
        let ids = rules.filter_map(|rule| rule.value["id"].as_str());
        let kept = ids.filter(|id| is_listed(LATER_RULES, id));
        self.kept_ids.extend(kept.map(|id| (root.document.layer, id)));
    }

    pub(super) fn read_rule(&mut self, node: Node<'d>) -> Parsed<()> {
        let written = node.only(RULE_KEYS)?.require("id")?;
        if written.text()?.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(written.error("an id is one word, such as `no-refunds`"));
        }
        let gives_way = node.document.is_pack
            && self.kept_ids.contains(&(node.document.layer, written.text()?));
        let name = [if gives_way { PACK_PREFIX } else { "" }, written.text()?].concat();
        let id = self.rule_names.claim(&name, node.document.layer).ok_or_else(|| {
            written.error(
                "a rule with this id exists already; use `exceptions` or `actions` to change it",
            )
        })?;
        let first_clause = self.clauses.len();
        match node.one_of("forbid require achieve clauses")? {
            ("clauses", clauses) => {
                node.without("before by every fresh", "belongs inside one of the `clauses`")?;
                for clause in clauses.items() {
                    self.read_clause(clause.only(CLAUSE_KEYS)?, Some(node))?;
                }
            }
            _ => self.read_clause(node, None)?,
        }
        let strictest = self.clauses[first_clause..].iter().map(|clause| clause.action).max();
        let sharing = self.clauses[first_clause..].iter().filter(|it| it.because.is_none());
        let heading =
            sharing.filter_map(|it| it.templates[0].as_ref()).map(Template::with_gaps).next();
        let Document { name, layer, taken, taken_by_system, .. } = node.document;
        self.rules.push(Rule {
            source: name.clone(),
            is_systems: *layer == Layer::System
                && taken_by_system.as_ref().is_none_or(|taken| taken.contains(id.as_str())),
            action_source: None,
            id,
            because: node.require("because")?.text()?.trim().to_owned(),
            heading,
            action: strictest.ok_or_else(|| node.error("this rule has no clauses"))?,
            locked: node.flag("locked")?,
            facts: self.reads.facts.iter().copied().collect(),
            exceptions: Vec::new(),
            excused_by: Vec::new(),
            conflicts_with: Vec::new(),
        });
        let (taken, id) =
            (if self.is_system_alone { taken_by_system } else { taken }, written.text()?);
        self.is_on.push(taken.as_ref().is_none_or(|taken| taken.contains(id)));
        self.rule_nodes.push(node);
        Ok(())
    }

    /// Reads a clause, which takes what it does not say from `rule` if it is one of several.
    fn read_clause(&mut self, node: Node<'d>, rule: Option<Node<'d>>) -> Parsed<()> {
        let inherited = |key| node.get(key).or_else(|| rule?.get(key));
        let prose =
            |node: Option<Node>| node.map(|node| Ok(node.text()?.trim().to_owned())).transpose();
        let trigger =
            rule.filter(|_| node.get("when").or(node.get("after")).is_none()).unwrap_or(node);
        let mut clause = Clause {
            rule: self.rules.len(),
            identity: Identity::default(),
            when: trigger.get("when").map(|when| self.expression(when, &[], false)).transpose()?,
            after: trigger.get("after").map(|after| self.pattern(after)).transpose()?,
            same: None,
            duty: self.duty(node)?,
            action: inherited("action").map_or(Ok(Action::Deny), action)?,
            because: prose(rule.and(node.get("because")))?,
            instead: prose(inherited("instead"))?,
            templates: [None, None],
            task: Default::default(),
        };
        if let Some(same) = inherited("same") {
            node.without("every achieve", "cannot go with `same`")?;
            if clause.after.is_none() && !matches!(clause.duty, Duty::Order { .. }) {
                return Err(same.key_error(
                    "`same` ties two patterns together, so it needs `after` or `before`",
                ));
            }
            clause.same = Some(self.expression_on(same, clause.patterns())?);
        }
        // What a withheld result says must not reach the agent in the reason.
        let (mut variables, is_late) = shared_variables(clause.duty.guarded());
        variables.retain(|variable| !matches!(variable, Variable::Result | Variable::Text));
        clause.templates =
            ["because", "instead"].map(|key| self.template(inherited(key)?, &variables, is_late));
        // A bare `forbid`, which is most of a gate pack, remembers nothing.
        if clause.when.is_some()
            || clause.after.is_some()
            || !matches!(clause.duty, Duty::Forbid(_))
        {
            let parts = [
                trigger.get("when"),
                trigger.get("after"),
                node.get("forbid").or(node.get("before")),
                node.get("require").or(node.get("achieve")),
                inherited("same"),
            ];
            clause.identity = Identity::of(parts.map(|part| part.map(|part| part.value)));
        }
        self.clauses.push(clause);
        Ok(())
    }

    fn duty(&mut self, node: Node<'d>) -> Parsed<Duty> {
        let deadline =
            |by: Node| by.choice("deadline", &[("turn", Deadline::Turn), ("end", Deadline::End)]);
        Ok(match node.one_of("forbid require achieve")? {
            ("forbid", pattern) => {
                node.without("before by every fresh", "does not go with `forbid`")?;
                Duty::Forbid(self.pattern(pattern)?)
            }
            ("achieve", goal) => {
                node.without("before every fresh", "does not go with `achieve`")?;
                Duty::Achieve {
                    goal: self.expression(goal, &[], false)?,
                    by: deadline(node.require("by")?)?,
                }
            }
            (_, required) => match node.one_of("before by")? {
                ("before", before) => {
                    node.without("every", "goes with `by`")?;
                    Duty::Order {
                        required: self.pattern(required)?,
                        before: self.pattern(before)?,
                        fresh: node.flag("fresh")?,
                    }
                }
                (_, by) => {
                    node.without("fresh", "goes with `before`")?;
                    let every = node
                        .get("every")
                        .map(|every| every.choice("period", &[("turn", ())]))
                        .transpose()?;
                    Duty::Require {
                        required: self.pattern(required)?,
                        by: deadline(by)?,
                        every_turn: every.is_some(),
                    }
                }
            },
        })
    }

    /// The index of the rule called `id`, to which `node` refers.
    pub(super) fn rule_index(&self, id: &str, node: Node) -> Result<usize, String> {
        let found = self.rule_names.find(id, node.document).map(|(_, index)| index);
        found.ok_or_else(|| unknown("rule", id, self.rules.iter().map(Rule::id)))
    }

    /// Resolves the references of the rules from `first` on, now that all are known.
    pub(super) fn link_rules(&mut self, first: usize) -> Parsed<()> {
        for index in first..self.rules.len() {
            let resolve =
                |node: Node| self.rule_index(node.text()?, node).map_err(|cause| node.error(cause));
            let linked =
                |key| self.rule_nodes[index].items_of(key).map(resolve).collect::<Parsed<Vec<_>>>();
            (self.rules[index].excused_by, self.rules[index].conflicts_with) =
                (linked("excused_by")?, linked("conflicts_with")?);
        }
        Ok(())
    }
}
