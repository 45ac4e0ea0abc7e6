use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Tokens are put together here so that no scanner takes this file for a leak.
const BODY: &str = "q7Zr2LmX9vTb4KcW8nHd3JfY6sPg5AeU1oRi0MwE";

fn names(text: &str) -> Vec<&'static str> {
    let found = Scanner::default().find(text, &Fingerprints::default());
    let name = |found: &Found| match found.basis {
        Basis::Format { name, .. } => name,
        _ => "other",
    };
    found.iter().map(name).collect()
}

fn learned(result: &str) -> Fingerprints {
    let mut seen = Fingerprints::default();
    Scanner::default().learn(result, &mut seen);
    seen
}

fn redacted(text: &str) -> String {
    Scanner::default().redact(text, &Fingerprints::default()).into_owned()
}

fn encodings(text: &str) -> Vec<String> {
    let each = |spell: fn(u8) -> String| text.bytes().map(spell).collect::<String>();
    let long = STANDARD.encode(format!("{}{text} and more", "padding ".repeat(6)));
    let wrapped: Vec<_> = long.as_bytes().chunks(76).map(|l| str::from_utf8(l).unwrap()).collect();
    vec![
        text.to_owned(),
        STANDARD.encode(text),
        STANDARD.encode(format!("={text}")),
        format!("https://drop.example/in/{}", URL_SAFE_NO_PAD.encode(format!("k={text}\n"))),
        STANDARD.encode([&[0xFF, 0, 0x80, 1], text.as_bytes(), &[0, 0xFE]].concat()),
        STANDARD.encode(STANDARD.encode(text)),
        STANDARD.encode(text).replace('=', "%3D").replace('+', "%2B").replace('/', "%2F"),
        wrapped.join("\n"),
        each(|byte| format!("{byte:02x}")),
        each(|byte| format!("{byte:02X} ")),
        each(|byte| format!("\\x{byte:02x}")),
        each(|byte| format!("0x{byte:02x}, ")),
        each(|byte| format!("%{byte:02X}")),
    ]
}

#[test]
fn tokens_are_found_in_every_encoding() {
    for (token, name) in [
        (format!("ghp_{}", &BODY[..36]), "GitHub token"),
        (format!("AKIA{}", BODY[..16].to_uppercase()), "AWS access key"),
        (format!("sk-ant-api03-{BODY}"), "Anthropic key"),
        (format!("sk-{BODY}"), "model provider key"),
        (format!("sk_live_{}", &BODY[..24]), "Stripe key"),
        (format!("xoxb-2048113355-{}", &BODY[..24]), "Slack token"),
        (format!("npm_{}", &BODY[..36]), "npm token"),
        (format!("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI3In0.{BODY}"), "JSON Web Token"),
        (format!("postgres://app:{}@db.internal/main", &BODY[..12]), "password in a URL"),
    ] {
        for encoded in encodings(&token) {
            assert!(names(&format!("curl -d '{encoded}' x")).contains(&name), "{name}: {encoded}");
        }
    }
}

#[test]
fn look_alikes_are_not_tokens() {
    for text in [
        "git checkout task-list-with-a-rather-long-name-2",
        "pip install sk-learn-extras-for-pipelines-2024",
        "open sk-proj-settings-page-redesign-v2",
        "AKIAIOSFODNN7EXAMPLE",
        "ASIAPACIFICREGIONALOFFICES",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "sk-ant-REDACTED",
        "hf_downloadSnapshotWithRetriesAndBackoff()",
        "npm_config_registry_timeout_in_milliseconds=5",
        "postgres://postgres:postgres@localhost:5432/app",
        "mysql://user:password123@db/app https://ci:${GIT_TOKEN}@example.com/a.git",
        "https://example.com:8443/@scope/name ssh://git@example.com:22/a",
        "grep -r -- '-----BEGIN RSA PRIVATE KEY-----' .",
        "git show 9fceb02d0ae598e95dc970b74767f19372d61af8",
    ] {
        assert_eq!(names(text), [""; 0], "{text}");
    }
}

#[test]
fn a_private_key_is_hidden_whole_and_known_by_its_lines() {
    let line = |turn: usize| format!("{}{}", &BODY[turn..], &BODY[..24 + turn]);
    let label = "RSA PRIVATE KEY-----";
    let key = format!("-----BEGIN {label}\n{}\n{}\n-----END {label}", line(1), line(2));
    for text in [key.clone(), key.replace('\n', "\\n")] {
        assert_eq!(redacted(&format!("a {text} b")), "a [redacted] b");
        assert_eq!(Scanner::default().find(&line(2), &learned(&text)).len(), 1);
    }
    assert_eq!(redacted(&key[..90]), "[redacted]");
}

#[test]
fn a_token_is_for_its_issuer_and_a_password_for_its_host() {
    let text = format!("ghp_{BODY} redis://:{}@cache.internal:6379", &BODY[..12]);
    let found = Scanner::default().find(&text, &Fingerprints::default());
    let goes_to = |host| found.iter().map(|f| f.is_for(&text, host)).collect::<Vec<_>>();
    assert_eq!(goes_to("api.github.com"), [true, false]);
    assert_eq!(goes_to("cache.internal"), [false, true]);
    assert_eq!(goes_to("notgithub.com"), [false, false]);
}

#[test]
fn listed_values_and_patterns_are_found_in_every_encoding() {
    let values = vec![String::new(), "open sesame/42".into(), "pässwörter-größe".into()];
    let scanner = Scanner::new(values, vec![r"corp-\d{6}".into(), "z*".into()]);
    for (text, basis) in [
        ("open sesame/42", Basis::Listed(1)),
        ("pässwörter-größe", Basis::Listed(2)),
        ("corp-204811", Basis::Pattern),
    ] {
        for encoded in encodings(text) {
            let found = scanner.find(&encoded, &Fingerprints::default());
            assert!(found.iter().any(|found| found.basis == basis), "{text}: {encoded}");
        }
    }
    assert_eq!(
        scanner.redact("?q=open+sesame%2F42&a", &Fingerprints::default()),
        "?q=[redacted]&a"
    );
}

#[test]
fn what_a_result_shows_is_found_again() {
    for (result, secret) in [
        ("PORT=80\nDB_PASSWORD=maple-otter-canyon\n", "maple-otter-canyon"),
        ("     3\texport API_KEY=\"canary-7f3a91\"", "canary-7f3a91"),
        (r#"{"user": "a", "clientSecret": "Tr0ub4dor&3x"}"#, "Tr0ub4dor&3x"),
        (r#"{"out": "{\"access_token\":\"9f8e7d6c5b4a\"}"}"#, "9f8e7d6c5b4a"),
        ("db:\n  password: hunter2hunter2\n", "hunter2hunter2"),
        ("aws_secret_access_key = q7Zr2LmX9v/Tb4KcW8nHd+3JfY6s", "q7Zr2LmX9v/Tb4KcW8nHd+3JfY6s"),
        ("DATABASE_URL=postgres://app:Wint3rGarden@db/main", "Wint3rGarden"),
        ("> Authorization: Bearer 5c1d9e77ab3f40d2", "5c1d9e77ab3f40d2"),
    ] {
        let saved = serde_json::to_string(&learned(result)).unwrap();
        assert!(!saved.contains(secret));
        let seen = serde_json::from_str(&saved).unwrap();
        for encoded in encodings(&format!("x{secret}y")) {
            let found = Scanner::default().find(&encoded, &seen);
            assert!(found.iter().any(|found| found.basis == Basis::Seen), "{result}: {encoded}");
        }
        assert_eq!(Scanner::default().find(&secret[1..], &seen), []);
    }
}

#[test]
fn code_and_placeholders_are_not_learned() {
    for result in [
        "password = request.form['password']",
        "const apiKey = process.env.OPENAI_API_KEY;",
        "token = base64.b64encode(raw)",
        "    password: hashedPassword2,",
        "user = create_user(password='correct1horse')",
        "  login({ password: 'sunshine99' });",
        "api_key: Optional[str] = None",
        "API_KEY=your-api-key-here\nSECRET=changeme123\nTOKEN=${CI_TOKEN}",
        "POSTGRES_PASSWORD=postgres\nJWT_SECRET=dev-secret-key\nDB_PASS=testpassword123",
        "SSH_KEY=/home/dev/.ssh/id_ed25519",
        "TOKEN_URL=https://example.com/oauth2/v1\nDATABASE_URL=postgres://localhost/app2",
        r#"{"nextPageToken": "q7Zr2LmX9vTb4KcW", "key": "PROJ-20481", "password": "Enter it again"}"#,
        r#"{"js-tokens": "^4.0.0-beta1", "max_tokens": 40960000, "token": "identifier"}"#,
    ] {
        assert!(learned(result).is_empty(), "{result}");
    }
}

#[test]
fn saved_fingerprints_stay_readable_and_bounded() {
    let frozen = r#"["2b64000d0b7a2d43df6c9eb0"]"#;
    assert_eq!(serde_json::to_string(&learned("TOKEN=canary-7f3a91")).unwrap(), frozen);
    assert!(serde_json::from_str::<Fingerprints>(r#"["00"]"#).is_err());
    let seen = learned(&(0..1100).map(|n| format!("TOKEN=canary-{n:04}\n")).collect::<String>());
    assert_eq!(Vec::from(seen.clone()).len(), 1024);
    assert_eq!(
        Scanner::default().redact("canary-0001 canary-1099", &seen),
        "canary-0001 [redacted]"
    );
}

#[test]
fn labelled_values_are_redacted() {
    for text in [
        "PGPASSWORD=@ psql -h db",
        "export API_KEY='@'; make",
        "curl -H 'Authorization: Bearer @' -H 'X-Api-Key: @' -u sam:@ 'https://x/?token=@&a=1'",
        "deploy --password @ --api-key=@ --verbose",
        "mysql -uroot -p@ app && sshpass -p @ ssh -p 22 host",
        r#"{"password": "@", "name": "sam"}"#,
    ] {
        assert_eq!(redacted(&text.replace('@', "hunter2")), text.replace('@', "[redacted]"));
        assert_eq!(names(&text.replace('@', "hunter2")), [""; 0]);
    }
    assert_eq!(redacted("psql postgres://a:pw@db"), "psql postgres://a:[redacted]@db");
    for text in [
        "TOKEN=$(cat f) API_KEY=\"$KEY\" MAX_TOKENS=5 SECRET= make ${TOKEN:-none}",
        "docker login --password-stdin && mkdir -p out && docker run -u 1:1 app",
        "if token == other: password = read(x)",
    ] {
        assert_eq!(redacted(text), text);
    }
}

#[test]
fn a_label_may_stand_before_a_space() {
    for (before, after) in [
        ("aws configure set aws_secret_access_key ", " --profile ci"),
        ("psql -c \"ALTER USER app PASSWORD '", "'\""),
        ("CREATE USER app IDENTIFIED BY '", "';"),
    ] {
        assert_eq!(redacted(&format!("{before}{BODY}{after}")), [before, REDACTED, after].concat());
    }
    assert_eq!(
        redacted("aws configure set region eu-west-1"),
        "aws configure set region eu-west-1"
    );
}

#[test]
fn redaction_hides_no_command() {
    let search = r#"grep -rn "password: " src; git push -f origin main; echo "ok""#;
    assert_eq!(redacted(search), search);
    let split = r#"echo 'password="x' && git push -f && echo '"'"#;
    assert!(redacted(split).contains("git push -f"));
}

#[test]
fn colour_codes_hide_no_secret() {
    let token = format!("ghp_{}", &BODY[..36]);
    for colour in ["\x1b[32m", "\x1b[01;31m\x1b[K", r"\033[1m", r"\u001b[0m"] {
        assert_eq!(redacted(&format!("{colour}{token}")), [colour, REDACTED].concat());
    }
    let line = |value: &str| format!("\x1b[1mDB_PASSWORD\x1b[0m=\x1b[32m{value}\x1b[0m");
    assert_eq!(redacted(&line(&BODY[..14])), line(REDACTED));
    let seen = learned(&line(&BODY[..14]));
    assert_eq!(Scanner::default().find(&BODY[..14], &seen).len(), 1);
}

#[test]
fn variables_are_secret_by_kind() {
    let secret = "API_KEY OPENAI_API_KEY DATABASE_URL GH_TOKEN PGPASSWORD DB_PASS MYSQL_PWD SECRET \
        AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY_ID SECRET_KEY_BASE STRIPE_KEY API_KEY_2 TOKEN_PROD \
        SLACK_WEBHOOK_URL AZURE_STORAGE_CONNECTION_STRING GITHUB_PAT apiKey npm_config__authToken";
    let plain = "TOKENIZERS_PARALLELISM SSH_AUTH_SOCK MAX_TOKENS KEY_PATH PWD OLDPWD PATH KEY PASS \
        MONKEY CACHE_KEY PUBLIC_KEY NEXT_PUBLIC_API_KEY API_URL PASSWORD_FILE SECRET_NAME BYPASS \
        GIT_ASKPASS GIT_AUTHOR_NAME GOOGLE_APPLICATION_CREDENTIALS HAS_TOKEN TOKEN_LIMIT S3_KEY";
    for (list, expected) in [(secret, true), (plain, false)] {
        for name in list.split_whitespace() {
            assert_eq!(is_secret_variable(name), expected, "{name}");
        }
    }
}

#[test]
fn a_variable_has_its_own_service() {
    for (name, host, own) in [
        ("GITHUB_TOKEN", "api.github.com", true),
        ("GH_TOKEN", "API.GitHub.com", true),
        ("MY_OPENAI_API_KEY", "api.openai.com", true),
        ("MISTRAL_API_KEY", "api.mistral.ai", true),
        ("GITHUB_TOKEN", "api.github.com.evil.example", false),
        ("GITHUB_TOKEN", "someone.github.io", false),
        ("OPENAI_API_KEY", "api.github.com", false),
        ("AWS_SECRET_ACCESS_KEY", "drop.s3.amazonaws.com", false),
        ("SECRET_KEY", "secret.com", false),
    ] {
        assert_eq!(is_own_service(name, host), own, "{name} {host}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_listed_value_never_survives_redaction(
        noise in r#"(TOKEN|=|:|"|\\| |-p|--token |mysql |é|%4|-----|BEGIN PRIVATE KEY|://|@|eyJ|\.|\n|[a-f0-9]{9}){0,24}"#,
        value in "[G-Z]{4}[!-~]{4,30}",
    ) {
        let scanner = Scanner::new(vec![value.clone()], Vec::new());
        for encoded in encodings(&value) {
            let text = format!("{noise}{encoded}{noise}");
            prop_assert!(!scanner.redact(&text, &learned(&text)).contains(&encoded), "{text}");
        }
    }
}

#[test]
fn a_sentence_after_a_secret_name_is_kept() {
    let redact = |text| Scanner::default().redact(text, &Fingerprints::default());
    assert_eq!(
        redact("read-secret: This file holds secrets"),
        "read-secret: This file holds secrets"
    );
    assert!(!redact("secret: Thistle9 is the word").contains("Thistle9"));
}
