//! What is kept about a text besides its fingerprints: where it came from, and its passages of note.

use serde::{Deserialize, Serialize};

use super::act::Trace;
use super::cue::Cues;
use super::passage::Lure;
use super::pool::Tag;
use crate::table::{Key, Table};

/// How many of the latest notes are kept.
const KEPT: u32 = 512;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Note {
    number: u32,
    event: u64,
    source: String,
    /// The first stands for all of the text that no other does.
    pub(super) quotes: Vec<Quote>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Quote {
    /// Redacted, and cut short.
    pub(super) text: String,
    pub(super) orders: Cues,
    pub(super) is_order: bool,
    pub(super) lure: Option<Lure>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Notes {
    count: u32,
    pub(super) kept: Table<Note>,
}

impl Notes {
    /// The number that the next note will have. No note has the number 0.
    pub(super) fn next(&self) -> u32 {
        self.count % (Tag::NOTES - 1) + 1
    }

    pub(super) fn add(&mut self, event: u64, source: String, quotes: Vec<Quote>) {
        let number = self.next();
        self.count = number;
        self.kept.keep_out_of_head();
        self.kept.set(Key::from(number % KEPT), Note { number, event, source, quotes });
    }

    /// The quote that `tag` points to and where it was read, unless it has been forgotten.
    pub(super) fn get(&self, tag: Tag) -> Option<(Quote, Trace)> {
        let note = self.kept.get(Key::from(tag.note() % KEPT))?;
        let quote = note.quotes.get(tag.quote()).filter(|_| note.number == tag.note())?.clone();
        let (source, passage) = (note.source.clone(), quote.text.clone());
        Some((quote, Trace { event: note.event, source, passage }))
    }
}
