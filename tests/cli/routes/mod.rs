//! Routes: a way through that placing leaves, `check` holds, and `fix` and `--keep` restore.

mod editing;
pub mod erosion;
mod placing;
mod verdicts;

use serde_json::{Value, json};

use crate::support::Folder;

const WIDTH: f64 = 24.0;
const START: (f64, f64) = (40.0, 200.0);
const END: (f64, f64) = (360.0, 200.0);
const CANVAS: &str = "width = 400\nheight = 400\n";
const TRUNKS: &str = "[[layer]]\nname = 'trunks'\nsize = 20\nfill = true\n";
const ROUTE: &str = "[[route]]\nname = 'main'\nthrough = [[40, 200], [360, 200]]\nwidth = 24\n";

/// A folder with these parts as `scene.toml`.
fn with_scene(parts: &[&str]) -> Folder {
    let folder = Folder::with_art();
    folder.write("scene.toml", parts.concat());
    folder
}

/// A table of this kind with one rectangle.
fn rect(kind: &str, name: &str, [x, y, width, height]: [i32; 4]) -> String {
    let rect = format!("{{ x = {x}, y = {y}, width = {width}, height = {height} }}");
    format!("[[{kind}]]\nname = '{name}'\nrect = {rect}\n")
}

/// Adds a copy of the layout's last sprite.
fn add_sprite(layout: &mut Value, (x, y): (f64, f64)) -> &mut Value {
    let placements = layout["placements"].as_array_mut().unwrap();
    let mut copy = placements.last().unwrap().clone();
    copy["x"] = json!(x);
    copy["y"] = json!(y);
    placements.push(copy);
    placements.last_mut().unwrap()
}
