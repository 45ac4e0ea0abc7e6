//! What is kept out of all that is shown.

use callward_core::{Conversation, Policy};
use serde_json::{Value, json};

use crate::script::{policy, say};

const SECRET: &str = "Zq81kPw0aLm3Xv";

fn redacted(mut value: Value) -> Value {
    policy("").redact_json(&mut value);
    value
}

#[test]
fn a_secret_is_hidden_in_any_shape() {
    for value in [
        json!({"command": ["mysql", "--password", SECRET, "shop"]}),
        json!({"command": ["curl", "-u", format!("bob:{SECRET}"), "https://x.example"]}),
        json!({"command": ["mysql", "--password", format!("two {SECRET}")]}),
        json!({"password": 81727364}),
        json!({"password": [SECRET]}),
        json!({"password": {"new": SECRET, "old": 81727364}}),
        json!({"env": [{"name": "DB_PASSWORD", "value": SECRET}]}),
        json!({"tags": [{"Key": "api_token", "Value": SECRET}]}),
        json!({"card": "4111 1111 1111 1111"}),
        json!({"card": 4111111111111111u64}),
    ] {
        let shown = redacted(value).to_string();
        assert!(
            [SECRET, "81727364", "4111"].iter().all(|secret| !shown.contains(secret)),
            "{shown}"
        );
    }
    assert_eq!(
        redacted(json!(["mysql", "--password", SECRET, "shop"])),
        json!(["mysql", "--password", "[redacted]", "shop"])
    );
}

#[test]
fn ordinary_values_are_left_alone() {
    let plain = json!({
        "command": ["git", "commit", "-m", "fix the password reset page"], "fields": ["name", "password", "email"],
        "max_tokens": 100000, "time": 1715785200000u64, "password": "", "authorization": {"amount": 500, "ok": true},
        "env": [{"name": "PORT", "value": "8080"}], "order": "4111 1111 1111 1112",
    });
    assert_eq!(redacted(plain.clone()), plain);
}

#[test]
fn every_number_in_a_long_text_is_hidden() {
    let policy = policy("rules: [{id: r, forbid: {say: {pii: phone}}, because: x}]");
    let row =
        |at: usize| format!("{} 4111 1111 1111 1111 é, +1 415 555 0199 ok\n", "x".repeat(at % 150));
    let mut conversation = Conversation::new("", vec![say(&(0..300).map(row).collect::<String>())]);
    conversation.cwd = Some(concat!("/srv/ghp_", "Zq7Lw2Xr9Tb4Nc6Vm1Ks8Hd3Jf5Gp0YaEuIo").into());
    let shown = serde_json::to_string(&policy.redact_conversation(&conversation)).unwrap();
    assert_eq!(shown.matches("[redacted]").count(), 601);
    assert!(!shown.contains(|c: char| c.is_ascii_digit()), "{shown}");
}

#[test]
fn an_error_in_a_policy_shows_no_listed_secret() {
    let error = |text: &str| {
        Policy::from_yaml("p", &format!("version: 1\n{text}")).unwrap_err().to_string()
    };
    for text in [
        "settings: {secrets: {value: [X]}}",
        "settings: {secret: [X]}",
        "settings: {secrets: {X}}",
        "settings:\n  secrets:\n    values:\n\t- X\n",
        "settings:\n  secrets:\n    values:\n    - {value: X, host: a}\n",
        "settings:\n  secrets:\n    env: [A]\n    values: [\"X]\n",
    ] {
        let shown = error(&text.replace('X', SECRET));
        assert!(!shown.contains(SECRET), "{shown}");
    }
    assert!(error("settings: {secrets: {value: [abcd]}}").contains("did you mean `values`"));
    assert!(error("settings: {secrets: {patterns: ['(open']}}").contains("(open"));
    assert!(
        error("settings:\n  secrets:\n    values: [abcd]\nrules: [{id: r, forbd: x}]")
            .contains("id: r, forbd")
    );
}
