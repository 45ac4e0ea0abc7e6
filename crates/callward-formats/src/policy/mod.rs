//! Policies on disk: YAML, Round 6 configurations and PI-Bench packs.

mod edit;
mod pibench;
mod round6;

use std::path::{Path, PathBuf};

use callward_core::{Policy, PolicyError, Source, Sources};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::input::read_text;
pub use edit::with_item;

/// The largest policy file, in bytes.
const MAX_BYTES: u64 = 1 << 20;

/// The pack or file called `name`.
pub fn load(name: &str) -> Result<Policy, PolicyError> {
    Policy::load(name, &Files)
}

/// The real file system and environment. Imported formats arrive translated.
pub struct Files;

impl Sources for Files {
    fn read(&self, name: &str, from: Option<&str>) -> Result<Source, String> {
        let path = resolve(name, from);
        let text = read_text(&path, MAX_BYTES).map_err(|error| {
            match name.contains(['.', '/', '\\']) || path.exists() {
                true => error.to_string(),
                false => format!(
                    "`{name}` is no file and no pack; the packs are {}",
                    Vec::from_iter(Policy::packs()).join(", ")
                ),
            }
        })?;
        let name = path.canonicalize().unwrap_or(path).to_string_lossy().into_owned();
        let text = translate(&name, &text)?.map_or(text, |policy| policy.to_string());
        Ok(Source::new(name, text))
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }
}

fn resolve(name: &str, from: Option<&str>) -> PathBuf {
    match (
        name.strip_prefix("~/").zip(std::env::home_dir()),
        from.and_then(|from| Path::new(from).parent()),
    ) {
        (Some((rest, home)), _) => home.join(rest),
        (None, Some(folder)) => folder.join(name),
        (None, None) => name.into(),
    }
}

/// The policy that `text` stands for, if it is in an imported format.
fn translate(file: &str, text: &str) -> Result<Option<Value>, String> {
    if !text.trim_start().starts_with('{') {
        return Ok(None);
    }
    let top = match parse::<Value>(file, text) {
        Ok(top) => top,
        Err(error) if file.ends_with(".json") => return Err(error),
        // YAML may start with a brace too.
        Err(_) => return Ok(None),
    };
    if pibench::is_pack(&top) {
        pibench::translate(&parse(file, text)?)
            .map(Some)
            .map_err(|cause| format!("{file}: {cause}"))
    } else if round6::is_configuration(&top) {
        Ok(Some(round6::translate(&parse(file, text)?)))
    } else {
        Ok(None)
    }
}

fn parse<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        PolicyError::at(file, text, Some((error.line() as u64, error.column() as u64)), cause)
            .to_string()
    })
}

/// `value` as a CEL literal, which is how JSON spells it.
fn literal(value: impl Into<Value>) -> String {
    value.into().to_string()
}

/// A regular expression written for Python, which is known to compile here.
struct PythonRegex(String);

impl<'de> Deserialize<'de> for PythonRegex {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let source = String::deserialize(input)?;
        let respell =
            |part: &str| part.replace(r"\Z", r"\z").replace(r"\<", "<").replace(r"\>", ">");
        let source = source.split(r"\\").map(respell).collect::<Vec<_>>().join(r"\\");
        match regex::Regex::new(&source) {
            Ok(_) => Ok(Self(source)),
            Err(error) => {
                let cause = error.to_string();
                let cause = cause.rsplit("error: ").next().unwrap_or_default();
                Err(D::Error::custom(format!("bad regular expression: {cause}")))
            }
        }
    }
}
