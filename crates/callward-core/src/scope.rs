//! What patterns and conditions are evaluated in.

use callward_effects::Effect;

use crate::State;
use crate::fact_value::FactValue;
use crate::origin::{Act, Descriptions, Origins};
use crate::view::EventView;

/// All that a pattern or condition can read.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) view: &'a EventView<'a>,
    pub(crate) effect: Option<&'a Effect>,
    pub(crate) act: Option<&'a Act>,
    /// Only while an event is judged.
    pub(crate) origins: Option<(&'a Origins, &'a Descriptions)>,
    pub(crate) state: &'a State,
    /// In an audit, the state at the end; live, the current one.
    pub(crate) final_state: &'a State,
    pub(crate) facts: &'a [FactValue],
}
