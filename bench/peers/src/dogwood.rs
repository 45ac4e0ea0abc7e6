//! The rule in Dogwood, on its incremental engine with no log on disk.

use dogwood_language::{Authorizer, Event, LoweredPolicySet, PolicySchema, ServiceSchema, Value};
use dogwood_local_engine::LocalTemporalEngine;

use crate::{Call, Engine, Result};

const SCHEMA: &str = r#"
namespace Shop {
  entity Agent;
  entity Desk;
  action "search", "lookup", "refund" appliesTo {
    principal: Agent, resource: Desk, context: { input: { order: String } }
  };
}"#;

// Dogwood needs a window; this one covers the whole conversation, at an event a second.
const POLICY: &str = r#"
permit (principal, action, resource);
forbid (principal, action == Shop::Action::"refund", resource)
unless temporal {
  formerly within 1h Shop::Action::"lookup"::request{ input.order: context.input.order }
};"#;

/// `is_partitioned` turns on Dogwood's option of a monitor for each principal.
pub fn start(is_partitioned: bool) -> Result<Authorizer> {
    let schema = PolicySchema::from_cedarschema_str(SCHEMA)?;
    let policies = LoweredPolicySet::from_str(POLICY, &ServiceSchema::defaults(), &schema)?;
    let builder = Authorizer::builder(policies).temporal_engine(LocalTemporalEngine::new());
    Ok(if is_partitioned { builder.partition_temporal() } else { builder }.build()?)
}

impl Engine for Authorizer {
    type Event = Event;

    fn events(index: usize, (tool, order, _): &Call) -> [Event; 2] {
        [("request", 0), ("response", 1)].map(|(kind, offset)| {
            Event::builder(&format!("Shop::Action::{tool}"), kind)
                .timestamp(2 * index as i64 + offset)
                .principal(r#"Shop::Agent::"agent""#)
                .resource(r#"Shop::Desk::"desk""#)
                .field("input", "order", Value::String(order.clone()))
                .request_context("input", "order", Value::String(order.clone()))
                .build()
        })
    }

    fn step(&mut self, event: &Event) -> bool {
        self.is_authorized(event).is_none_or(|response| response.allowed())
    }
}
