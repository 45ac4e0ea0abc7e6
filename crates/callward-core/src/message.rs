//! What a `say` or `user` pattern looks for in a message.

use std::ops::Range;
use std::sync::OnceLock;

use callward_effects::text::{Pii, compile_regex, find_refusal, find_value};
use regex_automata::meta::Regex;
use regex_automata::{Input, MatchKind, PatternID, PatternSet};

use crate::agreement::agrees;
use crate::fault::Fault;
use crate::regex::LazyRegex;
use crate::scope::Scope;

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
    /// All of `regexes` in one pass; `None` if together they are too large to compile.
    pub(crate) all_regexes: OnceLock<Option<Regex>>,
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
    /// Compiles what every search needs, the last first.
    pub(crate) fn prepare(&self) {
        if self.refusal {
            find_refusal("");
        }
        self.matching(b"");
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
            None if !self.regexes.is_empty() => self.find_words(scope.view.plain().as_bytes())?,
            refusal => refusal,
        };
        doubt.filter(|_| words.is_none()).map_or(Ok(words.map(MessageMatch::Words)), Err)
    }

    fn find_words(&self, message: &[u8]) -> Result<Option<Range<usize>>, Fault> {
        let mut look_alikes = None;
        let matching = self.matching(message);
        for (index, regex) in self.regexes.iter().enumerate() {
            if matching.as_ref().is_some_and(|matching| !matching.contains(PatternID::must(index)))
            {
                continue;
            }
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

    /// Which of several `regexes` match, if one pass can tell.
    fn matching(&self, message: &[u8]) -> Option<PatternSet> {
        let compile = || {
            let sources: Vec<_> = self.regexes.iter().map(|regex| regex.source.as_str()).collect();
            compile_regex(&sources, MatchKind::All).ok()
        };
        let all =
            (self.regexes.len() > 1).then(|| self.all_regexes.get_or_init(compile))?.as_ref()?;
        let mut matching = PatternSet::new(self.regexes.len());
        all.which_overlapping_matches(&Input::new(message), &mut matching);
        Some(matching)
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
