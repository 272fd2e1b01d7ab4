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

/// The entity that the Tiled loader spawned for a layer.
#[cfg(feature = "tiled")]
pub(crate) fn tiled_layer_entity(
    storage: &bevy_ecs_tiled::prelude::TiledMapStorage,
    layer_id: u32,
) -> Option<bevy::prelude::Entity> {
    #[cfg(not(bevy_0_20))]
    return storage.get_layer_entity(layer_id);
    #[cfg(bevy_0_20)]
    return storage.layer_entity(layer_id);
}
