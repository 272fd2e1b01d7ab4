//! The component with which a game asks for a path.

use core::time::Duration;
use std::sync::Arc;

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use tilepath::{Algorithm, Cost, Heuristic, Profile, Turns, Work};

use super::goal::Goal;
use super::location::{Location, locations};
use super::shared_spec::SharedSpec;
use super::spec::{Mark, MarkKind, RequestSpec};
use super::state::RequestState;
use super::zone::Zone;
use crate::map::Direction;

/// A standing order for a path. The plugin answers it with a [`PathResult`](crate::PathResult)
/// on the same entity, and plans again when the path is blocked or the unit is moved.
///
/// Inserting an equal request changes nothing, except that it retries one that failed. Inserting
/// a different one removes the old result at once. Removing it stops the unit after its step.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(immutable, map_entities)]
#[require(RequestState)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_tilepath"]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct PathRequest(pub(crate) SharedSpec);

impl PathRequest {
    pub(crate) fn of(spec: RequestSpec) -> Self {
        Self(spec.into())
    }

    pub(crate) fn spec(&self) -> &Arc<RequestSpec> {
        &self.0
    }

    /// A path from the tile under this entity's `Transform`, or else from its `TilePos`.
    pub fn to(goal: impl Into<Goal>) -> Self {
        Self::of(RequestSpec::new(None, vec![goal.into()]))
    }

    /// A path between two places, which needs no unit. It fails if `start` is a wall.
    pub fn between(start: impl Into<Location>, goal: impl Into<Goal>) -> Self {
        Self::starting_at(start).then(goal)
    }

    /// A start with no goal, for [`Pathfinder::range`](crate::Pathfinder::range).
    pub fn starting_at(start: impl Into<Location>) -> Self {
        Self::of(RequestSpec::new(Some(start.into()), Vec::new()))
    }

    /// A path read from the [`FlowField`](crate::FlowField) on `field`, with that field's profile,
    /// and kept cheapest as the field changes.
    pub fn along(field: Entity) -> Self {
        Self::to(Goal::along(field))
    }

    /// A path to the nearest tile of an [`AllowedArea`](crate::AllowedArea). While the request stands, the unit
    /// walks back in whenever the area is painted away from under it.
    pub fn back_into(area: Entity) -> Self {
        Self::to(Goal::anywhere()).keeping_to(area).retried()
    }

    /// Queues another goal. [`Arrived`](crate::Arrived) fires at each.
    #[must_use]
    pub fn then(self, goal: impl Into<Goal>) -> Self {
        self.edited(|order| order.goals.push(goal.into()))
    }

    /// Returns to the first goal after the last, as a patrol.
    #[must_use]
    pub fn looping(self) -> Self {
        self.edited(|order| order.looping = true)
    }

    /// Sets how the unit moves: its directions, size, terrain costs and keys.
    #[must_use]
    pub fn with_profile(self, profile: Profile) -> Self {
        self.edited(|order| order.profile = profile)
    }

    /// Names the map, or any of its layers. Needed only where there are several.
    #[must_use]
    pub fn on_map(self, map: Entity) -> Self {
        self.edited(|order| order.map = Some(map))
    }

    /// Higher priorities are served first; the default is 0. One turn in eight goes to whichever
    /// request has waited longest, so that none starves.
    #[must_use]
    pub fn with_priority(self, priority: i8) -> Self {
        self.edited(|order| order.priority = priority)
    }

    /// Fails rather than give a path that costs more than this.
    #[must_use]
    pub fn with_max_cost(self, cost: Cost) -> Self {
        self.edited(|order| order.max_cost = Some(cost))
    }

    /// Fails rather than do more work than this. A unit of work is about one expanded node.
    #[must_use]
    pub fn with_max_work(self, work: u64) -> Self {
        self.edited(|order| order.max_work = Some(Work(work)))
    }

    /// Treats these places as walls.
    #[must_use]
    pub fn avoiding(self, places: impl IntoIterator<Item = impl Into<Location>>) -> Self {
        self.marking(locations(places), MarkKind::Avoid)
    }

    /// Charges `extra` for entering each of these places.
    #[must_use]
    pub fn paying_extra(
        self,
        places: impl IntoIterator<Item = impl Into<Location>>,
        extra: Cost,
    ) -> Self {
        self.marking(locations(places), MarkKind::Surcharge(extra))
    }

    /// Keeps to an [`AllowedArea`](crate::AllowedArea); with several, to all of them together. The path ends
    /// inside, and never leaves once it is in.
    ///
    /// A unit that starts outside hurries back: each step there costs 10 more, unless it plans in turns.
    #[must_use]
    pub fn keeping_to(self, area: Entity) -> Self {
        self.marking(vec![area.into()], MarkKind::KeepTo)
    }

    /// Crosses these places but never stops on them.
    #[must_use]
    pub fn passing_through(self, places: impl IntoIterator<Item = impl Into<Location>>) -> Self {
        self.marking(locations(places), MarkKind::PassOnly)
    }

    /// A step into the zone ends the move: a path can only end there, unless it is planned
    /// [in turns](Self::in_turns). A unit that starts there may leave.
    #[must_use]
    pub fn halting_in(self, zone: Zone) -> Self {
        self.zoning(zone, MarkKind::Halt)
    }

    /// Charges `extra` for each step out of a tile of the zone.
    #[must_use]
    pub fn paying_to_leave(self, zone: Zone, extra: Cost) -> Self {
        self.zoning(zone, MarkKind::ExitSurcharge(extra))
    }

    /// Takes the fewest turns and, of the paths that do, one that leaves the most points in the last.
    /// [`TilePath::turn_ends`](crate::TilePath::turn_ends) says where each ends.
    ///
    /// A range and a cost limit then count the points that are lost, and none that are overdrawn.
    #[must_use]
    pub fn in_turns(self, turns: Turns) -> Self {
        self.edited(|order| order.turns = Some(turns))
    }

    /// The unit sets out facing this way. Otherwise it faces as its last step left it, or any way if it has
    /// taken none. Its profile must have a [rule for turning](Profile::with_turning_cost).
    #[must_use]
    pub fn facing(self, direction: Direction) -> Self {
        self.edited(|order| order.facing = Some(direction.into()))
    }

    /// The unit must face this way at each goal, which it does by arriving in that direction.
    #[must_use]
    pub fn arriving_facing(self, direction: Direction) -> Self {
        self.edited(|order| order.last_facing = Some(direction.into()))
    }

    /// Straightens the path's waypoints to any angle.
    #[must_use]
    pub fn smoothed(self) -> Self {
        self.edited(|order| order.smoothed = true)
    }

    /// After a failure or a partial path, tries again whenever a map changes.
    #[must_use]
    pub fn retried(self) -> Self {
        self.edited(|order| order.retried = true)
    }

    /// Plans again whenever a map changes, or a layer or an area that it heeds, so that the unit takes new
    /// shortcuts. Implies [`retried`](Self::retried).
    #[must_use]
    pub fn kept_cheapest(self) -> Self {
        self.retried().edited(|order| order.kept_cheapest = true)
    }

    /// Plans again when a tile ahead of the unit gets dearer, by a [`CostLayer`](crate::CostLayer) or by its
    /// terrain. Changes elsewhere cost it no search.
    #[must_use]
    pub fn replanned_if_dearer(self) -> Self {
        self.edited(|order| order.replanned_if_dearer = true)
    }

    /// Reports a blocked start when the unit stands in a wall, instead of walking it out.
    #[must_use]
    pub fn failing_if_built_over(self) -> Self {
        self.edited(|order| order.escapes_walls = false)
    }

    /// Sets the least time between plans while chasing, up to the last step. The default is 250 ms.
    #[must_use]
    pub fn with_chase_interval(self, interval: Duration) -> Self {
        self.edited(|order| order.chase_interval = interval)
    }

    /// Chooses how the search finds successors. The path's cost is the same with each.
    #[must_use]
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        self.edited(|order| order.algorithm = algorithm)
    }

    /// Chooses the search's estimate. One that could overestimate is refused.
    #[must_use]
    pub fn with_heuristic(self, heuristic: Heuristic) -> Self {
        self.edited(|order| order.heuristic = heuristic)
    }

    /// The goals, in the order in which they are visited.
    pub fn goals(&self) -> &[Goal] {
        &self.0.goals
    }

    /// How the unit moves.
    pub fn profile(&self) -> &Profile {
        &self.0.profile
    }

    fn marking(self, places: Vec<Location>, kind: MarkKind) -> Self {
        self.edited(|order| {
            order.marks.push(Mark {
                places,
                kind,
                is_around: false,
            })
        })
    }

    fn zoning(self, Zone { places, is_around }: Zone, kind: MarkKind) -> Self {
        self.edited(|order| {
            order.marks.push(Mark {
                places,
                kind,
                is_around,
            })
        })
    }

    fn edited(mut self, edit: impl FnOnce(&mut RequestSpec)) -> Self {
        edit(self.0.edit());
        self
    }
}

impl MapEntities for PathRequest {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.0.edit().map_entities(mapper);
    }
}
