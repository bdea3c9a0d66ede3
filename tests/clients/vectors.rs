//! `rsvg-convert` draws our SVG, and `pdftoppm` our PDF, like our own PNG.

use std::process::Command;

use crate::support::{Folder, repo};

const DRAWINGS: &str = "svg/red.svg svg/blue.svg svg/paints.svg";
/// Two inches at 300 dpi.
const PAGE: &str = "--width 2in --height 2in";

fn run(folder: &Folder, line: &str) -> String {
    let mut words = line.split_whitespace();
    let program = words.next().unwrap();
    let output = Command::new(program)
        .args(words)
        .current_dir(folder.path(""))
        .output();
    let output = output.unwrap_or_else(|_| panic!("{program} is needed"));
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && complaints.is_empty(),
        "{complaints}"
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Places, draws both files, and compares. Readers smooth edges in their own ways, so what counts
/// is the mean difference, and that hardly any pixel is far off.
#[track_caller]
fn assert_all_match(arguments: &str) -> Folder {
    let folder = Folder::with_art();
    folder.copy(&repo("fixtures/vectors"), "svg");
    folder
        .run(&format!(
            "place {arguments} {PAGE} -o a.png -o a.svg -o a.pdf"
        ))
        .exits(0);
    run(&folder, "rsvg-convert -d 300 -p 300 a.svg -o svg.png");
    run(&folder, "pdftoppm -r 300 -png -singlefile a.pdf pdf");
    let ours = folder.picture("a.png");
    for name in ["svg.png", "pdf.png"] {
        let theirs = folder.picture(name);
        assert_eq!(theirs.dimensions(), ours.dimensions(), "{name}");
        let pairs = ours.pixels().zip(theirs.pixels());
        let differences: Vec<u8> = pairs
            .filter_map(|(a, b)| (0..4).map(|c| a[c].abs_diff(b[c])).max())
            .collect();
        let count = differences.len() as f64;
        let mean = differences.iter().copied().map(f64::from).sum::<f64>() / count;
        let far_off = differences
            .iter()
            .filter(|&&difference| difference > 100)
            .count() as f64
            / count;
        assert!(
            mean < 2.0 && far_off < 0.003,
            "{name}: mean {mean}, far off {far_off}"
        );
    }
    folder
}

#[test]
#[ignore = "needs rsvg-convert and poppler"]
fn vector_motifs_match_and_hold_no_image() {
    for size in [150, 260] {
        let options =
            "--each 1 --rotate 0..360 --flip x --background silver --strategy packed --effort 0";
        let folder = assert_all_match(&format!("{DRAWINGS} --size {size} {options}"));
        assert!(!folder.text("a.svg").contains("<image"));
        assert_eq!(
            run(&folder, "pdfimages -list a.pdf").lines().count(),
            2,
            "only its heading"
        );
    }
}

#[test]
#[ignore = "needs rsvg-convert and poppler"]
fn motifs_with_the_same_ids_and_classes_keep_their_colours() {
    let folder =
        assert_all_match("svg/red.svg svg/blue.svg --each 1 --size 200 --background white");
    for name in ["a.png", "svg.png", "pdf.png"] {
        let picture = folder.picture(name);
        let reddish = picture
            .pixels()
            .filter(|pixel| pixel[0] / 2 > pixel[2])
            .count();
        let bluish = picture
            .pixels()
            .filter(|pixel| pixel[2] / 2 > pixel[0])
            .count();
        assert!(
            reddish > 20_000 && reddish.abs_diff(bluish) < 500,
            "{name}: {reddish} {bluish}"
        );
    }
}

#[test]
#[ignore = "needs rsvg-convert and poppler"]
fn tints_borders_tiles_and_bleed_match() {
    let repeat = "--repeat half-drop --tiles 2x1 --bleed 0.25in --background olive";
    assert_all_match(&format!(
        "{DRAWINGS} --each 2 --size 130 --tint gold --tint white --recolour #d03040=teal --border 1mm {repeat}"
    ));
}

#[test]
#[ignore = "needs rsvg-convert and poppler"]
fn raster_art_beans_and_blurs_match() {
    assert_all_match(
        "art svg/blurred.svg --count 12 --rotate 0..360 --tint gold --wrap --background olive",
    );
    assert_all_match("--count 12 --size 60 --background olive");
}

#[test]
#[ignore = "needs poppler"]
fn twelve_inches_are_864_points() {
    let folder = Folder::new();
    folder
        .run("place --count 3 --width 12in --height 12in --dpi 300 -o a.pdf")
        .exits(0);
    assert!(run(&folder, "pdfinfo a.pdf").contains("864 x 864 pts"));
}
