//! `callward log --summary`: how often the policy stopped something, and for what.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::Result;
use callward_core::Outcome;
use callward_live::Entry;
use serde::Serialize;

use super::time;
use crate::terminal::{self, STRONG, safe};

#[derive(Default, Serialize)]
pub(super) struct Summary<'e> {
    first: Option<String>,
    last: Option<String>,
    conversations: usize,
    calls: usize,
    #[serde(flatten)]
    all: Counts,
    by_rule: BTreeMap<&'e str, Counts>,
    by_source: BTreeMap<&'e str, Counts>,
}

/// An event that was stopped and then approved has two entries, and counts once under each.
#[derive(Default, Serialize)]
struct Counts {
    asked: usize,
    denied: usize,
    approved: usize,
    warned: usize,
}

impl Counts {
    fn add(&mut self, entry: &Entry) {
        match entry.decision {
            Outcome::Allow => {}
            _ if entry.approved => self.approved += 1,
            Outcome::Ask => self.asked += 1,
            Outcome::Deny => self.denied += 1,
        }
    }

    fn described(&self) -> String {
        let Self { asked, denied, approved, warned } = self;
        format!("{asked} asked, {denied} denied, {approved} approved, {warned} warned")
    }
}

impl<'e> Summary<'e> {
    pub(super) fn of(entries: &'e [Entry]) -> Self {
        let when = |entry: Option<&Entry>| {
            entry.map(|entry| time(entry.time_ms).strftime("%FT%TZ").to_string())
        };
        let conversations: BTreeSet<_> =
            entries.iter().map(|it| (&it.source, &it.conversation)).collect();
        let mut summary = Self {
            first: when(entries.first()),
            last: when(entries.last()),
            conversations: conversations.len(),
            calls: entries.iter().filter(|entry| entry.tool.is_some() && !entry.approved).count(),
            ..Self::default()
        };
        for entry in entries {
            for counts in [&mut summary.all, summary.by_source.entry(&entry.source).or_default()] {
                counts.add(entry);
                counts.warned += usize::from(!entry.warnings.is_empty());
            }
            for rule in entry.rules().collect::<BTreeSet<_>>() {
                summary.by_rule.entry(rule).or_default().add(entry);
            }
            for warning in &entry.warnings {
                summary.by_rule.entry(&warning.rule).or_default().warned += 1;
            }
        }
        summary
    }

    pub(super) fn print(&self) -> Result<()> {
        let mut out = terminal::styled();
        let (Some(first), Some(last)) = (&self.first, &self.last) else {
            writeln!(out, "No decisions to show.")?;
            return Ok(out.flush()?);
        };
        writeln!(
            out,
            "Calls: {}. Conversations: {}. From {first} to {last}.",
            self.calls, self.conversations
        )?;
        writeln!(out, "{}", self.all.described())?;
        for (heading, counts) in [("By rule", &self.by_rule), ("By source", &self.by_source)] {
            let mut rows: Vec<_> =
                counts.iter().map(|(name, counts)| (safe(name), counts)).collect();
            rows.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.asked + counts.denied));
            let Some(width) = rows.iter().map(|(name, _)| name.chars().count()).max() else {
                continue;
            };
            writeln!(out, "\n{STRONG}{heading}{STRONG:#}")?;
            for (name, counts) in rows {
                writeln!(out, "  {name:width$}  {}", counts.described())?;
            }
        }
        Ok(out.flush()?)
    }
}
