//! Where entities are now. `GlobalTransform` is the identity on the frame of spawning and stale
//! between fixed steps, so the hierarchy is walked instead.

use std::iter::successors;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;

/// Ends the walk up a hierarchy that a game has made circular.
const MAX_DEPTH: usize = 1024;

/// An entity and then its ancestors.
pub(super) fn lineage(
    entity: Entity,
    parent: impl Fn(Entity) -> Option<Entity>,
) -> impl Iterator<Item = Entity> {
    successors(Some(entity), move |&entity| parent(entity)).take(MAX_DEPTH)
}

/// Where an entity stands, in its own space, if that is not at its origin.
#[derive(Component)]
pub(crate) struct Middle(pub(crate) Vec2);

/// Reads world transforms.
#[derive(SystemParam)]
pub(crate) struct WorldTransforms<'w, 's> {
    nodes: Query<'w, 's, (Option<&'static Transform>, Option<&'static ChildOf>), Allow<Disabled>>,
    middles: Query<'w, 's, &'static Middle, Allow<Disabled>>,
}

impl WorldTransforms<'_, '_> {
    /// A missing `Transform` counts as the identity.
    pub(crate) fn of(&self, entity: Entity) -> Affine3A {
        let node = |entity| self.nodes.get(entity).unwrap_or_default();
        successors(Some(node(entity)), |(_, parent)| {
            Some(node((*parent)?.parent()))
        })
        .take(MAX_DEPTH)
        .filter_map(|(local, _)| Some(local?.compute_affine()))
        .reduce(|below, above| above * below)
        .unwrap_or(Affine3A::IDENTITY)
    }

    /// `None` without a `Transform`.
    pub(crate) fn position(&self, entity: Entity) -> Option<Vec2> {
        let (local, parent) = self.nodes.get(entity).ok()?;
        let local = match self.middles.get(entity) {
            Ok(middle) => local?.transform_point(middle.0.extend(0.0)),
            Err(_) => local?.translation,
        };
        Some(match parent {
            Some(parent) => self.of(parent.parent()).transform_point3(local).truncate(),
            None => local.truncate(),
        })
    }
}
