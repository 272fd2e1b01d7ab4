//! Builds the flow fields and keeps them current.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use tilepath::{Atlas, Profile, Work};

use super::deadline::{SLICE, after};
use super::error::PathError;
use super::flow_field::FlowField;
use super::ledger::Ledger;
use super::locate::Locator;
use super::location::MapTile;
use crate::budget::Allowance;
use crate::map::{self, NavAtlas};

/// What a field leads to, and for whom.
#[derive(Clone, PartialEq)]
pub(super) struct Aim {
    pub tiles: Arc<[MapTile]>,
    pub profile: Profile,
}

struct Field {
    aim: Aim,
    costs: tilepath::FlowField,
    is_current: bool,
}

/// A field that can be used, and its successor for goals that have moved.
#[derive(Default)]
struct Slot {
    error: Option<PathError>,
    in_use: Option<Field>,
    next: Option<Field>,
}

#[derive(Resource, Default)]
pub(crate) struct FlowFields {
    slots: EntityHashMap<Slot>,
    /// Grows when a field appears, goes, fails, is replaced or catches up.
    pub(super) generation: u64,
}

impl FlowFields {
    #[cfg(feature = "debug")]
    pub fn iter(&self) -> impl Iterator<Item = (Entity, &tilepath::FlowField)> {
        let slots = self.slots.iter();
        slots.filter_map(|(&entity, slot)| Some((entity, &slot.in_use.as_ref()?.costs)))
    }

    pub(super) fn aim(&self, target: Entity) -> Result<&Aim, PathError> {
        let gone = PathError::TargetGone { target };
        match self.slots.get(&target) {
            Some(Slot {
                in_use: Some(field),
                ..
            }) => Ok(&field.aim),
            slot => Err(slot.and_then(|slot| slot.error.clone()).unwrap_or(gone)),
        }
    }

    /// The field, unless it is still catching up with the maps.
    pub(super) fn current(&self, entity: Entity) -> Option<&tilepath::FlowField> {
        let field = self.slots.get(&entity)?.in_use.as_ref()?;
        field.is_current.then_some(&field.costs)
    }
}

impl Field {
    fn new(aim: Aim) -> Self {
        let goals = aim.tiles.iter().map(|tile| tile.place());
        Self {
            costs: tilepath::FlowField::new(goals, aim.profile.clone()),
            aim,
            is_current: false,
        }
    }

    /// Works on the field until it is current or the deadline has passed.
    fn update(&mut self, atlas: &mut Atlas, deadline: Option<Instant>) -> Result<(), PathError> {
        let mut maps: Vec<_> = self.aim.tiles.iter().map(|tile| tile.map).collect();
        maps.dedup();
        loop {
            let mut work = deadline.map_or(Work::unlimited(), |_| SLICE);
            let mut prepared = true;
            for &map in &maps {
                let ready = atlas.prepare(map::map_id(map), &self.aim.profile, &mut work);
                prepared &= ready.map_err(PathError::of_search)?;
            }
            self.is_current =
                prepared && (self.costs.update(atlas, &mut work)).map_err(PathError::of_search)?;
            if self.is_current || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(());
            }
        }
    }
}

impl Slot {
    /// Returns whether the field's users should look at it again.
    fn update(
        &mut self,
        aim: Aim,
        atlas: &mut Atlas,
        deadline: Option<Instant>,
    ) -> Result<bool, PathError> {
        self.error = None;
        let in_use = self.in_use.get_or_insert_with(|| Field::new(aim.clone()));
        let was_current = in_use.is_current;
        let outcome = in_use.update(atlas, deadline);
        let caught_up = in_use.is_current && !was_current;
        if in_use.aim == aim {
            self.next = None;
            return outcome.map(|()| caught_up);
        }
        // A successor is finished before the next is begun, or restless goals would never get one.
        let next = self.next.get_or_insert_with(|| Field::new(aim));
        next.update(atlas, deadline)?;
        let replaces = next.is_current || outcome.is_err();
        if replaces {
            self.in_use = self.next.take();
        }
        Ok(caught_up || replaces)
    }
}

pub(super) fn update_flow_fields(
    wanted: Query<(Entity, &FlowField)>,
    locator: Locator,
    mut fields: ResMut<FlowFields>,
    mut atlas: ResMut<NavAtlas>,
    mut allowance: ResMut<Allowance>,
    mut ledger: ResMut<Ledger>,
) {
    if wanted.is_empty() && fields.slots.is_empty() {
        return;
    }
    let _span = info_span!("tilepath flow fields").entered();
    let began = Instant::now();
    // In lockstep a field is always current, so that it needs no saving.
    let deadline = (!allowance.is_lockstep()).then(|| after(began, allowance.time_left() / 2));
    let known = fields.slots.len();
    fields.slots.retain(|&entity, _| wanted.contains(entity));
    let mut changed = fields.slots.len() != known;
    for (entity, FlowField { goal, profile }) in &wanted {
        let slot = fields.slots.entry(entity).or_default();
        let error_before = slot.error.clone();
        let outcome = locator
            .targets(goal, None, profile.size())
            .and_then(|targets| {
                let (tiles, profile) = (targets.tiles, profile.clone());
                slot.update(Aim { tiles, profile }, &mut atlas, deadline)
            });
        changed |= outcome.unwrap_or_else(|error| {
            *slot = Slot {
                error: Some(error),
                ..default()
            };
            slot.error != error_before
        });
    }
    fields.generation += u64::from(changed);
    ledger.hopefuls_stale |= changed;
    allowance.spend_time(began.elapsed());
}
