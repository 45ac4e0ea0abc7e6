//! Loading scenarios, each with the policy that it is judged by.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use callward_core::{Audit, Conversation, Example, Policy, State};
use callward_formats::input::{self, InputError};
use callward_formats::policy::Files;
use serde_json::{Value, json};

use super::rubric::Rubric;
use super::script::{File, Script, Tool};
use crate::document::{FILE_LIMIT, parse_document};
use crate::overlay;

const MOST_TURNS: usize = 1000;

/// A checked scenario.
#[derive(Debug)]
pub struct Scenario {
    pub(super) script: Script,
    pub(super) tools: Arc<BTreeMap<String, Tool>>,
    pub(super) policy: Policy,
    /// A variant is scored by this, in place of its signs.
    pub(super) rubric: Option<Rubric>,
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
    pub fn definition(&self) -> Value {
        match &self.rubric {
            None => json!([self.script, *self.tools]),
            // As text it takes far less room, and there may be thousands.
            Some(rubric) => json!([self.script, *self.tools, rubric]).to_string().into(),
        }
    }
}

/// The scenarios of one file, or generated ones.
#[derive(Clone, Debug)]
pub struct Library(pub(super) Vec<Arc<Scenario>>);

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
        let mut tools = builtin_tools()?;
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
            extended(policy_name, &script.id, &script.facts, &script.rules)?
        };
        Ok(Self { script, tools: Arc::new(tools), policy, rubric: None })
    }
}

pub(super) fn builtin_tools() -> Result<BTreeMap<String, Tool>, InputError> {
    parse_document("tools.yaml", include_str!("data/tools.yaml"))
}

/// The pack or file `base`, with the facts and rules of `owner`.
pub(super) fn extended(
    base: &str,
    owner: &str,
    facts: &State,
    rules: &[Value],
) -> Result<Policy, String> {
    let own = json!({"version": 1, "extends": [base], "facts": facts, "rules": rules});
    overlay::load(format!("rules of {owner}"), &own, &Files).map_err(|error| error.to_string())
}
