//! A game's levels: judging and mending dressed maps, several layers in one, and many maps at once.

mod batches;
mod groups;
mod judging;
mod layers;
mod pictures;
mod recipes;
mod stocking;

use std::ops::Range;

use crate::support::{Folder, repo};

/// 12 by 8 cells of 40 pixels. The three columns on the right have a lake.
fn level() -> String {
    let cells = |tile: fn(u32, u32) -> u32| {
        let cells = (0..96).map(|cell| tile(cell % 12, cell / 12).to_string());
        cells.collect::<Vec<_>>().join(",")
    };
    let floor = cells(|_, _| 1);
    let water = cells(|column, row| if column > 8 && row < 4 { 2 } else { 0 });
    let roofs = cells(|column, row| if column < 3 && row > 5 { 2 } else { 0 });
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" width="12" height="8" tilewidth="40" tileheight="40" nextlayerid="6" nextobjectid="4">
 <tileset firstgid="1" name="land" tilewidth="40" tileheight="40" tilecount="2" columns="2">
  <image source="land.png" width="80" height="40"/>
 </tileset>
 <layer id="1" name="floor" width="12" height="8"><data encoding="csv">{floor}</data></layer>
 <layer id="2" name="water" width="12" height="8"><data encoding="csv">{water}</data></layer>
 <layer id="3" name="roofs" width="12" height="8"><data encoding="csv">{roofs}</data></layer>
 <objectgroup id="4" name="collision" visible="0">
  <object id="1" x="200" y="0" width="20" height="60"/>
 </objectgroup>
 <objectgroup id="5" name="places" visible="0">
  <object id="2" name="spawn" x="10" y="10" width="30" height="30"/>
  <object id="3" name="camp" x="240" y="160" width="240" height="160"/>
 </objectgroup>
</map>
"#
    )
}

/// A folder with the fixture sprites in `art/`, and `level.tmx`.
fn with_level() -> Folder {
    let folder = Folder::with_art();
    folder.copy(&repo("fixtures/maps/land.png"), "land.png");
    folder.write("level.tmx", level());
    folder
}

/// Replaces the first `old` in a file, which must have one.
#[track_caller]
fn replace(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = folder.text(name);
    assert!(text.contains(old), "no `{old}` in:\n{text}");
    folder.write(name, text.replacen(old, new, 1));
}

/// A sprite's object in a map of XML.
#[derive(Clone, Debug, PartialEq)]
struct Object {
    id: u64,
    x: f64,
    y: f64,
    text: String,
}

/// Those of this layer of the scene, from the back.
fn objects(folder: &Folder, map: &str, layer: &str) -> Vec<Object> {
    let text = folder.text(map);
    let document = roxmltree::Document::parse(&text).unwrap();
    let nodes = document.descendants();
    let own =
        nodes.filter(|node| node.has_attribute("gid") && node.attribute("type") == Some(layer));
    own.map(|node| Object {
        id: node.attribute("id").unwrap().parse().unwrap(),
        x: node.attribute("x").unwrap().parse().unwrap(),
        y: node.attribute("y").unwrap().parse().unwrap(),
        text: text[node.range()].into(),
    })
    .collect()
}

/// Moves an object as the editor would.
fn drag(folder: &Folder, map: &str, object: &Object, x: f64, y: f64) {
    let from = format!(r#"x="{}" y="{}""#, object.x, object.y);
    let moved = object.text.replace(&from, &format!(r#"x="{x}" y="{y}""#));
    replace(folder, map, &object.text, &moved);
}

/// Where the layer or the tileset of this name is in a map of XML.
fn span(text: &str, tag: &str, name: &str) -> Range<usize> {
    let document = roxmltree::Document::parse(text).unwrap();
    let mut nodes = document.descendants();
    let found = nodes.find(|node| node.has_tag_name(tag) && node.attribute("name") == Some(name));
    found.unwrap().range()
}
