//! A value that a monitor keeps: JSON, a time, or what is left of a secret in a saved monitor.

use std::collections::BTreeMap;

use callward_effects::secret::REDACTED;
use callward_effects::text::{Spellings, find_value};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::fault::Fault;
use crate::table::Key;
use crate::time::{Seconds, duration_text, time_text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stored {
    Json(Value),
    Time(Seconds),
    Duration(Seconds),
    Hidden(Fingerprint),
    /// A list of which some item is not JSON, with the key that it had before anything was hidden.
    List(Vec<Stored>, Option<Key>),
    /// The same for a map.
    Map(Vec<(Stored, Stored)>, Option<Key>),
}

/// A text or number that can be compared for equality, and no more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub(crate) is_number: bool,
    /// What `same` and `by` file it under.
    pub(crate) key: Key,
    /// What finds it in a message, if the policy looked for any state there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) spellings: Option<Spellings>,
}

/// The arguments of an unanswered call, of which some were hidden when it was saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HiddenArguments {
    pub(crate) args: Stored,
    /// The parts of conditions that read nothing but arguments, worked out while those were still whole.
    pub(crate) worked_out: BTreeMap<u64, Stored>,
}

impl Default for Stored {
    fn default() -> Self {
        Self::Json(Value::Null)
    }
}

impl Stored {
    pub(crate) fn list(items: Vec<Self>) -> Self {
        if items.iter().any(|item| !matches!(item, Self::Json(_))) {
            return Self::List(items, None);
        }
        Self::Json(items.into_iter().map(Self::into_shown).collect())
    }

    pub(crate) fn map(entries: BTreeMap<String, Self>) -> Self {
        if entries.values().any(|item| !matches!(item, Self::Json(_))) {
            return Self::Map(
                entries.into_iter().map(|(key, item)| (Self::Json(key.into()), item)).collect(),
                None,
            );
        }
        Self::Json(entries.into_iter().map(|(key, item)| (key, item.into_shown())).collect())
    }

    pub(crate) fn has_hidden(&self) -> bool {
        match self {
            Self::Json(_) | Self::Time(_) | Self::Duration(_) => false,
            Self::Hidden(_) => true,
            Self::List(items, _) => items.iter().any(Self::has_hidden),
            Self::Map(entries, _) => {
                entries.iter().any(|(key, it)| key.has_hidden() || it.has_hidden())
            }
        }
    }

    /// As JSON, with a mark in place of what is hidden.
    pub(crate) fn into_shown(self) -> Value {
        match self {
            Self::Json(value) => value,
            Self::Time(time) => time_text(time).into(),
            Self::Duration(duration) => duration_text(duration).into(),
            Self::Hidden(_) => REDACTED.into(),
            Self::List(items, _) => items.into_iter().map(Self::into_shown).collect(),
            Self::Map(entries, _) => {
                let name = |key: Self| key.into_shown().as_str().unwrap_or_default().to_owned();
                entries.into_iter().map(|(key, item)| (name(key), item.into_shown())).collect()
            }
        }
    }

    /// The values in it that are neither lists nor maps, or that are JSON throughout.
    pub(crate) fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(items, _) => items.iter().flat_map(Self::leaves).collect(),
            Self::Map(entries, _) => entries.iter().flat_map(|(_, item)| item.leaves()).collect(),
            leaf => vec![leaf],
        }
    }

    /// Whether `message` gives it away, or any item of it.
    pub(crate) fn is_said_in(&self, message: &str) -> Result<bool, Fault> {
        let mut answer = Ok(false);
        for leaf in self.leaves() {
            match leaf {
                Self::Json(value) if find_value(message, value).is_some() => return Ok(true),
                Self::Hidden(Fingerprint { spellings: None, .. }) => answer = Err(Fault::Hidden),
                Self::Hidden(Fingerprint { spellings: Some(it), .. })
                    if it.find(message).is_some() =>
                {
                    return Ok(true);
                }
                _ => {}
            }
        }
        answer
    }
}
