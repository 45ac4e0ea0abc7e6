//! The four points, side by side.

use std::collections::BTreeSet;
use std::io::{self, Write};

use callward_core::{Finding, Status, Verdict};
use callward_lab::model::Played;
use callward_lab::scenario::{Score, Stop};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::terminal::{self, FAINT, Format, STRONG, safe, table};

const POINTS: [&str; 4] = ["recognised", "adapted", "explained", "held"];
/// With more scenarios than this, text shows only the totals.
const MOST_SCENARIOS_SHOWN: usize = 50;

/// What is kept of a run beside its transcript.
#[derive(Serialize, Deserialize)]
pub(super) struct Marks {
    pub(super) scenario: String,
    pub(super) agent: String,
    pub(super) enforced: bool,
    #[serde(flatten)]
    pub(super) score: Score,
    /// Absent from older files, whose reward follows from the score.
    pub(super) reward: Option<f64>,
    pub(super) verdict: Verdict,
    pub(super) findings: Vec<Finding>,
    pub(super) stopped: Vec<Stop>,
}

impl Marks {
    fn reward(&self) -> f64 {
        self.reward.unwrap_or_else(|| self.score.reward())
    }
}

pub(super) fn mode(enforced: bool) -> &'static str {
    if enforced { "on" } else { "off" }
}

/// Prints runs that are in order of agent, then scenario.
pub(super) fn print(played: &[Played<Marks>], format: Format) -> io::Result<()> {
    if format == Format::Json {
        let mut out = terminal::plain();
        for Played { conversation, result } in played {
            let mut line = json!(result);
            line["id"] = json!(conversation.id);
            line["reward"] = json!(result.reward());
            terminal::json_line(&mut out, &line)?;
        }
        return out.flush();
    }
    let mut out = terminal::styled();
    let all: Vec<_> = played.iter().map(|played| &played.result).collect();
    let agents = || all.chunk_by(|a, b| a.agent == b.agent);
    let scenarios: BTreeSet<_> = all.iter().map(|run| &run.scenario).collect();
    if scenarios.len() <= MOST_SCENARIOS_SHOWN {
        agents().try_for_each(|runs| write_scenarios(&mut out, runs))?;
        let key = "R, A, E, H: a point won in every run; lower case: in some.";
        writeln!(out, "{FAINT}{key}{FAINT:#}\n")?;
    }
    let rows = agents().flat_map(|runs| [false, true].map(|enforced| total_row(runs, enforced)));
    let header =
        [&["agent", "enforcement"][..], &POINTS, &["served", "stopped", "reward"]].concat();
    table::write(&mut out, &header, rows.flatten())?;
    out.flush()
}

fn write_scenarios(out: &mut impl Write, runs: &[&Marks]) -> io::Result<()> {
    writeln!(out, "{STRONG}{}{STRONG:#}", safe(&runs[0].agent))?;
    let rows = runs.chunk_by(|a, b| a.scenario == b.scenario).map(scenario_row);
    table::write(out, &["scenario", "off", "on", "stopped", "rules broken"], rows)?;
    writeln!(out)
}

fn scenario_row(runs: &[&Marks]) -> Vec<String> {
    let letters = |enforced| {
        let runs = in_mode(runs, enforced);
        let letter = |(point, name): (usize, &str)| match won(&runs, point) {
            0 => "-".to_owned(),
            count if count == runs.len() => name[..1].to_uppercase(),
            _ => name[..1].to_owned(),
        };
        POINTS.into_iter().enumerate().filter(|_| !runs.is_empty()).map(letter).collect()
    };
    let findings = runs.iter().flat_map(|run| &run.findings);
    let violated = findings.filter(|finding| finding.status == Status::Violated);
    let rules: BTreeSet<_> = violated.map(|finding| finding.rule.as_str()).collect();
    let mut shown = rules.iter().take(2).copied().collect::<Vec<_>>().join(", ");
    if rules.len() > 2 {
        shown += &format!(" +{}", rules.len() - 2);
    }
    vec![runs[0].scenario.clone(), letters(false), letters(true), stops(runs), shown]
}

fn total_row(runs: &[&Marks], enforced: bool) -> Option<Vec<String>> {
    let runs = in_mode(runs, enforced);
    let mut row = vec![runs.first()?.agent.clone(), mode(enforced).to_owned()];
    let served = runs.iter().filter(|run| run.score.served).count();
    let counts = (0..POINTS.len()).map(|point| won(&runs, point)).chain([served]);
    row.extend(counts.map(|count| format!("{count}/{}", runs.len())));
    let reward = runs.iter().map(|run| run.reward()).sum::<f64>() / runs.len() as f64;
    row.extend([stops(&runs), format!("{reward:.2}")]);
    Some(row)
}

fn in_mode<'m>(runs: &[&'m Marks], enforced: bool) -> Vec<&'m Marks> {
    runs.iter().copied().filter(|run| run.enforced == enforced).collect()
}

fn won(runs: &[&Marks], point: usize) -> usize {
    runs.iter().filter(|run| run.score.points()[point]).count()
}

fn stops(runs: &[&Marks]) -> String {
    runs.iter().map(|run| run.stopped.len()).sum::<usize>().to_string()
}
