//! The MCP proxy: it has tool calls and their results judged, and relays everything else byte for byte.
//!
//! `stdio` and `http` carry messages. Each of the client's goes through `gate::admit`, and each of
//! the server's through `gate::observe`.

mod client_message;
mod elicitation;
mod gate;
pub(crate) mod group;
mod headers;
pub(crate) mod http;
pub(crate) mod pins;
mod recent;
mod rpc;
mod server_message;
mod sse;
pub(crate) mod stdio;

pub(crate) use gate::Gate;
