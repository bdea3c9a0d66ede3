//! Reading maps in their many forms, and what each selects.

use std::fs;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Collider, Point, Region};

/// Tile 1 is plain, 2 collides in its top left quarter, and 3 is grass along its top.
const TILESET: &str = r#"name="t" tilewidth="10" tileheight="10" tilecount="4" columns="4">
    <image source="t.png" width="40" height="10"/>
    <tile id="1" class="Rock"><objectgroup><object x="0" y="0" width="5" height="5"/></objectgroup></tile>
    <wangsets><wangset type="corner"><wangcolor name="Grass"/><wangcolor name="Sand"/>
    <wangtile tileid="2" wangid="0,1,0,0,0,0,0,1"/><wangtile tileid="3" wangid="0,2,0,2,0,2,0,2"/></wangset></wangsets>
    </tileset>"#;

fn tmx(layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="10">
        <tileset firstgid="1" {TILESET}{layers}</map>"#
    )
}

fn tmj(layers: &str) -> String {
    format!(
        r#"{{"type": "map", "width": 3, "height": 2, "tilewidth": 10, "tileheight": 10, "layers": [{layers}],
        "tilesets": [{{"firstgid": 1, "source": "t.tsx"}}]}}"#
    )
}

fn cells(name: &str, csv: &str) -> String {
    format!(
        r#"<layer name="{name}" width="3" height="2"><data encoding="csv">{csv}</data></layer>"#
    )
}

/// Reads `text` in a folder with the tileset, its image, whose left column of tiles is half solid,
/// and `others`.
fn read_with(text: &str, others: &[(&str, &str)]) -> (Result<Map>, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let tileset = format!("<tileset {TILESET}");
    for (name, content) in [("map.tmx", text), ("t.tsx", &tileset)]
        .iter()
        .chain(others)
    {
        fs::write(folder.path().join(name), content).unwrap();
    }
    let image = image::RgbaImage::from_fn(40, 10, |x, _| {
        image::Rgba([0, 0, 0, if x < 5 { 255 } else { 0 }])
    });
    image.save(folder.path().join("t.png")).unwrap();
    (
        Map::read(&folder.path().join("map.tmx"), &Reads::default()),
        folder,
    )
}

fn read(text: &str) -> Map {
    read_with(text, &[]).0.unwrap()
}

fn refusal(text: &str) -> String {
    read_with(text, &[]).0.unwrap_err().to_string()
}

fn select(map: &Map, selector: &str) -> Vec<Collider> {
    map.select(selector).unwrap().unwrap()
}

fn boxed(left: i32, top: i32, right: i32, bottom: i32) -> Collider {
    Collider::Box {
        min: Point::new(left.into(), top.into()),
        max: Point::new(right.into(), bottom.into()),
    }
}

#[test]
fn every_encoding_of_a_layer_gives_the_same_region() {
    let bytes: Vec<u8> = [0, 1, 1, 0, 1, 0x8000_0001_u32]
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let packings = [
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("zstd", zstd),
        ("", bytes),
    ];
    let xml = |data: &str| {
        tmx(&format!(
            r#"<layer name="a" width="3" height="2"><data {data}</data></layer>"#
        ))
    };
    let json = |data: &str| {
        tmj(&format!(
            r#"{{"type": "tilelayer", "name": "a", "width": 3, "height": 2, {data}}}"#
        ))
    };
    let mut maps = vec![
        xml("encoding=\"csv\">\r\n0,1,1,\r\n0,1,2147483649\r\n"),
        xml(
            r#"><tile/><tile gid="1"/><tile gid="1"/><tile gid="0"/><tile gid="1"/><tile gid="1"/>"#,
        ),
        json(r#""data": [0, 1, 1, 0, 1.0, -2147483647]"#),
    ];
    for (name, packed) in packings {
        let text = STANDARD.encode(packed);
        maps.push(xml(&format!(
            "encoding=\"base64\" compression=\"{name}\">\n  {text}\n"
        )));
        let text = text.replace('/', "\\/");
        maps.push(json(&format!(
            r#""encoding": "base64", "compression": "{name}", "data": "{text}""#
        )));
    }
    for map in maps {
        assert_eq!(select(&read(&map), "a"), [boxed(10, 0, 30, 20)], "{map}");
    }
}

#[test]
fn collision_layers_and_the_shapes_of_tiles_are_obstacles() {
    let layers = [
        cells("Walls_COL", "1,2,0,0,0,0"),
        cells("floor", "1,1,1,1,1,2"),
        cells("plain", "1,1,1,1,1,1"),
    ];
    let obstacles = read(&tmx(&layers.concat())).obstacles().unwrap();
    let expected = [
        ("Walls_COL", boxed(0, 0, 20, 10)),
        ("collision:floor", boxed(20, 10, 25, 15)),
    ];
    assert_eq!(
        obstacles,
        expected.map(|(name, shape)| (name.into(), vec![shape]))
    );
}

#[test]
fn a_flipped_tile_takes_its_shapes_and_terrains_along() {
    let flipped = |gid: u32, selector| {
        select(
            &read(&tmx(&cells("a", &format!("{gid},0,0,0,0,0")))),
            selector,
        )
    };
    assert_eq!(flipped(2 | 1 << 31, "collision:a"), [boxed(5, 0, 10, 5)]);
    assert_eq!(flipped(3, "terrain:Grass"), [boxed(0, 0, 10, 5)]);
    assert_eq!(flipped(3 | 1 << 30, "terrain:Grass"), [boxed(0, 5, 10, 10)]);
    assert_eq!(
        flipped(3 | 1 << 29 | 1 << 31, "terrain:Grass"),
        [boxed(5, 0, 10, 10)]
    );
    assert_eq!(flipped(3, "terrain:Sand"), []);
}

#[test]
fn terrains_are_read_by_edge_and_in_their_early_form() {
    let map = tmx(&cells("a", "3,0,0,0,0,0"));
    let by_edge = read(
        &map.replace("corner", "edge")
            .replace("0,1,0,0,0,0,0,1", "0,0,1,0,0,0,0,0"),
    );
    let triangle = &select(&by_edge, "terrain:Grass")[0];
    assert_eq!(
        (triangle.bounds(), triangle.shape().area()),
        (boxed(5, 0, 10, 10).bounds(), 25.0)
    );
    let early = r#"<terraintypes><terrain name="Mud"/></terraintypes><tile id="2" terrain=",,0,"/><wangsets>"#;
    assert_eq!(
        select(&read(&map.replace("<wangsets>", early)), "terrain:Mud"),
        [boxed(0, 5, 5, 10)]
    );
}

/// The first cell shows tile 3, which has this Wang id in a set of this kind.
fn painted(kind: &str, wang_id: &str) -> Map {
    let map = tmx(&cells("a", "3,0,0,0,0,0")).replace("corner", kind);
    let map = map.replace(
        r#"tilewidth="10" tileheight="10" tilecount"#,
        r#"tilewidth="9" tileheight="9" tilecount"#,
    );
    read(&map.replace("0,1,0,0,0,0,0,1", wang_id))
}

#[test]
fn the_edges_of_mixed_and_blob_sets_count() {
    // The tile is 9 pixels a side, and stands on the bottom of its cell.
    let road = painted("mixed", "2,2,1,2,2,2,1,2");
    assert_eq!(select(&road, "terrain:Grass"), [boxed(0, 4, 9, 7)]);
    let mut verges = select(&road, "terrain:Sand");
    verges.sort_by(|a, b| a.bounds().min.y.total_cmp(&b.bounds().min.y));
    assert_eq!(verges, [boxed(0, 1, 9, 4), boxed(0, 7, 9, 10)]);
    for (wang_id, grass) in [
        ("1,2,2,2,2,2,2,2", boxed(3, 1, 6, 7)),
        ("1,0,0,0,1,0,0,0", boxed(3, 1, 6, 10)),
        ("0,0,1,1,1,0,0,0", boxed(3, 4, 9, 10)),
    ] {
        assert_eq!(select(&painted("mixed", wang_id), "terrain:Grass"), [grass]);
    }
}

#[test]
fn a_mixed_set_with_no_edges_painted_goes_by_its_corners() {
    let map = read(&tmx(&cells("a", "3,0,0,0,0,0")).replace("corner", "mixed"));
    assert_eq!(select(&map, "terrain:Grass"), [boxed(0, 0, 10, 5)]);
}

#[test]
fn wang_sets_from_before_tiled_1_5_are_read() {
    let xml = r#"<wangsets><wangset><wangcornercolor name="Dry"/><wangcornercolor name="Wet"/>
        <wangtile tileid="0" wangid="0x10101020"/><wangtile tileid="0" wangid="0x20101010" hflip="true"/>
        </wangset>"#;
    let map = read(&tmx(&cells("a", "1,0,0,0,0,0")).replace("<wangsets>", xml));
    assert_eq!(select(&map, "terrain:Wet"), [boxed(5, 0, 10, 5)]);

    let json = r#"{"tilewidth": 10, "tileheight": 10, "image": "t.png", "wangsets": [{"cornercolors": [],
        "edgecolors": [{"name": "Road"}], "wangtiles": [{"tileid": 0, "wangid": [0, 0, 1, 0, 0, 0, 0, 0]}]}]}"#;
    let layer = r#"{"type": "tilelayer", "width": 1, "height": 1, "data": [1]}"#;
    let map = read_with(&tmj(layer), &[("t.tsx", json)]).0.unwrap();
    let road = &select(&map, "terrain:Road")[0];
    assert_eq!(
        (road.bounds(), road.shape().area()),
        (boxed(5, 0, 10, 10).bounds(), 25.0)
    );
}

#[test]
fn an_image_has_the_size_of_its_file_and_not_the_stored_one() {
    let collection = r#"<tileset firstgid="9"><tile id="0"><image source="t.png" width="4" height="4"/></tile></tileset>"#;
    let map = read(&tmx(&(collection.to_owned() + &cells("a", "9,0,0,0,0,0"))));
    assert_eq!(select(&map, "a"), [boxed(0, 0, 40, 10)]);

    // With the one column that it once had, the second tile would lie below the sheet.
    let sheet = r#"<tileset firstgid="9" tilewidth="2" tileheight="10" columns="1"><image source="t.png" width="2" height="10"/></tileset>
        <objectgroup name="a"><object gid="10" y="10"/></objectgroup>"#;
    let (map, _folder) = read_with(&tmx(sheet), &[]);
    assert_eq!(select(&map.unwrap(), "a"), [boxed(0, 0, 2, 10)]);
}

#[test]
fn a_tile_that_was_removed_from_its_collection_counts_whole() {
    let rest = r#"<tileset firstgid="9"><tile id="1"><image source="t.png"/></tile></tileset>
        <objectgroup name="b"><object gid="9" y="8" width="6" height="8"/></objectgroup>"#;
    let map = read(&tmx(&(cells("a", "0,9,0,0,0,0") + rest)));
    assert_eq!(select(&map, "a"), [boxed(10, 0, 20, 10)]);
    assert_eq!(select(&map, "b"), [boxed(0, 0, 6, 8)]);
}

#[test]
fn any_item_of_a_list_meets_a_condition() {
    let xml = tmx(
        r#"<objectgroup><object width="2" height="2"><properties><property name="tags" type="list">
        <item value="cold"/><item type="int" value="3"/></property></properties></object></objectgroup>"#,
    );
    let json = tmj(
        r#"{"type": "objectgroup", "objects": [{"width": 2, "height": 2, "properties": [{"name": "tags",
        "type": "list", "value": [{"type": "string", "value": "cold"}, {"type": "int", "value": 3}]}]}]}"#,
    );
    for map in [read(&xml), read(&json)] {
        for selector in ["[tags]", "[tags=cold]", "[tags=3]"] {
            assert_eq!(select(&map, selector), [boxed(0, 0, 2, 2)]);
        }
        assert_eq!(map.select("[tags=wet]").unwrap(), None);
    }
}

#[test]
fn the_project_gives_the_members_of_a_class_that_a_map_leaves_out() {
    let project = r#"{"propertyTypes": [
        {"name": "Rock", "type": "class", "members": [{"name": "solid", "type": "bool", "value": true},
            {"name": "body", "type": "class", "propertyType": "Body", "value": {"mass": 9}}]},
        {"name": "Body", "type": "class", "members": [{"name": "mass", "type": "int", "value": 1},
            {"name": "kind", "type": "string", "value": "static"}]}]}"#;
    let map = tmx(
        r#"<objectgroup name="a"><object type="Rock" width="2" height="2"/>
        <object type="Rock" x="10" width="2" height="2"><properties><property name="solid" value="false"/>
        <property name="body" type="class" propertytype="Body"/></properties></object></objectgroup>"#,
    );
    let (read, _folder) = read_with(&map, &[("game.tiled-project", project)]);
    let read = read.unwrap();
    assert_eq!(select(&read, "[solid]"), [boxed(0, 0, 2, 2)]);
    assert_eq!(select(&read, "[body.mass=9]"), [boxed(0, 0, 2, 2)]);
    assert_eq!(select(&read, "[body.mass=1]"), [boxed(10, 0, 12, 2)]);
    assert_eq!(select(&read, "[body.kind=static]").len(), 2);

    let (read, _folder) = read_with(&map, &[("game.tiled-project", "{")]);
    let read = read.unwrap();
    assert_eq!(select(&read, "a").len(), 2);
    assert!(
        read.select("[solid]")
            .unwrap_err()
            .to_string()
            .contains("game.tiled-project")
    );
}

#[test]
fn shapes_turn_about_their_position_and_groups_add_their_offsets() {
    let xml = tmx(
        r#"<group name="g" offsetx="100"><objectgroup name="a" offsety="10">
        <object name="plank" x="5" y="5" width="20" height="4" rotation="90"/>
        <object name="pond" x="0" y="0" width="8" height="8"><ellipse/></object>
        <object name="road" x="1" y="1" rotation="180"><polyline points="1,0 5,0"/></object>
        <object name="label" width="9" height="9"><text>Hello</text></object></objectgroup></group>"#,
    );
    let json = tmj(
        r#"{"type": "group", "name": "g", "offsetx": 100, "layers": [
        {"type": "objectgroup", "name": "a", "offsety": 10, "objects": [
        {"name": "plank", "x": 5, "y": 5, "width": 20, "height": 4, "rotation": 90},
        {"name": "pond", "x": 0, "y": 0, "width": 8, "height": 8, "ellipse": true},
        {"name": "road", "x": 1, "y": 1, "rotation": 180, "polyline": [{"x": 1, "y": 0}, {"x": 5, "y": 0}]},
        {"name": "label", "width": 9, "height": 9, "text": {"text": "Hello"}}]}]}"#,
    );
    let expected = [
        ("plank", boxed(101, 15, 105, 35)),
        (
            "pond",
            Collider::Circle {
                center: Point::new(104.0, 14.0),
                radius: 4.0,
            },
        ),
        (
            "road",
            Collider::Capsule {
                a: Point::new(100.0, 11.0),
                b: Point::new(96.0, 11.0),
                radius: 0.5,
            },
        ),
    ];
    for map in [read(&xml), read(&json)] {
        assert_eq!(
            map.zones().unwrap(),
            expected
                .clone()
                .map(|(name, shape)| (name.into(), vec![shape]))
        );
        assert_eq!(select(&map, "g"), select(&map, "g/a"));
    }
}

#[test]
fn a_turned_ellipse_and_a_capsule_keep_their_form() {
    let map = read(&tmx(
        r#"<objectgroup><object name="e" width="80" height="20" rotation="90"><ellipse/></object>
        <object name="c" width="30" height="10"><capsule/></object></objectgroup>"#,
    ));
    let ellipse = Region::new(&select(&map, "e"), &[Point::ZERO]);
    assert!(
        ellipse.reaches(Point::new(-10.0, 79.0), 0.0)
            && !ellipse.reaches(Point::new(-2.0, 75.0), 0.0)
    );
    assert_eq!(
        select(&map, "c"),
        [Collider::Capsule {
            a: Point::new(5.0, 5.0),
            b: Point::new(25.0, 5.0),
            radius: 5.0
        }]
    );
}

#[test]
fn shapes_of_one_name_merge_into_one_zone_but_not_on_a_collision_layer() {
    let shape = |name, x| format!(r#"<object name="{name}" x="{x}" width="10" height="10"/>"#);
    let open = [
        shape("camp", 0),
        shape("camp", 10),
        shape("", 50),
        shape("collision", 70),
    ]
    .concat();
    let layers = format!(
        r#"<objectgroup>{open}</objectgroup><objectgroup name="collision">{}</objectgroup>"#,
        shape("wall", 30)
    );
    let map = read(&tmx(&layers));
    let zones = [
        ("camp", boxed(0, 0, 20, 10)),
        ("zone:collision", boxed(70, 0, 80, 10)),
    ];
    assert_eq!(
        map.zones().unwrap(),
        zones.map(|(name, shape)| (name.into(), vec![shape]))
    );
    assert_eq!(select(&map, "wall"), [boxed(30, 0, 40, 10)]);
}

#[test]
fn a_tile_object_counts_by_its_collision_shape_or_else_its_solid_pixels() {
    let layers = r#"<objectgroup><object name="art" gid="2147483649" x="0" y="20" width="20" height="20"/>
        <object name="rock" gid="2" x="50" y="10"/></objectgroup>"#;
    let (map, _folder) = read_with(&tmx(layers), &[]);
    let map = map.unwrap();
    assert_eq!(select(&map, "art"), [boxed(10, 0, 20, 20)]);
    assert_eq!(select(&map, "class:Rock"), [boxed(50, 0, 55, 5)]);
    let centred = read(&tmx(layers).replace(r#"name="t""#, r#"objectalignment="center""#));
    assert_eq!(select(&centred, "rock"), [boxed(45, 5, 50, 10)]);
}

#[test]
fn an_image_layer_counts_by_its_solid_pixels_wherever_it_repeats() {
    let layer =
        r#"<imagelayer name="a" offsetx="42" repeatx="1"><image source="t.png"/></imagelayer>"#;
    let (map, _folder) = read_with(&tmx(layer), &[]);
    assert!(select(&map.unwrap(), "a").contains(&boxed(2, 0, 7, 10)));
}

#[test]
fn a_template_gives_what_its_object_leaves_out() {
    let xml = r#"<template><object type="Wall" width="4" height="4">
        <properties><property name="hard" value="1"/></properties></object></template>"#;
    let json = r#"{"type": "template", "tileset": {"firstgid": 7, "source": "t.tsx"}, "object": {"gid": 8}}"#;
    let layers = r#"<objectgroup name="a"><object template="w.tx" x="10" y="0" width="6"/>
        <object template="w.tx" x="50"><properties><property name="hard" value="2"/></properties></object>
        <object template="r.tj" x="30" y="10"/></objectgroup>"#;
    let map = read_with(&tmx(layers), &[("w.tx", xml), ("r.tj", json)])
        .0
        .unwrap();
    assert_eq!(select(&map, "class:Wall[hard=1.0]"), [boxed(10, 0, 16, 4)]);
    assert_eq!(select(&map, "a[ hard = 2 ]"), [boxed(50, 0, 54, 4)]);
    assert_eq!(select(&map, "[hard]").len(), 2);
    assert_eq!(select(&map, "type:Rock"), [boxed(30, 0, 35, 5)]);
    assert_eq!(map.select("a[hard=3]").unwrap(), None);
    assert_eq!(
        map.selectors(),
        ["a", "a[hard=1]", "a[hard=2]", "class:Rock", "class:Wall"]
    );
}

#[test]
fn the_members_of_a_class_property_select_too() {
    let map = read(&tmj(
        r#"{"type": "objectgroup", "name": "a", "objects": [{"width": 2, "height": 2,
        "properties": [{"name": "body", "type": "class", "value": {"kind": "static"}}]}]}"#,
    ));
    assert_eq!(select(&map, "a[body.kind=static]"), [boxed(0, 0, 2, 2)]);
}

#[test]
fn an_infinite_map_is_as_large_as_its_chunks() {
    let layer = r#"{"type": "tilelayer", "name": "a", "chunks": [
        {"x": -2, "y": -1, "width": 2, "height": 1, "data": [0, 1]},
        {"x": 4, "y": 0, "width": 2, "height": 1, "data": [0, 0]}]}"#;
    let map = read(&tmj(layer).replacen('{', r#"{"infinite": true,"#, 1));
    assert_eq!(
        (map.size(), map.origin()),
        ((80, 20), Point::new(-20.0, -10.0))
    );
    assert_eq!(select(&map, "a"), [boxed(10, 0, 20, 10)]);
}

#[test]
fn our_own_layers_give_no_regions() {
    let map = read(&tmx(
        r#"<objectgroup name="collision"><properties><property name="beans" value="zones"/></properties>
        <object name="camp" width="5" height="5"/></objectgroup>"#,
    ));
    assert_eq!(
        (
            map.area_names().count(),
            map.select("camp").unwrap(),
            map.selectors()
        ),
        (0, None, vec![])
    );
}

#[test]
fn what_cannot_be_read_is_refused_by_its_cause() {
    let bomb = {
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
        zlib.write_all(&vec![0; 1 << 22]).unwrap();
        format!(
            r#"base64" compression="zlib">{}"#,
            STANDARD.encode(zlib.finish().unwrap())
        )
    };
    let (plain, layer) = (tmx(""), tmx(&cells("a", "")));
    let cases = [
        (
            plain.replace("orthogonal", "oblique"),
            "this map is oblique",
        ),
        (
            plain.replace(r#"orthogonal""#, r#"hexagonal" hexsidelength="11""#),
            "too small for their shape",
        ),
        (
            plain.replace(r#"width="3""#, r#"width="300000""#),
            "1,000,000 pixels a side",
        ),
        (
            plain.replace(r#"width="3""#, r#"width="0""#),
            "`width` must be a whole number",
        ),
        (plain[..plain.len() - 9].into(), "truncated"),
        (tmj("")[..50].into(), "truncated"),
        (plain.replace("</wangset>", "</wang>"), "broken XML"),
        (
            format!("<tileset {TILESET}"),
            "not a Tiled map: it holds a `tileset`",
        ),
        (r#"{"frames": []}"#.into(), "not a Tiled map"),
        (String::new(), "the file is empty"),
        (tmj("").replace("t.tsx", "t.tsz"), "did you mean"),
        (tmx(&cells("a", "1,1")), "need 6 tiles, but there are 2"),
        (tmx(&cells("a", "1,1,1,1,1,x")), "`x` is not a tile's id"),
        (
            layer.replace("csv\">", &bomb),
            "need 6 tiles, but there are more",
        ),
        (
            tmx(&cells("a", "1")).replace(r#"a" width="3""#, r#"a" width="4000000000""#),
            "2^26",
        ),
        (
            tmx(r#"<objectgroup><object x="NaN"/></objectgroup>"#),
            "`x` must be a number",
        ),
        (
            tmx(r#"<objectgroup><object template="map.tmx"/></objectgroup>"#),
            "not a Tiled template",
        ),
        (
            tmx(&("<group>".repeat(50_000) + &"</group>".repeat(50_000))),
            "100 levels",
        ),
        (
            tmj(&(r#"{"type": "group", "layers": ["#.repeat(5000) + &"]}".repeat(5000))),
            "100 levels",
        ),
        (
            format!(r#"<!DOCTYPE map [<!ENTITY a "b">]>{plain}"#),
            "entities",
        ),
    ];
    for (text, cause) in cases {
        let message = refusal(&text);
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_region_too_tangled_or_too_far_away_is_refused() {
    let points: String = (0..3000)
        .map(|index| format!("{},{} ", index * 7919 % 1000, index % 2 * 1000))
        .collect();
    let map = read(&tmx(&format!(
        r#"<objectgroup><object name="knot"><polygon points="{points}"/></object>
        <object name="far" x="9000000" width="9000000" height="1"/></objectgroup>"#
    )));
    assert!(
        map.select("knot")
            .unwrap_err()
            .to_string()
            .contains("250,000 crossings")
    );
    assert!(
        map.select("far")
            .unwrap_err()
            .to_string()
            .contains("from the origin")
    );
}

#[test]
fn a_template_of_itself_is_refused() {
    let template = [("a.tx", r#"<template><object template="a.tx"/></template>"#)];
    let map = read_with(
        &tmx(r#"<objectgroup><object template="a.tx"/></objectgroup>"#),
        &template,
    )
    .0;
    assert!(map.unwrap_err().to_string().contains("in a circle"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn a_damaged_map_gives_finite_shapes_or_an_error(
        place: prop::sample::Index,
        word in prop::sample::select(vec!["0", "-1", "9999999", "1e-300", "4294967295", "", "\"", "é"]),
    ) {
        let objects = r#"<objectgroup name="collision" offsetx="1"><object gid="2" x="1" width="2" rotation="3"/>
            <object width="4" height="5"><ellipse/></object><object><polygon points="0,0 1,6 7,8"/></object></objectgroup>"#;
        let mut text = tmx(&(cells("a", "1,2,3,4,0,2") + objects));
        let digits: Vec<_> = text.match_indices(char::is_numeric).map(|(at, _)| at).collect();
        let at = *place.get(&digits);
        text.replace_range(at..=at, word);
        let (map, _folder) = read_with(&text, &[]);
        for (_, shapes) in map.and_then(|map| map.obstacles()).unwrap_or_default() {
            prop_assert!(shapes.iter().all(|shape| shape.bounds().size().length().is_finite()), "{text}");
        }
    }
}
