//! What links mean for a unit.

use bevy::prelude::*;
use tilepath::Atlas;

use crate::map;
use crate::path::PathStep;

/// The link by which a step is taken, unless it is a seam, which is walked like any other step.
pub(crate) fn jump(atlas: &Atlas, step: &PathStep) -> Option<Entity> {
    step.link.filter(|&link| is_jump(atlas, link))
}

pub(crate) fn is_jump(atlas: &Atlas, link: Entity) -> bool {
    let link = atlas.link(map::link_id(link));
    !link.is_some_and(|link| link.is_seam())
}

/// Whether a link joins this map to another.
pub(crate) fn is_linked(atlas: &Atlas, map: Entity) -> bool {
    let id = map::map_id(map);
    atlas
        .links()
        .any(|(_, link)| (link.entrance().map == id) != (link.exit().map == id))
}
