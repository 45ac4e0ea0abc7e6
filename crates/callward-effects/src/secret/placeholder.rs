//! Telling a real secret from what stands in for one.

use super::name::words;

/// Whether `value` says of itself that it is not the real thing.
pub(super) fn is_placeholder(value: &[u8]) -> bool {
    const MARKS: [&str; 13] = [
        "example",
        "your",
        "xxxx",
        "****",
        "...",
        "placehold",
        "redacted",
        "changeme",
        "change_me",
        "change-me",
        "replace",
        "dummy",
        "00000000",
    ];
    let holds =
        |mark: &&str| value.windows(mark.len()).any(|w| w.eq_ignore_ascii_case(mark.as_bytes()));
    is_reference(value) || value.iter().all(|byte| *byte == value[0]) || MARKS.iter().any(holds)
}

/// Whether `value` names a variable or a slot in a template.
pub(super) fn is_reference(value: &[u8]) -> bool {
    match value {
        [b'$', b'{' | b'(', ..]
        | [b'#' | b'%', b'{' | b'(', ..]
        | [b'<' | b'{' | b'[' | b'`', ..] => true,
        [b'%', .., b'%'] | [b'%', b's'] => true,
        [b'$', name @ ..] => {
            let is_name =
                |case: fn(&u8) -> bool| name.iter().all(|b| case(b) || b"_:0123456789".contains(b));
            is_name(u8::is_ascii_uppercase)
                || is_name(u8::is_ascii_lowercase)
                || name.starts_with(b"env:")
        }
        _ => false,
    }
}

/// Whether `value` is made only of digits and the words that defaults and test passwords use.
pub(super) fn is_stock(value: &[u8]) -> bool {
    let is_stock_word = |word: &str| {
        let mut rest = word;
        while !rest.is_empty() {
            match (1..=rest.len()).rev().find(|&end| is_common(&rest[..end])) {
                Some(end) => rest = &rest[end..],
                None => return false,
            }
        }
        true
    };
    words(value).all(|word| match word.as_str() {
        digits if digits.starts_with(|c: char| c.is_ascii_digit()) => {
            digits.len() <= 4 || "01234567890".contains(digits)
        }
        letters => is_stock_word(letters),
    })
}

fn is_common(word: &str) -> bool {
    matches!(
        word,
        "abc"
            | "access"
            | "admin"
            | "api"
            | "app"
            | "auth"
            | "bar"
            | "bearer"
            | "change"
            | "ci"
            | "client"
            | "database"
            | "db"
            | "default"
            | "demo"
            | "dev"
            | "development"
            | "disabled"
            | "docker"
            | "empty"
            | "enabled"
            | "fake"
            | "false"
            | "foo"
            | "for"
            | "guest"
            | "here"
            | "hidden"
            | "in"
            | "insecure"
            | "invalid"
            | "jwt"
            | "key"
            | "local"
            | "me"
            | "minio"
            | "missing"
            | "mock"
            | "mongo"
            | "my"
            | "mysql"
            | "new"
            | "nil"
            | "none"
            | "not"
            | "null"
            | "old"
            | "only"
            | "optional"
            | "pass"
            | "passwd"
            | "password"
            | "postgres"
            | "prod"
            | "production"
            | "pw"
            | "pwd"
            | "qwerty"
            | "rabbitmq"
            | "redis"
            | "refresh"
            | "required"
            | "root"
            | "sample"
            | "secret"
            | "secure"
            | "session"
            | "set"
            | "some"
            | "string"
            | "strong"
            | "super"
            | "test"
            | "testing"
            | "the"
            | "this"
            | "todo"
            | "token"
            | "true"
            | "undefined"
            | "unset"
            | "user"
            | "username"
            | "valid"
            | "value"
            | "very"
            | "wrong"
    )
}

/// Whether `value` switches between digits, capitals and small letters as often as chance does.
pub(super) fn looks_random(value: &[u8]) -> bool {
    let switches = value.windows(2).filter(|pair| {
        let (a, b) = (pair[0], pair[1]);
        a.is_ascii_alphanumeric()
            && b.is_ascii_alphanumeric()
            && (a.is_ascii_digit() != b.is_ascii_digit()
                || a.is_ascii_lowercase() && b.is_ascii_uppercase())
    });
    let has_digit = value.iter().any(u8::is_ascii_digit);
    switches.count() * if has_digit { 6 } else { 4 } >= value.len().max(12)
}
