//! Encrypting what is stored of a conversation, so that rules read real values and no file shows one.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use sha2::{Digest, Sha256};

use crate::private;

/// How a sealed line begins: the version of the store's format.
const PREFIX: &str = "2 ";
/// Holds the key, for those who would keep it off the disk.
const VARIABLE: &str = "CALLWARD_STATE_KEY";
const FILE: &str = "key";
/// The shortest key, in bytes.
const SHORTEST: usize = 32;

/// The key of a whole store: the variable, or else a file that is made on first use.
pub(super) fn store_key(state: &Path) -> Result<Vec<u8>> {
    if let Some(key) = key_in_environment()? {
        return Ok(key);
    }
    let file = state.join(FILE);
    let key = match fs::read(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => create(state, &file),
        read => read.map_err(Into::into),
    };
    long_enough(key.with_context(|| format!("cannot use {}", file.display()))?, file.display())
}

/// The key in `CALLWARD_STATE_KEY`, if that is set.
pub fn key_in_environment() -> Result<Option<Vec<u8>>> {
    env::var_os(VARIABLE).map(|key| long_enough(key.into_encoded_bytes(), VARIABLE)).transpose()
}

fn long_enough(key: Vec<u8>, place: impl Display) -> Result<Vec<u8>> {
    ensure!(key.len() >= SHORTEST, "the key in {place} must have at least {SHORTEST} bytes");
    Ok(key)
}

/// Of several processes that race to make the file, all get the key of the first.
fn create(state: &Path, file: &Path) -> Result<Vec<u8>> {
    private::create_folder(state)?;
    let mut draft = tempfile::NamedTempFile::new_in(state)?;
    draft.write_all(BASE64_STANDARD.encode(random::<32>()?).as_bytes())?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(file) {
        Err(refusal) if refusal.error.kind() != ErrorKind::AlreadyExists => {
            Err(refusal.error.into())
        }
        _ => Ok(fs::read(file)?),
    }
}

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    Ok(bytes)
}

/// One conversation's key. Each has its own, so that random nonces do not repeat under any.
pub struct Seal(LessSafeKey);

impl Seal {
    /// The key of the conversation that is stored under `name`.
    pub fn new(store_key: &[u8], name: &str) -> Result<Self> {
        let key = Sha256::new().chain_update(store_key).chain_update([0]).chain_update(name);
        let key = UnboundKey::new(&CHACHA20_POLY1305, &key.finalize());
        Ok(Self(LessSafeKey::new(key.map_err(|_| anyhow!("cannot make a key"))?)))
    }

    /// Encrypts `content`, as one line of text.
    pub fn close(&self, mut content: Vec<u8>) -> Result<String> {
        let nonce = random::<NONCE_LEN>()?;
        self.0
            .seal_in_place_append_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::empty(),
                &mut content,
            )
            .map_err(|_| anyhow!("cannot encrypt"))?;
        content.extend(nonce);
        let mut line = PREFIX.to_owned();
        BASE64_STANDARD.encode_string(content, &mut line);
        Ok(line)
    }

    /// The content of such a line.
    pub fn open(&self, line: &[u8]) -> Result<Vec<u8>> {
        let Some(text) = line.strip_prefix(PREFIX.as_bytes()) else {
            bail!("it is damaged, or a newer callward wrote it");
        };
        let opened = || {
            let mut content = BASE64_STANDARD.decode(text).ok()?;
            let (sealed, nonce) = content.split_last_chunk_mut::<NONCE_LEN>()?;
            let nonce = Nonce::assume_unique_for_key(*nonce);
            let length = self.0.open_in_place(nonce, Aad::empty(), sealed).ok()?.len();
            content.truncate(length);
            Some(content)
        };
        opened().context("it is damaged, or was encrypted with another key")
    }
}
