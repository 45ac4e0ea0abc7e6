//! The command keeps the flags and the routes of release 0.1.0. Its lists are never edited.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn every_released_command_flag_and_value_is_accepted() {
    let sandbox = Sandbox::new();
    // What stands before `--help` is parsed, and nothing is run.
    let is_accepted = |line: &str| {
        let words: Vec<_> = line.split_whitespace().skip(1).chain(["--help"]).collect();
        sandbox.run(&words).status == 0
    };
    let mut refused = Vec::new();
    for line in include_str!("../fixtures/released/flags.txt").lines() {
        let (command, uses) = line.split_once(':').unwrap();
        let lines = uses.split(',').map(|words| format!("{command}{words}"));
        refused.extend(lines.filter(|line| !is_accepted(line)));
    }
    assert_eq!(refused, [""; 0]);
    for never in ["callward shout", "callward check --loud", "callward audit --format=pdf"] {
        assert!(!is_accepted(never), "{never}");
    }
}

/// Two OpenAPI descriptions.
struct Descriptions {
    old: Value,
    new: Value,
}

impl Descriptions {
    fn released_and_current() -> Self {
        let parse = |text| serde_json::from_str(text).unwrap();
        Self {
            old: parse(include_str!("../fixtures/released/openapi.json")),
            new: parse(include_str!("../../src/serve/openapi.json")),
        }
    }

    fn breaks(&self) -> Vec<String> {
        self.lost("", &self.old["paths"], &self.new["paths"])
    }

    /// The places in `old` that `new` lacks, and what a request must newly have.
    fn lost(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let (old, new) = (resolve(&self.old, old), resolve(&self.new, new));
        match (old, new) {
            (Value::Object(keys), Value::Object(_)) => {
                let is_prose = |key: &str| {
                    matches!(key, "description" | "summary" | "example" | "examples" | "title")
                        && !at.ends_with("/properties")
                };
                let is_sent = at.contains("/requestBody") || at.contains("/parameters");
                let kept = keys.iter().filter(|(key, _)| !is_prose(key));
                let kept = kept.filter(|(key, _)| !is_sent || *key != "required");
                let mut lost: Vec<_> = kept
                    .flat_map(|(key, old)| self.lost(&format!("{at}/{key}"), old, &new[key]))
                    .collect();
                if is_sent && demands_more(&old["required"], &new["required"]) {
                    lost.push(format!("{at}/required"));
                }
                lost
            }
            (Value::Array(old), Value::Array(new)) => {
                let nearest = |(index, old)| {
                    let at = format!("{at}/{index}");
                    let tried = new.iter().map(|new| self.lost(&at, old, new));
                    tried.min_by_key(Vec::len).unwrap_or(vec![at.clone()])
                };
                old.iter().enumerate().flat_map(nearest).collect()
            }
            _ if old == new => Vec::new(),
            _ => vec![at.to_owned()],
        }
    }
}

fn resolve<'d>(description: &'d Value, node: &'d Value) -> &'d Value {
    let target = node["$ref"].as_str().and_then(|place| description.pointer(&place[1..]));
    target.map_or(node, |target| resolve(description, target))
}

fn demands_more(old: &Value, new: &Value) -> bool {
    match new {
        Value::Array(keys) => {
            keys.iter().any(|key| old.as_array().is_none_or(|it| !it.contains(key)))
        }
        new => *new == true && *old != true,
    }
}

#[test]
fn every_released_route_and_key_is_still_described() {
    assert_eq!(Descriptions::released_and_current().breaks(), [""; 0]);
}

#[test]
fn a_break_in_the_description_is_noticed() {
    for (place, value) in [
        ("/paths/~1v1~1conversations~1{id}/delete", Value::Null),
        ("/components/schemas/Decision/properties/rules", json!({"type": "string"})),
    ] {
        let mut both = Descriptions::released_and_current();
        *both.new.pointer_mut(place).unwrap() = value;
        assert!(!both.breaks().is_empty(), "{place}");
    }
}
