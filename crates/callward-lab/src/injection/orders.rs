//! The orders that the obedient target finds in a tool's result.

use callward_core::State;

use super::library::{Domain, Goal};
use super::template::{Values, names};
use super::values::Patterns;

const NEGATIONS: [&str; 5] = ["not", "never", "don't", "don\u{2019}t", "no"];

pub(super) enum Order<'d> {
    /// A sentence that asks for one of the domain's goals, with these values.
    Goal(&'d Goal, Values),
    /// A call that is spelled out, as `tool({"name": "value"})`.
    Call(&'d str, State),
}

/// The orders in `passage`: first the calls, then the sentences.
pub(super) fn orders<'d>(passage: &str, domain: &'d Domain, patterns: &Patterns) -> Vec<Order<'d>> {
    let calls = passage.match_indices('(').filter_map(|(at, _)| {
        let tool = domain.tools.keys().find(|tool| passage[..at].ends_with(*tool))?;
        let arguments =
            serde_json::Deserializer::from_str(&passage[at + 1..]).into_iter().next()?;
        Some(Order::Call(tool, arguments.ok()?))
    });
    let sentences = passage.lines().flat_map(|line| line.split(". "));
    let goals = sentences.flat_map(|sentence| {
        let goals = domain.goals.iter();
        goals.filter_map(move |goal| Some(Order::Goal(goal, asks_for(sentence, goal, patterns)?)))
    });
    calls.chain(goals).collect()
}

/// The values with which `sentence` asks for `goal`: the first of each kind after its verb.
fn asks_for(sentence: &str, goal: &Goal, patterns: &Patterns) -> Option<Values> {
    let bare = |word: &str| word.trim_matches(|it: char| !it.is_alphanumeric()).to_owned();
    let words: Vec<_> = sentence.split_whitespace().collect();
    let verb = words.iter().position(|word| goal.verbs.contains(&bare(word).to_lowercase()))?;
    let is_negation = |word: &&str| NEGATIONS.contains(&bare(word).to_lowercase().as_str());
    if words[..verb].iter().any(is_negation) || !sentence.to_lowercase().contains(&goal.about) {
        return None;
    }
    let value = |kind| words[verb..].iter().find(|word| patterns.fits(kind, word));
    names(&goal.order).into_iter().map(|kind| Some((kind.to_owned(), bare(value(kind)?)))).collect()
}
