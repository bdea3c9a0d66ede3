//! `rsvg-convert` draws our SVG like our own PNG.

use std::process::Command;

use crate::support::Folder;

/// How far each pixel of the drawn SVG is from our picture, in its worst channel.
fn differences(arguments: &str) -> Vec<u8> {
    let folder = Folder::with_art();
    folder
        .run(&format!(
            "place {arguments} --width 400 --height 300 --background olive -o a.png -o a.svg"
        ))
        .exits(0);
    let drawn = Command::new("rsvg-convert")
        .args(["a.svg", "-o", "b.png"])
        .current_dir(folder.path(""))
        .status();
    assert!(drawn.expect("rsvg-convert is needed").success());
    let (ours, theirs) = (folder.picture("a.png"), folder.picture("b.png"));
    assert_eq!(ours.dimensions(), theirs.dimensions());
    let worst = |(a, b): (&image::Rgba<u8>, &image::Rgba<u8>)| {
        (0..4).map(|c| a[c].abs_diff(b[c])).max().unwrap()
    };
    ours.pixels().zip(theirs.pixels()).map(worst).collect()
}

#[track_caller]
fn assert_within_filtering_error(differences: &[u8]) {
    let mean = differences
        .iter()
        .map(|&difference| f64::from(difference))
        .sum::<f64>()
        / differences.len() as f64;
    let worst = differences.iter().max().unwrap();
    assert!(mean < 1.0 && *worst < 80, "mean {mean}, worst {worst}");
}

#[test]
#[ignore = "needs rsvg-convert"]
fn unturned_sprites_have_the_same_pixels_even_across_seams() {
    for options in ["", "--wrap --flip both --pivot 0.2,0.9 --tint gold"] {
        // Partly transparent pixels may round the other way.
        let worst = differences(&format!("art --fill {options}"))
            .into_iter()
            .max();
        assert!(worst <= Some(1), "{options}: {worst:?}");
    }
}

#[test]
#[ignore = "needs rsvg-convert"]
fn turned_scaled_and_flipped_sprites_match_even_across_seams() {
    let options = "art --count 25 --rotate 0..360 --scale 0.6..1.4 --flip both --pivot 0.2,0.9 --wrap --footprint 0.4";
    assert_within_filtering_error(&differences(options));
}

#[test]
#[ignore = "needs rsvg-convert"]
fn beans_match() {
    assert_within_filtering_error(&differences("--count 30 --size 40 --wrap --zoom 2"));
}
