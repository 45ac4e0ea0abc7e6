//! Finding long runs of one class of byte, without looking at every byte.

use std::ops::Range;

/// A set of bytes.
pub(crate) struct Class([bool; 256]);

impl Class {
    /// The bytes of `members`.
    pub(crate) const fn of(members: &[u8]) -> Self {
        let mut table = [false; 256];
        let mut index = 0;
        while index < members.len() {
            table[members[index] as usize] = true;
            index += 1;
        }
        Self(table)
    }

    /// ASCII letters and digits, and the bytes of `extra`.
    pub(crate) const fn alphanumeric_and(extra: &[u8]) -> Self {
        let mut class = Self::of(extra);
        let mut byte = 0u8;
        while byte < 128 {
            class.0[byte as usize] |= byte.is_ascii_alphanumeric();
            byte += 1;
        }
        class
    }

    #[inline]
    pub(crate) fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// How many bytes at the start of `text` are in the class.
    #[inline]
    pub(crate) fn leading(&self, text: &[u8]) -> usize {
        text.iter().position(|&byte| !self.has(byte)).unwrap_or(text.len())
    }

    /// How many bytes at the end of `text` are in the class.
    #[inline]
    pub(crate) fn trailing(&self, text: &[u8]) -> usize {
        text.len() - text.iter().rposition(|&byte| !self.has(byte)).map_or(0, |at| at + 1)
    }

    /// The longest runs in `text` that have at least `shortest` bytes.
    pub(crate) fn runs(&self, text: &[u8], shortest: usize) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        std::iter::from_fn(move || {
            loop {
                // Testing a window from its end lets one stray byte rule out all starts before it.
                let held = self.trailing(text.get(start..start + shortest)?);
                let end = start + shortest;
                if held == shortest {
                    let run = start..end + self.leading(&text[end..]);
                    start = run.end + 1;
                    return Some(run);
                }
                start = end - held;
            }
        })
    }
}
