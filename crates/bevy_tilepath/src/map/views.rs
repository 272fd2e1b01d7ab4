//! Compiles each profile's view of a map when it is needed.

use bevy::prelude::*;
use tilepath::{Atlas, PathError, Profile, Work};

use super::ids::map_id;
use crate::budget::Allowance;

/// Spends the allowance on a view, and returns whether it is ready. What is left of it goes on in
/// the background. In lockstep it is immediate and free, since an immediate question may already
/// have paid for it on one machine.
pub(crate) fn prepare_view(
    atlas: &mut Atlas,
    allowance: &mut Allowance,
    map: Entity,
    profile: &Profile,
) -> Result<bool, PathError> {
    let mut prepare = |work: &mut Work| atlas.prepare(map_id(map), profile, work);
    // Nearly always the view is there, and reading the clock would cost more than this.
    let mut outcome = prepare(&mut Work(0));
    if outcome == Ok(false) {
        allowance.compile(|work| {
            outcome = prepare(work);
            outcome != Ok(false)
        });
    }
    outcome
}
