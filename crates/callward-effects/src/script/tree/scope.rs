//! The values of a program's names.

use std::collections::BTreeMap;

use crate::script::value::Value;

/// What each name held before the current branch first gave it a value.
pub(super) type Replaced<'s> = BTreeMap<&'s str, Option<Value<'s>>>;

#[derive(Default)]
pub(super) struct Scopes<'s> {
    /// From the outermost to the innermost.
    pub(super) frames: Vec<BTreeMap<&'s str, Value<'s>>>,
    pub(super) replaced: Replaced<'s>,
}

impl<'s> Scopes<'s> {
    pub(super) fn get(&self, name: &str) -> Option<&Value<'s>> {
        self.frames.iter().rev().find_map(|frame| frame.get(name))
    }

    /// Gives `name` a value in the innermost scope.
    pub(super) fn declare(&mut self, name: &'s str, value: Value<'s>) {
        let before = self.frames.last_mut().and_then(|frame| frame.insert(name, value));
        self.replaced.entry(name).or_insert(before);
    }

    /// Gives `name` a value in the scope that has it, or else in the outermost.
    pub(super) fn assign(&mut self, name: &'s str, value: Value<'s>) {
        let index = self.frames.iter().rposition(|frame| frame.contains_key(name)).unwrap_or(0);
        let before = self.frames.get_mut(index).and_then(|frame| frame.insert(name, value));
        self.replaced.entry(name).or_insert(before);
    }

    /// Ends a branch inside `outer`: what it assigned may also be as it was.
    pub(super) fn merge(&mut self, outer: Replaced<'s>) {
        for (name, before) in std::mem::replace(&mut self.replaced, outer) {
            self.replaced.entry(name).or_insert_with(|| before.clone());
            if let (Some(before), Some(now)) = (before, self.get(name)) {
                self.assign(name, now.clone().either(before));
            }
        }
    }
}
