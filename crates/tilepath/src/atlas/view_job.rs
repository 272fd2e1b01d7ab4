//! Compiling views and refreshing regions away from the atlas.

use std::sync::Arc;

use super::maps::Atlas;
use crate::map::{Bounds, Grid, MapId, Place};
use crate::store::{Change, Compiled, Revision};
use crate::work::Work;

/// What is left of [`Atlas::prepare`] or [`Atlas::refresh_regions`], to be done on any thread while
/// the atlas is edited.
#[derive(Debug)]
pub struct ViewJob {
    revision: Revision,
    views: Vec<(MapId, Arc<Grid>, Compiled)>,
    /// Views come first, since nothing can be searched without them.
    is_for_regions: bool,
    done: usize,
}

impl ViewJob {
    /// The job of finishing the views that are begun or, if none is, the regions that are behind.
    pub fn new(atlas: &Atlas) -> Option<Self> {
        let all = || {
            let areas = atlas.store.areas();
            areas.flat_map(|(map, area)| area.compiled.iter().map(move |it| (map, &area.grid, it)))
        };
        let is_for_regions = all().all(|(.., it)| it.view.is_built());
        let views: Vec<_> = all()
            .filter(|(.., it)| is_wanting(it, is_for_regions))
            .map(|(map, grid, it)| (map, grid.clone(), it.snapshot()))
            .collect();
        (!views.is_empty()).then(|| Self {
            revision: atlas.revision(),
            views,
            is_for_regions,
            done: 0,
        })
    }

    /// Carries on until `work` is spent, and says whether the job is done.
    pub fn run(&mut self, work: &mut Work) -> bool {
        for (_, grid, compiled) in &mut self.views[self.done..] {
            let is_done = if self.is_for_regions {
                compiled.refresh_regions(work)
            } else {
                compiled.build_view(grid, work)
            };
            if !is_done {
                return false;
            }
            self.done += 1;
        }
        true
    }

    /// Hands what is done to the atlas that the job came from, patched for the edits since.
    pub fn apply(mut self, atlas: &mut Atlas) {
        let (journal, links) = (atlas.store.journal.clone(), atlas.store.links.clone());
        self.views.truncate(self.done);
        for (map, _, mut ours) in self.views {
            let changes = || journal.since(self.revision);
            if changes().is_none_or(|mut changes| changes.any(|it| it == Change::Map(map))) {
                continue;
            }
            let bounds = ours.view.layout.bounds;
            let Ok((theirs, grid)) = atlas
                .store
                .compiled_mut(Place::new(map, bounds.corner), ours.view.profile())
            else {
                continue;
            };
            if grid.bounds() != bounds || !is_wanting(theirs, self.is_for_regions) {
                continue;
            }
            let changes = || changes().into_iter().flatten();
            // Patching its own view for whole chunks would take as long as loading them did.
            if theirs.view.is_built() && changes().any(|it| matches!(it, Change::Cells(..))) {
                let edited = changes().filter_map(|change| match change {
                    Change::Cell(at) if at.map == map => Some(Bounds::of_cell(at.cell)),
                    Change::Cells(edited, cells) if edited == map => Some(cells),
                    _ => None,
                });
                for anchors in edited.flat_map(|cells| theirs.view.anchors_round(cells)) {
                    Arc::make_mut(&mut ours.regions).absorb_all(&theirs.view, anchors);
                }
                theirs.regions = ours.regions;
                continue;
            }
            for change in changes() {
                match change {
                    Change::Cell(place) if place.map == map => ours.patch(grid, place, None),
                    Change::Cells(edited, cells) if edited == map => ours.patch_all(grid, cells),
                    Change::Link(_, link) => {
                        for end in [link.entrance(), link.exit()]
                            .into_iter()
                            .filter(|it| it.map == map)
                        {
                            ours.patch(grid, end, Some(&links));
                        }
                    }
                    _ => {}
                }
            }
            (theirs.view, theirs.regions) = (ours.view, ours.regions);
        }
    }
}

fn is_wanting(compiled: &Compiled, is_for_regions: bool) -> bool {
    !compiled.view.is_built() || is_for_regions && !compiled.regions.is_current()
}
