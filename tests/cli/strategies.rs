//! What each strategy's layouts look like, in numbers.

use std::collections::BTreeSet;

use crate::support::{Folder, STRATEGIES, closest_pair, distance, placements, positions};

const CIRCLE_AREA: f64 = std::f64::consts::PI * 25.0;

/// The variance over the mean of the counts in 8 x 8 squares of the default canvas: 1 for pure chance.
fn dispersion(points: &[(f64, f64)]) -> f64 {
    let mut counts = [0.0; 64];
    points
        .iter()
        .for_each(|(x, y)| counts[(y / 128.0) as usize * 8 + (x / 128.0) as usize] += 1.0);
    let mean = points.len() as f64 / 64.0;
    counts
        .iter()
        .map(|count| (count - mean) * (count - mean))
        .sum::<f64>()
        / 63.0
        / mean
}

/// The sizes of the groups in which each point is within `link` of another.
fn groups(mut points: Vec<(f64, f64)>, link: f64) -> Vec<usize> {
    let mut sizes = Vec::new();
    while let Some(first) = points.pop() {
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&member) = group.get(done) {
            group.extend(points.extract_if(.., |&mut point| distance(point, member) < link));
            done += 1;
        }
        sizes.push(group.len());
    }
    sizes
}

/// Places circles 10 px across, and gives how many were asked for and the share of the canvas that
/// those in the file cover.
fn requested_and_covered(folder: &Folder, arguments: &str) -> (usize, f64) {
    let layout = folder.place(arguments);
    let points = positions(&layout);
    assert!(closest_pair(&points) >= 10.0 - 1e-6);
    let [width, height] = ["width", "height"].map(|side| layout["canvas"][side].as_f64().unwrap());
    let requested = layout["layers"][0]["requested"].as_u64().unwrap();
    (
        requested as usize,
        points.len() as f64 * CIRCLE_AREA / (width * height),
    )
}

fn coverage(folder: &Folder, arguments: &str) -> f64 {
    requested_and_covered(folder, arguments).1
}

#[test]
fn the_default_run_writes_both_files_and_the_same_bytes_twice() {
    let folder = Folder::new();
    let run = || {
        folder
            .run("place --strategy clustered --count 500")
            .exits(0)
            .says("placed 500 of 500");
        ["beans.png", "beans.json"].map(|name| std::fs::read(folder.path(name)).unwrap())
    };
    assert_eq!(run(), run());
}

#[test]
fn clustered_makes_separate_groves_and_random_makes_none() {
    let folder = Folder::new();
    for seed in 0..10 {
        let points = |strategy| {
            positions(&folder.place(&format!("--strategy {strategy} --count 500 --seed {seed}")))
        };
        assert!(
            dispersion(&points("clustered")) >= 3.0 && dispersion(&points("random")) < 1.5,
            "seed {seed}"
        );
        let groves: Vec<_> = groups(points("clustered"), 36.0)
            .into_iter()
            .filter(|&size| size >= 12)
            .collect();
        assert!(
            groves.len() >= 4 && groves.iter().all(|&size| size < 300),
            "seed {seed}: {groves:?}"
        );
    }
}

#[test]
fn a_cluster_radius_is_a_hard_bound() {
    let points = positions(
        &Folder::new().place("--strategy clustered --clusters 1 --cluster-radius 100 --fill"),
    );
    assert!(
        points.len() > 50
            && points
                .iter()
                .all(|&a| points.iter().all(|&b| distance(a, b) <= 200.0))
    );
}

#[test]
fn random_has_no_drift_towards_the_border() {
    let points =
        positions(&Folder::new().place("--count 40000 --size 1 --width 2000 --height 2000"));
    let is_outer = |&&(x, y): &&(f64, f64)| x.min(y) < 100.0 || x.max(y) > 1900.0;
    assert!((points.iter().filter(is_outer).count() as f64 / 40_000.0 - 0.19).abs() < 0.007);
}

#[test]
fn raising_a_random_count_moves_no_earlier_bean() {
    let folder = Folder::new();
    let most = folder.place("--count 1750");
    for count in [1, 500, 1700] {
        assert_eq!(
            placements(&folder.place(&format!("--count {count}"))),
            &placements(&most)[..count]
        );
    }
}

#[test]
fn dense_counts_are_placed_in_full() {
    let folder = Folder::new();
    for (strategy, asked) in [
        ("random", 0.52),
        ("clustered", 0.5),
        ("poisson", 0.5),
        ("poisson", 0.66),
    ] {
        let (requested, covered) = requested_and_covered(
            &folder,
            &format!(
                "--strategy {strategy} --coverage {asked} --size 10 --width 1000 --height 1000"
            ),
        );
        assert_eq!(requested, (asked * 1e6 / CIRCLE_AREA).round() as usize);
        // Less than one circle is missing.
        assert!(
            (covered - asked).abs() < CIRCLE_AREA / 1e6,
            "{strategy}: {covered}"
        );
    }
}

#[test]
fn a_random_fill_saturates_where_theory_says() {
    let covered = coverage(
        &Folder::new(),
        "--fill --size 10 --width 4000 --height 4000",
    );
    assert!((0.544..=0.549).contains(&covered), "{covered}");
}

#[test]
fn a_fill_of_circles_leaves_no_room_for_another() {
    for strategy in ["random", "clustered", "poisson"] {
        let points = positions(&Folder::new().place(&format!(
            "--strategy {strategy} --fill --width 200 --height 200"
        )));
        let mut spots = (40..=760)
            .flat_map(|x| (40..=760).map(move |y| (f64::from(x) / 4.0, f64::from(y) / 4.0)));
        assert!(
            spots.all(|spot| points.iter().any(|&point| distance(point, spot) < 20.0)),
            "{strategy}"
        );
    }
}

#[test]
fn poisson_spreads_its_exact_count_with_no_close_pair_and_no_hole() {
    let spacing = (2.0 * 1024.0 * 1024.0 / 3f64.sqrt() / 2000.0).sqrt();
    for seed in 0..5 {
        let points = positions(&Folder::new().place(&format!(
            "--strategy poisson --size 4 --count 2000 --seed {seed}"
        )));
        assert!(points.len() == 2000 && closest_pair(&points) >= 0.70 * spacing);
        let mut spots = (0..=128)
            .flat_map(|x| (0..=128).map(move |y| (f64::from(x) * 8.0, f64::from(y) * 8.0)));
        // No point of the canvas is more than 5.7 pixels from a spot.
        assert!(spots.all(|spot| {
            points
                .iter()
                .any(|&point| distance(point, spot) <= 1.5 * spacing - 5.7)
        }));
    }
}

#[test]
fn a_poisson_fill_packs_tightly() {
    let covered = coverage(
        &Folder::new(),
        "--strategy poisson --fill --size 10 --width 2000 --height 2000",
    );
    assert!(covered >= 0.68, "{covered}");
}

#[test]
fn a_full_grid_lets_the_threshold_decide() {
    let folder = Folder::new();
    let grid = "--strategy grid --width 100 --height 100 --size 10 --count";
    for count in [100, 112] {
        assert_eq!(
            placements(&folder.place(&format!("{grid} {count}"))).len(),
            100
        );
    }
    folder
        .run(&format!("place {grid} 113"))
        .exits(1)
        .says("placed 100, required 101, requested 113");
}

#[test]
fn a_grid_is_centred_and_balances_its_last_row() {
    let points =
        positions(&Folder::new().place("--strategy grid --count 8 --width 300 --height 300"));
    let rows = [50.0, 150.0]
        .map(|y| [50.0, 150.0, 250.0].map(|x| (x, y)))
        .concat();
    assert_eq!(
        points,
        [rows, vec![(100.0, 250.0), (200.0, 250.0)]].concat()
    );
}

#[test]
fn staggered_lattices_shift_every_second_row_and_jitter_keeps_the_count() {
    let folder = Folder::new();
    let columns = |options: &str| {
        let points = positions(&folder.place(&format!(
            "--strategy grid --count 400 --min-ratio 1 {options}"
        )));
        points
            .iter()
            .map(|(x, _)| x.to_bits())
            .collect::<BTreeSet<_>>()
            .len()
    };
    assert_eq!((columns(""), columns("--lattice brick")), (20, 40));
    assert!(columns("--jitter 1") > 380);
    assert!(coverage(&folder, "--strategy grid --lattice hex --fill --size 10") > 0.88);
}

#[test]
fn positions_snap_and_keep_the_margin_and_gap() {
    for strategy in STRATEGIES {
        let points = positions(&Folder::new().place(&format!(
            "--strategy {strategy} --fill --snap 8 --margin 50 --gap 7"
        )));
        let is_allowed = |value: f64| value % 8.0 == 0.0 && (60.0..=964.0).contains(&value);
        assert!(
            points.iter().all(|&(x, y)| is_allowed(x) && is_allowed(y)),
            "{strategy}"
        );
        assert!(
            points.len() > 600 && closest_pair(&points) >= 27.0,
            "{strategy}"
        );
    }
}

#[test]
fn a_sparse_layer_needs_few_pair_tests() {
    let report = Folder::new()
        .run("place --count 1000 --width 2048 --height 2048 -o a.json --report json")
        .json();
    let stats = &report["layers"][0]["stats"];
    assert_eq!(stats["cell_size"], 60.0);
    assert!((1..9990).contains(&stats["pair_tests"].as_u64().unwrap()));
}

#[test]
fn a_fill_of_specks_is_bounded_by_its_snap() {
    assert_eq!(
        positions(
            &Folder::new().place("--fill --scale 0.001..1 --snap 256 --width 2000 --height 2000")
        )
        .len(),
        49
    );
}

#[test]
fn the_smallest_specks_on_the_largest_canvas_fill_the_few_steps_of_their_snap() {
    let specks = "--fill --size 0.01 --scale 0.021 --snap 200000 --width 1000000 --height 1000000";
    for strategy in ["random", "clustered", "poisson"] {
        assert_eq!(
            positions(&Folder::new().place(&format!("{specks} --strategy {strategy}"))).len(),
            16,
            "{strategy}"
        );
    }
}
