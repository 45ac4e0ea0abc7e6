//! Why a condition or pattern could not be evaluated.

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Fault {
    /// A state field or remembered fact is not set.
    #[error("`{0}` is not set")]
    Absent(String),
    /// An argument or result lacks a key.
    #[error("there is no `{0}`")]
    Missing(String),
    #[error("{0}")]
    Failed(String),
}

impl Fault {
    pub(crate) fn overflow() -> Self {
        Self::Failed("a number is too large, or divided by zero".to_owned())
    }
}
