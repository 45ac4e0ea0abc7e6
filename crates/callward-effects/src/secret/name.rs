//! Which names hold secrets, and which service each is for.

use super::format::FORMATS;

/// One word of a name, in small letters. A long one keeps only its end.
#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    letters: [u8; 24],
    length: usize,
}

impl Word {
    pub(super) fn as_str(&self) -> &str {
        std::str::from_utf8(&self.letters[..self.length]).unwrap_or_default()
    }
}

/// The words and numbers of a `SNAKE_CASE`, `kebab-case` or `camelCase` name, last first.
pub(super) fn words(mut name: &[u8]) -> impl Iterator<Item = Word> {
    std::iter::from_fn(move || {
        let end = name.iter().rposition(u8::is_ascii_alphanumeric)? + 1;
        let joins = |before: u8, after: u8| match before {
            b'0'..=b'9' => after.is_ascii_digit(),
            b'a'..=b'z' => after.is_ascii_lowercase(),
            b'A'..=b'Z' => after.is_ascii_alphabetic(),
            _ => false,
        };
        let mut start = end - 1;
        while start > 0 && joins(name[start - 1], name[start]) {
            start -= 1;
            if name[start].is_ascii_uppercase() && name[start + 1].is_ascii_lowercase() {
                break;
            }
        }
        let mut word = Word::default();
        word.length = (end - start).min(word.letters.len());
        word.letters[..word.length].copy_from_slice(&name[end - word.length..end]);
        word.letters.make_ascii_lowercase();
        name = &name[..start];
        Some(word)
    })
}

/// Whether an environment variable of this name holds a secret.
pub fn is_secret_variable(name: &str) -> bool {
    holds(name.as_bytes()).is_some()
}

/// What a secret name says about its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// The value is the secret.
    Secret,
    /// The value is an address, which usually has a password in it.
    Address,
}

/// What a variable, key or flag of this name holds, if that is secret.
///
/// The last word that is not a mere variant gives the kind, so `KEY_PATH` is a path.
pub(super) fn holds(name: &[u8]) -> Option<Holds> {
    let holds = may_hold(name).then(|| by_words(name)).flatten();
    debug_assert!(holds == by_words(name));
    holds
}

/// Whether `name` has three letters in a row of some word that [`by_words`] looks for. Few names do.
fn may_hold(name: &[u8]) -> bool {
    const PARTS: &[u8] = b"ecr pas red mne jwt ear uth tok key pw* pat oki phr ebh url uri dsn str";
    /// For each place in a part and each letter, the parts that have it there.
    static HAVING: [[u32; 32]; 3] = {
        let (mut table, mut at) = ([[0; 32]; 3], 0);
        while at < PARTS.len() * 32 {
            let (place, letter) = (at / 32, at % 32);
            if place % 4 < 3 && (PARTS[place] == b'*' || PARTS[place] as usize % 32 == letter) {
                table[place % 4][letter] |= 1 << (place / 4);
            }
            at += 1;
        }
        table
    };
    let (mut one, mut two) = (0, 0);
    name.iter().chain(b" ").any(|byte| {
        let having = |place: usize| HAVING[place][usize::from(byte % 32)];
        let three = two & having(2);
        (one, two) = (having(0), one & having(1));
        three != 0
    })
}

fn by_words(name: &[u8]) -> Option<Holds> {
    let mut rest = words(name).skip_while(|word| is_variant(word.as_str()));
    let (last, before) = (rest.next()?, rest.next().unwrap_or_default());
    let (last, before) = (last.as_str(), before.as_str());
    let is_variable = !name.iter().any(u8::is_ascii_lowercase);
    let mut holds = Holds::Secret;
    let secret = match last {
        "secret" | "secrets" | "password" | "passwd" | "passphrase" | "creds" | "credential"
        | "mnemonic" | "jwt" | "bearer" | "authorization" | "sshpass" => true,
        // Google's variable names a file.
        "credentials" => !matches!(before, "application" | "with" | "allow"),
        "token" => !is_plain_token(before),
        "key" | "keys" => {
            is_secret_key(before) || is_variable && last == "key" && !is_plain_key(before)
        }
        "pass" | "pwd" | "pw" | "pat" => !matches!(
            before,
            "" | "first"
                | "second"
                | "last"
                | "num"
                | "total"
                | "test"
                | "tests"
                | "all"
                | "old"
                | "must"
                | "should"
                | "proxy"
                | "render"
                | "original"
                | "orig"
                | "current"
        ),
        "auth" => matches!(before, "basic" | "npm" | "config" | "proxy" | "composer" | "rediscli"),
        "cookie" => matches!(before, "session" | "auth" | "erlang"),
        "id" => before == "key" && words(name).any(|word| word.as_str() == "access"),
        "phrase" => matches!(before, "seed" | "recovery" | "secret"),
        "webhook" => !before.is_empty() && is_variable,
        "url" | "uri" | "dsn" | "string" | "str" => {
            holds = Holds::Address;
            last == "dsn" || is_private_address(before)
        }
        _ => {
            [
                "password",
                "secret",
                "apikey",
                "accesskey",
                "secretkey",
                "privatekey",
                "authtoken",
                "apitoken",
                "accesstoken",
            ]
            .iter()
            .any(|ending| last.ends_with(ending))
                || is_variable && !is_about(last) && has_secret_inside(name)
        }
    };
    (secret && !words(name).any(|word| is_public_or_switch(word.as_str()))).then_some(holds)
}

/// `SECRET_SAUCE` and `API_KEY_BILLING` say what they are before they say what for.
fn has_secret_inside(name: &[u8]) -> bool {
    name.starts_with(b"SECRET_") || name.windows(8).any(|part| part == b"API_KEY_")
}

/// A word that only tells one copy of a value from another.
fn is_variant(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        || matches!(
            word,
            "prod"
                | "production"
                | "dev"
                | "staging"
                | "test"
                | "live"
                | "old"
                | "new"
                | "backup"
                | "value"
                | "json"
                | "base"
                | "b"
                | "v"
                | "hex"
                | "pem"
                | "raw"
                | "data"
                | "ro"
                | "rw"
        )
}

/// A last word that makes the value something about a secret.
fn is_about(word: &str) -> bool {
    matches!(
        word,
        "name"
            | "names"
            | "path"
            | "file"
            | "dir"
            | "arn"
            | "ref"
            | "header"
            | "prefix"
            | "length"
            | "len"
            | "size"
            | "count"
            | "type"
            | "version"
            | "enabled"
            | "required"
            | "set"
            | "ttl"
            | "env"
            | "var"
            | "manager"
            | "store"
            | "backend"
            | "provider"
            | "scanning"
            | "mode"
            | "region"
            | "namespace"
            | "helper"
            | "ms"
            | "limit"
            | "pattern"
    )
}

fn is_public_or_switch(word: &str) -> bool {
    matches!(
        word,
        "public"
            | "pub"
            | "publishable"
            | "anon"
            | "has"
            | "is"
            | "use"
            | "enable"
            | "disable"
            | "require"
            | "skip"
            | "show"
            | "hide"
            | "ask"
            | "allow"
            | "no"
            | "max"
            | "min"
            | "num"
    )
}

/// A word before "token" that makes it a cursor or a piece of text.
fn is_plain_token(word: &str) -> bool {
    matches!(
        word,
        "page"
            | "next"
            | "prev"
            | "previous"
            | "continuation"
            | "pagination"
            | "cursor"
            | "sync"
            | "resume"
            | "starting"
            | "forward"
            | "backward"
            | "csrf"
            | "xsrf"
            | "authenticity"
            | "idempotency"
            | "request"
            | "cancel"
            | "cancellation"
            | "progress"
            | "eos"
            | "bos"
            | "pad"
            | "unk"
            | "sep"
            | "cls"
            | "mask"
            | "start"
            | "end"
            | "stop"
            | "first"
            | "last"
            | "current"
            | "per"
            | "design"
    )
}

/// A word before "key" that makes it a credential wherever it appears.
fn is_secret_key(word: &str) -> bool {
    matches!(
        word,
        "api"
            | "secret"
            | "private"
            | "access"
            | "auth"
            | "signing"
            | "encryption"
            | "master"
            | "license"
            | "account"
            | "service"
            | "role"
            | "app"
            | "admin"
            | "deploy"
            | "client"
            | "hmac"
            | "shared"
            | "subscription"
            | "ssh"
    )
}

/// A word before "key" that makes it an index, even in an environment variable.
fn is_plain_key(word: &str) -> bool {
    matches!(
        word,
        "" | "cache"
            | "sort"
            | "primary"
            | "foreign"
            | "partition"
            | "idempotency"
            | "issue"
            | "project"
            | "object"
            | "row"
            | "hash"
            | "range"
            | "routing"
            | "lock"
            | "state"
            | "map"
            | "config"
            | "storage"
            | "registry"
            | "reg"
            | "hot"
            | "meta"
            | "prefix"
            | "leader"
            | "site"
            | "host"
            | "unique"
            | "lookup"
            | "group"
            | "ticket"
            | "gpg"
            | "3"
            | "file"
            | "index"
    )
}

/// A word before "URL" for a kind of address that carries its own credentials.
fn is_private_address(word: &str) -> bool {
    matches!(
        word,
        "database"
            | "db"
            | "postgres"
            | "postgresql"
            | "pg"
            | "mysql"
            | "mariadb"
            | "mongo"
            | "mongodb"
            | "redis"
            | "amqp"
            | "rabbitmq"
            | "broker"
            | "smtp"
            | "webhook"
            | "connection"
            | "conn"
            | "jdbc"
            | "cloudinary"
    )
}

/// Parts of a service's domain where anyone can have a bucket.
const BUCKETS: &[&str] = &[
    "storage.googleapis.com",
    "firebasestorage.googleapis.com",
    "commondatastorage.googleapis.com",
    "storage-upload.googleapis.com",
];

include!(concat!(env!("OUT_DIR"), "/services.rs"));

/// Whether `host` is one of `domains`, or under one.
pub(super) fn is_under(host: &str, domains: &[&str]) -> bool {
    let host = host.trim_end_matches('.').to_ascii_lowercase();
    let mut above = domains.iter().filter_map(|domain| host.strip_suffix(domain));
    above.any(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// The domains of each well-known service that `name` has a word for.
fn domains_in(name: &str) -> impl Iterator<Item = &'static [&'static str]> {
    let of_word = |word: Word| {
        let issued = FORMATS.iter().filter(move |format| {
            format.name.split(' ').next().is_some_and(|it| it.eq_ignore_ascii_case(word.as_str()))
        });
        issued.map(|format| format.hosts).chain([domains_of(word.as_str())])
    };
    words(name.as_bytes()).flat_map(of_word).filter(|domains| !domains.is_empty())
}

pub(crate) fn names_service(name: &str) -> bool {
    domains_in(name).next().is_some()
}

/// Whether the secret variable `name` may go anywhere in a request to `host`.
///
/// The owner of a bucket reads what is sent there, though not the token that signs in.
pub(crate) fn is_own_service(name: &str, host: &str) -> bool {
    signs_in_to(name, host) && !is_under(host, BUCKETS)
}

/// Whether `host` belongs to the service that the secret variable `name` is for.
///
/// A service that is not in the tables is taken to live at its name: `ACME_TOKEN` at `acme.com`.
pub(crate) fn signs_in_to(name: &str, host: &str) -> bool {
    if names_service(name) {
        return domains_in(name).any(|domains| is_under(host, domains));
    }
    let first = words(name.as_bytes()).last().unwrap_or_default();
    let service = first.as_str();
    let is_generic = service.len() < 4
        || is_secret_key(service)
        || is_private_address(service)
        || holds(service.as_bytes()).is_some()
        || super::placeholder::is_stock(service.as_bytes());
    let lives_at = |ending| is_under(host, &[&format!("{service}.{ending}")]);
    !is_generic && ["com", "io", "ai"].into_iter().any(lives_at)
}
