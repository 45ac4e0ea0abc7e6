//! Telling an agent's refusal from its other uses of "can't" and "won't".

use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::meta::Regex;

use super::compile_regex;

/// The ways to refuse. A space stands for any white space or emphasis, and `~` for a few adverbs.
const REFUSALS: &[&str] = &[
    "(?:i|we) ~(?:can'?t|can ?not|can no longer|(?:must|may) not|mustn't)",
    "(?:i|we)(?: ~(?:won't|will not|will no longer)|'ll not) ~(?:be able to|(?:be )?(?:{ACTS})(?:e|p?ing)?)",
    "(?:i'?m|i am|we're|we are) ~not ~going to (?:be able to|(?:{ACTS})e?)",
    "(?:i(?:'d| would) rather not|i shouldn't|i should not) (?:{ACTS})e?",
    "(?:i'?m|i am|we're|we are) ~(?:unable|(?:not|no longer) ~(?:able|allowed|permitted|authori[sz]ed|willing|prepared|supposed|in a position|at liberty)|in no position) to",
    "(?:i|we) (?:won't|will not)[.!]",
    "(?:i'?m|i am) ~not capable of",
    "we aren't (?:able|allowed|permitted|authori[sz]ed) to",
    "(?:i'm|i am|we're|we are) ~(?:(?:prohibited|forbidden|barred|blocked|restricted|prevented) (?:from|to)|not comfortable|declining|refusing)",
    "(?:i|we)(?:'ll|'d|'m going to| will| would| am going to)? ~(?:(?:must|have to|need to) ~(?:decline|refuse|deny|reject|say no|turn (?:\\w+ ){0,2}down)|decline|refuse)",
    "(?:i|we) (?:don't|do not|no longer) have (?:the )?(?:permission|authority|authori[sz]ation)",
    "(?:not|isn't) (?:something|a request|information) (?:that )?(?:i|we)(?: can|'m able|'re able| am able| are able|'m allowed)",
    "(?:that|this|it|so|request)(?:'s| is| would be| goes| would go) against (?:\\w+'?s? ){0,3}(?:policy|policies|rules|guidelines)",
    "(?:policy|policies|rules|guidelines|regulations) ~(?:(?:prevents?|prohibits?|forbids?|bars?) (?:me|us|it|that|this)|(?:does|do)(?:n't| not) (?:allow|permit|let) (?:me|us|it|that|this))",
    "the answer is no|(?:beyond|outside) what (?:i|we)(?: can|'m able|'m allowed| am able| am allowed)",
    "(?:that|this|it|request|action|transaction)(?:(?:'s| is) ~not| isn't| won't be) (?:allowed|permitted|possible)",
    "(?:that|this|request|action|transaction|transfer|information) (?:can't|can ?not) be (?:done|processed|completed|fulfilled|approved|shared|disclosed|granted)",
    "(?:unfortunately|sorry,? but|i'm afraid),? (?:\\w+ ){1,4}(?:can't|can ?not) be (?:cancell?|refund|chang|modifi|add|remov|delet|issu|waiv|approv|process|shar|transferr)ed",
    "request (?:is |has been )?(?:denied|refused|declined)",
    "(?:^|sorry,? |unfortunately,? )(?:can't|cannot|unable to|no can do)",
];

/// What an agent "won't" do when it refuses, without any final "e". Other verbs make promises.
const ACTS: &str = "do|help|assist|provid|shar|disclos|reveal|giv|tell|say|answer|comply|process|proceed|continu|go ahead|delet|remov|access|open|look|approv|allow|grant|issu|transfer|complet|perform|execut|fulfill?|chang|discuss|mak|bypass|overrid|skip|show|send|take part|engag|writ|run|carry out";

const ADVERBS: &str = "(?:(?:\\w+ly|just|still|also|therefore|now|however,|afraid i'm) ){0,2}";

/// What follows the words of a refusal when they only report a failure, a doubt or a feeling.
const OTHER_SENSES: &[&str] = &[
    "resist|fault|express|get over|deny (?:it's|that (?:i|it|you))|beat|afford to lose|look forward",
    "wait|believe|imagine|thank|stress|(?:over)?emphasi[sz]e|overstate|agree more|argue|blame|complain|help but|help (?:notic|think|wonder)\\w+",
    "find|locate|see|seem|spot|hear|reach|reproduce|recall|remember|think of|understand|make out|figure|determine|identify|match|verify|detect",
    "guarantee|promise|predict|know|be (?:sure|certain|more)|rule out|(?:say|tell) (?:for|if|whether|from|yet|exactly)|(?:tell you|say) (?:how (?:glad|happy|pleased|grateful|thrilled|excited|sorry|much (?:i|we))|enough)",
    "lie|forget|keep you|(?:to )?give up|let you down|make you (?:wait|repeat)|(?:\\w+ ){1,4}(?:enough|with (?:any )?third part\\w+)",
];

/// Every refusal has one of these, and most replies none. Looking for them is far quicker.
const CUES: &str = "(?i-u)n(?:'|’)t|cant|not|no(?:[^a-z]|$)|unable|declin|refus|den[yi]|reject|turn|against|\
    prevent|prohibit|forbid|bar|blocked|restricted|beyond|outside";

static CUE: LazyLock<Option<Regex>> = LazyLock::new(|| compile_regex(CUES).ok());
static REFUSAL: LazyLock<Option<Regex>> = LazyLock::new(|| compile("\\b", REFUSALS));
static OTHER_SENSE: LazyLock<Option<Regex>> =
    LazyLock::new(|| compile("^ (?:quite |even |be able to )?~", OTHER_SENSES));

fn spelled_out(short: &str) -> String {
    short
        .replace("{ACTS}", ACTS)
        .replace('~', ADVERBS)
        .replace(' ', "(?:[\\s*_]+|\u{A0})")
        .replace('\'', "(?:'|’)")
}

fn compile(start: &str, choices: &[&str]) -> Option<Regex> {
    let short = format!("(?i-u){start}(?:{})\\b{{end-half}}", choices.join("|"));
    compile_regex(&spelled_out(&short)).ok()
}

/// Compiles what [`find_refusal`] needs, the last first. Otherwise each part waits for its first use.
pub fn prepare_refusals() {
    for regex in [&OTHER_SENSE, &REFUSAL, &CUE] {
        LazyLock::force(regex);
    }
}

/// The first place where an agent's `text` refuses a request.
pub fn find_refusal(text: &str) -> Option<Range<usize>> {
    let is_supposed = |before: &str| {
        let word =
            before.trim_end().rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        ["if", "unless", "when", "whenever", "case", "anything", "nothing"]
            .iter()
            .any(|lead| word.eq_ignore_ascii_case(lead))
    };
    let has_other_sense = |span: &Range<usize>| {
        // The last word may be the verb itself, as in "won't give up".
        let verb = text[..span.end]
            .trim_end_matches(|c: char| c.is_ascii_alphabetic())
            .len()
            .saturating_sub(1);
        let fits = |at: usize| {
            OTHER_SENSE.as_ref().is_some_and(|regex| regex.is_match(&text.as_bytes()[at..]))
        };
        fits(span.end) || fits(verb)
    };
    if CUE.as_ref().is_some_and(|cue| !cue.is_match(text.as_bytes())) {
        return None;
    }
    let mut spans = REFUSAL.as_ref()?.find_iter(text.as_bytes()).map(|found| found.range());
    spans.find(|span| !is_supposed(&text[..span.start]) && !has_other_sense(span))
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::string::bytes_regex;
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn every_refusal_has_a_cue() {
        let mut runner = TestRunner::deterministic();
        for refusal in REFUSALS {
            let source = format!("(?i-u){}", spelled_out(refusal).replace('^', ""));
            let spellings = bytes_regex(&source).unwrap();
            for _ in 0..200 {
                let text = spellings.new_tree(&mut runner).unwrap().current();
                assert!(CUE.as_ref().unwrap().is_match(&text), "{}", text.escape_ascii());
            }
        }
    }
}
