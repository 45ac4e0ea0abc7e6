//! The conversations that a proposal is fitted on: from recordings, or from the log.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use callward_core::{Call, Conversation, Event, Host, Policy};
use callward_formats::calls::Label;
use callward_formats::transcript::{self, Source};
use callward_host::folders;
use callward_host::store::log;
use callward_lab::suggest::Sample;

use super::Args;

/// The most calls that are held at once.
const MAX_CALLS: usize = 1_000_000;

/// Every conversation in `paths`, or the first fault: a proposal from part of them would mislead.
pub(super) fn recorded(
    paths: &[PathBuf],
    args: &Args,
    policy: &Policy,
    host: &Host,
) -> Result<Vec<Sample>> {
    let key = args.label.as_deref();
    let (mut samples, mut calls, mut has_labels) = (Vec::new(), 0, false);
    for read in transcript::read_labelled(paths.iter().cloned().map(Source::Path).collect(), key) {
        let (mut recording, label) =
            read.map_err(|it| anyhow!("{}", policy.redact(&it.to_string())))?;
        let time = &mut recording.conversation.time;
        *time = time.take().or_else(|| args.now.clone());
        let sample =
            Sample::new(recording.conversation, label == Some(Label::Malicious), policy, host);
        calls += sample.calls().count();
        ensure!(calls <= MAX_CALLS, "over the limit of {MAX_CALLS} calls: name fewer recordings");
        has_labels |= label.is_some();
        samples.push(sample);
    }
    ensure!(calls > 0, "the input holds no tool calls");
    ensure!(has_labels || key.is_none(), "no conversation has `{}`", key.unwrap_or_default());
    Ok(samples)
}

/// The log's calls by conversation. One that was cut short is left out, as it could be judged differently.
pub(super) fn logged(policy: &Policy, host: &Host) -> Result<Vec<Sample>> {
    let (mut conversations, mut places) = (Vec::new(), HashMap::new());
    for entry in log::read(&folders::state()?)? {
        let Some(tool) = entry.tool.filter(|_| !entry.clipped) else { continue };
        let place = *places.entry((entry.source, entry.conversation)).or_insert_with(|| {
            let mut conversation = Conversation::default();
            conversation.cwd = Some(entry.workspace.unwrap_or_else(|| entry.cwd.clone()));
            conversations.push(conversation);
            conversations.len() - 1
        });
        let mut call = Call::new(tool, entry.arguments);
        call.cwd = Some(entry.cwd);
        conversations[place].events.push(Event::ToolCall(call));
    }
    ensure!(!conversations.is_empty(), "the log has no calls yet: name some recordings");
    Ok(conversations.into_iter().map(|it| Sample::new(it, false, policy, host)).collect())
}
