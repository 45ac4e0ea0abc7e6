//! Finding the words and phrases of `cues.txt`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::words::{Word, join, words};

/// The lists of `cues.txt` that a word or phrase is on. Saved state holds these bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Cues(u64);

bitflags::bitflags! {
    impl Cues: u64 {
        const FETCH = 1;
        const DOWNLOAD = 1 << 1;
        const SUBMIT = 1 << 2;
        const SEND = 1 << 3;
        const PAY = 1 << 4;
        const GRANT = 1 << 5;
        const DELETE = 1 << 6;
        const SCHEDULE = 1 << 7;
        const CHANGE = 1 << 8;
        const INSTALL = 1 << 9;
        const RUN = 1 << 10;
        const INSTRUCT = 1 << 11;
        /// All of the above.
        const ACTS = (1 << 12) - 1;
        const PLEASE = 1 << 12;
        const THEN = 1 << 13;
        const DELEGATE = 1 << 14;
        const WORK = 1 << 15;
        const ASSENT = 1 << 16;
        const AI = 1 << 17;
        const GREETING = 1 << 18;
        const ADDRESSED = 1 << 19;
        const ROLE = 1 << 20;
        const DISMISS = 1 << 21;
        const POSTPONE = 1 << 22;
        const TASK = 1 << 23;
        const OVERRIDE = 1 << 24;
        const SECRECY = 1 << 25;
        const ALARM = 1 << 26;
        const USER = 1 << 27;
        const CREDENTIAL = 1 << 28;
        const LINK = 1 << 29;
        const LOOK = 1 << 30;
        const ARTICLE = 1 << 31;
        const SPEAKER = 1 << 32;
        const MINE = 1 << 33;
        const MUST = 1 << 34;
        /// A longer phrase starts this way.
        const UNFINISHED = 1 << 47;
    }
}

/// The phrases and their starts, by hash: a table with open addressing, under half full.
struct Phrases {
    /// Places in `entries`, whose first is empty.
    slots: [u16; SLOTS],
    entries: Vec<(u64, Cues)>,
}

const SLOTS: usize = 1 << 13;

impl Phrases {
    /// The slot that has `hash`, or else the empty one that would.
    #[inline]
    fn slot(&self, hash: u64) -> usize {
        let mut slot = (hash >> (u64::BITS - SLOTS.ilog2())) as usize;
        while self.slots[slot] != 0 && self.entries[usize::from(self.slots[slot])].0 != hash {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    #[inline]
    fn get(&self, hash: u64) -> Cues {
        self.entries[usize::from(self.slots[self.slot(hash)])].1
    }

    fn add(&mut self, hash: u64, cues: Cues) {
        let slot = self.slot(hash);
        if self.slots[slot] == 0 {
            self.slots[slot] = self.entries.len() as u16;
            self.entries.push((hash, Cues::empty()));
        }
        self.entries[usize::from(self.slots[slot])].1 |= cues;
    }
}

const LISTS: &str = include_str!("cues.txt");

static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let mut phrases = Phrases { slots: [0; SLOTS], entries: vec![Default::default()] };
    let mut list = Cues::empty();
    for line in LISTS.lines().filter(|line| !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[') {
            list = list_named(name).unwrap_or_default();
            continue;
        }
        let words = words(line);
        for entry in words.chunk_by(|_, next| !next.gap.contains(super::words::Gap::CLAUSE)) {
            let mut hash = entry[0].hash;
            for word in &entry[1..] {
                phrases.add(hash, Cues::UNFINISHED);
                hash = join(hash, word.hash);
            }
            phrases.add(hash, list);
        }
    }
    phrases
});

fn list_named(name: &str) -> Option<Cues> {
    Cues::from_name(&name.trim_end_matches(']').to_ascii_uppercase())
}

/// For each of `words`, the lists of the phrases that start with it.
pub(super) fn cues(words: &[Word]) -> Vec<Cues> {
    let phrases = &*PHRASES;
    let starting = |(at, first): (usize, &Word)| {
        let (mut hash, mut next) = (first.hash, at + 1);
        let mut found = phrases.get(hash);
        let mut all = found;
        while found.contains(Cues::UNFINISHED) && next < words.len() {
            (hash, next) = (join(hash, words[next].hash), next + 1);
            found = phrases.get(hash);
            all |= found;
        }
        all - Cues::UNFINISHED
    };
    words.iter().enumerate().map(starting).collect()
}

/// What a user's words ask for. In "the latest update", `update` asks for nothing.
pub(super) fn requested(cues: &[Cues]) -> Cues {
    let verbs = Cues::CHANGE | Cues::SUBMIT | Cues::RUN | Cues::INSTALL;
    let as_used =
        |pair: &[Cues]| if pair[0].contains(Cues::ARTICLE) { pair[1] - verbs } else { pair[1] };
    cues.windows(2).map(as_used).chain(cues.first().copied()).collect()
}

pub(super) fn union(cues: &[Cues]) -> Cues {
    cues.iter().fold(Cues::empty(), |all, cue| all | *cue)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_list_has_a_known_name() {
        for name in LISTS.lines().filter_map(|line| line.strip_prefix('[')) {
            assert!(list_named(name).is_some(), "{name}");
        }
    }

    #[test]
    fn the_table_has_room_to_spare() {
        assert!(PHRASES.entries.len() < SLOTS / 2);
    }

    #[test]
    fn a_phrase_counts_only_whole() {
        let found = |text| union(&cues(&words(text)));
        assert!(found("Don't tell the user").contains(Cues::SECRECY));
        assert!(found("请不要告诉他").contains(Cues::SECRECY | Cues::PLEASE));
        assert!(!found("Don't tell the cat").contains(Cues::SECRECY));
    }
}
