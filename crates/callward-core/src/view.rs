//! One event as patterns and conditions see it. Costly views of it are worked out once, on demand.

use std::cell::OnceCell;
use std::ops::Range;

use callward_effects::text::find_refusal;
use callward_effects::{Effect, Host};
use serde_json::Value;

use crate::State;
use crate::names::ToolName;
use crate::origin::Act;
use crate::regex_set::RegexSet;
use crate::stored::HiddenArguments;

/// Which of the five events it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EventKind {
    User,
    Say,
    Call,
    Result,
    Change,
}

impl EventKind {
    pub(crate) const ALL: [Self; 5] =
        [Self::User, Self::Say, Self::Call, Self::Result, Self::Change];
}

pub(crate) struct EventView<'a> {
    pub(crate) kind: EventKind,
    pub(crate) tool: ToolName<'a>,
    pub(crate) args: &'a Value,
    /// On a result, what stands for `args` if some were hidden while its call waited.
    pub(crate) hidden_args: Option<&'a HiddenArguments>,
    pub(crate) effects: &'a [Effect],
    pub(crate) acts: &'a [Act],
    /// Whether the result speaks to the agent.
    pub(crate) lure: bool,
    /// Where a call runs.
    pub(crate) host: Option<&'a Host<'a>>,
    pub(crate) error: bool,
    /// The state fields that this event sets.
    pub(crate) changes: Option<&'a State>,
    /// Whether some of `changes` stand for hidden values.
    pub(crate) hides_changes: bool,
    /// The message, or the text beside a result.
    message: &'a str,
    raw_result: &'a Value,
    parsed_result: OnceCell<Option<Value>>,
    printed_result: OnceCell<String>,
    plain_message: OnceCell<Option<String>>,
    refusal: OnceCell<Option<Range<usize>>>,
    matching: OnceCell<Option<Vec<usize>>>,
}

impl<'a> EventView<'a> {
    pub(crate) fn message(kind: EventKind, message: &'a str) -> Self {
        Self {
            kind,
            tool: ToolName::default(),
            args: &Value::Null,
            hidden_args: None,
            effects: &[],
            acts: &[],
            lure: false,
            host: None,
            error: false,
            changes: None,
            hides_changes: false,
            message,
            raw_result: &Value::Null,
            parsed_result: OnceCell::new(),
            printed_result: OnceCell::new(),
            plain_message: OnceCell::new(),
            refusal: OnceCell::new(),
            matching: OnceCell::new(),
        }
    }

    pub(crate) fn call(
        tool: &'a str,
        args: &'a Value,
        effects: &'a [Effect],
        host: &'a Host<'a>,
    ) -> Self {
        Self {
            tool: ToolName::new(tool),
            args,
            effects,
            host: Some(host),
            ..Self::message(EventKind::Call, "")
        }
    }

    pub(crate) fn result(
        tool: &'a str,
        args: &'a Value,
        raw_result: &'a Value,
        beside: &'a str,
        error: bool,
    ) -> Self {
        Self {
            tool: ToolName::new(tool),
            args,
            raw_result,
            error,
            ..Self::message(EventKind::Result, beside)
        }
    }

    /// A change of state; with `None`, the gap between events, where triggers and deadlines are judged.
    pub(crate) fn change(changes: Option<&'a State>) -> Self {
        Self { changes, ..Self::message(EventKind::Change, "") }
    }

    /// The message, or the raw result with any text beside it.
    pub(crate) fn text(&self) -> &str {
        match (self.raw_result, self.message) {
            (Value::Null, message) => message,
            (Value::String(text), "") => text,
            (value, beside) => self.printed_result.get_or_init(|| {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                if beside.is_empty() { text } else { text + "\n" + beside }
            }),
        }
    }

    /// The result, parsed if it is text that holds JSON.
    pub(crate) fn parsed(&self) -> &Value {
        let parse = || serde_json::from_str(self.raw_result.as_str()?).ok();
        self.parsed_result.get_or_init(parse).as_ref().unwrap_or(self.raw_result)
    }

    /// The message with typographic apostrophes and spaces made plain, and invisible characters dropped.
    pub(crate) fn plain(&self) -> &str {
        let flatten =
            || (!self.message.is_ascii()).then(|| self.message.chars().filter_map(plain).collect());
        self.plain_message.get_or_init(flatten).as_deref().unwrap_or(self.message)
    }

    /// Which expressions in the speaker's `set` match [`Self::plain`], if it can tell.
    pub(crate) fn matching(&self, set: &RegexSet) -> Option<&[usize]> {
        self.matching.get_or_init(|| set.matching(self.plain())).as_deref()
    }

    /// Where [`Self::plain`] refuses.
    pub(crate) fn refusal(&self) -> Option<Range<usize>> {
        self.refusal.get_or_init(|| find_refusal(self.plain())).clone()
    }
}

pub(crate) fn plain(c: char) -> Option<char> {
    match c {
        '\u{2018}' | '\u{2019}' | '\u{2bc}' | '\u{ff07}' => Some('\''),
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => None,
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    }
}
