//! `definitions`, and the values in a reason.

use super::Compiler;
use crate::expression::{Expression, Variable};
use crate::policy::document::{Node, Parsed};
use crate::template::Template;

/// A `${…}` in a reason is a value only if it has one of these, or a definition.
const VALUE_MARKS: [&str; 6] = ["facts.", "state.", "args.", "settings.", "effect.", "act."];

impl<'d> Compiler<'d> {
    pub(super) fn read_definitions(&mut self, root: Node<'d>) -> Parsed<()> {
        for (name, node) in root.entries_of("definitions")? {
            let layer = node.document.layer;
            let texts = self.definitions.entry(name).or_default();
            if texts.iter().any(|(_, of)| *of == layer) {
                return Err(node.key_error(format!("`{name}` is defined already")));
            }
            Expression::check_definition(name, node.text()?).map_err(|cause| node.error(cause))?;
            texts.push((node.text()?, layer));
        }
        Ok(())
    }

    /// The text of `node`, if it has values in it. They may read the event's `variables`.
    pub(super) fn template(
        &mut self,
        node: Node,
        variables: &[Variable],
        is_late: bool,
    ) -> Option<Template> {
        Template::parse(node.value.as_str().filter(|text| text.contains("${"))?.trim(), |source| {
            let is_value = VALUE_MARKS.iter().any(|mark| source.contains(mark))
                || source
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .any(|word| self.definitions.contains_key(word));
            is_value.then(|| self.parse(source, node, variables, is_late).ok()).flatten()
        })
    }
}
