//! A dressed map remembers what was deleted from it, as a layout does.

use serde_json::Value;

use super::with_maps;
use crate::support::{Folder, placements, position};

fn sprites(map: &mut Value) -> &mut Vec<Value> {
    let layers = map["layers"].as_array_mut().unwrap();
    let layer = layers.iter_mut().find(|layer| layer["name"] == "beans");
    layer.unwrap()["objects"].as_array_mut().unwrap()
}

/// Deletes the newest sprite of the map and has `place` make it up, three times over.
fn no_deleted_sprite_returns(folder: &Folder, place: &str, name: &str) {
    let mut deleted = Vec::new();
    for _ in 0..3 {
        let mut map = folder.json(name);
        let count = sprites(&mut map).len();
        let newest = (0..count).max_by_key(|&index| sprites(&mut map)[index]["id"].as_u64());
        deleted.push(position(&sprites(&mut map).remove(newest.unwrap())));
        folder.write(name, map.to_string());
        let keep = format!("{place} --keep {name} -o {name}");
        folder.run(&keep).exits(0);

        let now: Vec<_> = sprites(&mut folder.json(name))
            .iter()
            .map(position)
            .collect();
        assert_eq!(now.len(), count);
        let is_back = deleted.iter().any(|spot| now.contains(spot));
        assert!(!is_back, "{deleted:?} in {now:?}");
        folder.run(&format!("{keep} --verify-outputs")).exits(0);
    }
}

#[test]
fn a_deleted_replacement_does_not_come_back() {
    for count in [1, 10] {
        let folder = Folder::with_art();
        let place = format!("place art/rock.png --count {count}");
        folder.run(&format!("{place} -o a.tmj")).exits(0);
        no_deleted_sprite_returns(&folder, &place, "a.tmj");
    }
}

#[test]
fn nor_does_it_on_a_map_that_1_0_dressed() {
    let place = "place village.toml --map village.tmj";
    no_deleted_sprite_returns(&with_maps(), place, "1.0/dressed.tmj");
}

#[test]
fn what_a_layout_is_missing_passes_through_a_map() {
    let folder = Folder::new();
    let place = "--count 20 --min-ratio 0.5";
    let mut layout = folder.place(place);
    layout["placements"].as_array_mut().unwrap().truncate(15);
    folder.write("a.json", layout.to_string());
    folder.run("render a.json -o a.tmx").exits(0);
    let refilled = folder.place(&format!("{place} --keep a.tmx"));
    assert_eq!(placements(&refilled).len(), 20);
    assert_eq!(refilled["layers"][0]["replaced"], 5);
}
