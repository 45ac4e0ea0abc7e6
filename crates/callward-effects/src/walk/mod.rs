//! A dry run of one call: it follows the call's data and state, and notes each effect.
//!
//! Every branch is taken and every loop runs once for each known value. Text that is not known
//! stands in as a [hole](crate::hole).

mod code;
mod commands;
mod directory;
mod files;
mod inspection;
mod loss;
mod network;
mod site;
mod streams;
mod variables;
mod words;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) use files::Change;
pub(crate) use network::Outgoing;
pub(crate) use variables::ITEM_SEPARATOR;

use crate::effect::{Class, Effect, Kind, Place};
use crate::syntax::Dialect;
use crate::{Analysis, Analyzer, Host, Marks, Memory, hole, path};

/// How deeply commands may nest, counting shells, wrappers, functions and compound commands.
const MAX_DEPTH: usize = 48;
/// The work allowed for one call, in words handled; 256 bytes of text count as a word.
const MAX_WORK: usize = 200_000;
const MAX_EFFECTS: usize = 20_000;
/// How much of a command or target is quoted in an effect.
const MAX_QUOTED: usize = 1024;

/// A word after expansion.
pub(crate) type Field<'w> = Cow<'w, str>;

pub(crate) fn joined(words: &[Field]) -> String {
    words.join(" ")
}

/// What `set` has switched on.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShellOptions {
    /// `-e`: a failure ends the script.
    pub(crate) exits: bool,
    /// `-x` or `-v`: commands are printed as they run.
    pub(crate) traces: bool,
}

pub(crate) struct Walk<'a> {
    analyzer: &'a Analyzer,
    memory: &'a Memory,
    pub(crate) site: site::Site<'a>,
    pub(crate) effects: Vec<Effect>,
    marks: Marks,
    /// The command being judged, as written.
    origin: String,

    dialect: Dialect,
    pub(crate) cwd: Rc<str>,
    /// Where the shell still is if the latest `cd` fails, as the disk says it will.
    stranded: Option<Rc<str>>,
    pub(crate) options: ShellOptions,
    /// The positional parameters.
    pub(crate) arguments: Vec<String>,
    variables: variables::Variables,
    functions: BTreeMap<String, Rc<str>>,
    streams: streams::Streams,
    files: BTreeMap<String, files::File>,
    /// The symlinks made so far, each with its target.
    links: BTreeMap<String, String>,
    /// The secrets and addresses that holes refer to.
    names: Vec<String>,
    inspection: inspection::Inspection,

    /// The functions now running, each with the count of `forks` at its start.
    calls: Vec<(String, usize)>,
    /// How many background jobs and pipes the current command is inside.
    forks: usize,
    /// Background jobs not waited for.
    jobs: usize,
    /// A subshell has left a job that nobody can wait for.
    orphans: bool,
    /// A command has slowed or left the current loop.
    pub(crate) paused: bool,
    /// A command has left the current script, function or loop.
    pub(crate) left: bool,
    /// The current command runs as root.
    pub(crate) elevated: bool,
    /// The current command may not run.
    uncertain: bool,
    /// Secret files are being loaded into the environment, not shown.
    loading: bool,

    depth: usize,
    work: usize,
    exhausted: bool,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(analyzer: &'a Analyzer, host: &Host<'a>, memory: &'a Memory) -> Self {
        let site = site::Site::new(host, &analyzer.settings);
        Self {
            analyzer,
            memory,
            cwd: match host.workspace {
                Some(_) => path::normal(host.cwd, "/", &site.home).into(),
                None => site.workspace.as_str().into(),
            },
            site,
            effects: Vec::new(),
            marks: Marks::default(),
            origin: String::new(),
            arguments: Vec::new(),
            variables: variables::Variables::default(),
            functions: BTreeMap::new(),
            streams: streams::Streams::default(),
            files: BTreeMap::new(),
            links: BTreeMap::new(),
            names: Vec::new(),
            inspection: inspection::Inspection::default(),
            stranded: None,
            options: ShellOptions::default(),
            left: false,
            calls: Vec::new(),
            forks: 0,
            jobs: 0,
            orphans: false,
            dialect: Dialect::Bash,
            paused: false,
            elevated: false,
            uncertain: false,
            loading: false,
            depth: 0,
            work: 0,
            exhausted: false,
        }
    }

    pub(crate) fn finish(mut self) -> Analysis {
        self.mark_files();
        if self.exhausted {
            self.unreadable("a command too large or too deeply nested to judge");
        }
        self.effects.dedup();
        Analysis { effects: self.effects, marks: self.marks }
    }

    /// Adds an effect, for the caller to fill in.
    pub(crate) fn note(&mut self, kind: Kind, target: &str) -> &mut Effect {
        self.exhausted |= self.effects.len() >= MAX_EFFECTS;
        self.effects.push_mut(Effect {
            kind,
            target: hole::shown(quoted(target)),
            origin: self.origin.clone(),
            place: Place::None,
            class: Class::None,
            secret: false,
            recursive: false,
            destructive: false,
        })
    }

    /// The effects so far, latest first; only so many that looking back has a fixed cost.
    fn latest_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().rev().take(256)
    }

    pub(crate) fn unreadable(&mut self, why: &str) {
        self.note(Kind::Opaque, why).class = Class::Unreadable;
    }

    /// Names the cause of the effects that follow.
    pub(crate) fn blame(&mut self, text: &str) {
        self.origin = hole::shown(quoted(text));
        if text.len() > MAX_QUOTED {
            self.origin.push('…');
        }
    }

    /// Counts `work` against the limit, and says whether the walk may go on.
    pub(crate) fn spend(&mut self, work: usize) -> bool {
        self.work += work;
        self.exhausted |= self.work > MAX_WORK;
        !self.exhausted
    }

    fn spend_on(&mut self, text: &str) -> bool {
        self.spend(1 + text.len() / 256)
    }

    /// Goes one level deeper, within the limit.
    pub(crate) fn nested(&mut self, inner: impl FnOnce(&mut Self)) {
        self.exhausted |= self.depth >= MAX_DEPTH;
        if !self.exhausted {
            self.depth += 1;
            inner(self);
            self.depth -= 1;
        }
    }

    /// Keeps only some of the effects of `inner`.
    fn filtered(&mut self, inner: impl FnOnce(&mut Self), keep: impl Fn(&Effect) -> bool) {
        let start = self.effects.len();
        inner(self);
        self.effects.extract_if(start.., |effect| !keep(effect)).for_each(drop);
    }

    /// Runs text that may not be shell code at all, so that failing to parse it means nothing.
    pub(crate) fn leniently(&mut self, inner: impl FnOnce(&mut Self)) {
        self.filtered(inner, |effect| effect.target != crate::syntax::SYNTAX);
    }
}

/// The start of `text`, cut between words so that no half of a secret escapes redaction.
fn quoted(text: &str) -> &str {
    if text.len() <= MAX_QUOTED {
        return text;
    }
    let start = &text[..text.floor_char_boundary(MAX_QUOTED)];
    &start[..start.rfind([' ', '\n', '/']).unwrap_or(0)]
}
