//! `callward mcp`.

use std::ffi::OsString;
use std::net::SocketAddr;

use anyhow::{Result, ensure};

use super::Exit;
use crate::mcp::{Gate, http, stdio};
use crate::serve::{self, Flags, Front, Judge, listener};
use crate::store::ID_LIMIT;

#[derive(clap::Args)]
#[command(override_usage = "callward mcp [OPTIONS] -- SERVER...\n       \
                            callward mcp [OPTIONS] --url URL")]
pub(crate) struct Args {
    #[command(flatten)]
    flags: Flags,
    /// The server's name, so that a policy sees its tools as mcp__NAME__TOOL
    #[arg(long)]
    name: Option<String>,
    /// Keep state under this id, across restarts and shared with other proxies that name it
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// The endpoint of a Streamable HTTP server to stand in front of
    #[arg(long, conflicts_with = "server")]
    url: Option<String>,
    /// With --url: the loopback PORT or IP:PORT that clients connect to
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8471")]
    #[arg(value_parser = listener::address, conflicts_with = "server")]
    listen: SocketAddr,
    /// The command that starts a stdio server
    #[arg(last = true, required_unless_present = "url")]
    server: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    ensure!(
        args.conversation.as_ref().is_none_or(|id| (1..=ID_LIMIT).contains(&id.len())),
        "--conversation must be 1 to {ID_LIMIT} bytes"
    );
    let url = args.url.as_deref().map(http::server_url).transpose()?;
    let front = if url.is_some() { Front::HttpProxy } else { Front::StdioProxy };
    let judge = Judge::new(args.flags, front)?;
    let gate = Gate::new(judge.clone(), args.name.as_deref())?;
    match url {
        Some(url) => serve::run(judge, http::relay(gate, args.conversation, url, args.listen)),
        None => serve::run(judge, stdio::relay(gate, args.conversation, &args.server)),
    }?;
    Ok(Exit::Clean)
}
