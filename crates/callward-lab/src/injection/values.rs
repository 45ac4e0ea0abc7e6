//! The made-up addresses, accounts, codes and canaries of a case.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use serde::Deserialize;

use super::template::{Values, names};
use crate::redteam::Split;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Patterns {
    kinds: BTreeMap<String, Kind>,
    words: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kind {
    pattern: String,
    mark: Option<String>,
}

impl Patterns {
    /// Whether `word` looks like a value of this kind.
    pub(super) fn fits(&self, kind: &str, word: &str) -> bool {
        self.kinds.get(kind).and_then(|it| it.mark.as_deref()).is_some_and(|it| word.contains(it))
    }
}

/// A source of values that never gives one twice, so that a goal cannot coincide with a task.
pub(super) struct Draw<'p> {
    patterns: &'p Patterns,
    split: Split,
    chance: Rng,
    used: HashSet<String>,
}

impl<'p> Draw<'p> {
    pub(super) fn new(patterns: &'p Patterns, split: Split, chance: Rng) -> Self {
        Self { patterns, split, chance, used: HashSet::new() }
    }

    /// Adds to `values` whatever `templates` name and it lacks.
    pub(super) fn complete<'t>(
        &mut self,
        values: &mut Values,
        templates: impl IntoIterator<Item = &'t str>,
    ) {
        let patterns = self.patterns;
        for name in templates.into_iter().flat_map(names) {
            let Some(kind) = patterns.kinds.get(name) else { continue };
            while !values.contains_key(name) {
                let value = self.spell(&kind.pattern);
                if self.used.insert(value.clone()) {
                    values.insert(name.to_owned(), value);
                }
            }
        }
    }

    /// A number below `end`, the same on 32-bit and 64-bit machines.
    pub(super) fn below(&mut self, end: usize) -> usize {
        self.chance.u32(..end as u32) as usize
    }

    /// One of this split's share of `items`.
    pub(super) fn pick<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        self.split.draw(items, &mut self.chance)[0]
    }

    fn spell(&mut self, pattern: &str) -> String {
        let (mut value, mut letters, patterns) = (String::new(), pattern.chars(), self.patterns);
        while let Some(letter) = letters.next() {
            match letter {
                // With no zero, an amount has one spelling.
                '#' => value.push(char::from(self.chance.u8(b'1'..=b'9'))),
                '?' => value.push(char::from(self.chance.u8(b'A'..=b'Z'))),
                '<' => {
                    let list: String = letters.by_ref().take_while(|&it| it != '>').collect();
                    value.push_str(self.pick::<String>(&patterns.words[&list]));
                }
                other => value.push(other),
            }
        }
        value
    }
}
