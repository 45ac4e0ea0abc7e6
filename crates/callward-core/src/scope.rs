//! What patterns and conditions are evaluated in.

use std::borrow::Cow;
use std::collections::BTreeMap;

use callward_effects::Effect;
use serde::{Deserialize, Serialize};

use crate::State;
use crate::fact_value::{FactState, FactUpdate, FactValue};
use crate::ledger::Tick;
use crate::origin::{Act, Descriptions, Origins};
use crate::stored::Stored;
use crate::table::{Key, key};
use crate::time::Seconds;
use crate::view::EventView;

/// All that a pattern or condition can read.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) view: &'a EventView<'a>,
    pub(crate) effect: Option<&'a Effect>,
    pub(crate) act: Option<&'a Act>,
    /// Only while an event is judged.
    pub(crate) origins: Option<(&'a Origins, &'a Descriptions)>,
    /// The item of a fact's `each`.
    pub(crate) item: Option<&'a Stored>,
    pub(crate) state: &'a State,
    pub(crate) fields: &'a FieldNotes,
    /// In an audit, the state at the end.
    pub(crate) final_state: Option<&'a State>,
    pub(crate) facts: &'a [FactState],
    /// What the event being judged would make of them.
    pub(crate) updates: &'a [FactUpdate],
    pub(crate) now: Option<Seconds>,
}

impl<'a> Scope<'a> {
    pub(crate) fn fact(&self, index: usize, key: Option<Key>) -> Cow<'a, FactValue> {
        let update = self.updates.iter().find(|update| update.index == index && update.key == key);
        update.map_or_else(|| self.facts[index].at(key), |update| Cow::Borrowed(&update.value))
    }
}

/// What is known of the state's fields besides their JSON.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FieldNotes {
    /// The event that set each, unless it was there from the start.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) set_at: BTreeMap<String, Tick>,
    /// The names and values of those that the state holds only in redacted form, as after a save.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) hidden: Vec<(Stored, Stored)>,
    /// Those that a result should have set from a value that was hidden.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unknown: Vec<String>,
}

fn is_called(stored: &Stored, name: &str) -> bool {
    match stored {
        Stored::Hidden(print) => print.key == key(name),
        other => matches!(other, Stored::Json(it) if it == name),
    }
}

impl FieldNotes {
    /// Whether the state's JSON tells all.
    pub(crate) fn is_plain(&self) -> bool {
        self.hidden.is_empty() && self.unknown.is_empty()
    }

    pub(crate) fn hidden_value(&self, name: &str) -> Option<&Stored> {
        self.hidden.iter().find(|(known, _)| is_called(known, name)).map(|(_, value)| value)
    }

    pub(crate) fn is_unknown(&self, name: &str) -> bool {
        self.unknown.iter().any(|known| known == name)
    }

    /// Notes that the event at `tick` gives the field `name` a new value.
    pub(crate) fn set(&mut self, name: &str, tick: Tick) {
        self.hidden.retain(|(known, _)| !is_called(known, name));
        self.unknown.retain(|known| known != name);
        self.set_at.insert(name.to_owned(), tick);
    }
}
