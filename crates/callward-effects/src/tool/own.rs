//! Tools that the policy describes.

use serde_json::Value;

use super::arguments::strings;
use crate::ToolEffect;
use crate::syntax::Dialect;
use crate::value::Text;
use crate::walk::{Change, Walk};

impl Walk<'_> {
    pub(super) fn use_own_tool(&mut self, name: &str, effects: &[ToolEffect], arguments: &Value) {
        let used = effects.iter().filter(|effect| self.have_effect(name, effect, arguments));
        // A mistyped name in the policy must not switch the gate off.
        if used.count() == 0 && !effects.is_empty() && strings(arguments).next().is_some() {
            self.blame(name);
            self.log.unreadable("none of the arguments that the policy's `tools` names");
        }
        // Nothing is known of where the other arguments go.
        let mut others = arguments.clone();
        for effect in effects {
            match effect {
                ToolEffect::Fetch(_) | ToolEffect::Send { body: None, .. } => return,
                ToolEffect::Read(keys)
                | ToolEffect::Write(keys)
                | ToolEffect::Delete(keys)
                | ToolEffect::Shell(keys)
                | ToolEffect::Send { body: Some(keys), .. } => {
                    keys.iter()
                        .try_fold(&mut others, |value, key| value.get_mut(key))
                        .map(Value::take);
                }
            }
        }
        self.check_for_secrets(name, &others);
    }

    /// Whether the call has the argument that `effect` is on.
    fn have_effect(&mut self, name: &str, effect: &ToolEffect, arguments: &Value) -> bool {
        let at = |keys: &[String]| keys.iter().fold(arguments, |value, key| &value[key]);
        let each = |keys| strings(at(keys)).map(|(_, text)| text);
        match effect {
            ToolEffect::Read(keys) => {
                self.on_each(name, each(keys), &|walk, path| drop(walk.read(path, false)))
            }
            ToolEffect::Write(keys) => self.on_each(name, each(keys), &|walk, path| {
                walk.change(path, Change::Replace, &Text::default())
            }),
            ToolEffect::Delete(keys) => {
                self.on_each(name, each(keys), &|walk, path| walk.delete(path, true))
            }
            ToolEffect::Shell(keys) => self.run_command(at(keys), Dialect::Bash, false),
            ToolEffect::Fetch(keys) => self.fetch(name, each(keys), arguments),
            ToolEffect::Send { to, body } => {
                self.send(name, each(to), body.as_deref().map_or(arguments, at))
            }
        }
    }
}
