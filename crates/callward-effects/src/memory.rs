//! What earlier calls of a conversation leave behind for later ones.

/// What one call adds to a [`Memory`] if it runs.
#[derive(Clone, Debug, Default)]
pub struct Marks;

/// Fingerprints of secrets seen, and marks on files. It is bounded and holds no secret.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Memory {}

impl Memory {
    /// Notes that the call with these marks ran.
    pub fn absorb(&mut self, _marks: Marks) {}
}
