//! Drawings as Inkscape, Illustrator and Figma saved them.

use std::path::PathBuf;
use std::process::Command;

use crate::support::Folder;

/// It has no size, so `rsvg-convert` crops it.
const UNSIZED: &str = "round.svg";

fn drawings() -> Vec<PathBuf> {
    let samples =
        PathBuf::from(std::env::var_os("BEANS_SAMPLES").expect("BEANS_SAMPLES names the folder"));
    let entries = |folder: PathBuf| {
        folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    entries(samples.join("svg")).flat_map(entries).collect()
}

#[test]
#[ignore = "needs the samples and rsvg-convert"]
fn each_is_drawn_as_rsvg_convert_draws_it_or_says_what_it_lacks() {
    for path in drawings() {
        let folder = Folder::new();
        folder.copy(&path, "in.svg");
        let run = folder
            .run("place in.svg --count 1 --width 2400 --height 2400 -o a.json")
            .exits(0);
        if run.stderr.contains("for lack of the font") || path.ends_with(UNSIZED) {
            continue;
        }
        // The sprite alone, on a canvas of its own size.
        let mut layout = folder.json("a.json");
        let sprite = layout["sprites"][0].clone();
        layout["canvas"]["width"] = sprite["width"].clone();
        layout["canvas"]["height"] = sprite["height"].clone();
        layout["placements"][0]["x"] = sprite["pivot"][0].clone();
        layout["placements"][0]["y"] = sprite["pivot"][1].clone();
        folder.write("a.json", layout.to_string());
        let zoom = (400 / sprite["width"].as_u64().unwrap() as u32).max(1);
        folder
            .run(&format!(
                "render a.json --zoom {zoom} --background gray -o a.png"
            ))
            .exits(0);
        let arguments = format!("-z {zoom} -d 96 -p 96 -b gray in.svg -o b.png");
        let drawn = Command::new("rsvg-convert")
            .args(arguments.split(' '))
            .current_dir(folder.path(""))
            .status();
        assert!(drawn.unwrap().success());

        let [left, top] =
            [0, 1].map(|axis| sprite["cutout"]["origin"][axis].as_u64().unwrap() as u32 * zoom);
        let ours = folder.picture("a.png");
        let theirs = folder.picture("b.png");
        let differences = ours.enumerate_pixels().filter_map(|(x, y, own)| {
            let other = theirs.get_pixel_checked(left + x, top + y)?;
            (0..3)
                .map(|channel| own[channel].abs_diff(other[channel]))
                .max()
        });
        let mean = differences.map(f64::from).sum::<f64>() / ours.pixels().len() as f64;
        println!("{}: {mean:.2}", path.display());
        assert!(mean < 2.0, "{}: {mean}", path.display());
    }
}
