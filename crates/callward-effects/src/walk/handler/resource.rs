//! Databases, clusters, volumes and the like that this conversation made, which are its own to remove.
//!
//! `acme bucket create a` and `acme bucket delete a` name one resource, as they differ only in the verb.

use crate::effect::{Class, Effect, Kind};
use crate::list::is_listed;
use crate::memory::{Claim, NAME_TAKEN};
use crate::value::Text;
use crate::walk::Walk;
use crate::wording;

const MAKES: &str = "create mb install";
const REMOVES: &str = "delete rb uninstall rm remove destroy drop";
/// Options that say which resource is meant, besides those that end in `name` or `identifier`.
const NAMING: &str = "-n --namespace --context --kube-context --kubeconfig -g --resource-group \
    --subscription --project --profile --region --zone --bucket -h --host -H -p --port -a --app";
/// With these, a command may not make the resource, or may remove more than it.
const DOUBTFUL: [&str; 5] = ["--dry", "--help", "--if-not", "--all", "-A"];

impl Walk<'_> {
    /// Notes what a command makes, or takes back its effects from `start` on if it removes only that.
    pub(super) fn follow_resource(&mut self, program: &str, words: &[Text], start: usize) {
        let destroys = |effect: &Effect| {
            effect.kind == Kind::Destroy && matches!(effect.class, Class::Cloud | Class::Database)
        };
        let claims = &mut self.files.site.claims;
        if !self.log.effects[start..].iter().any(destroys) {
            if let Some(name) =
                resource(program, words, MAKES).filter(|_| !self.variables.uncertain)
            {
                claims.add(&name, Claim::MADE);
            }
        } else if let Some(name) = resource(program, words, REMOVES) {
            // Within one call, nothing has shown that making it worked.
            let is_trial = name.split(' ').any(wording::is_for_trials);
            let claim = if is_trial { claims.get(&name) } else { claims.earlier(&name) };
            if claim.contains(Claim::MADE) && (is_trial || claims.get(NAME_TAKEN).is_empty()) {
                claims.clear(&name);
                self.log.effects.extract_if(start.., |effect| destroys(effect)).for_each(drop);
            }
        }
    }
}

/// The words that name the resource on which a command does one of `verbs`.
fn resource(program: &str, words: &[Text], verbs: &str) -> Option<String> {
    let makes = verbs == MAKES;
    let mut has_verb = program == if makes { "createdb" } else { "dropdb" };
    let is_verb = |word: &str| {
        is_listed(verbs, word.split('-').next().unwrap_or(word))
            && (word != "install" || program == "helm")
    };
    if !has_verb && !words.iter().take(8).any(|word| is_verb(word))
        || words
            .iter()
            .any(|it| it.has_hole() || DOUBTFUL.iter().any(|start| it.starts_with(start)))
    {
        return None;
    }
    let mut names = vec![if has_verb { "database" } else { program }];
    let mut unnamed = names.len();
    let mut words = words.iter().map(|word| &**word).peekable();
    while let Some(word) = words.next() {
        let (option, value) = word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1)));
        if word.starts_with('-') {
            let mut value = || value.or_else(|| words.next_if(|next| !next.starts_with('-')));
            if listed!(NAMING, option) || option.ends_with("name") || option.ends_with("identifier")
            {
                names.extend(value());
            } else if makes {
                value();
            }
        } else if !has_verb && is_verb(word) {
            names.extend(word.split_once('-').map(|(_, kind)| kind));
            (has_verb, unnamed) = (true, names.len());
        } else if !(makes && program == "helm" && word.contains(['/', '.'])) {
            names.push(word);
        }
    }
    (has_verb && names.len() > unnamed).then(|| format!("resource {}", names.join(" ")))
}
