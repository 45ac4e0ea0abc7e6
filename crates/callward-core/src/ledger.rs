//! Entries that a failing call can take back.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// An event's place in its conversation: 0 is the start, and 1 the first event.
pub(crate) type Tick = u64;

/// The latest of a series of entries. One that a call made is provisional until the call is answered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ledger<T> {
    settled: Option<(Tick, T)>,
    #[serde(default = "SmallVec::new", skip_serializing_if = "SmallVec::is_empty")]
    provisional: SmallVec<[(Tick, T); 1]>,
}

impl<T> Ledger<T> {
    pub(crate) fn enter(&mut self, tick: Tick, entry: T, provisional: bool) {
        if provisional {
            self.provisional.retain(|(earlier, _)| *earlier != tick);
            self.provisional.push((tick, entry));
        } else {
            self.provisional.clear();
            self.settled = Some((tick, entry));
        }
    }

    /// Keeps the entry of the call at `tick`, or drops it if the call failed. Says whether it had one.
    #[inline]
    pub(crate) fn settle(&mut self, tick: Tick, failed: bool) -> bool {
        let Some(at) = self.provisional.iter().rposition(|(entered, _)| *entered == tick) else {
            return false;
        };
        let entry = self.provisional.remove(at);
        if !failed {
            // Earlier entries can never be the latest again.
            self.provisional.drain(..at);
            self.settled = Some(entry);
        }
        true
    }

    pub(crate) fn latest(&self) -> Option<&(Tick, T)> {
        self.provisional.last().or(self.settled.as_ref())
    }

    pub(crate) fn latest_tick(&self) -> Option<Tick> {
        self.latest().map(|(tick, _)| *tick)
    }

    pub(crate) fn settled_tick(&self) -> Option<Tick> {
        self.settled.as_ref().map(|(tick, _)| *tick)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.latest().is_none()
    }

    pub(crate) fn provisional_ticks(&self) -> impl Iterator<Item = Tick> {
        self.provisional.iter().map(|(tick, _)| *tick)
    }

    pub(crate) fn map<U>(self, change: impl Fn(T) -> U) -> Ledger<U> {
        let entry = |(tick, entry)| (tick, change(entry));
        Ledger {
            settled: self.settled.map(entry),
            provisional: self.provisional.into_iter().map(entry).collect(),
        }
    }

    pub(crate) fn entries_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.settled.iter_mut().chain(&mut self.provisional).map(|(_, entry)| entry)
    }
}
