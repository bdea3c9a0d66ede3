//! `along`, `offset`, `side`, `spacing`, `align` and `wobble`.

use super::*;
use crate::support::{closest_pair, positions};

const CENTER: Spot = (150.0, 150.0);
const RING: &str = "
    width = 300
    height = 300
    [[zone]]
    name = 'ring'
    circle = { x = 150, y = 150, radius = 100 }
    [[layer]]
    along = 'ring'
";

fn path(points: &[Spot]) -> String {
    let points: Vec<[f64; 2]> = points.iter().map(|&(x, y)| [x, y]).collect();
    format!("{{ points = {points:?}, width = 20 }}")
}

fn road_scene(paths: &[&[Spot]]) -> String {
    let paths: Vec<String> = paths.iter().map(|points| path(points)).collect();
    let paths = paths.join(", ");
    format!(
        "width = 600\nheight = 400\n[[zone]]\nname = 'road'\npath = [{paths}]\n\
         [[layer]]\nalong = 'road'\n"
    )
}

#[test]
fn posts_along_a_winding_road_are_evenly_spaced_and_aligned_to_within_a_degree() {
    let wave = (0..=24).map(f64::from);
    let smooth = wave.map(|step| (60.0 + 20.0 * step, 200.0 + 90.0 * libm::sin(step / 2.5)));
    let smooth: Vec<Spot> = smooth.collect();
    let zigzag = [
        (60.0, 300.0),
        (200.0, 100.0),
        (330.0, 290.0),
        (540.0, 200.0),
    ];
    for road in [&smooth[..], &zigzag] {
        let flags = "--spacing 25 --offset 22 --align road --snap 0";
        let scene = road_scene(&[road]) + "sprites = 'post.png'";
        let layout = place(&with_boxes(), &scene, flags);
        let mut sides = [Vec::new(), Vec::new()];
        for post in placements(&layout) {
            let at = position(post);
            let (foot, station, is_left) = foot_on(road, at);
            assert!((distance(foot, at) - 22.0).abs() < 0.05);
            assert!(misalignment(post, foot) < 0.1, "{post}");
            sides[usize::from(is_left)].push((station + at.0 / 1000.0, at));
        }
        for mut side in sides {
            side.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (least, most) = range(side.windows(2).map(|two| distance(two[0].1, two[1].1)));
            assert!(
                side.len() > 24 && least > 24.95 && most < 25.05,
                "{least} {most}"
            );
        }
    }
}

#[test]
fn a_closed_loop_has_no_seam_and_a_square_has_its_corners() {
    let folder = Folder::new();
    let ring = positions(&place(&folder, RING, "--spacing 37 --size 4"));
    let (least, most) = range(steps_around(CENTER, ring.clone()));
    assert!(ring.len() == 17 && most - least < 0.05, "{least} {most}");

    let square = "rect = { x = 50, y = 50, width = 200, height = 200 }";
    let scene = RING.replace("circle = { x = 150, y = 150, radius = 100 }", square);
    let posts = positions(&place(&folder, &scene, "--spacing 50 --size 4"));
    assert_eq!(posts.len(), 16);
    assert!(
        posts
            .iter()
            .all(|&(x, y)| x % 50.0 == 0.0 && y % 50.0 == 0.0),
        "{posts:?}"
    );
}

#[test]
fn a_crossing_is_left_open_and_does_not_bunch() {
    let roads: [&[Spot]; 2] = [
        &[(100.0, 200.0), (500.0, 200.0)],
        &[(307.0, 25.0), (307.0, 385.0)],
    ];
    let folder = Folder::new();
    let beside = positions(&place(
        &folder,
        &road_scene(&roads),
        "--spacing 40 --offset 30 --size 4",
    ));
    for &post in &beside {
        let (nearest, _) = range(roads.map(|road| distance(foot_on(road, post).0, post)));
        assert!((nearest - 30.0).abs() < 0.05, "{post:?}");
    }
    assert!(beside.len() >= 30 && closest_pair(&beside) > 39.9);
    let on_top = positions(&place(
        &folder,
        &road_scene(&roads),
        "--spacing 40 --size 4",
    ));
    assert!(
        on_top.len() == 20 && closest_pair(&on_top) > 24.0,
        "{on_top:?}"
    );
}

#[test]
fn sides_are_those_of_a_walker_or_of_an_outline() {
    let folder = Folder::new();
    let westward = road_scene(&[&[(500.0, 200.0), (100.0, 200.0)]]);
    for (side, y) in [("left", 230.0), ("right", 170.0)] {
        let layout = place(
            &folder,
            &westward,
            &format!("--count 5 --offset 30 --side {side}"),
        );
        assert!(positions(&layout).iter().all(|at| at.1 == y));
    }
    folder
        .run("place scene.toml --side in")
        .exits(2)
        .says("left and right");
    for (side, radius) in [("in", 70.0), ("out", 130.0)] {
        let layout = place(
            &folder,
            RING,
            &format!("--count 5 --offset 30 --side {side}"),
        );
        let (least, most) = range(positions(&layout).iter().map(|&at| distance(at, CENTER)));
        assert!(least > radius - 0.05 && most < radius + 0.05);
    }
    folder
        .run("place scene.toml --side left")
        .exits(2)
        .says("in and out");
}

#[test]
fn every_strategy_works_on_a_line_and_in_a_band() {
    let folder = Folder::new();
    for strategy in EVERY_STRATEGY {
        for (low, high) in [(0.0, 0.0), (10.0, 16.0), (5.0, 40.0)] {
            let flags = format!(
                "--strategy {strategy} --count 24 --min-ratio 1 --size 10 --side in \
                 --offset {low}..{high} --align ring"
            );
            let layout = place(&folder, RING, &flags);
            assert_eq!(layout["version"], 2);
            let depths = positions(&layout)
                .into_iter()
                .map(|at| 100.0 - distance(at, CENTER));
            let (least, most) = range(depths);
            assert!(
                least > low - 0.1 && most < high + 0.1,
                "{flags}: {least} {most}"
            );
            assert!(most - least >= (high - low) / 2.0, "{flags}");
            for bean in placements(&layout) {
                assert!(misalignment(bean, CENTER) > 179.0, "{flags}: {bean}");
            }
        }
    }
}

#[test]
fn a_grid_is_even_and_a_fill_is_full() {
    let folder = Folder::new();
    let grid = positions(&place(&folder, RING, "--strategy grid --count 13"));
    let (least, most) = range(steps_around(CENTER, grid));
    assert!(most - least < 0.05);
    // Circles of 20 px, centred on one of 100 px radius: pi / asin(0.1) is 31.4.
    for (strategy, fewest) in [
        ("packed", 31),
        ("grid", 31),
        ("poisson", 28),
        ("random", 21),
    ] {
        let full = positions(&place(
            &folder,
            RING,
            &format!("--strategy {strategy} --fill"),
        ));
        assert!(full.len() >= fewest, "{strategy}: {}", full.len());
        assert!(range(steps_around(CENTER, full)).1 < 40.0, "{strategy}");
    }
}

#[test]
fn packed_evens_the_gaps_between_unequal_sprites_and_grows_them() {
    let folder = Folder::new();
    let layout = place(&folder, RING, "--strategy packed --count 14 --scale 0.5..2");
    let mut beans: Vec<&Value> = placements(&layout).iter().collect();
    beans.sort_by(|a, b| bearing(CENTER, position(a)).total_cmp(&bearing(CENTER, position(b))));
    beans.push(beans[0]);
    let (least, most) = range(beans.windows(2).map(|two| {
        let radii = 10.0 * (number(two[0], "scale") + number(two[1], "scale"));
        distance(position(two[0]), position(two[1])) - radii
    }));
    assert!(least > 15.0 && most - least < 0.3, "{least} {most}");

    let grown = place(&folder, RING, "--strategy packed --count 12 --grow");
    let exact = 10.0 * libm::sin(15f64.to_radians());
    assert!((number(&grown["placements"][0], "scale") / exact - 1.0).abs() < 0.005);
}

#[test]
fn a_line_goes_on_across_a_seam() {
    let scene = road_scene(&[&[(0.0, 200.0), (300.0, 120.0), (600.0, 200.0)]]);
    let flags = "--wrap=x --spacing 47 --size 4 --offset 20 --side left";
    let mut posts = positions(&place(&Folder::new(), &scene, flags));
    posts.sort_by(|a, b| a.0.total_cmp(&b.0));
    posts.push((posts[0].0 + 600.0, posts[0].1));
    let (least, most) = range(posts.windows(2).map(|two| distance(two[0], two[1])));
    assert!(posts.len() == 14 && most - least < 0.1, "{least} {most}");
}

#[test]
fn the_outline_of_an_image_is_followed_as_a_smooth_curve() {
    let folder = Folder::new();
    folder.paint("disc.png", 300, 300, |x, y| {
        let is_in = distance((f64::from(x) + 0.5, f64::from(y) + 0.5), CENTER) < 100.0;
        [255, 255, 255, if is_in { 255 } else { 0 }]
    });
    let flags = "--along disc.png --align disc.png --offset 20 --side out --spacing 20 --size 4";
    let layout = place(&folder, "width = 300\nheight = 300", flags);
    assert_eq!(placements(&layout).len(), 38);
    let (_, worst) = range(
        placements(&layout)
            .iter()
            .map(|bean| misalignment(bean, CENTER)),
    );
    assert!(worst < 5.0, "{worst}");
}

#[test]
fn the_polylines_and_terrains_of_a_map_are_followed() {
    let folder = Folder::new();
    folder.paint("tile.png", 80, 80, |_, _| [0, 0, 255, 255]);
    folder.write(
        "a.tmx",
        r##"<map orientation="orthogonal" width="4" height="4" tilewidth="80" tileheight="80">
        <tileset firstgid="1" name="t" tilewidth="80" tileheight="80" tilecount="1" columns="1">
        <image source="tile.png" width="80" height="80"/><wangsets>
        <wangset name="Ground" type="corner" tile="-1"><wangcolor name="Water" color="#0000ff"/>
        <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></tileset>
        <layer id="2" name="floor" width="4" height="4"><data encoding="csv">
        0,0,0,0, 0,0,0,0, 0,1,1,0, 0,0,0,0</data></layer>
        <objectgroup id="1" name="fences"><object id="1" x="40" y="40">
        <polyline points="0,0 100,0 100,0 100,60"/></object></objectgroup></map>"##,
    );
    let posts = positions(&folder.place("--map a.tmx --along fences --spacing 20 --size 4"));
    assert_eq!(posts.len(), 9);
    assert!(posts.contains(&(140.0, 40.0)) && posts.contains(&(140.0, 100.0)));
    let flags = "--along terrain:Water --side in --offset 10 --spacing 20 --size 4";
    let reeds = positions(&folder.place(&format!("--map a.tmx {flags}")));
    assert_eq!(reeds.len(), 20);
    assert_eq!(range(reeds.iter().map(|at| at.0)), (90.0, 230.0));
    assert_eq!(range(reeds.iter().map(|at| at.1)), (170.0, 230.0));
}

#[test]
fn a_blocked_spot_stays_empty_and_so_does_a_deleted_one() {
    let folder = Folder::new();
    let scene = road_scene(&[&[(100.0, 200.0), (500.0, 200.0)]])
        + "spacing = 50\n[[obstacle]]\ncircle = { x = 400, y = 200, radius = 5 }";
    let mut layout = place(&folder, &scene, "");
    let xs = |layout: &Value| -> Vec<f64> { positions(layout).iter().map(|at| at.0).collect() };
    assert_eq!(
        xs(&layout),
        [100.0, 150.0, 200.0, 250.0, 300.0, 350.0, 450.0, 500.0]
    );

    layout["placements"].as_array_mut().unwrap().remove(2);
    folder.write("gate.json", layout.to_string());
    let kept = place(
        &folder,
        &scene.replace("x = 400, y = 200", "x = 9, y = 9"),
        "--keep gate.json",
    );
    assert_eq!(placements(&kept).len(), 8);
    assert!(!xs(&kept).contains(&200.0) && xs(&kept).contains(&400.0));
}

#[test]
fn check_fix_and_keep_hold_a_sprite_to_its_line() {
    let folder = Folder::new();
    let mut layout = place(
        &folder,
        RING,
        "--strategy grid --count 12 --offset 15 --side out --snap 1",
    );
    let second = position(&layout["placements"][1]);
    move_to(&mut layout, 0, second);
    move_to(&mut layout, 5, (150.0, 100.0));
    assert_eq!(
        faults_that_fix_mends(&folder, &layout),
        ["along", "overlap"]
    );

    let flags = "--strategy grid --count 12 --offset 15 --side out --snap 1 --keep edited.json";
    let kept = positions(&place(&folder, RING, flags));
    let (least, most) = range(steps_around(CENTER, kept.clone()));
    assert!(kept.len() == 12 && most - least < 3.0, "{least} {most}");
}

#[test]
fn sprites_in_an_area_align_to_a_field_and_wobble_with_every_strategy() {
    let folder = with_boxes();
    for strategy in EVERY_STRATEGY {
        let common = format!("post.png --width 300 --height 300 --count 30 --strategy {strategy}");
        for post in
            placements(&folder.place(&format!("{common} --align invert:radial --pivot bottom")))
        {
            let is_on_the_slope = (5.0..145.0).contains(&distance(position(post), CENTER));
            assert!(
                !is_on_the_slope || misalignment(post, CENTER) < 1.0,
                "{strategy}: {post}"
            );
        }
        let layout = folder.place(&format!("{common} --rotate-step 90 --wobble 10"));
        let turns = placements(&layout)
            .iter()
            .map(|post| number(post, "rotation"));
        let (least, most) = range(turns.map(|turn| (turn + 45.0).rem_euclid(90.0) - 45.0));
        assert!(
            (-10.0..-5.0).contains(&least) && (5.0..=10.0).contains(&most),
            "{strategy}"
        );
    }
}

#[test]
fn options_that_do_not_go_together_are_named() {
    let folder = Folder::new();
    folder.write("scene.toml", RING);
    for (flags, code, words) in [
        (
            "scene.toml --ground ring",
            2,
            "only one of along and ground",
        ),
        (
            "scene.toml --spacing 30 --count 4",
            2,
            "only one of spacing and count",
        ),
        ("scene.toml --align rnig", 2, "did you mean `ring`"),
        ("--spacing 30", 2, "this needs a line"),
        (
            "--count 3 --offset 5",
            0,
            "offset does nothing without along",
        ),
        (
            "--count 3 --surface wall",
            0,
            "surface does nothing without a ground",
        ),
        ("scene.toml --spacing 9", 0, "its sprites need about 20"),
    ] {
        folder
            .run(&format!("place {flags} -o -"))
            .exits(code)
            .says(words);
    }
    folder.write("scene.toml", RING.replace("zone", "obstacle"));
    folder
        .run("place scene.toml -o -")
        .exits(1)
        .says("which is an obstacle");
}
