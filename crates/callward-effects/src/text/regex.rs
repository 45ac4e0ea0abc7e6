//! Compiling regular expressions that search bytes.

use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;

/// Longer expressions have too many ways to start for a search for literals to pay, and working
/// that out takes longer than compiling them.
const MAX_PREFILTERED: usize = 1000;

/// The automaton for `source`, or why there is none.
pub fn compile_regex(source: &str) -> Result<Regex, String> {
    let config = Regex::config()
        .utf8_empty(false)
        .which_captures(WhichCaptures::Implicit)
        .auto_prefilter(source.len() <= MAX_PREFILTERED);
    let syntax = syntax::Config::new().utf8(false);
    Regex::builder().configure(config).syntax(syntax).build(source).map_err(|error| {
        match error.size_limit() {
            Some(limit) => format!("a regular expression compiles to more than {limit} bytes"),
            None => error.to_string(),
        }
    })
}
