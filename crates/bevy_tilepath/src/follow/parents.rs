//! The spaces in which followers with a parent move.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::follower::PathFollower;
use crate::map::WorldTransforms;

/// From world space to the space of each follower's parent. It is gathered beforehand because the
/// systems that move followers cannot also read other transforms.
#[derive(Resource, Default)]
pub(crate) struct ParentSpaces(EntityHashMap<Affine3A>);

impl ParentSpaces {
    #[inline]
    pub fn of(&self, child_of: Option<&ChildOf>) -> Option<&Affine3A> {
        self.0.get(&child_of?.parent())
    }
}

pub(super) fn gather_parent_spaces(
    children: Query<&ChildOf, With<PathFollower>>,
    transforms: WorldTransforms,
    mut spaces: ResMut<ParentSpaces>,
) {
    spaces.0.clear();
    let mut last = None;
    for parent in children.iter().map(ChildOf::parent) {
        if last.replace(parent) != Some(parent) {
            let space = || transforms.of(parent).inverse();
            spaces.0.entry(parent).or_insert_with(space);
        }
    }
}

/// A translation in world space.
pub(super) fn to_world(transform: &Transform, to_parent: Option<&Affine3A>) -> Vec2 {
    let local = transform.translation;
    to_parent
        .map_or(local, |space| space.inverse().transform_point3(local))
        .truncate()
}
