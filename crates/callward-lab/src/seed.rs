//! The randomness of a run, all of which comes from its seed.

/// A random source that depends on `seed` and on what it is for, and on nothing else.
pub(crate) fn random(seed: u64, purpose: &str, number: u64) -> fastrand::Rng {
    // Each byte goes through the generator, so that near seeds give unrelated streams.
    let bytes = purpose.bytes().chain(number.to_le_bytes());
    fastrand::Rng::with_seed(
        bytes.fold(seed, |state, byte| fastrand::Rng::with_seed(state).u64(..) ^ u64::from(byte)),
    )
}
