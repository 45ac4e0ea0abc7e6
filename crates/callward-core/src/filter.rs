//! The keys that narrow a pattern on effects, such as `command` and `path`.

use callward_effects::{CommandPattern, Effect, PathGlob};

use crate::names::Names;
use crate::view::EventView;

/// All that it gives must hold. An empty list matches nothing.
#[derive(Debug, Default)]
pub(crate) struct EffectFilter {
    pub(crate) tools: Option<Names>,
    /// A match stands even if the call fails.
    pub(crate) is_attempt: bool,
    pub(crate) commands: Option<Vec<CommandPattern>>,
    pub(crate) except_commands: Vec<CommandPattern>,
    pub(crate) paths: Option<Vec<PathGlob>>,
    pub(crate) except_paths: Vec<PathGlob>,
    pub(crate) branches: Option<Vec<String>>,
    pub(crate) contexts: Option<Vec<String>>,
    pub(crate) unless_passed: Vec<CommandPattern>,
    pub(crate) committed: Option<bool>,
}

impl EffectFilter {
    pub(crate) fn admits(&self, effect: &Effect, view: &EventView) -> bool {
        let Some(host) = view.host else { return false };
        let comes_from =
            |commands: &[CommandPattern]| commands.iter().any(|it| effect.comes_from(it));
        let is_on = |paths: &[PathGlob]| paths.iter().any(|it| it.matches(&effect.target, host));
        self.tools.as_ref().is_none_or(|tools| tools.contains_tool(view.tool))
            && self.commands.as_deref().is_none_or(comes_from)
            && !comes_from(&self.except_commands)
            && self.paths.as_deref().is_none_or(is_on)
            && !is_on(&self.except_paths)
            && self.branches.as_ref().is_none_or(|all| all.iter().any(|it| effect.is_on_branch(it)))
            && self.contexts.as_ref().is_none_or(|all| all.iter().any(|it| effect.is_in_context(it)))
            && !self.unless_passed.iter().any(|command| effect.waits_for(command))
            // Last, as this may start git.
            && self.committed.is_none_or(|wanted| effect.is_committed(host) == wanted)
    }
}
