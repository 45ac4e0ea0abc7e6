//! `facts` and `state_from`.

use super::pattern::PATTERN_KEYS;
use super::{Compiler, StateFrom, claim};
use crate::fact::{Fact, Fold};
use crate::pattern::Pattern;
use crate::policy::document::{Node, Parsed};
use crate::view::EventKind;

impl<'d> Compiler<'d> {
    pub(super) fn declare_facts(&mut self, root: Node<'d>) -> Parsed<()> {
        for (name, node) in root.entries_of("facts")? {
            let taken = self.fact_names.iter().map(|(name, layer)| (name.as_str(), *layer));
            let name = claim(node, name, taken)
                .ok_or_else(|| node.key_error(format!("the fact `{name}` exists already")))?;
            self.fact_names.push((name, node.document.layer));
        }
        Ok(())
    }

    pub(super) fn read_facts(&mut self, root: Node<'d>) -> Parsed<()> {
        for (_, node) in root.entries_of("facts")? {
            node.only("sum count flag remember sequence over per case_sensitive")?;
            let (kind, what) = node.one_of("sum count flag remember sequence")?;
            if kind != "sequence" {
                node.without("case_sensitive", "goes with `sequence`")?;
            }
            let over = match kind {
                "count" | "flag" => {
                    node.without("over", "is not needed: the pattern comes first").map(|()| what)?
                }
                _ => node.require("over")?,
            };
            let over = self.pattern(over)?;
            let fold = match kind {
                "sum" => Fold::Sum(self.expression_on(what, [&over])?),
                "remember" => Fold::Remember(self.expression_on(what, [&over])?),
                "count" => Fold::Count,
                "flag" => Fold::Flag,
                _ => self.sequence(node, what, &over)?,
            };
            let per = node
                .get("per")
                .map(|per| per.choice("period", &[("turn", true), ("conversation", false)]));
            let name = self.fact_names[self.facts.len()].0.clone();
            self.facts.push(Fact { name, over, fold, per_turn: per.transpose()?.unwrap_or(false) });
        }
        Ok(())
    }

    fn sequence(&self, fact: Node, phrases: Node<'d>, over: &Pattern) -> Parsed<Fold> {
        if over.watches(EventKind::Call) || over.watches(EventKind::Change) {
            return Err(fact
                .require("over")?
                .error("a sequence is over text: `say`, `user`, `result` or `done`"));
        }
        let case_sensitive = fact.flag("case_sensitive")?;
        let spell =
            |phrase: &str| if case_sensitive { phrase.to_owned() } else { phrase.to_lowercase() };
        Ok(Fold::Sequence {
            phrases: self.parameters.texts(Some(phrases))?.into_iter().map(spell).collect(),
            case_sensitive,
        })
    }

    pub(super) fn read_state_from(&mut self, root: Node<'d>) -> Parsed<()> {
        for (field, nodes) in root.entries_of("state_from")? {
            for node in nodes.items() {
                node.only(&format!("{PATTERN_KEYS} value"))?;
                node.without(
                    "call attempt effect say user change",
                    "cannot set state: only `done` and `result` can",
                )?;
                let on = Pattern(vec![self.alternative(node)?]);
                let value = self.expression_on(node.require("value")?, [&on])?;
                if self.is_trusted(node) || !self.user_reads_state {
                    self.state_from.push(StateFrom { field: field.to_owned(), on, value });
                } else {
                    self.ignore(node, format_args!("state_from.{field}"));
                }
            }
        }
        Ok(())
    }
}
