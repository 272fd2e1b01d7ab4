//! The bars above and below the game.

use bevy::prelude::*;

/// The colour of panels and outlines.
pub const INK: Color = Color::srgb_u8(36, 32, 47);
/// The colour of text.
pub const PAPER: Color = Color::srgb_u8(246, 241, 225);
/// The colour of what is selected or important.
pub const GOLD: Color = Color::srgb_u8(255, 212, 94);
/// The colour of what went wrong.
pub const RED: Color = Color::srgb_u8(255, 128, 117);

/// The message in the top bar: up to two lines of about 115 characters.
#[derive(Resource, Default)]
pub struct Status {
    text: String,
    color: Color,
}

impl Status {
    /// Shows news.
    pub fn say(&mut self, text: impl ToString) {
        (self.text, self.color) = (text.to_string(), PAPER);
    }

    /// Shows a problem.
    pub fn warn(&mut self, text: impl ToString) {
        (self.text, self.color) = (text.to_string(), RED);
    }
}

#[derive(Component)]
pub(super) struct StatusText;

pub(super) fn spawn_bars(world: &mut World, title: &str, controls: &[(&str, &str)]) {
    let bar = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        min_height: px(48),
        padding: UiRect::horizontal(px(16)),
        column_gap: px(22),
        align_items: AlignItems::Center,
        align_content: AlignContent::Center,
        ..default()
    };
    world.spawn((
        Node {
            top: px(0),
            ..bar.clone()
        },
        BackgroundColor(INK),
        children![
            (Text::new(title), TextLayout::no_wrap(), font(20.0, GOLD)),
            (Text::default(), font(15.0, PAPER), StatusText),
        ],
    ));
    let wrapping = Node {
        bottom: px(0),
        flex_wrap: FlexWrap::Wrap,
        justify_content: JustifyContent::Center,
        ..bar
    };
    world
        .spawn((wrapping, BackgroundColor(INK)))
        .with_children(|bar| {
            for (input, effect) in controls {
                bar.spawn((Text::new(format!("{input} ")), font(15.0, GOLD)))
                    .with_child((TextSpan::new(*effect), font(15.0, PAPER)));
            }
        });
}

fn font(size: f32, color: Color) -> impl Bundle {
    (TextFont::from_font_size(size), TextColor(color))
}

pub(super) fn show_status(
    status: Res<Status>,
    line: Single<(&mut Text, &mut TextColor), With<StatusText>>,
) {
    let (mut text, mut color) = line.into_inner();
    text.set_if_neq(Text::new(&status.text));
    color.set_if_neq(TextColor(status.color));
}
