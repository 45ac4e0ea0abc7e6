//! What the proxy waits for, in bounded memory.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Past this many, the oldest is forgotten.
const LIMIT: usize = 4096;

/// The latest items of one kind, shared between threads.
pub(super) struct Recent<T>(Mutex<VecDeque<T>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Recent<T> {
    pub(super) fn push(&self, item: T) {
        let mut items = self.items();
        if items.len() == LIMIT {
            items.pop_front();
        }
        items.push_back(item);
    }

    /// Removes and gives the newest item that is wanted.
    pub(super) fn take(&self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let mut items = self.items();
        let index = items.iter().rposition(is_wanted)?;
        items.remove(index)
    }

    /// What `pick` gives for the newest item for which it gives anything.
    pub(super) fn find<U>(&self, pick: impl Fn(&T) -> Option<U>) -> Option<U> {
        self.items().iter().rev().find_map(pick)
    }

    /// All that `pick` gives.
    pub(super) fn all<U>(&self, pick: impl Fn(&T) -> Option<U>) -> Vec<U> {
        self.items().iter().filter_map(pick).collect()
    }

    fn items(&self) -> MutexGuard<'_, VecDeque<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
