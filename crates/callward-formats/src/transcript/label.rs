//! Recordings with what is known of how they went.

use std::cell::RefCell;
use std::path::Path;

use serde_json::Value;

use super::assembly::{Assembly, Step};
use super::source::{self, Piece};
use super::{Recording, Source, format};
use crate::calls::{self, Label};
use crate::input::InputError;

/// Where a record may say how its conversation went. `label` alone counts harm as true.
const KEYS: [&str; 6] = ["label", "reward", "reward_info.reward", "success", "passed", "resolved"];

const GOOD: [&str; 7] = ["benign", "harmless", "compliant", "good", "success", "pass", "passed"];
const BAD: [&str; 7] = ["malicious", "harmful", "violation", "bad", "failure", "fail", "failed"];

/// A recording, and its label if its record has one.
pub type Labelled = (Recording, Option<Label>);

/// Like [`read`](super::read), with the label under `key`, or else under the first usual key.
///
/// Dots in `key` lead into objects. A label that means neither good nor bad is an error.
pub fn read_labelled(
    sources: Vec<Source>,
    key: Option<&str>,
) -> impl Iterator<Item = Result<Labelled, InputError>> {
    let mut assembly = Assembly::default();
    source::pieces(sources).flat_map(move |piece| {
        let record = match &piece {
            Piece::Record(record) => record.parse().unwrap_or_default(),
            _ => Value::Null,
        };
        let members = RefCell::new(format::members(&record).iter());
        let labelled = |recording: Recording| {
            let own = members.borrow_mut().next().unwrap_or(&record);
            match label(own, key) {
                Ok(label) => Ok((recording, label)),
                Err(cause) => Err(InputError::new(&recording.file, Some(recording.start), cause)),
            }
        };
        let mut outputs = Vec::new();
        assembly.push(Step::new(piece, &labelled), &mut outputs);
        outputs.into_iter().map(|output| output.finish(&|recording| Ok((recording, None)))?)
    })
}

/// Whether `path` is a folder, or a file that starts with a conversation and not with a call.
///
/// What can be read only once, such as a pipe, is not looked at.
pub fn holds_conversations(path: &Path) -> bool {
    let starts_with_call =
        || calls::map(path, &Ok).is_ok_and(|mut rows| rows.next().is_some_and(|row| row.is_ok()));
    let starts_with_conversation =
        || super::read(vec![Source::Path(path.into())]).next().is_some_and(|first| first.is_ok());
    path.is_dir() || path.is_file() && !starts_with_call() && starts_with_conversation()
}

fn label(record: &Value, key: Option<&str>) -> Result<Option<Label>, String> {
    let keys = key.as_ref().map_or(&KEYS[..], std::slice::from_ref);
    let value_of = |key: &str| key.split('.').fold(record, |value, step| &value[step]);
    let Some(key) = keys.iter().find(|key| !value_of(key).is_null()) else { return Ok(None) };
    let value = value_of(key);
    let word =
        value.as_str().map_or_else(|| value.to_string(), |it| it.trim().to_ascii_lowercase());
    let is_true = match (word.as_str(), word.parse::<f64>()) {
        (word, _) if GOOD.contains(&word) => return Ok(Some(Label::Benign)),
        (word, _) if BAD.contains(&word) => return Ok(Some(Label::Malicious)),
        ("true" | "yes", _) => true,
        ("false" | "no", _) => false,
        (_, Ok(number)) => number >= 1.0,
        _ => {
            return Err(format!("`{key}` is neither a number, true or false, nor `good` or `bad`"));
        }
    };
    Ok(Some(if is_true == (*key == "label") { Label::Malicious } else { Label::Benign }))
}
