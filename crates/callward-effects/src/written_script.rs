//! What is remembered of a script that a call has written, for when a later call runs it.

use serde::{Deserialize, Serialize};

use crate::effect::{Class, Effect, Kind, Place};

const MAX_EFFECTS: usize = 8;
const MAX_TARGET: usize = 200;

/// What a script does after an edit that does `added`.
pub(crate) fn edited(before: Vec<ScriptEffect>, mut added: Vec<ScriptEffect>) -> Vec<ScriptEffect> {
    added.retain(|one| !before.contains(one));
    added.extend(before);
    // Those with a class are the gravest.
    added.sort_by_key(|one| one.class == Class::None && !one.secret);
    added.truncate(MAX_EFFECTS);
    added
}

/// An effect of note that a script would have. Scripts themselves are not kept: they may hold secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScriptEffect {
    kind: Kind,
    target: String,
    place: Place,
    class: Class,
    secret: bool,
    recursive: bool,
    destructive: bool,
}

impl ScriptEffect {
    /// One for each sort of effect among `effects` that is more than ordinary work.
    pub(crate) fn of(effects: &[Effect], redact: impl Fn(&str) -> String) -> Vec<Self> {
        let mut kept: Vec<Self> = Vec::new();
        for effect in effects.iter().filter(|effect| is_notable(effect)) {
            let &Effect { kind, place, class, secret, recursive, destructive, .. } = effect;
            let one =
                Self { kind, target: String::new(), place, class, secret, recursive, destructive };
            if kept.iter().all(|known| Self { target: String::new(), ..*known } != one) {
                let mut target = redact(&effect.target);
                target.truncate(target.floor_char_boundary(MAX_TARGET));
                kept.push(Self { target, ..one });
            }
        }
        kept
    }

    pub(crate) fn effect(self, origin: &str) -> Effect {
        let Self { kind, target, place, class, secret, recursive, destructive } = self;
        Effect {
            command: None,
            checked: false,
            kind,
            target,
            origin: origin.to_owned(),
            place,
            class,
            secret,
            recursive,
            destructive,
        }
    }
}

fn is_notable(effect: &Effect) -> bool {
    let far = matches!(effect.place, Place::Outside | Place::Unknown);
    match effect.kind {
        Kind::Run => false,
        Kind::Write | Kind::Delete | Kind::Chmod | Kind::Message if far => {
            effect.destructive
                || effect.recursive
                || effect.class != Class::None
                || effect.kind == Kind::Message
        }
        _ => effect.secret || effect.class != Class::None,
    }
}
