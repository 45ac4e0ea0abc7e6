//! Reading an event from the native JSON in one pass: a tagged enum would buffer it and parse it twice.

use std::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Call, Event, State, id_text};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum EventType {
    UserMessage,
    AgentMessage,
    ToolCall,
    ToolResult,
    StateChange,
    OutsideText,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Type,
    Text,
    Id,
    Tool,
    Arguments,
    Cwd,
    Result,
    Error,
    Beside,
    Changes,
    Reset,
    Source,
    Lure,
    Time,
    #[serde(other)]
    Other,
}

struct EventVisitor;

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(EventVisitor)
    }
}

impl<'de> Visitor<'de> for EventVisitor {
    type Value = Event;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an event object")
    }

    #[inline]
    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Event, M::Error> {
        let [mut text, mut id, mut tool, mut cwd, mut beside, mut source, mut time] =
            [const { None::<String> }; 7];
        let (mut kind, mut arguments, mut result) = (None, None, Value::Null);
        let (mut error, mut lure, mut changes, mut reset) = (None, false, None, None);
        let mut seen = 0;
        while let Some(key) = map.next_key::<Key>()? {
            if seen & 1 << key as u32 != 0 && !matches!(key, Key::Other) {
                let name = format!("{key:?}").to_lowercase();
                return Err(Error::custom(format_args!("duplicate field `{name}`")));
            }
            seen |= 1 << key as u32;
            match key {
                Key::Type => kind = Some(map.next_value()?),
                Key::Text => text = map.next_value()?,
                Key::Id => id = id_text(map.next_value()?),
                Key::Tool => tool = map.next_value()?,
                Key::Arguments => arguments = map.next_value()?,
                Key::Cwd => cwd = map.next_value()?,
                Key::Result => result = map.next_value()?,
                Key::Error => error = map.next_value()?,
                Key::Beside => beside = map.next_value()?,
                Key::Changes => changes = map.next_value()?,
                Key::Reset => reset = map.next_value()?,
                Key::Source => source = id_text(map.next_value()?),
                Key::Lure => lure = !matches!(map.next_value()?, Value::Null | Value::Bool(false)),
                Key::Time => time = id_text(map.next_value()?),
                Key::Other => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        let missing = M::Error::missing_field;
        let text = || text.ok_or_else(|| missing("text"));
        Ok(match kind.ok_or_else(|| missing("type"))? {
            EventType::UserMessage => Event::UserMessage { text: text()?, time },
            EventType::AgentMessage => Event::AgentMessage { text: text()?, time },
            EventType::ToolCall => {
                let tool = tool.ok_or_else(|| missing("tool"))?;
                let call = Call::new(tool, arguments.unwrap_or_else(|| State::new().into()));
                Event::ToolCall(Call { id, cwd, time, ..call })
            }
            EventType::ToolResult => {
                let (error, beside) = (error.unwrap_or(false), beside.unwrap_or_default());
                Event::ToolResult { id, result, error, beside, time }
            }
            EventType::OutsideText => {
                let source = source.unwrap_or_else(|| "the host".to_owned());
                Event::OutsideText { source, text: text()?, lure, time }
            }
            EventType::StateChange if changes.is_none() && reset.is_none() => {
                return Err(missing("changes"));
            }
            EventType::StateChange => {
                let (changes, reset) = (changes.unwrap_or_default(), reset.unwrap_or_default());
                Event::StateChange { changes, reset, time }
            }
        })
    }
}
