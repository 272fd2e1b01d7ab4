//! Compiling views and building indexes, a slice at a time.

use super::maps::Atlas;
use crate::index::Landmarks;
use crate::map::MapId;
use crate::profile::Profile;
use crate::route::PathError;
use crate::search::Search;
use crate::store::{Compiled, Ledger};
use crate::work::Work;

impl Atlas {
    /// Compiles the view of `profile` on `map` and on every map linked to it, until `work` is
    /// spent. Says whether all are ready; from then on it is cheap, and only marks them as used.
    ///
    /// # Errors
    /// If there is no such map, the profile's size is refused, or a map has too many profiles.
    pub fn prepare(
        &mut self,
        map: MapId,
        profile: &Profile,
        work: &mut Work,
    ) -> Result<bool, PathError> {
        if !(1..=Profile::MAX_SIZE).contains(&profile.size()) {
            return Err(PathError::BadProfile {
                size: profile.size(),
            });
        }
        let mut is_ready = true;
        for &map in self.store.group(map)?.iter() {
            let sheet = self
                .store
                .sheets
                .get_mut(&map)
                .ok_or(PathError::NoSuchMap { map })?;
            let views = &mut sheet.compiled;
            let position = views
                .iter()
                .position(|it| it.view.profile() == profile)
                .unwrap_or(views.len());
            if position == Profile::MAX_PER_MAP {
                return Err(PathError::TooManyProfiles);
            } else if position == views.len() {
                let link_ends = self.store.links.ends_on(map).map(|(place, _)| place.cell);
                views.push(Compiled::new(&sheet.grid, profile, link_ends));
            }
            views[position].is_used = true;
            is_ready &= views[position].view.build(&sheet.grid, work);
        }
        Ok(is_ready)
    }

    /// Brings the connected regions up to date until `work` is spent, and says whether they are.
    ///
    /// Meanwhile searches stay exact, but one for an unreachable goal floods the map.
    pub fn refresh_regions(&mut self, work: &mut Work) -> bool {
        self.store
            .all_compiled()
            .all(|it| it.regions.refresh(&it.view, work))
    }

    /// Builds and mends landmarks until `work` is spent, and says whether nothing is left to do.
    ///
    /// A view gets no more of this work than its searches have cost. Landmarks can change which of
    /// several equally cheap paths is found, so a lockstep game never calls this.
    pub fn build_indexes(&mut self, work: &mut Work) -> bool {
        self.work_on_landmarks(|it, ledger| it.build_landmarks(ledger, work))
    }

    /// Builds every index of every prepared view now, as far as the memory cap allows.
    pub fn settle(&mut self) {
        self.refresh_regions(&mut Work::unlimited());
        self.work_on_landmarks(Compiled::settle_landmarks);
    }

    /// Caps the memory of all landmarks together, which take 64 bytes a cell for each view that has
    /// them. The default is 272 MiB. Those that no longer fit are dropped.
    pub fn set_index_memory(&mut self, bytes: usize) {
        self.index_memory = bytes;
        let mut free_memory = bytes;
        for compiled in self.store.all_compiled() {
            match free_memory.checked_sub(compiled.landmarks.heap_bytes()) {
                Some(left) => free_memory = left,
                None => compiled.landmarks = Landmarks::default(),
            }
        }
    }

    /// Drops the views that were not [prepared](Self::prepare) since this was last called.
    pub fn drop_unused_views(&mut self) {
        for sheet in self.store.sheets.values_mut() {
            if sheet.compiled.iter().any(|compiled| !compiled.is_used) {
                // It holds as many nodes as the largest search so far.
                self.scratch = Search::default();
            }
            sheet
                .compiled
                .retain_mut(|compiled| std::mem::take(&mut compiled.is_used));
            sheet.compiled.shrink_to_fit();
        }
    }

    /// Runs `job` on each view until one says that it is not done.
    fn work_on_landmarks(
        &mut self,
        mut job: impl FnMut(&mut Compiled, &mut Ledger) -> bool,
    ) -> bool {
        let used = self
            .store
            .all_compiled()
            .map(|it| it.landmarks.heap_bytes())
            .sum();
        let mut ledger = Ledger {
            free_memory: self.index_memory.saturating_sub(used),
            lanes_begun: 0,
        };
        let is_done = self.store.all_compiled().all(|it| job(it, &mut ledger));
        self.store.lanes_begun += ledger.lanes_begun;
        is_done
    }
}
