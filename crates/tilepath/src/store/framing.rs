//! Cutting a world into areas.
//!
//! An area is a plain grid round chunks that lie together, with some room to spare. When a chunk
//! falls outside, the areas near it are cut anew and their cells and views copied over. The room
//! grows with the area, so each chunk pays for a few such copies.

use std::sync::Arc;

use super::compiled::Compiled;
use super::maps::{Area, MapEntry};
use crate::map::{AREA_GRAIN, Bounds, Grid, LinkEnds, MapError, MapId};
use crate::profile::View;

/// The room on each side is this part of an area's length, and so many cells more.
const SPARE: (u32, u32) = (8, 32);

/// The areas that give way, by number, and the bounds of those that take their place.
struct Cut {
    old: Vec<usize>,
    new: Vec<Bounds>,
}

impl MapEntry {
    /// Makes one area of the world hold all of `cells`.
    pub fn make_room(&mut self, cells: Bounds, links: (&LinkEnds, MapId)) -> Result<(), MapError> {
        if !self
            .areas
            .iter()
            .any(|area| area.grid.bounds().covers(cells))
        {
            let is_empty = |&number: &usize| self.areas[number].grid.count_of_blocks_in_use() == 0;
            let empty = (0..self.areas.len()).filter(is_empty).collect();
            self.recut(self.cut(vec![cells], empty)?, links);
        }
        Ok(())
    }

    /// Cuts an area anew if that at least halves it.
    pub fn shrink(&mut self, number: usize, links: (&LinkEnds, MapId)) {
        let grid = &self.areas[number].grid;
        let Ok(mut cut) = self.cut(grid.blocks_in_use().collect(), vec![number]) else {
            return;
        };
        if cut.new.is_empty() && self.areas.len() == 1 {
            cut.new
                .push(Bounds::of_cell(grid.bounds().corner).aligned(AREA_GRAIN));
        }
        let before: u64 = cut
            .old
            .iter()
            .map(|&it| self.areas[it].grid.bounds().count())
            .sum();
        if 2 * cut.new.iter().map(Bounds::count).sum::<u64>() <= before {
            self.recut(cut, links);
        }
    }

    /// Groups `loose` cells, and those of any area that they come near, until no two groups touch.
    fn cut(&self, mut loose: Vec<Bounds>, mut old: Vec<usize>) -> Result<Cut, MapError> {
        let mut groups: Vec<(Bounds, Bounds)> = Vec::new();
        while let Some(cells) = loose.pop() {
            let frame = frame_round(cells)?;
            let touches = |other: Bounds| frame.grown([1; 2]).intersection(other).is_some();
            for (number, Area { grid, .. }) in self.areas.iter().enumerate() {
                if touches(grid.bounds()) && !old.contains(&number) {
                    old.push(number);
                    loose.extend(grid.blocks_in_use());
                }
            }
            match groups.iter().position(|&(_, other)| touches(other)) {
                Some(at) => loose.push(groups.swap_remove(at).0.union(cells)),
                None => groups.push((cells, frame)),
            }
        }
        let new = groups.into_iter().map(|(_, frame)| frame).collect();
        Ok(Cut { old, new })
    }

    fn recut(&mut self, Cut { old, new }: Cut, links: (&LinkEnds, MapId)) {
        let new: Vec<Area> = new
            .into_iter()
            .map(|bounds| self.area_within(bounds, links))
            .collect();
        let mut numbers = 0..;
        self.areas
            .retain(|_| numbers.next().is_some_and(|number| !old.contains(&number)));
        self.areas.extend(new);
        self.areas.sort_by_key(|area| area.grid.bounds().least());
    }

    /// An area with all that the present ones have within `bounds`, and a view for each profile in use.
    fn area_within(&self, bounds: Bounds, (ends, map): (&LinkEnds, MapId)) -> Area {
        let (mut grid, mut sources) = (self.areas[0].grid.vacant_within(bounds), Vec::new());
        for area in self
            .areas
            .iter()
            .filter(|it| it.grid.bounds().intersection(bounds).is_some())
        {
            for block in area.grid.blocks_in_use().filter(|&it| bounds.covers(it)) {
                grid.copy_block(&area.grid, block);
            }
            sources.push(area);
        }
        let mut compiled: Vec<Compiled> = Vec::new();
        for known in self.areas.iter().flat_map(|area| &area.compiled) {
            let profile = known.view.profile();
            if compiled.iter().all(|it| it.view.profile() != profile) {
                let views = sources
                    .iter()
                    .map(|it| Some(&*it.compiled(profile).ok()?.view));
                let view = match views.collect::<Option<Vec<_>>>() {
                    Some(views) => View::assembled(&grid, profile, &views),
                    None => View::new(&grid, profile),
                };
                let new = compiled.push_mut(Compiled::new(view, &grid, ends.cells(map)));
                new.is_used = known.is_used;
            }
        }
        let grid = Arc::new(grid);
        Area { grid, compiled }
    }
}

/// The bounds of an area for these cells. Near the size limit it has no room to spare.
fn frame_round(cells: Bounds) -> Result<Bounds, MapError> {
    let tight = cells.aligned(AREA_GRAIN);
    let Bounds { width, height, .. } = tight;
    let spare = [width, height].map(|side| (side / SPARE.0 + SPARE.1).next_multiple_of(AREA_GRAIN));
    let fits = |it: &Bounds| Grid::check_size(it.width, it.height).is_ok();
    let frame = [tight.grown(spare), tight].into_iter().find(fits);
    frame.ok_or(MapError::AreaTooLarge { width, height })
}
