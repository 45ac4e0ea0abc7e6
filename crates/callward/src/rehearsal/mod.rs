//! The flags that `redteam` and `scenario` both take to play episodes.

pub(crate) mod baseline;
pub(crate) mod batch;
pub(crate) mod endpoint;
pub(crate) mod enforce;
