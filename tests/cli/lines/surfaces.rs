//! `surface`, `behind`, and sprites that tilt with their ground.

use super::*;
use crate::support::positions;

/// A room from (40, 40) to (360, 260).
const CAVE: &str = "
    width = 400
    height = 300
    [[obstacle]]
    name = 'rock'
    rect = [
        { x = 0, y = 0, width = 400, height = 40 },
        { x = 0, y = 260, width = 400, height = 40 },
        { x = 0, y = 0, width = 40, height = 300 },
        { x = 360, y = 0, width = 40, height = 300 },
    ]
    [[layer]]
    ground = 'rock'
";

#[test]
fn sprites_hang_by_their_tops_and_cling_by_their_sides_with_every_strategy() {
    let folder = with_boxes();
    let scene = format!("{CAVE}sprites = 'vine.png'");
    for strategy in EVERY_STRATEGY {
        let flags = format!("--strategy {strategy} --count 6 --min-ratio 1 --surface");
        let hanging = place(&folder, &scene, &format!("{flags} ceiling"));
        assert_eq!(hanging["version"], 2);
        assert!(
            positions(&hanging).iter().all(|at| at.1 == 60.0),
            "{strategy}"
        );
        let clinging = place(&folder, &scene, &format!("{flags} wall --flip x"));
        for vine in placements(&clinging) {
            let x = if vine["flip_x"] == true { 355.0 } else { 45.0 };
            assert_eq!(
                (number(vine, "x"), number(vine, "rotation")),
                (x, 0.0),
                "{strategy}"
            );
        }
    }
}

#[test]
fn packed_and_spacing_work_on_a_floor() {
    let folder = with_boxes();
    let scene = format!("{CAVE}sprites = 'slab.png'");
    for (flags, count, pitch) in [
        ("--strategy packed --fill", 10, 32.0),
        ("--strategy packed --count 4", 4, 80.0),
        ("--spacing 45", 6, 45.0),
    ] {
        let mut slabs = positions(&place(&folder, &scene, flags));
        slabs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (least, most) = range(slabs.windows(2).map(|two| two[1].0 - two[0].0));
        assert_eq!(slabs.len(), count, "{flags}");
        assert!(
            least > pitch - 0.1 && most < pitch + 0.1,
            "{flags}: {least} {most}"
        );
    }
}

#[test]
fn fix_puts_a_sprite_back_on_its_ceiling_or_wall() {
    let folder = with_boxes();
    let scene = format!("{CAVE}sprites = 'vine.png'");
    let flags = "--surface ceiling --surface wall --count 3 --snap 4";
    let mut layout = place(&folder, &scene, flags);
    move_to(&mut layout, 0, (200.0, 72.0));
    move_to(&mut layout, 1, (52.0, 160.0));
    move_to(&mut layout, 2, (45.0, 172.0));
    assert!(faults_that_fix_mends(&folder, &layout).contains(&"ground".into()));
    let fixed = positions(&folder.json("fixed.json"));
    assert_eq!(
        (fixed[0], fixed[1].0, fixed[2].0),
        ((200.0, 60.0), 45.0, 45.0)
    );
}

#[test]
fn behind_lets_a_sprite_reach_past_another_platform() {
    let folder = with_boxes();
    let low = CAVE.replace(
        "height = 40 },\n        { x = 0, y = 260",
        "height = 240 },\n{ x = 0, y = 260",
    );
    let scene = format!("{low}sprites = 'vine.png'\ncount = 5");
    folder.write("scene.toml", &scene);
    folder.run("place scene.toml -o -").exits(1);
    let layout = place(&folder, &scene, "--behind");
    assert!(positions(&layout).iter().all(|at| at.1 == 240.0));
}

#[test]
fn aligned_sprites_tilt_with_a_slope() {
    let scene = "
        width = 400
        height = 300
        [[zone]]
        name = 'hill'
        polygon = [[0, 280], [400, 80], [400, 300], [0, 300]]
        [[layer]]
        sprites = 'slab.png'
        ground = 'hill'
        align = 'hill'
        pivot = 'bottom'
        count = 6";
    for slab in placements(&place(&with_boxes(), scene, "")) {
        let (x, y) = position(slab);
        assert_eq!(number(slab, "rotation"), -26.57);
        assert!((y - (280.0 - x / 2.0)).abs() < 1.0);
    }
}

#[test]
fn aligned_sprites_stand_all_around_a_planet() {
    let scene = "
        width = 300
        height = 300
        [[obstacle]]
        name = 'planet'
        circle = { x = 150, y = 150, radius = 80 }
        [[layer]]
        sprites = 'vine.png'
        ground = 'planet'
        surface = ['floor', 'wall', 'ceiling']
        align = 'planet'
        snap = 0
        count = 16";
    let center = (150.0, 150.0);
    let folder = with_boxes();
    for strategy in EVERY_STRATEGY {
        let layout = place(&folder, scene, &format!("--strategy {strategy}"));
        for tree in placements(&layout) {
            assert!((distance(position(tree), center) - 100.0).abs() < 0.05);
            assert!(misalignment(tree, center) < 0.1, "{tree}");
        }
    }
    let mut layout = folder.json("a.json");
    let (least, most) = range(steps_around(center, positions(&layout)));
    assert!(most - least < 0.3, "{least} {most}");
    let (x, y) = position(&layout["placements"][0]);
    move_to(
        &mut layout,
        0,
        (x + (x - 150.0) / 10.0, y + (y - 150.0) / 10.0),
    );
    assert_eq!(faults_that_fix_mends(&folder, &layout), ["ground"]);
}
