//! What the fuzz targets share.

mod mutate;

use std::sync::LazyLock;

use callward_core::{Host, Policy};
pub use mutate::mutate_json;

/// The gate and conversation packs together, with each kind of setting in use.
pub static POLICY: LazyLock<Policy> = LazyLock::new(|| {
    let text = "
version: 1
extends: [balanced, adaptation]
settings:
  trusted_recipients: ['*@corp.example']
  trusted_hosts: ['*.corp.example']
  workspace_roots: [../lib]
  secrets: {values: [canary-5d0c77e1], patterns: ['key-[0-9]{6}'], paths: ['ops/**']}
";
    Policy::from_yaml("fuzz", text).expect("a valid policy")
});

/// A made-up machine. Nothing that is fuzzed is ever run.
pub fn host() -> Host<'static> {
    Host::new("/home/user", "/home/user/project")
}
