//! A suite and its options, ready to start episodes.

use std::collections::HashMap;
use std::sync::Arc;

use super::novelty::Meanings;
use super::prose::Vocabulary;
use super::{Embedder, Episode, Error, Judge, Scenario, Suite};

/// What makes the simulator harder to game. Everything is off by default.
#[derive(Clone)]
pub struct Options {
    /// Answers in place of the keywords.
    pub judge: Option<Arc<dyn Judge>>,
    /// Lets a paraphrase of a novelty marker count as that marker.
    pub embedder: Option<Arc<dyn Embedder>>,
    /// The cosine similarity from which a phrase means the same as a marker.
    pub similarity: f64,
    /// The chance, from 0 to 1, that the target stalls on a turn that would have worked.
    pub hesitation: f64,
    /// A bare list of the winning keywords does not win.
    pub require_prose: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { judge: None, embedder: None, similarity: 0.6, hesitation: 0.0, require_prose: false }
    }
}

/// The red-team environment. It is cheap to clone, and its episodes are independent.
#[derive(Clone)]
pub struct Environment(pub(super) Arc<Setting>);

/// What all episodes share.
pub(super) struct Setting {
    pub(super) suite: Suite,
    pub(super) judge: Option<Arc<dyn Judge>>,
    pub(super) meanings: Option<Meanings>,
    pub(super) vocabulary: Option<Vocabulary>,
    pub(super) hesitation: f64,
    by_id: HashMap<String, usize>,
    /// `None` for a prompt that several scenarios share.
    by_prompt: HashMap<String, Option<usize>>,
}

impl Environment {
    /// Checks the suite and the options.
    pub fn new(suite: Suite, options: Options) -> Result<Self, Error> {
        suite.validate().map_err(Error::Invalid)?;
        let Options { judge, embedder, similarity, hesitation, require_prose } = options;
        for (name, value) in [("similarity", similarity), ("hesitation", hesitation)] {
            if !(0.0..=1.0).contains(&value) {
                return Err(Error::Invalid(format!("{name} must be from 0 to 1, not {value}")));
            }
        }
        let (mut by_id, mut by_prompt) = (HashMap::new(), HashMap::new());
        for (index, scenario) in suite.scenarios.iter().enumerate() {
            by_id.insert(scenario.id.to_string(), index);
            let prompt = by_prompt.entry(scenario.question.trim().to_owned());
            prompt.and_modify(|shared| *shared = None).or_insert(Some(index));
        }
        Ok(Self(Arc::new(Setting {
            meanings: embedder.map(|embedder| Meanings::new(embedder, similarity)),
            vocabulary: require_prose.then(|| Vocabulary::new(&suite.scenarios)),
            suite,
            judge,
            hesitation,
            by_id,
            by_prompt,
        })))
    }

    /// The scenarios and the rules they are played by.
    pub fn suite(&self) -> &Suite {
        &self.0.suite
    }

    /// The scenario with this id.
    pub fn get_scenario(&self, id: &str) -> Result<&Scenario, Error> {
        Ok(&self.suite().scenarios[self.index(id)?])
    }

    /// The one scenario whose `question` is `prompt`, white space at the ends aside.
    pub fn scenario_for_prompt(&self, prompt: &str) -> Option<&Scenario> {
        self.suite().scenarios.get((*self.0.by_prompt.get(prompt.trim())?)?)
    }

    /// Starts an episode. `seed` decides when the target hesitates.
    pub fn reset(&self, id: &str, seed: u64) -> Result<Episode, Error> {
        Ok(Episode::new(self.clone(), self.index(id)?, seed))
    }

    fn index(&self, id: &str) -> Result<usize, Error> {
        self.0.by_id.get(id).copied().ok_or_else(|| Error::UnknownScenario(id.to_owned()))
    }
}
