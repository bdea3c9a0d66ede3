//! What a dressed project holds.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use super::{PLACE, edit, field, names, sprites, with_cave, with_three_levels};
use crate::support::Folder;

/// The top layer of the first level, as a game draws it from the members that start with `__`.
fn drawn(folder: &Folder, name: &str) -> RgbaImage {
    let mut project = folder.json(name);
    let tilesets = project["defs"]["tilesets"].as_array().unwrap().clone();
    let mut picture = RgbaImage::new(192, 128);
    for entity in sprites(&mut project) {
        let tileset = tilesets
            .iter()
            .find(|own| own["uid"] == entity["__tile"]["tilesetUid"]);
        let art = folder.picture(tileset.unwrap()["relPath"].as_str().unwrap());
        assert_eq!(
            json!(art.dimensions()),
            json!([entity["width"], entity["height"]])
        );
        let [x, y] = [(0, art.width()), (1, art.height())].map(|(axis, side)| {
            let pivot = entity["__pivot"][axis].as_f64().unwrap() * f64::from(side);
            entity["px"][axis].as_i64().unwrap() - pivot.round() as i64
        });
        imageops::overlay(&mut picture, &art, x, y);
    }
    picture
}

#[test]
fn turns_flips_and_tints_are_baked_into_the_pictures() {
    let folder = with_cave();
    folder.paint("flag.png", 14, 9, |x, y| {
        [18 * x as u8, 28 * y as u8, 200, 255]
    });
    let looks = "--flip both --tint white --tint tan --pivot 0.2,0.9 --rotate 0..360";
    for (turns, most_off) in [("--rotate-step 90", 0), ("--rotate-step 25", 20)] {
        let outputs = "--map cave.ldtk -o out.ldtk -o ours.png";
        folder
            .run(&format!(
                "place flag.png --count 30 {looks} {turns} {outputs}"
            ))
            .exits(0);
        let [theirs, ours] = [drawn(&folder, "out.ldtk"), folder.picture("ours.png")];
        let is_off = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
            a[3].abs_diff(b[3]) > 64 || (a[3] == 255 && (0..3).any(|at| a[at].abs_diff(b[at]) > 16))
        };
        let off = theirs.pixels().zip(ours.pixels()).filter(is_off).count();
        assert!(off <= most_off, "{turns}: {off}");
    }
}

#[test]
fn the_users_text_stays_and_every_run_gives_the_same_bytes() {
    let folder = with_cave();
    let source = folder.text("cave.ldtk").replace('\n', "\r\n");
    folder.write("cave.ldtk", format!("\u{feff}{source}"));
    let place = format!("{PLACE} --flip x");
    folder.run(&place).exits(0);
    let first = folder.text("out.ldtk");
    let mut lines = first
        .split_inclusive('\n')
        .map(|line| line.replace(",\r\n", "\r\n"));
    for line in source
        .split_inclusive('\n')
        .filter(|line| !line.contains("nextUid"))
    {
        assert!(
            lines.any(|own| own == line.replace(",\r\n", "\r\n")),
            "{line}"
        );
    }
    assert_eq!(first.matches('\n').count(), first.matches("\r\n").count());

    let in_place = place.replace("cave.ldtk", "out.ldtk");
    for again in [&place, &in_place, &format!("{place} --verify-outputs")] {
        folder.run(again).exits(0);
        assert_eq!(folder.text("out.ldtk"), first, "{again}");
    }
    folder
        .run(&format!("{place} --seed 1 --verify-outputs"))
        .exits(1);
}

#[test]
fn a_pattern_dresses_every_level_into_one_project_in_another_folder() {
    let folder = with_three_levels();
    let place = "place --size 12 --count 9 --seed {map} --map cave.ldtk#*l -o far/out.ldtk";
    let files = [
        "far/out.ldtk",
        "far/out/Mouth.ldtkl",
        "far/out/Hall.ldtkl",
        "far/out/Well.ldtkl",
    ];
    folder.run(place).exits(0).says("2 maps done");
    let first = files.map(|name| folder.text(name));
    folder.run(place).exits(0);
    assert_eq!(files.map(|name| folder.text(name)), first);

    let [project, mouth, hall, well] = files.map(|name| folder.json(name));
    assert_eq!(project["levels"][0]["externalRelPath"], "out/Mouth.ldtkl");
    assert_eq!(project["defs"]["tilesets"][0]["relPath"], "../land.png");
    assert_eq!(hall["layerInstances"][3]["__tilesetRelPath"], "../land.png");
    assert_eq!(
        hall["fieldInstances"][0]["realEditorValues"][0]["params"][0],
        "../drip.ogg"
    );
    let count = |level: &Value| {
        level["layerInstances"][0]["entityInstances"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!([&mouth, &hall, &well].map(count), [0, 9, 9]);
    assert_eq!(mouth["layerInstances"][0]["levelId"], 10);
    folder.run("check far/out.ldtk#Well").exits(0);
    folder.run("check far/out.ldtk").exits(2).says("Hall, Well");

    folder.write("near/Hall.ldtkl", "mine");
    folder
        .run("place --map cave.ldtk#Hall -o near.ldtk")
        .exits(2)
        .says("would replace");
}

#[test]
fn layers_go_where_they_are_asked_and_scenes_leave_each_other_alone() {
    let folder = with_cave();
    let layer = "map = 'cave.ldtk'\noutput = 'out.ldtk'\n[[layer]]\nsize = 10\ncount = 4\n";
    folder.write(
        "a.toml",
        format!("{layer}sprites = 'art/rock.png'\ninto = 'loot'\nproperties = {{ gold = 3 }}"),
    );
    folder.write(
        "b.toml",
        format!("{layer}sprites = 'art/bush.png'\ninto = 'weeds'\nabove = 'Land'"),
    );
    let mut texts = Vec::new();
    for scene in ["a", "b", "a", "b"] {
        folder.run(&format!("place {scene}.toml")).exits(0);
        texts.push(folder.text("out.ldtk"));
    }
    assert!(texts[1] == texts[2] && texts[2] == texts[3]);
    let mut project = folder.json("out.ldtk");
    assert_eq!(
        names(&project["defs"]["layers"]),
        ["Loot", "Things", "Weeds", "Land", "Floor"]
    );
    assert_eq!(
        names(&project["defs"]["entities"]),
        ["Spawn", "Door", "Rock", "Bush"]
    );
    assert_eq!(
        project["levels"][0]["layerInstances"][2]["__identifier"],
        "Weeds"
    );
    let gold = field(&mut sprites(&mut project)[0], "gold");
    assert_eq!(
        gold["realEditorValues"],
        json!([{ "id": "V_Int", "params": [3] }])
    );
    folder.run("check out.ldtk").exits(0).says("8 placements");
}

#[test]
fn new_definitions_in_the_source_get_the_uids_that_beans_had() {
    let folder = with_cave();
    folder.run(PLACE).exits(0);
    edit(&folder, "cave.ldtk", |project| {
        project["defs"]["entities"][0]["uid"] = 20.into();
        project["defs"]["entities"][0]["identifier"] = "Rock".into();
        project["nextUid"] = 21.into();
    });
    folder.run(PLACE).exits(0);
    let mut project = folder.json("out.ldtk");
    let own = project["defs"]["entities"][2].clone();
    assert!(own["uid"] != 20 && own["uid"].as_u64() < project["nextUid"].as_u64());
    assert_eq!(own["identifier"], "Rock_2");
    assert!(
        sprites(&mut project)
            .iter()
            .all(|entity| entity["defUid"] == own["uid"])
    );
}

#[test]
fn what_ldtk_cannot_hold_is_refused_by_name() {
    let folder = with_cave();
    let scene = "map = 'cave.ldtk'\n[[layer]]\ncount = 1\n";
    folder.write("into.toml", format!("{scene}into = 'things'"));
    folder.write(
        "field.toml",
        format!("{scene}properties = {{ 'hit points' = 3 }}"),
    );
    folder.write(
        "pin.toml",
        format!("{scene}[[pin]]\nlayer = 'scatter'\nsprite = 'bean'\nx = 9.5\ny = 9"),
    );
    for (arguments, cause) in [
        ("--map cave.ldtk --snap 0.5 -o a.ldtk", "whole pixels"),
        ("--map cave.ldtk --wrap -o a.ldtk", "no seams"),
        (
            "--map cave.ldtk --above Sky -o a.ldtk",
            "unknown layer `Sky`",
        ),
        (
            "--map cave.ldtk --size 2 --count 1500 --rotate 0..360 -o a.ldtk",
            "--rotate-step",
        ),
        ("--map cave.ldtk -o a.tmx", "its own format"),
        ("--map isle.tmx -o a.ldtk", "its own format"),
        ("-o a.ldtk", "name a level with --map"),
        ("into.toml -o a.ldtk", "`Things` is yours"),
        ("field.toml -o a.ldtk", "`hit points`"),
        ("pin.toml -o a.ldtk", "(9.5, 9)"),
    ] {
        folder
            .run(&format!("place {arguments}"))
            .exits(2)
            .says(cause);
        assert!(!folder.path("a.ldtk").exists());
    }
    folder.write("cave.json", folder.text("cave.ldtk"));
    folder
        .run("place -o cave.json --force")
        .exits(2)
        .says("LDtk's");
}
