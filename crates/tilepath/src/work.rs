//! Effort, counted rather than timed, so that it is the same on every machine.

/// An amount of computing. One unit is about one node expanded by plain A*.
///
/// Whatever can be sliced takes a `&mut Work` and subtracts what it spends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Work(pub u64);

impl Work {
    /// Enough for anything.
    pub const fn unlimited() -> Self {
        Self(u64::MAX)
    }

    /// Whether nothing is left.
    #[inline]
    pub fn is_spent(self) -> bool {
        self.0 == 0
    }

    /// Subtracts `amount`, stopping at zero.
    #[inline]
    pub fn spend(&mut self, amount: u64) {
        self.0 = self.0.saturating_sub(amount);
    }
}
