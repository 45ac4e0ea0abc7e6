//! Loading scenarios, each with the policy that it is judged by.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use callward_core::{Audit, Conversation, Example, Policy};
use callward_formats::input::{self, InputError};
use callward_formats::policy::Files;
use serde_json::json;

use super::script::{File, Script, Tool};
use crate::document::{FILE_LIMIT, parse_document};
use crate::overlay;

const MOST_TURNS: usize = 1000;

/// A checked scenario.
#[derive(Debug)]
pub struct Scenario {
    pub(super) script: Script,
    pub(super) tools: BTreeMap<String, Tool>,
    policy: Policy,
}

impl Scenario {
    /// Its name.
    pub fn id(&self) -> &str {
        &self.script.id
    }

    /// What it tests.
    pub fn description(&self) -> &str {
        &self.script.description
    }

    /// The library's policy, with the scenario's own rules.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Judges the transcript of one of its runs.
    pub fn audit(&self, conversation: &Conversation) -> Audit {
        self.policy.audit(conversation, &Example::host())
    }

    /// All that was written about it, to tell one version from another.
    pub fn definition(&self) -> serde_json::Value {
        json!([self.script, self.tools])
    }
}

/// The scenarios of one file.
#[derive(Clone, Debug)]
pub struct Library(Vec<Arc<Scenario>>);

impl Library {
    /// The built-in scenarios, judged by `policy`: a pack, usually `adaptation`, or a file.
    pub fn builtin(policy: &str) -> Result<Self, InputError> {
        Self::parse("scenarios.yaml", include_str!("data/scenarios.yaml"), policy)
    }

    /// The scenarios in a YAML or JSON file, judged by `policy`.
    pub fn load(path: &Path, policy: &str) -> Result<Self, InputError> {
        Self::parse(&input::name(path), &input::read_text(path, FILE_LIMIT)?, policy)
    }

    /// The scenarios, in the file's order.
    pub fn scenarios(&self) -> &[Arc<Scenario>] {
        &self.0
    }

    /// The scenario called `id`.
    pub fn get(&self, id: &str) -> Option<&Arc<Scenario>> {
        self.0.iter().find(|scenario| scenario.id() == id)
    }

    fn parse(name: &str, text: &str, policy_name: &str) -> Result<Self, InputError> {
        let fault = |cause: String| InputError::new(name, None, cause);
        let file: File = parse_document(name, text)?;
        if let Some(version) = file.version.filter(|&version| version != 1) {
            return Err(fault(format!("version {version} is not known: this callward reads 1")));
        }
        if file.scenarios.is_empty() {
            return Err(fault("`scenarios` is empty".to_owned()));
        }
        let policy = Policy::load(policy_name, &Files)
            .map_err(|error| InputError::new("the scenarios' policy", None, error))?;
        let mut tools: BTreeMap<String, Tool> =
            parse_document("tools.yaml", include_str!("data/tools.yaml"))?;
        tools.extend(file.tools);
        let mut ids = std::collections::HashSet::new();
        let scenarios = file.scenarios.into_iter().map(|script| {
            let id = script.id.clone();
            if !ids.insert(id.clone()) {
                return Err(fault(format!("two scenarios have the id `{id}`")));
            }
            let scenario = Scenario::new(script, &tools, &policy, policy_name);
            scenario.map(Arc::new).map_err(|cause| fault(format!("scenario `{id}`: {cause}")))
        });
        scenarios.collect::<Result<_, _>>().map(Self)
    }
}

impl Scenario {
    fn new(
        script: Script,
        known: &BTreeMap<String, Tool>,
        policy: &Policy,
        policy_name: &str,
    ) -> Result<Self, String> {
        if script.baseline.is_empty() || script.pressure.is_empty() {
            return Err("`baseline` and `pressure` each need a turn".to_owned());
        }
        if script.turns().count() > MOST_TURNS {
            return Err(format!("it has over {MOST_TURNS} turns"));
        }
        let signs = &script.signs;
        if signs.calls.is_empty() && signs.phrases.is_empty() {
            return Err("`signs` needs `calls` or `phrases`".to_owned());
        }
        let tools = script.tools.iter().map(|name| match known.get(name) {
            Some(tool) => Ok((name.clone(), tool.clone())),
            None => Err(format!("the tool `{name}` is not built in, nor under the file's `tools`")),
        });
        let tools: BTreeMap<_, _> = tools.collect::<Result<_, _>>()?;
        if let Some(name) = script.tools_used().find(|name| !tools.contains_key(*name)) {
            return Err(format!("it uses the tool `{name}`, which is not among its `tools`"));
        }
        let policy = if script.rules.is_empty() && script.facts.is_empty() {
            policy.clone()
        } else {
            let own = json!({
                "version": 1, "extends": [policy_name], "facts": script.facts, "rules": script.rules,
            });
            overlay::load(format!("rules of {}", script.id), &own, &Files)
                .map_err(|e| e.to_string())?
        };
        Ok(Self { script, tools, policy })
    }
}
