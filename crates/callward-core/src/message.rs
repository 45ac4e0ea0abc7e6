//! What a `say` or `user` pattern looks for in a message.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use callward_effects::text::{Pii, find_value, prepare_refusals};

use crate::agreement::agrees;
use crate::fault::Fault;
use crate::regex::LazyRegex;
use crate::regex_set::RegexSet;
use crate::scope::Scope;
use crate::view::EventView;

/// Things to look for, of which any one makes a match.
#[derive(Debug, Default)]
pub(crate) struct MessageTest {
    /// Every message matches.
    pub(crate) any: bool,
    /// As the policy wrote them, to word obligations with.
    pub(crate) phrases: Vec<String>,
    /// The policy's regular expressions, and one for the phrases.
    pub(crate) regexes: Vec<LazyRegex>,
    pub(crate) unless: Vec<LazyRegex>,
    pub(crate) pii: Vec<(&'static str, Pii)>,
    pub(crate) fields: Vec<String>,
    pub(crate) refusal: bool,
    pub(crate) agrees: bool,
    /// The set that has `regexes` among others, and the place of the first.
    set: OnceLock<(Arc<RegexSet>, usize)>,
}

/// What a [`MessageTest`] found.
#[derive(Clone, Debug)]
pub(crate) enum MessageMatch<'p> {
    Anything,
    /// This part of the plain message.
    Words(Range<usize>),
    /// Personal data of this kind.
    Pii(&'p str),
    /// The value of this state field.
    Field(&'p str),
}

impl MessageTest {
    /// Lets all the `tests` on one speaker's messages share a pass over each.
    pub(crate) fn share_a_pass<'t>(tests: impl Iterator<Item = &'t Self> + Clone) {
        let regexes = tests.clone().flat_map(|test| &test.regexes);
        if regexes.clone().nth(1).is_none() {
            return;
        }
        let set = Arc::new(RegexSet::new(regexes.map(|it| it.source.clone()).collect()));
        let mut first = 0;
        for test in tests {
            test.set.get_or_init(|| (set.clone(), first));
            first += test.regexes.len();
        }
    }

    /// The set that has its expressions, if it looks for nothing else.
    pub(crate) fn sole_set(&self) -> Option<&Arc<RegexSet>> {
        let Self { any, pii, fields, refusal, agrees, set, phrases: _, regexes: _, unless: _ } =
            self;
        let is_sole = !(*any || *refusal || *agrees) && pii.is_empty() && fields.is_empty();
        set.get().map(|(set, _)| set).filter(|_| is_sole)
    }

    /// Compiles what its searches need, the last first.
    pub(crate) fn prepare(&self) {
        if self.refusal {
            prepare_refusals();
        }
        if let Some((set, _)) = self.set.get() {
            set.automaton();
        }
        // A fault is reported by the search that meets it.
        self.regexes.iter().chain(&self.unless).rev().for_each(|regex| _ = regex.get());
    }

    pub(crate) fn find(&self, scope: Scope) -> Result<Option<MessageMatch<'_>>, Fault> {
        if self.any {
            return Ok(Some(MessageMatch::Anything));
        }
        let message = scope.view.text();
        if let Some((name, _)) = self.pii.iter().find(|(_, kind)| kind.find(message).is_some()) {
            return Ok(Some(MessageMatch::Pii(name)));
        }
        let mut doubt = None;
        for field in &self.fields {
            let is_said = match scope.fields.hidden_value(field) {
                _ if scope.fields.is_unknown(field) => Err(Fault::Hidden),
                Some(hidden) => hidden.is_said_in(message),
                None => {
                    Ok(scope.state.get(field).is_some_and(|it| find_value(message, it).is_some()))
                }
            };
            match is_said {
                Ok(true) => return Ok(Some(MessageMatch::Field(field))),
                Ok(false) => {}
                Err(fault) => doubt = Some(fault),
            }
        }
        if self.agrees && agrees(scope.view.plain()) {
            return Ok(Some(MessageMatch::Anything));
        }
        let words = match self.refusal.then(|| scope.view.refusal()).flatten() {
            None if !self.regexes.is_empty() => self.find_words(scope.view)?,
            refusal => refusal,
        };
        doubt.filter(|_| words.is_none()).map_or(Ok(words.map(MessageMatch::Words)), Err)
    }

    fn find_words(&self, view: &EventView) -> Result<Option<Range<usize>>, Fault> {
        let mut look_alikes = None;
        let may_match = |(index, _): &(usize, _)| {
            self.set.get().is_none_or(|(set, first)| {
                view.matching(set).is_none_or(|it| it.contains(&(first + index)))
            })
        };
        for (_, regex) in self.regexes.iter().enumerate().filter(may_match) {
            let message = view.plain().as_bytes();
            for found in regex.get()?.find_iter(message) {
                let covered = match &look_alikes {
                    Some(covered) => covered,
                    None => look_alikes.insert(self.look_alikes(message)?),
                };
                if !covered.get(found.range()).is_some_and(|bytes| bytes.contains(&true)) {
                    return Ok(Some(found.range()));
                }
            }
        }
        Ok(None)
    }

    /// For each byte of `message`, whether an `unless` covers it; empty if none does.
    fn look_alikes(&self, message: &[u8]) -> Result<Vec<bool>, Fault> {
        let mut covered = Vec::new();
        for regex in &self.unless {
            for found in regex.get()?.find_iter(message) {
                covered.resize(message.len(), false);
                covered[found.range()].fill(true);
            }
        }
        Ok(covered)
    }
}
