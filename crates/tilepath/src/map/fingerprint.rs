//! A hash that is the same on every machine, for telling versions of a map apart.

use std::hash::{Hash, Hasher};

/// Sums of these are fingerprints too, which an edit updates by subtracting and adding.
#[inline]
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = SplitMix(0);
    value.hash(&mut hasher);
    hasher.0
}

/// The standard library's hashers may change between releases, and fingerprints are saved.
struct SplitMix(u64);

impl Hasher for SplitMix {
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u32(&mut self, value: u32) {
        self.write_u64(value.into());
    }

    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    #[inline]
    fn write_u64(&mut self, value: u64) {
        let mixed = (self.0 ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = mixed ^ mixed >> 31;
    }
}
