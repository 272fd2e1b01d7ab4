//! Finds the few changed rows of large tables, about as fast as their ticks can be read.

use bevy::ecs::change_detection::{ContiguousRef, Tick};

/// The ticks that are tested together, without a branch, so that the test is vectorised.
const BLOCK: usize = 1024;

/// The blocks that are read side by side. Each is a page of memory, and the processor fetches ahead
/// in several pages at once, but never from one into the next.
const STREAMS: usize = 4;
const LANES: usize = 16;

/// The change ticks of some rows of one component in one table.
#[derive(Clone, Copy)]
pub(in crate::map) struct TickColumn<'a> {
    table: usize,
    first_row: usize,
    ticks: &'a [Tick],
    last_run: u32,
    this_run: u32,
}

impl<'a> TickColumn<'a> {
    pub(in crate::map) fn of<T>(table: usize, column: &'a ContiguousRef<T>) -> Self {
        Self {
            table,
            first_row: 0,
            ticks: column.changed_ticks_slice(),
            last_run: column.last_run_tick().get(),
            this_run: column.this_run_tick().get(),
        }
    }

    fn pieces(self, rows: usize) -> impl Iterator<Item = Self> {
        let pieces = self.ticks.chunks(rows).enumerate();
        pieces.map(move |(piece, ticks)| Self {
            first_row: self.first_row + piece * rows,
            ticks,
            ..self
        })
    }

    fn period(&self) -> u32 {
        self.this_run.wrapping_sub(self.last_run)
    }

    fn is_new(&self, tick: &Tick) -> bool {
        self.this_run.wrapping_sub(tick.get()) < self.period()
    }

    /// A quicker test than `has_changed` for `STREAMS` whole blocks. It may say yes wrongly.
    fn may_have_changed(&self) -> bool {
        let Ok(blocks) = <&[[Tick; BLOCK]; STREAMS]>::try_from(self.ticks.as_chunks().0) else {
            return true;
        };
        let mut ages = [self.period(); LANES];
        for start in (0..BLOCK / LANES).map(|line| line * LANES) {
            for block in blocks {
                for lane in 0..LANES {
                    ages[lane] |= self.last_run.wrapping_sub(block[start + lane].get());
                }
            }
        }
        ages.into_iter().fold(0, |bits, age| bits | age) >> 31 == 1
    }

    fn has_changed(&self) -> bool {
        let ticks = || self.ticks.iter();
        // The top bit alone is the quicker test, but a tick half the counter's range old sets it too.
        let ages = ticks().fold(self.period(), |bits, tick| {
            bits | self.last_run.wrapping_sub(tick.get())
        });
        ages >> 31 == 1 && ticks().fold(0, |any, tick| any | u32::from(self.is_new(tick))) == 1
    }
}

/// The table and row of each tick that is newer than the system's last run.
///
/// It keeps to one thread, since waiting for a task pool means running the game's tasks meanwhile.
pub(in crate::map) fn changed_rows(columns: &[TickColumn]) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    let groups = columns
        .iter()
        .flat_map(|column| column.pieces(STREAMS * BLOCK));
    let blocks = groups
        .filter(TickColumn::may_have_changed)
        .flat_map(|group| group.pieces(BLOCK));
    for block in blocks.filter(TickColumn::has_changed) {
        let rows = (block.first_row..).zip(block.ticks);
        let changed = rows.filter(|(_, tick)| block.is_new(tick));
        found.extend(changed.map(|(row, _)| (block.table, row)));
    }
    found
}

#[cfg(test)]
mod tests {
    use bevy::ecs::change_detection::MAX_CHANGE_AGE;

    use super::*;

    #[test]
    fn rows_are_changed_when_bevy_says_so_at_any_age_and_across_the_counters_wrap() {
        let mut rng = fastrand::Rng::with_seed(4);
        for (rows, this_run, period) in [
            (5000, 1000, 10),
            (5000, 3, 10),
            (5000, 7, 3 << 30),
            (9 * BLOCK + 9, u32::MAX, 1),
        ] {
            let aged = |age: u32| Tick::new(this_run.wrapping_sub(age));
            let mut ticks = vec![aged(period); rows];
            for age in [0, period - 1, period + 1, 1 << 31, MAX_CHANGE_AGE] {
                ticks[rng.usize(..rows)] = aged(age);
            }
            ticks[rows - 1] = aged(0);
            let column = TickColumn {
                table: 2,
                first_row: 0,
                ticks: &ticks,
                last_run: aged(period).get(),
                this_run,
            };
            let expected = (0..rows).filter(|&row| ticks[row].is_newer_than(aged(period), aged(0)));
            let expected: Vec<_> = expected.map(|row| (2, row)).collect();
            assert_eq!(changed_rows(&[column]), expected);
        }
    }
}
