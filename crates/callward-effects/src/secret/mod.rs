//! Finding secrets in text, plain or encoded.
//!
//! This runs on every call, result and logged line, so nothing is built ahead of need and every
//! pass is linear in the text.

mod assignment;
mod colour;
mod encoding;
mod fingerprint;
mod format;
mod name;
mod placeholder;
pub(crate) mod runs;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem::Finder;
use regex_automata::meta::Regex;

use crate::text::compile_regex;

pub use fingerprint::Fingerprints;
pub use name::is_secret_variable;
pub(crate) use name::{is_own_service, names_service, signs_in_to};

/// What takes a secret's place.
pub const REDACTED: &str = "[redacted]";
/// How many layers of encoding are undone.
const LAYERS: usize = 3;

/// How a secret was recognised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// It is the listed value with this index.
    Listed(usize),
    /// It matches one of the user's patterns.
    Pattern,
    /// It has a well-known token format.
    Format {
        /// The format, such as "GitHub token".
        name: &'static str,
        /// The domains of the service that issues it.
        hosts: &'static [&'static str],
    },
    /// An earlier tool result showed it.
    Seen,
}

/// One secret in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// The bytes that hold it, in whatever encoding.
    pub span: Range<usize>,
    /// How it was recognised.
    pub(crate) basis: Basis,
}

impl Found {
    /// Whether `host` issued this token, or is the host of the URL in `text` that holds this password.
    pub(crate) fn is_for(&self, text: &str, host: &str) -> bool {
        match self.basis {
            Basis::Format { name: format::URL_PASSWORD, .. } => {
                let address = text.get(self.span.end..).and_then(|rest| rest.strip_prefix('@'));
                let ends_host = |c: char| !c.is_alphanumeric() && !"-._".contains(c);
                address
                    .and_then(|a| a.split(ends_host).next())
                    .is_some_and(|own| own.eq_ignore_ascii_case(host))
            }
            Basis::Format { hosts, .. } => name::is_under(host, hosts),
            _ => false,
        }
    }
}

/// Finds listed values, user patterns and token formats: plain, base64, hex or URL-encoded.
#[derive(Debug, Default)]
pub struct Scanner {
    values: Vec<Finder<'static>>,
    patterns: Vec<(String, OnceLock<Option<Regex>>)>,
    /// Whether a listed value goes beyond ASCII, which makes more base64 worth decoding.
    wide: bool,
}

impl Scanner {
    /// A scanner that also knows `values` and the valid regular expressions `patterns`. Cheap to build.
    pub(crate) fn new(values: Vec<String>, patterns: Vec<String>) -> Self {
        Self {
            wide: values.iter().any(|value| !value.is_ascii()),
            values: values.into_iter().map(|value| Finder::new(&value).into_owned()).collect(),
            patterns: patterns.into_iter().map(|pattern| (pattern, OnceLock::new())).collect(),
        }
    }

    /// The secrets in `text`, in order. One that has several bases is given under the first of them.
    pub fn find(&self, text: &str, seen: &Fingerprints) -> Vec<Found> {
        let mut found = Vec::new();
        self.search(text.as_bytes(), seen, LAYERS, &mut found);
        for Found { span, .. } in &mut found {
            *span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        }
        found.sort_by_key(|secret| (secret.span.start, secret.span.end));
        // Two listed values in one place may be allowed to go to different hosts.
        found.dedup_by(|later, first| {
            later.span == first.span
                && (later.basis == first.basis || !matches!(later.basis, Basis::Listed(_)))
        });
        found
    }

    fn search(&self, text: &[u8], seen: &Fingerprints, layers: usize, found: &mut Vec<Found>) {
        for (index, value) in self.values.iter().enumerate() {
            let length = value.needle().len();
            if length > 0 {
                let listed = |at| Found { span: at..at + length, basis: Basis::Listed(index) };
                found.extend(value.find_iter(text).map(listed));
            }
        }
        for (source, regex) in &self.patterns {
            if let Some(regex) = regex.get_or_init(|| compile_regex(source).ok()) {
                let matches = regex.find_iter(text).filter(|place| !place.is_empty());
                found.extend(
                    matches.map(|place| Found { span: place.range(), basis: Basis::Pattern }),
                );
            }
        }
        format::find(text, found);
        seen.find(text, |span| found.push(Found { span, basis: Basis::Seen }));
        if layers > 0 {
            encoding::decode(text, self.wide, &mut |decoded| {
                let known = found.len();
                self.search(&decoded.bytes, seen, layers - 1, found);
                for secret in &mut found[known..] {
                    secret.span = decoded.origin(secret.span.clone());
                }
            });
        }
    }

    /// Adds the secrets that a tool result shows to `seen`.
    pub(crate) fn learn(&self, text: &str, seen: &mut Fingerprints) {
        let text = &*colour::removed(text.as_bytes());
        let mut found = Vec::new();
        format::find(text, &mut found);
        for Found { span, basis } in found {
            let secret = &text[span];
            match basis {
                Basis::Format { name: format::PRIVATE_KEY, .. } => {
                    format::key_lines(secret).for_each(|line| seen.insert(line));
                }
                // A plain word would be found again all over ordinary text.
                Basis::Format { name: format::URL_PASSWORD, .. }
                    if secret.iter().all(u8::is_ascii_lowercase) => {}
                _ => seen.insert(secret),
            }
        }
        for assignment in assignment::assignments(text).filter(|assignment| assignment.is_real()) {
            seen.insert(&text[assignment.value]);
        }
    }

    /// `text` with each secret replaced, and each value that is only labelled as one.
    pub fn redact<'t>(&self, text: &'t str, seen: &Fingerprints) -> Cow<'t, str> {
        let bytes = text.as_bytes();
        let mut spans: Vec<_> = self.find(text, seen).into_iter().map(|found| found.span).collect();
        spans.extend(assignment::assignments(bytes).filter(|a| !a.is_code()).map(|a| a.value));
        spans.extend(assignment::flag_values(bytes));
        spans.extend(assignment::spaced_values(bytes));
        spans.extend(
            format::url_passwords(bytes)
                .filter(|span| !placeholder::is_reference(&bytes[span.clone()])),
        );
        if spans.is_empty() {
            return Cow::Borrowed(text);
        }
        spans.sort_by_key(|span| span.start);
        let mut redacted = String::with_capacity(text.len());
        let mut done = 0;
        for span in spans {
            if span.start >= done {
                redacted.push_str(&text[done..span.start]);
                redacted.push_str(REDACTED);
            }
            done = done.max(span.end);
        }
        redacted.push_str(&text[done..]);
        Cow::Owned(redacted)
    }
}
