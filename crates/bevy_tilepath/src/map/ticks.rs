//! Finds the few changed rows of large tables, about as fast as their ticks can be read.

use bevy::ecs::change_detection::{ContiguousRef, Tick};
use bevy::tasks::{ComputeTaskPool, ParallelSlice};

/// The ticks that are tested together, without a branch, so that the test is vectorised.
const BLOCK: usize = 1024;

/// The ticks of one task. With fewer than two tasks' worth, waking a thread costs more than it saves.
const TASK: usize = 256 * BLOCK;

/// The change ticks of some rows of one component in one table.
#[derive(Clone, Copy)]
pub(super) struct TickColumn<'a> {
    table: usize,
    first_row: usize,
    ticks: &'a [Tick],
    last_run: u32,
    this_run: u32,
}

impl<'a> TickColumn<'a> {
    pub(super) fn of<T>(table: usize, column: &'a ContiguousRef<T>) -> Self {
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
pub(super) fn changed_rows(columns: &[TickColumn]) -> impl Iterator<Item = (usize, usize)> + use<> {
    let ticks: usize = columns.iter().map(|column| column.ticks.len()).sum();
    let found = match ComputeTaskPool::try_get().filter(|_| ticks >= 2 * TASK) {
        Some(pool) => {
            let tasks: Vec<_> = columns
                .iter()
                .flat_map(|column| column.pieces(TASK))
                .collect();
            tasks.par_chunk_map(pool, 1, |_, columns| search(columns))
        }
        None => vec![search(columns)],
    };
    found.into_iter().flatten()
}

fn search(columns: &[TickColumn]) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    let blocks = columns.iter().flat_map(|column| column.pieces(BLOCK));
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
    use bevy::tasks::TaskPool;

    use super::*;

    #[test]
    fn rows_are_changed_when_bevy_says_so_at_any_age_and_across_the_counters_wrap() {
        ComputeTaskPool::get_or_init(TaskPool::new);
        let mut rng = fastrand::Rng::with_seed(4);
        for (rows, this_run, period) in [
            (5000, 1000, 10),
            (5000, 3, 10),
            (5000, 7, 3 << 30),
            (2 * TASK + 9, u32::MAX, 1),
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
            assert_eq!(changed_rows(&[column]).collect::<Vec<_>>(), expected);
        }
    }
}
