//! Writing and dressing maps, and keeping sprites that were moved.

use serde_json::{Value, json};

use crate::support::{Folder, placements, position, positions};

/// 160 x 80. Its left half is grass, with a wall in the top left cell and a camp in the bottom
/// right.
const LEVEL: &str = include_str!("../../../fixtures/maps/level.tmx");

const DRESS: &str = "place --size 8 --count 12";

fn level() -> Folder {
    let folder = super::with_maps();
    folder.write(
        "level.tmj",
        json_level(json!([{ "id": 1, "name": "floor", "type": "objectgroup" }])).to_string(),
    );
    folder
}

fn json_level(layers: Value) -> Value {
    json!({
        "type": "map", "width": 4, "height": 2, "tilewidth": 40, "tileheight": 40, "nextlayerid": 2, "nextobjectid": 1,
        "layers": layers, "tilesets": [], "custom": { "kept": [1.5] },
    })
}

/// A folder with `out.tmj`, dressed by [`DRESS`] and then changed by `edit`, and the layout that it
/// had.
fn edited(edit: impl FnOnce(&mut Value)) -> (Folder, Value) {
    let folder = level();
    let layout = folder
        .run(&format!("{DRESS} --map level.tmj -o out.tmj -o -"))
        .exits(0)
        .json();
    let mut map = folder.json("out.tmj");
    edit(&mut map);
    folder.write("out.tmj", serde_json::to_string_pretty(&map).unwrap());
    (folder, layout)
}

fn sprites(map: &mut Value) -> &mut Vec<Value> {
    let ours = map["layers"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .find(|layer| layer["properties"][0]["value"] == "sprites");
    ours.unwrap()["objects"].as_array_mut().unwrap()
}

fn layer_names(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let layers = document
        .descendants()
        .filter(|node| node.has_attribute("id") && !node.has_tag_name("object"));
    layers
        .filter_map(|node| node.attribute("name"))
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect()
}

fn pinned(layout: &Value) -> Vec<&Value> {
    placements(layout)
        .iter()
        .filter(|placement| placement["pinned"] == true)
        .collect()
}

#[test]
fn a_new_map_has_the_canvas_the_sprites_in_drawing_order_and_the_areas() {
    let folder = Folder::with_art();
    let scene = r##"width = 301
        height = 200
        background = "#102030"
        obstacle = [{ name = "pond", circle = { x = 50, y = 60, radius = 20 } }]
        zone = [{ name = "all", rect = { x = 0, y = 0, width = 301, height = 200 } }]
        layer = [{ name = "rings", sprites = ["art/ring.png"], size = 20, count = 9, pivot = "0,1" }]"##;
    folder.write("scene.toml", scene);
    let layout = folder
        .run("place scene.toml -o maps/new.tmj -o -")
        .exits(0)
        .json();
    let mut map = folder.json("maps/new.tmj");
    assert_eq!(
        (&map["width"], &map["tilewidth"], &map["backgroundcolor"]),
        (&json!(43), &json!(7), &json!("#ff102030"))
    );
    let tile = &map["tilesets"][0]["tiles"][0];
    assert_eq!(tile["image"], "../art/ring.png");
    assert!(tile["objectgroup"]["objects"][0]["polygon"].is_array());
    let pond = &map["layers"][1]["objects"][0];
    assert_eq!(
        (&pond["name"], &pond["ellipse"], position(pond)),
        (&json!("pond"), &json!(true), (30.0, 40.0))
    );
    let mut expected = positions(&layout);
    expected.sort_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(
        sprites(&mut map).iter().map(position).collect::<Vec<_>>(),
        expected
    );
    assert_eq!(sprites(&mut map)[0]["properties"][1]["value"], "all");
}

#[test]
fn names_stay_text_in_both_formats() {
    let (folder, name) = (Folder::new(), "a \"<b>\" &\n дуб");
    folder.write(
        "scene.toml",
        format!("[[layer]]\nname = {}\ncount = 3", json!(name)),
    );
    folder
        .run("place scene.toml -o out.tmx -o out.tmj")
        .exits(0);
    assert_eq!(sprites(&mut folder.json("out.tmj"))[0]["type"], name);
    let xml = folder.text("out.tmx");
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.attribute("type") == Some(name))
            .count(),
        3
    );
    folder
        .run("place scene.toml --keep out.tmx -o out.json")
        .exits(0)
        .says("kept 3");
}

#[test]
fn a_map_gives_the_canvas_obstacles_zones_and_regions() {
    let folder = level();
    let run = folder
        .run("place --map level.tmx --size 8 --fill --inside terrain:Grass --inside camp -o -")
        .exits(0);
    let layout = run
        .says("level.tmx: 160 x 80 pixels, 1 obstacle (walls_col), 1 zone (camp)")
        .json();
    let (camp, grass): (Vec<_>, Vec<_>) = placements(&layout)
        .iter()
        .partition(|bean| position(bean).0 > 76.0);
    assert!(
        camp.len() > 9
            && camp
                .iter()
                .all(|bean| bean["zones"][0] == "camp" && position(bean).0 >= 124.0)
    );
    assert!(
        grass.len() > 30
            && grass
                .into_iter()
                .map(position)
                .all(|(x, y)| x > 40.0 || y > 40.0)
    );
    folder
        .run("place --map level.tmx --inside terrain:Gras")
        .exits(2)
        .says("did you mean `terrain:Grass`?");
}

#[test]
fn sprites_with_a_gap_stand_on_tiles_that_are_obstacles_too() {
    let folder = level();
    let solid = r#"<tile id="0"><objectgroup><object width="40" height="40"/></objectgroup></tile><wangsets>"#;
    folder.write(
        "level.tmx",
        LEVEL
            .replace("<wangsets>", solid)
            .replace("1,1,2,2,1,1,2,2", "0,0,0,0,1,1,1,1"),
    );
    let layout = folder.place("--map level.tmx --size 8 --gap 3 --count 5 --ground floor");
    assert!(
        positions(&layout)
            .iter()
            .all(|&(_, y)| (y - 36.0).abs() < 0.1),
        "{layout}"
    );
}

#[test]
fn dressing_only_adds_to_the_text_and_gives_the_same_bytes_again() {
    let folder = level();
    let minified = LEVEL.lines().map(str::trim).collect::<String>();
    let bare = r#"<map width="4" height="2" tilewidth="40" tileheight="40"/>"#;
    for (extension, text) in [
        ("tmx", LEVEL.to_string()),
        ("tmx", LEVEL.replace('\n', "\r\n")),
        ("tmx", minified),
        ("tmx", bare.into()),
        ("tmj", folder.text("level.tmj")),
        (
            "tmj",
            serde_json::to_string_pretty(&json_level(json!([]))).unwrap(),
        ),
        (
            "tmj",
            r#"{"width": 4, "height": 2, "tilewidth": 40, "tileheight": 40}"#.into(),
        ),
    ] {
        let name = format!("own.{extension}");
        folder.write(&name, &text);
        folder
            .run(&format!("{DRESS} --map {name} -o {name}"))
            .exits(0);
        let first = folder.text(&name);
        assert_eq!(
            text.contains('\r'),
            first.matches('\n').count() == first.matches("\r\n").count()
        );
        let mut rest = first.chars();
        assert!(
            text.chars()
                .filter(|c| !c.is_ascii_digit())
                .all(|c| rest.any(|other| other == c)),
            "{first}"
        );
        folder
            .run(&format!(
                "place --size 8 --count 30 --seed other --map {name} -o {name}"
            ))
            .exits(0);
        folder
            .run(&format!("{DRESS} --map {name} -o {name}"))
            .exits(0);
        assert_eq!(folder.text(&name), first);
        folder
            .run(&format!("{DRESS} --map {name} --keep {name} -o {name}"))
            .exits(0)
            .says("kept 12");
        assert_eq!(folder.text(&name), first);
    }
}

#[test]
fn our_ids_follow_theirs_and_their_paths_still_resolve() {
    let folder = level();
    folder
        .run(&format!("{DRESS} --map level.tmx -o far/away.tmx"))
        .exits(0);
    let text = folder.text("far/away.tmx");
    let ours = [
        r#"nextlayerid="10" nextobjectid="32""#,
        r#"firstgid="3""#,
        r#"<objectgroup id="9""#,
        r#"<object id="20""#,
    ];
    for part in [
        r#""../land.png""#,
        r#""../level.lua""#,
        "<!-- the author's note -->",
    ]
    .iter()
    .chain(&ours)
    {
        assert!(text.contains(part), "no {part} in {text}");
    }
}

#[test]
fn above_says_where_our_layer_goes_and_later_runs_leave_it_there() {
    let folder = level();
    folder
        .run(&format!(
            "{DRESS} --map level.tmx --above walls_col -o out.tmx"
        ))
        .exits(0);
    folder
        .run(&format!("{DRESS} --map out.tmx -o out.tmx"))
        .exits(0);
    assert_eq!(
        layer_names(&folder.text("out.tmx")),
        ["floor", "things", "walls_col", "beans", "places"]
    );
    assert!(
        folder
            .text("out.tmx")
            .contains(r#"offsetx="-8" offsety="-4""#)
    );
    folder
        .run(&format!("{DRESS} --map out.tmx --above floor -o out.tmx"))
        .exits(0);
    assert_eq!(
        layer_names(&folder.text("out.tmx")),
        ["floor", "beans", "things", "walls_col", "places"]
    );
    folder
        .run(&format!("{DRESS} --map out.tmx --above flor -o out.tmx"))
        .exits(2)
        .says("did you mean `floor`?");
}

#[test]
fn a_map_is_dressed_in_its_own_format_and_encoded_as_utf8() {
    let folder = level();
    folder
        .run("place --map level.tmx -o out.tmj")
        .exits(2)
        .says("name the output .tmx");
    folder.copy(&folder.path("level.tmj"), "level.json");
    folder
        .run("place --map level.json -o level.json")
        .exits(2)
        .says("also an input");
    folder
        .run("place --map level.tmx -o land.png")
        .exits(2)
        .says("also an input");
    let wide = LEVEL.replace("UTF-8", "UTF-16").replace("camp", "café");
    folder.write(
        "wide.tmx",
        wide.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    folder
        .run(&format!("{DRESS} --map wide.tmx -o out.tmx"))
        .exits(0);
    assert!(
        folder.text("out.tmx").contains("encoding=\"UTF-8\"")
            && folder.text("out.tmx").contains("café")
    );
}

#[test]
fn sprites_on_an_infinite_map_are_written_where_its_chunks_are() {
    let folder = level();
    let chunks = json!([{ "x": -4, "y": -2, "width": 2, "height": 1, "data": [0, 0] }]);
    let mut map = json_level(json!([{ "type": "tilelayer", "chunks": chunks }]));
    map["infinite"] = true.into();
    folder.write("level.tmj", map.to_string());
    let run = folder
        .run(&format!(
            "{DRESS} --rotate 0 --map level.tmj -o out.tmj -o -"
        ))
        .exits(0);
    let layout = run.says("80 x 40 pixels from (-160, -80)").json();
    let is_on_chunk = |(x, y)| (-160.0..-80.0).contains(&x) && (-80.0..=-40.0).contains(&y);
    assert!(
        sprites(&mut folder.json("out.tmj"))
            .iter()
            .map(position)
            .all(is_on_chunk)
    );
    assert_eq!(
        folder.place("--size 8 --count 12 --map out.tmj --keep out.tmj")["placements"],
        layout["placements"]
    );
}

#[test]
fn untouched_sprites_keep_their_exact_pose_when_tiled_rounds_to_six_digits() {
    let folder = Folder::with_art();
    let options = "art --width 30000 --height 900 --wrap --count 300 --snap 0 --rotate 0..360 --scale 0.5..2 --flip both";
    let layout = folder
        .run(&format!("place {options} -o out.tmj -o -"))
        .exits(0)
        .json();
    let mut map = folder.json("out.tmj");
    assert!(sprites(&mut map).len() > 300);
    for object in sprites(&mut map) {
        for key in ["x", "y", "width", "height", "rotation"] {
            object[key] = format!("{:.5e}", object[key].as_f64().unwrap())
                .parse::<f64>()
                .unwrap()
                .into();
        }
    }
    folder.write("out.tmj", map.to_string());
    assert_eq!(
        folder.place(&format!("{options} --keep out.tmj --seed other"))["placements"],
        layout["placements"]
    );
    folder.run(&format!("place {options} -o out.tmj")).exits(0);
}

#[test]
fn keeping_a_full_map_adds_nothing_until_the_rules_change() {
    let (folder, fill) = (
        level(),
        "place art --size 12 --rotate 0..360 --fill --map level.tmx -o out.tmx",
    );
    folder.run(&format!("{fill} --margin 10")).exits(0);
    folder
        .run(&format!(
            "{fill} --margin 10 --keep out.tmx --verify-outputs"
        ))
        .exits(0)
        .says("added 0");
    assert!(
        !folder
            .run(&format!("{fill} --keep out.tmx"))
            .exits(0)
            .stderr
            .contains("added 0")
    );
}

#[test]
fn a_moved_sprite_is_pinned_and_stays_pinned() {
    let (folder, _) = edited(|map| {
        let moved = json!({ "x": 60, "y": 50, "rotation": 0, "width": 30, "height": 30 });
        sprites(map)[0]
            .as_object_mut()
            .unwrap()
            .extend(moved.as_object().cloned().unwrap());
    });
    for map in ["level.tmj", "out.tmj"] {
        folder
            .run(&format!("{DRESS} --map {map} -o out.tmj"))
            .exits(2)
            .says("edited by hand")
            .says("--force");
    }
    for _ in 0..2 {
        let layout = folder
            .run(&format!(
                "{DRESS} --map out.tmj --keep out.tmj -o out.tmj -o -"
            ))
            .exits(0)
            .json();
        let pins: Vec<_> = pinned(&layout)
            .into_iter()
            .map(|pin| (position(pin), pin["scale"].as_f64()))
            .collect();
        assert_eq!(
            (pins, placements(&layout).len()),
            (vec![((75.0, 35.0), Some(1.5))], 12)
        );
    }
    folder
        .run(&format!("{DRESS} --map out.tmj -o out.tmj"))
        .exits(2);
    assert!(
        pinned(
            &folder
                .run(&format!("{DRESS} --map out.tmj --force -o out.tmj -o -"))
                .exits(0)
                .json()
        )
        .is_empty()
    );
}

#[test]
fn a_tile_added_by_hand_is_pinned_even_if_the_scene_no_longer_has_its_sprite() {
    let (folder, _) = edited(|map| {
        sprites(map).push(json!({ "id": 99, "gid": 0x8000_0001_u32, "x": 10, "y": 30 }))
    });
    let run = folder
        .run("place art/rock.png --size 8 --count 5 --map out.tmj --keep out.tmj -o out.tmj -o -");
    let layout = run.exits(0).json();
    let [pin] = pinned(&layout)[..] else {
        panic!("{layout}")
    };
    assert_eq!(
        (&pin["sprite"], &pin["flip_x"]),
        (&json!("bean"), &json!(true))
    );
    let mut map = folder.json("out.tmj");
    assert!(
        sprites(&mut map)
            .iter()
            .any(|object| position(object) == (10.0, 30.0)),
        "{map}"
    );
}

#[test]
fn a_deleted_sprite_is_an_edit_and_is_placed_anew() {
    let (folder, _) = edited(|map| drop(sprites(map).pop()));
    folder
        .run(&format!("{DRESS} --map out.tmj -o other.tmj"))
        .exits(2)
        .says("edited by hand");
    folder
        .run(&format!("{DRESS} --map out.tmj --keep out.tmj -o out.tmj"))
        .exits(0)
        .says("kept 11, dropped 0, added 1");
}

#[test]
fn what_a_layout_cannot_hold_is_never_dropped_silently() {
    let keep = format!("{DRESS} --map out.tmj --keep out.tmj -o out.tmj");
    let (folder, _) = edited(|map| sprites(map).push(json!({ "id": 99, "width": 5, "height": 5 })));
    folder
        .run(&keep)
        .exits(2)
        .says("object 99 on the layer `beans`");
    folder.run(&format!("{keep} --force")).exits(0);
}

#[test]
fn own_layers_that_were_edited_in_the_output_are_not_overwritten() {
    let (folder, _) =
        edited(|map| map["layers"][0]["objects"] = json!([{ "id": 99, "x": 5, "y": 5 }]));
    folder
        .run(&format!("{DRESS} --map level.tmj -o out.tmj"))
        .exits(2)
        .says("your own layers");
    folder
        .run(&format!("{DRESS} --map out.tmj -o out.tmj"))
        .exits(0);
    folder
        .run(&format!("{DRESS} --map level.tmj -o out.tmj"))
        .exits(2)
        .says("your own layers");
    folder
        .run(&format!("{DRESS} --keep out.tmj -o out.tmj"))
        .exits(2)
        .says("your own layers");
    folder
        .run(&format!("{DRESS} --keep level.tmj -o other.json"))
        .exits(2)
        .says("nothing to keep");
}

#[test]
fn a_sprite_taken_to_an_own_layer_keeps_its_tileset_and_our_layer_keeps_its_look() {
    let (folder, _) = edited(|map| {
        map["layers"][0]["objects"] = json!([sprites(map).pop()]);
        (map["layers"][1]["name"], map["layers"][1]["opacity"]) = ("Pebbles".into(), 0.5.into());
    });
    let before = folder.json("out.tmj");
    for _ in 0..2 {
        folder
            .run(&format!("{DRESS} --map out.tmj --keep out.tmj -o out.tmj"))
            .exits(0)
            .says("collision:floor");
    }
    let after = folder.json("out.tmj");
    assert_eq!(
        (&after["layers"][0], &after["tilesets"][0]),
        (&before["layers"][0], &before["tilesets"][0])
    );
    assert_eq!(after["tilesets"].as_array().unwrap().len(), 2);
    assert_eq!(
        (&after["layers"][1]["name"], &after["layers"][1]["opacity"]),
        (&json!("Pebbles"), &json!(0.5))
    );
}

#[test]
fn properties_and_looks_that_were_edited_in_the_output_are_not_overwritten() {
    let music = json!([{ "name": "music", "type": "string", "value": "calm" }]);
    let edits: [&dyn Fn(&mut Value); 5] = [
        &|map| map["backgroundcolor"] = json!("#102030"),
        &|map| map["layers"][0]["class"] = json!("Floor"),
        &|map| map["properties"] = music.clone(),
        &|map| map["layers"][0]["properties"] = music.clone(),
        &|map| map["layers"][0]["opacity"] = json!(0.5),
    ];
    for edit in edits {
        edited(edit)
            .0
            .run(&format!("{DRESS} --map level.tmj -o out.tmj"))
            .exits(2)
            .says("your own layers");
    }
    let folder = level();
    folder.write(
        "level.tmx",
        LEVEL.replace(
            "type=\"file\" value=\"level.lua\"",
            "type=\"int\" value=\"1000001\"",
        ),
    );
    let dress = format!("{DRESS} --map level.tmx -o out.tmx");
    let camp = r#"y="36" width="40" height="40""#;
    for (old, new) in [
        ("1000001".into(), "1000002".into()),
        (format!("{camp}/>"), format!("{camp}><ellipse/></object>")),
    ] {
        folder.run(&format!("{dress} --force")).exits(0);
        folder.write("out.tmx", folder.text("out.tmx").replace(&old, &new));
        folder.run(&dress).exits(2).says("your own layers");
    }
    let (resaved, _) = edited(|map| {
        (map["layers"][0]["opacity"], map["layers"][0]["visible"]) = (json!(1.0), json!(true))
    });
    resaved
        .run(&format!("{DRESS} --map level.tmj -o out.tmj"))
        .exits(0);
}

#[test]
fn a_map_that_beans_did_not_make_or_cannot_read_is_overwritten_only_by_force() {
    let folder = level();
    folder.write("other.tmx", LEVEL.replace("camp", "fort"));
    folder.write(
        "merged.tmx",
        LEVEL.replace(" <layer", "<<<<<<< ours\n <layer"),
    );
    for arguments in [
        "-o level.tmx",
        "--map level.tmx -o other.tmx",
        "-o merged.tmx",
    ] {
        folder
            .run(&format!("{DRESS} {arguments}"))
            .exits(2)
            .says("--force");
    }
    assert_eq!(folder.text("level.tmx"), LEVEL);
    folder
        .run(&format!("{DRESS} -o merged.tmx --force"))
        .exits(0);
}
