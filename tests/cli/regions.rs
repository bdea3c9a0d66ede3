//! Where sprites may go: masks, regions, seams and grounds.

use crate::support::{
    Folder, QUICK_STRATEGIES, STRATEGIES, closest_pair, distance, placements, position, positions,
    repo,
};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

#[test]
fn density_follows_the_mask() {
    let folder = Folder::new();
    folder.paint("mask.png", 64, 64, |x, _| {
        if x < 32 { WHITE } else { [64, 64, 64, 255] }
    });
    let grey_over_white = |arguments: String, middle: f64| {
        let points =
            positions(&folder.place(&format!("--mask mask.png --min-ratio 1 {arguments}")));
        let grey = points.iter().filter(|(x, _)| *x >= middle).count();
        grey as f64 / (points.len() - grey) as f64
    };
    for strategy in QUICK_STRATEGIES {
        let ratio = grey_over_white(
            format!("--strategy {strategy} --count 20000 --size 2 --width 4096 --height 4096"),
            2048.0,
        );
        assert!((0.23..=0.27).contains(&ratio), "{strategy}: {ratio}");
        let ratio = grey_over_white(format!("--strategy {strategy} --fill --size 8"), 512.0);
        assert!((0.2..=0.32).contains(&ratio), "{strategy}, full: {ratio}");
    }
    folder.copy(&repo("fixtures/sprites"), "art");
    for strategy in ["random", "clustered", "poisson"] {
        let ratio = grey_over_white(
            format!("art --strategy {strategy} --fill --size 26 --scale 0.7..1"),
            512.0,
        );
        assert!(
            (0.2..=0.3).contains(&ratio),
            "{strategy}, full of mixed sprites: {ratio}"
        );
    }
    assert!(
        positions(&folder.place("--mask mask.png --invert-mask --count 200"))
            .iter()
            .all(|(x, _)| *x >= 512.0)
    );
}

#[test]
fn separate_islands_get_their_shares() {
    let folder = Folder::new();
    let islands = [
        (200.0, 200.0, 180.0),
        (1800.0, 300.0, 90.0),
        (300.0, 1800.0, 90.0),
        (1700.0, 1700.0, 127.0),
    ];
    let zones = islands.map(|(x, y, radius)| {
        format!("[[zone]]\nname = 'land'\ncircle = {{ x = {x}, y = {y}, radius = {radius} }}\n")
    });
    folder.write(
        "scene.toml",
        format!("width = 2000\nheight = 2000\n{}", zones.concat()),
    );
    for strategy in STRATEGIES {
        let points = positions(&folder.place(&format!(
            "scene.toml --inside land --size 6 --count 800 --strategy {strategy}"
        )));
        let counts = islands.map(|(x, y, radius)| {
            points
                .iter()
                .filter(|&&p| distance(p, (x, y)) <= radius - 3.0)
                .count()
        });
        assert_eq!(counts.iter().sum::<usize>(), 800);
        let is_fair = |(count, share): (&usize, f64)| (*count as f64 / share - 1.0).abs() < 0.3;
        assert!(
            counts.iter().zip([400.0, 100.0, 100.0, 200.0]).all(is_fair),
            "{strategy}: {counts:?}"
        );
    }
}

#[test]
fn a_thousandth_of_the_canvas_fills_like_a_whole_one() {
    let folder = Folder::new();
    let zone = |x| {
        format!(
            "[[zone]]\nname = 'plot'\nrect = {{ x = {x}, y = {x}, width = 500, height = 500 }}\n"
        )
    };
    folder.write(
        "scene.toml",
        format!(
            "width = 22400\nheight = 22400\n{}{}",
            zone(100),
            zone(21_000)
        ),
    );
    for strategy in QUICK_STRATEGIES {
        let fill = |place: &str| {
            let run = folder.run(&format!(
                "place {place} --fill --size 10 --strategy {strategy} -o a.json --report json"
            ));
            let layer = &run.exits(0).json()["layers"][0];
            let number = |value: &serde_json::Value| value.as_f64().unwrap();
            (
                number(&layer["coverage"]),
                number(&layer["stats"]["candidates"]) / number(&layer["placed"]),
            )
        };
        let (whole, part) = (
            fill("--width 500 --height 500"),
            fill("scene.toml --inside plot"),
        );
        assert!(
            part.0 > 0.96 * whole.0 && part.1 < 3.0 * whole.1,
            "{strategy}: {part:?} against {whole:?}"
        );
    }
}

#[test]
fn coverage_and_the_grid_use_the_free_area() {
    let folder = Folder::new();
    folder.paint("left.png", 8, 8, |x, _| if x < 6 { WHITE } else { BLACK });
    for strategy in STRATEGIES {
        let points = positions(&folder.place(&format!(
            "--avoid left.png --coverage 0.3 --min-ratio 1 --strategy {strategy}"
        )));
        assert!(
            points.len().abs_diff(250) <= 2 && points.iter().all(|(x, _)| *x >= 778.0),
            "{strategy}"
        );
    }
    assert!(
        closest_pair(&positions(
            &folder.place("--avoid left.png --count 64 --strategy grid")
        )) > 55.0
    );
}

#[test]
fn a_collider_may_span_shapes_that_touch() {
    let folder = Folder::new();
    let strip = |x| {
        format!("[[zone]]\nname = 'bed'\nrect = {{ x = {x}, y = 0, width = 15, height = 900 }}\n")
    };
    folder.write("scene.toml", strip(100) + &strip(115));
    let points = positions(&folder.place("scene.toml --inside bed --count 20"));
    assert!(points.len() == 20 && points.iter().all(|(x, _)| (110.0..=120.0).contains(x)));
}

#[test]
fn regions_that_allow_everything_or_nothing_are_named() {
    let folder = Folder::new();
    folder.paint("white.png", 4, 4, |_, _| WHITE);
    folder.paint("black.png", 4, 4, |_, _| BLACK);
    for (option, all, none) in [
        ("inside", "white", "black"),
        ("avoid", "black", "white"),
        ("mask", "white", "black"),
    ] {
        folder
            .run(&format!("place --{option} {all}.png --count 9"))
            .exits(0)
            .says(&format!("`{all}.png` allows everything"));
        for strategy in STRATEGIES {
            let run = folder.run(&format!(
                "place --{option} {none}.png --count 9 --strategy {strategy}"
            ));
            run.exits(1).says(&format!("`{none}.png` allows nothing"));
        }
    }
}

#[test]
fn a_wrapped_tile_has_no_overlap_and_no_thin_strip_at_its_seams() {
    let folder = Folder::new();
    for strategy in QUICK_STRATEGIES {
        let points = positions(&folder.place(&format!(
            "--wrap --strategy {strategy} --lattice hex --fill --size 10"
        )));
        let tiled: Vec<_> = (0..4)
            .flat_map(|i| {
                points
                    .iter()
                    .map(move |(x, y)| (x + f64::from(i % 2 * 1024), y + f64::from(i / 2 * 1024)))
            })
            .collect();
        assert!(closest_pair(&tiled) >= 10.0 - 1e-6, "{strategy}");
        let on_seam = points
            .iter()
            .filter(|(x, y)| x.min(*y) < 52.0 || x.max(*y) >= 972.0)
            .count();
        let density =
            on_seam as f64 / points.len() as f64 / (1.0 - (920.0 / 1024.0) * (920.0 / 1024.0));
        assert!((0.92..1.08).contains(&density), "{strategy}: {density}");
    }
    let points = positions(&folder.place("--wrap=x --fill"));
    assert!(
        points.iter().any(|(x, _)| *x < 5.0)
            && points.iter().all(|(_, y)| (10.0..=1014.0).contains(y))
    );
    folder
        .run("place --wrap --size 90 --gap 20 --width 100 --height 100 --count 1")
        .exits(1);
}

/// Two platforms, one over the other; a wall on the lower; a roof too low to stand under; and a steep ramp.
const LEVEL: &str = "width = 1200\nheight = 600
[[obstacle]]\nname = 'rock'
rect = [{ x = 0, y = 500, width = 400, height = 100 }, { x = 400, y = 500, width = 400, height = 100 },
        { x = 100, y = 200, width = 500, height = 30 }, { x = 300, y = 400, width = 10, height = 100 },
        { x = 700, y = 470, width = 100, height = 10 }]
polygon = [[900, 600], [1100, 200], [1100, 600]]
[[layer]]\nsprites = 'post.png'";

#[test]
fn sprites_stand_on_every_platform_clear_of_walls_edges_and_steep_slopes() {
    let folder = Folder::new();
    folder.write("level.toml", LEVEL);
    folder.paint("post.png", 40, 60, |x, y| {
        if (10..30).contains(&x) && (10..50).contains(&y) {
            WHITE
        } else {
            [0; 4]
        }
    });
    let stands = |x: f64, y: f64| match y + 20.0 {
        200.0 => (110.0..=590.0).contains(&x),
        470.0 => (710.0..=790.0).contains(&x),
        500.0 => (10.0..=290.0).contains(&x) || (320.0..=690.0).contains(&x),
        _ => false,
    };
    for strategy in QUICK_STRATEGIES {
        for (amount, least) in [("--count 20", 20), ("--fill", 42)] {
            let points = positions(&folder.place(&format!(
                "level.toml --ground rock --strategy {strategy} {amount}"
            )));
            assert!(
                points.len() >= least && points.iter().all(|&(x, y)| stands(x, y)),
                "{strategy}: {points:?}"
            );
            assert!(
                [180.0, 480.0]
                    .iter()
                    .all(|height| points.iter().any(|(_, y)| y == height)),
                "{strategy}"
            );
        }
    }
    let steep = folder.place("level.toml --ground rock --fill --max-slope 70");
    assert!(
        placements(&steep)
            .iter()
            .any(|placement| position(placement).0 > 900.0)
    );
}

#[test]
fn a_fill_under_the_faintest_mask_still_places_one() {
    let folder = Folder::with_art();
    folder.paint("dark.png", 1, 1, |_, _| [1, 1, 1, 255]);
    assert_eq!(
        placements(&folder.place("art/rock.png --fill --mask dark.png --width 200 --height 200"))
            .len(),
        1
    );
}

#[test]
fn a_masked_fill_reports_how_full_it_is() {
    let folder = Folder::new();
    // Beans are wider than these stripes, so they cover more than all of the white.
    folder.paint("stripes.png", 400, 400, |x, _| {
        if x % 25 < 5 { WHITE } else { BLACK }
    });
    for strategy in ["random", "clustered", "poisson"] {
        let run = folder.run(&format!(
            "place --width 400 --height 400 --size 20 --fill --mask stripes.png \
             --strategy {strategy} -o a.json --report json"
        ));
        let layer = &run.exits(0).json()["layers"][0];
        let covered = layer["placed"].as_f64().unwrap() * std::f64::consts::PI * 100.0;
        let coverage = layer["coverage"].as_f64().unwrap();
        assert!(covered > 400.0 * 80.0, "{strategy}: {layer}");
        assert!((0.2..=1.0).contains(&coverage), "{strategy}: {layer}");
    }
}
