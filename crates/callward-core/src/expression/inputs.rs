//! Which state fields and facts a condition reads, so that it is evaluated only when one changes.

/// A set of state fields, facts, the time and the event's text. Some share a bit, which costs no more than a needless evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Inputs(u64);

impl Inputs {
    pub(crate) const NONE: Self = Self(0);
    /// Every state field.
    pub(crate) const STATE: Self = Self((1 << 46) - 1);
    pub(crate) const TEXT: Self = Self(1 << 46);
    pub(crate) const TIME: Self = Self(1 << 47);

    pub(crate) fn field(name: &str) -> Self {
        Self(1 << (name.bytes().map(usize::from).sum::<usize>() % 46))
    }

    pub(crate) fn fact(index: usize) -> Self {
        Self(1 << (48 + index % 16))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOrAssign for Inputs {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
