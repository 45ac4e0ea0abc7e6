//! The JSON text that crosses to and from JavaScript, and the errors.

use callward_core::{Call, Objection, Outcome};
use callward_formats::calls;
use callward_live::Step;
use napi::{Error, Result, Status};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The package throws this as an `InputError` or a `PolicyError`, which it knows by the status.
pub(crate) fn refusal(cause: impl ToString) -> Error {
    Error::new(Status::InvalidArg, cause.to_string())
}

pub(crate) fn parse<T: DeserializeOwned>(what: &str, json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| refusal(format!("{what}: {error}")))
}

pub(crate) fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(refusal)
}

pub(crate) fn call(tool: String, arguments: &str) -> Result<Call> {
    calls::call(tool, parse("the arguments", arguments)?).map_err(refusal)
}

/// `Decision` of `typescript/src/types.ts`.
#[derive(Serialize)]
struct Decision<'a> {
    allowed: bool,
    outcome: Outcome,
    rules: &'a [String],
    reason: &'a str,
    objections: &'a [Objection],
    warnings: &'a [Objection],
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reminder: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ask: Option<&'a str>,
}

pub(crate) fn decision(step: &Step) -> Result<String> {
    json(&Decision {
        allowed: step.decision.is_allowed(),
        outcome: step.decision.outcome,
        rules: &step.decision.rules,
        reason: &step.decision.reason,
        objections: &step.decision.objections,
        warnings: &step.decision.warnings,
        replacement: step.replacement(),
        reminder: step.reminder(),
        ask: step.question(),
    })
}
