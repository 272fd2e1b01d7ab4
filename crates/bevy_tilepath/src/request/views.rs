//! Compiles each profile's view of a map when it is needed.

use bevy::prelude::*;
use tilepath::{Atlas, Profile, Work};

use super::error::PathError;
use crate::budget::Allowance;
use crate::map;

/// Spends the allowance on a view, and returns whether it is ready. In lockstep that is immediate
/// and free, since an immediate question may already have paid for it on one machine.
pub(crate) fn prepare_view(
    atlas: &mut Atlas,
    allowance: &mut Allowance,
    map: Entity,
    profile: &Profile,
) -> Result<bool, PathError> {
    let can_spend = !allowance.is_spent();
    prepare(atlas, allowance, map, profile, can_spend)
}

/// As [`prepare_view`], but does one slice even with nothing left, so that no budget starves it.
pub(super) fn insist_on_view(
    atlas: &mut Atlas,
    allowance: &mut Allowance,
    map: Entity,
    profile: &Profile,
) -> Result<bool, PathError> {
    prepare(atlas, allowance, map, profile, true)
}

fn prepare(
    atlas: &mut Atlas,
    allowance: &mut Allowance,
    map: Entity,
    profile: &Profile,
    can_spend: bool,
) -> Result<bool, PathError> {
    let mut prepare = |work: &mut Work| atlas.prepare(map::map_id(map), profile, work);
    // Nearly always the view is there, and reading the clock would cost more than this.
    let mut outcome = prepare(&mut if allowance.is_lockstep() {
        Work::unlimited()
    } else {
        Work(0)
    });
    if outcome == Ok(false) && can_spend {
        allowance.run(|work| {
            outcome = prepare(work);
            outcome != Ok(false)
        });
    }
    outcome.map_err(PathError::of_search)
}
