//! Tiled's own programs, run without a display. They exit 0 on most faults, so callers compare what they write.

use std::process::Command;

use image::RgbaImage;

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
