//! The proxy between a client on our standard streams and a server that we start.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use callward_formats::input::STACK;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tokio::signal::unix::{self, SignalKind};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::client_message::{ClientMessage, Intent};
use super::elicitation::HeldCalls;
use super::gate::{Admission, CallQuestion, Channel, Gate, Relay, Route};
use super::rpc::{self, INVALID_REQUEST, LIMIT, RpcError};
use crate::serve::signals::Shutdown;

/// How long the server gets to exit after its input closes, and again after SIGTERM.
const PATIENCE: Duration = Duration::from_secs(5);

/// Relays between the client and `command` until either is done.
pub(crate) async fn relay(
    gate: Gate,
    conversation: Option<String>,
    command: &[OsString],
) -> Result<()> {
    let conversation = conversation.unwrap_or_else(|| gate.fresh_name());
    let channel = Channel { conversation, scope: String::new(), client: String::new() };
    let link = Arc::new(Link { gate, channel, held: HeldCalls::new() });
    let mut stop = Shutdown::catch()?;
    let (mut server, to_server, from_server) = Server::start(command)?;
    let mut requests = pump({
        let link = link.clone();
        move || link.requests(to_server)
    })?;
    let mut replies = pump(move || link.replies(from_server))?;

    let mut fault = None;
    let mut is_drained = false;
    let patience = tokio::select! {
        ended = &mut requests => {
            fault = ended?.err();
            PATIENCE
        }
        ended = &mut replies => {
            is_drained = true;
            fault = ended?.err();
            if fault.is_some() { Duration::ZERO } else { PATIENCE }
        }
        _ = server.exit() => Duration::ZERO,
        () = stop.requested() => Duration::ZERO,
    };
    let status = server.stop(patience, &mut stop).await?;
    // A process that the server left behind may hold its output open for ever.
    if !is_drained && let Ok(ended) = timeout(PATIENCE, replies).await {
        fault = fault.or(ended?.err());
    }
    match (fault, status) {
        (Some(fault), _) => Err(fault),
        (None, Some(status)) if !status.success() => bail!("the MCP server ended with {status}"),
        (None, _) => Ok(()),
    }
}

/// Runs one direction on a thread of its own, so that neither waits for the other.
fn pump(
    direction: impl FnOnce() -> Result<()> + Send + 'static,
) -> io::Result<oneshot::Receiver<Result<()>>> {
    let (sender, receiver) = oneshot::channel();
    thread::Builder::new().stack_size(STACK).spawn(move || sender.send(direction()))?;
    Ok(receiver)
}

struct Link {
    gate: Gate,
    channel: Channel,
    held: HeldCalls<Box<CallQuestion>>,
}

impl Link {
    /// Returning closes the server's input.
    fn requests(&self, mut server: ChildStdin) -> Result<()> {
        let mut client = io::stdin().lock();
        while let Some(line) = read_line(&mut client).context("cannot read from the client")? {
            let route = if line.len() > LIMIT {
                if !line.ends_with(b"\n") {
                    client.skip_until(b'\n').context("cannot read from the client")?;
                }
                let cause = format!("the message is over the limit of {} MiB", LIMIT >> 20);
                Some(Route::ToClient(
                    RpcError::new(&Value::Null, INVALID_REQUEST, cause).to_bytes(),
                ))
            } else if line.trim_ascii().is_empty() {
                None
            } else {
                parse(line).map_or_else(
                    |error| Some(Route::ToClient(error.to_bytes())),
                    |message| self.route(message),
                )
            };
            match route {
                Some(Route::ToClient(message)) => tell_client(message)?,
                Some(Route::ToServer(message)) => {
                    let Ok(()) = server.write_all(&whole(message)) else {
                        // The server's exit status will say why it stopped reading.
                        break;
                    };
                }
                None => {}
            }
        }
        Ok(())
    }

    fn route(&self, message: ClientMessage) -> Option<Route> {
        if let Some(question) = self.held.release(&self.channel, &message) {
            return Some(match message.intent {
                Intent::Consent(consent) => {
                    self.gate.answered(&self.channel, *question, consent.is_given)
                }
                _ => Route::ToClient(question.form.withdrawal()),
            });
        }
        match self.gate.admit(&self.channel, message) {
            Admission::Send(route) => Some(route),
            Admission::Ask(question) => {
                let (id, token) = (question.id().clone(), question.form.token.clone());
                let request = question.form.as_request();
                self.held.hold(&self.channel, id, token, question);
                Some(Route::ToClient(request))
            }
            Admission::Keep => None,
        }
    }

    fn replies(&self, server: ChildStdout) -> Result<()> {
        let mut server = BufReader::with_capacity(1 << 16, server);
        while let Some(line) = read_line(&mut server).context("cannot read from the MCP server")? {
            ensure!(
                line.len() <= LIMIT,
                "the MCP server sent a message over the limit of {} MiB",
                LIMIT >> 20
            );
            match self.gate.observe(&self.channel, &line) {
                Relay::Unchanged => tell_client(unbroken(line))?,
                Relay::Instead(message) => tell_client(rpc::bytes(&message))?,
                Relay::Nothing => {}
            }
        }
        Ok(())
    }
}

/// The next line with its end, cut off just past the limit.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(LIMIT as u64 + 1).read_until(b'\n', &mut line)?;
    Ok(Some(line).filter(|line| !line.is_empty()))
}

fn parse(line: Vec<u8>) -> Result<ClientMessage, RpcError> {
    // To JSON it is white space, but a Python server ends the line there and reads a second message.
    if line.trim_ascii_end().contains(&b'\r') {
        let cause = "a message must not hold a carriage return";
        return Err(RpcError::about(&line, INVALID_REQUEST, cause));
    }
    ClientMessage::parse(line)
}

/// A server's `line` with no carriage return inside it, where a client might begin another message.
fn unbroken(mut line: Vec<u8>) -> Vec<u8> {
    let end = line.trim_ascii_end().len();
    line[..end].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b' ');
    line
}

fn whole(mut line: Vec<u8>) -> Vec<u8> {
    if !line.ends_with(b"\n") {
        line.push(b'\n');
    }
    line
}

fn tell_client(line: Vec<u8>) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(&whole(line)).and_then(|()| out.flush()).context("cannot write to the client")
}

struct Server {
    child: Child,
    exits: unix::Signal,
}

impl Server {
    fn start(command: &[OsString]) -> Result<(Self, ChildStdin, ChildStdout)> {
        let (program, arguments) = command.split_first().context("name a server after `--`")?;
        let exits = unix::signal(SignalKind::child())?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start the MCP server `{}`", program.display()))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).context("the server has no pipes")?;
        Ok((Self { child, exits }, input, output))
    }

    async fn exit(&mut self) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = self.child.try_wait()? {
                return Ok(status);
            }
            self.exits.recv().await;
        }
    }

    /// Waits, then sends SIGTERM, then SIGKILL. Gives the status if the server ended by itself.
    async fn stop(
        &mut self,
        patience: Duration,
        hurry: &mut Shutdown,
    ) -> Result<Option<ExitStatus>> {
        if let Some(status) = self.exit_within(patience, hurry).await? {
            return Ok(Some(status));
        }
        // It has not been reaped, so the id is still its own.
        kill_process(Pid::from_child(&self.child), Signal::TERM)?;
        if self.exit_within(PATIENCE, hurry).await?.is_none() {
            self.child.kill()?;
            self.exit().await?;
        }
        Ok(None)
    }

    async fn exit_within(
        &mut self,
        patience: Duration,
        hurry: &mut Shutdown,
    ) -> io::Result<Option<ExitStatus>> {
        tokio::select! {
            status = timeout(patience, self.exit()) => status.ok().transpose(),
            () = hurry.requested() => self.child.try_wait(),
        }
    }
}
