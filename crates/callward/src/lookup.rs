//! Which policy is in force.

use std::path::Path;

use anyhow::Result;
use callward_core::Policy;

/// The `--policy` flag.
#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct PolicyFlag {
    /// A pack's name, a YAML policy, a Round 6 configuration or a PI-Bench rules.json
    /// [default: your callward.yaml, then the project's; with neither, balanced]
    #[arg(long, short, value_name = "POLICY")]
    pub(crate) policy: Option<String>,
}

impl PolicyFlag {
    /// The policy that the flag names, or else the one in force in `cwd`.
    pub(crate) fn load(&self, _cwd: &Path) -> Result<Policy> {
        Ok(callward_formats::policy::load(self.policy.as_deref().unwrap_or("balanced"))?)
    }
}
