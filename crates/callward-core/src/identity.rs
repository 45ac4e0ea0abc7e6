//! What a clause says, in brief, so that its state can find it again in an edited policy.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::table::key;

/// A short hash of each part of a clause that bears on its state. Its reason and action do not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// Of `when`, `after`, `forbid` or `before`, `require` or `achieve`, and `same`; 0 where there is none.
    parts: [u32; 5],
}

impl Identity {
    const REQUIRED: usize = 3;

    pub(crate) fn of(parts: [Option<&Value>; 5]) -> Self {
        Self { parts: parts.map(|part| part.map_or(0, |part| key(part.to_string()) as u32 | 1)) }
    }

    /// How many parts the two have in common. A `same` alone, which many clauses share, is no likeness.
    pub(crate) fn likeness(self, other: Self) -> usize {
        let shared = |at: &usize| self.parts[*at] != 0 && self.parts[*at] == other.parts[*at];
        match (0..=Self::REQUIRED).filter(shared).count() {
            0 => 0,
            count => 2 * count + usize::from(shared(&(Self::REQUIRED + 1))),
        }
    }

    pub(crate) fn requires_the_same(self, other: Self) -> bool {
        self.parts[Self::REQUIRED] == other.parts[Self::REQUIRED]
    }
}
