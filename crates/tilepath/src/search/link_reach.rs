//! The regions that links and one-way steps lead to.

use std::collections::HashSet;

use super::map_state::{MapSearch, MapSearchState, Region, map_number};
use super::setup::STEP_WORK;
use crate::map::{Cell, Link, LinkEnds, Place};
use crate::route::{PathError, Request};
use crate::store::Store;

#[derive(Debug, Default)]
pub(super) struct LinkReach {
    /// Whether `arcs` has all links of the maps in play.
    pub is_listed: bool,
    arcs: Vec<(Region, Region)>,
    pending: Vec<Region>,
    /// Only asked, never iterated, so its order decides nothing.
    reached: HashSet<Region>,
}

impl LinkReach {
    pub fn clear(&mut self) {
        self.is_listed = false;
        self.arcs.clear();
    }

    /// Lists where some links lead from one map, starting at `first`.
    /// Returns the work, and the cell to go on from.
    pub fn list(
        &mut self,
        store: &Store,
        request: &Request,
        maps: &[MapSearchState],
        (number, first): (u32, Cell),
    ) -> Result<(u64, Option<Cell>), PathError> {
        let (from, mut work) = (MapSearch::new(store, request, maps, number)?, 0);
        let (map, rest) = (from.state.map, LinkEnds::rest(&LinkEnds::EVERYWHERE, first));
        for (cell, links) in store.links.ends.along(map, rest) {
            if work >= STEP_WORK {
                return Ok((work, Some(cell)));
            }
            work += links.len() as u64 * (1 + from.view.body.len() as u64 / 2);
            let entrance = Place::new(map, cell);
            let usable = links
                .iter()
                .filter(|it| store.admits(from.view, &it.1, entrance));
            for (link, exit) in
                usable.filter_map(|(_, link)| Some((link, link.exit_from(entrance)?)))
            {
                let Some(far) = map_number(maps, exit) else {
                    continue;
                };
                self.pending.clear();
                if far == number {
                    self.pending.extend(regions(&from, link, exit));
                } else {
                    let to = MapSearch::new(store, request, maps, far)?;
                    self.pending.extend(regions(&to, link, exit));
                }
                for region in regions(&from, link, entrance) {
                    for &exit in self.pending.iter().filter(|&&exit| exit != region) {
                        if self.arcs.last() != Some(&(region, exit)) {
                            self.arcs.push((region, exit));
                        }
                    }
                }
            }
        }
        Ok((work, None))
    }

    /// Finds the regions that `starts` lead to; returns the work.
    pub fn spread(
        &mut self,
        store: &Store,
        request: &Request,
        maps: &[MapSearchState],
        starts: impl Iterator<Item = Region>,
    ) -> Result<u64, PathError> {
        self.arcs.sort_unstable();
        self.reached.clear();
        self.pending.clear();
        self.pending.extend(starts);
        while let Some(region @ (number, own)) = self.pending.pop() {
            if self.reached.insert(region) {
                let state = &maps[number as usize];
                let downstream = state
                    .regions(state.compiled(store, request)?)
                    .downstream(own);
                self.pending
                    .extend(downstream.map(|region| (number, region)));
                let arcs = self.arcs[self.arcs.partition_point(|arc| arc.0 < region)..].iter();
                self.pending
                    .extend(arcs.take_while(|arc| arc.0 == region).map(|arc| arc.1));
            }
        }
        Ok((self.arcs.len() + self.reached.len()) as u64)
    }

    pub fn has_reached(&self, region: Region) -> bool {
        self.reached.contains(&region)
    }
}

/// The regions of the open anchors at one end of a link, with few repeats.
fn regions(search: &MapSearch, link: &Link, end: Place) -> impl Iterator<Item = Region> {
    let (anchors, mut last) = (search.view.link_anchors(link, end), None);
    anchors
        .filter_map(|anchor| search.region(anchor))
        .filter(move |&region| last.replace(region) != Some(region))
}
