//! Sending log entries to an OpenTelemetry collector, as OTLP over HTTP in JSON.

use std::env;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use callward_core::Outcome;
use callward_host::digest;
use callward_lab::model::http_agent;
use callward_live::Entry;
use serde_json::{Value, json};
use ureq::http::{HeaderName, HeaderValue, Uri};

/// The most entries in one request.
pub(super) const BATCH: usize = 100;
const TIMEOUT: Duration = Duration::from_secs(10);
const PATH: &str = "/v1/logs";
/// Holds `name=value` pairs, with commas between, as for any OpenTelemetry exporter.
const HEADERS: &str = "OTEL_EXPORTER_OTLP_HEADERS";

pub(super) struct Collector {
    url: String,
    headers: Vec<(HeaderName, HeaderValue)>,
    agent: ureq::Agent,
}

/// Why a batch did not arrive.
pub(super) enum Failure {
    /// Another try may work.
    Passing(anyhow::Error),
    Lasting(anyhow::Error),
}

impl Collector {
    pub(super) fn new(base: &str) -> Result<Self> {
        let url = format!("{}{PATH}", base.trim_end_matches('/').trim_end_matches(PATH));
        let parsed: Option<Uri> =
            url.parse().ok().filter(|it: &Uri| matches!(it.scheme_str(), Some("http" | "https")));
        let Some(host) = parsed.as_ref().and_then(Uri::host) else {
            bail!("--otlp takes an address such as http://127.0.0.1:4318");
        };
        let header = |pair: &str| {
            let (name, value) = pair.split_once('=')?;
            let value: Vec<u8> = percent_encoding::percent_decode_str(value.trim()).collect();
            name.trim().parse().ok().zip(HeaderValue::from_bytes(&value).ok())
        };
        let pairs = env::var(HEADERS).unwrap_or_default();
        let headers = pairs
            .split(',')
            .filter(|pair| !pair.trim().is_empty())
            .map(header)
            .collect::<Option<_>>();
        let headers = headers
            .with_context(|| format!("{HEADERS} must be name=value pairs, with commas between"))?;
        Ok(Self { agent: http_agent(host, TIMEOUT), url, headers })
    }

    pub(super) fn send(&self, entries: &[Entry]) -> Result<(), Failure> {
        let resource = json!({"attributes": [attribute("service.name", "callward".into())]});
        let scope = json!({"name": "callward", "version": env!("CARGO_PKG_VERSION")});
        let records: Vec<_> = entries.iter().map(record).collect();
        let body = json!({"resourceLogs": [{"resource": resource, "scopeLogs": [{"scope": scope, "logRecords": records}]}]});
        let mut request = self.agent.post(&self.url).content_type("application/json");
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let unreached = |error| Failure::Passing(anyhow!("cannot reach the collector: {error}"));
        let mut response = request.send(body.to_string()).map_err(unreached)?;
        match response.status().as_u16() {
            200..300 => accepted(&response.body_mut().read_to_string().unwrap_or_default())
                .map_err(Failure::Lasting),
            status @ (429 | 502..=504) => {
                Err(Failure::Passing(anyhow!("the collector answered {status}")))
            }
            status => Err(Failure::Lasting(anyhow!("the collector answered {status}"))),
        }
    }
}

/// A collector may answer 200 and still drop some of a batch.
fn accepted(answer: &str) -> Result<()> {
    let answer: Value = serde_json::from_str(answer).unwrap_or_default();
    let rejected = &answer["partialSuccess"]["rejectedLogRecords"];
    ensure!(
        rejected.is_null() || *rejected == 0 || *rejected == "0",
        "the collector rejected some entries"
    );
    Ok(())
}

fn record(entry: &Entry) -> Value {
    let (number, severity) =
        if entry.decision == Outcome::Allow { (9, "INFO") } else { (13, "WARN") };
    let whole = super::record(entry).to_string();
    let attributes = [
        ("log.record.uid", digest(whole.as_bytes(), 16).into()),
        ("user.name", json!(entry.user)),
        ("host.name", json!(entry.host)),
        ("gen_ai.conversation.id", json!(entry.conversation)),
        ("gen_ai.tool.name", json!(entry.tool)),
        ("callward.source", json!(entry.source)),
        ("callward.decision", json!(entry.decision)),
        ("callward.rules", entry.rules().collect()),
        ("callward.policy.digest", json!(entry.policy_digest)),
        ("callward.approved", entry.approved.into()),
        ("callward.shadow", entry.shadow.into()),
    ];
    let attributes = attributes.into_iter().filter(|(_, value)| !value.is_null());
    json!({
        "timeUnixNano": (u128::from(entry.time_ms) * 1_000_000).to_string(),
        "severityNumber": number,
        "severityText": severity,
        "eventName": "callward.decision",
        "body": {"stringValue": whole},
        "attributes": attributes.map(|(key, value)| attribute(key, value)).collect::<Value>(),
    })
}

fn attribute(key: &str, value: Value) -> Value {
    json!({"key": key, "value": typed(value)})
}

fn typed(value: Value) -> Value {
    match value {
        Value::Bool(flag) => json!({"boolValue": flag}),
        Value::Array(items) => {
            json!({"arrayValue": {"values": items.into_iter().map(typed).collect::<Value>()}})
        }
        text => json!({"stringValue": text}),
    }
}
