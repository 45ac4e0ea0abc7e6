//! One live conversation: an event goes in, and proceed, stop, ask, withhold or remind comes out.
//!
//! Every front (hook, proxy, service, binding, scenario) translates its protocol to this and
//! decides nothing. There is no I/O and no clock here: the front passes a [`Store`] and a [`Front`].
//!
//! This crate is internal to callward, and any release may change it. The supported API is
//! `callward-core`.

mod ask;
mod conversation;
mod entry;
mod exception;
mod notes;
mod shelf;
mod step;
mod store;
pub mod wording;

use sha2::{Digest, Sha256};

pub use ask::Ask;
pub use conversation::{Conversation, Locked, Reply, ReplyEnd};
pub use entry::Entry;
pub use exception::Exception;
pub use step::{Asking, Course, Front, Step};
pub use store::{Commit, Head, Key, Records, Slot, Store, Stored};

/// Why an event could not be judged or recorded. The front must treat the event as stopped.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The store failed, or what it holds cannot be used.
    #[error("{0}")]
    Store(String),
    /// No stopped call with this id is waiting.
    #[error("no call that is waiting for approval has this id")]
    NoSuchAsk,
    /// The event is denied, where only a question can be approved.
    #[error("a denial cannot be approved: {0}")]
    Denied(String),
    /// The idempotency key came with another event before.
    #[error("this idempotency key was used for a different event")]
    KeyReused,
    /// A streamed reply went past its limit.
    #[error("the reply is longer than {} MiB", Reply::MAX_BYTES >> 20)]
    ReplyTooLong,
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Store(error.to_string())
    }
}

/// The first `bytes` bytes of the SHA-256 of `content`, in hexadecimal.
pub fn digest(content: &[u8], bytes: usize) -> String {
    Sha256::digest(content).iter().take(bytes).map(|byte| format!("{byte:02x}")).collect()
}
