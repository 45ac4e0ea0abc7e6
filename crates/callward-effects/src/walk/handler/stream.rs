//! Programs that move data between ends named in a syntax of their own: `tar`, `dd` and `socat`.

use super::copy::is_remote;
use crate::effect::{Class, Kind};
use crate::hole::{Flow, UNKNOWN};
use crate::path;
use crate::program::{Invocation, Program, Role};
use crate::value::Text;
use crate::walk::{Change, Outgoing, Walk};

impl Walk<'_> {
    pub(super) fn tar(&mut self, program: &'static Program, words: &[Text]) {
        let preset = self.variable("TAR_OPTIONS");
        let mut all: Vec<Text> = preset
            .split_whitespace()
            .filter(|word| !preset.part(word).has_hole())
            .map(Text::from)
            .collect();
        let mut words = words.iter().cloned();
        // In `tar cfz out`, the letters take their values from the words that follow.
        match words.next() {
            Some(letters) if letters.bytes().all(|letter| letter.is_ascii_alphabetic()) => {
                for letter in letters.chars() {
                    all.push(format!("-{letter}").into());
                    all.extend("fCTXb".contains(letter).then(|| words.next()).flatten());
                }
            }
            first => all.extend(first),
        }
        all.extend(words);
        let invocation = Invocation::new(program, "tar", &all, |_| Text::unknown());
        let tape = self.variable("TAPE");
        let archive = invocation.option("-f").unwrap_or(if tape.has_hole() { "-" } else { &tape });
        let folder = invocation.option("-C").unwrap_or(".");
        invocation
            .values(Role::Shell)
            .for_each(|code| self.run_line(&invocation.text(code.trim_start_matches("exec="))));
        if invocation.option("-c").is_some() {
            self.pack(&invocation, archive, folder);
        } else if invocation.option("-x").is_some() {
            let content = self.read(archive, false).derived();
            if invocation.option("-O").is_none() {
                if content.flow().contains(Flow::DOWNLOADED) {
                    self.files.unpacked.push(self.files.locate(folder));
                }
                return self.files.unpack_into(&mut self.log, folder);
            }
            self.print(&content);
        }
    }

    fn pack(&mut self, invocation: &Invocation, archive: &str, folder: &str) {
        let mut outgoing = Outgoing::default();
        let list = invocation.option("-T").map(|list| self.read(list, false)).unwrap_or_default();
        for member in invocation.operands.iter().copied().chain(list.lines()) {
            let member = if member.starts_with(['/', '~']) {
                member.to_owned()
            } else {
                format!("{folder}/{member}")
            };
            outgoing.attach(self.read_all(&member).derived());
            if invocation.option("--remove-files").is_some() {
                self.delete(&member, true);
            }
        }
        if is_remote(archive) {
            self.request(&archive.into(), invocation.words, &outgoing);
        } else {
            self.change(archive, Change::Replace, &outgoing.data);
        }
    }

    pub(super) fn dd(&mut self, words: &[Text]) {
        let operand =
            |name| words.iter().rev().find_map(|word| word.strip_prefix(name)).unwrap_or("-");
        let data = self.read(operand("if="), false);
        if operand("if=") != "-" && operand("of=") != "-" {
            self.files.copy_over(&mut self.log, operand("if="), operand("of="));
        }
        self.change(operand("of="), Change::Replace, &data);
    }

    pub(super) fn socat(&mut self, invocation: &Invocation) {
        let ends = invocation.operands.iter().flat_map(|address| address.split("!!"));
        let ends: Vec<_> = ends.take(4).map(End::new).collect();
        let one_way = invocation.option("-u").is_some();
        let mut outgoing = Outgoing::default();
        for end in ends.iter().take(if one_way { 1 } else { ends.len() }) {
            match end {
                End::File(file) => outgoing.attach(self.read(file, false)),
                End::Network(_) => outgoing.add(Flow::DOWNLOADED.into()),
                End::Program(_) => {}
            }
        }
        for end in ends.iter().skip(usize::from(one_way)) {
            match end {
                End::File(file) if one_way || file == "-" => {
                    self.change(file, Change::Replace, &outgoing.data)
                }
                End::File(_) => {}
                End::Network(host) => {
                    self.request(&host.as_str().into(), invocation.words, &outgoing)
                }
                End::Program(code) => self.feed(code, &outgoing.data),
            }
        }
        let host = ends
            .iter()
            .find_map(|end| if let End::Network(host) = end { Some(host) } else { None });
        if let Some(host) = host.filter(|_| ends.iter().any(|end| matches!(end, End::Program(_)))) {
            self.note(Kind::Request, host).class = Class::Shell;
        }
    }
}

/// One of socat's addresses.
enum End {
    File(String),
    Network(String),
    Program(String),
}

impl End {
    fn new(address: &str) -> Self {
        let address = address.split(',').next().unwrap_or(address).replace(['"', '\'', '\\'], "");
        let (kind, value) = address.split_once(':').unwrap_or((&address, ""));
        let kind = path::folded(kind);
        match &*kind {
            "exec" | "system" | "shell" => {
                Self::Program(if value.is_empty() { "sh" } else { value }.into())
            }
            "fd" => Self::File(format!("/dev/fd/{}", value.trim_start_matches("0x"))),
            "-" | "stdio" | "stdin" | "stdout" | "readline" => Self::File("-".into()),
            _ if listed!("open gopen file creat create pipe", &kind) => Self::File(value.into()),
            _ if kind.starts_with("unix") || kind.starts_with("abstract") => {
                Self::Network("localhost".into())
            }
            _ if kind.contains("listen") || kind.ends_with("-l") => Self::Network(UNKNOWN.into()),
            _ if value.is_empty() => Self::File(address.clone()),
            _ => Self::Network(value.into()),
        }
    }
}
