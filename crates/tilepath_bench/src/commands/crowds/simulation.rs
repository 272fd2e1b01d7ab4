//! Drives a crowd as the plugin does: each unit has its own path, and a new one when it asks.

use std::time::Duration;

use anyhow::Result;
use tilepath::{Atlas, Cell, Crowd, Marks, Member, Path, Place, Profile, Report, Request, Walker};

use crate::board::Board;
use crate::trial::Query;

/// Four tiles a second.
const STEP_TIME: Duration = Duration::from_millis(250);

struct Unit {
    member: Member,
    goal: Cell,
    path: Path,
    marks: Marks,
}

pub struct Simulation {
    atlas: Atlas,
    profile: Profile,
    crowd: Crowd,
    units: Vec<Unit>,
    pub blocked: usize,
}

impl Simulation {
    pub fn new(board: &Board, queries: &[Query]) -> Result<Self> {
        let (mut atlas, profile) = (Atlas::from(board.to_grid()?), board.to_profile()?);
        let mut units = Vec::new();
        for &Query { start, goal, .. } in queries {
            let path = atlas.find_path(&Request::new(start, goal).with_profile(profile.clone()))?;
            let mut member = Member::new(start);
            member.set_out();
            units.push(Unit {
                member,
                goal,
                path,
                marks: Marks::default(),
            });
        }
        Ok(Self {
            atlas,
            profile,
            crowd: Crowd::default(),
            units,
            blocked: 0,
        })
    }

    /// Runs for the time of one step, and returns each unit's cell.
    pub fn step(&mut self) -> Vec<Cell> {
        let mut walkers: Vec<_> = (self.units.iter_mut().zip(0..))
            .map(
                |(
                    Unit {
                        member,
                        path,
                        marks,
                        ..
                    },
                    order,
                )| {
                    let walker = Walker::new(member, &self.profile, 1).with_order(order);
                    walker.with_path(Some(path)).with_marks(Some(marks))
                },
            )
            .collect();
        for (unit, report) in self
            .crowd
            .advance(&self.atlas, &mut walkers, STEP_TIME, |_, _, _| 1)
        {
            match report {
                Report::Blocked { avoid, .. } => {
                    self.blocked += 1;
                    self.replan(unit, avoid);
                }
                Report::Lost => self.replan(unit, Vec::new()),
                _ => {}
            }
        }
        self.units
            .iter()
            .map(|unit| unit.member.place().cell)
            .collect()
    }

    fn replan(&mut self, unit: usize, avoid: Vec<Place>) {
        let unit = &mut self.units[unit];
        let request =
            Request::new(unit.member.destination(), unit.goal).with_profile(self.profile.clone());
        for marks in [Marks::default().avoid(avoid), Marks::default()] {
            if let Ok(path) = self
                .atlas
                .find_path(&request.clone().with_marks(marks.clone()))
            {
                (unit.path, unit.marks) = (path, marks);
                unit.member.set_out();
                return;
            }
        }
    }
}
