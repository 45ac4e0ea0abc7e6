//! What is valid in a policy, but can hardly do what was meant.

use callward_effects::{Host, Kind};
use serde_json::Value;

use super::Policy;
use crate::Call;
use crate::pattern::Subject;

#[doc(hidden)]
impl Policy {
    /// The likely slips in its files, a sentence each. They are looked for only now, so a hook pays nothing.
    pub fn slips(&self) -> Vec<String> {
        let compiled = &*self.compiled;
        let mut slips = Vec::new();
        let patterns = compiled.clauses.iter().flat_map(|clause| clause.patterns());
        for alternative in
            patterns.chain(compiled.facts.iter().map(|it| &it.over)).flat_map(|it| &it.0)
        {
            if let Subject::Tool { names, .. } = &alternative.subject {
                let commands = names
                    .iter()
                    .filter(|name| name.contains(' ') && !name.contains(char::is_uppercase));
                slips.extend(commands.map(|name| {
                    format!("`{name}` is taken for a tool's name; for a shell command, write `{{command: {name}}}`")
                }));
            }
            for command in alternative.filter.iter().flat_map(|it| it.commands.iter().flatten()) {
                for (written, known) in command.unknown_subcommands() {
                    let is_close = |it: &&str| {
                        written.len() > 3 && strsim::damerau_levenshtein(written, it) == 1
                    };
                    slips.extend(known.into_iter().find(is_close).map(|meant| {
                        format!(
                            "`{}` has no known subcommand: did you mean `{meant}`?",
                            command.text()
                        )
                    }));
                }
            }
        }
        for document in compiled.documents.iter().filter(|document| !document.is_pack) {
            self.compared_targets(document.root().value, &mut slips);
        }
        slips.extend(self.idle_parameters());
        slips.iter().map(|slip| self.redact(slip).into_owned()).collect()
    }

    /// A parameter may have the name of a pack's, but one that nothing reads was meant to set that.
    fn idle_parameters(&self) -> impl Iterator<Item = String> {
        let roots = |is_pack| {
            let documents = self.compiled.documents.iter().filter(move |it| it.is_pack == is_pack);
            documents.map(|document| document.root().value)
        };
        let declared = roots(false).filter_map(|root| root["parameters"].as_object());
        let is_idle = move |name: &&String| {
            let uses = [format!("settings.{name}"), format!("${name}")];
            let reads = |text: String| uses.iter().any(|it| text.contains(it));
            roots(true).any(|pack| pack["parameters"].get(name).is_some())
                && !roots(false).map(Value::to_string).any(reads)
        };
        declared.flat_map(|all| all.keys()).filter(is_idle).map(|name| {
            format!("nothing reads your parameter `{name}`; to change the pack's, put it under `settings`")
        })
    }

    /// A run effect's target has only the subcommands that the program table knows.
    fn compared_targets(&self, value: &Value, slips: &mut Vec<String>) {
        let condition =
            value["where"].as_str().filter(|_| value["effect"] == "run").unwrap_or_default();
        for rest in condition.split("effect.target ==").skip(1) {
            let rest = rest.trim_start().strip_prefix(['"', '\'']).unwrap_or_default();
            let Some((name, _)) = rest.split_once(['"', '\'']) else { continue };
            let effects = self.effects(&Call::shell(name), &Host::new("/home", "/work"));
            if name.contains(' ')
                && !effects.iter().any(|it| it.kind == Kind::Run && it.target == name)
            {
                slips.push(format!(
                    "no run effect has the target `{name}`; write `{{command: {name}}}`"
                ));
            }
        }
        let inner = value
            .as_array()
            .into_iter()
            .flatten()
            .chain(value.as_object().into_iter().flat_map(|it| it.values()));
        inner.for_each(|inner| self.compared_targets(inner, slips));
    }
}
