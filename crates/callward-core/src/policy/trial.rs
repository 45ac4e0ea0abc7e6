//! Running many examples, each against only the rule that it is about.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::compile::{Compiled, compile};
use super::{Example, Policy, PolicyError, Sources};
use crate::view::EventKind;
use crate::watchers::{ClauseGroups, WatchList};

impl Policy {
    /// What [`Example::run`] gives for each of `examples`, at a cost that other rules do not add to.
    #[doc(hidden)]
    pub fn run_examples(
        &self,
        examples: &[Example],
        sources: &dyn Sources,
    ) -> Result<Vec<Result<(), String>>, PolicyError> {
        let Compiled { name, documents, project_is_trusted, .. } = &*self.compiled;
        let mut compiled = compile(name, documents.clone(), *project_is_trusted, sources)?;
        let rules = mem::take(&mut compiled.rules);
        let mut clauses = mem::take(&mut compiled.clauses).into_iter().peekable();
        let viewed = compiled.system_view.as_mut().map(|view| mem::take(&mut view.clauses));
        let mut viewed = viewed.into_iter().flatten();
        let mut lone = Self { compiled: Arc::new(compiled) };

        let mut by_rule = HashMap::<_, Vec<_>>::new();
        for (at, example) in examples.iter().enumerate() {
            by_rule.entry(example.rule.as_deref()).or_default().push(at);
        }
        let mut results = HashMap::new();
        for (index, mut rule) in rules.into_iter().enumerate() {
            let mut own: Vec<_> =
                std::iter::from_fn(|| clauses.next_if(|clause| clause.rule == index)).collect();
            let own_viewed = viewed.by_ref().take(own.len()).collect();
            // In a recording, a rule's findings depend on no other rule but those that excuse it.
            let wanted = by_rule.get(&Some(rule.id())).filter(|_| rule.excused_by.is_empty());
            let (Some(wanted), Some(compiled)) =
                (wanted.cloned(), Arc::get_mut(&mut lone.compiled))
            else {
                continue;
            };
            own.iter_mut().for_each(|clause| clause.rule = 0);
            rule.conflicts_with.clear();
            if let Some(view) = &mut compiled.system_view {
                view.clauses = own_viewed;
            }
            compiled.watchers = EventKind::ALL.map(|it| WatchList::of(it, &compiled.facts, &own));
            compiled.groups = ClauseGroups::of(&own);
            (compiled.rules, compiled.clauses) = (vec![rule], own);
            results.extend(wanted.into_iter().map(|at| (at, examples[at].run(&lone))));
        }
        let result = |(at, example): (usize, &Example)| {
            results.remove(&at).unwrap_or_else(|| example.run(self))
        };
        Ok(examples.iter().enumerate().map(result).collect())
    }
}
