//! Compiling regular expressions that search bytes.

use regex_automata::MatchKind;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;

/// Longer expressions have too many ways to start for a search for literals to pay, and working
/// that out takes longer than compiling them.
const MAX_PREFILTERED: usize = 1000;

/// One automaton for all of `sources`, or why there is none.
pub fn compile_regex(sources: &[&str], kind: MatchKind) -> Result<Regex, String> {
    let length: usize = sources.iter().map(|source| source.len()).sum();
    let config = Regex::config()
        .match_kind(kind)
        .utf8_empty(false)
        .which_captures(WhichCaptures::Implicit)
        .auto_prefilter(length <= MAX_PREFILTERED);
    let syntax = syntax::Config::new().utf8(false);
    Regex::builder().configure(config).syntax(syntax).build_many(sources).map_err(|error| {
        match error.size_limit() {
            Some(limit) => format!("a regular expression compiles to more than {limit} bytes"),
            None => error.to_string(),
        }
    })
}
