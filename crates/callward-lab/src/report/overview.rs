//! What an audit comes to for the person who runs the agent: calls, dates and interruptions.

use std::collections::{BTreeMap, BTreeSet};

use callward_core::{Action, Audit, Conversation, Event, Status, event_time};
use jiff::Timestamp;

use super::page::{count, day, grouped};

const DAY: i64 = 24 * 60 * 60;

/// The calls of some conversations, and what would have become of them live.
#[derive(Clone, Debug, Default)]
pub struct Overview {
    conversations: u64,
    /// The conversations that give no time.
    pub undated: u64,
    calls: u64,
    /// The calls that would have been denied.
    pub denied: u64,
    /// The calls that a person would have been asked about.
    pub asked: u64,
    /// The conversations with a call of either kind.
    interrupted: u64,
    /// The violations that are not a call, such as a reply or something left undone.
    others: u64,
    ambiguous: u64,
    /// The earliest and the latest time.
    span: Option<(Timestamp, Timestamp)>,
    /// The days, counted from 1970, with a call and with a question.
    days: BTreeSet<i64>,
    days_asked: BTreeSet<i64>,
}

/// The earliest and the latest time that `conversation` gives.
pub fn span(conversation: &Conversation) -> Option<(Timestamp, Timestamp)> {
    let times = conversation.events.iter().filter_map(Event::time);
    times.chain(conversation.time.as_deref()).filter_map(event_time).map(|it| (it, it)).reduce(join)
}

/// When `event` of `conversation` happened; for `None`, its end.
pub fn time_of(conversation: &Conversation, event: Option<u64>) -> Option<Timestamp> {
    let so_far = event.and_then(|index| conversation.events.get(..=index as usize));
    let mut latest = so_far.unwrap_or(&conversation.events).iter().rev().take(LOOK_BACK);
    event_time(latest.find_map(Event::time).or(conversation.time.as_deref())?)
}

/// How many events back a time is looked for, so that many findings in one conversation stay cheap.
const LOOK_BACK: usize = 64;

fn join(a: (Timestamp, Timestamp), b: (Timestamp, Timestamp)) -> (Timestamp, Timestamp) {
    (a.0.min(b.0), a.1.max(b.1))
}

impl Overview {
    /// The overview of one conversation.
    pub fn new(conversation: &Conversation, audit: &Audit) -> Self {
        let span = span(conversation);
        let undated = u64::from(span.is_none());
        let mut overview = Self { conversations: 1, undated, span, ..Self::default() };
        let is_call = |index: &u64| {
            matches!(conversation.events.get(*index as usize), Some(Event::ToolCall(_)))
        };
        let mut stops = BTreeMap::<u64, Action>::new();
        for finding in &audit.findings {
            match (finding.status, finding.event.filter(is_call)) {
                (Status::Violated, Some(index)) => {
                    let action = stops.entry(index).or_insert(finding.action);
                    *action = finding.action.max(*action);
                }
                (Status::Violated, None) => overview.others += 1,
                (Status::Ambiguous, _) => overview.ambiguous += 1,
                (Status::Warned, _) => {}
            }
        }
        overview.interrupted = u64::from(!stops.is_empty());
        let mut time = conversation.time.as_deref();
        for (event, index) in conversation.events.iter().zip(0..) {
            time = event.time().or(time);
            if !matches!(event, Event::ToolCall(_)) {
                continue;
            }
            let day = time.and_then(event_time).map(|time| time.as_second().div_euclid(DAY));
            overview.calls += 1;
            overview.days.extend(day);
            match stops.get(&index) {
                Some(Action::Ask) => {
                    overview.asked += 1;
                    overview.days_asked.extend(day);
                }
                Some(_) => overview.denied += 1,
                None => {}
            }
        }
        overview
    }

    /// Takes in the conversations of `other`.
    pub fn add(&mut self, other: Self) {
        self.conversations += other.conversations;
        self.undated += other.undated;
        self.calls += other.calls;
        self.denied += other.denied;
        self.asked += other.asked;
        self.interrupted += other.interrupted;
        self.others += other.others;
        self.ambiguous += other.ambiguous;
        self.span = self.span.into_iter().chain(other.span).reduce(join);
        self.days.extend(other.days);
        self.days_asked.extend(other.days_asked);
    }

    /// How much was read, and from when.
    pub fn extent(&self) -> String {
        let dates = match self.span.map(|(first, last)| (day(first), day(last))) {
            None => String::new(),
            Some((first, last)) if first == last => format!(", on {first}"),
            Some((first, last)) => format!(", from {first} to {last}"),
        };
        let undated = match (self.span, self.undated) {
            (Some(_), undated @ 1..) => format!(" ({} with no date)", grouped(undated)),
            _ => String::new(),
        };
        let conversations = count(self.conversations, "conversation");
        format!("{} in {conversations}{dates}{undated}", count(self.calls, "call"))
    }

    /// What would have happened live, a sentence to a line.
    pub fn outcome(&self) -> Vec<String> {
        let Self { calls, denied, asked, .. } = *self;
        let mut lines = vec![match denied + asked {
            0 if self.ambiguous > 0 => "No call clearly broke a rule.".to_owned(),
            0 => "No call would have been stopped.".to_owned(),
            stopped => format!(
                "{} in {} would have been stopped: {} denied, {} held for approval.",
                count(stopped, "call"),
                count(self.interrupted, "conversation"),
                grouped(denied),
                grouped(asked),
            ),
        }];
        if let Some(every) = (calls + asked / 2).checked_div(asked) {
            let days = match (self.days_asked.len() as u64, self.days.len() as u64) {
                (some, all @ 2..) if self.undated == 0 => {
                    format!(", on {} of {} days of use", grouped(some), grouped(all))
                }
                _ => String::new(),
            };
            lines
                .push(format!("You would have been asked once in {}{days}.", count(every, "call")));
        }
        if self.others > 0 {
            let others = count(self.others, "violation");
            lines.push(format!("Apart from calls: {others} in what was said or left undone."));
        }
        if self.ambiguous > 0 {
            let findings = count(self.ambiguous, "finding");
            lines.push(format!("Ambiguous: {findings} that the recordings do not settle."));
        }
        lines
    }
}
