//! Which conversations a report has room to show.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::timeline::Timeline;

/// Room, as a number of conversations and their weight in bytes of HTML.
#[derive(Clone, Copy, Debug, Default)]
struct Room {
    count: usize,
    weight: usize,
}

/// For conversations in which nothing went wrong.
const ORDINARY: Room = Room { count: 200, weight: 2 << 20 };
/// For the first conversations in which something did.
const NOTABLE: Room = Room { count: 500, weight: 8 << 20 };
/// For later ones, so that a rule first broken late in the input is still seen.
const RARE: Room = Room { count: 300, weight: 4 << 20 };
/// How many conversations about one topic make it no longer rare.
const ENOUGH: usize = 3;

/// A conversation as a report lists it.
#[derive(Debug, Serialize)]
pub(super) struct Entry {
    pub(super) title: String,
    /// Its verdict or outcome.
    pub(super) status: String,
    pub(super) tone: Tone,
    /// What it can be filtered by, such as the rules it broke.
    pub(super) topics: Vec<String>,
    /// A few more words for its heading.
    pub(super) remark: String,
    pub(super) timeline: Timeline,
}

/// The colour of a status. Entries are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Tone {
    Bad,
    Doubt,
    Good,
}

/// An entry, and its number among all that were offered, by which the page links to it.
#[derive(Debug, Serialize)]
struct Kept {
    number: u64,
    #[serde(flatten)]
    entry: Entry,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Shelf {
    entries: Vec<Kept>,
    /// Every topic of the entries.
    topics: BTreeSet<String>,
    /// How many conversations were offered.
    total: u64,
    /// How many of those left out had something wrong.
    notable_left_out: u64,
    #[serde(skip)]
    used: [Room; 3],
    #[serde(skip)]
    by_topic: HashMap<String, usize>,
}

impl Shelf {
    /// Keeps a conversation if there is room. Only then is `entry` made, as that takes time.
    pub(super) fn offer(&mut self, notable: bool, topics: &[&str], entry: impl FnOnce() -> Entry) {
        self.total += 1;
        let is_rare = || topics.iter().any(|t| self.by_topic.get(*t).is_none_or(|n| *n < ENOUGH));
        let fits = [!notable, notable, notable && is_rare()];
        let rooms = self.used.iter_mut().zip([ORDINARY, NOTABLE, RARE]).zip(fits);
        let mut free = rooms.filter_map(|((used, room), fits)| {
            (fits && used.count < room.count && used.weight < room.weight).then_some(used)
        });
        let Some(used) = free.next() else {
            self.notable_left_out += u64::from(notable);
            return;
        };
        let entry = entry();
        used.count += 1;
        used.weight += entry.timeline.weight();
        for topic in topics.iter().filter(|_| notable) {
            *self.by_topic.entry((*topic).to_owned()).or_default() += 1;
        }
        self.topics.extend(entry.topics.iter().cloned());
        let place = self.entries.partition_point(|kept| kept.entry.tone <= entry.tone);
        self.entries.insert(place, Kept { number: self.total, entry });
    }

    /// The number and the timeline of each kept conversation, in the page's order.
    pub(super) fn timelines(&self) -> impl Iterator<Item = (u64, &Timeline)> {
        self.entries.iter().map(|kept| (kept.number, &kept.entry.timeline))
    }
}
