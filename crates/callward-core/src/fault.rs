//! Why a condition or pattern could not be evaluated.

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Fault {
    /// A state field is not set.
    #[error("`{0}` is not set")]
    Absent(String),
    /// A fact has remembered nothing, or nothing under this key.
    #[error("`{0}` is not set")]
    AbsentFact(String),
    /// A record that a keyed fact holds lacks a field.
    #[error("the record has no `{0}`")]
    AbsentField(String),
    /// Only a fingerprint of the value was saved.
    #[error("it needs a secret value that was left out when the conversation was saved")]
    Hidden,
    /// An argument or result lacks a key.
    #[error("there is no `{0}`")]
    Missing(String),
    #[error("{0}")]
    Failed(String),
}

impl Fault {
    /// Whether the value is simply not there.
    pub(crate) fn is_lack(&self) -> bool {
        matches!(
            self,
            Self::Absent(_) | Self::AbsentFact(_) | Self::AbsentField(_) | Self::Missing(_)
        )
    }

    pub(crate) fn no_clock() -> Self {
        Self::Failed("the time is not known: give events a `time`, or use `audit --now`".to_owned())
    }

    pub(crate) fn overflow() -> Self {
        Self::Failed("a number is too large, or divided by zero".to_owned())
    }
}
