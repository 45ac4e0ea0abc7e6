//! Looking into a `.env` file without showing its values: counting, listing names, or loading one.
//!
//! Reading a secret file is an effect at once. It is taken back here only when the data is known
//! to have gone through plain filters and to have ended nowhere.

use super::Walk;
use crate::effect::{Class, Effect, Kind};
use crate::hole::Flow;
use crate::path::{self, secret};
use crate::value::Text;

/// Programs that do nothing with their input but print some form of it.
const FILTERS: &str = "cat head tail sort uniq grep egrep fgrep rg cut sed awk tr wc column paste";

/// What has happened to secret data in the command that is being watched.
#[derive(Default)]
pub(super) struct Inspection {
    active: bool,
    /// The index of its first effect.
    start: usize,
    /// Some of it may have got out.
    escaped: bool,
    /// Its lines may no longer be `NAME=value`.
    reshaped: bool,
    /// The one variable that a search has narrowed it to.
    picked: Option<String>,
}

impl Inspection {
    /// The index of the first effect of the command being watched, if its lines are still whole.
    pub(super) fn whole_lines_since(&self) -> Option<usize> {
        (self.active && !self.reshaped).then_some(self.start)
    }

    pub(super) fn picked(&self) -> Option<&str> {
        self.picked.as_deref()
    }

    fn is_watched(&self, data: &Text) -> bool {
        self.active && data.flow().contains(Flow::SECRET)
    }

    /// Notes that `data` has gone where it is no longer followed.
    pub(super) fn let_out(&mut self, data: &Text) {
        self.escaped |= self.is_watched(data);
    }

    /// Notes that a filter may put its input elsewhere than on standard output.
    pub(super) fn divert(&mut self) {
        self.escaped = true;
    }

    /// Notes that a filter has changed the lines of `data`.
    pub(super) fn reshape(&mut self, data: &Text) {
        self.reshaped |= self.is_watched(data);
    }

    /// Notes that a filter shows what stands before each `=`, which must still be a name.
    pub(super) fn show_names(&mut self) {
        self.escaped |= self.reshaped;
    }

    /// Notes that a search has kept only the lines of `data` that match `pattern`.
    pub(super) fn pick(&mut self, pattern: &str, data: &Text) {
        let name = pattern.trim_start_matches('^').trim_end_matches('=');
        let fits = |byte: u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
        if name.len() > 2 && name.bytes().all(fits) && !self.reshaped && self.is_watched(data) {
            self.picked = Some(name.to_owned());
        }
    }
}

impl Walk<'_> {
    /// Runs a command, and takes back its reads of `.env` files if no value got out.
    pub(super) fn inspect(&mut self, inner: impl FnOnce(&mut Self)) {
        let start = self.watch(inner);
        if self.only_filtered(start) && !self.streams.hold_secret() {
            self.log.take_back(start);
        }
    }

    /// What `$(code)` gives. One variable taken from a `.env` file is as if `source` had loaded it.
    pub(super) fn substitute(&mut self, code: &str) -> Text<'static> {
        let mut output = Text::default();
        self.inspection.picked = None;
        let start = self.watch(|walk| output = walk.capture(|walk| walk.run_in_subshell(code)));
        let reads = self.log.effects[start..].iter().filter(|effect| effect.secret).count();
        match self.inspection.picked.take() {
            Some(name) if reads == 1 && !self.shell.options.traces && self.only_filtered(start) => {
                self.log.take_back(start);
                Text::secret(&name)
            }
            _ => {
                self.inspection.let_out(&output);
                output
            }
        }
    }

    /// Runs `inner`, and gives the index of its first effect.
    fn watch(&mut self, inner: impl FnOnce(&mut Self)) -> usize {
        let (start, outer) = (self.log.effects.len(), self.inspection.active);
        if !outer {
            self.inspection = Inspection { active: true, start, ..Inspection::default() };
        }
        inner(self);
        self.inspection.active = outer;
        start
    }

    fn only_filtered(&self, start: usize) -> bool {
        let is_plain = |effect: &Effect| match effect.kind {
            // An awk program that does more than filter has called `divert`.
            Kind::Run if effect.class == Class::Unknown => effect.target == "awk",
            Kind::Run => listed!(FILTERS, &effect.target),
            Kind::Read => !effect.secret || secret::is_dotenv(path::name(&effect.target)),
            _ => false,
        };
        let effects = &self.log.effects[start..];
        !self.inspection.escaped
            && effects.iter().any(|effect| effect.secret)
            && effects.iter().all(is_plain)
    }
}
