//! What can be told of a policy's rules without judging anything: for listing, checking and amending it.

use super::document::{Document, Layer};
use super::load::Gathering;
use super::{Compiled, Policy, PolicyError, Sources};
use crate::names::{Names, ToolName};
use crate::pattern::{Pattern, Subject};
use crate::rule::{Clause, PatternSlot};

/// Where a rule is written, and where it is changed.
#[derive(Clone, Debug, Default)]
pub struct Provenance<'p> {
    /// The pack or file that has the rule.
    pub source: &'p str,
    /// Whether that is a part of the system's policy.
    pub is_systems: bool,
    /// The last pack or file that sets its action.
    pub action_source: Option<&'p str>,
    /// The name of each exception to it, with its pack or file.
    pub exceptions: Vec<(&'p str, &'p str)>,
}

/// The tools that a rule names and that some recordings lack.
#[derive(Clone, Debug, Default)]
pub struct AbsentTools<'p> {
    /// As the rule writes them.
    pub names: Vec<&'p str>,
    /// Whether no clause of the rule can apply without one of them.
    pub are_needed: bool,
}

#[doc(hidden)]
impl Policy {
    /// Where the rule at `index` of [`rules`](Self::rules) comes from.
    pub fn provenance(&self, index: usize) -> Provenance<'_> {
        let Some(rule) = self.compiled.rules.get(index) else { return Provenance::default() };
        Provenance {
            source: &rule.source,
            is_systems: rule.is_systems,
            action_source: rule.action_source.as_deref(),
            exceptions: rule.exceptions.iter().map(|it| (&*it.name, &*it.source)).collect(),
        }
    }

    /// The state fields that `state_from` sets.
    pub fn fields_from_results(&self) -> impl Iterator<Item = &str> {
        self.compiled.state_from.iter().map(|from| from.field.as_str())
    }

    /// What the rule at `index` of [`rules`](Self::rules) names that is not among the tools `seen`.
    pub fn absent_tools(&self, index: usize, seen: &[&str]) -> AbsentTools<'_> {
        let Compiled { rules, clauses, facts, .. } = &*self.compiled;
        let occurs =
            |names: &Names| seen.iter().any(|tool| names.contains_tool(ToolName::new(tool)));
        let cannot_match = |pattern: &Pattern| {
            let is_absent =
                |it: &Subject| matches!(it, Subject::Tool { names, .. } if !occurs(names));
            pattern.0.iter().all(|alternative| is_absent(&alternative.subject))
        };
        let own = || clauses[Clause::of_rule(clauses, index)].iter();
        let read = rules.get(index).into_iter().flat_map(|rule| &rule.facts);
        let patterns = own().flat_map(|it| it.patterns()).chain(read.map(|&it| &facts[it].over));
        let mut names = Vec::new();
        for alternative in patterns.flat_map(|pattern| &pattern.0) {
            if let Subject::Tool { names: written, .. } = &alternative.subject {
                names.extend(written.iter().filter(|name| !occurs(&Names::new([*name]))));
            }
        }
        names.sort_unstable();
        names.dedup();
        let are_needed = own().all(|clause| {
            [PatternSlot::Guarded, PatternSlot::Trigger]
                .into_iter()
                .filter_map(|it| clause.pattern(it))
                .any(cannot_match)
        });
        AbsentTools { names, are_needed }
    }

    /// This policy as it would be if the user's own file also had what the policy `text` has.
    pub fn amended(&self, text: &str, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let Compiled { name, documents, project_is_trusted, .. } = &*self.compiled;
        let users = documents.partition_point(|document| document.layer <= Layer::User);
        let mut gathering = Gathering::new(sources);
        gathering.documents.extend_from_slice(&documents[..users]);
        let root = gathering.add_document(Document::parse("the amendment", text, Layer::User)?)?;
        gathering.take(root);
        gathering.documents.extend_from_slice(&documents[users..]);
        Self::compile(name, gathering, *project_is_trusted, sources)
    }
}
