//! One policy for an AI agent, and the monitor that holds a conversation to it.

mod decision;
mod event;
mod finding;
mod outline;

pub use callward_effects::{Disk, Effect, Host};
pub use decision::{Action, Deadline, Decision, Objection, Obligation, Outcome};
pub use event::{Call, Conversation, Event, State};
pub use finding::{Audit, Finding, Status, Verdict};
pub use outline::*;
