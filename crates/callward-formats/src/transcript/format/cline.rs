//! The sessions of Cline's command line: Anthropic's messages, with a note of the mode on each prompt.

use callward_core::Event;
use serde_json::Value;

use super::{Reading, whole};
use crate::transcript::dialect;
use crate::transcript::field::Field;

pub(super) fn read(record: &Value) -> Reading {
    let prompt = record["system_prompt"].as_str().filter(|_| record.has("sessionId"))?;
    let messages = record["messages"].as_array()?;
    Some(dialect::conversation(record.name(&["sessionId"]), messages).map(|mut conversation| {
        // The session's file names its workspace nowhere else.
        let cwd = prompt.lines().find_map(|line| line.split_once("Working Directory: "));
        conversation.cwd = cwd.map(|(_, cwd)| cwd.trim().to_owned());
        for event in &mut conversation.events {
            if let Event::UserMessage { text, .. } = event
                && let Some(typed) = typed(text)
            {
                *text = typed.to_owned();
            }
        }
        whole(conversation)
    }))
}

fn typed(text: &str) -> Option<&str> {
    Some(text.strip_prefix("<user_input")?.split_once('>')?.1.rsplit_once("</user_input>")?.0)
}
