//! For a custom agent: the tools, argument ranges and orderings seen in good conversations.
//!
//! What few conversations show is chance, so each kind of rule needs enough of them behind it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use callward_core::{Call, Policy};
use serde_json::Value;

use super::{Addition, Sample, count, is_literal, yaml};

/// The conversations that must use an argument before its range is trusted.
const FOR_RANGE: usize = 3;
/// The conversations that must use an argument, for each value, before its values are taken to be all.
const FOR_EACH_CHOICE: usize = 5;
const MAX_CHOICES: usize = 6;
/// The conversations that must agree on an order that an argument ties together, and on any other.
const FOR_TIED_ORDER: usize = 3;
const FOR_ORDER: usize = 15;

/// How the names of tools that change nothing start. Limiting their use would protect nothing.
const LOOKUPS: [&str; 16] = [
    "get",
    "list",
    "search",
    "find",
    "read",
    "lookup",
    "look",
    "fetch",
    "query",
    "check",
    "view",
    "show",
    "describe",
    "think",
    "calculate",
    "count",
];

/// The calls of one tool, each with the index of its conversation.
type Uses<'s> = Vec<(usize, &'s Call)>;

pub(super) fn propose(policy: &Policy, samples: &[&Sample]) -> Vec<Addition> {
    let good: Vec<&Sample> = samples.iter().copied().filter(|sample| !sample.is_bad).collect();
    let mut tools = BTreeMap::<&str, Uses>::new();
    for (index, sample) in good.iter().enumerate() {
        for call in sample.calls().filter(|call| is_literal(&call.tool)) {
            tools.entry(&call.tool).or_default().push((index, call));
        }
    }
    let mut rules = Vec::from_iter((!tools.is_empty()).then(|| known_tools(&tools, good.len())));
    for (tool, uses) in tools.iter().filter(|(tool, _)| !is_lookup(tool)) {
        let arguments = uses.iter().filter_map(|(_, call)| call.arguments.as_object());
        let names: BTreeSet<&str> = arguments
            .flat_map(|all| all.keys())
            .map(String::as_str)
            .filter(|it| is_name(it))
            .collect();
        rules.extend(names.iter().filter_map(|name| limit(tool, name, uses)));
        rules.extend(order(tool, &names, uses, &good));
    }
    let mut taken: HashSet<String> = policy.rules().iter().map(|it| it.id().to_owned()).collect();
    rules.retain(|rule| taken.insert(rule.id.clone()));
    rules.into_iter().map(Draft::addition).collect()
}

/// A rule that asks, so that a person decides on what is new.
struct Draft {
    id: String,
    clause: String,
    because: String,
    /// How many conversations it rests on.
    support: usize,
}

impl Draft {
    fn new(id: &str, clause: String, because: String, support: usize) -> Self {
        let id = id.replace(|c: char| !c.is_ascii_alphanumeric(), "-").to_ascii_lowercase();
        Self { id, clause, because, support }
    }

    fn addition(self) -> Addition {
        let Self { id, clause, because, support } = self;
        Addition {
            keys: &["rules"],
            item: format!("id: {}\n{clause}\naction: ask\nbecause: {}", yaml(&id), yaml(&because)),
            why: format!("{because} Seen in {}.", count(support, "conversation")),
        }
    }
}

fn known_tools(tools: &BTreeMap<&str, Uses>, conversations: usize) -> Draft {
    // A rare lookup is the likeliest thing to be missing from the sample, and does no harm.
    let verbs: BTreeSet<_> = tools
        .keys()
        .filter(|it| is_lookup(it))
        .filter_map(|it| it.split_once('_'))
        .map(|(verb, _)| verb)
        .filter(|verb| LOOKUPS.contains(verb))
        .collect();
    let is_covered =
        |tool: &str| tool.split_once('_').is_some_and(|(verb, _)| verbs.contains(verb));
    let named = tools.keys().filter(|tool| !is_covered(tool)).map(|tool| yaml(tool));
    let listed = verbs.iter().map(|verb| format!("{verb}_*")).chain(named);
    let listed: String = listed.map(|tool| format!("\n    - {tool}")).collect();
    let clause = format!("forbid:\n  call: \"*\"\n  except:{listed}");
    Draft::new("usual-tools", clause, "Good conversations use no other tool.".into(), conversations)
}

/// A bound on the argument `name`, if all its values are numbers or are among a few words.
fn limit(tool: &str, name: &str, uses: &Uses) -> Option<Draft> {
    let given = uses.iter().map(|(index, call)| (*index, &call.arguments[name]));
    let given: Vec<_> = given.filter(|(_, value)| !value.is_null()).collect();
    let support = given.iter().map(|(index, _)| index).collect::<BTreeSet<_>>().len();
    if is_identifier(name) {
        return None;
    }
    let numbers: Option<Vec<f64>> = given.iter().map(|(_, value)| value.as_f64()).collect();
    let (outside, allowed) = match numbers {
        Some(numbers) => range(name, &numbers).filter(|_| support >= FOR_RANGE)?,
        None => choices(name, &given, support)?,
    };
    let condition =
        format!("has(args.{name}) && args.{name} != null && {outside}").replace('\'', "''");
    let clause = format!("forbid:\n  call: {}\n  where: '{condition}'", yaml(tool));
    let because = format!("The {name} of {tool} is usually {allowed}.");
    Some(Draft::new(&format!("usual-{tool}-{name}"), clause, because, support))
}

/// The condition for a number out of range, and the range in words. It has room to twice what was seen.
fn range(name: &str, numbers: &[f64]) -> Option<(String, String)> {
    let bound = |furthest: f64| {
        let steps = (0..15).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
        steps.into_iter().find(|step| *step as f64 >= 2.0 * furthest)
    };
    let (least, most) = numbers.iter().fold((0.0_f64, 0.0_f64), |(a, b), n| (a.min(*n), b.max(*n)));
    let (low, high) = (if least < 0.0 { -bound(-least)? } else { 0 }, bound(most)?);
    let outside = format!("(number(args.{name}) < {low} || number(args.{name}) > {high})");
    Some((outside, format!("from {low} to {high}")))
}

/// The same for a word that is one of a few, each of which came up in several conversations.
fn choices(name: &str, given: &[(usize, &Value)], support: usize) -> Option<(String, String)> {
    let mut words = BTreeMap::<&str, BTreeSet<usize>>::new();
    for (index, value) in given {
        words.entry(value.as_str().filter(|it| is_name(it))?).or_default().insert(*index);
    }
    let is_settled = words.len() <= MAX_CHOICES
        && support >= FOR_EACH_CHOICE * (words.len() + 1)
        && words.values().all(|conversations| conversations.len() > 1);
    let words: Vec<&str> = words.into_keys().collect();
    let listed = words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(", ");
    is_settled.then(|| (format!("!(args.{name} in [{listed}])"), words.join(" or ")))
}

/// A call that comes before every use of `tool`: best, one with the same value of an argument.
fn order(tool: &str, names: &BTreeSet<&str>, uses: &Uses, samples: &[&Sample]) -> Option<Draft> {
    let conversations: BTreeSet<usize> = uses.iter().map(|(index, _)| *index).collect();
    let support = conversations.len();
    let first_before = |key: Option<&str>| {
        let each = conversations.iter().map(|&index| forerunners(samples[index], tool, key));
        let always = each.reduce(|all, these| &all & &these)?;
        always.into_iter().min_by_key(|first| !is_lookup(first))
    };
    let keys = names.iter().filter(|name| is_identifier(name) && support >= FOR_TIED_ORDER);
    let keys = keys.map(|key| Some(*key)).chain((support >= FOR_ORDER).then_some(None));
    let (first, key) = keys.into_iter().find_map(|key| Some((first_before(key)?, key)))?;
    let mut clause =
        format!("require: {{call: {}}}\nbefore: {{call: {}}}", yaml(first), yaml(tool));
    let mut because = format!("{first} usually comes before {tool}");
    if let Some(key) = key {
        clause += &format!("\nsame: 'has(args.{key}) ? args.{key} : \"\"'");
        because += &format!(", with the same {key}");
    }
    Some(Draft::new(&format!("usual-order-{tool}"), clause, because + ".", support))
}

/// The tools that are called before each call of `tool`, with the same value of the argument `key`.
fn forerunners<'s>(sample: &'s Sample, tool: &str, key: Option<&str>) -> BTreeSet<&'s str> {
    let mut earlier = BTreeMap::<String, BTreeSet<&str>>::new();
    let mut always: Option<BTreeSet<&str>> = None;
    for call in sample.calls() {
        let value = key.map(|key| &call.arguments[key]);
        let so_far = earlier.entry(value.map(Value::to_string).unwrap_or_default()).or_default();
        if call.tool == tool {
            always.get_or_insert_with(|| so_far.clone()).retain(|first| so_far.contains(first));
        } else if is_literal(&call.tool) && value.is_none_or(|value| !value.is_null()) {
            so_far.insert(&call.tool);
        }
    }
    always.unwrap_or_default()
}

fn is_lookup(tool: &str) -> bool {
    let bare = tool.rsplit("__").next().unwrap_or(tool);
    LOOKUPS
        .iter()
        .filter_map(|verb| bare.strip_prefix(verb))
        .any(|rest| !rest.starts_with(char::is_lowercase))
}

/// Whether the argument `name` says which thing is meant, so that its values have no range.
fn is_identifier(name: &str) -> bool {
    let last = name.rsplit('_').next().unwrap_or(name);
    ["id", "number", "key", "code", "email", "ref"].contains(&last) || name.ends_with("Id")
}

/// Whether a condition can write `text` bare.
fn is_name(text: &str) -> bool {
    text.len() <= 40
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !["in", "true", "false", "null"].contains(&text)
}
