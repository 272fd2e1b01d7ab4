//! One map, saved in each way that Tiled offers.

use super::*;

fn encoded(attributes: &str, data: &str) -> String {
    format!(
        "<layer id=\"1\" name=\"Walls\" width=\"5\" height=\"3\"><data {attributes}>\n   {data}\n</data></layer>"
    )
}

#[test]
fn every_way_of_saving_a_map_gives_the_same_path() {
    let tiles = r#"<tile id="0" type="Wall"/><tile id="1" type="Wall"/>"#;
    let (embedded, external) = (
        tileset(tiles),
        r#"<tileset firstgid="1" source="sheet.tsx"/>"#,
    );
    let tsx = format!("<?xml version=\"1.0\"?>\n<tileset {SHEET}{tiles}</tileset>\n");
    let layers = [
        walls("00000/01110/00210"),
        encoded(
            r#"encoding="base64""#,
            "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQAAAAEAAAABAAAAAAAAAAAAAAAAAAAAAgAAAAEAAAAAAAAA",
        ),
        encoded(
            r#"encoding="base64" compression="zlib""#,
            "eJxjYMAOGJEwMmBCEgMAALwABw==",
        ),
        encoded(
            r#"encoding="base64" compression="gzip""#,
            "H4sIAAAAAAACA2NgwA4YkTAyYEISAwArO5xBPAAAAA==",
        ),
        // Flipped horizontally, vertically, diagonally and all three ways.
        encoded(
            r#"encoding="csv""#,
            "0,0,0,0,0,\n0,2147483649,1073741825,536870913,0,\n0,0,3758096386,1,0",
        ),
    ];
    let expected = [
        (0, 0),
        (0, 1),
        (0, 2),
        (1, 2),
        (2, 2),
        (3, 2),
        (4, 2),
        (4, 1),
        (4, 0),
    ]
    .map(|(x, y)| TilePos::new(x, y));
    for layer in &layers {
        for (tileset, line_end) in [
            (&*embedded, "\n"),
            (&embedded, "\r\n"),
            (external, "\n"),
            (external, "\r\n"),
        ] {
            let folder = Folder::new();
            folder.write("sheet.tsx", tsx.replace('\n', line_end));
            let text = tmx(&[tileset, layer]).replace('\n', line_end);
            let (mut app, map) = start(
                &folder,
                &text,
                TiledNav::default().with_class("Wall", Terrain::WALL),
            );
            finish_loading(&mut app, map);
            assert_eq!(app.picture(map), "...../.###./..##.", "{text}");
            let path = app.ask(|paths| paths.find_path(&across())).unwrap();
            assert_eq!(path.tiles().collect::<Vec<_>>(), expected, "{text}");
        }
    }
}

#[test]
fn layers_without_ids_are_told_apart() {
    let layers = [
        walls("10000/00000/00000"),
        layer(1, r#"name="Decor""#, "11111/11111/11111"),
        walls("00000/00000/00001"),
    ];
    let text = tmx(&[&tileset(""), &layers.concat().replace(r#"id="1""#, "")]);
    assert_eq!(
        picture(&text, TiledNav::walls("Walls")),
        "#..../...../....#"
    );
}
