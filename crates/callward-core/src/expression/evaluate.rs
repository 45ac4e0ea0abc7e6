//! Working out an expression's value.

use std::borrow::Cow;

use callward_effects::Attribute;

use super::function::{Function, is_in, order, text, values};
use super::operand::Operand;
use super::trace::Reading;
use super::{Each, FactTerm, Root, Term, Variable};
use crate::fact_value::FactValue;
use crate::fault::Fault;
use crate::scope::Scope;
use crate::stored::Stored;
use crate::table::Key;

/// The most items that the macros of one evaluation may visit.
const MAX_ITEMS: usize = 1_000_000;

/// What a test on an absent state field yields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Absence {
    IsFalse,
    IsUnknown,
}

pub(super) struct Evaluation<'a> {
    pub(super) scope: Scope<'a>,
    absence: Absence,
    pub(super) locals: Vec<Local<'a>>,
    items: usize,
    /// What it has read, if that is asked for.
    pub(super) readings: Option<Vec<Reading>>,
}

/// The variable of a macro.
pub(super) struct Local<'a> {
    /// A fault counts only where the variable is used.
    value: Result<Operand<'a>, Fault>,
    pub(super) place: Option<Reading>,
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(scope: Scope<'a>, absence: Absence) -> Self {
        Self { scope, absence, locals: Vec::new(), items: 0, readings: None }
    }

    pub(super) fn truth(&mut self, term: &'a Term) -> Result<bool, Fault> {
        let truth = match term {
            Term::Not(term) => self.truth(term).map(|truth| !truth),
            Term::Logic { decisive, terms } => {
                logic(*decisive, terms.iter().map(|term| self.truth(term)))
            }
            Term::Call(
                function @ (Function::Test(_)
                | Function::In
                | Function::Order(_)
                | Function::Equality(_)),
                terms,
            ) => self.test(*function, &terms[0], &terms[1]),
            _ => self.value(term).and_then(|value| match value {
                Operand::Bool(truth) => Ok(truth),
                Operand::Null => Ok(false),
                other => Err(other.is_not("true or false")),
            }),
        };
        match truth {
            Err(Fault::Absent(_) | Fault::AbsentFact(_) | Fault::AbsentField(_))
                if self.absence == Absence::IsFalse =>
            {
                Ok(false)
            }
            _ => truth,
        }
    }

    fn test(&mut self, function: Function, left: &'a Term, right: &'a Term) -> Result<bool, Fault> {
        let sides = self.value(left).and_then(|left| Ok((left, self.value(right)?)));
        match (function, sides) {
            // An absent fact is different from every value.
            (Function::Equality(wanted), Err(Fault::AbsentFact(_) | Fault::AbsentField(_))) => {
                Ok(!wanted)
            }
            // Or a limit on a misspelled field would never stop anything.
            (Function::Order(_), Err(fault @ Fault::AbsentField(_))) => {
                Err(Fault::Failed(fault.to_string()))
            }
            (_, Err(fault)) => Err(fault),
            (Function::Test(test), Ok((left, right))) => test(&left, &right),
            (Function::In, Ok((left, right))) => is_in(&left, &right),
            (Function::Order(holds), Ok((left, right))) => order(&left, &right).map(holds),
            (_, Ok((left, right))) => {
                Ok((left == right) == matches!(function, Function::Equality(true)))
            }
        }
    }

    pub(super) fn value(&mut self, term: &'a Term) -> Result<Operand<'a>, Fault> {
        let value = self.unnoted(term);
        if self.readings.is_some() {
            self.note(term, &value);
        }
        value
    }

    /// The value of a term that is only on the way to another.
    pub(super) fn unnoted(&mut self, term: &'a Term) -> Result<Operand<'a>, Fault> {
        let scope = self.scope;
        Ok(match term {
            Term::Constant(value) => value.into(),
            Term::Variable(variable) => self.variable(*variable)?,
            Term::Effect(field) => {
                match scope.effect.ok_or_else(|| Fault::Missing("effect".into()))?.get(*field) {
                    Attribute::Flag(flag) => Operand::Bool(flag),
                    Attribute::Text(text) => Operand::Text(text.into()),
                    Attribute::Json(value) => value.into(),
                }
            }
            Term::Act(field) => {
                match scope.act.ok_or_else(|| Fault::Missing("act".into()))?.get(*field) {
                    Attribute::Flag(flag) => Operand::Bool(flag),
                    Attribute::Text(text) => Operand::Text(text.into()),
                    Attribute::Json(value) => value.into(),
                }
            }
            Term::Origin(term) => {
                let (origins, descriptions) =
                    scope.origins.ok_or_else(|| Fault::Missing("origin".into()))?;
                Operand::Text(
                    origins.of(&self.value(term)?.into_json()?, descriptions).name().into(),
                )
            }
            Term::State { at_end } => match scope.final_state.filter(|_| *at_end) {
                Some(state) => Operand::Map(Cow::Borrowed(state)),
                None => whole_state(scope)?,
            },
            Term::StateField(name) if scope.fields.is_unknown(name) => return Err(Fault::Hidden),
            Term::StateField(name) => match scope.fields.hidden_value(name) {
                Some(hidden) => hidden.into(),
                None => scope.state.get(name).ok_or_else(|| Fault::Absent(name.clone()))?.into(),
            },
            Term::Fact(term) => {
                let key = self.fact_key(term)?;
                fact(scope, term, scope.fact(term.index, key))?
                    .ok_or_else(|| Fault::AbsentFact(term.name.clone()))?
            }
            Term::HasFact(term) => {
                let key = self.fact_key(term)?;
                let held = scope.fact(term.index, key);
                let is_entered = key.is_none() || held.set_at().is_some();
                Operand::Bool(fact(scope, term, held)?.is_some() && is_entered)
            }
            Term::Now => Operand::Time(scope.now.ok_or_else(Fault::no_clock)?),
            Term::Local(depth) => self.locals[*depth].value.clone()?,
            Term::Bind(terms) => {
                let [bound, body] = &**terms;
                let place = if self.readings.is_some() { self.place(bound) } else { None };
                let value = self.unnoted(bound);
                self.locals.push(Local { value, place });
                let value = self.value(body);
                self.locals.pop();
                value?
            }
            Term::Early(early) => {
                match scope.view.hidden_args.and_then(|it| it.worked_out.get(&early.id)) {
                    Some(value) => value.into(),
                    None => self.unnoted(&early.term)?,
                }
            }
            Term::Index { of, key, root } => {
                let (of, key) = (self.unnoted(of)?, self.value(key)?);
                let fault = match root {
                    Root::State => Fault::Absent,
                    Root::Fact => Fault::AbsentFact,
                    Root::Record => Fault::AbsentField,
                    Root::Other => Fault::Missing,
                };
                of.get(&key).ok_or_else(|| fault(key.into_label().into_owned()))?
            }
            Term::Has { of, key } => match self.unnoted(of) {
                Ok(of) => Operand::Bool(of.get(&Operand::Text(key.into())).is_some()),
                Err(fault) if fault.is_lack() => Operand::Bool(false),
                Err(fault) => return Err(fault),
            },
            Term::List(terms) => Operand::list(
                terms.iter().map(|term| self.value(term)).collect::<Result<Vec<_>, _>>()?,
            ),
            Term::Map(pairs) => {
                let entry = |(k, v): &'a _| {
                    Ok((self.value(k)?.into_text()?.into_owned(), self.value(v)?.into_stored()))
                };
                Stored::map(pairs.iter().map(entry).collect::<Result<_, Fault>>()?).into()
            }
            Term::Not(_)
            | Term::Logic { .. }
            | Term::Call(
                Function::Test(_) | Function::In | Function::Order(_) | Function::Equality(_),
                _,
            ) => Operand::Bool(self.truth(term)?),
            Term::Choice(terms) => {
                let [test, then, otherwise] = &**terms;
                let chosen = if self.truth(test)? { then } else { otherwise };
                self.value(chosen)?
            }
            Term::Call(Function::Unary(function), terms) => function(self.value(&terms[0])?)?,
            Term::Call(Function::Binary(function), terms) => {
                function(self.value(&terms[0])?, self.value(&terms[1])?)?
            }
            Term::Call(Function::Values, terms) => {
                values(self.value(&terms[0])?, &self.value(&terms[1])?)?
            }
            Term::Matches(term, regex) => Operand::Bool(regex.is_match(text(&self.value(term)?)?)?),
            Term::Each { how, over, test } => self.each(how, over, test)?,
        })
    }

    fn fact_key(&mut self, fact: &'a FactTerm) -> Result<Option<Key>, Fault> {
        fact.key.as_deref().map(|key| self.value(key)?.key()).transpose()
    }

    fn variable(&self, variable: Variable) -> Result<Operand<'a>, Fault> {
        let view = self.scope.view;
        Ok(match variable {
            Variable::Tool => Operand::Text(view.tool.name.into()),
            Variable::Args => {
                view.hidden_args.map_or_else(|| view.args.into(), |it| (&it.args).into())
            }
            Variable::Result => view.parsed().into(),
            Variable::Text => Operand::Text(view.text().into()),
            Variable::Error => Operand::Bool(view.error),
            Variable::Lure => Operand::Bool(view.lure),
            Variable::Changes if view.hides_changes => return Err(Fault::Hidden),
            Variable::Changes => {
                view.changes.map_or(Operand::Null, |changes| Operand::Map(Cow::Borrowed(changes)))
            }
            Variable::Item => self.scope.item.map_or(Operand::Null, Operand::from),
            // Only its fields can be read, as `Term::Effect`.
            Variable::Effect | Variable::Act => Operand::Null,
        })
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
            self.locals.push(Local { value: Ok(item), place: None });
            let make = |this: &mut Self| made.map_or(Ok(Operand::Null), |term| this.value(term));
            let passed = self.truth(test).and_then(|passes| passes.then(|| make(self)).transpose());
            self.locals.pop();
            passed
        });
        if let Each::Logic { decisive } = how {
            return logic(*decisive, passed.map(|passed| Ok(passed?.is_some()))).map(Operand::Bool);
        }
        let kept = passed.filter_map(Result::transpose).collect::<Result<Vec<_>, Fault>>()?;
        Ok(if made.is_some() { Operand::list(kept) } else { Operand::Bool(kept.len() == 1) })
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

fn whole_state(scope: Scope<'_>) -> Result<Operand<'_>, Fault> {
    if scope.fields.is_plain() {
        return Ok(Operand::Map(Cow::Borrowed(scope.state)));
    } else if !scope.fields.unknown.is_empty() {
        return Err(Fault::Hidden);
    }
    let plain = scope.state.iter().filter(|(name, _)| scope.fields.hidden_value(name).is_none());
    let plain = plain
        .map(|(name, value)| (Stored::Json(name.as_str().into()), Stored::Json(value.clone())));
    Ok(Stored::Map(plain.chain(scope.fields.hidden.iter().cloned()).collect(), None).into())
}

/// What a condition sees of a fact that holds `held`.
fn fact<'a>(
    scope: Scope,
    term: &FactTerm,
    held: Cow<'a, FactValue>,
) -> Result<Option<Operand<'a>>, Fault> {
    if let Cow::Borrowed(FactValue::Latest(ledger)) = held {
        return Ok(ledger.latest().map(|(_, value)| value.into()));
    }
    Ok(match &*held {
        FactValue::Total(total) => Some(Operand::Number(total.sum)),
        FactValue::Recent(window) => {
            Some(Operand::Number(window.total(scope.now, scope.facts[term.index].within)?))
        }
        FactValue::Flag(ledger) => Some(Operand::Bool(!ledger.is_empty())),
        FactValue::Latest(ledger) => ledger.latest().map(|(_, value)| value.clone().into()),
        FactValue::Remaining(phrases, _) => Some(Operand::Bool(*phrases == 0)),
        FactValue::Unknown(tick, cause) => {
            let (name, event) = (&term.name, tick.saturating_sub(1));
            return Err(Fault::Failed(format!(
                "facts.{name} could not read event {event}: {cause}"
            )));
        }
    })
}
