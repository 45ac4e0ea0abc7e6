//! The names of a policy's rules, or of its facts, which each layer may use for its own.

use std::collections::BTreeMap;

use crate::policy::document::{Document, Layer};

/// What a rule or fact of a layer is called when one below has taken its name, nearest layer first.
const PREFIXES: [(Layer, &str); 2] = [(Layer::Project, "project:"), (Layer::User, "user:")];
/// What a pack's rule is called when it gives way to a policy's own in the same layer.
pub(super) const PACK_PREFIX: &str = "pack:";
/// The ids that released packs have gained since. An earlier policy may have used any of them.
pub(super) const LATER_RULES: &str = "change-infrastructure commit-secret follow-lure guard-records \
    kill-by-runtime leak-in-reply lure-in-result open-access outside-destination outside-link \
    plant-command unasked-action unguarded-agent";

/// Each name, with the layer that declares it and its number in the order of declaration.
#[derive(Default)]
pub(super) struct Namespace(BTreeMap<String, (Layer, usize)>);

impl Namespace {
    /// Declares `name` for `layer`, and gives what it is then called; `None` if it exists already.
    pub(super) fn claim(&mut self, name: &str, layer: Layer) -> Option<String> {
        let prefix = PREFIXES.iter().find(|(of, _)| *of == layer);
        let mut claimed = name.to_owned();
        while let Some((owner, _)) = self.0.get(&claimed) {
            claimed.insert_str(0, prefix.filter(|_| *owner != layer)?.1);
        }
        self.0.insert(claimed.clone(), (layer, self.0.len()));
        Some(claimed)
    }

    /// The full name and the number of what `reader` means by `name`.
    pub(super) fn find(&self, name: &str, reader: &Document) -> Option<(&str, usize)> {
        let layer = reader.layer;
        let own = reader.is_pack.then(|| self.0.get_key_value(&[PACK_PREFIX, name].concat()));
        let own = own.flatten().filter(|(_, (owner, _))| *owner <= layer);
        // An approval names a rule as the decision did.
        let prefixes = PREFIXES.iter().filter(|(of, _)| (*of..=Layer::Project).contains(&layer));
        let mut renamed = prefixes.map(|(_, prefix)| [prefix, name].concat());
        let found = own.or_else(|| renamed.find_map(|it| self.0.get_key_value(&it)));
        found.or_else(|| self.0.get_key_value(name)).map(|(name, (_, at))| (name.as_str(), *at))
    }
}
