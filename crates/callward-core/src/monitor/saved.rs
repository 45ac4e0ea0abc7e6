//! A monitor made fit to leave the process: whole, and with fingerprints in place of its secrets.

use callward_effects::secret::is_secret_variable;
use callward_effects::text::Spellings;
use serde_json::Value;

use super::calls::Unanswered;
use super::progress::Progress;
use super::snapshot;
use crate::State;
use crate::expression::key_of;
use crate::fact_value::{FactState, FactValue};
use crate::policy::Compiled;
use crate::redaction::Redactor;
use crate::scope::{FieldNotes, Scope};
use crate::stored::{Fingerprint, HiddenArguments, Stored};
use crate::table::key;
use crate::view::EventView;

pub(super) fn save(policy: &Compiled, mut progress: Progress) -> String {
    progress.tables().into_iter().for_each(|table| table.gather());
    progress.lost = progress.failure().map(str::to_owned);
    progress.numbered_tables = 0;
    let hider = Hider { policy, redactor: Redactor::new(&policy.analyzer, &progress.memory) };
    let (mut calls, between) = (std::mem::take(&mut progress.calls), EventView::change(None));
    calls.0.iter_mut().for_each(|call| hider.call(call, progress.scope(&between)));
    progress.calls = calls;
    hider.state(&mut progress.state, &mut progress.fields);
    for (fact, FactState { value, keyed, .. }) in policy.facts.iter().zip(&mut progress.facts) {
        for value in keyed.entries_in_place().map(|(_, value)| value).chain([value]) {
            if let FactValue::Latest(ledger) = value {
                ledger.entries_mut().for_each(|entry| hider.stored(entry, fact.is_secret));
            }
        }
    }
    for (_, link) in progress.clauses.iter_mut().flat_map(|it| it.open.links.entries_in_place()) {
        link.value.label = hider.redactor.excerpt(&link.value.label);
    }
    snapshot::write(policy, &progress)
}

/// Puts a fingerprint wherever redaction would put a mark.
struct Hider<'a> {
    policy: &'a Compiled,
    redactor: Redactor<'a>,
}

impl Hider<'_> {
    fn call(&self, call: &mut Unanswered, scope: Scope) {
        if let Some(id) = &mut call.id {
            let shown = self.redactor.text(id).into_owned();
            call.id_key = call.id_key.or_else(|| (shown != *id).then(|| key(&*id)));
            *id = shown;
        }
        let mut args = call
            .hidden
            .as_ref()
            .map_or_else(|| Stored::Json(call.args.clone()), |it| it.args.clone());
        self.stored(&mut args, false);
        if !args.has_hidden() {
            return;
        }
        let worked_out = call.hidden.as_ref().map(|it| it.worked_out.clone()).unwrap_or_default();
        let mut hidden = HiddenArguments { args, worked_out };
        let view = |hidden_args| {
            let mut view = EventView::result(&call.tool, &call.args, &Value::Null, "", false);
            view.hidden_args = hidden_args;
            view
        };
        let (now, later) = (view(call.hidden.as_deref()), view(Some(&hidden)));
        let work_out = self.policy.reads.early.iter().filter_map(|term| {
            // Whatever is made from a secret, save a yes or no, may give it away.
            Some((
                term.id,
                match term
                    .work_out(Scope { view: &now, ..scope }, Scope { view: &later, ..scope })?
                {
                    Stored::Json(value) => self.wholly(&value),
                    Stored::Time(_) | Stored::Duration(_) => return None,
                    mixed => {
                        Some(mixed).filter(|it| it.leaves().iter().all(|leaf| leaf.has_hidden()))?
                    }
                },
            ))
        });
        let more: Vec<_> = work_out.collect();
        hidden.worked_out.extend(more);
        call.hidden = Some(Box::new(hidden));
        self.redactor.json(&mut call.args);
    }

    fn state(&self, state: &mut State, fields: &mut FieldNotes) {
        fields.hidden.iter_mut().for_each(|(_, value)| self.stored(value, false));
        fields.set_at.retain(|name, _| self.redactor.text(name) == name.as_str());
        let real = state.clone();
        self.redactor.entries(state);
        for (name, value) in &real {
            let entry = self.entry(name, value, state);
            if (entry.0.has_hidden() || entry.1.has_hidden()) && fields.hidden_value(name).is_none()
            {
                fields.hidden.push(entry);
            }
        }
    }

    fn stored(&self, stored: &mut Stored, is_secret: bool) {
        match stored {
            Stored::Json(real) => *stored = self.value(real, is_secret),
            Stored::List(items, _) => {
                items.iter_mut().for_each(|item| self.stored(item, is_secret))
            }
            // What was kept of a map that is hidden already is harmless under its key.
            Stored::Map(entries, whole) => {
                for (name, item) in entries {
                    let is_named = matches!(name, Stored::Json(Value::String(name)) if is_secret_variable(name));
                    self.stored(item, whole.is_none() && (is_secret || is_named));
                    self.stored(name, false);
                }
            }
            Stored::Time(_) | Stored::Duration(_) | Stored::Hidden(_) => {}
        }
    }

    fn value(&self, real: &Value, is_secret: bool) -> Stored {
        let mut shown = real.clone();
        if is_secret {
            self.redactor.secret(&mut shown)
        } else {
            self.redactor.json(&mut shown)
        }
        self.where_different(real, &shown)
    }

    fn where_different(&self, real: &Value, shown: &Value) -> Stored {
        match (real, shown) {
            _ if real == shown => Stored::Json(real.clone()),
            (Value::Array(items), Value::Array(shown)) => {
                let items =
                    items.iter().zip(shown).map(|(item, shown)| self.where_different(item, shown));
                Stored::List(items.collect(), Some(key_of(real)))
            }
            (Value::Object(entries), Value::Object(shown)) => {
                let entries = entries.iter().map(|(name, item)| self.entry(name, item, shown));
                Stored::Map(entries.collect(), Some(key_of(real)))
            }
            _ => self.wholly(real),
        }
    }

    /// An entry of a map that is redacted as `shown`.
    fn entry(&self, name: &str, item: &Value, shown: &State) -> (Stored, Stored) {
        match shown.get(name) {
            Some(shown) => (Stored::Json(name.into()), self.where_different(item, shown)),
            None => (self.wholly(&name.into()), self.value(item, is_secret_variable(name))),
        }
    }

    fn wholly(&self, real: &Value) -> Stored {
        match real {
            Value::Array(items) => Stored::List(
                items.iter().map(|item| self.wholly(item)).collect(),
                Some(key_of(real)),
            ),
            Value::Object(entries) => {
                let entries = entries
                    .iter()
                    .map(|(name, item)| (self.wholly(&name.as_str().into()), self.wholly(item)));
                Stored::Map(entries.collect(), Some(key_of(real)))
            }
            _ if real.is_null()
                || real.is_boolean()
                || *real == ""
                || real.as_f64() == Some(0.0) =>
            {
                Stored::Json(real.clone())
            }
            _ => Stored::Hidden(Fingerprint {
                is_number: real.is_number(),
                key: key_of(real),
                spellings: self.policy.reads.state_in_messages.then(|| Spellings::of(real)),
            }),
        }
    }
}
