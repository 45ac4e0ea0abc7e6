//! `callward test`.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use callward_core::{Event, Example, Policy};
use callward_formats::policy::Files;
use serde::Serialize;

use super::Exit;
use crate::folders::Here;
use crate::lookup::PolicyFlag;
use crate::terminal::{self, BAD, FAINT, Format, GOOD, safe};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    policy: PolicyFlag,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Summary<'a> {
    passed: usize,
    failures: Vec<Failure<'a>>,
    rules_without_examples: Vec<&'a str>,
}

#[derive(Serialize)]
struct Failure<'a> {
    source: &'a str,
    rule: Option<&'a str>,
    must: &'static str,
    example: String,
    result: String,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let policy = args.policy.load(Path::new(&Here::find()?.cwd))?;
    let mut examples = policy.examples()?;
    let tested: HashSet<_> = examples.iter().filter_map(|it| it.rule.as_deref()).collect();
    let rules_without_examples =
        policy.rules().iter().map(|rule| rule.id()).filter(|id| !tested.contains(id)).collect();
    // A file is meant to change what a pack does, so the pack's examples do not bind it.
    examples
        .retain(|example| policy.files().is_empty() || policy.files().contains(&example.source));
    let results = examples.iter().zip(policy.run_examples(&examples, &Files)?);
    let failures: Vec<_> =
        results.filter_map(|(it, result)| Some(failure(it, result.err()?, &policy))).collect();
    let summary =
        Summary { passed: examples.len() - failures.len(), failures, rules_without_examples };

    let mut out = terminal::styled();
    match args.format {
        Format::Json => terminal::json_line(&mut out, &summary)?,
        Format::Text => print(&mut out, &summary)?,
    }
    out.flush()?;
    Ok(if summary.failures.is_empty() { Exit::Clean } else { Exit::Stopped })
}

fn failure<'a>(example: &'a Example, result: String, policy: &Policy) -> Failure<'a> {
    let events = policy.redact_conversation(&example.conversation).events;
    Failure {
        source: &example.source,
        rule: example.rule.as_deref(),
        must: if example.must_fail { "fail" } else { "pass" },
        example: events.iter().filter_map(outline).collect::<Vec<_>>().join(" → "),
        result,
    }
}

/// Enough of an event to recognise its example by.
fn outline(event: &Event) -> Option<String> {
    match event {
        Event::UserMessage { text, .. } | Event::AgentMessage { text, .. } => {
            Some(format!("\"{text}\""))
        }
        Event::ToolCall(call) => Some(match call.arguments["command"].as_str() {
            Some(command) => command.to_owned(),
            None => format!("{} {}", call.tool, call.arguments),
        }),
        Event::StateChange { changes, .. } => serde_json::to_string(changes).ok(),
        _ => None,
    }
}

fn print(out: &mut impl Write, summary: &Summary) -> Result<()> {
    for Failure { source, rule, must, example, result } in &summary.failures {
        writeln!(
            out,
            "{BAD}FAIL{BAD:#} {} {FAINT}in {}{FAINT:#}",
            safe(rule.unwrap_or("the policy")),
            safe(source)
        )?;
        writeln!(out, "  must {must}  {}\n  but        {}", safe(example), safe(result))?;
    }
    if !summary.rules_without_examples.is_empty() {
        writeln!(
            out,
            "{FAINT}Rules without examples: {}{FAINT:#}",
            safe(&summary.rules_without_examples.join(", "))
        )?;
    }
    let style = if summary.failures.is_empty() { GOOD } else { BAD };
    let (passed, failed) = (summary.passed, summary.failures.len());
    Ok(writeln!(
        out,
        "{style}The policy is valid. Examples: {passed} right, {failed} wrong.{style:#}"
    )?)
}
