//! Stand-ins for text that is known only once a command runs.
//!
//! A hole is one private-use character whose code point says where the missing text comes from.
//! Being part of a string, it follows the data through variables, pipes, files and nested shells
//! with no bookkeeping. A command that spells such a character itself only looks less known.

bitflags::bitflags! {
    /// Where unknown text comes from.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flow: u8 {
        const SECRET = 1;
        const LOCAL = 1 << 1;
        const DOWNLOADED = 1 << 2;
        const DECODED = 1 << 3;
        /// The output of a shell that takes its commands from standard input.
        const SHELL = 1 << 4;
    }
}

const FIRST: u32 = 0xF0000;
const FLOW_BITS: u32 = 5;
/// The first byte of every hole in UTF-8.
const LEAD: u8 = 0xF3;

/// Text of which nothing is known.
pub(crate) const UNKNOWN: &str = "\u{F0000}";

/// How many secrets holes can tell apart.
pub(crate) const MAX_NAMES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hole {
    pub(crate) flow: Flow,
    /// Which secret it is: an index into the names that the walk has met.
    pub(crate) name: Option<usize>,
}

impl Hole {
    pub(crate) fn of(character: char) -> Option<Self> {
        let bits = u32::from(character).checked_sub(FIRST).filter(|bits| *bits <= 0xFFFF)?;
        let name = ((bits >> FLOW_BITS) as usize).checked_sub(1);
        Some(Self { flow: Flow::from_bits_truncate(bits as u8), name })
    }

    pub(crate) fn character(self) -> char {
        let name = self.name.map_or(0, |index| index as u32 + 1);
        let code = FIRST + (name << FLOW_BITS) + u32::from(self.flow.bits());
        char::from_u32(code).unwrap_or('\u{F0000}')
    }
}

impl Flow {
    /// A hole with this flow.
    pub(crate) fn hole(self) -> String {
        Hole { flow: self, name: None }.character().into()
    }

    /// The flows of all holes in `text`.
    pub(crate) fn of(text: &str) -> Self {
        holes(text).fold(Self::empty(), |flow, hole| flow | hole.flow)
    }
}

pub(crate) fn holes(text: &str) -> impl Iterator<Item = Hole> {
    let bytes = text.as_bytes().iter().enumerate();
    // Most text is ASCII, which is checked a word at a time.
    let leads = bytes.take(if text.is_ascii() { 0 } else { usize::MAX });
    leads.filter(|(_, byte)| **byte == LEAD).filter_map(|(at, _)| leading(&text[at..]))
}

pub(crate) fn has_hole(text: &str) -> bool {
    holes(text).next().is_some()
}

/// The hole that `text` starts with.
pub(crate) fn leading(text: &str) -> Option<Hole> {
    text.chars().next().and_then(Hole::of)
}

/// Stands for something computed from `text`: its distinct holes, and nothing else.
pub(crate) fn derived(text: &str) -> String {
    let mut result = String::from(UNKNOWN);
    for hole in holes(text) {
        if !result.contains(hole.character()) {
            result.push(hole.character());
        }
    }
    result
}

/// `text` for people to read.
pub(crate) fn shown(text: &str) -> String {
    if !has_hole(text) {
        return text.to_owned();
    }
    let mut result = String::with_capacity(text.len());
    for character in text.chars() {
        match Hole::of(character) {
            Some(_) if result.ends_with('…') => {}
            Some(_) => result.push('…'),
            None => result.push(character),
        }
    }
    result
}
