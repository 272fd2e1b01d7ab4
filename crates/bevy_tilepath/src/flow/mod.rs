//! Flow fields.

mod component;
mod fields;

use bevy::prelude::*;

pub use self::component::FlowField;
pub(crate) use self::fields::{FlowFields, update_flow_fields};

pub(crate) fn register(app: &mut App) {
    app.init_resource::<FlowFields>()
        .register_type::<FlowField>();
}
