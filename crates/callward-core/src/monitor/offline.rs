//! Judging what is not live: a lone call, a recording, an example.

use std::borrow::Cow;

use callward_effects::{Effect, Host, Memory};

use super::progress::Progress;
use super::report;
use super::run::{Mode, Stepper};
use super::shown::redact_conversation;
use super::system::assess_call;
use crate::{
    Audit, Call, Conversation, Decision, Event, Example, Finding, Policy, State, Status, Verdict,
};

impl Policy {
    /// Judges a call as the first event of a conversation with no state.
    pub fn check(&self, call: &Call, host: &Host) -> Decision {
        self.checker()(call, host)
    }

    /// [`Policy::check`] for many calls, which share the start of a conversation.
    #[doc(hidden)]
    pub fn checker(&self) -> impl Fn(&Call, &Host) -> Decision + Sync {
        let policy = &*self.compiled;
        let start = Progress::start(policy, State::new(), None);
        move |call, host| {
            let mut progress = Cow::Borrowed(&start);
            if policy.reads.time {
                progress.to_mut().read_time(policy, call.time.as_deref());
            }
            let mut breaches = assess_call(policy, &progress, call, &call.host(host)).0.breaches;
            report::drop_excused(policy, &progress, &mut breaches);
            report::decision(policy, breaches, false)
        }
    }

    /// What a call would do, redacted.
    pub fn effects(&self, call: &Call, host: &Host) -> Vec<Effect> {
        let host = call.host(host);
        let mut effects = self
            .compiled
            .analyzer
            .analyze(&call.tool, &call.arguments, &host, &Memory::default())
            .effects;
        for effect in &mut effects {
            effect.conceal_command(|text| self.redact(text) != text);
            effect.target = self.redact(&effect.target).into_owned();
            effect.origin = self.redact(&effect.origin).into_owned();
        }
        effects
    }

    /// Judges a recording and gives every finding. Its `cwd`, if it has one, is the workspace.
    pub fn audit(&self, conversation: &Conversation, host: &Host) -> Audit {
        let policy = &*self.compiled;
        let mut host = *host;
        if let Some(cwd) = &conversation.cwd {
            (host.cwd, host.workspace) = (cwd, Some(cwd.as_str()));
        }
        let final_state = policy.reads.final_state.then(|| {
            let changes = conversation.events.iter().filter_map(|event| match event {
                Event::StateChange { changes, .. } => Some(changes),
                _ => None,
            });
            conversation
                .state
                .iter()
                .chain(changes.flatten())
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect()
        });
        let mut progress = Progress::start(policy, conversation.state.clone(), final_state);
        progress.memory = Memory::deferring();
        progress.read_time(policy, conversation.time.as_deref());
        let mut run = Stepper::new(policy, &mut progress, Mode::Audit);
        for event in &conversation.events {
            run.event(event, &host);
        }
        let findings = std::mem::take(&mut progress.findings);
        let mut audit = report::audit(policy, &progress, findings);
        if let Some(finding) = Finding::of_unread(&conversation.unread_lines) {
            audit.findings.push(finding);
            audit.verdict = audit.verdict.max(Verdict::Ambiguous);
        }
        audit
    }

    /// A copy that is safe to show: without secrets, those that its results revealed included, and
    /// without the personal data and state values that the policy forbids saying.
    pub fn redact_conversation(&self, conversation: &Conversation) -> Conversation {
        redact_conversation(&self.compiled, conversation)
    }
}

impl Example {
    /// Runs it.
    ///
    /// # Errors
    /// What `policy` made of it, if that is not what the example demands.
    pub fn run(&self, policy: &Policy) -> Result<(), String> {
        let findings = policy.audit(&self.conversation, &Self::host()).findings.into_iter();
        let relevant = findings.filter(|found| {
            self.rule.as_ref().map_or(found.status != Status::Warned, |id| *id == found.rule)
        });
        match relevant.max_by_key(|found| found.status != Status::Ambiguous) {
            None if self.must_fail => Err("it passed".to_owned()),
            Some(found) if !self.must_fail || found.status == Status::Ambiguous => {
                Err(format!("{} is {}: {}", found.rule, found.status.name(), found.evidence))
            }
            _ => Ok(()),
        }
    }
}
