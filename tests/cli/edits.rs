//! Exports that were edited by hand, and the files in sprite folders.

use std::fs;

use crate::support::{Folder, repo};

const RED: [u8; 4] = [255, 0, 0, 255];

#[track_caller]
fn assert_refused_until_forced(folder: &Folder, line: &str, file: &str, words: &str) {
    let before = fs::read(folder.path(file)).unwrap();
    folder.run(line).exits(2).says(words).says("--force");
    assert!(fs::read(folder.path(file)).unwrap() == before);
    folder.run(&format!("{line} --force")).exits(0);
    assert!(fs::read(folder.path(file)).unwrap() != before);
    folder.run(&format!("{line} --seed again")).exits(0);
}

fn files_in(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A project with `level.tscn`, which beans wrote from `level.toml` and Godot 4.6 then saved.
fn resaved_project() -> Folder {
    let folder = Folder::new();
    folder.copy(&repo("fixtures/godot"), ".");
    folder.write("project.godot", "");
    folder
}

const PLACE_LEVEL: &str = "place level.toml --bodies -o level.tscn";

#[test]
fn a_scene_that_godot_only_saved_is_up_to_date_and_keeps_its_uid_when_it_changes() {
    let folder = resaved_project();
    let saved = folder.text("level.tscn");
    folder.run(PLACE_LEVEL).exits(0);
    assert_eq!(folder.text("level.tscn"), saved);
    folder
        .run(&format!("{PLACE_LEVEL} --verify-outputs"))
        .exits(0);

    folder.run(&format!("{PLACE_LEVEL} --seed 2")).exits(0);
    let changed = folder.text("level.tscn");
    assert!(saved.starts_with("[gd_scene format=3 uid=\"uid://"));
    assert_eq!(changed.lines().next(), saved.lines().next());
    assert!(changed.contains("metadata/seed = \"2\""));
}

#[test]
fn six_digits_and_other_line_ends_are_no_edit_to_a_scene() {
    let folder = resaved_project();
    let mut text = String::from("\u{feff}");
    for line in folder.text("level.tscn").lines() {
        text += &match line.strip_prefix("rotation = ") {
            Some(angle) => format!("rotation = {:.5e}\r\n", angle.parse::<f32>().unwrap()),
            None => format!("{line}\r\n"),
        };
    }
    folder.write("level.tscn", text);
    folder.run(&format!("{PLACE_LEVEL} --seed 2")).exits(0);
}

#[test]
fn each_edit_to_a_scene_stops_the_run_and_is_named() {
    let saved = resaved_project().text("level.tscn");
    let without_zones = &saved[..saved.find("[node name=\"Zones\"").unwrap()];
    let cases = [
        (
            format!("{saved}\n[node name=\"Statue\" type=\"Sprite2D\" parent=\".\"]\n"),
            "its node `Statue` was not made by beans",
        ),
        (
            format!("{saved}\n[connection signal=\"ready\" from=\".\" to=\".\" method=\"go\"]\n"),
            "its signal `ready` was connected",
        ),
        (
            saved.replacen("texture_filter", "script = null\ntexture_filter", 1),
            "its root was given `script`",
        ),
        (
            saved.replacen("parent=\"Zones\"", "parent=\"Zones\" groups=[\"safe\"]", 1),
            "`Zones/camp` was given `groups`",
        ),
        (
            saved.replacen("position = Vector2(", "position = Vector2(1", 1),
            "`plants` or a node under it was changed",
        ),
        (
            saved.replacen("radius = 12", "radius = 13", 1),
            "`Obstacles` or a node under it was changed",
        ),
        (
            saved.replacen("res://level_sprites/", "res://mine/", 1),
            "`plants` or a node under it was changed",
        ),
        (without_zones.into(), "`Zones` or a node under it"),
        (
            saved
                .replacen("metadata/_beans = ", "; ", 1)
                .replace("\n; ", "\nmetadata/name = "),
            "it was saved in Godot",
        ),
        (
            "[gd_scene format=3]\n\n[node name=\"Mine\" type=\"Node2D\"]\n".into(),
            "its root was not made by beans",
        ),
    ];
    for (edited, words) in cases {
        let folder = resaved_project();
        folder.write("level.tscn", edited);
        assert_refused_until_forced(&folder, PLACE_LEVEL, "level.tscn", words);
    }
}

#[test]
fn a_scene_of_release_1_is_up_to_date_and_can_be_replaced() {
    let folder = Folder::new();
    folder.run("place --count 3 --bodies -o a.tscn").exits(0);
    let text = folder.text("a.tscn").replace("=3]", "=3 uid=\"uid://b1\"]");
    let lines = text.split_inclusive('\n');
    let old: String = lines.filter(|line| !line.contains("_beans")).collect();
    folder.write("a.tscn", old);
    folder
        .run("place --count 3 --bodies -o a.tscn --verify-outputs")
        .exits(0);
    folder.run("place --count 5 -o a.tscn").exits(0);
    let new = folder.text("a.tscn");
    assert!(new.starts_with("[gd_scene format=3 uid=\"uid://b1\"]"));
    assert_eq!(new.matches("Sprite2D").count(), 5);
}

#[test]
fn a_drawing_is_replaced_only_as_beans_wrote_it() {
    let folder = Folder::new();
    let place = "place --count 3 -o a.svg";
    folder.run(place).exits(0);
    let ours = folder.text("a.svg");
    let of_release_1 = r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="9">
<use xlink:href="#art-oak" transform="translate(1 2)"/>
</svg>
"##;
    for unedited in [&ours.replace('\n', "\r\n"), of_release_1, ""] {
        folder.write("a.svg", unedited);
        folder.run(place).exits(0);
    }
    let moved = ours.replacen("translate(", "translate(1", 1);
    let added = of_release_1.replace("</svg>", "<text>Hello</text>\n</svg>");
    for edited in [moved, added] {
        folder.write("a.svg", edited);
        folder.run(&format!("{place} --verify-outputs")).exits(1);
        assert_refused_until_forced(&folder, place, "a.svg", "another program");
    }
}

#[test]
fn a_column_that_was_added_to_a_table_stops_the_run() {
    let folder = Folder::new();
    let place = "place --count 3 -o a.csv";
    folder.run(place).exits(0);
    let table = folder.text("a.csv").replacen("pinned", "pinned,loot", 1);
    for edited in [table.replace(',', ";"), format!("\u{feff}{table}")] {
        folder.write("a.csv", edited);
        assert_refused_until_forced(&folder, place, "a.csv", "your column `loot`");
    }
}

#[test]
fn a_sprite_file_may_be_optimised_but_stops_the_run_if_it_was_painted() {
    let folder = Folder::new();
    let place = "place --count 3 --tint red -o a.tmx";
    let file = "a_sprites/bean-ff0000.png";
    folder.run(place).exits(0);
    let mut picture = folder.picture(file);
    picture.save(folder.path(file)).unwrap();
    folder.run(place).exits(0);

    picture.get_pixel_mut(20, 20).0 = [0, 0, 255, 255];
    picture.save(folder.path(file)).unwrap();
    assert_refused_until_forced(&folder, place, file, "bean-ff0000.png");
}

#[test]
fn a_sprite_file_goes_once_no_output_uses_it() {
    let folder = Folder::new();
    let place = |tint: &str, outputs: &str| {
        folder
            .run(&format!("place --count 2 --tint {tint} {outputs}"))
            .exits(0);
        files_in(&folder, "a_sprites").join(" ")
    };
    let both = "-o a.tscn -o a.tmj";
    assert_eq!(place("red", both), "bean-ff0000.png");
    assert_eq!(place("blue", both), "bean-0000ff.png");
    assert_eq!(
        place("lime", "-o a.tscn"),
        "bean-0000ff.png bean-00ff00.png"
    );
    assert_eq!(place("lime", "-o a.tmj"), "bean-00ff00.png");

    // Tiled saves a copy with its slashes escaped.
    folder.write("copy.tmj", folder.text("a.tmj").replace('/', "\\/"));
    assert_eq!(place("red", both), "bean-00ff00.png bean-ff0000.png");
}

#[test]
fn a_sprite_file_stays_if_it_is_the_users_or_a_scene_of_the_project_uses_it() {
    let folder = Folder::new();
    folder.write("project.godot", "");
    folder.paint("a_sprites/mine.png", 8, 8, |_, _| RED);
    folder
        .run("place --count 1 --width 24 --height 24 -o a_sprites/picture.png")
        .exits(0);
    folder
        .run("place a_sprites/mine.png a_sprites/picture.png --count 2 -o a.tscn")
        .exits(0);
    folder
        .run("place --count 30 --tint red --tint blue --tint lime --tint black -o a.tscn")
        .exits(0);
    folder.copy(
        &folder.path("a_sprites/bean-ff0000.png"),
        "a_sprites/copy.png",
    );
    folder.paint("a_sprites/bean-0000ff.png", 8, 8, |_, _| RED);
    folder.write("menu/icon.tres", "path=\"res://a_sprites/bean-00ff00.png\"");

    folder
        .run("place a_sprites/bean-000000.png --count 2 --tint gold -o a.tscn")
        .exits(0);
    let expected = [
        "bean-000000-ffd700.png",
        "bean-000000.png",
        "bean-0000ff.png",
        "bean-00ff00.png",
        "copy.png",
        "mine.png",
        "picture.png",
    ];
    assert_eq!(files_in(&folder, "a_sprites"), expected);
}
