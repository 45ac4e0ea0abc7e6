//! `callward mcp`.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::os::unix::process::parent_id;
use std::path::{Path, absolute};

use anyhow::{Result, ensure};
use callward_host::store::ID_LIMIT;

use super::Exit;
use crate::mcp::pins::Pins;
use crate::mcp::{Gate, group, http, stdio};
use crate::serve::{self, Guard, GuardFlags, Transport, listener};

#[derive(clap::Args)]
#[command(override_usage = "callward mcp [OPTIONS] -- SERVER...\n       \
                            callward mcp [OPTIONS] --url URL")]
pub(crate) struct Args {
    #[command(flatten)]
    flags: GuardFlags,
    /// The server's name, so that a policy sees its tools as mcp__NAME__TOOL
    #[arg(long)]
    name: Option<String>,
    /// Keep state under this id, across restarts and shared with other proxies that name it
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// Share a conversation with the proxies that the same client started, or that name GROUP,
    /// until the last of them exits
    #[arg(long, value_name = "GROUP", require_equals = true, conflicts_with = "conversation")]
    share: Option<Option<String>>,
    /// Keep a new or changed tool from the client until you accept it with `callward pins`
    #[arg(long)]
    require_pins: bool,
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
    let transport = if url.is_some() { Transport::HttpProxy } else { Transport::StdioProxy };
    let are_pins_required = args.require_pins && !args.flags.shadow;
    let guard = Guard::new(args.flags, transport, None)?;
    let (identity, label) = match &url {
        // The rest of the URL may hold a key.
        Some(url) => (url.to_string(), url.host().unwrap_or_default().to_owned()),
        None => (identity(&args.server), args.server.join(" ".as_ref()).display().to_string()),
    };
    let label = guard.redact(args.name.as_ref().unwrap_or(&label));
    let pins = Pins::new(identity.as_bytes(), label, are_pins_required)?;
    let gate = Gate::new(guard.clone(), args.name.as_deref(), pins)?;

    let group = args.share.map(|group| match group {
        Some(name) => format!("named {name}"),
        None => format!("children of {}", parent_id()),
    });
    let join = |group: String| group::join(&group, &guard.policy_source(), gate.fresh_name());
    let membership = group.map(join).transpose()?;
    let shared = membership.as_ref().map(|membership| membership.conversation.clone());
    let conversation = args.conversation.or(shared);
    match url {
        Some(url) => serve::run(guard, http::relay(gate, conversation, url, args.listen)),
        None => serve::run(guard, stdio::relay(gate, conversation, &args.server)),
    }?;
    Ok(Exit::Clean)
}

/// What tells a stdio server from others: `python server.py` is another server in another folder.
fn identity(command: &[OsString]) -> String {
    let words = command.iter().map(Path::new).map(|word| {
        let file = absolute(word).ok().filter(|file| file.is_file());
        file.as_deref().unwrap_or(word).display().to_string()
    });
    words.collect::<Vec<_>>().join("\0")
}
