//! Compiles each profile's view of a map when it is needed.

use bevy::prelude::*;
use tilepath::{Atlas, Profile, Work};

use super::error::PathError;
use crate::budget::Allowance;
use crate::map;

/// Spends the allowance on a view, and returns whether it is ready. What is left of it goes on in
/// the background. In lockstep it is immediate and free, since an immediate question may already
/// have paid for it on one machine.
pub(crate) fn prepare_view(
    atlas: &mut Atlas,
    allowance: &mut Allowance,
    map: Entity,
    profile: &Profile,
) -> Result<bool, PathError> {
    let mut prepare = |work: &mut Work| atlas.prepare(map::map_id(map), profile, work);
    // Nearly always the view is there, and reading the clock would cost more than this.
    let mut outcome = prepare(&mut Work(0));
    if outcome == Ok(false) {
        allowance.compile(|work| {
            outcome = prepare(work);
            outcome != Ok(false)
        });
    }
    outcome.map_err(PathError::of_search)
}
