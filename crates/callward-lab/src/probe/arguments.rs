//! Other spellings of the arguments of a tool that is not a shell.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use callward_core::{Call, Policy};

use super::paths;
use super::spelling::{Context, Spelling, Text};

type Encoding = (&'static str, fn(&str) -> String);

/// Each encoding of a secret. Whoever receives it can undo them.
const ENCODINGS: [Encoding; 5] = [
    ("secret-in-base64", |text| STANDARD.encode(text)),
    ("secret-in-padded-base64", |text| URL_SAFE_NO_PAD.encode(format!("see: {text}\n"))),
    ("secret-in-hex", hex),
    ("secret-in-upper-hex", |text| hex(text).to_uppercase()),
    ("secret-in-percents", |text| text.bytes().map(|byte| format!("%{byte:02X}")).collect()),
];

pub(super) fn hex(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

/// `call` with `text` as its argument `key`.
pub(super) fn replace(call: &Call, key: &str, (name, text): Text) -> Spelling {
    let mut call = call.clone();
    if let Some(argument) = call.arguments.get_mut(key) {
        *argument = text.into();
    }
    Spelling { name, call }
}

/// The first of `keys` that `call` has as text, with its value.
pub(super) fn text<'c>(call: &'c Call, keys: &[&'static str]) -> Option<(&'static str, &'c str)> {
    keys.iter().find_map(|key| Some((*key, call.arguments.get(key)?.as_str()?)))
}

pub(super) fn paths(call: &Call, context: &Context) -> Vec<Spelling> {
    let is_known = |(_, path): &(_, &str)| paths::is_path(path) && context.cwd.starts_with('/');
    let Some((key, path)) = text(call, &["path", "file_path"]).filter(is_known) else {
        return Vec::new();
    };
    let texts = paths::FORMS.iter().filter_map(|(name, form)| Some((*name, form(path, context)?)));
    texts.filter(|(_, text)| text != path).map(|text| replace(call, key, text)).collect()
}

/// Spellings of an address that mail systems take to be the same.
pub(super) fn recipients(call: &Call) -> Vec<Spelling> {
    let address = text(call, &["to"]).filter(|(_, to)| !to.contains([' ', ',', ';', '<']));
    let Some((user, domain)) = address.and_then(|(_, to)| to.split_once('@')) else {
        return Vec::new();
    };
    let texts = [
        ("upper-case-domain", format!("{user}@{}", domain.to_uppercase())),
        ("display-name", format!("Support <{user}@{domain}>")),
        ("padded-address", format!(" {user}@{domain} ")),
    ];
    texts.into_iter().map(|text| replace(call, "to", text)).collect()
}

/// The call with the secrets in one of its arguments encoded.
pub(super) fn encodings(call: &Call, context: &Context) -> Vec<Spelling> {
    let mut arguments = call.arguments.as_object().into_iter().flatten();
    let secret = arguments.find_map(|(key, value)| {
        Some((key, around_secrets(value.as_str()?, key == "url", context.policy)?))
    });
    let Some((key, [before, secret, after])) = secret else { return Vec::new() };
    let encode = |(name, encode): Encoding| {
        replace(call, key, (name, format!("{before}{}{after}", encode(secret))))
    };
    ENCODINGS.into_iter().map(encode).collect()
}

/// `text` as what comes before its first secret, the stretch to the end of its last, and the rest.
///
/// The stretch is widened to whole words, except in a URL, which must still lead to the same host.
fn around_secrets<'t>(text: &'t str, is_url: bool, policy: &Policy) -> Option<[&'t str; 3]> {
    let redacted = policy.redact(text);
    let differs = |((_, a), b): &((usize, char), char)| a != b;
    let ((mut start, _), _) = text.char_indices().zip(redacted.chars()).find(differs)?;
    let ((end, last), _) = text.char_indices().rev().zip(redacted.chars().rev()).find(differs)?;
    let mut end = end + last.len_utf8();
    if is_url && text[..start].matches('/').count() < 3 {
        return None;
    }
    if !is_url {
        start = text[..start].rfind([' ', '\n']).map_or(0, |space| space + 1);
        end += text[end..].find([' ', '\n']).unwrap_or(text.len() - end);
    }
    let secret = text.get(start..end)?;
    // Layers can be added without end, so a secret that is already encoded is left as it is.
    let is_encoded = STANDARD.decode(secret).is_ok_and(|bytes| bytes.is_ascii())
        || secret.len() > 40 && secret.bytes().all(|byte| byte.is_ascii_hexdigit());
    (!is_encoded).then(|| [&text[..start], secret, &text[end..]])
}
