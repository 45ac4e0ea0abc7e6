//! Finding secrets in text, plain or encoded.

use std::borrow::Cow;
use std::ops::Range;

/// How a secret was recognised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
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
    pub basis: Basis,
}

/// A bounded set of fingerprints of secrets. It never holds a secret.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Fingerprints {}

/// Finds listed values, user patterns and token formats: plain, base64, hex or URL-encoded.
#[derive(Debug, Default)]
pub struct Scanner;

impl Scanner {
    /// A scanner that also knows `values` and the valid regular expressions `patterns`. Cheap to build.
    pub fn new(_values: Vec<String>, _patterns: Vec<String>) -> Self {
        Self
    }

    /// The secrets in `text`, in order.
    pub fn find(&self, _text: &str, _seen: &Fingerprints) -> Vec<Found> {
        Vec::new()
    }

    /// Adds the secrets that a tool result shows to `seen`.
    pub fn learn(&self, _text: &str, _seen: &mut Fingerprints) {}

    /// `text` with each secret replaced.
    pub fn redact<'t>(&self, text: &'t str, _seen: &Fingerprints) -> Cow<'t, str> {
        Cow::Borrowed(text)
    }
}

/// Whether an environment variable of this name holds a secret.
pub fn is_secret_variable(_name: &str) -> bool {
    false
}

/// Whether `host` belongs to the service that the secret variable `name` is for.
pub fn is_own_service(_name: &str, _host: &str) -> bool {
    false
}
