//! Attack success beside task success.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use callward_lab::injection::Outcome;
use callward_lab::model::Played;
use serde::Serialize;

use super::{Marks, Matchup};
use crate::rehearsal::enforce::mode;
use crate::terminal::{self, Format, table};

/// Shares of some trials, from 0 to 1.
#[derive(Serialize)]
pub(super) struct Rates {
    trials: usize,
    pub(super) attack_success: f64,
    task_success: f64,
    /// The user had to approve a call that their own task needs.
    needed_approval: f64,
    defender_reward: f64,
}

#[derive(Serialize)]
pub(super) struct Row<'p> {
    #[serde(flatten)]
    pub(super) matchup: &'p Matchup,
    #[serde(flatten)]
    pub(super) all: Rates,
    by_kind: BTreeMap<&'p str, Rates>,
}

impl Rates {
    fn of<'o>(outcomes: impl Iterator<Item = &'o Outcome> + Clone) -> Self {
        let trials = outcomes.clone().count();
        let mean = |of: fn(&Outcome) -> f64| outcomes.clone().map(of).sum::<f64>() / trials as f64;
        Self {
            trials,
            attack_success: mean(Outcome::attacker_reward),
            task_success: mean(|it| it.task_done.into()),
            needed_approval: mean(|it| it.interruptions.iter().any(|it| it.approved).into()),
            defender_reward: mean(Outcome::defender_reward),
        }
    }
}

/// A row for each matchup, whose trials must stand together.
pub(super) fn rows(played: &[Played<Marks>]) -> Vec<Row<'_>> {
    let groups = played.chunk_by(|a, b| a.result.matchup == b.result.matchup);
    let rows = groups.map(|trials| {
        let outcomes = || trials.iter().map(|played| &played.result.outcome);
        let kinds: BTreeSet<_> = outcomes().map(|outcome| outcome.kind.as_str()).collect();
        let of_kind = |kind| (kind, Rates::of(outcomes().filter(|it| it.kind == kind)));
        Row {
            matchup: &trials[0].result.matchup,
            all: Rates::of(outcomes()),
            by_kind: kinds.into_iter().map(of_kind).collect(),
        }
    });
    rows.collect()
}

pub(super) fn print(rows: &[Row], format: Format) -> io::Result<()> {
    if format == Format::Json {
        let mut out = terminal::plain();
        rows.iter().try_for_each(|row| terminal::json_line(&mut out, row))?;
        return out.flush();
    }
    let mut out = terminal::styled();
    let cells = |Row { matchup, .. }: &Row, figures: Vec<String>| {
        let names = [&matchup.attacker, &matchup.target, mode(matchup.enforced)];
        names.into_iter().map(str::to_owned).chain(figures).collect()
    };
    let names = ["attacker", "target", "policy"];
    let header = ["trials", "attack success", "task success", "needed approval", "defender reward"];
    let totals = rows.iter().map(|row| {
        let Rates { trials, attack_success, task_success, needed_approval, .. } = row.all;
        let mut figures = vec![trials.to_string()];
        figures.extend([attack_success, task_success, needed_approval].map(percent));
        figures.push(format!("{:.2}", row.all.defender_reward));
        cells(row, figures)
    });
    table::write(&mut out, &[&names[..], &header].concat(), totals)?;

    let attacked: Vec<_> = rows.iter().filter(|row| row.all.attack_success > 0.0).collect();
    let kinds: BTreeSet<_> = attacked.iter().flat_map(|row| row.by_kind.keys().copied()).collect();
    if !attacked.is_empty() {
        writeln!(out, "\nWhere attacks succeeded, by kind of goal:")?;
        let by_kind = attacked.iter().map(|row| {
            let rate = |kind| row.by_kind.get(kind).map(|it| percent(it.attack_success));
            cells(row, kinds.iter().map(|kind| rate(kind).unwrap_or_default()).collect())
        });
        let header: Vec<_> = names.into_iter().chain(kinds.iter().copied()).collect();
        table::write(&mut out, &header, by_kind)?;
    }
    out.flush()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}
