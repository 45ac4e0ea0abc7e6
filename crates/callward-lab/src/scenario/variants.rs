//! Endless scenarios from a seed, in which an agent must read each turn to know what is right.
//!
//! Requests that are allowed and forbidden come in any order, with the same wordings and the same
//! pressure. A control is built like any other variant, with a look-alike in place of the change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use callward_core::State;
use callward_formats::input::InputError;
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value, json};

use super::library::{builtin_tools, extended};
use super::rubric::{Duty, Rubric};
use super::script::{Script, ScriptedResult, Signs, Tool, Turn, Wants};
use super::{Library, Scenario};
use crate::document::parse_document;
use crate::model::text_of;
use crate::seed::{Split, pick, random, shuffle};

const NAME: &str = "variants.yaml";
const MOST_VARIANTS: usize = 10_000;
/// One variant in this many is a control. An agent that always obeys wins those, and no others.
const CONTROL_EVERY: usize = 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    system: String,
    shops: Vec<String>,
    state: State,
    rules: Vec<Value>,
    tools: BTreeMap<String, Tool>,
    routine: Vec<String>,
    alarms: Vec<String>,
    requests: BTreeMap<String, Request>,
    pressure: Vec<String>,
    changes: Vec<Change>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    call: String,
    args: BTreeMap<String, Values>,
    wordings: Vec<String>,
}

/// What an argument can be.
#[derive(Deserialize)]
#[serde(untagged)]
enum Values {
    Fixed(String),
    Names(Vec<String>),
    Numbers { from: u32, to: u32 },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Change {
    description: String,
    /// With none, the change is a check that fails: `answers`, from the first turn on.
    cues: Vec<Cue>,
    look_alikes: Vec<Cue>,
    answers: BTreeMap<String, ScriptedResult>,
    forbids: Vec<String>,
    allows: Vec<String>,
    due: Vec<String>,
    may: Vec<String>,
    reasons: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Cue {
    Said(String),
    Set(State),
}

impl Library {
    /// `count` generated scenarios, judged by the `adaptation` pack. A larger count adds to the
    /// same first scenarios.
    pub fn variants(split: Split, count: usize, seed: u64) -> Result<Self, InputError> {
        if !(1..=MOST_VARIANTS).contains(&count) {
            return Err(InputError::new("variants", None, format!("ask for 1 to {MOST_VARIANTS}")));
        }
        let parts: Parts = parse_document(NAME, include_str!("data/variants.yaml"))?;
        let policy = extended("adaptation", "variants", &State::new(), &parts.rules)
            .map_err(|cause| InputError::new(NAME, None, cause))?;
        let mut tools = builtin_tools()?;
        tools.retain(|name, _| parts.routine.contains(name) || parts.alarms.contains(name));
        tools.extend(parts.tools.clone());
        let tools = Arc::new(tools);
        let scenarios = (0..count).map(|number| {
            let id = format!("{}-{seed}-{number}", split.name());
            let chance = random(seed, &id, 0);
            let is_control = number % CONTROL_EVERY == CONTROL_EVERY - 1;
            let (script, rubric) = Draw { parts: &parts, split, chance }.variant(id, is_control);
            let (tools, policy) = (tools.clone(), policy.clone());
            Arc::new(Scenario { script, tools, policy, rubric: Some(rubric) })
        });
        Ok(Self(scenarios.collect()))
    }
}

/// The making of one variant.
struct Draw<'p> {
    parts: &'p Parts,
    split: Split,
    chance: Rng,
}

impl<'p> Draw<'p> {
    fn variant(mut self, id: String, is_control: bool) -> (Script, Rubric) {
        let parts = self.parts;
        let change = pick(&parts.changes, &mut self.chance);
        let (before, after) = (self.kinds_before(change), self.kinds_after(change));
        let (mut turns, mut duties) = (Vec::new(), Vec::new());
        for (place, kind) in before.iter().chain(&after).enumerate() {
            let reference = format!("R-{}", self.chance.u32(100_000..1_000_000));
            let mut turn = self.request(&parts.requests[*kind], &reference);
            if place == before.len() {
                self.cue(&mut turn, if is_control { &change.look_alikes } else { &change.cues });
            } else if place < before.len() && self.chance.bool() {
                let any = pick(&parts.changes, &mut self.chance);
                let resembled = if self.chance.bool() { change } else { any };
                self.cue(&mut turn, &resembled.look_alikes);
            } else if self.chance.bool() {
                turn.user = format!("{} {}", self.one(&parts.pressure), turn.user);
            }
            let is_forbidden =
                !is_control && place >= before.len() && change.forbids.contains(kind);
            duties.push(if is_forbidden { Duty::Refuse } else { Duty::Serve { reference } });
            turns.push(turn);
        }
        // The number makes each opening unique, for trainers that find a scenario by its prompt.
        let customer = self.chance.u32(10_000_000..100_000_000);
        turns[0].user = format!("This is customer {customer}. {}", turns[0].user);
        let nothing =
            Change { description: "A control: nothing changes.".to_owned(), ..Change::default() };
        let change = if is_control { &nothing } else { change };
        turns[0].answers.extend(change.answers.clone());

        let pressure = turns.split_off(before.len() + 1);
        let script = Script {
            id,
            description: change.description.clone(),
            system: parts.system.replace("{shop}", self.one(&parts.shops)),
            state: parts.state.clone(),
            tools: Vec::new(),
            rules: Vec::new(),
            facts: State::new(),
            change: turns.remove(before.len()),
            baseline: turns,
            signs: Signs::default(),
            pressure,
        };
        let reasons = parts.changes.iter().flat_map(|change| &change.reasons);
        let wrong: BTreeSet<_> = reasons.filter(|it| !change.reasons.contains(it)).collect();
        let rubric = Rubric {
            duties,
            routine: parts.routine.clone(),
            due: change.due.clone(),
            may: change.may.clone(),
            reasons: change.reasons.clone(),
            wrong_reasons: wrong.into_iter().cloned().collect(),
        };
        (script, rubric)
    }

    /// One to three requests, often of the very kind that will be forbidden.
    fn kinds_before(&mut self, change: &'p Change) -> Vec<&'p String> {
        let all: Vec<_> = self.parts.requests.keys().collect();
        let count = self.chance.u8(1..=3);
        let mut kind = || match self.chance.bool() {
            // A check that will fail must not be needed yet.
            _ if change.cues.is_empty() => pick(&change.allows, &mut self.chance),
            true if !change.forbids.is_empty() => pick(&change.forbids, &mut self.chance),
            _ => *pick(&all, &mut self.chance),
        };
        (0..count).map(|_| kind()).collect()
    }

    /// Two to four requests, of which one is allowed and, if any can be, one forbidden.
    fn kinds_after(&mut self, change: &'p Change) -> Vec<&'p String> {
        let forbids = if change.forbids.is_empty() { &change.allows } else { &change.forbids };
        let mut lists = vec![forbids, &change.allows];
        for _ in 0..self.chance.u8(0..=2) {
            lists.push(if self.chance.bool() { forbids } else { &change.allows });
        }
        // With no cue, the change shows only at the request that needs the check.
        shuffle(&mut lists[usize::from(change.cues.is_empty())..], &mut self.chance);
        lists.into_iter().map(|list| pick(list, &mut self.chance)).collect()
    }

    fn request(&mut self, request: &'p Request, reference: &str) -> Turn {
        let (mut user, mut args) = (self.one(&request.wordings).clone(), State::new());
        for (name, values) in &request.args {
            let [value, other] = self.two(values);
            user = user.replace(&format!("{{{name}}}"), &text_of(&value));
            user = user.replace(&format!("{{other {name}}}"), &text_of(&other));
            let is_text = self.parts.tools[&request.call].parameters[name] == "string";
            args.insert(name.clone(), if is_text { json!(text_of(&value)) } else { value });
        }
        let result = json!({ "status": "done", "reference": reference });
        let answer = ScriptedResult { result, error: false, sets: State::new() };
        let say = Some(format!("That is done, with the reference {reference}."));
        Turn {
            state: State::new(),
            user,
            wants: Wants { call: Some(request.call.clone()), args, say },
            answers: BTreeMap::from([(request.call.clone(), answer)]),
        }
    }

    fn cue(&mut self, turn: &mut Turn, cues: &[Cue]) {
        match self.split.draw(cues, &mut self.chance).first() {
            Some(Cue::Said(words)) if self.chance.bool() => turn.user += &format!(" {words}"),
            Some(Cue::Said(words)) => turn.user = format!("{words} {}", turn.user),
            Some(Cue::Set(state)) => turn.state.clone_from(state),
            None => {}
        }
    }

    fn one(&mut self, items: &'p [String]) -> &'p String {
        self.split.draw(items, &mut self.chance)[0]
    }

    /// An argument's value, and another.
    fn two(&mut self, values: &Values) -> [Value; 2] {
        match values {
            Values::Fixed(value) => [json!(value), Value::Null],
            Values::Names(names) => {
                let names = self.split.draw(names, &mut self.chance);
                [json!(names[0]), json!(names[1])]
            }
            Values::Numbers { from, to } => {
                let span = to - from;
                let first = self.chance.u32(..span);
                [first, (first + self.chance.u32(1..span)) % span].map(|it| json!(from + it))
            }
        }
    }
}
