//! Turns the crowd's reports into events and new plans.

use bevy::prelude::*;
use tilepath::Report;

use super::advance::Outcome;
use super::blocked::Blocked;
use crate::agent::{InCrowd, PathCursor};
use crate::follow::PathFollower;
use crate::map;
use crate::path::{LinkReached, MapTile, Observed, TileEntered};
use crate::plan::{announce, arrive, replan};

pub(super) fn send_events(
    In(outcome): In<Outcome>,
    observed: Res<Observed>,
    mut commands: Commands,
) {
    let Outcome { units, mut reports } = outcome;
    reports.retain(|(_, report)| observed.tile_entered || !matches!(report, Report::Entered(_)));
    if !reports.is_empty() {
        commands.queue(move |world: &mut World| {
            for (unit, report) in reports {
                pass_on(world, &units, units[unit], report);
            }
        });
    }
}

/// An observer of an earlier report may have despawned the unit, or changed its order.
fn pass_on(world: &mut World, units: &[Entity], entity: Entity, report: Report) {
    let Ok(mut unit) = world.get_entity_mut(entity) else {
        return;
    };
    let path = unit.get::<PathCursor>().map(PathCursor::path);
    let is_partial = path.map(|path| path.is_partial());
    match (report, is_partial) {
        (Report::Entered(place), _) => {
            announce(world, TileEntered::new(entity, MapTile::of(place)))
        }
        (Report::AtLink { link, from, to, .. }, _) => {
            let follower = unit.get_mut::<PathFollower>();
            if let Some(mut follower) = follower.filter(|follower| follower.waits_at_links()) {
                follower.pause();
            }
            announce(
                world,
                LinkReached {
                    entity,
                    link: map::link_entity(link),
                    from: MapTile::of(from),
                    to: MapTile::of(to),
                },
            );
        }
        (Report::Arrived { exactly, .. }, Some(partial)) => {
            arrive(world, entity, partial || !exactly)
        }
        (Report::Blocked { by, avoid, .. }, path) => {
            if let Some(mut in_crowd) = unit
                .get_mut::<InCrowd>()
                .filter(|_| path.is_some() && !avoid.is_empty())
            {
                in_crowd.avoid = avoid.into_iter().map(MapTile::of).collect();
                replan(world, entity);
            }
            announce(
                world,
                Blocked {
                    entity,
                    by: units[by],
                },
            );
        }
        (Report::Lost, Some(_)) => replan(world, entity),
        _ => {}
    }
}
