//! `--key` and `--split` on photographs of paper.

use image::{Rgb, RgbImage};

use super::{count, names, sprites};
use crate::support::{Folder, distance};

const PAINTS: [[f64; 3]; 3] = [
    [190.0, 40.0, 50.0],
    [40.0, 110.0, 70.0],
    [50.0, 70.0, 160.0],
];
const PAPER: [f64; 3] = [240.0, 232.0, 214.0];
const CELL: u32 = 90;

/// The disc with this number, counted in reading order, is the larger the later it comes.
fn radius(number: u32) -> f64 {
    f64::from(22 + number)
}

/// Twelve discs on paper that darkens to the right. Every other one is a ring around bare paper.
fn photographed(x: u32, y: u32) -> Rgb<u8> {
    let number = y / CELL * 4 + x / CELL;
    let centre = (45.0, 41.0 + f64::from(number % 3 * 4));
    let from_centre = distance((f64::from(x % CELL), f64::from(y % CELL)), centre);
    let hole = if number % 2 == 1 { 12.0 } else { -9.0 };
    let depth = (radius(number) - from_centre).min(from_centre - hole);
    let is_dust = (x / 2, y / 2) == (44, 44);
    let paint = if is_dust {
        1.0
    } else {
        (0.5 + depth / 2.0).clamp(0.0, 1.0)
    };
    let light = 1.0 - 0.25 * f64::from(x) / 360.0;
    let grain = f64::from((x * 7 + y * y * 13 + x * y) % 7) - 3.0;
    Rgb([0, 1, 2].map(|channel| {
        let mixed = PAPER[channel] * (1.0 - paint) + PAINTS[number as usize % 3][channel] * paint;
        (mixed * light + grain) as u8
    }))
}

#[test]
fn twelve_motifs_on_shaded_paper_are_twelve_clean_sprites() {
    let folder = Folder::new();
    RgbImage::from_fn(4 * CELL, 3 * CELL, photographed)
        .save(folder.path("scan.jpg"))
        .unwrap();
    let options = "--key white --split --each 1 --collider hull --gap 4 --width 450 --height 450";
    folder
        .run(&format!(
            "place scan.jpg {options} --background black -o a.json -o a.png"
        ))
        .exits(0);
    let layout = folder.json("a.json");
    assert_eq!(names(&layout).len(), 12);
    let picture = folder.picture("a.png");
    for placement in layout["placements"].as_array().unwrap() {
        let number = placement["sprite"].as_str().unwrap()["scan_".len()..]
            .parse::<u32>()
            .unwrap()
            - 1;
        let sprite = sprites(&layout)
            .iter()
            .find(|sprite| sprite["name"] == placement["sprite"]);
        let width = sprite.unwrap()["width"].as_f64().unwrap();
        assert!(
            (width - 2.0 * radius(number)).abs() <= 3.0,
            "{number}: {width}"
        );

        let centre = crate::support::position(placement);
        let is_white = picture[(centre.0 as u32, centre.1 as u32)].0[..3]
            .iter()
            .all(|&level| level > 190);
        assert_eq!(is_white, number % 2 == 1, "{number}");
        // Paper is light in every channel, and no paint is.
        let on_rim =
            |x: u32, y: u32| (distance((x.into(), y.into()), centre) - radius(number)).abs() < 4.0;
        let rim = picture.enumerate_pixels().filter(|&(x, y, _)| on_rim(x, y));
        let palest = rim
            .map(|(.., pixel)| pixel[0].min(pixel[1]).min(pixel[2]))
            .max();
        assert!(palest < Some(90), "{number}: {palest:?}");
    }
}

#[test]
fn a_flat_key_leaves_pixel_art_as_it_is() {
    let folder = Folder::new();
    folder.paint("a.png", 16, 16, |x, y| {
        match x.abs_diff(8).max(y.abs_diff(8)) {
            0 => [255, 0, 255, 255],
            1..4 => [0, 200, 0, 255],
            4 => [0, 0, 0, 255],
            _ => [255, 0, 255, 255],
        }
    });
    folder
        .run("place a.png --key magenta --count 1 --width 40 --height 40 -o b.png -o b.tmx")
        .exits(0);
    for picture in ["b.png", "b_sprites/a.png"] {
        let counts =
            [[255, 0, 255], [0, 200, 0], [0; 3]].map(|colour| count(&folder, picture, colour));
        assert_eq!(counts, [1, 48, 32]);
    }
}

#[test]
fn an_island_shows_nothing_of_a_neighbour_in_its_frame() {
    let folder = Folder::new();
    folder.paint("a.png", 40, 40, |x, y| match (x, y) {
        (0..4, _) | (_, 36..) => [255, 0, 0, 255],
        (15..35, 5..25) => [0, 0, 255, 255],
        _ => [0; 4],
    });
    folder
        .run("place a.png#a_1 --split --count 1 --width 60 --height 60 -o b.png")
        .exits(0);
    assert_eq!(
        [[255, 0, 0], [0, 0, 255]].map(|colour| count(&folder, "b.png", colour)),
        [304, 0]
    );
}

#[test]
fn what_they_cannot_do_is_said() {
    let folder = Folder::new();
    folder.paint("a.png", 20, 20, |_, _| [0, 90, 0, 255]);
    folder
        .run("place a.png --split -o -")
        .exits(0)
        .says("--key white");
    folder
        .run("place a.png --key white -o -")
        .exits(0)
        .says("no paper like #ffffff");
    folder
        .run("place a.png --split --cell 4")
        .exits(2)
        .says("only one of split and cell");
    folder
        .run("place --key white")
        .exits(2)
        .says("not for beans");
}
