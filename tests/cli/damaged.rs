//! Seeded damage to every kind of text that beans reads. It must be read or refused with its name, and never panic.

use std::path::Path;

use beans::{Layout, Options, Result, Scene};

use crate::handmade::Dice;
use crate::support::{Folder, repo};

const SCRAPS: [&str; 16] = [
    "0",
    "-1",
    "1e999",
    "4294967296",
    "0.0001",
    "nan",
    "\"",
    "[",
    "}",
    "<",
    "&",
    ",",
    "\n",
    "é",
    "\0",
    "null",
];

/// The text with one of its words dropped or replaced, or cut off there.
fn damaged(dice: &mut Dice, text: &str) -> String {
    let words: Vec<_> = text
        .split_inclusive(|c: char| !c.is_alphanumeric())
        .collect();
    let at = dice.between(0.0, words.len() as f64) as usize;
    let (before, after) = (words[..at].concat(), words[at + 1..].concat());
    let ending = words[at].trim_start_matches(char::is_alphanumeric);
    match dice.pick(&[0, 1, 2, 2, 2, 2]) {
        0 => before,
        1 => before + &after,
        _ => before + dice.pick(&SCRAPS) + ending + &after,
    }
}

fn withstands_damage(name: &str, read: impl Fn(&Path) -> Result<()>) {
    let folder = Folder::new();
    folder.copy(&repo("fixtures"), ".");
    let (sound, mut dice, mut refused) = (folder.text(name), Dice::new(0), 0);
    for _ in 0..300 {
        let text = damaged(&mut dice, &sound);
        folder.write(name, &text);
        if let Err(error) = read(&folder.path(name)) {
            assert!(
                error
                    .to_string()
                    .contains(folder.path("").to_str().unwrap()),
                "{error}\n{text}"
            );
            refused += 1;
        }
    }
    assert!((100..300).contains(&refused), "{refused}");
}

fn scene_with(option: &'static str) -> impl Fn(&Path) -> Result<()> {
    move |path| {
        Scene::new(&Options::new().set(option, path.display()).set("count", 1))?
            .place()
            .map(drop)
    }
}

#[test]
fn a_scene() {
    withstands_damage("golden/regions.toml", |path| {
        Scene::open(path, &Options::new()).map(drop)
    });
}

#[test]
fn a_layout() {
    withstands_damage("layouts/every-field.json", |path| {
        Layout::open(path).map(|layout| drop(layout.check()))
    });
}

#[test]
fn a_json_sheet() {
    withstands_damage("sheets/garden.json", scene_with("sprites"));
}

#[test]
fn an_xml_sheet() {
    withstands_damage("sheets/garden.xml", scene_with("sprites"));
}

#[test]
fn an_atlas() {
    withstands_damage("atlases/old.atlas", scene_with("sprites"));
}

#[test]
fn a_plist() {
    withstands_damage("atlases/cocos3.plist", scene_with("sprites"));
}

#[test]
fn a_map() {
    withstands_damage("maps/level.tmx", scene_with("map"));
}

#[test]
fn an_ldtk_project() {
    withstands_damage("maps/cave.ldtk", scene_with("map"));
}
