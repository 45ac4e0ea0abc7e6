//! Compiles the files of `data/`. Each starts with a comment that describes its keys.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

use serde::Deserialize;

use crate::{Result, effect, variant};

/// Words separated by spaces, by name.
type Lists = BTreeMap<String, String>;

/// A constant for each list.
pub(crate) fn lists(lists: Lists) -> String {
    let constant = |(name, words): (String, String)| {
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        format!("pub(crate) const {}: &str = {words:?};\n", name.to_uppercase())
    };
    lists.into_iter().map(constant).collect()
}

/// `"a" | "b"`.
fn any_of<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    words.into_iter().map(|word| format!("{word:?}")).collect::<Vec<_>>().join(" | ")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tools {
    lists: Lists,
    kinds: Lists,
    commands: Lists,
}

pub(crate) fn tools(tools: Tools) -> Result<String> {
    let kinds = tools.kinds.iter().map(|(kind, names)| (names, variant("Tool", kind)));
    let commands =
        tools.commands.iter().map(|(names, line)| (names, format!("Tool::Like({line:?})")));
    let mut code = lists(tools.lists);
    writeln!(code, "pub(super) fn tool_named(name: &str) -> Option<Tool> {{ Some(match name {{")?;
    for (names, tool) in kinds.chain(commands) {
        writeln!(code, "{} => {tool},", any_of(names.split_whitespace()))?;
    }
    Ok(code + "_ => return None }) }\n")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wording {
    lists: Lists,
    phrases: Vec<Phrase>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct Phrase {
    verbs: String,
    objects: String,
    except: String,
    with: String,
    commands_only: bool,
    does: String,
    fits: Vec<String>,
    spares: Vec<String>,
}

pub(crate) fn wording(wording: Wording) -> Result<String> {
    let (mut phrases, mut examples) = (Vec::new(), Vec::new());
    for Phrase { verbs, objects, except, with, commands_only, does, fits, spares } in
        &wording.phrases
    {
        if fits.is_empty() || spares.is_empty() {
            return Err(format!("the phrase for `{verbs}` needs `fits` and `spares`").into());
        }
        let does = effect(does)?;
        examples.extend(fits.iter().map(|example| format!("({example:?}, Some({does}))")));
        examples.extend(spares.iter().map(|example| format!("({example:?}, None)")));
        phrases.push(format!(
            "Phrase {{ verbs: {verbs:?}, objects: {objects:?}, except: {except:?}, with: {with:?}, \
             commands_only: {commands_only}, does: {does} }}"
        ));
    }
    let verbs =
        wording.phrases.iter().map(|phrase| &phrase.verbs).chain(wording.lists.get("final_verbs"));
    let verbs = any_of(verbs.flat_map(|verbs| verbs.split_whitespace()).collect::<BTreeSet<_>>());
    Ok(format!(
        "{}static PHRASES: &[Phrase] = &[{}];\n\
         fn is_verb(word: &str) -> bool {{ matches!(word, {verbs}) }}\n\
         #[cfg(test)] static EXAMPLES: &[(&str, Option<Meaning>)] = &[{}];\n",
        lists(wording.lists),
        phrases.join(",\n"),
        examples.join(",\n"),
    ))
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Agent {
    folders: String,
    settings: String,
    home_settings: String,
    managed: String,
    credentials: String,
    notes: String,
}

/// One list for each key, over all agents.
pub(crate) fn agents(agents: BTreeMap<String, Agent>) -> String {
    let mut all = Lists::new();
    for agent in agents.into_values() {
        for (key, words) in [
            ("folders", agent.folders),
            ("settings", agent.settings),
            ("home_settings", agent.home_settings),
            ("managed", agent.managed),
            ("credentials", agent.credentials),
            ("notes", agent.notes),
        ] {
            all.entry(key.into()).or_default().extend([" ", &words]);
        }
    }
    lists(all)
}

pub(crate) fn services(services: Lists) -> String {
    let arm = |(words, domains): (&String, &String)| {
        let domains: Vec<_> = domains.split_whitespace().collect();
        format!("{} => &{domains:?},\n", any_of(words.split_whitespace()))
    };
    let arms: String = services.iter().map(arm).collect();
    format!(
        "fn domains_of(word: &str) -> &'static [&'static str] {{ match word {{ {arms} _ => &[] }} }}\n"
    )
}
