//! Approvals that last for the rest of a conversation, which are exceptions to its policy.

use callward_core::{Policy, PolicyError, Sources};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One rule, lifted for some cases.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exception {
    /// The rule's id.
    pub rule: String,
    /// The keys that give the cases, as a policy writes them on one line: `target: "example.com"`.
    pub scope: String,
}

impl Exception {
    /// As an item of a policy's `exceptions`.
    pub fn item(&self, name: &str) -> String {
        format!("{{name: {name}, rule: {}, {}}}", Value::from(self.rule.as_str()), self.scope)
    }
}

/// `policy` with `exceptions`, less those whose rule it has since lost or locked.
pub(crate) fn applied(
    policy: &Policy,
    exceptions: &[Exception],
    sources: &dyn Sources,
) -> Result<Policy, PolicyError> {
    let can_lift = |exception: &&Exception| {
        policy.rules().iter().any(|rule| rule.id() == exception.rule && !rule.is_locked())
    };
    let items: Vec<_> = exceptions.iter().filter(can_lift).map(|it| it.item("approved")).collect();
    if items.is_empty() {
        return Ok(policy.clone());
    }
    policy.excepted(&format!("version: 1\nexceptions: [{}]\n", items.join(", ")), sources)
}
