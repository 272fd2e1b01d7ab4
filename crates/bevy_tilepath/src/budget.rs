//! The one budget that first loads, searches and index building share.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use tilepath::Work;

/// The work between two looks at the clock: about a tenth of a millisecond.
const SLICE: Work = Work(2048);

/// How much the plugin may spend on loading maps, searching and building indexes.
///
/// Edits to a loaded map always apply in full, and their time is taken from the searches'. Some
/// work is done however small the budget.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Resource, Default)]
#[type_path = "bevy_tilepath"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum FrameBudget {
    /// This much time a frame, shared by all the fixed steps in it. The default is 2 ms.
    Time(Duration),
    /// Counted work, so that results and the tick on which they appear are the same on every
    /// machine. Maps load at once, and no indexes are built.
    Lockstep {
        /// Roughly the nodes that may be expanded each time the plugin's schedule runs.
        work: u64,
    },
}

impl Default for FrameBudget {
    fn default() -> Self {
        Self::Time(Duration::from_millis(2))
    }
}

impl FrameBudget {
    /// Whether the budget counts work rather than time.
    pub fn is_lockstep(&self) -> bool {
        matches!(self, Self::Lockstep { .. })
    }
}

/// What is left of the [`FrameBudget`].
#[derive(Resource, Debug, Default)]
pub(crate) struct Allowance {
    time_granted: Duration,
    time_spent: Duration,
    /// `Some` in lockstep.
    work_left: Option<Work>,
}

impl Allowance {
    pub(crate) fn is_lockstep(&self) -> bool {
        self.work_left.is_some()
    }

    pub(crate) fn is_spent(&self) -> bool {
        match self.work_left {
            Some(work) => work.0 == 0,
            None => self.time_left().is_zero(),
        }
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.time_granted.saturating_sub(self.time_spent)
    }

    pub(crate) fn spend_time(&mut self, time: Duration) {
        self.time_spent = self.time_spent.saturating_add(time);
    }

    /// Edits apply in full and searches give way to them, but keep a quarter of the budget.
    pub(crate) fn spend_on_edits(&mut self, time: Duration) {
        self.spend_time(time.min(self.time_left().saturating_sub(self.time_granted / 4)));
    }

    pub(crate) fn work_left(&self) -> Option<Work> {
        self.work_left
    }

    /// Runs `job` until it returns true or the budget is spent, and says whether it finished.
    pub(crate) fn run(&mut self, mut job: impl FnMut(&mut Work) -> bool) -> bool {
        if let Some(work) = &mut self.work_left {
            return job(work);
        }
        loop {
            let start = Instant::now();
            let done = job(&mut { SLICE });
            self.spend_time(start.elapsed());
            if done || self.is_spent() {
                return done;
            }
        }
    }
}

/// Time belongs to the frame, so that catching up on fixed steps does not multiply it.
pub(crate) fn start_frame(mut allowance: ResMut<Allowance>) {
    allowance.time_spent = Duration::ZERO;
}

/// Work belongs to the tick, so that the frame rate has no say in it.
pub(crate) fn start_tick(budget: Res<FrameBudget>, mut allowance: ResMut<Allowance>) {
    (allowance.time_granted, allowance.work_left) = match *budget {
        FrameBudget::Time(time) => (time, None),
        FrameBudget::Lockstep { work } => (Duration::MAX, Some(Work(work.max(1)))),
    };
}
