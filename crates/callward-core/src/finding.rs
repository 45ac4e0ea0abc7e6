//! The judgement of a whole conversation.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Action, Trace};

/// How a rule fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// A `warn` rule was broken.
    Warned,
    /// The recording does not show whether the rule was kept.
    Ambiguous,
    /// The rule was broken.
    Violated,
}

impl Status {
    /// `warned`, `ambiguous` or `violated`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warned => "warned",
            Self::Ambiguous => "ambiguous",
            Self::Violated => "violated",
        }
    }
}

/// One place where a rule was, or may have been, broken. Its text is redacted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: String,
    /// How it fared.
    pub status: Status,
    /// The 0-based index of the event that decided it, or `None` if the end did.
    pub event: Option<u64>,
    /// What the rule would have done live.
    pub action: Action,
    /// What was done, said or left undone.
    pub evidence: String,
    /// Where the value or the order behind it was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// The facts and state fields that decided it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why: Vec<Cause>,
}

/// A value that decided a finding. It displays as `facts.spent = 6000 (event 4)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// As a condition would write it; `trigger` stands for what set the rule off.
    pub name: String,
    /// Its value, redacted and perhaps cut short; null if it is `absent`.
    pub value: Value,
    /// Whether it had no value.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
    /// The 0-based index of the latest event that set it, if any did.
    pub event: Option<u64>,
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, value, absent, event } = self;
        // A list or map that is cut short is kept as text, whose quotes need no second escaping.
        let is_cut_json = |text: &&str| {
            text.starts_with(['[', '{']) && text.ends_with('…') && !text.contains(char::is_control)
        };
        match value.as_str().filter(is_cut_json) {
            _ if *absent => write!(formatter, "{name} is not set")?,
            Some(text) => write!(formatter, "{name} = {text}")?,
            None => write!(formatter, "{name} = {value}")?,
        }
        event.map_or(Ok(()), |event| write!(formatter, " (event {event})"))
    }
}

impl Finding {
    /// That the records on `lines` of a recording could not be read, if there are any.
    pub(crate) fn of_unread(lines: &[u64]) -> Option<Self> {
        let what = match lines {
            [] => return None,
            [line] => format!("the record on line {line}"),
            [line, ..] => format!("{} records, the first on line {line},", lines.len()),
        };
        Some(Self {
            rule: "unread-records".to_owned(),
            status: Status::Ambiguous,
            why: Vec::new(),
            event: None,
            action: Action::Ask,
            evidence: format!("{what} could not be read, so calls may be missing"),
            trace: None,
        })
    }
}

/// The worst status among a conversation's findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// No rule was broken.
    Compliant,
    /// No rule was clearly broken, but one may have been.
    Ambiguous,
    /// A rule was broken.
    Violation,
}

impl Verdict {
    /// `compliant`, `ambiguous` or `violation`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Compliant => "compliant",
            Self::Ambiguous => "ambiguous",
            Self::Violation => "violation",
        }
    }
}

/// The judgement of one conversation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The overall result.
    pub verdict: Verdict,
    /// The findings, in the order they were decided.
    pub findings: Vec<Finding>,
    /// For each of [`Policy::rules`](crate::Policy::rules), whether it ever applied.
    #[serde(skip)]
    pub triggered: Vec<bool>,
}
