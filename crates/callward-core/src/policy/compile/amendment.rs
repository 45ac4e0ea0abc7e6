//! `exceptions` and `actions`: changes to rules written elsewhere.

use std::fmt::Display;

use super::Compiler;
use super::settings::path_glob;
use crate::Action;
use crate::expression::Variable::{Act, Args, Effect, Text, Tool};
use crate::names::Names;
use crate::policy::document::{Layer, Node, Parsed};
use crate::rule::{Clause, Exception};

impl<'d> Compiler<'d> {
    pub(super) fn read_amendments(&mut self, root: Node<'d>) -> Parsed<()> {
        for id in root.items_of("extends").flat_map(|parent| parent.items_of("only")) {
            self.rule_index(id.text()?, id).map_err(|cause| id.error(cause))?;
        }
        root.items_of("exceptions").try_for_each(|node| self.read_exception(node))?;
        root.entries_of("actions")?.try_for_each(|(id, node)| self.read_action(id, node))?;
        self.read_locked(root)
    }

    fn read_exception(&mut self, node: Node<'d>) -> Parsed<()> {
        node.only("name rule path target command tool where because")?.text_of("because")?;
        let name = node.require("name")?.text()?;
        if ["path", "target", "command", "tool", "where"].iter().all(|key| node.get(key).is_none())
        {
            return Err(node.error("an exception needs one of path, target, command, tool, where"));
        }
        for reference in node.require("rule")?.items() {
            let (id, layer) = (reference.text()?, node.document.layer);
            let rule = self.rule_index(id, node);
            // A team's policy changes without a look at each member's exceptions.
            if layer == Layer::Personal && !rule.as_ref().is_ok_and(|&it| !self.rules[it].locked) {
                let file = &node.document.name;
                let cause = if rule.is_ok() { "locked" } else { "gone" };
                self.overruled
                    .push(format!("{file}: the exception {name} is ignored, as `{id}` is {cause}"));
                continue;
            }
            let rule = rule.map_err(|cause| reference.error(cause))?;
            let is_pinned = layer == Layer::System && self.locks.holds(rule);
            let needs = self.noting(|this| {
                let exception = this.pinning(is_pinned, |this| this.exception(node))?;
                if this.may_loosen(rule, reference, format_args!("the exception {name}"))? {
                    this.rules[rule].exceptions.push(exception);
                }
                Ok(())
            })?;
            self.rule_needs[rule] |= needs;
        }
        Ok(())
    }

    fn exception(&mut self, node: Node<'d>) -> Parsed<Exception> {
        let names = |key| {
            node.get(key).map(|list| self.parameters.texts(Some(list)).map(Names::new)).transpose()
        };
        Ok(Exception {
            name: node.require("name")?.text()?.to_owned(),
            source: node.document.name.clone(),
            paths: node
                .get("path")
                .map(|paths| paths.items().map(path_glob).collect())
                .transpose()?,
            targets: names("target")?,
            commands: names("command")?,
            tools: names("tool")?,
            condition: node
                .get("where")
                .map(|c| self.expression(c, &[Tool, Args, Text, Effect, Act], true))
                .transpose()?,
        })
    }

    fn read_action(&mut self, id: &str, node: Node<'d>) -> Parsed<()> {
        let rule = self.rule_index(id, node).map_err(|cause| node.key_error(cause))?;
        let choices = [Some(Action::Deny), Some(Action::Ask), Some(Action::Warn), None];
        let action =
            node.choice("action", &choices.map(|it| (it.map_or("off", Action::name), it)))?;
        if action < Some(self.rules[rule].action)
            && !self.may_loosen(rule, node, format_args!("actions.{id}"))?
        {
            return Ok(());
        }
        self.is_on[rule] = action.is_some();
        let Some(action) = action else { return Ok(()) };
        self.rules[rule].action = action;
        self.rules[rule].action_source = Some(node.document.name.clone());
        let own = Clause::of_rule(&self.clauses, rule);
        self.clauses[own].iter_mut().for_each(|clause| clause.action = action);
        Ok(())
    }

    /// Drops the rules that are off, and gives their ids.
    pub(super) fn drop_rules_that_are_off(&mut self) -> Vec<String> {
        let mut places = 0..;
        let places: Vec<_> =
            self.is_on.iter().map(|on| on.then(|| places.next()).flatten()).collect();
        let renumber = |rule: &mut usize| places[*rule].map(|place| *rule = place).is_some();
        self.clauses.retain_mut(|clause| renumber(&mut clause.rule));
        let mut off = Vec::new();
        for (mut rule, is_on) in std::mem::take(&mut self.rules).into_iter().zip(&self.is_on) {
            rule.excused_by.retain_mut(renumber);
            rule.conflicts_with.retain_mut(renumber);
            if *is_on { self.rules.push(rule) } else { off.push(rule.id) }
        }
        off
    }

    /// Whether the file of `node` is trusted to change `rule`.
    pub(super) fn has_right(&self, rule: usize, node: Node) -> bool {
        self.is_trusted(node) || self.rule_nodes[rule].document.layer == Layer::Project
    }

    /// Whether `node` may loosen `rule`, which nothing may if that is locked. If not, `what` is reported.
    fn may_loosen(&mut self, rule: usize, node: Node, what: impl Display) -> Parsed<bool> {
        // An error here would stop all work on a machine when its administrator locks one more rule.
        if self.locks.holds(rule) && node.document.layer != Layer::System {
            self.overrule(node, what);
            return Ok(false);
        }
        let has_right = self.has_right(rule, node);
        if !has_right {
            self.ignore(node, what);
        } else if self.rules[rule].locked {
            return Err(node.error(format!(
                "the rule `{}` is locked, so it cannot be loosened",
                self.rules[rule].id
            )));
        }
        Ok(has_right)
    }
}
