//! Finding the paths that an edit may touch, without walking them all.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use crate::atlas::Atlas;
use crate::map::{Grid, MapId, Place, Topology};
use crate::profile::Profile;
use crate::route::Path;
use crate::store::Change;

/// A bucket is a square of this many cells a side.
const BUCKET_SIDE: i32 = 32;

/// A point in lattice coordinates, or a bucket of such points.
type Point = (i32, i32);

/// A set of paths, each under an id of the caller's choice, that can say which of them lie near a
/// [`Change`].
///
/// Only those need checking with [`Atlas::cost_now`]. Memory follows the paths now in the set.
#[derive(Debug, Default)]
pub struct Watchlist {
    paths: BTreeMap<u64, Watched>,
    charts: BTreeMap<MapId, Chart>,
    insertions: u64,
}

#[derive(Debug)]
struct Watched {
    /// How many insertions came before this path's.
    serial: u64,
    buckets: Box<[(MapId, Point)]>,
}

/// What crosses one map.
#[derive(Debug, Default)]
struct Chart {
    topology: Topology,
    buckets: HashMap<Point, Bucket>,
}

/// The legs that cross a square, side by side, so that an edit reads them in one sweep.
#[derive(Debug, Default)]
struct Bucket {
    /// In the order of their serials.
    entries: Vec<Listing>,
    /// How many entries are struck out. They are dropped once they are half of all.
    struck: usize,
}

#[derive(Debug)]
struct Listing {
    serial: u64,
    id: u64,
    /// `None` once the path is removed.
    leg: Option<Leg>,
}

/// A straight part of a path. The lattice coordinates of the largest map fit in 16 bits.
#[derive(Clone, Copy, Debug)]
struct Leg {
    from: (i16, i16),
    to: (i16, i16),
    /// Cells nearer than this can bear on the unit.
    reach: u8,
}

impl Watchlist {
    /// Watches a path that units of this profile walk, in place of any other under that id.
    pub fn insert(&mut self, id: u64, path: &Path, profile: &Profile, atlas: &Atlas) {
        self.remove(id);
        let serial = self.insertions;
        self.insertions += 1;
        let mut buckets = Vec::new();
        for (from, to) in lines(path) {
            let Some(topology) = atlas.grid(from.map).map(Grid::topology) else {
                continue;
            };
            let narrow = |(x, y): Point| (x as i16, y as i16);
            let leg = Leg {
                from: narrow(topology.lattice(from.cell)),
                to: narrow(topology.lattice(to.cell)),
                reach: profile.size(),
            };
            for point in leg.buckets() {
                let chart = self.charts.entry(from.map).or_default();
                chart.topology = topology;
                let entries = &mut chart.buckets.entry(point).or_default().entries;
                if entries.last().is_none_or(|last| last.serial != serial) {
                    buckets.push((from.map, point));
                }
                let leg = Some(leg);
                entries.push(Listing { serial, id, leg });
            }
        }
        let buckets = buckets.into();
        self.paths.insert(id, Watched { serial, buckets });
    }

    /// Stops watching the path with this id, if there is one.
    pub fn remove(&mut self, id: u64) {
        let Some(Watched { serial, buckets }) = self.paths.remove(&id) else {
            return;
        };
        for (map, point) in buckets {
            let Some(chart) = self.charts.get_mut(&map) else {
                continue;
            };
            if let Entry::Occupied(mut bucket) = chart.buckets.entry(point) {
                bucket.get_mut().strike_out(serial);
                if bucket.get().entries.is_empty() {
                    bucket.remove();
                }
            }
            if chart.buckets.is_empty() {
                self.charts.remove(&map);
            }
        }
    }

    /// Appends the id of every path whose legality or cost the change may alter, and of few others.
    pub fn touched(&self, change: Change, ids: &mut Vec<u64>) {
        match change {
            Change::Cell(place) => self.touched_at(place, ids),
            // Whichever way a path takes a link, it covers both ends.
            Change::Link(_, link) => self.touched_at(link.entrance(), ids),
            Change::Map(map) => {
                let crossing = self
                    .paths
                    .iter()
                    .filter(|(_, path)| path.buckets.iter().any(|bucket| bucket.0 == map));
                ids.extend(crossing.map(|(&id, _)| id));
            }
        }
    }

    /// How many paths are watched.
    pub fn len(&self) -> usize {
        self.paths.len()
    }

    /// Whether no path is watched.
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    fn touched_at(&self, place: Place, ids: &mut Vec<u64>) {
        let Some(chart) = self.charts.get(&place.map) else {
            return;
        };
        let point = chart.topology.lattice(place.cell);
        let bucket = (
            point.0.div_euclid(BUCKET_SIDE),
            point.1.div_euclid(BUCKET_SIDE),
        );
        let Some(bucket) = chart.buckets.get(&bucket) else {
            return;
        };
        let mut last = None;
        for &Listing { id, leg, .. } in &bucket.entries {
            if leg.is_some_and(|leg| leg.passes_within(0, point)) && last.replace(id) != Some(id) {
                ids.push(id);
            }
        }
    }
}

impl Bucket {
    fn strike_out(&mut self, serial: u64) {
        let first = self.entries.partition_point(|entry| entry.serial < serial);
        let entries = self.entries[first..].iter_mut();
        for entry in entries.take_while(|entry| entry.serial == serial) {
            entry.leg = None;
            self.struck += 1;
        }
        if 2 * self.struck >= self.entries.len() {
            self.entries.retain(|entry| entry.leg.is_some());
            self.entries.shrink_to(2 * self.entries.len());
            self.struck = 0;
        }
    }
}

/// The ends of each straight line that the path walks, with or without smoothing. Its start and the
/// exit of each link are lines of no length.
fn lines(path: &Path) -> impl Iterator<Item = (Place, Place)> {
    let runs = path.turns().scan(path.start(), |last, (_, step)| {
        let from = std::mem::replace(last, step.place);
        Some((
            if step.link.is_some() {
                step.place
            } else {
                from
            },
            step.place,
        ))
    });
    runs.chain(path.shortcuts(0))
}

impl Leg {
    fn ends(self) -> [Point; 2] {
        [self.from, self.to].map(|(x, y)| (x.into(), y.into()))
    }

    /// Whether some point of the leg is nearer to `point` than its reach and `margin`, along both axes.
    #[inline]
    fn passes_within(self, margin: i32, (x, y): Point) -> bool {
        let ([from, to], reach) = (self.ends(), i32::from(self.reach) + margin);
        let spans =
            |a: i32, b: i32, value: i32| a.min(b) - reach < value && value < a.max(b) + reach;
        if !spans(from.0, to.0, x) || !spans(from.1, to.1, y) {
            return false;
        }
        let (dx, dy) = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
        let sideways = dx * i64::from(y - from.1) - dy * i64::from(x - from.0);
        from == to || sideways.abs() < i64::from(reach) * (dx.abs() + dy.abs())
    }

    /// The buckets that hold a cell within the leg's reach.
    fn buckets(self) -> impl Iterator<Item = Point> {
        let ([from, to], reach) = (self.ends(), i32::from(self.reach));
        let span = |a: i32, b: i32| {
            (a.min(b) - reach).div_euclid(BUCKET_SIDE)..=(a.max(b) + reach).div_euclid(BUCKET_SIDE)
        };
        let rows = span(from.1, to.1);
        let half = BUCKET_SIDE / 2;
        span(from.0, to.0)
            .flat_map(move |x| rows.clone().map(move |y| (x, y)))
            .filter(move |(x, y)| {
                self.passes_within(half, (x * BUCKET_SIDE + half, y * BUCKET_SIDE + half))
            })
    }
}
