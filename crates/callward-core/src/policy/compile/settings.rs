//! `settings` and `tools`: what the analyzer is told.

use std::sync::Arc;

use callward_effects::{Analyzer, PathGlob, Settings, ToolEffect};

use super::Compiler;
use super::description::DESCRIPTION_KEYS;
use crate::expression::Variable;
use crate::policy::document::{Document, Layer, Node, Parsed};
use crate::policy::load::Sources;
use crate::regex::LazyRegex;

/// The settings that every policy has.
pub(super) const SETTINGS: [&str; 6] = [
    "trusted_recipients",
    "trusted_hosts",
    "workspace_roots",
    "secrets",
    FALLBACK_SETTING,
    FAILURE_SETTING,
];
/// Those that change what a call is taken to do.
pub(super) const ANALYZER_SETTINGS: &[&str] = SETTINGS.split_at(4).0;
const FALLBACK_SETTING: &str = "fallback_reply";
const FAILURE_SETTING: &str = "failed_when";
/// Policies could declare parameters with these names before they were built in, and still can.
pub(super) const LATER_SETTINGS: [&str; 2] = [FALLBACK_SETTING, FAILURE_SETTING];
const FALLBACK_REPLY: &str = "Sorry, I can't help with that here.";
const EFFECT_KEYS: &str = "read write delete shell fetch send";
/// A shorter secret would be found in ordinary text.
const MIN_SECRET_BYTES: usize = 4;

impl Compiler<'_> {
    /// What a customer sees in place of a blocked reply. No rule judges it, so it takes trust.
    pub(super) fn fallback_reply(&mut self, all: &[Document]) -> Parsed<String> {
        let mut reply = FALLBACK_REPLY;
        for node in all.iter().filter_map(|it| it.root().get("settings")?.section(FALLBACK_SETTING))
        {
            let text = node.text()?.trim();
            if self.is_trusted(node) {
                reply = text;
            } else {
                self.ignore(node, "settings.fallback_reply");
            }
        }
        Ok(reply.to_owned())
    }

    pub(super) fn read_failed_when(&mut self, root: Node) -> Parsed<()> {
        let settings = root
            .get("settings")
            .filter(|_| self.parameters.value(FAILURE_SETTING, root.document).is_err());
        for node in settings.into_iter().flat_map(|it| it.items_of(FAILURE_SETTING)) {
            let condition =
                self.expression(node, &[Variable::Tool, Variable::Result, Variable::Text], false)?;
            // A call that fails stops counting toward a limit.
            if self.locks.remembers && node.document.layer != Layer::System {
                self.overruled.push(format!(
                    "{}: settings.failed_when is ignored, as the system's locked rules follow results",
                    node.document.name
                ));
            } else if self.is_trusted(node) {
                self.failed_when.push(condition);
            } else {
                self.ignore(node, "settings.failed_when");
            }
        }
        Ok(())
    }

    pub(super) fn analyzer(
        &mut self,
        all: &[Document],
        sources: &dyn Sources,
    ) -> Parsed<Arc<Analyzer>> {
        let mut settings =
            Settings { describes_commands: self.reads.commands, ..Settings::default() };
        for root in all.iter().map(Document::root) {
            let is_trusted = self.is_trusted(root);
            for (name, node) in
                root.entries_of("settings")?.filter(|(_, node)| !node.value.is_null())
            {
                let list = match name {
                    "trusted_recipients" => &mut settings.trusted_recipients,
                    "trusted_hosts" => &mut settings.trusted_hosts,
                    "workspace_roots" => &mut settings.workspace_roots,
                    "secrets" => {
                        self.read_secrets(node, sources, &mut settings)?;
                        continue;
                    }
                    _ => continue,
                };
                let added = self.trusted_texts(node, format_args!("settings.{name}"))?;
                list.extend(added);
            }
            for (name, node) in root.entries_of("tools")? {
                let effects = tool_effects(node)?;
                if is_trusted {
                    settings.tools.retain(|(earlier, _)| earlier != name);
                    // An empty entry says that a tool has no effects; one on origins alone does not.
                    if !effects.is_empty()
                        || DESCRIPTION_KEYS.split(' ').all(|key| node.get(key).is_none())
                    {
                        settings.tools.push((name.to_owned(), effects));
                    }
                } else {
                    self.ignore(node, format_args!("tools.{name}"));
                }
            }
        }
        Ok(Analyzer::new(settings))
    }

    /// The items of a list that loosens the policy: none, if its file is not trusted.
    fn trusted_texts(&mut self, node: Node, what: impl std::fmt::Display) -> Parsed<Vec<String>> {
        let texts: Vec<String> =
            node.items().map(|item| item.text().map(str::to_owned)).collect::<Parsed<_>>()?;
        if self.is_trusted(node) || texts.is_empty() {
            return Ok(texts);
        }
        self.ignore(node, what);
        Ok(Vec::new())
    }

    fn read_secrets(
        &mut self,
        secrets: Node,
        sources: &dyn Sources,
        settings: &mut Settings,
    ) -> Parsed<()> {
        secrets.only("values env patterns paths")?;
        for node in secrets.items_of("values") {
            let (value, hosts) = self.tied(node, "value")?;
            if value.len() < MIN_SECRET_BYTES {
                return Err(
                    node.error(format!("a secret needs at least {MIN_SECRET_BYTES} characters"))
                );
            }
            settings.secret_values.push((value, hosts));
        }
        for node in secrets.items_of("env") {
            let (name, hosts) = self.tied(node, "name")?;
            let value = sources.variable(&name).filter(|value| value.len() >= MIN_SECRET_BYTES);
            settings.secret_values.extend(value.map(|value| (value, hosts.clone())));
            settings.secret_variables.push((name, hosts));
        }
        for node in secrets.items_of("patterns") {
            LazyRegex::checked(node.text()?).map_err(|cause| node.error(cause))?;
            settings.secret_patterns.push(node.text()?.to_owned());
        }
        for node in secrets.items_of("paths") {
            settings.secret_paths.push(path_glob(node)?);
        }
        Ok(())
    }

    /// A secret, given alone or as `{key: secret, hosts: [...]}`.
    fn tied(&mut self, node: Node, key: &str) -> Parsed<(String, Vec<String>)> {
        if !node.value.is_object() {
            return Ok((node.text()?.to_owned(), Vec::new()));
        }
        node.only(&format!("{key} hosts"))?;
        Ok((
            node.require(key)?.text()?.to_owned(),
            self.trusted_texts(node.require("hosts")?, "the hosts of a secret")?,
        ))
    }
}

pub(super) fn path_glob(node: Node) -> Parsed<PathGlob> {
    PathGlob::new(node.text()?).map_err(|cause| node.error(cause))
}

fn tool_effects(tool: Node) -> Parsed<Vec<ToolEffect>> {
    let mut effects = Vec::new();
    tool.only(&format!("{EFFECT_KEYS} {DESCRIPTION_KEYS}"))?;
    for (kind, nodes) in
        tool.entries()?.filter(|(key, _)| EFFECT_KEYS.split(' ').any(|it| it == *key))
    {
        for node in nodes.items() {
            effects.push(match kind {
                "read" => ToolEffect::Read(argument(node)?),
                "write" => ToolEffect::Write(argument(node)?),
                "delete" => ToolEffect::Delete(argument(node)?),
                "shell" => ToolEffect::Shell(argument(node)?),
                "fetch" => ToolEffect::Fetch(argument(node)?),
                _ => ToolEffect::Send {
                    to: argument(node.only("to body")?.require("to")?)?,
                    body: node.get("body").map(argument).transpose()?,
                },
            });
        }
    }
    Ok(effects)
}

pub(super) fn argument(node: Node) -> Parsed<Vec<String>> {
    let is_key =
        |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    match node.text()?.strip_prefix("args.") {
        Some(keys) if keys.split('.').all(is_key) => {
            Ok(keys.split('.').map(str::to_owned).collect())
        }
        _ => Err(node.error("expected an argument, such as `args.path`")),
    }
}
