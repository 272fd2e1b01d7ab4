//! Placing one lane's landmarks and measuring from them, a slice at a time.

use std::collections::BTreeMap;

use super::frontier::{Frontier, Units, steps_away};
use super::lanes::{Bearings, Table};
use super::regions::Regions;
use crate::map::{BLOCK, Directions, Point};
use crate::profile::View;
use crate::work::Work;

/// The work of reading or writing the bearings of one block.
pub(super) const BLOCK_WORK: u64 = 8;
/// A region with fewer possible sites is searched faster than it is measured.
const LEAST_CANDIDATES: u32 = 8;

/// A region's remotest cell so far.
#[derive(Clone, Copy, Debug, Default)]
struct Site {
    candidates: u32,
    best: (u128, Point),
}

/// A lane in the making. It surveys each region for a site, measures from there, and copies the
/// result into the table.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub lane: usize,
    /// The cells that got new or cheaper steps meanwhile. The lane is mended there afterwards.
    pub eased: Vec<Point>,
    surveyed_blocks: usize,
    sites: BTreeMap<u32, Site>,
    frontier: Frontier,
    /// By index. Apart from the table, sixteen times as many cells fit the cache.
    nearness: Vec<i32>,
    copied_blocks: usize,
}

impl Draft {
    pub fn new(lane: usize, view: &View) -> Self {
        Self {
            lane,
            eased: Vec::new(),
            surveyed_blocks: 0,
            sites: BTreeMap::new(),
            frontier: Frontier::default(),
            nearness: vec![0; view.layout.len],
            copied_blocks: 0,
        }
    }

    /// Carries on until `work` is spent, and says whether the lane is in the table.
    pub fn advance(
        &mut self,
        view: &View,
        regions: &Regions,
        units: &Units,
        is_frozen: bool,
        table: &mut Table,
        work: &mut Work,
    ) -> bool {
        let blocks = view.layout.slots / BLOCK;
        while self.surveyed_blocks < blocks && !work.is_spent() {
            self.survey_block(view, regions, table);
            work.spend(BLOCK_WORK);
            if self.surveyed_blocks == blocks {
                self.place_landmarks(view);
            }
        }
        self.frontier
            .spread(view, units, is_frozen, &mut self.nearness, work);
        while self.copied_blocks < blocks && !work.is_spent() {
            self.copy_block(view, table);
            work.spend(BLOCK_WORK);
        }
        self.copied_blocks == blocks
    }

    fn survey_block(&mut self, view: &View, regions: &Regions, table: &Table) {
        let layout = &view.layout;
        let mut current = None;
        for (slot, cell) in layout.block(self.surveyed_blocks) {
            let point = layout.topology.point(cell);
            // The best sites are beside a wall or the map's edge.
            if view.info(layout.index(point)).around == Directions::ALL {
                continue;
            }
            let Some(region) = regions.of(cell, slot) else {
                continue;
            };
            if current.as_ref().is_none_or(|&(last, _)| last != region) {
                current = Some((region, self.sites.entry(region).or_default()));
            }
            if let Some((_, site)) = &mut current {
                let candidate = (remoteness(table[slot].0, self.lane), point);
                if site.candidates == 0 || candidate > site.best {
                    site.best = candidate;
                }
                site.candidates += 1;
            }
        }
        self.surveyed_blocks += 1;
    }

    fn place_landmarks(&mut self, view: &View) {
        let sites = std::mem::take(&mut self.sites).into_values();
        let sites = sites.filter(|site| site.candidates >= LEAST_CANDIDATES);
        let mut points: Vec<Point> = sites.map(|site| site.best.1).collect();
        // How regions are numbered depends on the edits that led to them.
        points.sort_unstable();
        for point in points {
            self.frontier
                .raise(&mut self.nearness, &view.layout, point, i32::MAX);
        }
    }

    fn copy_block(&mut self, view: &View, table: &mut Table) {
        let layout = &view.layout;
        for (slot, cell) in layout.block(self.copied_blocks) {
            let nearness = self.nearness[layout.index(layout.topology.point(cell))];
            // Writing only what differs leaves the pages under solid rock shared.
            if table[slot].0[self.lane] != nearness {
                table[slot].0[self.lane] = nearness;
            }
        }
        self.copied_blocks += 1;
    }
}

/// How much a landmark here would add to the other lanes. It should be far from its nearest fellow,
/// and above all on the rim, since it bounds only the walks that lead away from it or towards it.
fn remoteness(bearings: Bearings, own_lane: usize) -> u128 {
    let (mut nearest, mut farthest) = (0, i32::MAX);
    for (lane, nearness) in bearings.into_iter().enumerate() {
        let counts = nearness != 0 && lane != own_lane;
        nearest = nearest.max(if counts { nearness } else { 0 });
        farthest = farthest.min(if counts { nearness } else { i32::MAX });
    }
    let (nearest, farthest) = (steps_away(nearest), steps_away(farthest));
    u128::from(nearest * farthest) * u128::from(farthest.pow(3))
}
