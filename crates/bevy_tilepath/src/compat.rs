//! All that differs between the supported versions of Bevy.

use bevy::ecs::lifecycle::{Add, Discard, Insert, Remove};
use bevy::prelude::On;

pub(crate) type OnAdd<'w, 't, B> = On<'w, 't, Add, B>;
pub(crate) type OnInsert<'w, 't, B> = On<'w, 't, Insert, B>;
pub(crate) type OnDiscard<'w, 't, B> = On<'w, 't, Discard, B>;
pub(crate) type OnRemove<'w, 't, B> = On<'w, 't, Remove, B>;
