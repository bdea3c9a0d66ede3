//! `rsvg-convert` draws our SVG like our own PNG.

use std::process::Command;

use crate::support::Folder;

/// The picture of the folder's `a.svg`.
fn drawn_by_rsvg(folder: &Folder) -> image::RgbaImage {
    let drawn = Command::new("rsvg-convert")
        .args(["a.svg", "-o", "b.png"])
        .current_dir(folder.path(""))
        .status();
    assert!(drawn.expect("rsvg-convert is needed").success());
    folder.picture("b.png")
}

/// How far each pixel of the drawn SVG is from our picture, in its worst channel.
fn differences(arguments: &str) -> Vec<u8> {
    let folder = Folder::with_art();
    folder
        .run(&format!(
            "place {arguments} --width 400 --height 300 --background olive -o a.png -o a.svg"
        ))
        .exits(0);
    let ours = folder.picture("a.png");
    let theirs = drawn_by_rsvg(&folder);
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

#[test]
#[ignore = "needs rsvg-convert"]
fn large_art_is_read_and_shows_no_line_between_its_pieces() {
    let folder = Folder::new();
    folder.paint("noise.png", 1800, 1800, |x, y| {
        let mut bits = u64::from(x << 16 | y);
        for _ in 0..2 {
            bits = (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        let [.., red, green, blue] = bits.to_le_bytes();
        [red, green, blue, 255]
    });
    let options = "--count 1 --size 500 --rotate 20 --width 660 --height 660";
    folder
        .run(&format!("place noise.png {options} -o a.svg"))
        .exits(0);
    let theirs = drawn_by_rsvg(&folder);
    for (x, y) in (200..460).flat_map(|x| (200..460).map(move |y| (x, y))) {
        assert_eq!(theirs[(x, y)][3], 255, "{x} {y}");
    }
}
