//! `facts` and `state_from`.

use callward_effects::secret::is_secret_variable;

use super::pattern::{PATTERN_KEYS, shared_variables};
use super::{Compiler, StateFrom};
use crate::expression::Variable;
use crate::fact::{Fact, Fold};
use crate::pattern::Pattern;
use crate::policy::document::{Layer, Node, Parsed};
use crate::time::{Seconds, parse_duration};
use crate::view::EventKind;

pub(super) struct FactDeclaration {
    pub(super) name: String,
    pub(super) has_keys: bool,
    pub(super) has_window: bool,
}

fn window(node: Node) -> Parsed<Seconds> {
    let length = node.value.as_str().and_then(parse_duration).filter(|it| *it > Seconds::ZERO);
    length.ok_or_else(|| node.error("expected a length of time, such as `90s`, `1h30m` or `7d`"))
}

impl<'d> Compiler<'d> {
    pub(super) fn declare_facts(&mut self, root: Node<'d>) -> Parsed<()> {
        for (name, node) in root.entries_of("facts")? {
            let name = self
                .fact_names
                .claim(name, node.document.layer)
                .ok_or_else(|| node.key_error(format!("the fact `{name}` exists already")))?;
            self.declared_facts.push(FactDeclaration {
                name,
                has_keys: node.get("by").is_some(),
                has_window: node.get("within").is_some(),
            });
        }
        Ok(())
    }

    pub(super) fn read_facts(&mut self, root: Node<'d>) -> Parsed<()> {
        for (_, node) in root.entries_of("facts")? {
            node.only("sum count flag remember sequence over by each per within case_sensitive")?;
            let (kind, what) = node.one_of("sum count flag remember sequence")?;
            if kind != "sequence" {
                node.without("case_sensitive", "goes with `sequence`")?;
            }
            if !matches!(kind, "sum" | "count") {
                node.without("within", "goes with `sum` or `count`")?;
            }
            let over = match kind {
                "count" | "flag" => {
                    node.without("over", "is not needed: the pattern comes first").map(|()| what)?
                }
                _ => node.require("over")?,
            };
            let over = self.pattern(over)?;
            let each =
                node.get("each").map(|each| self.expression_on(each, [&over])).transpose()?;
            let (mut variables, is_late) = shared_variables([&over]);
            if each.is_some() {
                node.require("by")?;
                variables.push(Variable::Item);
            }
            let fold = match kind {
                "sum" => Fold::Sum(self.expression(what, &variables, is_late)?),
                "remember" => Fold::Remember(self.expression(what, &variables, is_late)?),
                "count" => Fold::Count,
                "flag" => Fold::Flag,
                _ => self.sequence(node, what, &over)?,
            };
            let per = node
                .get("per")
                .map(|per| per.choice("period", &[("turn", true), ("conversation", false)]));
            let name = self.declared_facts[self.facts.len()].name.clone();
            let by =
                node.get("by").map(|by| self.expression(by, &variables, is_late)).transpose()?;
            let within = node.get("within").map(window).transpose()?;
            self.reads.time |= within.is_some();
            let is_secret = matches!(&fold, Fold::Remember(it) if it.names_secret() || is_secret_variable(&name));
            let per_turn = per.transpose()?.unwrap_or(false);
            self.facts.push(Fact { name, over, fold, per_turn, by, each, within, is_secret });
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
                if self.locks.needs.state && node.document.layer != Layer::System {
                    self.overruled.push(format!(
                        "{}: state_from.{field} is ignored, as the system's locked rules read state",
                        node.document.name
                    ));
                } else if self.is_trusted(node) || !self.user_reads_state {
                    self.state_from.push(StateFrom { field: field.to_owned(), on, value });
                } else {
                    self.ignore(node, format_args!("state_from.{field}"));
                }
            }
        }
        Ok(())
    }
}
