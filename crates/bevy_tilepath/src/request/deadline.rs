//! Sliced work against the clock.

use core::time::Duration;

use bevy::platform::time::Instant;
use tilepath::Work;

/// The work between two looks at the clock: some tens of microseconds.
pub(super) const SLICE: Work = Work(512);

/// A budget may be `Duration::MAX`, which no `Instant` can hold.
pub(super) fn after(start: Instant, time: Duration) -> Instant {
    const LONGEST: Duration = Duration::from_secs(3600);
    start + time.min(LONGEST)
}

/// Calls `step` with one slice after another, until it returns true or the deadline has passed.
pub(super) fn run_until(deadline: Instant, mut step: impl FnMut(&mut Work) -> bool) -> bool {
    loop {
        if step(&mut { SLICE }) {
            return true;
        }
        if Instant::now() >= deadline {
            return false;
        }
    }
}
