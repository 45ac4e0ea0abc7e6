//! The MCP proxy: it judges tool calls and their results, and relays everything else byte for byte.

mod answer;
mod gate;
mod headers;
pub(crate) mod http;
mod message;
mod sse;
pub(crate) mod stdio;

pub(crate) use gate::Gate;
