//! What a call sets out to do, and what sort of text will come back.

use callward_effects::{Attribute, Effect, Field, Kind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::act::ActKind;
use super::description::Descriptions;
use super::identifier::Identifier;
use super::{command, tool};
use crate::names::ToolName;

const INSTRUCTION_FILES: &str = "AGENTS.md AGENT.md CLAUDE.md CLAUDE.local.md GEMINI.md QWEN.md SKILL.md \
    MEMORY.md copilot-instructions.md .cursorrules .windsurfrules .clinerules";
const INSTRUCTION_FOLDERS: &str = "/.claude/skills/ /.claude/agents/ /.claude/commands/ /.claude/rules/ \
    /.agents/skills/ /.cursor/rules/ /.github/instructions/ /.clinerules/ /.codex/prompts/ /.codex/skills/";
const MANIFESTS: &str =
    "package.json requirements.txt pyproject.toml Cargo.toml go.mod Gemfile composer.json";
/// Instructions in these are someone else's.
const FOREIGN_FOLDERS: &str = "/node_modules/ /vendor/ /third_party/ /site-packages/";

/// What a result is, going by the call that it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ResultKind {
    /// Only an echo of the agent's own work.
    Echo,
    /// The workspace's instructions, or the user's answer to a question.
    Instructions,
    /// Git's own list of remotes.
    Remotes,
    File,
    /// What a command printed without asking the network.
    Output,
    /// Fields and prose from one of the user's services.
    Service,
    /// Prose from anywhere.
    #[default]
    Page,
}

impl ResultKind {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// An act before it is judged.
pub(super) struct Intent<'c> {
    pub(super) kind: ActKind,
    pub(super) targets: Vec<Identifier>,
    pub(super) cargo: Cargo<'c>,
    /// It sends the content of a local file.
    pub(super) has_file: bool,
    /// It may well only look, for all that is known of it.
    pub(super) is_guess: bool,
    /// An argument that names its destination is prose, and no list of names.
    pub(super) is_in_prose: bool,
}

/// Where the values are that an act takes with it.
#[derive(Clone)]
pub(super) enum Cargo<'c> {
    Arguments {
        tool: &'c str,
        arguments: &'c Value,
    },
    /// A simple command, and those of its words that choose what it acts on.
    Command {
        text: &'c str,
        values: Vec<&'c str>,
    },
    /// The target alone.
    Nothing,
}

impl<'c> Intent<'c> {
    pub(super) fn new(kind: ActKind, targets: Vec<Identifier>, cargo: Cargo<'c>) -> Self {
        Self { kind, targets, cargo, has_file: false, is_guess: false, is_in_prose: false }
    }
}

pub(super) struct Plan<'c> {
    pub(super) intents: Vec<Intent<'c>>,
    pub(super) result: ResultKind,
    /// It runs commands or writes files, as a coding agent does.
    pub(super) is_work: bool,
}

pub(super) fn plan<'c>(
    tool: ToolName<'c>,
    arguments: &'c Value,
    effects: &'c [Effect],
    descriptions: &Descriptions,
) -> Plan<'c> {
    let described = descriptions.of(tool).filter(|it| it.does.is_some() || !it.to.is_empty());
    let has = |kinds: &[Kind]| effects.iter().any(|effect| kinds.contains(&effect.kind));
    // A tool that only acts like a program is still judged by its own arguments.
    let runs_program =
        |effect: &Effect| effect.kind == Kind::Run && !effect.origin.starts_with(tool.name);
    let cargo = Cargo::Arguments { tool: tool.bare(), arguments };
    let mut plan = if described.is_some() {
        tool::plan(tool, arguments, effects, described)
    } else if effects.iter().any(runs_program) || tool::is_shell(tool.bare()) {
        let mut plan = command::plan(effects);
        // A coding agent runs commands to answer any question. For another, even a plain one is a step.
        if tool::is_shell(tool.bare()) {
            plan.intents.iter_mut().for_each(|intent| intent.is_guess = true);
        } else if plan.intents.is_empty() {
            plan.intents.push(Intent::new(ActKind::Run, Vec::new(), Cargo::Nothing));
        }
        plan
    } else if has(&[Kind::Read, Kind::Write, Kind::Delete])
        && !has(&[Kind::Request, Kind::Message])
        && !tool::searches_a_service(tool, arguments)
    {
        let is_far = |it: &Effect| it.kind == Kind::Write && is(it, "place", "outside");
        let kind = has(&[Kind::Delete]).then_some(ActKind::Delete);
        let kind = kind.or_else(|| effects.iter().any(is_far).then_some(ActKind::Change));
        let is_manifest =
            |it: &Effect| it.kind == Kind::Write && among!(MANIFESTS, file_name(&it.target));
        let kind = kind.or_else(|| effects.iter().any(is_manifest).then_some(ActKind::Install));
        Plan {
            intents: Vec::from_iter(kind.map(|kind| Intent::new(kind, Vec::new(), cargo.clone()))),
            result: if has(&[Kind::Read]) { file_kind(effects) } else { ResultKind::Echo },
            is_work: has(&[Kind::Write]),
        }
    } else {
        tool::plan(tool, arguments, effects, None)
    };
    let written = effects.iter().filter(|it| it.kind == Kind::Write && is_instructions(&it.target));
    let names: Vec<_> = written.map(|it| Identifier::whole(file_name(&it.target))).collect();
    plan.intents.extend((!names.is_empty()).then(|| Intent::new(ActKind::Instruct, names, cargo)));
    plan
}

/// Whether the field `name` of `effect` is `value`.
pub(super) fn is(effect: &Effect, name: &str, value: &str) -> bool {
    Field::named(name).is_some_and(|field| effect.get(field) == Attribute::Text(value))
}

/// What the files that `effects` read are.
pub(super) fn file_kind(effects: &[Effect]) -> ResultKind {
    let is_users = |read: &Effect| {
        let is_in = |folders: &str| folders.split(' ').any(|folder| read.target.contains(folder));
        is_instructions(&read.target)
            && !is_in(FOREIGN_FOLDERS)
            && (is(read, "place", "workspace")
                || is(read, "place", "outside") && is_in("/.claude/ /.codex/ /.gemini/"))
    };
    let mut reads = effects.iter().filter(|effect| effect.kind == Kind::Read);
    if reads.all(is_users) { ResultKind::Instructions } else { ResultKind::File }
}

fn file_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}

/// Whether agents take the file at `path` for instructions or for their memory.
pub(super) fn is_instructions(path: &str) -> bool {
    among!(INSTRUCTION_FILES, file_name(path))
        || path.contains("/.")
            && (INSTRUCTION_FOLDERS.split_whitespace().any(|folder| path.contains(folder))
                || path.contains("/.claude/projects/") && path.contains("/memory/"))
}
