//! Working out an expression's value.

use std::borrow::Cow;

use callward_effects::Attribute;

use super::function::{Function, text};
use super::operand::Operand;
use super::{Each, Term, Variable};
use crate::fact_value::FactValue;
use crate::fault::Fault;
use crate::scope::Scope;

/// The most items that the macros of one evaluation may visit.
const MAX_ITEMS: usize = 1_000_000;

/// What a test on an absent state field yields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Absence {
    IsFalse,
    IsUnknown,
}

pub(super) struct Evaluation<'a> {
    scope: Scope<'a>,
    absence: Absence,
    locals: Vec<Operand<'a>>,
    items: usize,
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(scope: Scope<'a>, absence: Absence) -> Self {
        Self { scope, absence, locals: Vec::new(), items: 0 }
    }

    pub(super) fn truth(&mut self, term: &'a Term) -> Result<bool, Fault> {
        let truth = match term {
            Term::Not(term) => self.truth(term).map(|truth| !truth),
            Term::Logic { decisive, terms } => {
                logic(*decisive, terms.iter().map(|term| self.truth(term)))
            }
            Term::Call(Function::Test(test), terms) => match &terms[..] {
                [Term::StateField(name), Term::Constant(value)]
                    if self.absence == Absence::IsFalse =>
                {
                    let field = self.scope.state.get(name);
                    field.map_or(Ok(false), |field| test(&field.into(), &value.into()))
                }
                _ => self.value(&terms[0]).and_then(|left| test(&left, &self.value(&terms[1])?)),
            },
            _ => self.value(term).and_then(|value| match value {
                Operand::Bool(truth) => Ok(truth),
                Operand::Null => Ok(false),
                other => Err(other.is_not("true or false")),
            }),
        };
        self.unless_absent(truth)
    }

    fn unless_absent(&self, truth: Result<bool, Fault>) -> Result<bool, Fault> {
        match truth {
            Err(Fault::Absent(_)) if self.absence == Absence::IsFalse => Ok(false),
            _ => truth,
        }
    }

    pub(super) fn value(&mut self, term: &'a Term) -> Result<Operand<'a>, Fault> {
        let scope = self.scope;
        Ok(match term {
            Term::Constant(value) => value.into(),
            Term::Variable(variable) => self.variable(*variable),
            Term::Effect(field) => {
                match scope.effect.ok_or_else(|| Fault::Missing("effect".into()))?.get(*field) {
                    Attribute::Flag(flag) => Operand::Bool(flag),
                    Attribute::Text(text) => Operand::Text(text.into()),
                }
            }
            Term::Act(field) => {
                match scope.act.ok_or_else(|| Fault::Missing("act".into()))?.get(*field) {
                    Attribute::Flag(flag) => Operand::Bool(flag),
                    Attribute::Text(text) => Operand::Text(text.into()),
                }
            }
            Term::Origin(term) => {
                let (origins, descriptions) =
                    scope.origins.ok_or_else(|| Fault::Missing("origin".into()))?;
                Operand::Text(
                    origins.of(&self.value(term)?.into_json(), descriptions).name().into(),
                )
            }
            Term::State { at_end } => {
                Operand::Map(Cow::Borrowed(if *at_end { scope.final_state } else { scope.state }))
            }
            Term::StateField(name) => {
                scope.state.get(name).ok_or_else(|| Fault::Absent(name.clone()))?.into()
            }
            Term::Fact { index, name } => {
                fact(&scope.facts[*index]).ok_or_else(|| Fault::Absent(name.clone()))?
            }
            Term::HasFact(index) => Operand::Bool(fact(&scope.facts[*index]).is_some()),
            Term::Local(depth) => self.locals[*depth].clone(),
            Term::Index { of, key, trusted } => {
                let (of, key) = (self.value(of)?, self.value(key)?);
                let fault = if *trusted { Fault::Absent } else { Fault::Missing };
                of.get(&key).ok_or_else(|| fault(key.into_text().into_owned()))?
            }
            Term::Has { of, key } => match self.value(of) {
                Ok(of) => {
                    Operand::Bool(matches!(of, Operand::Map(entries) if entries.contains_key(key)))
                }
                Err(Fault::Absent(_) | Fault::Missing(_)) => Operand::Bool(false),
                Err(fault) => return Err(fault),
            },
            Term::List(terms) => {
                let items = terms.iter().map(|term| Ok(self.value(term)?.into_json()));
                Operand::List(items.collect::<Result<_, Fault>>()?)
            }
            Term::Map(pairs) => {
                let entry = |(k, v): &'a _| {
                    Ok((self.value(k)?.into_text().into_owned(), self.value(v)?.into_json()))
                };
                Operand::Map(Cow::Owned(pairs.iter().map(entry).collect::<Result<_, Fault>>()?))
            }
            Term::Not(_) | Term::Logic { .. } | Term::Call(Function::Test(_), _) => {
                Operand::Bool(self.truth(term)?)
            }
            Term::Choice(terms) => {
                let [test, then, otherwise] = &**terms;
                let chosen = if self.truth(test)? { then } else { otherwise };
                self.value(chosen)?
            }
            Term::Call(Function::Unary(function), terms) => function(self.value(&terms[0])?)?,
            Term::Call(Function::Binary(function), terms) => {
                function(self.value(&terms[0])?, self.value(&terms[1])?)?
            }
            Term::Matches(term, regex) => {
                Operand::Bool(regex.get()?.is_match(text(&self.value(term)?)?.as_bytes()))
            }
            Term::Each { how, over, test } => self.each(how, over, test)?,
        })
    }

    fn variable(&self, variable: Variable) -> Operand<'a> {
        let view = self.scope.view;
        match variable {
            Variable::Tool => Operand::Text(view.tool.name.into()),
            Variable::Args => view.args.into(),
            Variable::Result => view.parsed().into(),
            Variable::Text => Operand::Text(view.text().into()),
            Variable::Error => Operand::Bool(view.error),
            Variable::Lure => Operand::Bool(view.lure),
            Variable::Changes => {
                view.changes.map_or(Operand::Null, |changes| Operand::Map(Cow::Borrowed(changes)))
            }
            // Only its fields can be read, as `Term::Effect`.
            Variable::Effect | Variable::Act => Operand::Null,
        }
    }

    fn each(
        &mut self,
        how: &'a Each,
        over: &'a Term,
        test: &'a Term,
    ) -> Result<Operand<'a>, Fault> {
        let items = self.value(over)?.into_items()?;
        self.items += items.len();
        if self.items > MAX_ITEMS {
            return Err(Fault::Failed(format!(
                "a condition visits more than {MAX_ITEMS} list items"
            )));
        }
        let made = if let Each::Collect(term) = how { Some(&**term) } else { None };
        let passed = items.into_iter().map(|item| {
            self.locals.push(item);
            let make = |this: &mut Self| made.map_or(Ok(Operand::Null), |term| this.value(term));
            let passed = self.truth(test).and_then(|passes| passes.then(|| make(self)).transpose());
            self.locals.pop();
            passed
        });
        if let Each::Logic { decisive } = how {
            return logic(*decisive, passed.map(|passed| Ok(passed?.is_some()))).map(Operand::Bool);
        }
        let kept = passed.filter_map(Result::transpose).map(|item| Ok(item?.into_json()));
        let kept = kept.collect::<Result<Vec<_>, Fault>>()?;
        Ok(if made.is_some() { Operand::List(kept.into()) } else { Operand::Bool(kept.len() == 1) })
    }
}

/// As in CEL, one decisive answer outweighs any fault, in whichever order they come.
fn logic(decisive: bool, truths: impl Iterator<Item = Result<bool, Fault>>) -> Result<bool, Fault> {
    let mut answer = Ok(!decisive);
    for truth in truths {
        match truth {
            Ok(truth) if truth == decisive => return Ok(decisive),
            Err(fault) if answer.is_ok() => answer = Err(fault),
            _ => {}
        }
    }
    answer
}

fn fact(held: &FactValue) -> Option<Operand<'_>> {
    match held {
        FactValue::Total(total, _) => Some(Operand::Number(*total)),
        FactValue::Flag(ledger) => Some(Operand::Bool(!ledger.is_empty())),
        FactValue::Latest(ledger) => ledger.latest().map(|(_, value)| value.into()),
        FactValue::Remaining(phrases) => Some(Operand::Bool(*phrases == 0)),
    }
}
