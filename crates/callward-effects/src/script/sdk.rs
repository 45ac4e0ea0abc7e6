//! The client libraries of services, whose methods are judged by their wording.

use super::Step;
use super::run::Run;
use super::value::Arguments;
use crate::effect::Kind;
use crate::secret::runs::Class;
use crate::wording;

/// Whether `source` names such a library.
pub(super) fn is_used(source: &str) -> bool {
    static WORD: Class = Class::alphanumeric_and(b"_");
    WORD.runs(source.as_bytes(), 3).any(|word| is_named(&source[word]))
}

/// Whether `word` is part of the name of such a library.
pub(super) fn is_named(word: &str) -> bool {
    matches!(
        word,
        "boto3" | "aws" | "azure" | "bigquery" | "firebase_admin" | "firestore" | "kubernetes"
    ) || matches!(
        word,
        "pinecone" | "chromadb" | "qdrant_client" | "weaviate" | "pymilvus" | "elasticsearch"
    ) || matches!(word, "huggingface_hub" | "octokit" | "minio" | "hcloud" | "databricks")
}

impl Run<'_> {
    /// Notes what the unknown method or class `name` does to a service, if its words say so.
    pub(super) fn operate(&mut self, name: &str, arguments: Arguments) {
        let name = name.strip_suffix("Command").unwrap_or(name);
        let Some(meaning) = wording::of_tool(&[name], Vec::new) else { return };
        let is_trial =
            arguments.0.iter().filter_map(|it| it.value.text()).any(wording::is_for_trials);
        // A secret that is fetched is mostly used, and not shown.
        if meaning.0 != Kind::Reveal && !is_trial {
            self.steps.push(Step::Operation(name.to_owned(), meaning));
        }
    }
}
