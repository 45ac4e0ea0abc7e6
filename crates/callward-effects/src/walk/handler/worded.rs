//! Effects that only the words of a command or tool tell.

use crate::effect::{Class, Kind};
use crate::hole::Hole;
use crate::program::{Invocation, Prints, Role};
use crate::value::Text;
use crate::walk::Walk;
use crate::wording::{self, Meaning};

impl Walk<'_> {
    /// Notes the effect that `target` is worded as, or gives the secret of `service` that it prints.
    pub(crate) fn mean(
        &mut self,
        (kind, class): Meaning,
        service: &str,
        target: &str,
    ) -> Text<'static> {
        if kind == Kind::Reveal {
            return Text::secret(&format!("{service} credentials"));
        }
        self.note(kind, target).class = class;
        Text::default()
    }

    /// Judges `program` by its subcommands, and gives any secret that it prints.
    pub(super) fn read_wording(&mut self, program: &str, arguments: &[Text]) -> Text<'static> {
        let arguments: Vec<_> = arguments.iter().take(64).map(|word| &**word).collect();
        let Some(meaning) = wording::of_command(program, &arguments) else {
            return Text::default();
        };
        // What a script prints is for its reader to find.
        if meaning.0 == Kind::Reveal && program.contains('.') {
            return Text::default();
        }
        let operands = arguments.iter().copied().filter(|word| !word.starts_with('-')).take(4);
        let target: Vec<_> = [program].into_iter().chain(operands).collect();
        self.mean(meaning, program, &target.join(" "))
    }

    /// Judges a request by the GraphQL mutation among its `words`, if there is one.
    pub(crate) fn read_mutations(&mut self, words: &[Text]) {
        if let Some((field, meaning)) = words.iter().find_map(|word| wording::of_mutation(word)) {
            self.mean(meaning, field, field);
        }
    }

    /// Stops the processes that `which` names, or that a search has listed.
    pub(crate) fn stop_processes(&mut self, which: &Text) {
        if wording::is_runtime(which) || which.holes().any(|hole| hole.lists_runtime) {
            self.note(Kind::Destroy, &format!("every process that matches {}", &**which)).class =
                Class::Process;
        }
    }
}

/// Marks what a search of all processes for a runtime's name prints. Any other search narrows the list.
pub(super) fn mark_processes(invocation: &Invocation, output: &mut Text) {
    let in_awk = invocation
        .values(Role::Expression)
        .filter_map(|it| Some(it.strip_prefix('/')?.split_once('/')?.0));
    let mut patterns = invocation.values(Role::Pattern).chain(in_awk).peekable();
    if patterns.peek().is_none() || invocation.option("-v").is_some() {
        return;
    }
    let is_listed = |hole: &Hole| hole.lists_processes || hole.lists_runtime;
    // A search that reads nothing, as `pgrep` does, looks through the processes itself.
    if invocation.prints() != Prints::Other && !output.holes().any(is_listed) {
        return;
    }
    if !patterns.any(wording::is_runtime) {
        output.forget(is_listed);
    } else {
        *output = output.derived() + Hole { lists_runtime: true, ..Hole::default() };
    }
}
