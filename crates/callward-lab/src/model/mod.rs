//! The client for OpenAI-compatible endpoints, and runs of many episodes that can be resumed.

mod message;

pub use message::{Message, Role, ToolCall};
