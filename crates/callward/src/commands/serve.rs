//! `callward serve`.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Exit;
use crate::serve::access::BearerToken;
use crate::serve::{self, Guard, GuardFlags, Transport, listener, routes};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    flags: GuardFlags,
    /// PORT or IP:PORT; any address but loopback needs a token
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8470")]
    #[arg(value_parser = listener::address)]
    listen: SocketAddr,
    /// A file with the bearer token that clients must send [default: $CALLWARD_TOKEN]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let token = BearerToken::find(args.token_file.as_deref())?;
    ensure!(
        token.is_some() || args.listen.ip().is_loopback(),
        "{} is not a loopback address, so it needs a token, from CALLWARD_TOKEN or --token-file",
        args.listen
    );
    let guard = Guard::new(args.flags, Transport::Service)?;
    let router = routes::router(guard.clone(), token);
    serve::run(guard, listener::listen(args.listen, "", router))?;
    Ok(Exit::Clean)
}
