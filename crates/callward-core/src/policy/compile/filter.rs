//! Patterns on effects that have `command`, `path` or another key that narrows them.

use callward_effects::{CommandPattern, Kind, PathGlob};

use super::Compiler;
use super::pattern::kinds;
use super::settings::path_glob;
use crate::filter::EffectFilter;
use crate::names::Names;
use crate::pattern::Subject;
use crate::policy::document::{Node, Parsed};

const FILTER_KEYS: &str = "command path branch context committed unless_passed";

impl<'d> Compiler<'d> {
    /// The subject and filter of the pattern `node`, if it has a filter.
    pub(super) fn filtered(&mut self, node: Node<'d>) -> Parsed<Option<(Subject, EffectFilter)>> {
        let has = |key| node.get(key).is_some();
        let calls = node.get("call").or(node.get("attempt"));
        if !node.has_any(FILTER_KEYS) && (calls.is_none() || !has("effect")) {
            return Ok(None);
        }
        if ["result", "done", "say", "user", "change", "act"].into_iter().any(has) {
            node.without(FILTER_KEYS, "goes with `effect`, `call` or `attempt`")?;
            node.without("effect", "goes with `call` or `attempt`")?;
        }
        if calls.is_some() {
            node.one_of("call attempt")?;
        }
        if !has("command") && !has("path") {
            node.without("except", "goes with `command` or `path` here")?;
        }
        let kinds = match node.get("effect") {
            Some(effect) => kinds(effect)?,
            None if has("path") || has("committed") => {
                vec![Kind::Read, Kind::Write, Kind::Delete, Kind::Chmod]
            }
            None => vec![Kind::Run],
        };
        let texts = |key| node.get(key).map(|list| self.parameters.texts(Some(list))).transpose();
        let owned = |texts: Vec<&str>| texts.into_iter().map(str::to_owned).collect();
        let mut filter = EffectFilter {
            tools: calls
                .map(|calls| self.parameters.texts(Some(calls)).map(Names::new))
                .transpose()?,
            is_attempt: has("attempt"),
            commands: self.commands(node.get("command"))?,
            paths: self.paths(node.get("path"))?,
            branches: texts("branch")?.map(owned),
            contexts: texts("context")?.map(owned),
            unless_passed: self.commands(node.get("unless_passed"))?.unwrap_or_default(),
            committed: has("committed").then(|| node.flag("committed")).transpose()?,
            ..EffectFilter::default()
        };
        if has("command") {
            filter.except_commands = self.commands(node.get("except"))?.unwrap_or_default();
        } else {
            filter.except_paths = self.paths(node.get("except"))?.unwrap_or_default();
        }
        self.reads.commands |=
            ["command", "branch", "context", "unless_passed"].into_iter().any(has);
        Ok(Some((Subject::Effect(kinds), filter)))
    }

    fn commands(&self, list: Option<Node<'d>>) -> Parsed<Option<Vec<CommandPattern>>> {
        let command = |item: Node| {
            // The built-in packs' are checked by their tests, which spares every start that work.
            if !item.document.is_pack {
                CommandPattern::check(item.text()?).map_err(|cause| item.error(cause))?;
            }
            Ok(CommandPattern::new(item.text()?))
        };
        list.map(|list| self.parameters.items(list)?.into_iter().map(command).collect()).transpose()
    }

    fn paths(&self, list: Option<Node<'d>>) -> Parsed<Option<Vec<PathGlob>>> {
        list.map(|list| self.parameters.items(list)?.into_iter().map(path_glob).collect())
            .transpose()
    }
}
