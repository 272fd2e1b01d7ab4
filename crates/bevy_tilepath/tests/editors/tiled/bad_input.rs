//! Wrong names, wrong costs and files that do not load.

use super::*;

#[test]
fn an_exact_name_wins_over_one_that_differs_in_case_or_spaces() {
    let map = tmx(&[
        &tileset(""),
        &walls("10000/00000/00000"),
        &layer(2, r#"name="walls ""#, "01000/00000/00000"),
    ]);
    assert_eq!(picture(&map, TiledNav::walls("Walls")), "#..../...../.....");
    assert_eq!(
        picture(&map, TiledNav::walls(" WALLS")),
        "##.../...../....."
    );
}

#[test]
fn an_unknown_name_fails_waiting_requests_with_the_names_there_are() {
    let tiles = tile_with(0, "cost", "int", "2") + r#"<tile id="1" type="Mud"/>"#;
    let text = tmx(&[&tileset(&tiles), &walls("00000/00000/00000")]);
    for (nav, known) in [
        (TiledNav::walls("Wals"), r#"["Walls"]"#),
        (
            TiledNav::default().with_class("Wals", Terrain::WALL),
            r#"["Mud"]"#,
        ),
        (
            TiledNav::default().with_property("Wals", Terrain::WALL),
            r#"["cost"]"#,
        ),
        (TiledNav::default().with_costs("Wals"), r#"["cost"]"#),
    ] {
        let folder = Folder::new();
        let (mut app, map) = start(&folder, &text, nav);
        let request = app.world_mut().spawn(across()).id();
        finish_loading(&mut app, map);
        let message = failure(&app, request).unwrap().to_string();
        assert!(
            message.contains("\"Wals\"") && message.contains(known),
            "{message}"
        );

        app.world_mut()
            .entity_mut(map)
            .insert(TiledNav::walls("Walls"));
        run_until(&mut app, |app| {
            app.world().get::<PathCursor>(request).is_some()
        });
    }
}

#[test]
fn a_cost_that_is_no_positive_number_names_its_tile_and_property() {
    for (kind, value) in [
        ("string", "slow"),
        ("string", "1,5"),
        ("string", "NaN"),
        ("bool", "true"),
        ("int", "0"),
        ("float", "-2.5"),
    ] {
        let text = tmx(&[
            &tileset(&tile_with(2, "cost", kind, value)),
            &walls("00000/00000/00000"),
        ]);
        let (app, map) = load(&text, TiledNav::default().with_costs("cost"));
        let message = app.error(map).to_string();
        assert!(
            message.starts_with(r#"property "cost" of tile 2 in tileset "sheet" is"#),
            "{message}"
        );
        assert!(message.contains(value), "{message}");
    }
}

#[test]
fn a_file_that_fails_to_load_fails_its_requests_with_the_cause_until_it_is_mended() {
    let sound = tmx(&[&tileset(""), &walls("00000/00000/00000")]);
    for (text, cause) in [
        ("<map".to_owned(), "map.tmx"),
        (sound.replace("sheet.png", "lost.png"), "lost.png"),
        (sound.replace(r#"tilecount="4""#, ""), "missing attribute"),
        (sound.replace("orthogonal", "staggered"), "staggered"),
    ] {
        let folder = Folder::new();
        let (mut app, map) = start(&folder, &text, TiledNav::walls("Walls"));
        let requests =
            [across(), across().on_map(map)].map(|request| app.world_mut().spawn(request).id());
        finish_loading(&mut app, map);
        for request in requests {
            let message = failure(&app, request).unwrap().to_string();
            assert!(message.to_lowercase().contains(cause), "{message}");
        }

        folder.write("mended.tmx", &sound);
        let mended = app.world().resource::<AssetServer>().load("mended.tmx");
        app.world_mut().entity_mut(map).insert(TiledMap(mended));
        run_until(&mut app, |app| all::<PathCursor>(app).len() == 2);
    }
}

#[test]
fn a_failed_reload_leaves_the_map_as_it_was_and_a_failed_load_can_be_reloaded() {
    let folder = Folder::new();
    let (mut app, map) = start(&folder, "<map", TiledNav::walls("Walls"));
    finish_loading(&mut app, map);
    folder.write("map.tmx", tmx(&[&tileset(""), &walls("10000/00000/00000")]));
    app.world().resource::<AssetServer>().reload("map.tmx");
    run_until(&mut app, |app| app.status(map) == MapStatus::Ready);
    spoil(&mut app, &folder, "map.tmx");
    assert_eq!(app.picture(map), "#..../...../.....");
}

/// A layer of an infinite map, with a full chunk at each of these columns and rows.
fn chunked(id: u32, name: &str, corners: &[(i32, i32)]) -> String {
    let gids = ["1"; 256].join(",");
    let chunk = |(x, y): &(i32, i32)| {
        format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{gids}</chunk>"#)
    };
    let chunks: String = corners.iter().map(chunk).collect();
    format!(
        r#"<layer id="{id}" name="{name}" width="5" height="3"><data encoding="csv">{chunks}</data></layer>"#
    )
}

fn load_infinite(layers: &str) -> (App, Entity) {
    let text = tmx(&[&tileset(""), layers]).replace(r#"infinite="0""#, r#"infinite="1""#);
    load(&text, TiledNav::walls("Walls"))
}

#[test]
fn an_infinite_map_that_spans_too_much_is_refused() {
    // The loader would ask for 80 GB for the second.
    for (x, y) in [(32_000, 0), (100_000, 100_000)] {
        let (app, map) = load_infinite(&chunked(1, "Walls", &[(0, 0), (x, y)]));
        let (width, height) = (x as u32 + 16, y as u32 + 16);
        assert_eq!(app.error(map), MapError::BadSize { width, height });
    }
}

#[test]
fn a_grouped_layer_of_an_infinite_map_counts_or_is_named_if_the_loader_cannot_hold_it() {
    let ground = chunked(1, "Ground", &[(-16, 0), (0, 0)]);
    let group = |corner| {
        let walls = chunked(2, "Walls", &[corner]);
        format!(r#"<group id="3" name="G">{walls}</group>"#)
    };
    let (mut app, map) = load_infinite(&(ground.clone() + &group((-16, 0))));
    let left_half = draw(32, 16, |x, _| if x < 16 { '#' } else { '.' });
    assert_eq!(app.picture(map), left_half);
    for layers in [ground + &group((0, -16)), group((0, 0))] {
        let (app, map) = load_infinite(&layers);
        let message = app.error(map).to_string();
        assert!(message.contains(r#""Walls" reaches beyond"#), "{message}");
    }
}
