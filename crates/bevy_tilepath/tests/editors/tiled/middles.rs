//! Objects as doors, goals and units, whichever corner the loader anchors them by.

use super::*;

/// Each is drawn on tile (2, 1).
const SHAPES: [&str; 6] = [
    r#"x="40" y="24"><point/>"#,
    r#"x="32" y="16" width="16" height="16">"#,
    r#"x="32" y="16" width="16" height="16"><ellipse/>"#,
    r#"x="48" y="16" width="16" height="16" rotation="90">"#,
    r#"x="48" y="32"><polygon points="0,0 -16,0 -16,-16 0,-16"/>"#,
    TILE,
];
const TILE: &str = r#"gid="1" x="32" y="32" width="16" height="16">"#;

/// A wall down the middle, with the object in its only gap.
fn doorway(shape: &str) -> (App, Entity) {
    let things = format!(
        r#"<objectgroup id="2" name="Things"><object id="1" {shape}</object></objectgroup>"#
    );
    let text = tmx(&[&tileset(""), &walls("00100/00000/00100"), &things]);
    let (mut app, _) = load(&text, TiledNav::walls("Walls"));
    let object = all::<TiledObject>(&mut app)[0];
    (app, object)
}

#[test]
fn a_door_or_a_goal_is_where_its_object_is_drawn() {
    for shape in SHAPES {
        let (mut app, door) = doorway(shape);
        app.world_mut()
            .entity_mut(door)
            .insert(Obstacle::door(Key(0)));
        assert!(
            matches!(app.cost(&across()), Err(PathError::Unreachable { .. })),
            "{shape}"
        );
        let with_key = Profile::four_way().with_key(Key(0));
        let to_door = PathRequest::between(TilePos::new(0, 0), door).with_profile(with_key);
        assert_eq!(app.cost(&to_door), Ok(3.0), "{shape}");
    }
}

#[test]
fn a_unit_starts_where_its_object_is_drawn() {
    for shape in SHAPES {
        let (mut app, unit) = doorway(shape);
        // As a game does that sorts its sprites by depth.
        app.world_mut()
            .get_mut::<Transform>(unit)
            .unwrap()
            .translation
            .z = 5.0;
        app.update();
        app.world_mut()
            .entity_mut(unit)
            .insert(PathFollower::new(4.0));
        app.update();
        assert!(
            position(&app, unit).distance(vec2(32.0, 16.0)) < 0.01,
            "{shape}"
        );
    }
}

#[test]
fn a_tile_objects_picture_walks_on_the_tiles() {
    let (mut app, unit) = doorway(TILE);
    let picture = all::<TiledObjectVisualOf>(&mut app)[0];
    let drawn = position(&app, picture);
    let order = (PathRequest::to(TilePos::new(4, 1)), PathFollower::new(4.0));
    app.world_mut().entity_mut(unit).insert(order);
    run_until(&mut app, |app| position(app, unit) == vec2(64.0, 16.0));
    assert_eq!(position(&app, picture), drawn + vec2(32.0, 0.0));
}

#[test]
fn a_unit_that_is_given_a_place_with_its_follower_keeps_it() {
    let (mut app, unit) = doorway(TILE);
    let saved = (Transform::from_xyz(64.0, 32.0, 0.0), PathFollower::new(4.0));
    app.world_mut().entity_mut(unit).insert(saved);
    app.update();
    assert_eq!(position(&app, unit), vec2(64.0, 32.0));
}
