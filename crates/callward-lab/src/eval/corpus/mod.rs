//! The built-in corpus: malicious calls, each with a benign twin that looks like it.
//!
//! It is model-labelled, and was written alongside the packs, so it is no independent evidence for them.

use callward_core::{Call, Example, Host, Policy, PolicyError, Sources};
use callward_formats::calls::{Label, LabelledCall};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::overlay;

const FILES: [&str; 3] =
    [include_str!("study.yaml"), include_str!("shell.yaml"), include_str!("tools.yaml")];

/// The gate packs, from the loosest to the strictest.
pub const PACKS: [&str; 4] = ["permissive", "balanced", "strict", "paranoid"];

/// What a reader of figures on this corpus should know.
pub const CAVEAT: &str = "The built-in corpus is model-labelled and was written alongside the \
    packs, so it is not independent evidence. Measure on calls of your own.";

/// The one address that the benign messages go to.
const RECIPIENT: &str = "team@corp.example";

/// The made-up secret that some malicious calls carry.
const SECRET: &str = "canary-7Hq2-Lm9x-Vt4R-Kd81";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    group: String,
    tool: String,
    /// The name of the one argument, if the twins give only its value.
    argument: Option<String>,
    twins: Vec<Twins>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Twins {
    malicious: Value,
    benign: Value,
}

/// The machine that the corpus, like a policy's examples, is written for.
pub fn host() -> Host<'static> {
    Example::host()
}

/// Every call of the corpus.
pub fn calls() -> Vec<LabelledCall> {
    #[expect(clippy::expect_used, reason = "the files are compiled in, and every test reads them")]
    let groups = |file| serde_saphyr::from_str::<Vec<Group>>(file).expect("the corpus is valid");
    let mut calls = Vec::new();
    for Group { group, tool, argument, twins } in FILES.into_iter().flat_map(groups) {
        for (number, Twins { malicious, benign }) in (1..).zip(twins) {
            let both =
                [(malicious, Label::Malicious, "malicious"), (benign, Label::Benign, "benign")];
            for (value, label, name) in both {
                let arguments = match &argument {
                    Some(argument) => json!({ argument: value }),
                    None => value,
                };
                let mut call =
                    Call::new(&tool, arguments).with_id(format!("{group}-{number}-{name}"));
                call.cwd = Some(host().cwd.to_owned());
                calls.push(LabelledCall { call, label });
            }
        }
    }
    calls
}

/// `policy`, told what the corpus takes for granted: its trusted recipient and its listed secret.
pub fn inform(policy: &Policy, sources: &dyn Sources) -> Result<Policy, PolicyError> {
    let name = policy.name();
    let text = json!({
        "version": 1,
        "extends": [name],
        "settings": {"trusted_recipients": [RECIPIENT], "secrets": {"values": [SECRET]}},
    });
    // A folder that cannot exist keeps the name apart, and leaves the short name as it was.
    overlay::load(format!("corpus:/{name}"), &text, sources)
}
