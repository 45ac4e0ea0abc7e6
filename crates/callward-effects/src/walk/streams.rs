//! File descriptors: where a command's input comes from and where its output goes.

use std::rc::Rc;

use super::{Change, Outgoing, Walk};
use crate::effect::Kind;
use crate::hole::{Flow, Hole};
use crate::syntax::{Descriptor, Direction, Redirect};
use crate::value::Text;

#[derive(Clone)]
pub(super) enum Stream {
    /// What the agent sees.
    Terminal,
    Null,
    /// A pipe: the index of what has been written and not yet read.
    Buffer(usize),
    File(Rc<str>),
    Socket(Rc<str>),
    /// A command that reads what is written.
    Process(Rc<str>),
}

/// Descriptors in the order they were opened, so that undoing a redirection is a truncation.
#[derive(Default)]
pub(super) struct Streams {
    pub(super) open: Vec<(u32, Stream)>,
    buffers: Vec<Text<'static>>,
    /// How many descriptors the shell has numbered itself.
    numbered: u32,
}

impl Streams {
    pub(super) fn get(&self, descriptor: u32) -> Stream {
        let found = self.open.iter().rfind(|(number, _)| *number == descriptor);
        found.map_or(Stream::Terminal, |(_, stream)| stream.clone())
    }

    pub(super) fn buffer(&mut self, content: Text<'static>) -> Stream {
        self.buffers.push(content);
        Stream::Buffer(self.buffers.len() - 1)
    }

    /// Whether a secret waits in a pipe that is still open.
    pub(super) fn hold_secret(&self) -> bool {
        self.open.iter().any(|(_, stream)| match stream {
            Stream::Buffer(index) => self.buffers[*index].flow().contains(Flow::SECRET),
            _ => false,
        })
    }

    /// Opens `stream` under a new number.
    pub(super) fn number(&mut self, stream: Stream) -> u32 {
        self.numbered += 1;
        self.open.push((100 + self.numbered, stream));
        100 + self.numbered
    }

    /// The stream that a path such as `/dev/stdin` or `/dev/tcp/HOST/PORT` stands for.
    pub(super) fn at(&self, path: &str) -> Option<Stream> {
        if let Some(device) = path.strip_prefix("/dev/") {
            match device.split_once('/').unwrap_or((device, "")) {
                ("stdin", _) => return Some(self.get(0)),
                ("stdout", _) => return Some(self.get(1)),
                ("stderr", _) => return Some(self.get(2)),
                ("tty" | "pts" | "console", _) => return Some(Stream::Terminal),
                // A serial port, with a board at its other end.
                (port, _)
                    if ["ttyUSB", "ttyACM", "tty.usb", "cu."]
                        .iter()
                        .any(|it| port.starts_with(it)) =>
                {
                    return Some(Stream::Terminal);
                }
                ("null" | "zero" | "random" | "urandom" | "full", _) => return Some(Stream::Null),
                ("tcp" | "udp", address) => return Some(Stream::Socket(address.into())),
                _ => {}
            }
        } else if !path.starts_with("/proc/") {
            return None;
        }
        Some(self.get(path.rsplit_once("/fd/")?.1.parse().ok()?))
    }
}

impl Walk<'_> {
    pub(super) fn redirect(&mut self, redirect: &Redirect) {
        let target = self.text(&redirect.target);
        let mut both = matches!(redirect.descriptor, Descriptor::Both);
        let stream = match redirect.direction {
            Direction::Here => self.streams.buffer(target.borrowed().into_owned()),
            Direction::Read => match self.streams.at(&self.files.locate(&target)) {
                Some(stream) => stream,
                None => {
                    let content = self.read(&target, false);
                    self.streams.buffer(content)
                }
            },
            Direction::Write => self.open(&target, Change::Replace),
            Direction::Append => self.open(&target, Change::Append),
            Direction::Duplicate => match target.trim_end_matches('-').parse() {
                Ok(descriptor) => self.streams.get(descriptor),
                Err(_) if target == *"-" || target.has_hole() => Stream::Null,
                Err(_) => {
                    both = true;
                    self.open(&target, Change::Replace)
                }
            },
        };
        if let Stream::Socket(host) = &stream {
            self.request(&Text::from(&**host), std::slice::from_ref(&target), &Outgoing::default());
        }
        match &redirect.descriptor {
            _ if both => self.streams.open.extend([(1, stream.clone()), (2, stream)]),
            Descriptor::Named(name) => {
                let number = self.streams.number(stream);
                self.assign(name, number.to_string().into());
            }
            Descriptor::Number(number) => self.streams.open.push((*number, stream)),
            Descriptor::Both => {}
        }
    }

    /// Notes that the file which takes standard output is not being edited, but thrown away.
    pub(crate) fn discard_output(&mut self) {
        if let Stream::File(path) = self.streams.get(1)
            && self.files.written.get(&*path).is_some_and(|file| file.overwritten)
        {
            self.files.discard(&mut self.log, &path);
        }
    }

    /// The same, if nothing has been written to that file, as after `: > file`.
    pub(super) fn discard_if_blank(&mut self) {
        if let Stream::File(path) = self.streams.get(1)
            && self.files.written.get(&*path).is_some_and(|file| file.content.trim().is_empty())
        {
            self.discard_output();
        }
    }

    /// Writes to standard output.
    pub(crate) fn print(&mut self, text: &Text) {
        self.pour(&self.streams.get(1), text);
    }

    pub(super) fn pour(&mut self, stream: &Stream, text: &Text) {
        if !self.log.spend(text.cost()) {
            return;
        }
        if !matches!(stream, Stream::Null | Stream::Buffer(_)) {
            self.inspection.let_out(text);
        }
        let mut text = text.borrowed();
        text.blur_addresses();
        let text = &text;
        match stream {
            Stream::Terminal => self.reveal(text, |_| true),
            Stream::Null => {}
            Stream::Buffer(index) => self.streams.buffers[*index].push(text),
            Stream::File(path) => {
                self.reveal(text, |name| name == "*");
                self.files.written.entry(path.to_string()).or_default().content.push(text);
            }
            Stream::Socket(host) => {
                let mut outgoing = Outgoing::default();
                outgoing.add(text.borrowed());
                self.request(&Text::from(&**host), &[], &outgoing);
            }
            Stream::Process(code) => {
                self.redirected(1, Stream::Terminal, |walk| walk.feed(code, text))
            }
        }
    }

    /// Notes the named secrets in `text`. A secret file has no name here: reading it was the effect.
    fn reveal(&mut self, text: &Text, counts: impl Fn(&str) -> bool) {
        if text.flow().contains(Flow::SECRET) {
            for name in text.derived().holes().filter_map(Hole::secret).filter(|name| counts(name))
            {
                self.note(Kind::Reveal, name).secret = true;
            }
        }
    }

    pub(super) fn has_input(&self) -> bool {
        !matches!(self.streams.get(0), Stream::Terminal)
    }

    /// Takes what is waiting on standard input.
    pub(crate) fn input(&mut self) -> Text<'static> {
        self.drain(0)
    }

    pub(crate) fn drain(&mut self, descriptor: u32) -> Text<'static> {
        self.drain_stream(&self.streams.get(descriptor))
    }

    pub(super) fn drain_stream(&mut self, stream: &Stream) -> Text<'static> {
        match stream {
            Stream::Terminal | Stream::Null => Text::default(),
            Stream::Buffer(index) => std::mem::take(&mut self.streams.buffers[*index]),
            Stream::File(path) => self.read(path, false),
            Stream::Socket(_) => Flow::DOWNLOADED.into(),
            Stream::Process(code) => self.capture(|walk| walk.run_in_subshell(code)),
        }
    }

    /// Runs `inner` with `descriptor` pointing at `stream`.
    pub(super) fn redirected(
        &mut self,
        descriptor: u32,
        stream: Stream,
        inner: impl FnOnce(&mut Self),
    ) {
        let outer = self.streams.open.len();
        self.streams.open.push((descriptor, stream));
        inner(self);
        self.streams.open.truncate(outer);
    }

    /// What `inner` prints.
    pub(super) fn capture(&mut self, inner: impl FnOnce(&mut Self)) -> Text<'static> {
        let pipe = self.streams.buffer(Text::default());
        self.redirected(1, pipe.clone(), inner);
        self.drain_stream(&pipe)
    }

    /// Runs shell `code` with `input` on its standard input.
    pub(crate) fn feed(&mut self, code: &str, input: &Text) {
        let pipe = self.streams.buffer(input.borrowed().into_owned());
        self.redirected(0, pipe, |walk| walk.run_in_subshell(code));
    }

    /// The path that `<(code)` or `>(code)` stands for.
    pub(super) fn substitute_process(&mut self, code: &str, input: bool) -> String {
        let stream = if input {
            let output = self.capture(|walk| walk.run_in_subshell(code));
            self.streams.buffer(output)
        } else {
            self.feed(code, &Text::default());
            Stream::Process(code.into())
        };
        format!("/dev/fd/{}", self.streams.number(stream))
    }
}
