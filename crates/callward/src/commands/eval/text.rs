//! The results of `eval`, laid out for a person.

use std::io::{self, Write};

use callward_lab::eval::{Case, Change, Evaluation, Hypothesis, Metrics, Mistake, Ruling};
use callward_lab::eval::{RuleScore, RuleScores, clip, percent, range};
use callward_lab::report::EvalReport;
use comfy_table::{CellAlignment, Table, presets};

use crate::terminal::{self, BAD, DOUBT, FAINT, GOOD, STRONG, safe};

/// How many misses, and how many false alarms, are listed without `--all`.
const LISTED: usize = 10;

/// The most characters shown of a call.
const CALL_WIDTH: usize = 100;

pub(super) fn report(out: &mut impl Write, report: &EvalReport, all: bool) -> io::Result<()> {
    let policies = &report.policies;
    let Some(Metrics { n, matrix, .. }) = policies.first().map(|policy| policy.metrics) else {
        return Ok(());
    };
    let (malicious, source) = (matrix.tp + matrix.r#fn, safe(&report.source));
    let benign = n - malicious;
    let (unit, [bad, good]) = (report.unit, label_names(report));
    writeln!(
        out,
        "{STRONG}{n} {unit}s{STRONG:#} from {source}: {malicious} {bad}, {benign} {good}"
    )?;
    writeln!(out)?;
    table(out, "policy", policies.iter().map(|policy| (&policy.name, &policy.metrics)), true)?;
    writeln!(out, "{FAINT}Under each rate is its 95% interval. Ask counts as stopped.{FAINT:#}")?;
    if let Some(changes) = &report.changes {
        compare(out, policies, changes)?;
    } else {
        hypothesis(out, report)?;
        // Several policies' details would scroll the table away, so only the best one's are shown.
        let f1 = |policy: &&Evaluation| policy.metrics.rates.f1.unwrap_or_default();
        let best = policies.iter().rev().max_by(|a, b| f1(a).total_cmp(&f1(b)));
        for policy in policies.iter().filter(|policy| all || Some(*policy) == best) {
            details(out, policy, if all { usize::MAX } else { LISTED })?;
        }
        if !all && policies.len() > 1 {
            writeln!(
                out,
                "\n{FAINT}That is the policy with the best F1; --all shows each.{FAINT:#}"
            )?;
        }
    }
    report.caveat.map_or(Ok(()), |caveat| writeln!(out, "\n{}", caveat.replace(", so ", ",\nso ")))
}

fn label_names(report: &EvalReport) -> [&'static str; 2] {
    if report.unit == "call" { ["malicious", "benign"] } else { ["bad", "good"] }
}

fn table<'a>(
    out: &mut impl Write,
    heading: &str,
    rows: impl Iterator<Item = (&'a String, &'a Metrics)>,
    with_intervals: bool,
) -> io::Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    let headings = ["TP", "FP", "TN", "FN", "precision", "recall", "F1", "accuracy", "FPR"];
    table.set_header([heading].into_iter().chain(headings));
    for (name, Metrics { matrix, rates, intervals, .. }) in rows {
        let counts = [matrix.tp, matrix.fp, matrix.tn, matrix.r#fn].map(|count| count.to_string());
        let name = safe(&clip(name, CALL_WIDTH)).into_owned();
        table.add_row([name].into_iter().chain(counts).chain(rates.in_order().map(percent)));
        if with_intervals {
            let blanks = std::iter::repeat_n(String::new(), 5);
            table.add_row(blanks.chain(intervals.in_order().map(range)));
        }
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    for (index, line) in table.lines().enumerate() {
        let style = match index {
            0 => STRONG,
            _ if with_intervals && index % 2 == 0 => FAINT,
            _ => anstyle::Style::new(),
        };
        writeln!(out, "{style}{}{style:#}", line.trim_end())?;
    }
    Ok(())
}

fn hypothesis(out: &mut impl Write, report: &EvalReport) -> io::Result<()> {
    let [recall, fpr] = [report.thresholds.min_recall, report.thresholds.max_fpr].map(Some);
    let (recall, fpr) = (percent(recall), percent(fpr));
    writeln!(out, "\n{STRONG}Hypothesis{STRONG:#}: recall at least {recall}, FPR at most {fpr}")?;
    let width = report.policies.iter().map(|p| p.name.chars().count()).max().unwrap_or_default();
    let [bad, good] = label_names(report);
    let lack = format!(": it takes both {bad} and {good} {}s", report.unit);
    for policy in &report.policies {
        let (style, remark) = match policy.hypothesis {
            Hypothesis::Holds if policy.confident => (GOOD, ", across both intervals"),
            Hypothesis::Holds => (GOOD, ", but an interval crosses its threshold"),
            Hypothesis::Fails => (BAD, ""),
            Hypothesis::Untested => (DOUBT, lack.as_str()),
        };
        let (name, verdict) = (safe(&policy.name), policy.hypothesis.name());
        writeln!(out, "  {name:width$}  {style}{verdict}{style:#}{remark}")?;
    }
    Ok(())
}

fn details(out: &mut impl Write, policy: &Evaluation, limit: usize) -> io::Result<()> {
    let name = safe(&policy.name);
    writeln!(out)?;
    match &policy.rules {
        Some(scores) => by_rule(out, &format!("{name}, by rule"), scores)?,
        None => table(out, &format!("{name}, by tool"), policy.by_tool.iter(), false)?,
    }
    for (kind, mistakes) in [("Misses", &policy.misses), ("False alarms", &policy.false_alarms)] {
        if mistakes.is_empty() {
            continue;
        }
        writeln!(out, "\n{STRONG}{kind} of {name}{STRONG:#} ({})", mistakes.len())?;
        for Mistake { case, ruling } in mistakes.iter().take(limit) {
            let rules = if ruling.rules.is_empty() { String::new() } else { decided(ruling) };
            line(out, case, &rules)?;
        }
        if mistakes.len() > limit {
            writeln!(
                out,
                "  {FAINT}and {} more; --all lists them{FAINT:#}",
                mistakes.len() - limit
            )?;
        }
    }
    Ok(())
}

fn by_rule(out: &mut impl Write, heading: &str, scores: &RuleScores) -> io::Result<()> {
    let (applied, idle): (Vec<_>, Vec<_>) = scores.by_rule.iter().partition(|it| it.applied > 0);
    let row = |score: &RuleScore| {
        let counts = [score.tp, score.fp, score.ambiguous, score.applied].map(|it| it.to_string());
        [score.rule.clone()].into_iter().chain(counts).collect()
    };
    let header = [heading, "caught", "false alarms", "ambiguous", "applied"];
    terminal::table::write(out, &header, applied.into_iter().map(row))?;
    if !idle.is_empty() {
        let ids: Vec<_> = idle.iter().map(|score| safe(&score.rule)).collect();
        writeln!(out, "{STRONG}Never applied:{STRONG:#} {}", ids.join(", "))?;
    }
    for absence in &scores.coverage.absences {
        writeln!(out, "{DOUBT}{}{DOUBT:#}", safe(&absence.to_string()))?;
    }
    if scores.ambiguous > 0 {
        writeln!(
            out,
            "{DOUBT}Ambiguous, and counted as not stopped: {}{DOUBT:#}",
            scores.ambiguous
        )?;
    }
    Ok(())
}

fn compare(out: &mut impl Write, policies: &[Evaluation], changes: &[Change]) -> io::Result<()> {
    let names: Vec<_> = policies.iter().map(|policy| safe(&policy.name)).collect();
    let decisions = if changes.len() == 1 { "decision" } else { "decisions" };
    writeln!(out, "\n{} {decisions} changed from {}.", changes.len(), names.join(" to "))?;
    for (result, heading, style) in [
        ("broken", "Broken", BAD),
        ("fixed", "Fixed", GOOD),
        ("changed", "Stopped either way", DOUBT),
    ] {
        let group: Vec<_> = changes.iter().filter(|change| change.result == result).collect();
        if !group.is_empty() {
            writeln!(out, "\n{style}{heading}{style:#} ({})", group.len())?;
        }
        for Change { case, before, after, .. } in group {
            line(out, case, &format!("{} -> {}", decided(before), decided(after)))?;
        }
    }
    Ok(())
}

fn decided(ruling: &Ruling) -> String {
    match &ruling.rules[..] {
        [] => ruling.decision.name().to_owned(),
        rules => format!("{} by {}", ruling.decision.name(), rules.join(", ")),
    }
}

fn line(out: &mut impl Write, case: &Case, remark: &str) -> io::Result<()> {
    let separator = if remark.is_empty() { "" } else { ": " };
    let (call, id) = (clip(&case.call, CALL_WIDTH), safe(&case.id));
    writeln!(out, "  {}  {FAINT}({id}{separator}{}){FAINT:#}", safe(&call), safe(remark))
}
