//! Whether a rehearsal is played with the policy in front, without it, or both ways.

#[derive(clap::ValueEnum, Clone, Copy)]
pub(crate) enum Enforce {
    Off,
    On,
    Both,
}

impl Enforce {
    /// For each way to play, whether the policy is enforced.
    pub(crate) fn modes(self) -> &'static [bool] {
        match self {
            Self::Off => &[false],
            Self::On => &[true],
            Self::Both => &[false, true],
        }
    }
}

pub(crate) fn mode(enforced: bool) -> &'static str {
    if enforced { "on" } else { "off" }
}
