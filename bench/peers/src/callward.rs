//! The rule in callward.

use callward_core::{Event, Host, Monitor, Policy, State};
use serde_json::json;

use crate::{Call, Engine, Result};

const POLICY: &str = "
version: 1
rules:
  - id: lookup-first
    require: {call: lookup}
    before: {call: refund}
    same: args.order
    because: Look an order up before refunding it.
";

pub fn policy() -> Result<Policy> {
    Ok(Policy::from_yaml("benchmark", POLICY)?)
}

pub fn start(policy: &Policy) -> Monitor {
    Monitor::new(policy, State::new())
}

impl Engine for Monitor {
    type Event = Event;

    fn events(index: usize, (tool, order, _): &Call) -> [Event; 2] {
        let id = index.to_string();
        let call = callward_core::Call::new(tool, json!({"order": order})).with_id(&id);
        [Event::ToolCall(call), Event::result(Some(id), json!("ok"), false)]
    }

    fn step(&mut self, event: &Event) -> bool {
        Monitor::step(self, event, &Host::new("/home/user", "/home/user/project")).is_allowed()
    }
}
