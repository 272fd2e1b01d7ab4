//! Other people's Tiled maps, against a reading of their XML that shares nothing with the loader.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_tilepath::prelude::*;
use roxmltree::{Document, Node};

use crate::harness::*;
use crate::probe::Probe;

fn number(node: Node, name: &str) -> f32 {
    node.attribute(name)
        .map_or(0.0, |text| text.parse().unwrap())
}

fn pair(node: Node, x: &str, y: &str) -> Vec2 {
    vec2(number(node, x), number(node, y))
}

fn tagged<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.descendants()
        .filter(move |node| node.has_tag_name(tag))
}

/// A layer's gids by column and row, without their flips.
fn gids(layer: Node) -> HashMap<IVec2, u32> {
    let chunks: Vec<_> = tagged(layer, "chunk")
        .map(|chunk| (chunk, number(chunk, "width")))
        .collect();
    let whole = tagged(layer, "data")
        .map(|data| (data, number(layer, "width")))
        .collect();
    let mut gids = HashMap::new();
    for (block, width) in if chunks.is_empty() { whole } else { chunks } {
        let (corner, width) = (pair(block, "x", "y").as_ivec2(), width as i32);
        let numbers = block
            .text()
            .unwrap()
            .split(',')
            .filter_map(|gid| gid.trim().parse::<u32>().ok());
        for (n, gid) in (0..).zip(numbers).filter(|(_, gid)| *gid != 0) {
            gids.insert(corner + ivec2(n % width, n / width), gid & 0x0fff_ffff);
        }
    }
    gids
}

/// The first column and row, and the size. An infinite map is the box round its chunks and (0, 0).
fn extent(map: Node) -> (IVec2, IVec2) {
    let corners = || tagged(map, "chunk").map(|chunk| pair(chunk, "x", "y").as_ivec2());
    match corners().reduce(IVec2::min) {
        Some(first) => (first, corners().fold(IVec2::ZERO, IVec2::max) + 16 - first),
        None => (IVec2::ZERO, pair(map, "width", "height").as_ivec2()),
    }
}

/// The gids that have a collision shape, and those that have a `move_cost`.
fn read_tilesets(map: Node, folder: &Path) -> (HashSet<u32>, HashMap<u32, f32>) {
    let (mut shaped, mut costs) = (HashSet::new(), HashMap::new());
    for tileset in tagged(map, "tileset") {
        let text = tileset
            .attribute("source")
            .map(|source| std::fs::read_to_string(folder.join(source)).unwrap());
        let external = text.as_deref().map(|text| Document::parse(text).unwrap());
        for tile in tagged(
            external.as_ref().map_or(tileset, Document::root_element),
            "tile",
        ) {
            let gid = (number(tileset, "firstgid") + number(tile, "id")) as u32;
            shaped.extend(tagged(tile, "object").map(|_| gid));
            let cost =
                tagged(tile, "property").find(|node| node.attribute("name") == Some("move_cost"));
            costs.extend(cost.map(|cost| (gid, number(cost, "value"))));
        }
    }
    (shaped, costs)
}

/// From the units in which objects are saved to pixels on the editor's screen.
fn projection(map: Node) -> Mat2 {
    let slope = number(map, "tilewidth") / number(map, "tileheight") / 2.0;
    match map.attribute("orientation") {
        Some("isometric") => Mat2::from_cols(vec2(slope, 0.5), vec2(-slope, 0.5)),
        _ => Mat2::IDENTITY,
    }
}

/// A cell's centre on the editor's screen. The loader draws every hex as if its sides were half
/// its length, whatever the file's `hexsidelength`.
fn centre(map: Node, cell: IVec2) -> Vec2 {
    let tile = pair(map, "tilewidth", "tileheight");
    let is_odd = map.attribute("staggerindex") == Some("odd");
    let stagger = |line: i32| f32::from((line & 1 == 1) == is_odd) / 2.0;
    let (x, y) = cell.as_vec2().into();
    match (map.attribute("orientation"), map.attribute("staggeraxis")) {
        (Some("isometric"), _) => projection(map) * (vec2(x, y) + 0.5) * tile.y,
        (Some("hexagonal"), Some("x")) => (vec2(x * 0.75, y + stagger(cell.x)) + 0.5) * tile,
        (Some("hexagonal"), _) => (vec2(x + stagger(cell.y), y * 0.75) + 0.5) * tile,
        _ => (vec2(x, y) + 0.5) * tile,
    }
}

/// Whether an object contains a point of the editor's screen.
fn contains(map: Node, object: Node, point: Vec2) -> bool {
    let unturn = Vec2::from_angle(-number(object, "rotation").to_radians());
    let upright = unturn.rotate(point - projection(map) * pair(object, "x", "y"));
    let size = pair(object, "width", "height");
    // A tile object is not projected. It stands on its position, centred on isometric maps.
    if object.has_attribute("gid") {
        let is_centred = map.attribute("orientation") == Some("isometric");
        let left = if is_centred { -size.x / 2.0 } else { 0.0 };
        return Rect::new(left, -size.y, left + size.x, 0.0).contains(upright);
    }
    let point = projection(map).inverse() * upright;
    match object
        .first_element_child()
        .map(|shape| (shape.tag_name().name(), shape))
    {
        Some(("ellipse", _)) => (point / size - 0.5).length() <= 0.5,
        Some(("polygon", shape)) => {
            let numbers: Vec<f32> = shape
                .attribute("points")
                .unwrap()
                .split([' ', ','])
                .map(|n| n.parse().unwrap())
                .collect();
            let corners: Vec<_> = numbers
                .chunks(2)
                .map(|xy| Vec2::from_slice(xy) - point)
                .collect();
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            sides.map(|(a, b)| a.angle_to(*b)).sum::<f32>().abs() > 3.0
        }
        Some(("point" | "polyline" | "text", _)) => false,
        _ => Rect::from_corners(Vec2::ZERO, size).contains(point),
    }
}

/// How far the loader moves a tilemap, so that the foot of a tall isometric tile is on its cell.
fn lift(app: &App, tilemap: Entity) -> Vec2 {
    let (own, in_world) =
        (app.world().entity(tilemap)).components::<(&Transform, &GlobalTransform)>();
    (own.translation * in_world.scale()).xy()
}

struct Case<'a> {
    app: App,
    map: Entity,
    file: Node<'a, 'a>,
}

impl Case<'_> {
    fn apply(&mut self, nav: TiledNav) -> String {
        self.app.world_mut().entity_mut(self.map).insert(nav);
        finish_loading(&mut self.app, self.map);
        self.app.picture(self.map)
    }

    fn draw(&self, is_wall: impl Fn(IVec2) -> bool) -> String {
        let (first, size) = extent(self.file);
        draw(size.x, size.y, |x, y| {
            if is_wall(first + ivec2(x, y)) {
                '#'
            } else {
                '.'
            }
        })
    }

    fn check_tile_layer(&mut self, layer: Node) {
        let (name, gids) = (layer.attribute("name").unwrap(), gids(layer));
        assert_eq!(
            self.apply(TiledNav::walls(name)),
            self.draw(|cell| gids.contains_key(&cell)),
            "{name}"
        );
        let geometry = self.app.geometry(self.map);
        for tile in all::<TiledTile>(&mut self.app) {
            let (&tile, tilemap) = self
                .app
                .world()
                .entity(tile)
                .components::<(&TilePos, &TilemapId)>();
            if self.app.world().get::<CollisionLayer>(tilemap.0).is_some() {
                let drawn = drawn_at(&self.app, tilemap.0, tile) - lift(&self.app, tilemap.0);
                assert!(
                    geometry.center(tile).distance(drawn) < 0.05,
                    "{name} {tile:?}"
                );
            }
        }
    }

    /// The loader makes an ellipse a polygon, so a centre within two pixels of an outline may go either way.
    fn check_object_layer(&mut self, layer: Node) {
        let name = layer.attribute("name").unwrap();
        let nudged = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|nudge| {
            self.draw(|cell| {
                let point = centre(self.file, cell) + nudge * 2.0;
                tagged(layer, "object").any(|object| contains(self.file, object, point))
            })
        });
        let actual = self.apply(TiledNav::walls(name));
        for (index, symbol) in actual.bytes().enumerate() {
            assert!(
                nudged
                    .iter()
                    .any(|expected| expected.as_bytes()[index] == symbol),
                "{name}\n{actual}\n{}",
                nudged[0]
            );
        }
    }

    /// Steps onto each cell from the one to its left.
    fn check_costs(&mut self, layers: &[HashMap<IVec2, u32>], costs: &HashMap<u32, f32>) {
        self.apply(TiledNav::default().with_costs("move_cost"));
        let (first, size) = extent(self.file);
        for cell in (0..size.y).flat_map(|y| (1..size.x).map(move |x| ivec2(x, y))) {
            let topmost = layers
                .iter()
                .rev()
                .find_map(|gids| costs.get(gids.get(&(first + cell))?));
            let to = TilePos::new(cell.x as u32, (size.y - 1 - cell.y) as u32);
            let request = PathRequest::between(TilePos::new(to.x - 1, to.y), to);
            let path = self.app.ask(|paths| paths.find_path(&request)).unwrap();
            assert_eq!(
                path.cost().as_f64() as f32,
                topmost.copied().unwrap_or(1.0),
                "{cell}"
            );
        }
    }
}

#[test]
#[ignore = "needs TILEPATH_DATA"]
fn every_tiled_map_has_the_grid_that_its_file_describes() {
    let root = corpus("tiled");
    let entries = |folder: &Path| {
        folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let paths: Vec<_> = entries(&root.join("maps"))
        .flat_map(|kind| entries(&kind))
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        println!("{}", path.display());
        let text = std::fs::read_to_string(&path).unwrap();
        let document = Document::parse(&text).unwrap();
        let file = document.root_element();
        let mut app = app_in(&root);
        let asset = app
            .world()
            .resource::<AssetServer>()
            .load(path.strip_prefix(&root).unwrap().to_owned());
        let place = Transform::from_xyz(30.0, -20.0, 0.0).with_scale(Vec3::splat(1.5));
        let map = app
            .world_mut()
            .spawn((TiledMap(asset), TilemapAnchor::Center, place))
            .id();
        let mut case = Case { app, map, file };

        tagged(file, "layer").for_each(|layer| case.check_tile_layer(layer));
        let layers: Vec<_> = tagged(file, "layer").map(gids).collect();
        let (shaped, costs) = read_tilesets(file, path.parent().unwrap());
        let expected = case.draw(|cell| {
            layers
                .iter()
                .filter_map(|gids| gids.get(&cell))
                .any(|gid| shaped.contains(gid))
        });
        assert_eq!(
            case.apply(TiledNav::default().with_collision_shapes()),
            expected
        );
        if !costs.is_empty() {
            case.check_costs(&layers, &costs);
        }
        let named = tagged(file, "objectgroup").filter(|layer| layer.has_attribute("name"));
        named.for_each(|layer| case.check_object_layer(layer));
    }
}
