//! The camera, and the mouse as it sees it.

use bevy::{
    camera::ScalingMode, core_pipeline::tonemapping::Tonemapping, ecs::system::SystemParam,
    input::mouse::AccumulatedMouseScroll, prelude::*,
};

/// A camera that keeps the same part of the world in view when the window is resized.
pub(super) fn camera(zoom: f32) -> impl Bundle {
    let projection = OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin {
            min_width: 1280.0 / zoom,
            min_height: 720.0 / zoom,
        },
        ..OrthographicProjection::default_2d()
    };
    (
        Camera2d,
        Projection::from(projection),
        Msaa::Off,
        Tonemapping::None,
    )
}

/// The mouse pointer in world space.
#[derive(SystemParam)]
pub struct Cursor<'w, 's> {
    window: Query<'w, 's, &'static Window>,
    camera: Query<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    buttons: Res<'w, ButtonInput<MouseButton>>,
}

impl Cursor<'_, '_> {
    /// Where it is, unless it has left the window.
    pub fn position(&self) -> Option<Vec2> {
        let (camera, transform) = self.camera.single().ok()?;
        let pixel = self.window.single().ok()?.cursor_position()?;
        camera.viewport_to_world_2d(transform, pixel).ok()
    }

    /// Where it is, if `button` went down in this frame.
    pub fn clicked(&self, button: MouseButton) -> Option<Vec2> {
        self.position()
            .filter(|_| self.buttons.just_pressed(button))
    }

    /// Where it is, if `button` is down.
    pub fn held(&self, button: MouseButton) -> Option<Vec2> {
        let down = self.buttons.pressed(button) || self.buttons.just_pressed(button);
        self.position().filter(|_| down)
    }
}

/// A system that pans with the arrow keys and zooms with the wheel.
pub fn pan_and_zoom(
    camera: Single<(&mut Transform, &mut Projection), With<Camera>>,
    keys: Res<ButtonInput<KeyCode>>,
    wheel: Res<AccumulatedMouseScroll>,
    time: Res<Time<Real>>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    let Projection::Orthographic(view) = &mut *projection else {
        return;
    };
    let down = |key| f32::from(keys.pressed(key) || keys.just_pressed(key));
    let direction = Vec3::new(
        down(KeyCode::ArrowRight) - down(KeyCode::ArrowLeft),
        down(KeyCode::ArrowUp) - down(KeyCode::ArrowDown),
        0.0,
    );
    transform.translation += direction * view.area.height() * time.delta_secs().min(0.25);
    view.scale = (view.scale * 0.8_f32.powf(wheel.delta.y.clamp(-1.0, 1.0))).clamp(0.25, 16.0);
}
