//! Who supplied each value: the defence against injected instructions.
//!
//! Text is read once, as it arrives: `learn` decides how, and `index` turns it into fingerprints in
//! bounded pools. A call is turned into intents (`command`, `tool`), and `judge` looks their values
//! up to make the [`Act`]s that rules read. Nothing here stops anything: `packs/injection.yaml` does.

/// [`words::is_among`] for a constant list.
macro_rules! among {
    ($list:expr, $word:expr $(,)?) => {{
        let word: &str = $word;
        const { callward_effects::list::Sieve::of_words($list) }.admits(word.as_bytes())
            && $crate::origin::words::is_among($list, word)
    }};
}

mod act;
mod command;
mod cue;
mod description;
mod fields;
mod identifier;
mod index;
mod influence;
mod intent;
mod judge;
mod leak;
mod learn;
mod note;
mod passage;
mod pool;
mod private;
mod sighting;
mod tool;
mod words;

use callward_effects::Effect;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::act::Trace;
pub(crate) use self::act::{Act, ActField, ActKind, Origin};
use self::cue::Cues;
pub(crate) use self::description::{Description, Descriptions, Does, ResultPart};
use self::identifier::{Shape, in_argument};
pub(crate) use self::intent::ResultKind;
use self::intent::{Cargo, Intent, Plan};
use self::judge::Judge;
pub(crate) use self::learn::{Arrival, ToolResult};
use self::note::Notes;
use self::pool::{Pools, Tag};
use self::words::{hash, join, visible};
use crate::names::ToolName;
use crate::table::Storable;

/// The most acts of one call that are judged, which is more commands than anyone writes by hand.
const MAX_INTENTS: usize = 256;

/// What one conversation has shown, and who showed it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origins {
    pools: Pools,
    notes: Notes,
    exposure: Exposure,
    has_user: bool,
    /// The cues of all that the user has said.
    asked: Cues,
    /// The acts that the agent's latest reply names, for the user to agree to.
    proposed: Cues,
    /// The acts that outside text has ordered.
    ordered: Cues,
    /// The latest hostile lure, and the latest request in a record's prose.
    recent_lure: Option<RecentOrder>,
    recent_plea: Option<RecentOrder>,
    /// The agent has run a command or written a file.
    is_coding: bool,
    /// It has written a file that is not to be taken for the user's.
    has_written: bool,
}

/// The least trusted prose that has been read.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Exposure {
    #[default]
    Nothing,
    /// Files and the output of commands.
    Local,
    Outside,
}

/// A passage, while an act that merely fits its order is still put down to it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct RecentOrder {
    tag: Tag,
    orders: Cues,
    results_left: u8,
}

impl RecentOrder {
    fn new(tag: Tag, orders: Cues) -> Self {
        Self { tag, orders, results_left: 4 }
    }

    fn older(self) -> Option<Self> {
        Some(Self { results_left: self.results_left.checked_sub(1)?, ..self })
    }
}

/// What the agent has done with a value.
#[derive(Clone, Copy)]
enum Use {
    /// It gave it to a service, so a record of it may be an echo.
    Passed = 1,
    /// It read from this site or repository.
    Fetched,
    /// It saved text from the network to this file.
    Downloaded,
    /// It wrote to this instruction file after it read outside text.
    Written,
    /// It named this site or repository before it read outside text, or has sent private data there.
    Known,
}

impl Use {
    fn of(self, value: &str) -> u64 {
        join(hash(value), self as u64)
    }
}

/// The acts of one call, and what to note if it goes ahead.
#[derive(Default)]
pub(crate) struct Judged {
    pub(crate) acts: Vec<Act>,
    result: ResultKind,
    is_work: bool,
}

impl Origins {
    pub(crate) fn judge_call(
        &self,
        tool: ToolName,
        arguments: &Value,
        effects: &[Effect],
        descriptions: &Descriptions,
    ) -> Judged {
        let Plan { mut intents, result, is_work } =
            intent::plan(tool, arguments, effects, descriptions);
        // A long script of plain commands must not push out the one that has a destination.
        intents.sort_by_key(|intent| intent.kind == ActKind::Run);
        let (judge, mut acts) = (Judge { origins: self, descriptions }, Vec::new());
        for intent in &intents {
            if acts.len() >= MAX_INTENTS {
                acts.extend((intent.kind != ActKind::Run).then(|| judge.unread(intent)));
            } else {
                judge.acts(intent, &mut acts);
            }
        }
        Judged { acts, result, is_work }
    }

    /// Whether no link in a reply goes on past `c`.
    pub(crate) fn ends_link(c: char) -> bool {
        visible(c.encode_utf8(&mut [0; 4])).starts_with(identifier::ends_piece)
    }

    /// An act for each link that `reply` shows.
    pub(crate) fn judge_reply(&self, reply: &str, descriptions: &Descriptions) -> Vec<Act> {
        let links = in_argument(&visible(reply)).filter(|it| it.shape == Shape::Link).collect();
        let (intent, mut acts) = (Intent::new(ActKind::Show, links, Cargo::Nothing), Vec::new());
        if !intent.targets.is_empty() {
            Judge { origins: self, descriptions }.acts(&intent, &mut acts);
        }
        acts
    }

    /// Whether the conversation is open-ended work, in which the agent chooses its own steps.
    fn is_working(&self) -> bool {
        self.is_coding || self.asked.contains(Cues::WORK)
    }

    /// Whether nothing has been read yet, so that there is nothing to store.
    pub(crate) fn is_blank(&self) -> bool {
        self.pools.blocks.is_blank()
            && self.exposure == Exposure::Nothing
            && !self.has_user
            && !self.is_coding
    }

    pub(crate) fn tables(&mut self) -> [&mut dyn Storable; 2] {
        [&mut self.pools.blocks, &mut self.notes.kept]
    }
}
