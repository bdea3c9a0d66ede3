//! Tiled's own programs, run without a display. They exit 0 on most faults, so callers compare what they write.

use std::process::Command;

use image::{Rgba, RgbaImage};

use crate::support::Folder;

fn run(folder: &Folder, program: &str, arguments: &[&str]) {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder.path(""))
        .env("QT_QPA_PLATFORM", "offscreen");
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// What `tmxrasterizer` draws, given its options and a map.
pub fn rasterize(folder: &Folder, arguments: &str) -> RgbaImage {
    let line = format!("{arguments} rasterized.png");
    run(
        folder,
        "tmxrasterizer",
        &line.split_whitespace().collect::<Vec<_>>(),
    );
    folder.picture("rasterized.png")
}

/// Opens a map in Tiled and saves it under the name `to`.
pub fn save_as(folder: &Folder, from: &str, to: &str) {
    let format = if to.ends_with(".tmx") { "tmx" } else { "json" };
    // Given a relative path to a JSON map in another folder, Tiled breaks the paths within it.
    let [from, to] = [from, to].map(|name| folder.path(name).display().to_string());
    run(folder, "tiled", &["--export-map", format, &from, &to]);
}

/// Whether Tiled is 1.12 or later. Older ones frame some maps in another way.
pub fn is_current() -> bool {
    let mut command = Command::new("tiled");
    let output = command.arg("--version").env("QT_QPA_PLATFORM", "offscreen");
    let text = String::from_utf8(output.output().unwrap().stdout).unwrap();
    let version = text.split_whitespace().last().unwrap_or_default();
    let numbers: Vec<u32> = version.split('.').flat_map(str::parse).collect();
    numbers >= vec![1, 12]
}

/// How far each pixel of one picture is off the other's.
pub fn difference(ours: &RgbaImage, theirs: &RgbaImage) -> Vec<u8> {
    assert_eq!(ours.dimensions(), theirs.dimensions());
    let shown = |&Rgba([red, green, blue, alpha]): &Rgba<u8>| {
        [red, green, blue, 255]
            .map(|channel| (f32::from(channel) * f32::from(alpha) / 255.0).round() as u8)
    };
    let widest = |(a, b)| {
        shown(a)
            .into_iter()
            .zip(shown(b))
            .map(|(a, b)| a.abs_diff(b))
            .max()
            .unwrap()
    };
    ours.pixels().zip(theirs.pixels()).map(widest).collect()
}
