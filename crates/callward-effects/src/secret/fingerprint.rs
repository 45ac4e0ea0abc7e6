//! Recognising a secret again without keeping it.

use std::ops::Range;

use sha2::{Digest, Sha256};

/// The shortest secret that can be remembered.
pub(super) const SHORTEST: usize = 8;
/// How many secrets are remembered; the one seen longest ago makes room.
const CAPACITY: usize = 1024;
/// How much of a secret's end is hashed, which bounds the cost of testing one place.
const HASHED: usize = 48;

/// A bounded set of fingerprints of secrets. It never holds a secret.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Fingerprints {
    prints: Vec<Print>,
    /// One bit for each anchor; empty until there is a print.
    anchors: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Print {
    /// A short hash of the last eight bytes, cheap enough to compute at every place in a text.
    anchor: u16,
    length: u16,
    digest: u64,
}

fn anchor(window: u64) -> u16 {
    (window.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
}

fn shift(window: u64, byte: &u8) -> u64 {
    window << 8 | u64::from(*byte)
}

fn digest(tail: &[u8]) -> u64 {
    Sha256::new_with_prefix("callward secret").chain_update(tail).finalize().iter().fold(0, shift)
}

impl Fingerprints {
    /// Whether no secret has been seen.
    pub(crate) fn is_empty(&self) -> bool {
        self.prints.is_empty()
    }

    pub(super) fn insert(&mut self, secret: &[u8]) {
        if secret.len() >= SHORTEST {
            let tail = &secret[secret.len().saturating_sub(HASHED)..];
            self.add(Print {
                anchor: anchor(tail.iter().fold(0, shift)),
                length: u16::try_from(secret.len()).unwrap_or(u16::MAX),
                digest: digest(tail),
            });
        }
    }

    fn add(&mut self, print: Print) {
        if self.has_anchor(print.anchor) {
            self.prints.retain(|other| *other != print);
        }
        if self.prints.len() == CAPACITY {
            let oldest = self.prints.remove(0).anchor;
            if self.prints.iter().all(|other| other.anchor != oldest) {
                self.anchors[usize::from(oldest / 64)] &= !(1 << (oldest % 64));
            }
        }
        self.prints.push(print);
        self.anchors.resize((1 << u16::BITS) / 64, 0);
        self.anchors[usize::from(print.anchor / 64)] |= 1 << (print.anchor % 64);
    }

    fn has_anchor(&self, anchor: u16) -> bool {
        self.anchors
            .get(usize::from(anchor / 64))
            .is_some_and(|bits| bits >> (anchor % 64) & 1 == 1)
    }

    /// Calls `report` with each place in `text` that holds a remembered secret.
    pub(super) fn find(&self, text: &[u8], mut report: impl FnMut(Range<usize>)) {
        if self.is_empty() {
            return;
        }
        let mut window = 0;
        for (end, byte) in (1usize..).zip(text) {
            window = shift(window, byte);
            let anchor = anchor(window);
            if !self.has_anchor(anchor) {
                continue;
            }
            // Many secrets can share an ending, so each length is hashed once.
            let mut digests = [None; HASHED + 1];
            for print in self.prints.iter().filter(|print| print.anchor == anchor) {
                let length = usize::from(print.length);
                let hashed = length.min(HASHED);
                if hashed <= end
                    && *digests[hashed].get_or_insert_with(|| digest(&text[end - hashed..end]))
                        == print.digest
                {
                    report(end.saturating_sub(length)..end);
                }
            }
        }
    }
}

impl From<Fingerprints> for Vec<String> {
    fn from(set: Fingerprints) -> Self {
        let spell = |p: &Print| format!("{:04x}{:04x}{:016x}", p.anchor, p.length, p.digest);
        set.prints.iter().map(spell).collect()
    }
}

impl TryFrom<Vec<String>> for Fingerprints {
    type Error = &'static str;

    fn try_from(saved: Vec<String>) -> Result<Self, Self::Error> {
        let mut set = Self::default();
        for text in saved {
            let print = u128::from_str_radix(&text, 16).ok().map(|bits| Print {
                anchor: (bits >> 80) as u16,
                length: (bits >> 64) as u16,
                digest: bits as u64,
            });
            let valid = |print: &Print| text.len() == 24 && usize::from(print.length) >= SHORTEST;
            set.add(print.filter(valid).ok_or("a secret's fingerprint is damaged")?);
        }
        Ok(set)
    }
}
