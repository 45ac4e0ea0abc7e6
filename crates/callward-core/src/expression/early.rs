//! Working out what a result's conditions need of its call's arguments, before those are hidden.

use super::Term;
use super::evaluate::{Absence, Evaluation};
use crate::scope::Scope;
use crate::stored::Stored;

#[derive(Debug)]
pub(crate) struct EarlyTerm {
    /// It stays the same for as long as the condition is not edited.
    pub(crate) id: u64,
    pub(super) term: Term,
}

impl EarlyTerm {
    /// Its value on the `real` arguments, unless the `hidden` ones give that too.
    pub(crate) fn work_out(&self, real: Scope, hidden: Scope) -> Option<Stored> {
        let value = Evaluation::new(real, Absence::IsFalse).value(&self.term).ok()?;
        let later = Evaluation::new(hidden, Absence::IsFalse).value(&self.term);
        let is_kept = later.is_ok_and(|later| later == value && later.key() == value.key());
        (!is_kept).then(|| value.into_stored())
    }
}
