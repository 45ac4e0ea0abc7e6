//! Who may use the service.

use std::env::{self, VarError};
use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use axum::http::header::{AUTHORIZATION, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use sha2::{Digest, Sha256};

use super::request::{Refusal, require_loopback_host};

const VARIABLE: &str = "CALLWARD_TOKEN";
const SHORTEST: usize = 16;
const LONGEST: usize = 4096;

/// The bearer token, as its digest: comparing digests reveals neither its length nor a prefix.
pub(crate) struct BearerToken([u8; 32]);

impl BearerToken {
    /// The token in `file`, or else in the environment.
    pub(crate) fn find(file: Option<&Path>) -> Result<Option<Self>> {
        let (text, place) = match (file, env::var(VARIABLE)) {
            (Some(file), _) => (
                callward_formats::input::read_text(file, 2 * LONGEST as u64)?,
                file.display().to_string(),
            ),
            (None, Ok(text)) => (text, VARIABLE.to_owned()),
            (None, Err(VarError::NotPresent)) => return Ok(None),
            (None, Err(VarError::NotUnicode(_))) => bail!("{VARIABLE} is not UTF-8"),
        };
        let text = text.trim();
        ensure!(
            (SHORTEST..=LONGEST).contains(&text.len())
                && text.bytes().all(|byte| byte.is_ascii_graphic()),
            "the token in {place} must be {SHORTEST} to {LONGEST} printable ASCII characters \
             without spaces; `openssl rand -hex 32` makes one"
        );
        Ok(Some(Self::of(text)))
    }

    fn of(text: &str) -> Self {
        Self(Sha256::digest(text).into())
    }

    fn is_in(&self, headers: &HeaderMap) -> bool {
        let offered = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        match offered.and_then(|value| value.split_once(' ')) {
            Some((scheme, offered)) if scheme.eq_ignore_ascii_case("bearer") => {
                let pairs = self.0.iter().zip(Self::of(offered.trim()).0);
                pairs.fold(0, |differs, (ours, theirs)| black_box(differs | (ours ^ theirs))) == 0
            }
            _ => false,
        }
    }
}

/// Refuses a request from a web page, and one without the token unless its route `is_open`.
pub(super) fn admit(
    headers: &HeaderMap,
    token: Option<&BearerToken>,
    is_open: bool,
) -> Result<(), Refusal> {
    // `none` is an address that the user typed.
    let site = headers.get("sec-fetch-site");
    if headers.contains_key(ORIGIN) || site.is_some_and(|site| site != "none") {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "requests from web pages are refused"));
    }
    match token {
        None => require_loopback_host(headers),
        Some(token) if is_open || token.is_in(headers) => Ok(()),
        Some(_) => {
            let cause = "send the service's token as `Authorization: Bearer TOKEN`";
            Err(Refusal::new(StatusCode::UNAUTHORIZED, cause))
        }
    }
}
