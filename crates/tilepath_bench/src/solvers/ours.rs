//! `tilepath` with its default settings.

use anyhow::Result;
use tilepath::{Atlas, Cell, MapId, Path, PathError, Profile, Request, Work};

use crate::board::{Board, terrain};
use crate::trial::{Route, Solver};

pub struct Ours {
    pub atlas: Atlas,
    pub profile: Profile,
    /// Whether each search is preceded by the upkeep that a game would do between frames.
    keeps_up: bool,
}

impl Ours {
    /// Ready to search, but with no index, and building none unless the atlas is settled.
    pub fn new(board: &Board) -> Result<Self> {
        let (mut atlas, profile) = (Atlas::from(board.to_grid()?), board.to_profile()?);
        atlas.prepare(MapId::default(), &profile, &mut Work::unlimited())?;
        Ok(Self {
            atlas,
            profile,
            keeps_up: false,
        })
    }

    /// Makes searches pay for building and mending landmarks.
    pub fn with_upkeep(self) -> Self {
        Self {
            keeps_up: true,
            ..self
        }
    }

    pub fn find_path(&mut self, start: Cell, goal: Cell) -> Result<Option<Path>> {
        if self.keeps_up {
            self.atlas.build_indexes(&mut Work::unlimited());
        }
        match self
            .atlas
            .find_path(&Request::new(start, goal).with_profile(self.profile.clone()))
        {
            Ok(path) => Ok(Some(path)),
            Err(
                PathError::Unreachable { .. }
                | PathError::StartBlocked { .. }
                | PathError::GoalBlocked { .. },
            ) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

impl Solver for Ours {
    fn edit(&mut self, cells: &[(Cell, u8)]) -> Result<()> {
        for &(cell, cost) in cells {
            self.atlas.set_terrain(cell, terrain(cost))?;
        }
        self.atlas
            .prepare(MapId::default(), &self.profile, &mut Work::unlimited())?;
        self.atlas.refresh_regions(&mut Work::unlimited());
        Ok(())
    }

    fn solve(&mut self, start: Cell, goal: Cell) -> Result<Option<Route>> {
        let path = self.find_path(start, goal)?;
        Ok(path.map(|path| Route {
            cells: path.cells().collect(),
            cost: path.cost().as_f64(),
        }))
    }
}
