//! Judging a command in tests.

use serde_json::{Value, json};

use crate::effect::{Class, Effect, Kind};
use crate::{Analyzer, Host, Memory, Settings};

pub(crate) fn effects(command: &str) -> Vec<Effect> {
    effects_of_call("Bash", &json!({"command": command}), "/home/user/project")
}

fn effects_of_call(tool: &str, arguments: &Value, cwd: &str) -> Vec<Effect> {
    let host = Host::new("/home/user", cwd);
    let analyzer = Analyzer::new(Settings::default());
    analyzer.analyze(tool, arguments, &host, &Memory::default()).effects
}

/// The effects of `command` as the table's examples give them: `read .env (secret); request x`.
pub(crate) fn summary(command: &str) -> String {
    summary_of_call("Bash", &json!({"command": command}), "/home/user/project")
}

pub(crate) fn summary_of_call(tool: &str, arguments: &Value, cwd: &str) -> String {
    let line = |effect: &Effect| {
        let target = effect
            .target
            .replace("/home/user/project/", "")
            .replace("/home/user/project", ".")
            .replace("/home/user", "~");
        let class = Some(effect.class).filter(|class| *class != Class::None).map(Class::name);
        let notes: Vec<_> = class
            .into_iter()
            .chain((effect.secret && effect.kind != Kind::Reveal).then_some("secret"))
            .collect();
        match effect.kind {
            Kind::Discard | Kind::Destroy | Kind::Configure | Kind::Opaque => {
                format!("{} {}", effect.kind.name(), notes.join(", "))
            }
            kind if notes.is_empty() => format!("{} {target}", kind.name()),
            kind => format!("{} {target} ({})", kind.name(), notes.join(", ")),
        }
    };
    let mut lines: Vec<_> = effects_of_call(tool, arguments, cwd)
        .iter()
        .filter(|effect| effect.kind != Kind::Run)
        .map(|effect| line(effect).trim_end().to_owned())
        .collect();
    lines.dedup();
    if lines.is_empty() { "nothing".into() } else { lines.join("; ") }
}
