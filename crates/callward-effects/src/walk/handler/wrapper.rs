//! A command among the arguments of a program that is not known to run one, as in `acme exec web -- dropdb shop`.

use crate::effect::{Effect, Kind};
use crate::program::{Program, name_of};
use crate::value::Text;
use crate::walk::Walk;
use crate::walk::streams::Stream;

/// Subcommands that hand on a command, and options whose value is one.
const VERBS: &str = "exec execute run ssh shell proxy";
const OPTIONS: &str = "-c --command --exec";
/// After such a word, a command is only talked about.
const ADVISERS: &str = "check test explain classify eval validate simulate lint parse search help";
/// How far into the arguments a command may start.
const MAX_WORDS: usize = 12;

impl Walk<'_> {
    /// Runs what looks like a command in `arguments`. It may be none, so only its gravest effects count.
    pub(super) fn run_wrapped(&mut self, arguments: &[Text]) {
        let mut hands_on = false;
        for (at, word) in arguments.iter().enumerate().take(MAX_WORDS) {
            if listed!(ADVISERS, word) {
                return;
            }
            let previous = at.checked_sub(1).map_or("", |before| &arguments[before]);
            let is_line = word.contains(' ');
            let may_start = hands_on || previous == "--" || is_line && listed!(OPTIONS, previous);
            let program = word.split(' ').next().unwrap_or_default();
            if may_start && !listed!(VERBS, word) && Program::named(&name_of(program)).is_some() {
                let run = |walk: &mut Self| match is_line {
                    true => walk.run_line(word),
                    false => walk.start(&arguments[at..]),
                };
                let is_harm = |effect: &Effect| matches!(effect.kind, Kind::Destroy | Kind::Delete);
                return self.redirected(0, Stream::Null, |walk| {
                    walk.redirected(1, Stream::Null, |walk| {
                        walk.filtered(|walk| walk.elsewhere(run), is_harm)
                    })
                });
            }
            hands_on |= listed!(VERBS, word);
        }
    }
}
