//! What agents and their users are told, in the same words on every front.

use callward_core::{Decision, Obligation};

/// How the words that hold back a turn's end begin.
const NOT_YET: &str = "callward: before you finish:";

/// What the model is given in place of the result of a call that did not run.
pub fn blocked(reason: &str) -> String {
    format!("Blocked by callward: {reason}")
}

/// What the model is given in place of a result that it must not see.
pub fn withheld(reason: &str) -> String {
    format!("The tool ran, but callward withheld its result: {reason}")
}

/// What the user is shown of `warn` rules, if any objected.
pub fn warnings(decision: &Decision) -> Option<String> {
    let lines = decision.warnings.iter().map(|it| format!("callward: {}: {}", it.rule, it.because));
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
}

/// Whether `text` holds back a turn's end. Some agents send that to the hook as the user's prompt.
pub fn is_turn_reminder(text: &str) -> bool {
    text.starts_with(NOT_YET)
}

/// The sentence that tells the user how to approve the call with this id.
pub fn advice(id: &str) -> String {
    format!(
        "The user can approve this one call by running `callward allow {id}` in their own \
         terminal; then repeat it unchanged. The agent cannot run that command."
    )
}

pub(crate) const BY_EARLIER_EVENTS: &str =
    "\nEarlier events decided this: the call alone would pass.";
pub(crate) const BY_THE_DISK: &str =
    "\nWhat is on the disk decided this: by spelling alone, the call would pass.";
pub(crate) const BY_UNDECIDED_CALLS: &str = "\nThis counts calls that the user was asked about in \
    this turn, and that have no result yet. Approve it only if those were rejected.";

pub(crate) fn stopped_prompt(reason: &str) -> String {
    format!("callward stopped this prompt. {reason}")
}

pub(crate) fn now_required<'o>(news: impl Iterator<Item = &'o Obligation>) -> Option<String> {
    listed("callward: the policy now requires:", news.map(duty))
}

pub(crate) fn not_yet(reply_objection: Option<String>, open: &[Obligation]) -> Option<String> {
    let correction = reply_objection.map(|reason| format!("Correct your last reply. {reason}"));
    listed(NOT_YET, correction.into_iter().chain(open.iter().map(duty)))
}

fn duty(obligation: &Obligation) -> String {
    format!("{}: {}", obligation.rule, obligation.text)
}

fn listed(heading: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let lines: Vec<_> = lines.collect();
    (!lines.is_empty()).then(|| format!("{heading}\n{}", lines.join("\n")))
}
