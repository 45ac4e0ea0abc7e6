//! `callward init`.

use anyhow::Result;

use super::Exit;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> Result<Exit> {
    todo!()
}
