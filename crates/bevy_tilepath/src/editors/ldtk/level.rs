//! Turns a spawned level into a blueprint and collision layers, again after each respawn.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_ldtk::assets::{LdtkExternalLevel, LdtkProjectData};
use bevy_ecs_ldtk::ldtk::{LayerInstance, loaded_level::LoadedLevel};
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::cells::{CellMarker, int_grid};
use super::nav::{LdtkNav, Legend};
use crate::editors::adoption::Adopted;
use crate::map::{Blueprint, CollisionLayer, Fit, MapError, MapGeometry, MapStatus, NavMap, Rule};

/// The map of one level. It is a child of the world, since a hot reload replaces the level's own
/// entity and paths must go on naming their map.
#[derive(Component, Reflect, Clone, Debug)]
#[require(NavMap, Blueprint, Adopted)]
#[reflect(Component)]
#[type_path = "bevy_tilepath"]
pub(super) struct LevelMap {
    pub(super) iid: String,
}

/// What the loader has loaded and spawned.
#[derive(SystemParam)]
pub(super) struct Spawned<'w, 's> {
    projects: Option<Res<'w, Assets<LdtkProject>>>,
    external_levels: Option<Res<'w, Assets<LdtkExternalLevel>>>,
    children: Query<'w, 's, &'static Children>,
    levels: Query<'w, 's, &'static LevelIid>,
    respawning: Query<'w, 's, (), With<Respawn>>,
    tilemaps: Query<'w, 's, (&'static LayerMetadata, &'static TileStorage)>,
    parts: Query<'w, 's, (), With<CollisionLayer>>,
}

impl Spawned<'_, '_> {
    fn children_of(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        self.children.get(parent).into_iter().flatten().copied()
    }

    fn level<'a>(&'a self, project: &'a LdtkProject, iid: &String) -> Option<LoadedLevel<'a>> {
        match project.data() {
            LdtkProjectData::Standalone(project) => project.get_loaded_level_by_iid(iid),
            LdtkProjectData::Parent(project) => {
                project.get_external_level_by_iid(self.external_levels.as_ref()?, iid)
            }
        }
    }

    /// Stacked auto-tiles make several tilemaps of one layer. The first has a tile for each value.
    fn tilemap(&self, level: Entity, layer: &LayerInstance) -> Option<(Entity, &TileStorage)> {
        self.children_of(level).find_map(|child| {
            let (metadata, storage) = self.tilemaps.get(child).ok()?;
            (metadata.layer_def_uid == layer.layer_def_uid).then_some((child, storage))
        })
    }
}

pub(super) fn adopt_levels(
    mut maps: Query<(Entity, &LevelMap, &ChildOf, &mut Blueprint, &mut Adopted)>,
    worlds: Query<(Ref<LdtkNav>, &LdtkProjectHandle)>,
    spawned: Spawned,
    marker: CellMarker,
    mut commands: Commands,
) {
    for (map, LevelMap { iid }, world, mut blueprint, mut adopted) in &mut maps {
        let is_level =
            |child: &Entity| spawned.levels.get(*child).is_ok_and(|own| own.get() == iid);
        let known = blueprint.level.filter(is_level);
        let own = known.or_else(|| spawned.children_of(world.parent()).find(is_level));
        let loaded = worlds.get(world.parent()).ok().and_then(|(nav, handle)| {
            let project = spawned.projects.as_ref()?.get(handle)?;
            let entity = own.filter(|&level| !spawned.respawning.contains(level))?;
            Some((nav, project, entity, spawned.level(project, iid)?))
        });
        let Some((nav, project, entity, level)) = loaded else {
            // A request that names the level waits for it.
            blueprint.set_if_neq(Blueprint {
                level: own,
                ..default()
            });
            adopted.release(&mut commands);
            continue;
        };
        let is_same_level = blueprint.level == Some(entity);
        if is_same_level
            && !nav.is_changed()
            && adopted.is_intact(|layer| spawned.parts.contains(layer))
        {
            continue;
        }

        // `list_levels` keeps no maps for a world whose names are wrong.
        let legends = nav
            .legends(&project.json_data().defs.layers)
            .unwrap_or_default();
        let layers = named_layers(&level, legends);
        let grid = place_grid(&level, &layers, project.json_data().default_grid_size);
        let mut parts = Vec::new();
        for layer in layers.into_iter().filter(|_| grid.is_ok()) {
            let (part, rule) = match spawned.tilemap(entity, layer.instance) {
                Some((tilemap, storage)) => {
                    marker.mark_layer(layer.instance, &layer.legend, storage, &mut commands);
                    commands.entity(tilemap).try_insert(layer.legend);
                    (tilemap, Rule::ByComponent)
                }
                // The game has told the loader not to spawn this layer.
                None => {
                    let cells = int_grid(layer.instance).filter_map(|(tile, value)| {
                        Some((tile.into(), layer.legend.terrain(value)?))
                    });
                    (
                        commands.spawn(ChildOf(entity)).id(),
                        Rule::Painted(cells.collect()),
                    )
                }
            };
            let fit = grid.as_ref().ok().map(|grid| grid.fit(layer.instance));
            let settings = CollisionLayer::new(rule, fit).with_order(layer.order);
            parts.push((part, settings.with_empty(nav.empty)));
        }
        adopted.replace(map, parts, &mut commands);
        blueprint.set_if_neq(Blueprint {
            shape: grid.map(|grid| grid.geometry).map_err(MapStatus::Failed),
            weights: Vec::new(),
            level: Some(entity),
        });
    }
}

struct NamedLayer<'a> {
    instance: &'a LayerInstance,
    legend: Legend,
    order: i32,
}

fn named_layers<'a>(level: &'a LoadedLevel, legends: Vec<(i32, Legend)>) -> Vec<NamedLayer<'a>> {
    let find = |(uid, legend)| {
        // LDtk lists layers from the top down.
        let mut bottom_up = (0..).zip(level.layer_instances().iter().rev());
        let (order, instance) = bottom_up.find(|(_, layer)| layer.layer_def_uid == uid)?;
        Some(NamedLayer {
            instance,
            legend,
            order,
        })
    };
    legends.into_iter().filter_map(find).collect()
}

struct LevelGrid {
    geometry: MapGeometry,
    cell_size: i32,
    origin: IVec2,
}

impl LevelGrid {
    fn fit(&self, layer: &LayerInstance) -> Fit {
        let shift = (offset_of(layer) - self.origin).as_vec2() / self.cell_size as f32;
        Fit {
            size: ivec2(layer.c_wid, layer.c_hei).as_uvec2(),
            shift: shift.round().as_ivec2(),
            scale: layer.grid_size / self.cell_size,
        }
    }
}

/// The coarsest grid that every named layer's divides into, placed as the first of them is.
fn place_grid(
    level: &LoadedLevel,
    layers: &[NamedLayer],
    default_size: i32,
) -> Result<LevelGrid, MapError> {
    let sizes = || layers.iter().map(|layer| layer.instance.grid_size);
    let cell_size = (1..=sizes().min().unwrap_or(default_size))
        .rfind(|cell| sizes().all(|size| size % cell == 0))
        .ok_or(MapError::BadGridSize)?;
    let extents = layers.iter().map(|NamedLayer { instance, .. }| {
        ivec2(instance.c_wid, instance.c_hei).saturating_mul(IVec2::splat(instance.grid_size))
    });
    let extent = extents.fold(ivec2(*level.px_wid(), *level.px_hei()), IVec2::max);
    let size = extent
        .max(IVec2::ZERO)
        .as_uvec2()
        .map(|pixels| pixels.div_ceil(cell_size as u32));
    let cell = Vec2::splat(cell_size as f32);
    let (map_type, anchor) = (TilemapType::Square, TilemapAnchor::None);
    let geometry = MapGeometry::new(size.into(), cell.into(), cell.into(), map_type, anchor)?;
    let origin = layers
        .first()
        .map_or(IVec2::ZERO, |layer| offset_of(layer.instance));
    Ok(LevelGrid {
        geometry: geometry.moved(Affine2::from_translation(origin.as_vec2() + cell / 2.0)),
        cell_size,
        origin,
    })
}

fn offset_of(layer: &LayerInstance) -> IVec2 {
    ivec2(layer.px_total_offset_x, -layer.px_total_offset_y)
}
