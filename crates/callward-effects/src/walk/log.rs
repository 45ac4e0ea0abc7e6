//! The effects found so far, and the work that finding them has cost.

use std::sync::Arc;

use crate::command::Command;
use crate::effect::{Class, Effect, Kind, Place};
use crate::hole::{Flow, UNKNOWN};

/// How deeply commands may nest, counting shells, wrappers, functions and compound commands.
const MAX_DEPTH: usize = 48;
/// The work allowed for one call, in words handled; 256 bytes of text count as a word.
const MAX_WORK: usize = 200_000;
const MAX_EFFECTS: usize = 20_000;
/// How much of a command or target is quoted in an effect.
const MAX_QUOTED: usize = 1024;

#[derive(Default)]
pub(crate) struct Log {
    pub(crate) effects: Vec<Effect>,
    /// The command being judged, as written.
    pub(super) origin: String,
    /// The same in parts, if the policy reads commands.
    pub(super) command: Option<Arc<Command>>,
    pub(super) depth: usize,
    pub(super) work: usize,
    /// A limit has been passed.
    pub(super) exhausted: bool,
}

impl Log {
    /// Adds an effect, for the caller to fill in.
    pub(crate) fn note(&mut self, kind: Kind, target: &str) -> &mut Effect {
        self.exhausted |= self.effects.len() >= MAX_EFFECTS;
        self.effects.push_mut(Effect {
            kind,
            target: quoted(target),
            origin: self.origin.clone(),
            place: Place::None,
            class: Class::None,
            secret: false,
            recursive: false,
            destructive: false,
            command: self.command.clone(),
            checked: false,
        })
    }

    pub(crate) fn unreadable(&mut self, why: &str) {
        self.note(Kind::Opaque, why).class = Class::Unreadable;
    }

    /// Notes that code with this `flow` runs, if it was downloaded or decoded, and says whether so.
    pub(super) fn run_if_hidden(&mut self, flow: Flow) -> bool {
        let (class, target) = match flow {
            _ if flow.contains(Flow::DOWNLOADED) => (Class::Downloaded, "code from the network"),
            _ if flow.contains(Flow::DECODED) => (Class::Decoded, "encoded code"),
            _ => return false,
        };
        self.note(Kind::Opaque, target).class = class;
        true
    }

    /// The effects so far, latest first; only so many that looking back has a fixed cost.
    pub(super) fn latest(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().rev().take(256)
    }

    /// Makes the effects from `start` on count as touching no secret.
    pub(super) fn take_back(&mut self, start: usize) {
        self.effects[start..].iter_mut().for_each(|effect| effect.secret = false);
    }

    /// Names the cause of the effects that follow.
    pub(super) fn blame(&mut self, text: &str) {
        self.origin = quoted(text);
        if text.len() > MAX_QUOTED {
            self.origin.push_str(UNKNOWN);
        }
    }

    /// Counts `work` against the limit, and says whether the walk may go on.
    pub(crate) fn spend(&mut self, work: usize) -> bool {
        self.work += work;
        self.exhausted |= self.work > MAX_WORK;
        !self.exhausted
    }

    pub(crate) fn spend_on(&mut self, text: &str) -> bool {
        self.spend(1 + text.len() / 256)
    }

    /// Counts all work as spent but `work`.
    pub(super) fn leave(&mut self, work: usize) {
        self.work = MAX_WORK - work;
    }

    /// Goes one level deeper, if the limit allows that.
    pub(super) fn descend(&mut self) -> bool {
        self.exhausted |= self.depth >= MAX_DEPTH;
        self.depth += usize::from(!self.exhausted);
        !self.exhausted
    }
}

/// The start of `text`, cut between words so that no half of a secret escapes redaction.
fn quoted(mut text: &str) -> String {
    if text.len() > MAX_QUOTED {
        let start = &text[..text.floor_char_boundary(MAX_QUOTED)];
        text = &start[..start.rfind([' ', '\n', '/']).unwrap_or(0)];
    }
    let mut quoted = text.to_owned();
    while !quoted.is_ascii() && quoted.contains("……") {
        quoted = quoted.replace("……", UNKNOWN);
    }
    quoted
}
