//! What the examples share: the window, camera, on-screen text and art. None of it finds paths.
//!
//! Declare it as `pub mod common;`, so that what one example leaves unused is not dead code.

pub mod art;
mod camera;
mod routes;
mod text;

use bevy::{diagnostic::FrameCount, prelude::*, render::RenderPlugin};
use bevy_ecs_tilemap::TilemapPlugin;

pub use art::{Art, Plan, tile, unit};
pub use camera::{Cursor, pan_and_zoom};
pub use routes::draw_routes;
pub use text::{GOLD, INK, PAPER, RED, Status};

/// Opens a window with a camera on the origin, a status bar above and the controls below.
///
/// Each bar is 48 pixels high, which leaves 1280 by 624 for the game.
pub struct ExamplePlugin {
    /// Shown in the title bar and before the [`Status`].
    pub title: &'static str,
    /// Each input with what it does. About 250 characters fit.
    pub controls: &'static [(&'static str, &'static str)],
    /// Screen pixels to a pixel of art, at the window's first size.
    pub zoom: f32,
}

impl Plugin for ExamplePlugin {
    fn build(&self, app: &mut App) {
        let window = WindowPlugin {
            primary_window: Some(Window {
                title: format!("bevy_tilepath: {}", self.title),
                ..default()
            }),
            ..default()
        };
        // A frame then waits for its shaders, instead of leaving parts of the picture out.
        let render = RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        };
        app.add_plugins(
            DefaultPlugins
                .set(window)
                .set(render)
                .set(ImagePlugin::default_nearest()),
        )
        .add_plugins(TilemapPlugin)
        .insert_resource(ClearColor(Color::srgb_u8(52, 50, 72)))
        .init_resource::<Art>()
        .init_resource::<Status>()
        .add_systems(PostUpdate, (text::show_status, art::animate))
        .add_systems(Last, heartbeat);
        let mut gizmos = app.world_mut().resource_mut::<GizmoConfigStore>();
        gizmos.config_mut::<DefaultGizmoConfigGroup>().0.line.width = self.zoom.max(2.0);
        app.world_mut().spawn(camera::camera(self.zoom));
        text::spawn_bars(app.world_mut(), self.title, self.controls);
    }
}

/// Lets `.ci/examples` wait for frames instead of seconds.
fn heartbeat(frames: Res<FrameCount>) {
    debug!(target: "heartbeat", "frame {}", frames.0);
}
