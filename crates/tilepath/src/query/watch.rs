//! Finding the paths that an edit may touch, without walking them all.

use std::collections::{BTreeMap, BTreeSet};

use super::legs::{Leg, for_each_leg};
use crate::atlas::Atlas;
use crate::map::{MapId, Place, Topology};
use crate::profile::Profile;
use crate::route::Path;
use crate::store::Change;

/// A bucket is a square of this many cells a side.
const BUCKET_SIDE: i32 = 32;

/// Buckets repeat after so many along each axis, so that any map needs the same few.
const BUCKETS_ACROSS: i32 = 32;
const BUCKETS: usize = (BUCKETS_ACROSS * BUCKETS_ACROSS) as usize;

/// The paths of a block, which has a bit for each.
const BLOCK: usize = u64::BITS as usize;

/// A set of paths, each under an id of the caller's choice, that can say which of them lie near a
/// [`Change`].
///
/// Only those need checking with [`Atlas::cost_now`]. Memory follows the paths now in the set.
#[derive(Debug, Default)]
pub struct Watchlist {
    /// Each id's block and bit, as one number.
    slots: BTreeMap<u64, usize>,
    blocks: Vec<Option<Box<Block>>>,
    /// The blocks with a free bit.
    with_room: BTreeSet<usize>,
    /// How the cells touched on each map that a path crosses, with how many stretches do.
    topologies: BTreeMap<MapId, (Topology, usize)>,
}

#[derive(Debug)]
struct Block {
    taken: u64,
    /// By bucket: the paths that come near it. Bits that are not taken mean nothing.
    near: [u64; BUCKETS],
    /// Bits that a path has had, and that must be cleared in `near` before another does.
    stale: u64,
    paths: [Watched; BLOCK],
}

#[derive(Debug, Default)]
struct Watched {
    id: u64,
    /// Cells nearer than this can bear on the unit.
    reach: i32,
    legs: Box<[Leg]>,
    /// Each map in turn, with where its legs end.
    stretches: Vec<(MapId, usize)>,
}

impl Watchlist {
    /// Watches a path that units of this profile walk, in place of any other under that id.
    pub fn insert(&mut self, id: u64, path: &Path, profile: &Profile, _atlas: &Atlas) {
        self.remove(id);
        let number = self.with_room.pop_first().unwrap_or_else(|| {
            self.blocks.push(None);
            self.blocks.len() - 1
        });
        let block = self.blocks[number].get_or_insert_with(Block::new);
        let position = block.take_bit();
        let (reach, mut legs) = (profile.size().into(), Vec::with_capacity(path.run_count()));
        let mut stretches: Vec<(MapId, usize)> = Vec::new();
        for_each_leg(path, |map, topology, leg| {
            legs.push(leg);
            match stretches.last_mut().filter(|last| last.0 == map) {
                Some(last) => last.1 = legs.len(),
                None => {
                    stretches.reserve_exact(1);
                    stretches.push((map, legs.len()));
                    let known = self.topologies.entry(map).or_default();
                    *known = (topology, known.1 + 1);
                }
            }
            for_each_bucket(leg, reach, |point| {
                block.near[bucket(map, point)] |= 1 << position
            });
        });
        block.paths[position] = Watched {
            id,
            reach,
            legs: legs.into(),
            stretches,
        };
        if block.taken != u64::MAX {
            self.with_room.insert(number);
        }
        self.slots.insert(id, number * BLOCK + position);
    }

    /// Stops watching the path with this id, if there is one.
    pub fn remove(&mut self, id: u64) {
        let Some(slot) = self.slots.remove(&id) else {
            return;
        };
        let (number, position) = (slot / BLOCK, slot % BLOCK);
        if let Some(block) = &mut self.blocks[number] {
            block.taken &= !(1 << position);
            block.stale |= 1 << position;
            for (map, _) in std::mem::take(&mut block.paths[position]).stretches {
                if let Some((topology, count @ 2..)) = self.topologies.remove(&map) {
                    self.topologies.insert(map, (topology, count - 1));
                }
            }
        }
        // The first is kept for the next path.
        self.blocks[number].take_if(|block| block.taken == 0 && number > 0);
        self.with_room.insert(number);
    }

    /// Appends the id of every path whose legality or cost the change may alter, and of few others.
    pub fn touched(&self, change: Change, ids: &mut Vec<u64>) {
        match change {
            Change::Cell(place) => self.touched_at(place, ids),
            // Whichever way a path takes a link, it covers both ends.
            Change::Link(_, link) => self.touched_at(link.entrance(), ids),
            Change::Map(map) => {
                let crossing = self
                    .paths(|_| u64::MAX)
                    .filter(|path| path.legs_on(map).next().is_some());
                ids.extend(crossing.map(|path| path.id));
            }
        }
    }

    /// How many paths are watched.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether no path is watched.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    fn touched_at(&self, place: Place, ids: &mut Vec<u64>) {
        let Some((topology, _)) = self.topologies.get(&place.map) else {
            return;
        };
        let point = topology.lattice(place.cell);
        let bucket = bucket(
            place.map,
            (
                point.0.div_euclid(BUCKET_SIDE),
                point.1.div_euclid(BUCKET_SIDE),
            ),
        );
        let is_touched = |path: &&Watched| {
            path.legs_on(place.map)
                .any(|leg| leg.passes_within(path.reach, point))
        };
        ids.extend(
            self.paths(|block| block.near[bucket])
                .filter(is_touched)
                .map(|path| path.id),
        );
    }

    /// The paths whose bits `select` sets.
    fn paths(&self, select: impl Fn(&Block) -> u64) -> impl Iterator<Item = &Watched> {
        self.blocks.iter().flatten().flat_map(move |block| {
            let mut bits = select(block) & block.taken;
            std::iter::from_fn(move || {
                let path = block.paths.get(bits.trailing_zeros() as usize);
                bits &= bits.wrapping_sub(1);
                path
            })
        })
    }
}

impl Block {
    fn new() -> Box<Self> {
        Box::new(Self {
            taken: 0,
            near: [0; BUCKETS],
            stale: 0,
            paths: std::array::from_fn(|_| Watched::default()),
        })
    }

    fn take_bit(&mut self) -> usize {
        let position = self.taken.trailing_ones();
        if self.stale >> position & 1 == 1 {
            self.near.iter_mut().for_each(|paths| *paths &= self.taken);
            self.stale = 0;
        }
        self.taken |= 1 << position;
        position as usize
    }
}

impl Watched {
    fn legs_on(&self, map: MapId) -> impl Iterator<Item = &Leg> {
        let mut start = 0;
        self.stretches.iter().flat_map(move |&(own, end)| {
            let legs = &self.legs[std::mem::replace(&mut start, end)..end];
            if own == map { legs } else { &[] }
        })
    }
}

/// Each map starts at another bucket, so that small ones do not all share the first.
#[inline]
fn bucket(MapId(map): MapId, (x, y): (i32, i32)) -> usize {
    let offset = (map.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
    let own = y.rem_euclid(BUCKETS_ACROSS) * BUCKETS_ACROSS + x.rem_euclid(BUCKETS_ACROSS);
    (offset + own as usize) % BUCKETS
}

/// Calls `visit` with each bucket that holds a cell within `reach` of the leg.
#[inline]
fn for_each_bucket(leg: Leg, reach: i32, mut visit: impl FnMut((i32, i32))) {
    let [least, greatest] = leg
        .bounds(reach)
        .map(|(x, y)| (x.div_euclid(BUCKET_SIDE), y.div_euclid(BUCKET_SIDE)));
    let is_thin = least.0 == greatest.0 || least.1 == greatest.1;
    let half = BUCKET_SIDE / 2;
    for y in least.1..greatest.1 + 1 {
        for x in least.0..greatest.0 + 1 {
            if is_thin
                || leg.passes_within(
                    reach + half,
                    (x * BUCKET_SIDE + half, y * BUCKET_SIDE + half),
                )
            {
                visit((x, y));
            }
        }
    }
}
