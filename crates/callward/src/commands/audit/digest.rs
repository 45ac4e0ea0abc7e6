//! The audit in brief: what was read, what would have been stopped and why, and what to do next.

use std::io::{self, Write};

use callward_core::{Action, Policy};
use callward_lab::report::{count, grouped};

use super::summary::{SAMPLES, Summary, Tally};
use super::text::{self, Sample};
use crate::terminal::{BAD, DOUBT, FAINT, GOOD, STRONG, safe};

const WIDTH: usize = 100;
/// How many findings of each rule are shown when there are too many to show them all.
const BRIEF: usize = 3;

/// What to say of a finished audit.
pub(super) struct Digest<'a> {
    pub(super) policy: &'a Policy,
    pub(super) summary: &'a Summary<'a>,
    /// The errors in the input.
    pub(super) errors: u64,
    /// The conversations that `--since` left out, if it was given.
    pub(super) earlier: Option<u64>,
    /// Whether every finding has been listed already.
    pub(super) is_all: bool,
    pub(super) has_page: bool,
    /// The policy and the recordings, as another command would be given them.
    pub(super) arguments: String,
}

impl Digest<'_> {
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        // With nothing read, a summary would be a clean bill of health for nothing.
        if self.summary.conversations() == 0 {
            return Ok(());
        }
        self.lead(out)?;
        let broken = self.summary.broken();
        let findings: u64 = broken.iter().map(|tally| tally.findings()).sum();
        let is_brief = findings > SAMPLES as u64;
        for tally in broken {
            self.rule(out, tally, is_brief)?;
        }
        self.idle_rules(out)?;
        self.next_steps(out, is_brief)?;
        self.verdicts(out)?;
        out.flush()
    }

    fn lead(&self, out: &mut impl Write) -> io::Result<()> {
        let overview = &self.summary.overview;
        writeln!(out, "{STRONG}{}{STRONG:#}", overview.extent())?;
        overview.outcome().iter().try_for_each(|line| writeln!(out, "{line}"))?;
        if let Some(earlier) = self.earlier {
            let kept = match overview.undated {
                0 => String::new(),
                undated => format!(", and kept {} with no date", grouped(undated)),
            };
            let earlier = count(earlier, "earlier conversation");
            writeln!(out, "{FAINT}--since left out {earlier}{kept}.{FAINT:#}")?;
        }
        writeln!(out)
    }

    fn rule(&self, out: &mut impl Write, tally: &Tally, is_brief: bool) -> io::Result<()> {
        let counts = [
            (tally.violated, "violated"),
            (tally.ambiguous, "ambiguous"),
            (tally.warned, "warned"),
        ];
        let counts = counts.iter().filter(|(number, _)| *number > 0);
        let counts: Vec<_> =
            counts.map(|(n, status)| format!("{} {status}", grouped(*n))).collect();
        let style = if tally.violated > 0 && tally.action == Action::Deny { BAD } else { DOUBT };
        writeln!(
            out,
            "{style}{}{style:#} ({}): {}, in {}",
            safe(tally.id),
            tally.action.name(),
            counts.join(", "),
            count(tally.conversations, "conversation"),
        )?;
        if let Some(because) = &tally.because {
            writeln!(out, "  {}", safe(because))?;
        }
        if !self.is_all {
            let mut shown: Vec<&Sample> = Vec::new();
            for sample in &tally.samples {
                let is_new = shown.iter().all(|it| it.finding.evidence != sample.finding.evidence);
                shown.extend((!is_brief || is_new && shown.len() < BRIEF).then_some(sample));
            }
            let is_mixed = counts.len() > 1;
            shown.iter().try_for_each(|sample| text::sample(out, sample, is_mixed))?;
            if let more @ 1.. = tally.findings() - shown.len() as u64 {
                writeln!(out, "  {FAINT}and {} more{FAINT:#}", grouped(more))?;
            }
        }
        writeln!(out)
    }

    /// A pack has rules for much that a coding agent never does. Elsewhere, an idle one may lack its state.
    fn idle_rules(&self, out: &mut impl Write) -> io::Result<()> {
        let mut idle = self.summary.unbroken(false);
        idle.retain(|tally| self.is_all || tally.is_own || !self.summary.has_workspace);
        let mut kept = self.summary.unbroken(true);
        kept.retain(|_| self.is_all);
        list(out, "No findings", &kept)?;
        list(out, "Never triggered", &idle)?;
        let absences = &self.summary.coverage.absences;
        for absence in absences {
            writeln!(out, "{DOUBT}{}{DOUBT:#}", safe(&absence.to_string()))?;
        }
        if idle.len() + kept.len() + absences.len() > 0 { writeln!(out) } else { Ok(()) }
    }

    fn next_steps(&self, out: &mut impl Write, is_brief: bool) -> io::Result<()> {
        let Summary { overview, has_workspace: is_coding, .. } = self.summary;
        let (has_findings, arguments) = (!self.summary.broken().is_empty(), &self.arguments);
        let has_own_rules = self.summary.has_own_rules();
        let suggest = format!("callward suggest {arguments}");
        let steps = [
            (is_brief && !self.is_all, "List every finding", "add --all"),
            (has_findings && !self.has_page, "See them in context", "add --html report.html"),
            (*is_coding && overview.asked > 1, "Be asked less often", &suggest),
            (*is_coding, "Guard your agents", "callward install"),
            (!is_coding && !has_own_rules, "Get rules for this agent", &suggest),
        ];
        let steps: Vec<_> = steps.iter().filter(|(applies, ..)| *applies).collect();
        let Some(width) = steps.iter().map(|(_, aim, _)| aim.len()).max() else { return Ok(()) };
        writeln!(out, "{STRONG}Next{STRONG:#}")?;
        for (_, aim, command) in steps {
            writeln!(out, "  {aim:width$}  {}", safe(command))?;
        }
        writeln!(out)
    }

    fn verdicts(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { summary, errors, .. } = *self;
        let style = match summary {
            Summary { violations: 1.., .. } => BAD,
            Summary { ambiguous: 0, .. } if errors == 0 => GOOD,
            _ => DOUBT,
        };
        writeln!(
            out,
            "{style}{} under {}: {} in violation, {} ambiguous, {} compliant{style:#}",
            count(summary.conversations(), "conversation"),
            safe(self.policy.name()),
            grouped(summary.violations),
            grouped(summary.ambiguous),
            grouped(summary.compliant),
        )?;
        if errors > 0 {
            writeln!(out, "{BAD}Incomplete: {} in the input{BAD:#}", count(errors, "error"))?;
        }
        Ok(())
    }
}

/// `title` and then the ids of `rules`, wrapped.
fn list(out: &mut impl Write, title: &str, rules: &[&Tally]) -> io::Result<()> {
    if rules.is_empty() {
        return Ok(());
    }
    write!(out, "{STRONG}{title}:{STRONG:#}")?;
    let mut column = title.len() + 1;
    for (index, Tally { id, .. }) in rules.iter().enumerate() {
        if column + id.len() + 2 > WIDTH {
            write!(out, "\n ")?;
            column = 1;
        }
        write!(out, " {}{}", safe(id), if index + 1 < rules.len() { "," } else { "\n" })?;
        column += id.len() + 2;
    }
    Ok(())
}
