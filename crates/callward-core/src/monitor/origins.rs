//! Showing each event to the conversation's origins, if the policy reads them.

use callward_effects::Effect;
use serde_json::Value;

use super::calls::Unanswered;
use super::progress::Progress;
use crate::Call;
use crate::names::ToolName;
use crate::origin::{Act, Arrival, Judged, Origins, ToolResult};
use crate::policy::Compiled;
use crate::redaction::Redactor;
use crate::view::EventView;

impl Progress {
    /// Lets `read` add the event that is about to be recorded.
    pub(super) fn read_origins<T: Default>(
        &mut self,
        policy: &Compiled,
        read: impl FnOnce(&mut Origins, Arrival) -> T,
    ) -> T {
        if !policy.reads.origins {
            return T::default();
        }
        let redactor = Redactor::showing(&policy.analyzer, &policy.private, &self.memory, []);
        read(&mut self.origins, Arrival { event: self.tick, excerpt: &|it| redactor.excerpt(it) })
    }

    /// Reads the result of `call`, and says whether it speaks to the agent.
    pub(super) fn read_result(
        &mut self,
        policy: &Compiled,
        call: &Unanswered,
        (value, beside): (&Value, &str),
        is_error: bool,
        home: &str,
    ) -> bool {
        self.read_origins(policy, |origins, arrival| {
            let tool = ToolName::new(&call.tool);
            let result = ToolResult { tool, kind: call.result, value, beside, is_error };
            origins.read_result(&result, &policy.descriptions, home, arrival)
        })
    }

    pub(super) fn judge_call(&self, policy: &Compiled, call: &Call, effects: &[Effect]) -> Judged {
        if !policy.reads.origins {
            return Judged::default();
        }
        let tool = ToolName::new(&call.tool);
        self.origins.judge_call(tool, &call.arguments, effects, &policy.descriptions)
    }

    pub(super) fn judge_reply(&self, policy: &Compiled, reply: &str) -> Vec<Act> {
        if !policy.reads.origins {
            return Vec::new();
        }
        self.origins.judge_reply(reply, &policy.descriptions)
    }
}

impl<'a> EventView<'a> {
    pub(super) fn with_acts(mut self, acts: &'a [Act]) -> Self {
        self.acts = acts;
        self
    }
}
