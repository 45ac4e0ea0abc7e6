//! A table that can be walked, oldest entry first, without reading more of it than is needed.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::table::{Key, Table};

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(deserialize = "V: DeserializeOwned"))]
pub(crate) struct Queue<V> {
    pub(crate) links: Table<Link<V>>,
    first: Option<Key>,
    last: Option<Key>,
    len: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Link<V> {
    pub(crate) value: V,
    previous: Option<Key>,
    next: Option<Key>,
}

impl<V> Default for Queue<V> {
    fn default() -> Self {
        Self { links: Table::default(), first: None, last: None, len: 0 }
    }
}

impl<V> Queue<V> {
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }
}

fn value_of<V: Clone>(link: Cow<'_, Link<V>>) -> Cow<'_, V> {
    match link {
        Cow::Borrowed(link) => Cow::Borrowed(&link.value),
        Cow::Owned(link) => Cow::Owned(link.value),
    }
}

impl<V: Clone + DeserializeOwned> Queue<V> {
    pub(crate) fn get(&self, key: Key) -> Option<Cow<'_, V>> {
        if self.is_empty() { None } else { self.links.get(key).map(value_of) }
    }

    /// An entry that is there already keeps its place.
    pub(crate) fn set(&mut self, key: Key, value: V) {
        let known = self.links.get(key).map(|link| (link.previous, link.next));
        let (previous, next) = known.unwrap_or((self.last, None));
        self.links.set(key, Link { value, previous, next });
        if known.is_none() {
            self.join(previous, Some(key));
            self.last = Some(key);
            self.len += 1;
        }
    }

    pub(crate) fn remove(&mut self, key: Key) {
        if let Some((previous, next)) = self.links.get(key).map(|link| (link.previous, link.next)) {
            self.links.remove(key);
            self.join(previous, next);
            self.len = self.len.saturating_sub(1);
        }
    }

    fn join(&mut self, previous: Option<Key>, next: Option<Key>) {
        match previous {
            Some(key) => _ = self.links.update(key, |link| link.next = next),
            None => self.first = next,
        }
        match next {
            Some(key) => _ = self.links.update(key, |link| link.previous = previous),
            None => self.last = previous,
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Key, Cow<'_, V>)> {
        let mut next = self.first;
        (0..self.len).map_while(move |_| {
            let (key, link) = next.zip(self.links.get(next?))?;
            next = link.next;
            Some((key, value_of(link)))
        })
    }
}
