//! The client for OpenAI-compatible endpoints, and runs of many episodes that can be resumed.

mod batch;
mod client;
mod http;
mod journal;
mod message;
mod retry;

pub use batch::{Batch, Setback, play_all};
pub use client::{Client, Endpoint, ModelError};
pub use http::http_agent;
pub use journal::{Journal, Played};
pub(crate) use message::text_of;
pub use message::{Message, Role, ToolCall};
