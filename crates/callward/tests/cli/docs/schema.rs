//! The JSON Schema of a policy.
//!
//! The keys and words come from the loader itself, which lists them when it refuses one that it does
//! not know. This file adds each key's shape and description, and fails on a key that has none.

use callward_core::Policy;
use serde_json::{Map, Value, json};

/// What the loader accepts in place of `UNKNOWN` in `yaml`.
fn accepted(yaml: &str) -> Vec<String> {
    let text = format!("{{version: 1, {}}}", yaml.replace("UNKNOWN", "'0'"));
    let error = Policy::from_yaml("probe", &text).unwrap_err().to_string();
    let (_, listed) = error.split_once("expected one of ").unwrap_or_else(|| panic!("{error}"));
    listed.lines().next().unwrap().split(", ").map(str::to_owned).collect()
}

fn in_rule(keys: &str) -> String {
    format!("rules: [{{id: a, because: b, {keys}}}]")
}

fn words(yaml: &str) -> Value {
    json!({"enum": accepted(yaml)})
}

fn named(definition: &str) -> Value {
    json!({"$ref": format!("#/definitions/{definition}")})
}

/// One `item` or a list of them. A section whose lines are all comments is null.
fn several(item: Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "items": item}, {"type": "null"}]})
}

fn by_name(value: Value) -> Value {
    json!({"type": ["object", "null"], "additionalProperties": value})
}

fn either(one: Value, other: Value) -> Value {
    json!({"anyOf": [one, other]})
}

/// The map at `UNKNOWN` in `yaml`. Each of `keys` is some names, their shape and their description.
fn object(yaml: &str, required: &[&str], keys: &[(&str, Value, &str)]) -> Value {
    let property = |key: String| {
        let described = keys.iter().find(|(names, ..)| names.split(' ').any(|name| name == key));
        let (_, shape, description) =
            described.unwrap_or_else(|| panic!("describe `{key}` of `{yaml}`"));
        // Draft 7 ignores whatever stands beside a reference.
        let mut shape =
            if shape.get("$ref").is_some() { json!({"allOf": [shape]}) } else { shape.clone() };
        shape["description"] = (*description).into();
        (key, shape)
    };
    let properties: Map<_, _> = accepted(yaml).into_iter().map(property).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn flag() -> Value {
    json!({"type": "boolean"})
}

pub(super) fn schema() -> String {
    let actions = words("extends: strict, actions: {unknown-program: UNKNOWN}");
    let part = object(
        "extends: [{from: strict, UNKNOWN: a}]",
        &["from", "only"],
        &[
            ("from", text(), "A pack or a file."),
            ("only", named("texts"), "The ids of the rules to take."),
        ],
    );
    let pack = either(json!({"enum": Vec::from_iter(Policy::packs())}), text());
    let mut schema = object(
        "UNKNOWN: a",
        &["version"],
        &[
            ("version", json!({"const": 1}), "The version of the policy language."),
            ("description", text(), "A line on what the policy is for."),
            (
                "extends",
                several(either(pack, part)),
                "Built-in packs, or paths relative to this file.",
            ),
            ("settings", settings(), "Built-in settings, and values for parameters."),
            ("parameters", by_name(json!({})), "Settings of your own, with their defaults."),
            ("definitions", by_name(text()), "Named expressions."),
            ("tools", by_name(tool()), "What your own tools do."),
            ("facts", by_name(fact()), "Values derived from events."),
            (
                "state_from",
                by_name(several(pattern("state_from: {a: {UNKNOWN: b}}"))),
                "Tool results that set state.",
            ),
            ("rules", several(clause(&in_rule("UNKNOWN: c"), &["id", "because"])), "The rules."),
            ("exceptions", several(exception()), "Cases in which a rule does not apply."),
            ("actions", by_name(actions), "What inherited rules do, by id."),
            ("locked", several(json!({"type": "string"})), "Rules to lock, by id or wildcard."),
            ("examples", named("examples"), "What the whole policy must and must not stop."),
        ],
    );
    let example = several(json!({"type": ["string", "object"]}));
    let examples = object(
        "examples: {UNKNOWN: a}",
        &[],
        &[(
            "pass fail",
            example,
            "Shell commands, calls as {tool, arguments}, or conversations as {state, events}.",
        )],
    );
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "A callward policy".into();
    schema["definitions"] = json!({
        "texts": several(text()),
        "expression": {"type": ["string", "number", "boolean"]},
        "pattern": several(pattern(&in_rule("forbid: {UNKNOWN: c}"))),
        "message": either(named("texts"), message()),
        "examples": either(examples, json!({"type": "null"})),
    });
    format!("{schema:#}\n")
}

fn settings() -> Value {
    let tied = |list: &str, key: &str| {
        let keys = [
            (key, text(), "The secret."),
            ("hosts", named("texts"), "The hosts that it may go to."),
        ];
        several(either(
            text(),
            object(&format!("settings: {{secrets: {{{list}: [{{UNKNOWN: a}}]}}}}"), &[key], &keys),
        ))
    };
    let secrets = object(
        "settings: {secrets: {UNKNOWN: a}}",
        &[],
        &[
            ("values", tied("values", "value"), "Secret values."),
            ("env", tied("env", "name"), "Secret variables."),
            ("patterns", named("texts"), "Regular expressions that match secrets."),
            ("paths", named("texts"), "Globs of files that hold secrets."),
        ],
    );
    let mut settings = object(
        "settings: {UNKNOWN: a}",
        &[],
        &[
            (
                "trusted_recipients",
                named("texts"),
                "Addresses that messages may go to; * is a wildcard.",
            ),
            ("trusted_hosts", named("texts"), "Hosts that local files may go to; * is a wildcard."),
            ("workspace_roots", named("texts"), "Further folders that count as workspace."),
            ("secrets", either(secrets, json!({"type": "null"})), "Your own secrets."),
            ("fallback_reply", text(), "What a customer sees in place of a stopped reply."),
            ("failed_when", named("expression"), "Which results count as failures."),
        ],
    );
    for pack in Policy::packs() {
        for name in accepted(&format!("extends: {pack}, settings: {{UNKNOWN: a}}")) {
            let described = json!({"description": format!("A parameter of the {pack} pack.")});
            settings["properties"].as_object_mut().unwrap().entry(name).or_insert(described);
        }
    }
    // Any file that the policy extends may declare more.
    (settings["type"], settings["additionalProperties"]) = (json!(["object", "null"]), true.into());
    settings
}

fn tool() -> Value {
    let send = [
        ("to", text(), "The argument with the recipient."),
        ("body", text(), "The argument with the text."),
    ];
    let fields = either(flag(), named("texts"));
    object(
        "tools: {a: {UNKNOWN: b}}",
        &[],
        &[
            ("read write delete", named("texts"), "The argument with the path, such as args.path."),
            ("shell", named("texts"), "The argument with a shell command."),
            ("fetch", named("texts"), "The argument with a URL."),
            (
                "send",
                several(object("tools: {a: {send: {UNKNOWN: b}}}", &["to"], &send)),
                "It sends a message.",
            ),
            ("does", words("tools: {a: {does: UNKNOWN}}"), "The kind of act that a call is."),
            ("to", named("texts"), "The arguments that say where the act goes."),
            (
                "trusted",
                fields.clone(),
                "Whether its result, or which fields, are your own records.",
            ),
            ("outside", fields, "Whether its result, or which fields, an outsider can write."),
            ("private", flag(), "Whether its result is private."),
        ],
    )
}

fn fact() -> Value {
    object(
        "facts: {a: {UNKNOWN: b}}",
        &[],
        &[
            ("sum", named("expression"), "The total of this amount."),
            ("count", named("pattern"), "The number of matching events."),
            ("flag", named("pattern"), "Whether any event has matched."),
            ("remember", named("expression"), "The latest value of this."),
            ("sequence", named("texts"), "Whether these phrases have occurred in order."),
            ("over", named("pattern"), "The events that count."),
            ("by", named("expression"), "Keeps a value for each value of this key."),
            ("each", named("expression"), "A list, each `item` of which is a match of its own."),
            (
                "per",
                words("facts: {a: {count: {call: b}, per: UNKNOWN}}"),
                "When it starts afresh.",
            ),
            ("within", text(), "Counts only events this recent, such as 1h."),
            ("case_sensitive", flag(), "Whether the case of the phrases matters."),
        ],
    )
}

/// A rule, or one of its clauses.
fn clause(yaml: &str, required: &[&str]) -> Value {
    let inner = in_rule("clauses: [{UNKNOWN: c}]");
    let clauses = if yaml == inner { Value::Null } else { several(clause(&inner, &[])) };
    object(
        yaml,
        required,
        &[
            ("id", text(), "The rule's name, in one word."),
            ("because", text(), "The reason that the agent and the user see."),
            ("instead", text(), "A safer way, or what to do."),
            ("forbid", named("pattern"), "What must not occur."),
            (
                "require",
                named("pattern"),
                "What must occur, by a deadline or before something else.",
            ),
            ("achieve", named("expression"), "What must hold at the deadline."),
            ("clauses", clauses, "Several clauses under one id."),
            ("when", named("expression"), "A trigger: a condition on state and facts."),
            ("after", named("pattern"), "A trigger: holds once this has matched."),
            ("before", named("pattern"), "What may occur only once the required pattern has."),
            ("by", words(&in_rule("require: {call: c}, by: UNKNOWN")), "The deadline."),
            (
                "every",
                words(&in_rule("require: {call: c}, by: turn, every: UNKNOWN")),
                "Renews the obligation.",
            ),
            ("fresh", flag(), "Each use needs a new match of the required pattern."),
            ("same", named("expression"), "Ties the patterns to one key, such as args.order_id."),
            (
                "action",
                words(&in_rule("forbid: {call: c}, action: UNKNOWN")),
                "What breaking it leads to.",
            ),
            ("locked", flag(), "Refuses exceptions and a milder action."),
            ("examples", named("examples"), "What must and must not break this rule."),
            (
                "excused_by",
                named("texts"),
                "Rules that cancel a violation of this one by being kept.",
            ),
            (
                "conflicts_with",
                named("texts"),
                "Rules that make a violation of this one ambiguous by being kept.",
            ),
        ],
    )
}

fn pattern(yaml: &str) -> Value {
    let kinds = |key| {
        either(
            several(words(&in_rule(&format!("forbid: {{{key}: UNKNOWN}}")))),
            json!({"const": "*"}),
        )
    };
    object(
        yaml,
        &[],
        &[
            ("call", named("texts"), "A call of such a tool, until it fails."),
            ("attempt", named("texts"), "A call of such a tool, even if it fails."),
            ("result", named("texts"), "The result of such a tool."),
            ("done", named("texts"), "The result of such a tool, without an error."),
            ("effect", kinds("effect"), "A call with such an effect."),
            ("act", kinds("act"), "A call or reply that is such an act."),
            ("say", named("message"), "The agent's message."),
            ("user", named("message"), "The user's message."),
            ("change", named("texts"), "A change to such a state field."),
            ("command", named("texts"), "Such a shell command, as in: git push --force."),
            ("path", named("texts"), "An effect on such a path."),
            ("branch", named("texts"), "A push to such a branch, or another command run on one."),
            ("context", named("texts"), "A command with these whole words in its context."),
            ("committed", flag(), "Whether git already holds the path."),
            (
                "unless_passed",
                named("texts"),
                "Unless it waits in the same call for such a command to succeed.",
            ),
            ("except", named("texts"), "The names, commands or paths to leave out."),
            ("where", named("expression"), "A condition that narrows the pattern."),
            ("value", named("expression"), "The field's new value."),
        ],
    )
}

fn message() -> Value {
    object(
        &in_rule("forbid: {say: {UNKNOWN: c}}"),
        &[],
        &[
            ("phrase", named("texts"), "Whole words, in any case."),
            ("regex", named("texts"), "Regular expressions."),
            (
                "pii",
                several(words(&in_rule("forbid: {say: {pii: UNKNOWN}}"))),
                "Kinds of personal data.",
            ),
            ("state", named("texts"), "The values of these state fields."),
            ("refusal", flag(), "A refusal."),
            ("agrees", flag(), "Plain agreement."),
            ("unless", named("texts"), "Regular expressions for look-alikes that do not count."),
        ],
    )
}

fn exception() -> Value {
    object(
        "exceptions: [{UNKNOWN: a}]",
        &["name", "rule"],
        &[
            ("name", text(), "What the exception is called."),
            ("rule", named("texts"), "The ids of the rules that it lifts."),
            ("path", named("texts"), "Globs on the effect's path."),
            ("target", named("texts"), "The effect's host, recipient or other target."),
            ("command", named("texts"), "The whole text of the simple command; * is a wildcard."),
            ("tool", named("texts"), "The tool's name."),
            ("where", named("expression"), "A condition."),
            ("because", text(), "Why it is safe."),
        ],
    )
}
