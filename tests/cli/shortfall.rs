//! Falling short, and what is said about it.

use crate::support::{Folder, STRATEGIES, placements};

#[test]
fn a_hopeless_count_ends_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("beans.json", "earlier");
    for strategy in STRATEGIES {
        let run = folder.run(&format!(
            "place --count 10000000 --width 100 --height 100 --strategy {strategy} --report json"
        ));
        let report = run
            .exits(1)
            .says("required 9000000, requested 10000000")
            .says("try --count")
            .json();
        assert!(
            report["ok"] == false
                && report["layers"][0]["stats"]["candidates"].as_u64().unwrap() < 1_000_000
        );
    }
    assert!(folder.text("beans.json") == "earlier" && !folder.path("beans.png").exists());
}

#[test]
fn partial_writes_the_layout_and_still_fails() {
    let folder = Folder::new();
    folder
        .run("place --count 113 --strategy grid --size 10 --width 100 --height 100 --partial -q")
        .exits(1);
    assert_eq!(placements(&folder.json("beans.json")).len(), 100);
}

#[test]
fn the_suggested_count_passes_and_a_tenth_more_does_not() {
    let folder = Folder::with_art();
    for strategy in STRATEGIES {
        for sprites in ["", "art/tree.png art/rock.png:4 --scale 0.6..1.2"] {
            let run = |count: u64| {
                folder.run(&format!("place {sprites} --strategy {strategy} --width 400 --height 400 --count {count} -o a.json --report json"))
            };
            let suggested = run(5000).exits(1).json()["layers"][0]["suggested_count"]
                .as_u64()
                .unwrap();
            run(suggested).exits(0);
            run(suggested + suggested / 10 + 1).exits(1);
        }
    }
}

#[test]
fn a_sprite_that_cannot_fit_is_named() {
    let folder = Folder::with_art();
    for strategy in STRATEGIES {
        let run = folder.run(&format!(
            "place art/tree.png --count 3 --width 20 --height 20 --strategy {strategy}"
        ));
        run.exits(1).says("tree (0 of 3)").says("no count passes");
    }
}

#[test]
fn the_fit_estimate_warns_without_deciding() {
    let folder = Folder::new();
    folder
        .run("place --coverage 0.5")
        .exits(0)
        .says("warning: layer `scatter` asks for 1669");
    assert_eq!(folder.run("place --coverage 0.5 -q").exits(0).stderr, "");
}

#[test]
fn nothing_asked_is_nothing_missed() {
    for amount in [
        "--count 0",
        "--coverage 0",
        "--count 5 --size 5000 --min-ratio 0",
    ] {
        assert!(placements(&Folder::new().place(amount)).is_empty());
    }
}

#[test]
fn packed_is_advised_where_it_fits_the_count() {
    let folder = Folder::with_art();
    let canvas = "--width 200 --height 200 --min-ratio 1";
    for (sprites, fitting, too_many) in [
        ("--size 20", 92, 112),
        ("art/tree.png --size 24 --rotate 0..360", 88, 130),
    ] {
        let line = |count| format!("place {sprites} {canvas} --count {count}");
        let advised = folder.run(&line(fitting));
        advised.exits(1).says("--strategy packed");
        let packed = folder.run(&format!("{} --strategy packed", line(fitting)));
        packed.exits(0);
        assert!(!folder.run(&line(too_many)).stderr.contains("packed"));
    }
}

#[test]
fn poisson_meets_a_count_that_random_does_where_most_scales_are_not_wanted() {
    let folder = Folder::with_art();
    let line = "art --size 24 --width 150 --height 150 --scale 0.3..3 --count 20 --seed 3";
    for strategy in ["random", "poisson"] {
        let layout = folder.place(&format!("{line} --strategy {strategy}"));
        assert!(placements(&layout).len() >= 18);
    }
}
