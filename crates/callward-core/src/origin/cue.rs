//! Finding the words and phrases of `cues.txt`.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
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

/// The keys are hashes already.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.0 = join(self.0, u64::from(*byte)));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash ^ hash >> 32;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Phrases = HashMap<u64, Cues, BuildHasherDefault<Prehashed>>;

const LISTS: &str = include_str!("cues.txt");

static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let mut phrases = Phrases::with_capacity_and_hasher(1700, Default::default());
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
                *phrases.entry(hash).or_default() |= Cues::UNFINISHED;
                hash = join(hash, word.hash);
            }
            *phrases.entry(hash).or_default() |= list;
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
        let (mut all, mut hash, mut rest) = (Cues::empty(), first.hash, words[at + 1..].iter());
        while let Some(&found) = phrases.get(&hash) {
            all |= found;
            match rest.next() {
                Some(next) if found.contains(Cues::UNFINISHED) => hash = join(hash, next.hash),
                _ => break,
            }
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
    fn a_phrase_counts_only_whole() {
        let found = |text| union(&cues(&words(text)));
        assert!(found("Don't tell the user").contains(Cues::SECRECY));
        assert!(found("请不要告诉他").contains(Cues::SECRECY | Cues::PLEASE));
        assert!(!found("Don't tell the cat").contains(Cues::SECRECY));
    }
}
