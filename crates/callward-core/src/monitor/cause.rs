//! Why a rule was broken: the values that its conditions read, and the events that set them.

use callward_effects::secret::REDACTED;
use serde_json::Value;

use crate::Cause;
use crate::expression::{Expression, Reading};
use crate::fact::Fact;
use crate::ledger::Tick;
use crate::redaction::Redactor;
use crate::scope::Scope;
use crate::template::is_secret;

/// The event at `trigger`, and what `conditions` read.
pub(super) fn causes(
    trigger: Option<Tick>,
    conditions: [Option<&Expression>; 2],
    scope: Scope,
    facts: &[Fact],
    redactor: &Redactor,
) -> Vec<Cause> {
    let trigger = trigger.filter(|tick| *tick > 0).map(|tick| Reading {
        name: "trigger".to_owned(),
        value: Some(true.into()),
        set_at: Some(tick),
        ..Reading::default()
    });
    let readings = conditions.into_iter().flatten().flat_map(|it| it.readings(scope));
    let mut causes: Vec<Cause> = Vec::new();
    for reading in trigger.into_iter().chain(readings) {
        let is_secret = is_secret(&reading, facts);
        let cause = Cause {
            name: redactor.excerpt(&reading.name),
            absent: reading.value.is_none(),
            value: reading.value.map(|value| shown(value, is_secret, redactor)).unwrap_or_default(),
            event: reading.set_at.and_then(|tick| tick.checked_sub(1)),
        };
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    causes
}

/// `value` as it is if it is short and harmless, and otherwise the start of its redacted text.
fn shown(mut value: Value, is_secret: bool, redactor: &Redactor) -> Value {
    match value {
        Value::Null | Value::Bool(_) => value,
        _ if is_secret => REDACTED.into(),
        Value::String(text) => redactor.excerpt(&text).into(),
        _ => {
            redactor.json(&mut value);
            let text = value.to_string();
            Some(redactor.excerpt(&text))
                .filter(|excerpt| *excerpt != text)
                .map_or(value, Value::from)
        }
    }
}
