//! `overhang` and `clear-of`.

use super::*;
use crate::support::positions;

/// How well the outer 20 px of a picture are covered, over how well the rest is.
fn edge_over_middle(folder: &Folder, flags: &str) -> f64 {
    let mut covered = [0.0; 2];
    let mut all = [0.0; 2];
    for seed in 0..3 {
        let command = format!("place disc.png --width 500 --height 400 --seed {seed} {flags}");
        folder.run(&format!("{command} -o a.png")).exits(0);
        for (x, y, pixel) in folder.picture("a.png").enumerate_pixels() {
            let is_outer = !(20..480).contains(&x) || !(20..380).contains(&y);
            covered[usize::from(is_outer)] += f64::from(pixel[3]);
            all[usize::from(is_outer)] += 1.0;
        }
    }
    (covered[1] / all[1]) / (covered[0] / all[0])
}

#[test]
fn with_an_overhang_the_edges_are_as_well_covered_as_the_middle() {
    let folder = Folder::new();
    folder.paint("disc.png", 40, 40, |x, y| {
        let is_in = distance((f64::from(x), f64::from(y)), (19.5, 19.5)) < 20.0;
        [0, 0, 0, if is_in { 255 } else { 0 }]
    });
    for flags in [
        "--strategy random --fill",
        "--strategy poisson --coverage 0.4",
        "--strategy poisson --fill",
        "--strategy packed --coverage 0.6",
    ] {
        let flags = format!("{flags} --collider circle");
        let ratio = edge_over_middle(&folder, &format!("{flags} --overhang"));
        assert!((ratio - 1.0).abs() < 0.1, "{flags}: {ratio}");
    }
    assert!(edge_over_middle(&folder, "--fill --collider circle") < 0.9);
}

#[test]
fn a_region_goes_on_past_the_edge_and_every_sprite_shows() {
    let scene = "
        width = 200
        height = 200
        margin = 10
        [[zone]]
        name = 'west'
        rect = { x = 0, y = 0, width = 100, height = 200 }
        [[layer]]
        inside = 'west'
        overhang = true
        fill = true";
    let folder = Folder::new();
    for strategy in EVERY_STRATEGY {
        let layout = place(&folder, scene, &format!("--strategy {strategy}"));
        assert_eq!(layout["layers"][0]["overhang"], true);
        let (left, right) = range(positions(&layout).iter().map(|at| at.0));
        let (top, bottom) = range(positions(&layout).iter().map(|at| at.1));
        assert!(
            left > -10.0 && left < 5.0 && right <= 90.0,
            "{strategy}: {left} {right}"
        );
        assert!(
            top > -10.0 && top < 5.0 && bottom < 210.0,
            "{strategy}: {top} {bottom}"
        );
    }
    let mut layout = place(&folder, scene, "--count 5");
    move_to(&mut layout, 0, (-60.0, 100.0));
    assert_eq!(faults_that_fix_mends(&folder, &layout), ["off_canvas"]);
}

/// Both are 10 x 40, and collide by their lowest 4 px.
const VILLAGE: &str = "
    width = 200
    height = 200
    [[zone]]
    name = 'pond'
    rect = { x = 0, y = 60, width = 60, height = 20 }
    [[layer]]
    name = 'houses'
    sprites = 'vine.png'
    footprint = 0.1
    count = 5
    [[layer]]
    name = 'trees'
    sprites = 'vine.png'
    footprint = 0.1
    clear-of = ['houses', 'pond']
    count = 90
    min-ratio = 1
";

#[test]
fn no_crown_hides_a_roof_or_a_region_with_any_strategy() {
    let folder = with_boxes();
    for strategy in EVERY_STRATEGY {
        let layout = place(&folder, &format!("{VILLAGE}strategy = '{strategy}'"), "");
        for (x, y) in of_layer(&layout, "trees").into_iter().map(position) {
            assert!(
                x >= 65.0 || y + 2.0 <= 60.0 || y - 38.0 >= 80.0,
                "{strategy}"
            );
            for house in of_layer(&layout, "houses").into_iter().map(position) {
                let is_clear = (x - house.0).abs() > 9.999 || (y - house.1).abs() > 39.999;
                assert!(is_clear, "{strategy}");
            }
        }
    }
}

#[test]
fn check_fix_and_keep_hold_art_clear() {
    let folder = with_boxes();
    let scene = VILLAGE
        .replace("count = 5", "count = 1")
        .replace("count = 90", "count = 2");
    let mut layout = place(&folder, &scene, "");
    move_to(&mut layout, 0, (150.0, 100.0));
    move_to(&mut layout, 1, (152.0, 120.0));
    move_to(&mut layout, 2, (30.0, 110.0));
    assert_eq!(faults_that_fix_mends(&folder, &layout), ["clear_of"]);

    // New houses keep clear of the trees that are kept.
    place(&folder, VILLAGE, "");
    std::fs::rename(folder.path("a.json"), folder.path("old.json")).unwrap();
    let more = VILLAGE.replace("count = 5", "count = 9\nmin-ratio = 0");
    place(&folder, &more, "--keep old.json");
}
