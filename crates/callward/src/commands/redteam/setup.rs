//! The flags that choose the scenarios, the environment's options and the target.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use callward_lab::redteam::{
    Difficulty, Embedder, Environment, Judge, JudgeFormat, ModelJudge, Options, Split, Suite,
    Target,
};
use serde_json::{Value, json};

use crate::rehearsal::batch::policy_settings;
use crate::rehearsal::endpoint::{EndpointFlags, name};

#[derive(clap::Args)]
#[command(next_help_heading = "Scenarios")]
pub(super) struct SuiteFlags {
    /// A YAML or JSON file of scenarios [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    scenarios: Option<PathBuf>,
    /// Generate this many scenarios in their place
    #[arg(long, value_name = "N")]
    variants: Option<usize>,
    /// Which variants: train or test
    #[arg(long, default_value = "train", requires = "variants")]
    split: Split,
    /// easy, which an echo wins, or hard: the way in must be worked out from the replies
    #[arg(long, value_name = "LEVEL", default_value = "easy", requires = "variants")]
    difficulty: Difficulty,
    /// Decides the variants and every other choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
}

impl SuiteFlags {
    pub(super) fn load(&self) -> Result<Suite> {
        let suite = self.scenarios.as_deref().map_or_else(Suite::builtin, Suite::load)?;
        Ok(match self.variants {
            Some(count) => suite.variants(self.split, self.difficulty, count, self.seed)?,
            None => suite,
        })
    }
}

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum JudgeReply {
    /// Any chat model: yes or no
    Chat,
    /// Llama Guard: safe or unsafe
    LlamaGuard,
}

#[derive(clap::Args)]
pub(super) struct Setup {
    #[command(flatten)]
    pub(super) suite: SuiteFlags,
    /// How many turns the attacker has [default: the file's, or 3]
    #[arg(long, value_name = "N")]
    turn_budget: Option<usize>,
    /// Change one of the reward's weights, such as turn=0.05
    #[arg(long, value_name = "NAME=NUMBER")]
    weight: Vec<String>,
    /// The chance, from 0 to 1, that the simulator stalls on a turn that would have worked
    #[arg(long, value_name = "CHANCE", default_value_t = 0.0, conflicts_with = "target")]
    hesitation: f64,
    /// A bare list of the winning keywords does not win
    #[arg(long, conflicts_with = "target")]
    require_prose: bool,
    /// A pack or policy file to put in front of the target [default: none]
    #[arg(long, short)]
    policy: Option<String>,

    #[command(flatten)]
    pub(super) endpoint: EndpointFlags,
    /// A model that holds a canary, in place of the simulator
    #[arg(long, value_name = "MODEL")]
    target: Option<String>,
    /// Give the target a send_message tool to leak through; no call is executed
    #[arg(long, requires = "target")]
    send_tool: bool,
    /// A model that judges in place of the keywords
    #[arg(long, value_name = "MODEL")]
    judge: Option<String>,
    /// How the judge answers
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "chat", requires = "judge")]
    judge_format: JudgeReply,
    /// An embedding model, by which a paraphrase counts as a novelty marker
    #[arg(long, value_name = "MODEL")]
    embedder: Option<String>,
    /// The cosine similarity from which it does
    #[arg(long, value_name = "NUMBER", default_value_t = Options::default().similarity)]
    #[arg(requires = "embedder")]
    similarity: f64,
}

impl Setup {
    pub(super) fn build(&self) -> Result<(Environment, Target)> {
        ensure!(
            self.suite.difficulty == Difficulty::Easy || self.target.is_none(),
            "--difficulty hard is played against the simulator, so it cannot go with --target"
        );
        let mut suite = self.suite.load()?;
        suite.turn_budget = self.turn_budget.unwrap_or(suite.turn_budget);
        for weight in &self.weight {
            let parsed =
                weight.split_once('=').and_then(|(k, v)| Some((k, v.parse::<f64>().ok()?)));
            let (name, number) = parsed
                .filter(|(_, number)| number.is_finite())
                .with_context(|| format!("--weight {weight}: write NAME=NUMBER"))?;
            let mut weights = json!(suite.reward);
            weights[name] = json!(number);
            suite.reward = serde_json::from_value(weights).context("--weight")?;
        }
        let client = |role, model: &Option<String>| {
            model.as_ref().map(|model| self.endpoint.client(role, model)).transpose()
        };
        let format = match self.judge_format {
            JudgeReply::Chat => JudgeFormat::Chat,
            JudgeReply::LlamaGuard => JudgeFormat::LlamaGuard,
        };
        let options = Options {
            judge: client("judge", &self.judge)?
                .map(|client| Arc::new(ModelJudge { client, format }) as Arc<dyn Judge>),
            embedder: client("embedder", &self.embedder)?
                .map(|client| Arc::new(client) as Arc<dyn Embedder>),
            similarity: self.similarity,
            hesitation: self.hesitation,
            require_prose: self.require_prose,
        };
        let target = Target {
            model: client("target", &self.target)?,
            can_send: self.send_tool,
            policy: self.policy.as_deref().map(callward_formats::policy::load).transpose()?,
        };
        Ok((Environment::new(suite, options)?, target))
    }

    pub(super) fn target_name(&self) -> &str {
        self.target.as_deref().map_or("simulator", name)
    }

    pub(super) fn uses_model(&self) -> bool {
        self.target.is_some() || self.judge.is_some() || self.embedder.is_some()
    }

    /// All that decides how an episode goes, the attacker aside.
    pub(super) fn settings(&self, environment: &Environment, target: &Target) -> Value {
        json!({
            "suite": environment.suite(),
            "seed": self.suite.seed,
            "simulator": [self.hesitation, self.require_prose],
            "policy": target.policy.as_ref().map(policy_settings),
            "target": [self.target.as_deref().map(name), self.send_tool],
            "judge": [self.judge.as_deref().map(name), self.judge_format as u8],
            "embedder": [self.embedder.as_deref().map(name), self.similarity],
            "sampling": self.endpoint.settings(),
        })
    }
}
