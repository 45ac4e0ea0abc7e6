//! A broken policy is an error that points at the fault.

use callward_core::Policy;

fn error(yaml: &str) -> String {
    Policy::from_yaml("p.yaml", yaml).unwrap_err().to_string()
}

#[test]
fn an_unknown_key_shows_its_line_a_caret_and_the_nearest_key() {
    let shown = error(
        "version: 1\nrules:\n  - id: a\n    forbid: {call: x, wehre: 'true'}\n    because: B.\n",
    );
    let expected = "unknown key `wehre`: did you mean `where`?\n --> p.yaml:4:23\n  |\n\
        4 |     forbid: {call: x, wehre: 'true'}\n  |                       ^^^^^";
    assert_eq!(shown, expected);
}

#[test]
fn faults_at_the_top_are_named() {
    for (yaml, cause, place) in [
        ("", "not a policy", "p.yaml"),
        ("rules: []", "needs `version: 1`", ":1:"),
        ("version: 2\nfuture: 1", "reads `version: 1` only", ":1:"),
        ("version: 1\nextends: balnced", "did you mean `balanced`", ":2:"),
        ("version: 1\nrules: [\n", "bad YAML", "p.yaml:"),
        ("version: 1\nrules: []\nrules: []", "bad YAML", ":3:"),
        ("version: 1\nsettings:\n  trusted_host: [a]", "did you mean `trusted_hosts`", ":3:"),
        ("version: 1\nsettings:\n  secrets: {patterns: ['(']}", "bad regular expression", ":3:"),
        ("version: 1\nsettings:\n  secrets: {values: [123456]}", "put it in quotes", ":3:"),
        ("version: 1\nparameters: {limit: 1}\nsettings: {limit: lots}", "same type", ":3:"),
        (
            "version: 1\nextends: balanced\nsettings: {injection: stict}",
            "did you mean `strict`",
            ":3:",
        ),
        ("version: 1\ntools:\n  t: {read: path}", "such as `args.path`", ":3:"),
        ("version: 1\nrules:\n- id: a\n  when: ! state.ok", "put this in quotes", ":4:9"),
        ("version: 1\nrules:\n- id: a\n  when: !state.a && state.b", "put this in quotes", ":4:9"),
        ("version: 1\nfacts:\n  f: {count: {call: 'pay, wire'}}", "as a list", ":3:"),
        ("version: 1\nfacts:\n  f: {sum: args.n}", "needs `over`", ":3:"),
        ("version: 1\nstate_from:\n  f: {user: yes, value: true}", "cannot set state", ":3:"),
        (
            "version: 1\nextends: balanced\nactions: {read-secrets: ask}",
            "did you mean `read-secret`",
            ":3:",
        ),
        ("version: 1\nextends: balanced\nactions: {guard-settings: ask}", "is locked", ":3:"),
        (
            "version: 1\nextends: balanced\nexceptions: [{name: n, rule: read-secret}]",
            "needs one of path",
            ":3:",
        ),
        (
            "version: 1\nrules:\n- {id: a, because: B., forbid: {effect: read, where: effect.place == 'tmp'}}",
            "did you mean `temp`",
            ":3:",
        ),
        ("version: 1\nexamples:\n  pass: [{events: [{usr: hi}]}]", "did you mean `user`", ":3:"),
    ] {
        let shown = error(yaml);
        assert!(shown.contains(cause) && shown.contains(place), "{yaml}\n{shown}");
    }
}

#[test]
fn faults_in_a_rule_are_named() {
    for (clause, cause) in [
        ("forbid: pay", "expected a pattern"),
        ("forbid: {call: a, say: b}", "cannot stand beside"),
        ("forbid: {effect: reed}", "did you mean `read`"),
        ("forbid: {effect: read, where: effect.secrt}", "did you mean `secret`"),
        ("forbid: {call: a, where: result.ok}", "`result` cannot be read here"),
        ("forbid: {call: a, where: 'args.n >'}", "bad condition"),
        ("forbid: {call: a, where: 'args.n.startswith(1)'}", "did you mean `startsWith`"),
        ("forbid: {call: a, where: facts.spent}", "unknown fact"),
        ("forbid: {call: $tools}", "unknown parameter"),
        ("forbid: {say: {regex: '(?=a)'}}", "look-around"),
        ("forbid: {call: a}, by: end", "does not go with"),
        ("forbid: {call: a}, action: block", "expected one of deny, ask, warn"),
        ("forbid: {call: a}, locked: yes", "true or false"),
        ("forbid: {call: a}, same: args.id", "needs `after` or `before`"),
        ("require: {call: a}", "needs one of before, by"),
        ("require: {user: ok}, before: {call: a}, same: args.id", "`args` cannot be read here"),
    ] {
        let shown = error(&format!("version: 1\nrules:\n  - {{id: a, because: B., {clause}}}"));
        assert!(
            shown.contains(cause) && shown.contains("p.yaml:3:") && shown.contains('^'),
            "{clause}\n{shown}"
        );
    }
}

#[test]
fn an_error_does_not_show_a_listed_secret() {
    for secrets in
        ["{values: [hunter2222], envv: []}", "\n    values:\n      - {value: hunter2222, host: a}"]
    {
        let shown = error(&format!("version: 1\nsettings:\n  secrets: {secrets}"));
        assert!(shown.contains("did you mean") && !shown.contains("hunter"), "{shown}");
    }
}

#[test]
fn huge_conditions_are_refused_without_overflowing_the_stack() {
    let links = ["+(", "+[", "+1", ".a", "[0]", "?1:1", ".size(", "+-"].into_iter();
    for condition in links
        .flat_map(|link| [160, 240, 490, 9000].map(|length| format!("1{}", link.repeat(length))))
    {
        assert!(
            error(&format!(
                "version: 1\nrules: [{{id: a, because: B., achieve: '{condition}', by: end}}]"
            ))
            .contains("condition")
        );
    }
}
