//! The `--policy` flag.

use std::path::Path;

use anyhow::Result;
use callward_core::Policy;
use callward_formats::policy::Files;
use callward_host::lookup::{Found, find, find_for_agent};

use crate::terminal;

#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct PolicyFlag {
    /// A pack's name, a YAML policy, a Round 6 configuration or a PI-Bench rules.json
    /// [default: your callward.yaml, or else balanced, and then the project's]
    #[arg(long, short, value_name = "POLICY")]
    pub(crate) policy: Option<String>,
}

impl PolicyFlag {
    /// The policy that the flag names, or else the one in force in `cwd`. What it ignores is reported.
    pub(crate) fn load(&self, cwd: &Path) -> Result<Policy> {
        find(self.policy.as_deref(), cwd).map(reported)
    }

    /// The same for an agent, which is held to the system's policy and kept from changing its guard
    /// whatever the flag says.
    pub(crate) fn load_guarded(&self, cwd: &Path) -> Result<Policy> {
        self.find_guarded(cwd).map(reported)
    }

    /// The same, silently.
    pub(crate) fn find_guarded(&self, cwd: &Path) -> Result<Found> {
        let found = find_for_agent(self.policy.as_deref(), cwd)?;
        Ok(Found { policy: found.policy.guarded(&Files)?, ..found })
    }
}

fn reported(Found { policy, notices, .. }: Found) -> Policy {
    notices.iter().for_each(terminal::complain);
    policy.slips().iter().for_each(|slip| terminal::complain(format_args!("warning: {slip}")));
    for ignored in policy.ignored() {
        terminal::complain(format_args!(
            "{ignored} is ignored until you run `callward trust` in this project"
        ));
    }
    policy
}
