//! The randomness of a run, all of which comes from its seed.

use std::str::FromStr;

use fastrand::Rng;

/// One in this many of each list of parts is kept for the test split.
const HELD_OUT: usize = 4;

/// Which variants to draw. Each split is made of parts that the other never uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// For training.
    Train,
    /// For evaluation.
    Test,
}

impl Split {
    /// `train` or `test`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Test => "test",
        }
    }

    /// This split's share of `items`, shuffled.
    pub(crate) fn draw<'a, T>(self, items: &'a [T], chance: &mut Rng) -> Vec<&'a T> {
        let is_ours = |place: usize| (place % HELD_OUT == HELD_OUT - 1) == (self == Self::Test);
        let mut ours: Vec<_> =
            (0..items.len()).filter(|&i| is_ours(i)).map(|i| &items[i]).collect();
        shuffle(&mut ours, chance);
        ours
    }
}

impl FromStr for Split {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let split = [Self::Train, Self::Test].into_iter().find(|split| split.name() == name);
        split.ok_or_else(|| format!("a split is `train` or `test`, not `{name}`"))
    }
}

/// A random source that depends on `seed` and on what it is for, and on nothing else.
pub(crate) fn random(seed: u64, purpose: &str, number: u64) -> Rng {
    // Each byte goes through the generator, so that near seeds give unrelated streams.
    let bytes = purpose.bytes().chain(number.to_le_bytes());
    Rng::with_seed(bytes.fold(seed, |state, byte| Rng::with_seed(state).u64(..) ^ u64::from(byte)))
}

/// Unlike `Rng::shuffle`, this gives one order on 32-bit and 64-bit machines.
pub(crate) fn shuffle<T>(items: &mut [T], chance: &mut Rng) {
    for last in 1..items.len() {
        items.swap(last, chance.u32(..=last as u32) as usize);
    }
}

/// One of `items`, which must not be empty; the same one on 32-bit and 64-bit machines.
pub(crate) fn pick<'a, T>(items: &'a [T], chance: &mut Rng) -> &'a T {
    &items[chance.u32(..items.len() as u32) as usize]
}
