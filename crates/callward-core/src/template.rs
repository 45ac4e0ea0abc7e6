//! A reason with values in it: `Only ${facts.left} is left.`

use callward_effects::secret::REDACTED;

use crate::expression::{Expression, Reading};
use crate::fact::Fact;
use crate::scope::Scope;

#[derive(Debug)]
pub(crate) struct Template {
    /// Each value, after the text before it.
    values: Vec<(String, Expression)>,
    ending: String,
}

impl Template {
    /// `None` if `text` has no value in it. What `parse` refuses stays text, as the shell's `${HOME}` must.
    pub(crate) fn parse(
        text: &str,
        mut parse: impl FnMut(&str) -> Option<Expression>,
    ) -> Option<Self> {
        let mut pieces = text.contains('$').then(|| text.split("${"))?;
        let (mut values, mut ending) = (Vec::new(), pieces.next()?.to_owned());
        for piece in pieces {
            match piece.split_once('}').and_then(|(source, after)| Some((parse(source)?, after))) {
                Some((value, after)) => {
                    values.push((std::mem::replace(&mut ending, after.to_owned()), value))
                }
                None => ending.extend(["${", piece]),
            }
        }
        (!values.is_empty()).then_some(Self { values, ending })
    }

    /// The text with a gap for each value.
    pub(crate) fn with_gaps(&self) -> String {
        self.values.iter().flat_map(|(before, _)| [before, "…"]).chain([&*self.ending]).collect()
    }

    /// The text with its values, each made safe by `redact`.
    pub(crate) fn fill(
        &self,
        scope: Scope,
        facts: &[Fact],
        redact: impl Fn(&str) -> String,
    ) -> String {
        let mut text = String::new();
        for (before, value) in &self.values {
            let shown = match value.label(scope) {
                Ok(_) if value.readings(scope).iter().any(|it| is_secret(it, facts)) => {
                    REDACTED.to_owned()
                }
                // A reason has one line.
                Ok(label) => redact(&label).replace(char::is_control, " "),
                Err(_) => "(unknown)".to_owned(),
            };
            text.extend([before, &shown].map(String::as_str));
        }
        text + &self.ending
    }
}

/// Whether its name, or that of what its fact remembers, says that it is secret.
pub(crate) fn is_secret(reading: &Reading, facts: &[Fact]) -> bool {
    reading.names_secret || reading.fact.is_some_and(|index| facts[index].is_secret)
}
