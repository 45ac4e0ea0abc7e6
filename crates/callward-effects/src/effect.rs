//! One thing that a call does.

/// What sort of thing an effect is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Reads a file.
    Read,
}

impl Kind {
    /// Every kind; at most 64.
    pub const ALL: &[Self] = &[Self::Read];

    /// The name that a policy's `effect` pattern uses.
    pub fn name(self) -> &'static str {
        "read"
    }
}

/// One thing that a call does. Serialised for `check --explain`, displayed as one line.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Effect {
    /// What sort of thing it is.
    #[serde(skip)]
    pub kind: Kind,
    /// The path, host, recipient, variable or resource acted on.
    pub target: String,
    /// The simple command, or the argument, that causes it, as written.
    pub origin: String,
}

impl std::fmt::Display for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind.name(), self.target)
    }
}

/// Something that a policy can read as `effect.NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(u8);

impl Field {
    /// The field called `name`.
    pub fn named(_name: &str) -> Option<Self> {
        todo!()
    }

    /// The names of all fields.
    pub fn names() -> Vec<&'static str> {
        todo!()
    }
}

/// The value of a [`Field`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute<'a> {
    /// A yes or no.
    Flag(bool),
    /// A name or path.
    Text(&'a str),
}

impl Effect {
    /// The value of `field`. Every effect has every field.
    pub fn get(&self, _field: Field) -> Attribute<'_> {
        todo!()
    }
}
