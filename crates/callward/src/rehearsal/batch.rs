//! The flags of a run of many episodes, and how its progress and failures are told.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use callward_core::Policy;
use callward_effects::secret::Scanner;
use callward_lab::model::{Journal, Played, Setback, play_all};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::output::{check_page, save};
use crate::terminal::{self, Format};

const MOST_EPISODES: usize = 1_000_000;
const FAILURES_SHOWN: usize = 5;

#[derive(clap::Args)]
pub(crate) struct BatchFlags {
    /// How often to play each case
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub(crate) repeat: u64,
    /// How many episodes may wait on a model at once
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    concurrency: u8,
    /// Keep each finished episode here, as a native transcript; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a self-contained report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
}

impl BatchFlags {
    /// Refuses a run of `cases` that is too large or would overwrite a file, before any of it is built.
    pub(crate) fn check(&self, cases: usize) -> Result<()> {
        let episodes = self.repeat.saturating_mul(cases as u64);
        ensure!(
            episodes <= MOST_EPISODES as u64,
            "that is {episodes} episodes, and a run is limited to {MOST_EPISODES}"
        );
        ensure!(self.out.is_none() || self.out != self.html, "--out and --html name one file");
        check_page(self.html.as_deref())
    }

    /// Plays the jobs, and gives those that finished. `settings` is all that decides how they go.
    pub(crate) fn play<J: Sync, T: Send + Serialize + DeserializeOwned>(
        &self,
        jobs: &[(String, J)],
        settings: &Value,
        uses_model: bool,
        play: impl Fn(&str, &J) -> Result<Played<T>, Setback> + Sync,
    ) -> Result<Vec<Played<T>>> {
        let journal = self.out.as_ref().map(|path| Journal::open(path, &settings.to_string()));
        // With nothing to wait for, one worker is quick, and writes the same file every time.
        let concurrency = if uses_model { self.concurrency.into() } else { 1 };
        let bar = terminal::progress("episodes", Some(jobs.len() as u64));
        let no_rules = Policy::from_yaml("no rules", "version: 1")?;
        let play = |id: &str, job: &J| safe_to_keep(play(id, job)?, &no_rules);
        let batch = play_all(jobs, concurrency, journal.transpose()?, play, |done| {
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();
        let batch = batch?;
        if batch.resumed > 0 {
            terminal::complain(format_args!("resumed: {} episodes were finished", batch.resumed));
        }
        for (id, setback) in batch.failures.iter().take(FAILURES_SHOWN) {
            terminal::complain(format_args!("{id}: {}", setback.cause));
        }
        if batch.played.len() < jobs.len() {
            let advice = match self.out {
                Some(_) => "run the same command to resume",
                None => "with --out FILE, a run can be resumed",
            };
            let missing = jobs.len() - batch.played.len();
            terminal::complain(format_args!(
                "{missing} of {} episodes did not finish and are not scored; {advice}",
                jobs.len()
            ));
        }
        Ok(batch.played)
    }

    /// Writes the report, if one was asked for.
    pub(crate) fn write_html(&self, render: impl FnOnce() -> Result<String>) -> Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        save(path, render()?.as_bytes())
    }
}

/// An episode is kept as it was played, canaries included, unless it holds a token of a known format.
fn safe_to_keep<T: Serialize + DeserializeOwned>(
    played: Played<T>,
    policy: &Policy,
) -> Result<Played<T>, Setback> {
    let failed = |error: serde_json::Error| Setback { cause: error.to_string(), is_fatal: true };
    let text = serde_json::to_string(&played.conversation).map_err(failed)?;
    if Scanner::default().find(&text, &Default::default()).is_empty() {
        return Ok(played);
    }
    let mut result = serde_json::to_value(played.result).map_err(failed)?;
    policy.redact_json(&mut result);
    let result = serde_json::from_value(result).map_err(failed)?;
    Ok(Played { conversation: policy.redact_conversation(&played.conversation), result })
}

/// What tells one version of a policy from another: its rules' names and its files' text.
pub(crate) fn policy_settings(policy: &Policy) -> Value {
    let rules: Vec<_> = policy.rules().iter().map(|rule| rule.id()).collect();
    let files: Vec<_> = policy.files().iter().map(|file| std::fs::read(file).ok()).collect();
    json!([rules, files])
}
