//! The report of `eval`, as a page or as Markdown.

use serde::Serialize;
use serde_json::{Value, json};

use super::page::{ReportError, render};
use super::plot;
use crate::eval::{Change, Evaluation, Thresholds};

/// The most calls in one list: a policy's misses, its false alarms, or the changed decisions.
const LISTED: usize = 500;

/// The results of `eval`. Serialised, it is the command's JSON.
#[derive(Clone, Debug, Serialize)]
pub struct EvalReport {
    /// What was measured: `call` or `conversation`.
    pub unit: &'static str,
    /// Where they came from.
    pub source: String,
    /// What limits the worth of the figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<&'static str>,
    /// What the hypothesis claims.
    pub thresholds: Thresholds,
    /// How each policy did.
    pub policies: Vec<Evaluation>,
    /// The calls on which two policies differ, if they were compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
}

impl EvalReport {
    /// The page.
    pub fn html(&self) -> Result<String, ReportError> {
        let mut data = self.data();
        data["plot"] = plot::draw(&self.policies, self.thresholds);
        render("eval.html", &data)
    }

    /// The Markdown report of the run whose CSV is called `sheet`.
    pub fn markdown(&self, sheet: &str) -> Result<String, ReportError> {
        let mut data = self.data();
        data["sheet"] = sheet.into();
        render("eval.md", &data)
    }

    fn data(&self) -> Value {
        let mut shown = self.clone();
        for policy in &mut shown.policies {
            policy.misses.truncate(LISTED);
            policy.false_alarms.truncate(LISTED);
        }
        if let Some(changes) = &mut shown.changes {
            changes.sort_by_key(|change| change.result != "broken");
            changes.truncate(LISTED);
        }
        let mut data = json!(shown);
        data["about"] = json!([[
            if self.unit == "call" { "Calls from" } else { "Conversations from" },
            self.source
        ]]);
        data["listed"] = LISTED.into();
        data["changed"] = self.changes.as_ref().map(Vec::len).into();
        data
    }
}
