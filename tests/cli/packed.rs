//! The `packed` strategy: how tight, how even, and that it keeps every rule.

use serde_json::Value;

use crate::support::{Folder, distance, placements, position, positions};

const MIXED: &str = "art/rock.png art/tree.png art/bush.png art/crescent.png --size 40";
const TURNED: &str = "--strategy packed --rotate 0..360";

/// The last layer's report, of a layout `out.json` that must pass `check`.
fn report(folder: &Folder, arguments: &str) -> Value {
    let line = format!("place {arguments} -o out.json --report json");
    let report = folder.run(&line).exits(0).json();
    folder.run("check out.json").exits(0);
    report["layers"].as_array().unwrap().last().unwrap().clone()
}

fn coverage(folder: &Folder, arguments: &str) -> f64 {
    report(folder, arguments)["coverage"].as_f64().unwrap()
}

fn numbers(layout: &Value, member: &str) -> Vec<f64> {
    let values = placements(layout).iter().map(|one| &one[member]);
    values.map(|value| value.as_f64().unwrap()).collect()
}

/// The distance between two points of a square tile, across its seams too.
fn wrapped_distance(a: (f64, f64), b: (f64, f64), side: f64) -> f64 {
    let [x, y] = [a.0 - b.0, a.1 - b.1].map(|offset| offset - side * (offset / side).round());
    distance((x, y), (0.0, 0.0))
}

#[test]
fn a_fill_is_far_tighter_than_throws_and_keeps_the_ratio_of_the_weights() {
    let folder = Folder::with_art();
    let fill =
        "art/rock.png:3 art/tree.png --size 40 --rotate 0..360 --fill --width 260 --height 260";
    let packed = report(&folder, &format!("{fill} --strategy packed"));
    let covered = packed["coverage"].as_f64().unwrap();
    assert!(
        covered > 0.74 && covered > 1.3 * coverage(&folder, fill),
        "{covered}"
    );
    let [rocks, trees] = [0, 1].map(|kind| packed["sprites"][kind]["placed"].as_f64().unwrap());
    assert!((rocks / 3.0 - trees).abs() <= 1.0, "{rocks} and {trees}");
}

#[test]
fn equal_circles_cover_more_than_four_fifths() {
    let fill = "--strategy packed --size 10 --fill --width 300 --height 300";
    assert!(coverage(&Folder::new(), fill) > 0.82);
}

#[test]
fn a_count_has_even_gaps_and_no_hole_across_the_seams() {
    const SIDE: f64 = 300.0;
    let layout = Folder::new().place(
        "--strategy packed --size 30 --scale 0.6..1.2 --coverage 0.55 --min-ratio 1 --wrap --width 300 --height 300",
    );
    let scale_of_30 = 30.0 / layout["sprites"][0]["width"].as_f64().unwrap();
    let radius = layout["sprites"][0]["collider"]["radius"].as_f64().unwrap();
    let scales = numbers(&layout, "scale");
    let circles: Vec<_> = positions(&layout).into_iter().zip(scales).collect();
    let clearances = |point| {
        let each = circles.iter();
        each.map(move |&(at, scale)| wrapped_distance(at, point, SIDE) - radius * scale)
    };
    let mut gaps: Vec<f64> = (circles.iter())
        .map(|&(at, scale)| {
            let others = clearances(at).filter(|&clearance| clearance > 0.0);
            others.fold(f64::MAX, f64::min) - radius * scale
        })
        .collect();
    gaps.sort_by(f64::total_cmp);
    let median = gaps[gaps.len() / 2];
    assert!(
        median > 3.0 && gaps[gaps.len() * 9 / 10] < 1.15 * median,
        "{gaps:?}"
    );

    let points =
        (0..100 * 100).map(|index| (f64::from(index % 100 * 3), f64::from(index / 100 * 3)));
    let holes = points.map(|point| clearances(point).fold(f64::MAX, f64::min));
    assert!(holes.fold(0.0, f64::max) < 0.9 * radius * scale_of_30);
}

#[test]
fn grow_finds_one_factor_at_which_each_sprite_fits() {
    let folder = Folder::with_art();
    for (side, factors) in [(400, 2.0..4.0), (80, 0.4..0.8)] {
        let canvas = format!("--width {side} --height {side}");
        let layer = report(
            &folder,
            &format!("{MIXED} {TURNED} --each 4 --grow --effort 0.4 {canvas}"),
        );
        let grown = layer["grown"].as_f64().unwrap();
        assert!(factors.contains(&grown), "{grown}");
        assert!(layer["coverage"].as_f64().unwrap() > 0.62, "{layer}");
        let layout = folder.json("out.json");
        assert_eq!(placements(&layout).len(), 16);
        for placement in placements(&layout) {
            let mut sprites = layout["sprites"].as_array().unwrap().iter();
            let sprite = sprites
                .find(|one| one["name"] == placement["sprite"])
                .unwrap();
            let plain = folder.place(&format!(
                "art/{}.png --size 40 --count 1",
                sprite["name"].as_str().unwrap()
            ));
            let factor = placement["scale"].as_f64().unwrap() / numbers(&plain, "scale")[0];
            assert!((factor / grown - 1.0).abs() < 1e-4);
        }
    }
}

#[test]
fn a_deleted_sprite_comes_back_no_larger_than_those_that_were_grown() {
    let folder = Folder::with_art();
    let scene =
        format!("art/rock.png {TURNED} --count 9 --grow --effort 0.2 --width 200 --height 200");
    report(&folder, &scene);
    let mut layout = folder.json("out.json");
    let scale = numbers(&layout, "scale")[0];
    layout["placements"].as_array_mut().unwrap().truncate(2);
    folder.write("kept.json", layout.to_string());
    let longer = scene.replace("--width 200", "--width 600");
    let again = folder.place(&format!("{longer} --keep kept.json"));
    assert_eq!(placements(&again)[..2], *placements(&layout));
    let scales = numbers(&again, "scale");
    assert_eq!(scales.len(), 9);
    assert!(
        scales.iter().all(|new| (new / scale - 1.0).abs() < 1e-3),
        "{scales:?}"
    );
}

#[test]
fn each_is_a_count_of_every_sprite_times_its_weight() {
    let folder = Folder::with_art();
    let layer = report(&folder, "art/rock.png:2 art/tree.png --each 3");
    assert_eq!([0, 1].map(|kind| &layer["sprites"][kind]["placed"]), [6, 3]);
}

#[test]
fn more_effort_is_never_worse() {
    let folder = Folder::with_art();
    let grown = [0.2, 0.4, 1.0].map(|effort| {
        let flags = format!("--count 12 --grow --width 200 --height 200 --effort {effort}");
        report(&folder, &format!("{MIXED} {TURNED} {flags}"))["grown"]
            .as_f64()
            .unwrap()
    });
    assert!(grown.is_sorted() && grown[0] < grown[2], "{grown:?}");
}

#[test]
fn every_collider_and_every_way_to_vary_packs_tighter_than_throws() {
    let folder = Folder::with_art();
    for flags in [
        "--collider circle",
        "--collider box --rotate 0..360",
        "--collider capsule --rotate 0..360",
        "--collider hull --rotate 0..360 --gap 5",
        "--flip both --margin 10",
        "--rotate -20..20 --wrap=x",
        "--rotate 0..360 --rotate-step 90",
        "--rotate 0..360 --snap 1",
        "--rotate 0..360 --wrap --same-gap 6",
    ] {
        let fill = format!("{MIXED} --fill --width 240 --height 240 {flags}");
        let thrown = coverage(&folder, &fill);
        let packed = coverage(&folder, &format!("{fill} --strategy packed --effort 0.4"));
        assert!(packed > 1.1 * thrown, "{flags}: {packed} against {thrown}");
        let turns = numbers(&folder.json("out.json"), "rotation");
        let is_allowed = |turn: &f64| match flags {
            _ if flags.contains("-20..20") => turn.abs() <= 20.0,
            _ if flags.contains("step") => turn % 90.0 == 0.0,
            _ => flags.contains("--rotate") || *turn == 0.0,
        };
        assert!(turns.iter().all(is_allowed), "{flags}: {turns:?}");
    }
}

#[test]
fn islands_and_holes_are_filled_alike_around_an_earlier_layer() {
    let folder = Folder::with_art();
    let ring =
        |x: u32, y: u32| (30.0..115.0).contains(&distance((x.into(), y.into()), (120.0, 120.0)));
    let is_land = |x, y| ring(x, y) || (x > 260 && y > 100);
    folder.paint("land.png", 400, 240, |x, y| {
        [0, 0, 0, 255 * u8::from(is_land(x, y))]
    });
    folder.write(
        "scene.toml",
        r#"
        width = 400
        height = 240
        [[obstacle]]
        circle = { x = 330, y = 170, radius = 12 }
        [[layer]]
        name = "trees"
        sprites = ["art/tree.png"]
        inside = ["land.png"]
        count = 3
        size = 40
        [[layer]]
        name = "rocks"
        sprites = ["art/rock.png"]
        inside = ["land.png"]
        strategy = "packed"
        fill = true
        effort = 0.4
        size = 22
        rotate = [0, 360]
        "#,
    );
    let rocks = report(&folder, "scene.toml");
    assert!(rocks["coverage"].as_f64().unwrap() > 0.55, "{rocks}");
    let points = positions(&folder.json("out.json"));
    let on_island = points.iter().filter(|point| point.0 > 260.0).count() as f64;
    let fraction = on_island / points.len() as f64;
    assert!((0.27..0.39).contains(&fraction), "{fraction}");
}

#[test]
fn grey_holds_as_many_fewer_as_it_is_darker() {
    let folder = Folder::new();
    folder.paint("mask.png", 3, 1, |x, _| {
        [[255; 4], [64, 64, 64, 255], [0, 0, 0, 255]][x as usize]
    });
    for amount in ["--count 300 --size 4", "--fill --size 12"] {
        let flags = format!("--strategy packed --mask mask.png --width 600 --height 200 {amount}");
        let points = positions(&folder.place(&flags));
        let counts = [0.0..150.0, 250.0..350.0, 500.0..600.0].map(|band| {
            let within = points.iter().filter(|point| band.contains(&point.0));
            within.count() as f64 / (band.end - band.start)
        });
        let ratio = counts[1] / counts[0];
        assert!(
            (0.18..0.36).contains(&ratio) && counts[2] == 0.0,
            "{amount}: {counts:?}"
        );
    }
}

#[test]
fn small_sprites_spread_evenly_where_a_large_one_has_no_room_to_grow() {
    let folder = Folder::new();
    folder.paint("large.png", 60, 60, |_, _| [0, 0, 0, 255]);
    folder.paint("small.png", 40, 40, |_, _| [0, 0, 0, 255]);
    let strip = "--strategy packed --each 1 --grow --effort 0.2 --width 500 --height 60";
    let layout = folder.place(&format!("large.png small.png:7 {strip}"));
    let mut lefts: Vec<f64> = positions(&layout).iter().map(|point| point.0).collect();
    lefts.sort_by(f64::total_cmp);
    let steps: Vec<f64> = lefts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(
        steps.iter().all(|step| (48.0..85.0).contains(step)),
        "{steps:?}"
    );
}

#[test]
fn gaps_far_wider_than_the_sprites_are_packed_as_tightly() {
    let folder = Folder::new();
    let wide = "--strategy packed --size 20 --gap 230";
    assert!(
        report(&folder, &format!("{wide} --fill"))["placed"]
            .as_u64()
            .unwrap()
            >= 23
    );
    // Four in the corners and one in the middle may be 289 pixels across.
    let grown = report(&folder, &format!("{wide} --count 5 --grow"))["grown"]
        .as_f64()
        .unwrap();
    assert!((14.0..14.5).contains(&grown), "{grown}");
}

#[test]
fn kinds_stay_mixed() {
    let folder = Folder::with_art();
    let fill = "art/rock.png art/crescent.png --size 30 --fill --width 300 --height 300";
    let layout = folder.place(&format!("{fill} {TURNED}"));
    let all = placements(&layout);
    let beside_own_kind = all.iter().filter(|&one| {
        let others = all.iter().filter(|&other| other != one);
        let away = |other: &Value| distance(position(one), position(other));
        let nearest = others.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap();
        nearest["sprite"] == one["sprite"]
    });
    assert!(beside_own_kind.count() < all.len() * 6 / 10);
}

#[test]
fn a_count_that_cannot_fit_falls_short_with_one_that_does() {
    let folder = Folder::new();
    let circles = "place --strategy packed --size 30 --width 150 --height 150 -o a.json";
    let run = folder
        .run(&format!("{circles} --count 60 --report json"))
        .exits(1);
    let count = run.json()["layers"][0]["suggested_count"].as_u64().unwrap();
    assert!(count >= 22, "{count}");
    folder.run(&format!("{circles} --count {count}")).exits(0);
}

#[test]
fn options_that_would_be_ignored_are_refused() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--count 5 --grow", "needs the packed strategy"),
        ("--effort 2", "needs the packed strategy"),
        ("--strategy packed --fill --grow", "give count or each"),
        ("--each 2 --count 3", "only one of"),
    ] {
        folder.run(&format!("place {flags}")).exits(2).says(cause);
    }
}
