//! What a level gives a scene, and what is refused.

use std::io::Read;

use base64::Engine;
use flate2::Compression;
use flate2::read::ZlibEncoder;
use serde_json::json;

use super::{PLACE, edit, with_cave, with_three_levels};

#[test]
fn selectors_find_values_tiles_tags_and_entities() {
    let folder = with_cave();
    for (selector, [left, top, right, bottom]) in [
        ("Land:grass", [0, 0, 128, 112]),
        ("Land:2", [0, 112, 64, 128]),
        ("Land:dry", [0, 0, 192, 112]),
        ("Floor", [100, 112, 132, 128]),
        ("tag:Mud", [116, 112, 132, 128]),
        ("tag:exit", [160, 80, 176, 112]),
        ("Things[locked]", [160, 80, 176, 112]),
    ] {
        let layout = folder.place(&format!(
            "--size 4 --count 1 --map cave.ldtk --inside {selector}"
        ));
        let expected = json!([{ "type": "box", "min": [left, top], "max": [right, bottom] }]);
        assert_eq!(layout["areas"][0]["shapes"], expected, "{selector}");
        assert_eq!(layout["zones"][1]["name"], "Spawn");
        assert_eq!(layout["zones"][1]["shapes"][0]["type"], "circle");
    }
    let misspelt = folder.run("place --map cave.ldtk --inside Land:gras");
    misspelt.exits(2).says("did you mean `Land:grass`");
}

#[test]
fn a_layer_named_collision_is_an_obstacle_and_one_that_sounds_so_gets_a_warning() {
    let folder = with_cave();
    let text = folder.text("cave.ldtk");
    folder.write(
        "cave.ldtk",
        text.replace("\"Floor\"", "\"Collision\"")
            .replace("\"Land\"", "\"Colliders\""),
    );
    let run = folder.run("place --count 1 --map cave.ldtk -o -").exits(0);
    assert_eq!(run.json()["obstacles"][0]["name"], "Collision");
    run.says("--avoid \"Colliders\"");
}

#[test]
fn the_background_has_the_levels_colour_values_and_tiles() {
    let folder = with_cave();
    let options = "--size 4 --count 1 --inside Land:sand --background map";
    folder
        .run(&format!("place {options} --map cave.ldtk -o a.png"))
        .exits(0);
    let picture = folder.picture("a.png");
    assert_eq!(picture.get_pixel(80, 120).0, [0x20, 0x28, 0x30, 255]);
    assert_eq!(picture.get_pixel(8, 120).0, [0x3f, 0x76, 0xc4, 255]);
    let tiles = folder.picture("land.png");
    for x in 0..16 {
        assert_eq!(picture.get_pixel(116 + x, 117), tiles.get_pixel(31 - x, 5));
    }
}

#[test]
fn a_level_is_named_by_itself_its_world_or_a_pattern_that_fits_one() {
    let folder = with_three_levels();
    let place = |level: &str| {
        folder.run(&format!(
            "place --count 1 --map cave.ldtk{level} -o a.ldtk -o -"
        ))
    };
    place("").exits(2).says("Mouth, Hall, Well");
    place("#Hal").exits(2).says("did you mean `Hall`");
    place("#W*").exits(0).says("cave.ldtk#Well");
    place("#*").exits(2).says("{map}");
    edit(&folder, "cave.ldtk", |project| {
        let levels = std::mem::replace(&mut project["levels"], json!([]));
        let mut namesake = levels[1].clone();
        namesake["identifier"] = "Mouth".into();
        project["worlds"] = json!([
            { "identifier": "Day", "levels": [levels[0]] },
            { "identifier": "Night", "levels": [namesake] },
        ]);
    });
    place("#Mouth").exits(2).says("Day/Mouth, Night/Mouth");
    place("#Night/Mouth").exits(0);
}

#[test]
fn what_cannot_be_read_is_refused_by_its_cause() {
    let folder = with_cave();
    let text = folder.text("cave.ldtk");
    let deep = format!(
        "\"deep\": {}{}, \"worlds\"",
        "[".repeat(5000),
        "]".repeat(5000)
    );
    for (damaged, cause) in [
        (text[..text.len() / 2].into(), "truncated"),
        (text.replace("1.5.3", "0.9.3"), "before LDtk 1.0"),
        (
            text.replace("\"pxWid\": 192", "\"pxWid\": 2000000"),
            "1,000,000 pixels a side",
        ),
        (
            text.replace("\"__cWid\": 12", "\"__cWid\": 0"),
            "cave.ldtk:4",
        ),
        (
            text.replace("RelPath\": null", "RelPath\": \"gone.ldtkl\""),
            "the level's file",
        ),
        (text.replace("\"worlds\"", &deep), "recursion limit"),
        ("{}".into(), "not an LDtk project"),
    ] {
        folder.write("cave.ldtk", damaged);
        folder.run(PLACE).exits(2).says(cause);
    }
}

#[test]
fn a_record_that_is_damaged_or_inflates_past_its_limit_is_refused() {
    let folder = with_cave();
    folder.run(PLACE).exits(0);
    let mut bomb = Vec::new();
    let spaces = std::io::repeat(b' ').take(65 << 20);
    ZlibEncoder::new(spaces, Compression::fast())
        .read_to_end(&mut bomb)
        .unwrap();
    for (bytes, cause) in [
        (&bomb[..], "64 MB once it is unpacked"),
        (&bomb[..99], "is damaged"),
    ] {
        edit(&folder, "out.ldtk", |project| {
            let doc = &mut project["defs"]["layers"][0]["doc"];
            let (preface, _) = doc.as_str().unwrap().rsplit_once(' ').unwrap();
            let digits = base64::engine::general_purpose::STANDARD.encode(bytes);
            *doc = format!("{preface} {digits}").into();
        });
        folder
            .run_in_a_gigabyte("check out.ldtk")
            .exits(2)
            .says(cause);
        folder.run(PLACE).exits(2).says("may hold your work");
    }
}
