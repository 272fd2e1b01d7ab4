//! The sprite sheets in `assets/`, and tilemaps made of them.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

/// Pictures in `tiles.png`: 16 by 16 pixels each, eight to a row.
#[expect(missing_docs, reason = "each name says what the picture shows")]
pub mod tile {
    pub const GRASS: u32 = 0;
    pub const TUFTS: u32 = 1;
    pub const FLOWERS: u32 = 2;
    pub const ROAD: u32 = 3;
    pub const SWAMP: u32 = 4;
    pub const WATER: u32 = 5;
    pub const FLOOR: u32 = 6;
    pub const BRIDGE: u32 = 7;
    pub const WALL: u32 = 8;
    pub const TREE: u32 = 9;
    pub const ROCK: u32 = 10;
    pub const CRATE: u32 = 11;
    pub const DOOR: u32 = 12;
    pub const DOORWAY: u32 = 13;
    pub const STAIRS: u32 = 14;
    pub const TOWER: u32 = 15;
    pub const CAVE: u32 = 16;
    pub const KEEP: u32 = 17;
    pub const FLAG: u32 = 18;
    pub const CHEST: u32 = 19;
    pub const SAND: u32 = 20;
    pub const WALL_TOP: u32 = 21;
    pub const WHITE: u32 = 22;
    pub const BRACKETS: u32 = 23;

    /// Grass that varies from cell to cell, the same on every run.
    pub fn meadow(position: super::TilePos) -> u32 {
        match fastrand::Rng::with_seed(u64::from(position.x) << 32 | u64::from(position.y)).u8(..20)
        {
            0 => FLOWERS,
            1..=4 => TUFTS,
            _ => GRASS,
        }
    }
}

/// Pictures in `units.png`. The second row has each one in mid-stride.
#[expect(missing_docs, reason = "each name says what the picture shows")]
pub mod unit {
    pub const KNIGHT: u32 = 0;
    pub const MAGE: u32 = 1;
    pub const RANGER: u32 = 2;
    pub const GUARD: u32 = 3;
    pub const SLIME: u32 = 4;
    pub const SKELETON: u32 = 5;
    pub const OGRE: u32 = 6;
    pub const GOBLIN: u32 = 7;
}

const COLUMNS: u32 = 8;

/// The loaded sheets.
#[derive(Resource)]
pub struct Art {
    tiles: Handle<Image>,
    units: Handle<Image>,
    layout: Handle<TextureAtlasLayout>,
    unit_layout: Handle<TextureAtlasLayout>,
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let assets = world.resource::<AssetServer>();
        let rows = |rows| {
            assets.add(TextureAtlasLayout::from_grid(
                UVec2::splat(16),
                COLUMNS,
                rows,
                None,
                None,
            ))
        };
        Self {
            tiles: assets.load("tiles.png"),
            units: assets.load("units.png"),
            layout: rows(3),
            unit_layout: rows(2),
        }
    }
}

impl Art {
    /// A sprite of a [`tile`].
    pub fn prop(&self, picture: u32) -> Sprite {
        sprite(&self.tiles, &self.layout, picture)
    }

    /// A sprite of a [`unit`](mod@unit).
    pub fn figure(&self, picture: u32) -> Sprite {
        sprite(&self.units, &self.unit_layout, picture)
    }

    /// A [`figure`](Self::figure) that strides and faces the way it moves.
    pub fn unit(&self, picture: u32) -> impl Bundle + use<> {
        (self.figure(picture), Stride::default())
    }

    /// An empty square tilemap, centred on the origin at height `z`.
    pub fn tilemap(&self, size: TilemapSize, z: f32) -> TilemapBundle {
        let tile_size = TilemapTileSize::new(16.0, 16.0);
        TilemapBundle {
            size,
            tile_size,
            grid_size: tile_size.into(),
            storage: TileStorage::empty(size),
            texture: TilemapTexture::Single(self.tiles.clone()),
            anchor: TilemapAnchor::Center,
            transform: Transform::from_xyz(0.0, 0.0, z),
            ..default()
        }
    }
}

fn sprite(image: &Handle<Image>, layout: &Handle<TextureAtlasLayout>, picture: u32) -> Sprite {
    let atlas = TextureAtlas::from(layout.clone()).with_index(picture as usize);
    Sprite::from_atlas_image(image.clone(), atlas)
}

/// Spawns `tilemap` with a tile wherever `picture` gives one.
pub fn spawn_layer(
    commands: &mut Commands,
    mut tilemap: TilemapBundle,
    mut picture: impl FnMut(TilePos) -> Option<u32>,
) -> Entity {
    let layer = commands.spawn_empty().id();
    for position in cells(tilemap.size) {
        if let Some(index) = picture(position) {
            let tile = commands.spawn(tile_of(layer, position, index)).id();
            tilemap.storage.set(&position, tile);
        }
    }
    commands.entity(layer).insert(tilemap).id()
}

/// One tile of `layer`.
pub fn tile_of(layer: Entity, position: TilePos, picture: u32) -> TileBundle {
    TileBundle {
        position,
        tilemap_id: TilemapId(layer),
        texture_index: TileTextureIndex(picture),
        ..default()
    }
}

/// Every cell of a map, row by row.
pub fn cells(size: TilemapSize) -> impl Iterator<Item = TilePos> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| TilePos::new(x, y)))
}

/// The centre of a cell of an [`Art::tilemap`], at height `z`.
pub fn centre(size: TilemapSize, position: TilePos, z: f32) -> Transform {
    let from_middle = Vec2::from(position) - (Vec2::from(size) - 1.0) / 2.0;
    Transform::from_translation((from_middle * 16.0).extend(z))
}

/// The centre of a cell of a tilemap of any type, in the world.
pub fn centre_on(map: &TilemapBundle, position: TilePos) -> Vec3 {
    let local = position.center_in_world(
        &map.size,
        &map.grid_size,
        &map.tile_size,
        &map.map_type,
        &map.anchor,
    );
    map.transform.transform_point(local.extend(0.0))
}

/// A map drawn in characters, top row first.
#[derive(Clone, Copy)]
pub struct Plan(pub &'static [&'static str]);

impl Plan {
    /// Its size in tiles.
    pub const fn size(self) -> TilemapSize {
        TilemapSize {
            x: self.0[0].len() as u32,
            y: self.0.len() as u32,
        }
    }

    /// The character at a tile. Tilemaps count y from the bottom.
    pub fn at(self, position: TilePos) -> char {
        self.0[self.0.len() - 1 - position.y as usize].as_bytes()[position.x as usize].into()
    }

    /// The picture for a `#`: a wall shows its face only where no other stands in front of it.
    pub fn wall(self, TilePos { x, y }: TilePos) -> u32 {
        match y.checked_sub(1).map(|y| self.at(TilePos { x, y })) {
            Some('#') => tile::WALL_TOP,
            _ => tile::WALL,
        }
    }

    /// The tiles that show `symbol`.
    pub fn find(self, symbol: char) -> impl Iterator<Item = TilePos> {
        cells(self.size()).filter(move |&position| self.at(position) == symbol)
    }

    /// The first tile that shows `symbol`.
    pub fn first(self, symbol: char) -> Result<TilePos, String> {
        let first = self.find(symbol).next();
        first.ok_or_else(|| format!("the plan has no `{symbol}`"))
    }
}

/// Where a unit was in the last frame.
#[derive(Component, Default)]
pub(super) struct Stride(Option<Vec2>);

pub(super) fn animate(time: Res<Time>, mut units: Query<(&Transform, &mut Stride, &mut Sprite)>) {
    let beat = (time.elapsed_secs() * 8.0) as usize % 2;
    for (transform, mut stride, mut sprite) in &mut units {
        let now = transform.translation.xy();
        let moved = now - stride.0.replace(now).unwrap_or(now);
        if moved.x.abs() > 0.01 {
            sprite.flip_x = moved.x < 0.0;
        }
        if let Some(atlas) = &mut sprite.texture_atlas {
            let row = if moved == Vec2::ZERO { 0 } else { beat };
            atlas.index = atlas.index % COLUMNS as usize + row * COLUMNS as usize;
        }
    }
}
