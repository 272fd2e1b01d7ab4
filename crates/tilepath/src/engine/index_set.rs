//! A set of small numbers, such as the indexes of entities, at a bit each.

#[derive(Default)]
pub struct IndexSet {
    words: Vec<u64>,
    /// The words before this one are empty.
    first: usize,
}

impl IndexSet {
    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        let (word, bit) = split(index);
        self.words.get(word).is_some_and(|word| word & bit != 0)
    }

    #[inline]
    pub fn insert(&mut self, index: u32) {
        let (word, bit) = split(index);
        self.insert_bits(word, bit);
    }

    pub fn remove(&mut self, index: u32) {
        let (word, bit) = split(index);
        if let Some(word) = self.words.get_mut(word) {
            *word &= !bit;
        }
    }

    pub fn count(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    /// Takes out the lowest.
    pub fn pop(&mut self) -> Option<u32> {
        let Some(skipped) = self.words[self.first..].iter().position(|&word| word != 0) else {
            *self = Self::default();
            return None;
        };
        self.first += skipped;
        let index = self.first as u32 * u64::BITS + self.words[self.first].trailing_zeros();
        self.remove(index);
        Some(index)
    }

    fn insert_bits(&mut self, word: usize, bits: u64) {
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= bits;
        self.first = self.first.min(word);
    }
}

impl Extend<u32> for IndexSet {
    /// Neighbours are gathered in a register, which is several times as fast as a write for each.
    fn extend<I: IntoIterator<Item = u32>>(&mut self, indexes: I) {
        let indexes = indexes.into_iter().map(split);
        let (word, bits) = indexes.fold((0, 0), |(word, bits), (next, bit)| {
            if next == word {
                return (word, bits | bit);
            }
            self.insert_bits(word, bits);
            (next, bit)
        });
        self.insert_bits(word, bits);
    }
}

#[inline]
fn split(index: u32) -> (usize, u64) {
    ((index / u64::BITS) as usize, 1 << (index % u64::BITS))
}
