//! Joins levels that are drawn side by side, with a link for each pair of facing cells.

use bevy::prelude::*;
use bevy_ecs_ldtk::assets::LevelMetadataAccessor;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::level::LevelMap;
use crate::map::{Blueprint, MapGeometry, NavLink};

/// Marks the links made here. Each is a child of the map to its west or south.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_tilepath"]
pub(super) struct Seam;

/// Where a level was when it was last spawned. Its seams stay while it respawns.
#[derive(Component, Clone, Copy, PartialEq)]
pub(super) struct Berth {
    world: Entity,
    depth: i32,
    /// In the world entity's space.
    geometry: MapGeometry,
}

impl Berth {
    fn may_touch(&self, other: &Self) -> bool {
        (self.world, self.depth) == (other.world, other.depth)
            && !self.reach().intersect(other.reach()).is_empty()
    }

    /// A box round the level and the cells next to it.
    fn reach(&self) -> Rect {
        let far = Vec2::from(self.geometry.size());
        let corners = [Vec2::NEG_ONE, far.with_x(-1.0), far.with_y(-1.0), far];
        let to_world = self.geometry.lattice_to_world();
        corners.into_iter().fold(Rect::EMPTY, |reach, corner| {
            reach.union_point(to_world.transform_point2(corner))
        })
    }
}

pub(super) fn join_levels(
    maps: Query<(Entity, &LevelMap, &ChildOf, &Blueprint, Option<&Berth>)>,
    (children, seams): (Query<&Children>, Query<&NavLink, With<Seam>>),
    (transforms, handles): (Query<&Transform>, Query<&LdtkProjectHandle>),
    projects: Option<Res<Assets<LdtkProject>>>,
    mut last_count: Local<usize>,
    mut commands: Commands,
) {
    let mut berths = Vec::new();
    let mut any_moved = false;
    for (map, level, world, blueprint, last) in &maps {
        let last = last.copied();
        let now = blueprint.level.and_then(|entity| {
            let project = projects.as_ref()?.get(handles.get(world.parent()).ok()?)?;
            let transform = transforms.get(entity).ok()?.compute_affine();
            Some(Berth {
                world: world.parent(),
                depth: project.get_raw_level_by_iid(&level.iid)?.world_depth,
                geometry: blueprint.shape.as_ref().ok()?.transformed(transform),
            })
        });
        if let Some(now) = now.filter(|_| now != last) {
            commands.entity(map).try_insert(now);
            any_moved = true;
        }
        berths.extend(now.or(last).map(|berth| (map, berth)));
    }
    if std::mem::replace(&mut *last_count, berths.len()) == berths.len() && !any_moved {
        return;
    }

    for &(map, berth) in &berths {
        let peers = (berths.iter()).filter(|(other, peer)| *other != map && berth.may_touch(peer));
        let mut wanted: Vec<_> = peers
            .flat_map(|&(other, peer)| {
                facing_cells(berth.geometry, peer.geometry)
                    .map(move |(from, to)| NavLink::seam(from, to).between_maps(map, other))
            })
            .collect();
        for &child in children.get(map).into_iter().flatten() {
            let Ok(seam) = seams.get(child) else { continue };
            match wanted.iter().position(|link| link == seam) {
                Some(index) => drop(wanted.remove(index)),
                None => commands.entity(child).try_despawn(),
            }
        }
        for link in wanted {
            commands.spawn((link, Seam, ChildOf(map)));
        }
    }
}

/// The cells on `map`'s east and north borders that face `other`'s west and south borders.
/// Levels that overlap, as they do at the origin by default, have none.
fn facing_cells(map: MapGeometry, other: MapGeometry) -> impl Iterator<Item = (TilePos, TilePos)> {
    let size = UVec2::from(map.size());
    let east = (0..size.y).map(move |y| (uvec2(size.x - 1, y), UVec2::X));
    let north = (0..size.x).map(move |x| (uvec2(x, size.y - 1), UVec2::Y));
    east.chain(north).filter_map(move |(cell, step)| {
        let beyond = other.tile_at(map.center((cell + step).into()))?;
        (UVec2::from(beyond).dot(step) == 0).then_some((cell.into(), beyond))
    })
}
