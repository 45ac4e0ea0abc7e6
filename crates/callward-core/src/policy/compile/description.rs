//! What `tools` and `settings` say about origins.

use super::Compiler;
use super::settings::argument;
use crate::names::Names;
use crate::origin::{ActKind, Description, Descriptions, Does, ResultPart};
use crate::policy::document::{Document, Node, Parsed};

/// The keys of a tool that say nothing of its effects.
pub(super) const DESCRIPTION_KEYS: &str = "does to trusted outside private";

impl Compiler<'_> {
    pub(super) fn descriptions(&self, all: &[Document]) -> Parsed<Descriptions> {
        let roots = || all.iter().map(Document::root).filter(|root| self.is_trusted(*root));
        let listed = |name: &str| {
            let items = roots().filter_map(|root| root.section("settings"));
            let items = items.flat_map(|settings| settings.items_of(name));
            let texts: Vec<_> =
                items.filter_map(|it| Some(it.value.as_str()?.to_lowercase())).collect();
            Names::new(texts.iter().map(|text| text.trim_start_matches('#')))
        };
        let mut tools = Vec::new();
        for root in all.iter().map(Document::root) {
            for (name, node) in root.entries_of("tools")? {
                let description = description(node)?;
                tools.extend(self.is_trusted(root).then(|| (name.to_owned(), description)));
            }
        }
        Ok(Descriptions {
            tools,
            recipients: listed("trusted_recipients"),
            hosts: listed("trusted_hosts"),
        })
    }
}

fn description(tool: Node) -> Parsed<Description> {
    let does = |node: Node| {
        let acts = ActKind::ALL.into_iter().filter(|(_, kind)| *kind != ActKind::Show);
        let acts = acts.map(|(name, kind)| (name, Does::Act(kind)));
        node.choice("act", &acts.chain([("look", Does::Look)]).collect::<Vec<_>>())
    };
    Ok(Description {
        does: tool.get("does").map(does).transpose()?,
        to: tool.items_of("to").map(argument).collect::<Parsed<_>>()?,
        trusted: part(tool, "trusted")?,
        outside: part(tool, "outside")?,
        private: tool.get("private").map(|_| tool.flag("private")).transpose()?,
    })
}

/// `true`, or the names of fields.
fn part(tool: Node, key: &str) -> Parsed<ResultPart> {
    Ok(match tool.section(key).map(|node| (node.value.as_bool(), node)) {
        None | Some((Some(false), _)) => ResultPart::Nothing,
        Some((Some(true), _)) => ResultPart::All,
        Some((None, fields)) => ResultPart::Fields(
            fields.items().map(|field| field.text().map(str::to_owned)).collect::<Parsed<_>>()?,
        ),
    })
}
