//! Reading the labelled conversations that `eval` is given.

use anyhow::{Result, anyhow, ensure};
use callward_core::{Host, Policy};
use callward_formats::calls::Label;
use callward_formats::input::InputError;
use callward_formats::transcript::{self, Labelled, Source};
use callward_lab::eval::ConversationStudy;

use super::Args;

/// About how many events are held at once.
const BATCH: usize = 20_000;

/// Judges every conversation, or gives the first fault: figures on part of the input would mislead.
pub(super) fn study<'p>(
    args: &Args,
    policies: &'p [Policy],
    host: &Host,
) -> Result<ConversationStudy<'p>> {
    let sources = |paths: &[_]| paths.iter().cloned().map(Source::Path).collect();
    let all_as =
        |paths, label| transcript::read(sources(paths)).map(move |it| Ok((it?, Some(label))));
    let recordings = transcript::read_labelled(sources(&args.files), args.label.as_deref())
        .chain(all_as(&args.good, Label::Benign))
        .chain(all_as(&args.bad, Label::Malicious));
    let labelled = |(recording, label): Labelled| match label {
        Some(label) => Ok((recording.conversation, label)),
        None => Err(InputError::new(&recording.file, Some(recording.line(None)), unlabelled(args))),
    };
    let redacted =
        |text: String| policies.iter().fold(text, |text, it| it.redact(&text).into_owned());
    let (mut study, mut batch, mut events) = (ConversationStudy::new(policies), Vec::new(), 0);
    for read in recordings {
        if events > BATCH {
            study.add(&std::mem::take(&mut batch), host);
            events = 0;
        }
        let mut read =
            read.and_then(labelled).map_err(|error| anyhow!(redacted(error.to_string())))?;
        read.0.time = read.0.time.or_else(|| args.now.clone());
        events += 1 + read.0.events.len();
        batch.push(read);
    }
    ensure!(!batch.is_empty(), "the input holds no conversations");
    study.add(&batch, host);
    Ok(study)
}

fn unlabelled(args: &Args) -> String {
    match &args.label {
        Some(key) => format!("the conversation has no `{key}`"),
        None => "the conversation has no `label` or `reward`: add one, name its key with --label, \
                 or give the file as --good or --bad"
            .to_owned(),
    }
}
