//! Finding the paths that an edit may touch, without walking them all.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};
use std::ops::Range;

use crate::atlas::Atlas;
use crate::map::{MapId, Place, Topology};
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
    paths: BTreeMap<u64, Box<[Leg]>>,
    charts: BTreeMap<MapId, Chart>,
}

/// What crosses one map.
#[derive(Debug)]
struct Chart {
    topology: Topology,
    /// For each path in a bucket, a stretch of its legs that holds all those crossing it.
    buckets: HashMap<Point, BTreeMap<u64, Range<usize>>>,
}

/// A straight part of a path.
#[derive(Debug)]
struct Leg {
    map: MapId,
    from: Point,
    to: Point,
    /// Cells nearer than this can bear on the unit.
    reach: i32,
}

impl Watchlist {
    /// Watches a path that units of this profile walk, in place of any other under that id.
    pub fn insert(&mut self, id: u64, path: &Path, profile: &Profile, atlas: &Atlas) {
        self.remove(id);
        let mut legs: Vec<Leg> = Vec::new();
        for (from, to) in lines(path) {
            let Some(grid) = atlas.grid(from.map) else {
                continue;
            };
            let topology = grid.topology();
            let leg = Leg {
                map: from.map,
                from: topology.lattice(from.cell),
                to: topology.lattice(to.cell),
                reach: profile.size().into(),
            };
            let buckets = HashMap::new();
            let chart = self
                .charts
                .entry(leg.map)
                .or_insert(Chart { topology, buckets });
            chart.topology = topology;
            for bucket in leg.buckets() {
                let paths = chart.buckets.entry(bucket).or_default();
                paths.entry(id).or_insert(legs.len()..legs.len()).end = legs.len() + 1;
            }
            legs.push(leg);
        }
        self.paths.insert(id, legs.into());
    }

    /// Stops watching the path with this id, if there is one.
    pub fn remove(&mut self, id: u64) {
        for leg in self.paths.remove(&id).unwrap_or_default() {
            let Some(chart) = self.charts.get_mut(&leg.map) else {
                continue;
            };
            for bucket in leg.buckets() {
                if let Entry::Occupied(mut paths) = chart.buckets.entry(bucket) {
                    paths.get_mut().remove(&id);
                    if paths.get().is_empty() {
                        paths.remove();
                    }
                }
            }
            if chart.buckets.is_empty() {
                self.charts.remove(&leg.map);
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
                    .filter(|(_, legs)| legs.iter().any(|leg| leg.map == map));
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
        for (id, stretch) in chart.buckets.get(&bucket).into_iter().flatten() {
            let legs = &self.paths[id][stretch.clone()];
            if legs
                .iter()
                .any(|leg| leg.map == place.map && leg.passes_within(leg.reach, point))
            {
                ids.push(*id);
            }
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
    /// Whether some point of the leg is less than `reach` from `point` along both axes.
    fn passes_within(&self, reach: i32, (x, y): Point) -> bool {
        let (from, to) = (self.from, self.to);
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
    fn buckets(&self) -> impl Iterator<Item = Point> {
        let span = |a: i32, b: i32| {
            (a.min(b) - self.reach).div_euclid(BUCKET_SIDE)
                ..=(a.max(b) + self.reach).div_euclid(BUCKET_SIDE)
        };
        let rows = span(self.from.1, self.to.1);
        let half = BUCKET_SIDE / 2;
        span(self.from.0, self.to.0)
            .flat_map(move |x| rows.clone().map(move |y| (x, y)))
            .filter(move |(x, y)| {
                self.passes_within(
                    self.reach + half,
                    (x * BUCKET_SIDE + half, y * BUCKET_SIDE + half),
                )
            })
    }
}
