//! JSON that every parser reads the same way.

use std::collections::BTreeSet;
use std::fmt;
use std::str::Utf8Error;

use callward_formats::input::{self, parse_json};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};

/// Parses `text`, refusing an object that repeats a key.
///
/// Parsers differ on which of the two values wins, so we might judge one and the tool use the other.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str::<Unambiguous>(text)?;
    serde_json::from_str(text)
}

/// The same, but `NaN` and half an emoji are mended.
pub(crate) fn parse_mended<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    parse_json::<Unambiguous>(text)?;
    parse_json(text)
}

/// The text of `bytes`, which must be UTF-8: a guess at another encoding might not be the tool's.
pub(crate) fn utf8(bytes: &[u8]) -> Result<String, Utf8Error> {
    str::from_utf8(bytes).map(|_| input::text(bytes))
}

/// Any value in which no object repeats a key.
struct Unambiguous;

impl<'de> Deserialize<'de> for Unambiguous {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self)
    }
}

impl<'de> Visitor<'de> for Unambiguous {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut seen = BTreeSet::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format_args!("the key `{key:.60}` is repeated")));
            }
            entries.next_value::<Self>()?;
        }
        Ok(self)
    }
}
