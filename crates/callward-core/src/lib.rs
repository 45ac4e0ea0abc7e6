//! One policy for an AI agent, and the monitor that holds a conversation to it.
//!
//! A [`Policy`] is parsed and validated once. It judges a lone [`Call`], audits a recorded
//! [`Conversation`], or drives a [`Monitor`] that follows a live one. Nothing here does I/O or reads
//! a clock: the caller describes the machine in a [`Host`].
//!
//! ```
//! use callward_core::{Call, Event, Host, Monitor, Outcome, Policy, State};
//!
//! let host = Host::new("/home/dev", "/home/dev/project");
//! let policy = Policy::pack("balanced")?;
//! assert!(policy.check(&Call::shell("git status"), &host).is_allowed());
//!
//! let mut monitor = Monitor::new(&policy, State::new());
//! let decision = monitor.step(&Event::ToolCall(Call::shell("rm -rf ~")), &host);
//! assert_eq!(decision.outcome, Outcome::Deny);
//! # Ok::<(), callward_core::PolicyError>(())
//! ```
#![forbid(unsafe_code)]

mod agreement;
mod decision;
mod event;
mod expression;
mod fact;
mod fact_value;
mod fault;
mod filter;
mod finding;
mod identity;
mod ledger;
mod message;
mod monitor;
mod names;
mod origin;
#[doc(hidden)]
pub mod parts;
mod pattern;
mod policy;
mod queue;
mod redaction;
mod regex;
mod regex_set;
mod rule;
mod scope;
mod short_map;
mod stored;
mod table;
mod template;
mod time;
mod view;
mod watchers;
mod window;

#[doc(inline)]
pub use callward_effects::{Disk, Effect, Host, Kind as EffectKind};
pub use decision::{Action, Deadline, Decision, Objection, Obligation, Outcome};
pub use event::{Call, Conversation, Event, State};
pub use finding::{Audit, Cause, Finding, Status, Verdict};
pub use monitor::{Monitor, Reply, RestoreError};
pub use origin::Trace;
#[doc(hidden)]
pub use policy::Layers;
pub use policy::{Example, Policy, PolicyError, Source, Sources};
pub use rule::Rule;
#[doc(hidden)]
pub use time::event_time;

/// Runs the examples of the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
