//! Pathfinding for `bevy_ecs_tilemap`.
