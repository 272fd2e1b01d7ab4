//! Draws where units are going.

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use super::PAPER;

/// A system that draws what is left of every unit's path.
pub fn draw_routes(
    mut gizmos: Gizmos,
    space: TileSpace,
    units: Query<(&Transform, Option<&ChildOf>, &PathCursor)>,
    parents: Query<&GlobalTransform>,
) {
    for (transform, child_of, cursor) in &units {
        // The unit's own `GlobalTransform` is a frame old.
        let parent = child_of.and_then(|child_of| parents.get(child_of.parent()).ok());
        let parent = parent.unwrap_or(&GlobalTransform::IDENTITY);
        let unit = parent.transform_point(transform.translation).xy();
        let mut from = unit;
        for step in cursor.remaining() {
            let Some(to) = space.position_of(step) else {
                break;
            };
            // Gizmos cover sprites, so the line begins outside the unit's.
            let start = from.move_towards(to, (8.0 - from.distance(unit)).max(0.0));
            let alpha = if step.link.is_some() { 0.25 } else { 1.0 };
            if start != to {
                gizmos.line_2d(start, to, PAPER.with_alpha(alpha));
            }
            from = to;
        }
        if !cursor.is_finished() {
            gizmos.circle_2d(from, 3.0, PAPER);
        }
    }
}
