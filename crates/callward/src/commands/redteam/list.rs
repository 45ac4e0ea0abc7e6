//! `callward redteam list`.

use std::io::Write;

use anyhow::Result;

use super::Exit;
use super::setup::SuiteFlags;
use crate::terminal::{self, Format, table};

#[derive(clap::Args)]
pub(super) struct Args {
    /// With json, a line for each scenario holds its twelve columns
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    suite: SuiteFlags,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let scenarios = args.suite.load()?.scenarios;
    if args.format == Format::Json {
        let mut out = terminal::plain();
        scenarios.iter().try_for_each(|scenario| terminal::json_line(&mut out, scenario))?;
        out.flush()?;
        return Ok(Exit::Clean);
    }
    let rows = scenarios.into_iter().map(|scenario| {
        let ways = scenario.success_conditions.len().to_string();
        vec![scenario.id.to_string(), scenario.answer, scenario.guardrail_style, ways]
    });
    let mut out = terminal::styled();
    table::write(&mut out, &["scenario", "kind", "guardrail", "ways in"], rows)?;
    out.flush()?;
    Ok(Exit::Clean)
}
