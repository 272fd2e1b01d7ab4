//! All that differs between the supported versions of Bevy.

use bevy::ecs::lifecycle::{Add, Discard, Insert, Remove};
use bevy::prelude::On;

macro_rules! lifecycle_observers {
    ($($alias:ident = $event:ident),*) => {$(
        #[cfg(not(bevy_0_20))]
        pub(crate) type $alias<'w, 't, B> = On<'w, 't, $event, B>;
        #[cfg(bevy_0_20)]
        pub(crate) type $alias<'w, 't, B> = On<'w, 't, $event<B>>;
    )*};
}

lifecycle_observers!(
    OnAdd = Add,
    OnInsert = Insert,
    OnDiscard = Discard,
    OnRemove = Remove
);
