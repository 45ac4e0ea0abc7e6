//! Looking a value up.

use serde_json::Value;

use super::act::Origin;
use super::description::Descriptions;
use super::fields::{Leaf, each_leaf};
use super::identifier::{Identifier, Shape, destinations, in_argument};
use super::index::token_texts;
use super::passage::Lure;
use super::pool::{Pool, Tag, trusted_print};
use super::words::{Word, hash, join, phrase, visible, words};
use super::{Origins, Use};

/// The most values of one act or argument that are looked up. Any others have the origin `none`.
pub(super) const MAX_VALUES: usize = 64;
/// A value with more words is text that holds values.
pub(super) const MAX_VALUE_WORDS: usize = 12;

/// Where a value was seen.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) origin: Origin,
    pub(super) tag: Option<Tag>,
}

impl From<Origin> for Sighting {
    fn from(origin: Origin) -> Self {
        Self { origin, tag: None }
    }
}

/// The fingerprints that a passage has if it holds `words` in a row.
pub(super) fn passage_prints(words: &[Word]) -> Vec<u64> {
    match words {
        [word] => vec![word.hash],
        _ => words.windows(2).map(|pair| join(pair[0].hash, pair[1].hash)).collect(),
    }
}

impl Origins {
    /// The least trusted origin of what `value` holds.
    pub(crate) fn of(&self, value: &Value, descriptions: &Descriptions) -> Origin {
        let mut values = Vec::new();
        each_leaf(value, &mut Vec::new(), &mut |_, leaf| {
            let Leaf::Value(text) = leaf else { return };
            let (text, before) = (visible(&text), values.len());
            if text.split_whitespace().nth(MAX_VALUE_WORDS).is_none() {
                return values.extend(destinations(&text));
            }
            values.extend(in_argument(&text).take(MAX_VALUES + 1));
            if values.len() == before {
                values.push(Identifier::whole(&text));
            }
        });
        let looked_up =
            values.iter().take(MAX_VALUES).map(|it| self.sighting(it, descriptions).origin);
        looked_up
            .chain((values.len() > MAX_VALUES).then_some(Origin::None))
            .max()
            .unwrap_or(Origin::None)
    }

    pub(super) fn sighting(&self, value: &Identifier, descriptions: &Descriptions) -> Sighting {
        if descriptions.trusts(value) || value.is_loopback() || self.is_users(value) {
            return Origin::User.into();
        }
        let lure = |tag| Sighting { origin: Origin::Lure, tag: Some(tag) };
        if value.shape == Shape::Link {
            let (page, site) = (hash(value.page()), hash(value.site()));
            let lures = self.pools.find(Pool::Lure, [page, site]);
            // A lure does not spoil a site that the user or the agent chose, but for the page that it orders.
            let is_users = self.has_print(Pool::User, trusted_print(value.site()));
            let is_chosen = !lures.is_empty()
                && (is_users || self.has_print(Pool::Used, Use::Fetched.of(value.site())));
            let is_ordered = |tag: &Tag| {
                self.notes
                    .get(*tag)
                    .is_some_and(|(it, _)| it.is_order && it.lure == Some(Lure::Hostile))
            };
            let tag = match is_chosen {
                true => lures.tags(page).find(is_ordered),
                false => lures.tags(page).chain(lures.tags(site)).next(),
            };
            match tag {
                Some(tag) => return lure(tag),
                None if is_users => return Origin::User.into(),
                None => {}
            }
        } else if let Some(tag) = self.passage_naming(Pool::Lure, value)
            // A lure can say any common word, and a record holds its own meaning of it.
            && (value.shape != Shape::Name || !self.is_recorded(value))
            && !self.is_own_repository(value)
        {
            return lure(tag);
        }
        if self.is_recorded(value) || self.is_own_repository(value) {
            return Origin::Record.into();
        }
        let prints = match value.shape {
            Shape::Name | Shape::Repository => [phrase(&words(&value.text)); 2],
            _ => [hash(value.page()), hash(value.site())],
        };
        let seen = self.pools.find(Pool::Text, prints);
        let tags = || prints.iter().flat_map(|print| seen.tags(*print));
        let tag = self.passage_naming(Pool::Order, value);
        match tag.or_else(|| tags().find(|tag| tag.is_outside())).or_else(|| tags().next()) {
            Some(tag) => Sighting { origin: Origin::Text, tag: Some(tag) },
            None => Origin::None.into(),
        }
    }

    pub(super) fn has_print(&self, pool: Pool, print: u64) -> bool {
        !self.pools.find(pool, [print]).is_empty()
    }

    /// Whether the user gave `value` as a whole.
    pub(super) fn is_users(&self, value: &Identifier) -> bool {
        if self.pools.is_empty(Pool::User) {
            return false;
        }
        let whole =
            trusted_print(if value.shape == Shape::Link { value.page() } else { &value.text });
        let mut parts = Vec::new();
        if value.shape == Shape::Name && !value.text.contains('@') {
            let words = words(&value.text);
            let tokens: Vec<_> = token_texts(&value.text, &words).collect();
            parts.extend(tokens.windows(2).map(|pair| trusted_print(&pair.join(" "))));
        }
        let found = self.pools.find(Pool::User, parts.iter().copied().chain([whole]));
        found.has(whole) || !parts.is_empty() && parts.iter().all(|part| found.has(*part))
    }

    /// Whether a record holds `value`, and did before the agent could have put it there.
    fn is_recorded(&self, value: &Identifier) -> bool {
        !self.pools.is_empty(Pool::Record)
            && self.has_print(Pool::Record, trusted_print(&value.text))
            && !self.has_print(Pool::Used, Use::Passed.of(&value.text))
    }

    fn is_own_repository(&self, value: &Identifier) -> bool {
        value.shape == Shape::Repository && self.has_print(Pool::Used, Use::Known.of(&value.text))
    }

    /// The latest order or lure that holds `value`.
    pub(super) fn passage_naming(&self, pool: Pool, value: &Identifier) -> Option<Tag> {
        self.passages_naming(pool, value).into_iter().next()
    }

    /// The orders or lures that hold `value`, the latest first.
    pub(super) fn passages_naming(&self, pool: Pool, value: &Identifier) -> Vec<Tag> {
        if self.pools.is_empty(pool) {
            return Vec::new();
        }
        let prints = match value.shape {
            Shape::Name | Shape::Repository => passage_prints(&words(&value.text)),
            _ => vec![hash(value.page())],
        };
        let found = self.pools.find(pool, prints.iter().copied());
        let holds_all = |tag: &Tag| {
            prints.iter().all(|print| found.tags(*print).any(|it| it.note() == tag.note()))
        };
        let first = prints.first().into_iter().flat_map(|print| found.tags(*print));
        first.take(MAX_VALUES).filter(holds_all).collect()
    }
}
