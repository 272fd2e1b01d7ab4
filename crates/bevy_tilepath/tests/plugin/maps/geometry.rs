//! Centres and neighbours, against `bevy_ecs_tilemap`'s own helpers.

use std::collections::BTreeSet;

use bevy_ecs_tilemap::helpers::hex_grid::neighbors::HexNeighbors;
use bevy_ecs_tilemap::helpers::square_grid::neighbors::Neighbors;

use super::*;
use crate::common::MAP_TYPES;

const SIZE: TilemapSize = TilemapSize::new(6, 5);
const GRID: TilemapGridSize = TilemapGridSize::new(30.0, 18.0);
const TILE: TilemapTileSize = TilemapTileSize::new(32.0, 40.0);

const ANCHORS: [TilemapAnchor; 11] = [
    TilemapAnchor::None,
    TilemapAnchor::Center,
    TilemapAnchor::BottomLeft,
    TilemapAnchor::BottomCenter,
    TilemapAnchor::BottomRight,
    TilemapAnchor::CenterLeft,
    TilemapAnchor::CenterRight,
    TilemapAnchor::TopLeft,
    TilemapAnchor::TopCenter,
    TilemapAnchor::TopRight,
    TilemapAnchor::Custom(vec2(0.3, -0.1)),
];

fn all_tiles() -> impl Iterator<Item = TilePos> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| at(x, y)))
}

fn spawn_open(app: &mut App, map_type: TilemapType, extra: impl Bundle) -> Entity {
    let layer = (SIZE, GRID, TILE, map_type, CollisionLayer::default(), extra);
    let layer = app.world_mut().spawn(layer).id();
    app.update();
    layer
}

#[test]
fn centres_and_picks_match_the_tilemaps_for_every_type_and_anchor() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut app = app();
    let outer = Transform::from_xyz(40.0, -7.0, 2.0).with_rotation(Quat::from_rotation_z(0.6));
    let inner = Transform::from_xyz(-5.0, 9.0, 1.0).with_scale(vec3(2.0, -0.5, 0.0));
    let to_world = |local: Vec2| {
        outer
            .transform_point(inner.transform_point(local.extend(0.0)))
            .xy()
    };
    let parent = app.world_mut().spawn(outer).id();
    for (map_type, anchor) in MAP_TYPES
        .into_iter()
        .flat_map(|kind| ANCHORS.map(|anchor| (kind, anchor)))
    {
        let layer = spawn_open(&mut app, map_type, (anchor, inner, ChildOf(parent)));
        let geometry = app.geometry(layer);
        for tile in all_tiles() {
            let centre = tile.center_in_world(&SIZE, &GRID, &TILE, &map_type, &anchor);
            let case = format!("{map_type:?} {anchor:?} {tile:?}");
            assert!(
                geometry.center(tile).distance(to_world(centre)) < 0.01,
                "{case}"
            );
            let near = centre + (vec2(rng.f32(), rng.f32()) - 0.5) * 60.0;
            let picked = TilePos::from_world_pos(&near, &SIZE, &GRID, &TILE, &map_type, &anchor);
            assert_eq!(geometry.tile_at(to_world(near)), picked, "{case}");
            let nearest = geometry.nearest_tile(to_world(near)).unwrap();
            assert!(
                picked.map_or(geometry.contains(nearest), |tile| tile == nearest),
                "{case}"
            );
            assert_eq!(
                geometry.footprint_at(geometry.footprint_center(tile, 2), 2),
                Some(tile)
            );
            for corner in geometry.corners(tile) {
                let just_inside = corner.lerp(geometry.center(tile), 0.02);
                assert_eq!(geometry.tile_at(just_inside), Some(tile), "{case}");
            }
        }
        app.world_mut().despawn(layer);
    }
}

/// The tilemap's staggered helper assumes rows with parity, which is not what it draws, so on
/// isometric maps the neighbours are the tiles drawn one step away.
fn neighbours(tile: TilePos, map_type: TilemapType, corners: bool) -> BTreeSet<TilePos> {
    let centre =
        |tile: TilePos| tile.center_in_world(&SIZE, &GRID, &TILE, &map_type, &TilemapAnchor::None);
    match map_type {
        TilemapType::Square => {
            let around = Neighbors::get_square_neighboring_positions(&tile, &SIZE, corners);
            around.iter().copied().collect()
        }
        TilemapType::Hexagon(layout) => {
            HexNeighbors::get_neighboring_positions(&tile, &SIZE, &layout)
                .iter()
                .copied()
                .collect()
        }
        TilemapType::Isometric(_) => all_tiles()
            .filter(|&other| {
                let apart = ((centre(other) - centre(tile)) / Vec2::from(GRID)).abs();
                apart == Vec2::splat(0.5) || (corners && (apart == Vec2::X || apart == Vec2::Y))
            })
            .collect(),
    }
}

#[test]
fn single_steps_reach_the_tilemaps_neighbours_for_every_type() {
    for map_type in MAP_TYPES {
        let mut app = app();
        let layer = spawn_open(&mut app, map_type, ());
        let geometry = app.geometry(layer);
        let mut shortest = f32::MAX;
        for (profile, corners) in [
            (Profile::four_way(), false),
            (Profile::eight_way().with_corners(Corners::Always), true),
        ] {
            for tile in all_tiles() {
                let request = PathRequest::starting_at(tile).with_profile(profile.clone());
                let range = app
                    .ask(|paths| paths.range(&request, Cost::new(1.5).unwrap()))
                    .unwrap();
                let reached: BTreeSet<_> = range
                    .iter()
                    .map(|(to, _)| to.tile)
                    .filter(|&to| to != tile)
                    .collect();
                assert_eq!(
                    reached,
                    neighbours(tile, map_type, corners),
                    "{map_type:?} {tile:?}"
                );
                assert!(
                    reached
                        .iter()
                        .all(|&to| geometry.direction(tile, to).is_some())
                );
                for to in reached.into_iter().filter(|_| !corners) {
                    shortest = shortest.min(geometry.center(to).distance(geometry.center(tile)));
                }
            }
        }
        assert!(
            (geometry.step_length() - shortest).abs() < 0.01,
            "{map_type:?}"
        );
    }
}

#[test]
fn wild_positions_are_on_no_tile() {
    for map_type in MAP_TYPES {
        let mut app = app();
        let layer = spawn_open(&mut app, map_type, ());
        let geometry = app.geometry(layer);
        for wild in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e12] {
            assert_eq!(geometry.tile_at(vec2(wild, 0.0)), None);
            assert_eq!(geometry.tile_at(vec2(-wild, wild)), None);
        }
        assert_eq!(geometry.nearest_tile(Vec2::NAN), None);
        assert!(geometry.contains(geometry.nearest_tile(vec2(1e12, -1e12)).unwrap()));
        assert!(geometry.center(at(u32::MAX, u32::MAX)).is_finite());
    }
}

#[test]
fn a_map_scaled_to_nothing_is_still_searched_by_tile() {
    let mut app = app();
    let layer = spawn_open(
        &mut app,
        TilemapType::Square,
        Transform::from_scale(Vec3::ZERO),
    );
    assert_eq!(app.geometry(layer).tile_at(Vec2::ZERO), None);
    assert_eq!(app.cost(&four_way(at(0, 0), at(2, 0))), Ok(2.0));
}

#[test]
fn a_click_finds_the_collision_layers_tile_among_layers_of_different_grid_size() {
    let mut app = app();
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
        std::time::Duration::from_millis(100),
    ));
    spawn_layer(&mut app, "##/##", Transform::from_xyz(8.0, 8.0, 0.0));
    let fine = (
        TilemapGridSize::new(8.0, 8.0),
        Transform::from_xyz(4.0, 4.0, 1.0),
    );
    spawn_layer(
        &mut app,
        "..../..../..../....",
        (CollisionLayer::default(), fine),
    );
    let click = vec2(12.0, 4.0);
    let unit = (
        Transform::from_xyz(28.0, 28.0, 3.0),
        PathRequest::to(click),
        PathFollower::new(4.0),
    );
    let unit = app.world_mut().spawn(unit).id();
    (0..30).for_each(|_| app.update());
    assert_eq!(
        app.ask(|paths| paths.tile_at(click)).unwrap().tile,
        at(1, 0)
    );
    assert_eq!(
        app.world().get::<Transform>(unit).unwrap().translation,
        click.extend(3.0)
    );
}
