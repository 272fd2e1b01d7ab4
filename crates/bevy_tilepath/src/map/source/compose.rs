//! Stacks a map's layers into one terrain for each cell.

use bevy::prelude::*;
use tilepath::{Cell, Topology};

use super::tile_cache::{LayerCells, TileCache};
use crate::map::layer::Fit;
use crate::map::terrain::Terrain;

/// The layers of one map.
pub(in crate::map) struct Stack<'a> {
    layers: Vec<&'a LayerCells>,
    topology: Topology,
    empty: Terrain,
}

impl<'a> Stack<'a> {
    pub(in crate::map) fn new(
        layers: &[Entity],
        topology: Topology,
        tile_cache: &'a TileCache,
    ) -> Self {
        let layers: Vec<_> = layers
            .iter()
            .filter_map(|&layer| tile_cache.layer(layer))
            .collect();
        let empty = layers.iter().map(|layer| layer.settings.empty).max();
        Self {
            layers,
            topology,
            empty: empty.unwrap_or_default(),
        }
    }

    pub(in crate::map) fn is_read(&self) -> bool {
        self.layers.iter().all(|layer| layer.is_read())
    }

    /// The highest order decides, then the highest terrain: never the order of entities.
    #[inline]
    pub(in crate::map) fn terrain(&self, cell: Cell) -> Terrain {
        let claims = self.layers.iter().filter_map(|layer| {
            let own = match layer.settings.fit {
                Some(fit) => layer_cell(fit, self.topology, cell)?,
                None => cell,
            };
            let terrain = layer.claims.get(uvec2(own.x, own.y))?;
            // An editor's layers are ordered for drawing, which must not bury a wall.
            let prevails = terrain == Terrain::WALL && layer.settings.fit.is_some();
            Some((
                if prevails {
                    i32::MAX
                } else {
                    layer.settings.order
                },
                terrain,
            ))
        });
        claims.max().map_or(self.empty, |(_, terrain)| terrain)
    }
}

/// The layer's cell that covers a cell of the map.
fn layer_cell(fit: Fit, topology: Topology, cell: Cell) -> Option<Cell> {
    let lattice = IVec2::from(topology.lattice(cell)) - fit.shift;
    topology.cell_at(lattice.div_euclid(IVec2::splat(fit.scale)).into())
}

/// The cells of the map that a layer's cell covers. Some may be off the map.
pub(in crate::map) fn map_cells(
    layer: &LayerCells,
    topology: Topology,
    cell: UVec2,
) -> impl Iterator<Item = Cell> {
    let fit = layer.settings.fit;
    let (shift, scale) = fit.map_or((IVec2::ZERO, 1), |fit| (fit.shift, fit.scale));
    let first = IVec2::from(topology.lattice(Cell::new(cell.x, cell.y))) * scale + shift;
    (0..scale * scale)
        .filter_map(move |n| topology.cell_at((first.x + n % scale, first.y + n / scale)))
}
