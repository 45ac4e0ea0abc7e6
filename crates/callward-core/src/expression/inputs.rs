//! Which state fields and facts a condition reads, so that it is evaluated only when one changes.

/// A set of state fields and facts. Some share a bit, which costs no more than a needless evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Inputs(u64);

impl Inputs {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u64::MAX);

    pub(crate) fn field(name: &str) -> Self {
        Self(1 << (name.bytes().map(usize::from).sum::<usize>() % 48))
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
