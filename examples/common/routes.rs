//! Draws where units are going.

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use super::PAPER;

/// A system that draws what is left of every unit's path.
pub fn draw_routes(mut gizmos: Gizmos, space: TileSpace, units: Query<(&Transform, &PathCursor)>) {
    for (transform, cursor) in &units {
        let mut from = transform.translation.xy();
        for step in cursor.remaining() {
            let Some(to) = space.position_of(step) else {
                break;
            };
            gizmos.line_2d(
                from,
                to,
                PAPER.with_alpha(if step.link.is_some() { 0.25 } else { 1.0 }),
            );
            from = to;
        }
        if !cursor.is_finished() {
            gizmos.circle_2d(from, 3.0, PAPER);
        }
    }
}
