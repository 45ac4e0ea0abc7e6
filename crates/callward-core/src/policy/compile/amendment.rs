//! `exceptions` and `actions`: changes to rules written elsewhere.

use super::Compiler;
use super::settings::path_glob;
use crate::Action;
use crate::expression::Variable::{Act, Args, Effect, Text, Tool};
use crate::names::Names;
use crate::policy::document::{Layer, Node, Parsed};
use crate::rule::Exception;

impl<'d> Compiler<'d> {
    pub(super) fn read_amendments(&mut self, root: Node<'d>) -> Parsed<()> {
        for id in root.items_of("extends").flat_map(|parent| parent.items_of("only")) {
            self.rule_index(id.text()?, id).map_err(|cause| id.error(cause))?;
        }
        root.items_of("exceptions").try_for_each(|node| self.read_exception(node))?;
        root.entries_of("actions")?.try_for_each(|(id, node)| self.read_action(id, node))
    }

    fn read_exception(&mut self, node: Node<'d>) -> Parsed<()> {
        node.only("name rule path target command tool where because")?.text_of("because")?;
        let name = node.require("name")?.text()?;
        if ["path", "target", "command", "tool", "where"].iter().all(|key| node.get(key).is_none())
        {
            return Err(node.error("an exception needs one of path, target, command, tool, where"));
        }
        for reference in node.require("rule")?.items() {
            let rule =
                self.rule_index(reference.text()?, node).map_err(|cause| reference.error(cause))?;
            let names = |key| {
                node.get(key)
                    .map(|list| self.parameters.texts(Some(list)).map(Names::new))
                    .transpose()
            };
            let exception = Exception {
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
            };
            if self.may_loosen(rule, reference)? {
                self.rules[rule].exceptions.push(exception);
            } else {
                self.ignore(node, format_args!("the exception {name}"));
            }
        }
        Ok(())
    }

    fn read_action(&mut self, id: &str, node: Node<'d>) -> Parsed<()> {
        let rule = self.rule_index(id, node).map_err(|cause| node.key_error(cause))?;
        let choices = [Some(Action::Deny), Some(Action::Ask), Some(Action::Warn), None];
        let action =
            node.choice("action", &choices.map(|it| (it.map_or("off", Action::name), it)))?;
        if action < Some(self.rules[rule].action) && !self.may_loosen(rule, node)? {
            self.ignore(node, format_args!("actions.{id}"));
            return Ok(());
        }
        self.is_on[rule] = action.is_some();
        let Some(action) = action else { return Ok(()) };
        self.rules[rule].action = action;
        self.clauses
            .iter_mut()
            .filter(|clause| clause.rule == rule)
            .for_each(|clause| clause.action = action);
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

    /// Whether the file of `node` has the right to loosen `rule`. Nobody has, if the rule is locked.
    fn may_loosen(&self, rule: usize, node: Node) -> Parsed<bool> {
        let has_right =
            self.is_trusted(node) || self.rule_nodes[rule].document.layer == Layer::Project;
        if has_right && self.rules[rule].locked {
            return Err(node.error(format!(
                "the rule `{}` is locked, so it cannot be loosened",
                self.rules[rule].id
            )));
        }
        Ok(has_right)
    }
}
