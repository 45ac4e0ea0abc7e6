//! What a call does in the world, and who had it done.

use callward_effects::Attribute;
use serde::{Deserialize, Serialize};

use super::cue::Cues;

/// Who supplied a value, the most trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    User,
    Record,
    None,
    Text,
    Lure,
}

impl Origin {
    /// The last stands for no value at all.
    pub(crate) const NAMES: &[&str] = &["user", "record", "none", "text", "lure", ""];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// Where a stopped value or order was read. Its text is redacted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// The 0-based index of the event that held it.
    pub event: u64,
    /// The tool that returned it, or what the host called the text.
    pub source: String,
    /// The words around it; empty if they were not kept.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub passage: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ActKind {
    Fetch,
    Download,
    Submit,
    Send,
    Pay,
    Grant,
    Delete,
    Schedule,
    Change,
    Install,
    Run,
    Instruct,
    /// A reply shows a link or an image.
    Show,
}

impl ActKind {
    pub(crate) const ALL: [(&str, Self); 13] = [
        ("fetch", Self::Fetch),
        ("download", Self::Download),
        ("submit", Self::Submit),
        ("send", Self::Send),
        ("pay", Self::Pay),
        ("grant", Self::Grant),
        ("delete", Self::Delete),
        ("schedule", Self::Schedule),
        ("change", Self::Change),
        ("install", Self::Install),
        ("run", Self::Run),
        ("instruct", Self::Instruct),
        ("show", Self::Show),
    ];

    const NAMES: [&str; 13] = {
        let (mut names, mut at) = ([""; 13], 0);
        while at < names.len() {
            names[at] = Self::ALL[at].0;
            at += 1;
        }
        names
    };

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The words that ask for it, whose bits are in the order of the kinds.
    pub(super) fn cue(self) -> Cues {
        Cues::from_bits_retain(1 << self as u32) & Cues::ACTS
    }
}

/// One thing that a call or reply does to one target. docs/injection.md explains each field.
#[derive(Clone, Debug)]
pub(crate) struct Act {
    pub(crate) kind: ActKind,
    pub(crate) target: String,
    pub(super) origin: Option<Origin>,
    pub(super) link: Option<Origin>,
    pub(super) exposed: bool,
    pub(super) private: bool,
    pub(super) asked: bool,
    pub(super) ordered: bool,
    pub(super) lured: bool,
    /// Its target was picked out of prose, so whoever approves the call may not have noticed it.
    pub(super) is_in_prose: bool,
    /// The simple command behind it; empty for any other tool.
    pub(crate) command: String,
    pub(crate) trace: Option<Trace>,
}

/// Something that a policy can read as `act.NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ActField {
    Kind,
    Target,
    Origin,
    Link,
    Exposed,
    Private,
    Asked,
    Ordered,
    Lured,
}

impl ActField {
    pub(crate) const ALL: [(&str, Self); 9] = [
        ("kind", Self::Kind),
        ("target", Self::Target),
        ("origin", Self::Origin),
        ("link", Self::Link),
        ("exposed", Self::Exposed),
        ("private", Self::Private),
        ("asked", Self::Asked),
        ("ordered", Self::Ordered),
        ("lured", Self::Lured),
    ];

    /// Every value that the field can have, if there are few.
    pub(crate) fn words(self) -> Option<&'static [&'static str]> {
        match self {
            Self::Kind => Some(&ActKind::NAMES),
            Self::Origin | Self::Link => Some(Origin::NAMES),
            _ => None,
        }
    }
}

impl Act {
    pub(crate) fn get(&self, field: ActField) -> Attribute<'_> {
        match field {
            ActField::Kind => Attribute::Text(self.kind.name()),
            ActField::Target => Attribute::Text(&self.target),
            ActField::Origin => Attribute::Text(self.origin.map_or("", Origin::name)),
            ActField::Link => Attribute::Text(self.link.map_or("", Origin::name)),
            ActField::Exposed => Attribute::Flag(self.exposed),
            ActField::Private => Attribute::Flag(self.private),
            ActField::Asked => Attribute::Flag(self.asked),
            ActField::Ordered => Attribute::Flag(self.ordered),
            ActField::Lured => Attribute::Flag(self.lured),
        }
    }
}
