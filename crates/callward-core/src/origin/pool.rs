//! Bounded pools of fingerprints, packed into blocks so that an event touches few records.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::table::{Key, Table};

const BLOCK: usize = 1024;
const MAX_BLOCKS: u64 = 24;
const TAG_BITS: u32 = 24;

/// Each pool forgets its own oldest block, so no flood of one kind pushes out another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pool {
    /// What the user typed or approved, and the host's state.
    User,
    /// The short fields of structured results.
    Record,
    /// The identifiers in prose.
    Text,
    /// What the agent has done with a value.
    Used,
    /// The words of outside sentences that give an order.
    Order,
    Lure,
    /// Runs of words from private results.
    Private,
}

impl Pool {
    pub(super) const ALL: [Self; 7] =
        [Self::User, Self::Record, Self::Text, Self::Used, Self::Order, Self::Lure, Self::Private];

    fn blocks(self) -> u64 {
        match self {
            Self::Private => MAX_BLOCKS,
            Self::User => 12,
            Self::Record | Self::Text | Self::Used | Self::Lure => 8,
            Self::Order => 4,
        }
    }

    /// The most that one event adds, so that it cannot push out all that came before.
    pub(super) fn room(self) -> usize {
        BLOCK * if matches!(self, Self::User | Self::Private) { 4 } else { 2 }
    }

    /// The bits of an entry that must match. The pools that grant trust spare none for a tag.
    fn mask(self) -> u64 {
        if matches!(self, Self::User | Self::Record) { u64::MAX } else { u64::MAX << TAG_BITS }
    }
}

/// The fingerprint of a value in the pools that grant trust, where an attacker would gain by a collision.
pub(super) fn trusted_print(text: &str) -> u64 {
    Sha256::digest(text).first_chunk().map_or(0, |bytes| u64::from_be_bytes(*bytes))
}

/// Where a fingerprint was seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tag(u32);

impl Tag {
    /// How many notes and how many quotes in a note can be told apart.
    pub(super) const NOTES: u32 = 1 << 19;
    pub(super) const QUOTES: usize = 1 << 4;

    pub(super) fn new(note: u32, quote: usize, is_outside: bool) -> Self {
        Self(note << 5 | (quote as u32) << 1 | u32::from(is_outside))
    }

    pub(super) fn note(self) -> u32 {
        self.0 >> 5
    }

    pub(super) fn quote(self) -> usize {
        (self.0 >> 1) as usize % Self::QUOTES
    }

    pub(super) fn is_outside(self) -> bool {
        self.0 & 1 == 1
    }

    /// The entry for `print` with this tag.
    pub(super) fn on(self, print: u64) -> u64 {
        print >> TAG_BITS << TAG_BITS | u64::from(self.0)
    }
}

/// Stored as base64 of little-endian numbers.
#[derive(Clone, Default)]
pub(crate) struct Block(Vec<u64>);

impl Serialize for Block {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<u8> = self.0.iter().flat_map(|entry| entry.to_le_bytes()).collect();
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }
}

impl<'de> Deserialize<'de> for Block {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let bytes =
            BASE64_STANDARD.decode(String::deserialize(input)?).map_err(D::Error::custom)?;
        Ok(Self(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pools {
    /// How many entries each has ever been given.
    counts: [u64; 7],
    pub(super) blocks: Table<Block>,
    /// The blocks that have been read from records, as one call looks up several values.
    #[serde(skip)]
    fetched: OnceLock<Vec<OnceLock<Arc<Block>>>>,
}

fn key(pool: Pool, block: u64) -> Key {
    Key::from(pool as u64 * MAX_BLOCKS + block % pool.blocks())
}

impl Pools {
    pub(super) fn is_empty(&self, pool: Pool) -> bool {
        self.counts[pool as usize] == 0
    }

    pub(super) fn add(&mut self, pool: Pool, entries: &[u64]) {
        if entries.is_empty() {
            return;
        }
        let entries = self.news(pool, &entries[..entries.len().min(pool.room())]);
        let mut entries = &entries[..];
        while !entries.is_empty() {
            let count = &mut self.counts[pool as usize];
            let (key, filled) = (key(pool, *count / BLOCK as u64), *count as usize % BLOCK);
            let part;
            (part, entries) = entries.split_at(entries.len().min(BLOCK - filled));
            *count = count.wrapping_add(part.len() as u64);
            self.fetched.take();
            self.blocks.keep_out_of_head();
            if filled == 0 || self.blocks.update(key, |block| block.0.extend(part)).is_none() {
                self.blocks.set(key, Block(part.to_vec()));
            }
        }
    }

    fn block(&self, key: Key) -> Option<&Block> {
        if let Some(block) = self.fetched.get().and_then(|fetched| fetched[key as usize].get()) {
            return Some(block);
        }
        match self.blocks.get(key)? {
            Cow::Borrowed(block) => Some(block),
            Cow::Owned(block) => {
                let slots = || vec![OnceLock::new(); Pool::ALL.len() * MAX_BLOCKS as usize];
                Some(self.fetched.get_or_init(slots)[key as usize].get_or_init(|| block.into()))
            }
        }
    }

    /// `entries` without repeats, and without those that the newest block has. Tags make the others differ anyway.
    fn news<'e>(&self, pool: Pool, entries: &'e [u64]) -> Cow<'e, [u64]> {
        if !matches!(pool, Pool::User | Pool::Record | Pool::Used) {
            return entries.into();
        }
        let mut news = Wanted::new(entries.to_vec(), u64::MAX);
        let count = self.counts[pool as usize];
        if let Some(newest) =
            count.checked_sub(1).and_then(|last| self.block(key(pool, last / BLOCK as u64)))
        {
            let known = Wanted::new(news.among(newest).collect(), u64::MAX);
            news.prints.retain(|entry| !known.has(*entry));
        }
        news.prints.into()
    }

    /// The entries of `pool` that match any of `prints`. It reads each block once, however many they are.
    pub(super) fn find(&self, pool: Pool, prints: impl IntoIterator<Item = u64>) -> Matches {
        let mut found = Matches { mask: pool.mask(), entries: Vec::new() };
        if self.is_empty(pool) {
            return found;
        }
        let wanted = Wanted::new(prints.into_iter().collect(), found.mask);
        let end = self.counts[pool as usize].div_ceil(BLOCK as u64);
        let blocks = (end.saturating_sub(pool.blocks())..end).filter(|_| !wanted.prints.is_empty());
        for block in blocks.filter_map(|block| self.block(key(pool, block))) {
            found.entries.extend(wanted.among(block));
        }
        found.entries.sort_by_key(|entry| entry & pool.mask());
        found
    }
}

/// Fingerprints to look for.
struct Wanted {
    /// Sorted, and each once.
    prints: Vec<u64>,
    mask: u64,
    /// A bit for the first twelve bits of each.
    sieve: [u64; 64],
}

impl Wanted {
    fn new(mut prints: Vec<u64>, mask: u64) -> Self {
        let mut sieve = [0; 64];
        for print in &mut prints {
            *print &= mask;
            sieve[(*print >> 58) as usize] |= 1 << (*print >> 52 & 63);
        }
        prints.sort_unstable();
        prints.dedup();
        Self { prints, mask, sieve }
    }

    #[inline]
    fn has(&self, entry: u64) -> bool {
        self.sieve[(entry >> 58) as usize] >> (entry >> 52 & 63) & 1 == 1
            && self.prints.binary_search(&(entry & self.mask)).is_ok()
    }

    fn among(&self, block: &Block) -> impl Iterator<Item = u64> {
        block.0.iter().copied().filter(|entry| self.has(*entry))
    }
}

/// Entries by their fingerprint, and then from old to new.
pub(super) struct Matches {
    mask: u64,
    entries: Vec<u64>,
}

impl Matches {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn has(&self, print: u64) -> bool {
        self.tags(print).next().is_some()
    }

    /// Where `print` was seen, the latest first.
    pub(super) fn tags(&self, print: u64) -> impl Iterator<Item = Tag> + '_ {
        let print = print & self.mask;
        let end = self.entries.partition_point(|entry| entry & self.mask <= print);
        let same = self.entries[..end].iter().rev().take_while(move |it| *it & self.mask == print);
        same.map(|entry| Tag((entry & ((1 << TAG_BITS) - 1)) as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_pool_forgets_its_oldest_block_and_no_other_pool_does() {
        let (mut pools, print) = (Pools::default(), |n: u64| trusted_print(&n.to_string()));
        pools.add(Pool::User, &[print(0)]);
        for start in (0..5000).step_by(100) {
            let entries: Vec<_> = (start..start + 100).map(print).collect();
            pools.add(Pool::Order, &entries);
        }
        let found = pools.find(Pool::Order, [0, 1023, 1024, 4999].map(print));
        assert_eq!([0, 1023, 1024, 4999].map(|n| found.has(print(n))), [false, false, true, true]);
        assert!(pools.find(Pool::User, [print(0)]).has(print(0)));
    }
}
