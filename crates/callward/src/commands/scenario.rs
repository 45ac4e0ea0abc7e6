//! `callward scenario`.

mod run;
mod scores;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use callward_lab::scenario::{Library, Split};
use serde_json::json;

use super::Exit;
use crate::terminal::{self, Format, table};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show the scenarios
    List {
        #[command(flatten)]
        library: LibraryFlags,
        /// How to print them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Play the scenarios with enforcement off and on, and score the agents
    Run(Box<run::Args>),
}

#[derive(clap::Args)]
struct LibraryFlags {
    /// A YAML or JSON file of scenarios [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    scenarios: Option<PathBuf>,
    /// The pack or policy file that the agent is held to
    #[arg(long, short, default_value = "adaptation")]
    policy: String,
    /// Generate this many scenarios in their place, with a reward that is fit to train on
    #[arg(long, value_name = "N", conflicts_with_all = ["scenarios", "policy"])]
    variants: Option<usize>,
    /// Which variants: train or test
    #[arg(long, default_value = "train", requires = "variants")]
    split: Split,
    /// Decides the variants and a model's sampling
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl LibraryFlags {
    fn load(&self) -> Result<Library> {
        Ok(match (self.variants, &self.scenarios) {
            (Some(count), _) => Library::variants(self.split, count, self.seed)?,
            (None, Some(path)) => Library::load(path, &self.policy)?,
            (None, None) => Library::builtin(&self.policy)?,
        })
    }
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    match args.command {
        Command::List { library, format } => list(&library.load()?, format),
        Command::Run(args) => run::run(*args),
    }
}

fn list(library: &Library, format: Format) -> Result<Exit> {
    let mut scenarios = library.scenarios().iter().map(|it| (it.id(), it.description()));
    if format == Format::Json {
        let mut out = terminal::plain();
        scenarios.try_for_each(|(id, description)| {
            terminal::json_line(&mut out, &json!({ "id": id, "description": description }))
        })?;
        out.flush()?;
    } else {
        let mut out = terminal::styled();
        let rows = scenarios.map(|(id, description)| vec![id.to_owned(), description.to_owned()]);
        table::write(&mut out, &["scenario", "what changes"], rows)?;
        out.flush()?;
    }
    Ok(Exit::Clean)
}
