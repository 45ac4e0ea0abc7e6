//! What a server tells the model other than by a tool's result: outside text, all of it.

use std::sync::atomic::Ordering;

use anyhow::Result;
use callward_core::Event;
use serde_json::Value;

use super::{Channel, Gate};
use crate::mcp::rpc::refuse_lookalikes;

/// The keys whose values are media, or only say what kind of thing something is.
const WORDLESS: [&str; 9] =
    ["type", "$schema", "$ref", "icons", "mimeType", "blob", "data", "role", "resultType"];

/// What the server says of itself or of a tool. Clients keep it, and show it in every conversation.
#[derive(Clone)]
pub(super) struct Description {
    source: String,
    text: String,
    /// Higher for one that came later.
    number: u64,
}

impl Gate {
    /// Takes in a page of tools, and gives the page that the client gets if that is another.
    pub(super) fn tool_list(
        &self,
        channel: &Channel,
        page: &Value,
        is_first_page: bool,
    ) -> Result<Option<Value>> {
        if let Some(keys) = page.as_object() {
            refuse_lookalikes(keys, &["tools"]).map_err(anyhow::Error::msg)?;
        }
        let checked = self.pins.check(page, is_first_page, &|text| self.guard.redact(text))?;
        if let Some(report) = &checked.report {
            self.report(channel, report);
        }
        let tools = checked.instead.as_ref().unwrap_or(page)["tools"].as_array();
        for tool in tools.into_iter().flatten() {
            let name = tool["name"].as_str().unwrap_or_default();
            self.describe(format!("the description of {}{name:.100}", self.prefix), tool);
        }
        self.catch_up_or_later(channel);
        Ok(checked.instead)
    }

    /// Takes in the server's introduction of itself.
    pub(super) fn introduction(&self, channel: &Channel, result: &Value) {
        self.describe("the MCP server's instructions".to_owned(), &result["instructions"]);
        self.catch_up_or_later(channel);
    }

    /// Records a resource or a prompt, which `source` names.
    pub(super) fn fetched(&self, channel: &Channel, source: &str, result: &Value) -> Result<()> {
        self.record_all(channel, [Event::outside(source, words(result))])
    }

    /// Records the descriptions that this conversation has not had yet.
    pub(super) fn catch_up(&self, channel: &Channel) -> Result<()> {
        let is_it = |(conversation, _): &(String, u64)| *conversation == channel.conversation;
        let had = self.caught_up.find(|known| is_it(known).then_some(known.1));
        let news = self.descriptions.all(|it| (Some(it.number) > had).then(|| it.clone()));
        let Some(latest) = news.iter().map(|description| description.number).max() else {
            return Ok(());
        };
        self.record_all(channel, news.into_iter().map(|it| Event::outside(it.source, it.text)))?;
        self.caught_up.take(is_it);
        self.caught_up.push((channel.conversation.clone(), latest));
        Ok(())
    }

    /// The next call may go through another proxy, so this one does not wait for a call of its own.
    /// A failure stops that call instead: a client that cannot connect would show the user no cause.
    fn catch_up_or_later(&self, channel: &Channel) {
        if let Err(error) = self.catch_up(channel) {
            crate::terminal::complain(format_args!("{error:#}"));
        }
    }

    fn describe(&self, source: String, definition: &Value) {
        let text = words(definition);
        let is_known = |it: &Description| (it.source == source && it.text == text).then_some(());
        if !text.is_empty() && self.descriptions.find(is_known).is_none() {
            let number = self.counter.fetch_add(1, Ordering::Relaxed);
            self.descriptions.push(Description { source, text, number });
        }
    }
}

/// Every text in `value`, a paragraph each.
fn words(value: &Value) -> String {
    let texts: Vec<_> = match value {
        Value::String(text) => return text.clone(),
        Value::Array(items) => items.iter().map(words).collect(),
        Value::Object(keys) => {
            // A parameter may be called `data` or `type` too, and then has a description.
            let is_wordless =
                |key: &str, item: &Value| WORDLESS.contains(&key) && !item.is_object();
            let worded = keys.iter().filter(|(key, item)| !is_wordless(key, item));
            worded.map(|(_, item)| words(item)).collect()
        }
        _ => Vec::new(),
    };
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}
