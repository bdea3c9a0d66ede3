//! Running engines without a display, and comparing what they draw.

use std::process::Command;
use std::sync::Mutex;

use image::RgbaImage;

use crate::support::Folder;

/// Runs a command in the folder, split at spaces. It must succeed. Gives what it printed.
#[track_caller]
pub fn run(folder: &Folder, line: &str) -> String {
    // A script that fails leaves its engine running.
    let output = Command::new("timeout")
        .arg("300")
        .args(line.split_whitespace())
        .current_dir(folder.path(""))
        .env("XDG_DATA_HOME", folder.path(".data"))
        .env("XDG_CONFIG_HOME", folder.path(".config"))
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}\n{printed}");
    printed
}

/// [`run`] with a screen of its own.
#[track_caller]
pub fn run_on_screen(folder: &Folder, line: &str) {
    // Servers that start together would pick the same display.
    static SCREEN: Mutex<()> = Mutex::new(());
    let _turn = SCREEN.lock();
    run(folder, &format!("xvfb-run --auto-servernum {line}"));
}

/// Asserts by how many levels the pixels differ in their worst channel: on average, and at most.
#[track_caller]
pub fn assert_alike([ours, theirs]: &[RgbaImage; 2], on_average: f64, at_most: u8) {
    assert_eq!(ours.dimensions(), theirs.dimensions());
    let mut differences = Vec::new();
    for (a, b) in ours.pixels().zip(theirs.pixels()) {
        differences.extend((0..3).map(|channel| a[channel].abs_diff(b[channel])).max());
    }
    let sum: f64 = differences.iter().copied().map(f64::from).sum();
    let mean = sum / differences.len() as f64;
    let worst = differences.into_iter().max().unwrap();
    println!("mean {mean:.3}, worst {worst}");
    assert!(mean <= on_average && worst <= at_most);
}
