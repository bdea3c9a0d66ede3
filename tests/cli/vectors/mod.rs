//! SVG sprites, scans, stickers, and the outputs that keep vectors.

mod outputs;
mod scans;
mod sprites;
mod stickers;

use serde_json::Value;

use crate::support::{Folder, repo};

/// A folder with the fixture drawings in `art/`.
fn with_drawings() -> Folder {
    let folder = Folder::new();
    folder.copy(&repo("fixtures/vectors"), "art");
    folder
}

/// A drawing of 200 by 100 pixels.
fn drawing(content: &str) -> String {
    let namespaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:i="http://www.inkscape.org/namespaces/inkscape""#;
    format!(r#"<svg {namespaces} width="200" height="100">{content}</svg>"#)
}

fn sprites(layout: &Value) -> &[Value] {
    layout["sprites"].as_array().unwrap()
}

fn names(layout: &Value) -> Vec<&str> {
    sprites(layout)
        .iter()
        .map(|sprite| sprite["name"].as_str().unwrap())
        .collect()
}

/// How many pixels of a picture have just this colour.
fn count(folder: &Folder, picture: &str, [red, green, blue]: [u8; 3]) -> usize {
    let picture = folder.picture(picture);
    picture
        .pixels()
        .filter(|pixel| pixel.0 == [red, green, blue, 255])
        .count()
}
