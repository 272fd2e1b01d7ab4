//! Single moves on prepared views.

use super::maps::Atlas;
use crate::cost::Cost;
use crate::map::{LinkId, Place};
use crate::profile::Profile;
use crate::route::{Path, Step};

impl Atlas {
    /// The cost of one move, by `link` or else to a neighbour; `None` if it is not legal now.
    #[inline]
    pub fn step_cost(
        &self,
        profile: &Profile,
        from: Place,
        to: Place,
        link: Option<LinkId>,
    ) -> Option<Cost> {
        self.store
            .step_cost(self.view(from.map, profile)?, from, to, link)
    }

    /// Each move by link from `place`: where it ends, the link, and its cost.
    pub(crate) fn links_from(&self, place: Place, profile: &Profile) -> impl Iterator<Item = Step> {
        self.view(place.map, profile)
            .into_iter()
            .flat_map(move |view| self.store.link_moves(view, place, true))
    }

    /// Each move by link into `place`: where it starts, the link, and its cost.
    pub(crate) fn links_into(&self, place: Place, profile: &Profile) -> impl Iterator<Item = Step> {
        self.view(place.map, profile)
            .into_iter()
            .flat_map(move |view| self.store.link_moves(view, place, false))
    }

    /// What the rest of `path` costs now, from the step `from_step` and without surcharges;
    /// `None` if it, or a shortcut that smoothing took, is no longer legal. The steps
    /// by which it escapes a wall count as legal.
    pub fn cost_now(&self, path: &Path, profile: &Profile, from_step: usize) -> Option<Cost> {
        self.store.cost_now(path, profile, from_step)
    }
}
