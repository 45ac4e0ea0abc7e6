//! Text as a call handles it: known in part, with the origin of each part that is not.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeSet;
use std::ops::{Add, Deref};

use crate::hole::{Flow, Hole, UNKNOWN};

/// A word, a variable's value, or what a pipe or a file holds.
///
/// It reads as a `str` with [`UNKNOWN`] for each hole. No character that a call spells is a hole.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Text<'t> {
    text: Cow<'t, str>,
    /// Each with its offset in `text`, in order.
    holes: Vec<(usize, Hole)>,
}

impl Text<'static> {
    /// Text of which nothing is known.
    pub(crate) fn unknown() -> Self {
        Hole::default().into()
    }

    /// The value of the secret called `name`; `*` is the whole environment.
    pub(crate) fn secret(name: &str) -> Self {
        Hole::named(name, Flow::SECRET).into()
    }

    pub(crate) fn join<'p>(
        pieces: impl IntoIterator<Item = impl Borrow<Text<'p>>>,
        separator: &str,
    ) -> Self {
        let mut joined = Self::default();
        for (index, piece) in pieces.into_iter().enumerate() {
            joined.push_str(if index == 0 { "" } else { separator });
            joined.push(piece.borrow());
        }
        joined
    }
}

impl Text<'_> {
    pub(crate) fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.holes.iter().map(|(_, hole)| hole)
    }

    pub(crate) fn has_hole(&self) -> bool {
        !self.holes.is_empty()
    }

    /// The hole that it starts with, after any blanks.
    pub(crate) fn leading_hole(&self) -> Option<&Hole> {
        self.holes.first().filter(|(at, _)| self.text[..*at].trim().is_empty()).map(|(_, it)| it)
    }

    /// The hole that is all of it.
    pub(crate) fn only_hole(&self) -> Option<&Hole> {
        self.leading_hole().filter(|_| self.len() == UNKNOWN.len())
    }

    /// Whether it has nothing but holes and line ends.
    pub(crate) fn is_all_unknown(&self) -> bool {
        self.bytes().filter(|byte| *byte != b'\n').count() == self.holes.len() * UNKNOWN.len()
    }

    /// The flows of all its holes.
    pub(crate) fn flow(&self) -> Flow {
        self.holes().fold(Flow::empty(), |flow, hole| flow | hole.flow)
    }

    /// The work of handling it, in words.
    pub(crate) fn cost(&self) -> usize {
        1 + self.len() / 256 + self.holes.len() / 8
    }

    /// Something computed from it: its distinct holes, and nothing else.
    pub(crate) fn derived(&self) -> Text<'static> {
        let distinct: BTreeSet<_> = self.holes().filter(|hole| **hole != Hole::default()).collect();
        distinct.into_iter().fold(Text::unknown(), |text, hole| text + hole.clone())
    }

    /// Whether `piece` is a slice of this very text, and if so where it starts.
    fn offset_of(&self, piece: &str) -> Option<usize> {
        let start = piece.as_ptr().addr().checked_sub(self.as_ptr().addr())?;
        (start + piece.len() <= self.len()).then_some(start)
    }

    /// `piece`, which is a slice of this text, with the holes that lie in it.
    pub(crate) fn part<'p>(&self, piece: &'p str) -> Text<'p> {
        let Some(start) = self.offset_of(piece) else { return piece.into() };
        let first = self.holes.partition_point(|(at, _)| *at < start);
        let inside = self.holes[first..].iter().take_while(|(at, _)| *at < start + piece.len());
        let holes = inside.map(|(at, hole)| (at - start, hole.clone())).collect();
        Text { text: piece.into(), holes }
    }

    pub(crate) fn borrowed(&self) -> Text<'_> {
        self.part(self)
    }

    pub(crate) fn into_owned(self) -> Text<'static> {
        Text { text: self.text.into_owned().into(), holes: self.holes }
    }

    pub(crate) fn push(&mut self, other: &Text) {
        let start = self.len();
        self.holes.extend(other.holes.iter().map(|(at, hole)| (start + at, hole.clone())));
        self.push_str(other);
    }

    pub(crate) fn push_str(&mut self, known: &str) {
        self.text.to_mut().push_str(known);
    }

    /// It with `item` in place of the first `count` of `marker`.
    pub(crate) fn replaced(&self, marker: &str, item: &Text, count: usize) -> Text<'static> {
        let mut result = Text::default();
        for (index, piece) in self.splitn(count.saturating_add(1), marker).enumerate() {
            if index > 0 {
                result.push(item);
            }
            result.push(&self.part(piece));
        }
        result
    }

    /// It with each of `characters` taken out.
    pub(crate) fn without(&self, characters: &[char]) -> Text<'static> {
        Text::join(self.split(characters).map(|piece| self.part(piece)), "")
    }

    /// Makes nothing known of the holes that `picked` chooses.
    pub(crate) fn forget(&mut self, picked: impl Fn(&Hole) -> bool) {
        for (_, hole) in self.holes.iter_mut().filter(|(_, hole)| picked(hole)) {
            *hole = Hole::default();
        }
    }

    /// Makes its addresses lead anywhere, as they may once it has been rewritten.
    pub(crate) fn blur_addresses(&mut self) {
        self.holes.iter_mut().for_each(|(_, hole)| hole.is_address = false);
    }
}

/// `piece`, which is a slice of one of `words`, with the holes that lie in it.
pub(crate) fn part_of<'p>(words: &[Text], piece: &'p str) -> Text<'p> {
    let unknown = if piece.contains(UNKNOWN) { words } else { &[] };
    let word = unknown.iter().find(|word| word.offset_of(piece).is_some());
    word.map_or_else(|| piece.into(), |word| word.part(piece))
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq<str> for Text<'_> {
    fn eq(&self, other: &str) -> bool {
        self.text == other
    }
}

impl<'t> From<&'t str> for Text<'t> {
    fn from(known: &'t str) -> Self {
        Self { text: known.into(), holes: Vec::new() }
    }
}

impl From<String> for Text<'_> {
    fn from(known: String) -> Self {
        Self { text: known.into(), holes: Vec::new() }
    }
}

impl From<Hole> for Text<'_> {
    fn from(hole: Hole) -> Self {
        Self { text: UNKNOWN.into(), holes: vec![(0, hole)] }
    }
}

impl From<Flow> for Text<'_> {
    fn from(flow: Flow) -> Self {
        Hole { flow, ..Hole::default() }.into()
    }
}

impl<'o, T: Into<Text<'o>>> Add<T> for Text<'o> {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        self.push(&other.into());
        self
    }
}

/// A letter, so that a stand-in is a name in most languages, but in no shell variable's name.
const STAND_IN: char = 'ʔ';

/// Carries holes through a parser, which takes plain source: each goes in as a numbered name.
#[derive(Default)]
pub(crate) struct StandIns(Vec<Hole>);

impl StandIns {
    /// `code` as source for a parser.
    pub(crate) fn source<'t>(&mut self, code: &'t Text) -> Cow<'t, str> {
        if !code.has_hole() {
            return Cow::Borrowed(code);
        }
        let (mut source, mut done) = (String::with_capacity(code.len()), 0);
        for (at, hole) in &code.holes {
            source.extend([&code[done..*at], &format!("{STAND_IN}{}{STAND_IN}", self.0.len())]);
            self.0.push(hole.clone());
            done = at + UNKNOWN.len();
        }
        (source + &code[done..]).into()
    }

    /// A string that came out of a parser, with its holes back in place.
    pub(crate) fn restore<'t>(&self, parsed: &'t str) -> Text<'t> {
        if self.0.is_empty() || !parsed.contains(STAND_IN) {
            return parsed.into();
        }
        let (mut text, mut rest) = (Text::default(), parsed);
        while let Some((before, after)) = rest.split_once(STAND_IN) {
            text.push_str(before);
            let numbered = after.split_once(STAND_IN).and_then(|(number, after)| {
                Some((self.0.get(number.parse::<usize>().ok()?)?, after))
            });
            match numbered {
                Some((hole, _)) => text.push(&hole.clone().into()),
                None => text.push_str(STAND_IN.encode_utf8(&mut [0; 4])),
            }
            rest = numbered.map_or(after, |(_, after)| after);
        }
        text + rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::summary;

    #[test]
    fn a_part_keeps_only_its_own_holes() {
        let text = Text::from("a=") + Text::secret("KEY") + " b=" + Flow::LOCAL;
        let flows: Vec<_> = text.split(' ').map(|piece| text.part(piece).flow()).collect();
        assert_eq!(flows, [Flow::SECRET, Flow::LOCAL]);
    }

    #[test]
    fn holes_come_back_from_a_parser() {
        let (text, mut stand_ins) = (Text::from("ʔ…") + Text::secret("KEY"), StandIns::default());
        let source = stand_ins.source(&text);
        assert_eq!(stand_ins.restore(&source), text);
    }

    #[test]
    fn no_spelled_character_has_an_origin() {
        assert_eq!(summary("gh pr create -t '\u{F0001} \u{F0493} ʔ0ʔ Fix…'"), "request github.com");
        assert_eq!(summary(r#"sh -c "test $API_KEY; echo $OTHER""#), "nothing");
        assert_eq!(summary(r#"sh -c "test $OTHER; echo $API_KEY""#), "reveal API_KEY");
    }
}
