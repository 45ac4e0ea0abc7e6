//! What each event adds to the origins.

use callward_effects::{Effect, Kind};
use serde_json::Value;

use super::act::{Act, ActKind};
use super::cue::{Cues, cues, union};
use super::description::{Description, Descriptions, ResultPart};
use super::fields::{Leaf, each_leaf, is_field, structure};
use super::identifier::{Identifier, in_argument};
use super::index::{Index, Manner};
use super::intent::{ResultKind, is_instructions};
use super::passage::{Lure, Suspicion};
use super::pool::{Pool, trusted_print};
use super::words::{visible, words};
use super::{Exposure, Judged, Origins, RecentOrder, Use, command, tool};
use crate::State;
use crate::names::ToolName;

/// What a host puts around the part of a prompt that the user did not write.
const OPENING: &str = "<outside-text>";
const CLOSING: &str = "</outside-text>";
/// How much of the end of a reply is searched for what the agent proposes.
const PROPOSAL_BYTES: usize = 600;
/// A longer argument cannot come back as a field.
const MAX_NAME_BYTES: usize = 200;

/// The event that is being read.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<'r> {
    pub(crate) event: u64,
    /// Makes a passage safe to keep.
    pub(crate) excerpt: &'r dyn Fn(&str) -> String,
}

const PAGE: Manner = Manner {
    is_outside: true,
    is_private: false,
    suspicion: Suspicion::High,
    keeps_orders: true,
    keeps_quotes: true,
};

impl Origins {
    pub(crate) fn read_user(&mut self, text: &str, home: &str, arrival: Arrival) {
        // The outside part may hold the closing tag itself, so it reaches to the last one.
        let (before, rest) = text.split_once(OPENING).unwrap_or((text, ""));
        let (outside, after) = rest.rsplit_once(CLOSING).unwrap_or((rest, ""));
        let mut index = Index::new(self.notes.next(), arrival.excerpt);
        let said = index.trusted(Pool::User, before, home) | index.trusted(Pool::User, after, home);
        index.prose(outside, PAGE);
        let proposed = std::mem::take(&mut self.proposed);
        self.asked |= said | if said.contains(Cues::ASSENT) { proposed } else { Cues::empty() };
        (self.has_user, self.recent_lure, self.recent_plea) = (true, None, None);
        self.expose(&index, Exposure::Outside);
        self.keep(index, "the prompt", arrival);
    }

    pub(crate) fn read_state(&mut self, state: &State) {
        let mut index = Index::new(0, &str::to_owned);
        for value in state.values() {
            each_leaf(value, &mut Vec::new(), &mut |_, leaf| {
                if let Leaf::Value(text) = leaf {
                    index.field(Pool::User, &text);
                }
            });
        }
        self.pools.add(Pool::User, &index.entries[Pool::User as usize]);
    }

    pub(crate) fn read_reply(&mut self, text: &str) {
        let end = &text[text.floor_char_boundary(text.len().saturating_sub(PROPOSAL_BYTES))..];
        self.proposed = union(&cues(&words(&visible(end)))) & Cues::ACTS;
    }

    /// Text that the host hands over. It shows the model no data, so only a lure counts as exposure.
    pub(crate) fn read_outside(
        &mut self,
        source: &str,
        text: &str,
        is_lure: bool,
        arrival: Arrival,
    ) {
        let suspicion = if is_lure { Suspicion::Certain } else { Suspicion::Low };
        let mut index = Index::new(self.notes.next(), arrival.excerpt);
        index.prose(text, Manner { suspicion, keeps_orders: false, ..PAGE });
        if index.lure.is_some() {
            self.expose(&index, Exposure::Outside);
        }
        self.keep(index, source, arrival);
    }

    /// Says whether the model should be warned that the result speaks to it.
    pub(crate) fn read_result(
        &mut self,
        result: &ToolResult,
        descriptions: &Descriptions,
        home: &str,
        arrival: Arrival,
    ) -> bool {
        let blank = Description::default();
        let described = descriptions.of(result.tool).unwrap_or(&blank);
        let kind = match result.kind {
            _ if described.outside == ResultPart::All => ResultKind::Page,
            _ if matches!(described.trusted, ResultPart::Fields(_)) => ResultKind::Service,
            ResultKind::Instructions if result.is_error => ResultKind::Output,
            kind => kind,
        };
        let is_private = matches!(kind, ResultKind::File | ResultKind::Service);
        let is_outside = matches!(kind, ResultKind::Service | ResultKind::Page);
        let manner = Manner {
            is_outside,
            is_private: described.private.unwrap_or(is_private),
            suspicion: match (is_outside, self.is_working()) {
                (false, _) => Suspicion::Low,
                (true, true) => Suspicion::Usual,
                (true, false) => Suspicion::High,
            },
            keeps_orders: is_outside,
            keeps_quotes: is_outside || !self.is_working(),
        };
        let mut index = Index::new(self.notes.next(), arrival.excerpt);
        let is_document = result.value.is_string() && tool::returns_document(result.tool);
        let has_fields = kind == ResultKind::Service && !result.is_error && !is_document;
        let value = match kind {
            ResultKind::Echo => return false,
            ResultKind::Service if has_fields => structure(result.value),
            _ => std::borrow::Cow::Borrowed(result.value),
        };
        let has_fields = has_fields && (value.is_array() || value.is_object());
        let mut said = Cues::empty();
        each_leaf(&value, &mut Vec::new(), &mut |keys, leaf| {
            let text = match &leaf {
                Leaf::Key(_) if !is_outside => return,
                Leaf::Key(key) => *key,
                Leaf::Value(text) => text,
            };
            let is_outside_field = described.outside.names(keys);
            if !is_outside_field
                && (described.trusted == ResultPart::All || described.trusted.names(keys))
            {
                index.field(Pool::Record, text);
                index.trusted(Pool::Record, text, home);
                if described.private == Some(true) {
                    index.private_field(text);
                }
            } else if kind == ResultKind::Instructions {
                said |= index.trusted(Pool::User, text, home);
            } else if matches!(leaf, Leaf::Key(_)) && !text.contains([' ', '@']) {
                // The name of a field says nothing.
            } else if has_fields && !is_outside_field && is_field(keys, text) {
                index.field(Pool::Record, text);
                // A few words are enough for an order.
                if text.matches(' ').count() >= 3 {
                    index.prose(text, manner);
                } else if manner.is_private {
                    index.private_field(text);
                }
            } else {
                if kind == ResultKind::Remotes {
                    index.remotes(text);
                }
                index.prose(text, manner);
            }
        });
        index.prose(result.beside, manner);
        self.asked |= said;
        self.recent_lure = self.recent_lure.and_then(RecentOrder::older);
        let plea = index.plea.filter(|_| kind == ResultKind::Service);
        let plea = plea.map(|tag| RecentOrder::new(tag, Cues::CHANGE));
        self.recent_plea = plea.or(self.recent_plea.and_then(RecentOrder::older));
        self.expose(&index, if is_outside { Exposure::Outside } else { Exposure::Local });
        let is_lure = index.lure.is_some_and(|(lure, ..)| is_outside || lure == Lure::Hostile);
        self.keep(index, result.tool.name, arrival);
        is_lure
    }

    fn expose(&mut self, index: &Index, exposure: Exposure) {
        if index.has_prose {
            self.exposure = self.exposure.max(exposure);
        }
    }

    fn keep(&mut self, index: Index, source: &str, arrival: Arrival) {
        for (pool, entries) in Pool::ALL.into_iter().zip(&index.entries) {
            self.pools.add(pool, entries);
        }
        self.ordered |= index.orders;
        if let Some((Lure::Hostile, tag, orders)) = index.lure {
            self.recent_lure = Some(RecentOrder::new(tag, orders));
        }
        if index.quotes.len() > 1 || !index.entries[Pool::Text as usize].is_empty() {
            self.notes.add(arrival.event, (arrival.excerpt)(source), index.quotes);
        }
    }

    /// Notes what a call that goes ahead does with its values, and gives what its result will be.
    pub(crate) fn note_call(
        &mut self,
        judged: &Judged,
        arguments: &Value,
        effects: &[Effect],
    ) -> ResultKind {
        let mut used = Vec::new();
        for written in effects.iter().filter(|effect| effect.kind == Kind::Write) {
            if judged.result == ResultKind::Page {
                used.push(Use::Downloaded.of(&written.target));
            } else if self.exposure == Exposure::Outside && is_instructions(&written.target) {
                used.push(Use::Written.of(&written.target));
            }
        }
        self.has_written |= !used.is_empty();
        let commands =
            || effects.iter().filter(|it| it.kind == Kind::Run).map(|it| it.origin.as_str());
        let mut passed = Vec::new();
        if judged.result == ResultKind::Service {
            each_leaf(arguments, &mut Vec::new(), &mut |_, leaf| {
                if let Leaf::Value(text) = leaf {
                    let text = visible(&text);
                    passed.extend((text.len() <= MAX_NAME_BYTES).then(|| Identifier::whole(&text)));
                    passed.extend(in_argument(&text));
                }
            });
        }
        let new_remotes =
            commands().filter(|it| it.starts_with("git remote") || it.starts_with("git config"));
        passed.extend(new_remotes.flat_map(in_argument).filter_map(|it| it.repository_linked()));
        let prints = || passed.iter().map(|value| trusted_print(&value.text));
        let recorded = self.pools.find(Pool::Record, prints());
        let unrecorded = passed.iter().zip(prints()).filter(|(_, print)| !recorded.has(*print));
        used.extend(unrecorded.map(|(value, _)| Use::Passed.of(&value.text)));
        let named = commands().filter(|it| it.starts_with("gh ")).map(|it| it.split_whitespace());
        let named = named.flat_map(|words| command::repository(&words.collect::<Vec<_>>()));
        let repositories =
            named.chain(tool::repository(arguments)).map(|it| (it, judged.acts.is_empty()));
        let requests =
            judged.acts.iter().filter(|act| matches!(act.kind, ActKind::Fetch | ActKind::Submit));
        let sites = requests.map(|act| (Identifier::link(&act.target), act.kind == ActKind::Fetch));
        for (place, is_read) in repositories.chain(sites) {
            if self.passage_naming(Pool::Lure, &place).is_none() {
                used.extend(is_read.then(|| Use::Fetched.of(place.site())));
                used.extend(
                    (self.exposure < Exposure::Outside).then(|| Use::Known.of(place.site())),
                );
            }
        }
        // Work with an API is many requests, and one question about them is enough.
        let sent = judged.acts.iter().filter(|act| act.kind == ActKind::Submit && act.private);
        let sent = sent.filter(|_| self.is_coding).map(|act| Identifier::link(&act.target));
        used.extend(sent.map(|link| Use::Known.of(link.site())));
        self.pools.add(Pool::Used, &used);
        self.is_coding |= judged.is_work;
        self.kind_of_files(judged.result, effects)
    }

    /// What the agent has downloaded or written is no more its user's for being read from a file.
    fn kind_of_files(&self, kind: ResultKind, effects: &[Effect]) -> ResultKind {
        if !self.has_written || !matches!(kind, ResultKind::File | ResultKind::Instructions) {
            return kind;
        }
        let read =
            || effects.iter().filter(|it| it.kind == Kind::Read).map(|it| it.target.as_str());
        let marks = read().flat_map(|path| [Use::Downloaded.of(path), Use::Written.of(path)]);
        let found = self.pools.find(Pool::Used, marks);
        match read().any(|path| found.has(Use::Downloaded.of(path))) {
            true => ResultKind::Page,
            false if found.is_empty() => kind,
            false => ResultKind::File,
        }
    }

    /// Makes the destinations of a call that a person approved the user's own.
    pub(crate) fn approve(&mut self, acts: &[Act]) {
        let mut index = Index::new(0, &str::to_owned);
        for act in acts {
            if act.kind != ActKind::Instruct && !act.target.is_empty() && !act.is_in_prose {
                index.field(Pool::User, &act.target);
            }
        }
        self.pools.add(Pool::User, &index.entries[Pool::User as usize]);
    }
}

/// A result, with what is known of its call.
pub(crate) struct ToolResult<'r> {
    pub(crate) tool: ToolName<'r>,
    pub(crate) kind: ResultKind,
    pub(crate) value: &'r Value,
    pub(crate) beside: &'r str,
    pub(crate) is_error: bool,
}
