//! This machine: which policy is in force, whom the user trusts, the disk and git, and callward's files.
//!
//! This crate is internal to callward, and any release may change it. The supported API is
//! `callward-core`.

pub mod disk;
pub mod folders;
pub mod lookup;
mod machine;
mod private;
pub mod trust;
pub mod users_file;

use sha2::{Digest, Sha256};

pub use machine::Machine;

/// The first `bytes` bytes of the SHA-256 of `content`, in hexadecimal.
pub fn digest(content: &[u8], bytes: usize) -> String {
    Sha256::digest(content).iter().take(bytes).map(|byte| format!("{byte:02x}")).collect()
}
