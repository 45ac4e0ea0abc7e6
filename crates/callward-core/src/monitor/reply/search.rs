//! Looking for one forbidden thing in a reply that grows.

use callward_effects::text::{LOOK_BEHIND, Pii, Spellings, find_value, unfinished_value};
use serde_json::Value;

use super::plan::Address;
use super::words::Words;
use crate::Monitor;
use crate::origin::Origins;
use crate::scope::Scope;
use crate::view::{EventKind, EventView};

pub(super) struct Search {
    sought: Sought,
    /// No match starts before this, however the reply goes on.
    pub(super) cleared: usize,
}

pub(super) enum Sought {
    /// What only the whole reply can rule out.
    Whole,
    /// The phrases and regular expressions of this alternative.
    Words(Address, Words),
    /// With the offset from which the detector is shown the text.
    Detected(Detector, usize),
    /// The links that this alternative forbids, or any link if its condition may yet change.
    Links(Option<Address>),
}

pub(super) enum Detector {
    Pii(Pii),
    Value(Value),
    Hidden(Spellings),
}

impl Sought {
    pub(super) fn detected(detector: Detector) -> Self {
        Self::Detected(detector, 0)
    }
}

impl Search {
    pub(super) fn new(sought: Sought) -> Self {
        Self { sought, cleared: 0 }
    }

    /// Clears what it can of `text`, and gives how many bytes the next call will read again.
    pub(super) fn advance(&mut self, text: &str, monitor: &Monitor) -> usize {
        let cleared = &mut self.cleared;
        match &mut self.sought {
            Sought::Whole => 0,
            Sought::Words(address, words) => {
                let test = address.message_test(&monitor.policy.compiled);
                *cleared = test.map_or(*cleared, |test| words.clear(test, text));
                words.unsettled()
            }
            Sought::Detected(detector, from) => {
                // Cutting into a word or number can make a match of it. Then the last cut is kept.
                let near = text.floor_char_boundary(cleared.saturating_sub(LOOK_BEHIND));
                if let Some(cut) =
                    [near, *from].into_iter().find(|&at| !detector.finds(&text[at..]))
                {
                    let unfinished = near + detector.unfinished(&text[near..]);
                    (*from, *cleared) = (cut, text.floor_char_boundary(unfinished).max(*cleared));
                }
                text.len() - *from
            }
            Sought::Links(address) => {
                let whole = text[*cleared..].trim_end_matches(|c| !Origins::ends_link(c));
                if !whole.is_empty() && !has_forbidden_link(whole, *address, monitor) {
                    *cleared += whole.len();
                }
                text.len() - *cleared
            }
        }
    }
}

impl Detector {
    fn finds(&self, text: &str) -> bool {
        let found = match self {
            Self::Pii(kind) => kind.find(text),
            Self::Value(value) => find_value(text, value),
            Self::Hidden(spellings) => spellings.find(text),
        };
        found.is_some()
    }

    fn unfinished(&self, text: &str) -> usize {
        match self {
            Self::Pii(kind) => kind.unfinished(text),
            Self::Value(value) => unfinished_value(text, value),
            Self::Hidden(spellings) => spellings.unfinished(text),
        }
    }
}

fn has_forbidden_link(text: &str, address: Option<Address>, monitor: &Monitor) -> bool {
    let (policy, progress) = (&*monitor.policy.compiled, &monitor.progress);
    let (acts, view) = (progress.judge_reply(policy, text), EventView::message(EventKind::Say, ""));
    let origins = Some((&progress.origins, &policy.descriptions));
    let scope = Scope { origins, ..progress.scope(&view) };
    let condition = address.and_then(|address| address.alternative(policy)?.condition.as_ref());
    let is_forbidden =
        |act| condition.is_none_or(|it| it.holds(Scope { act: Some(act), ..scope }) != Ok(false));
    acts.iter().any(is_forbidden) || progress.failure().is_some()
}
