//! Which layers and which parts are placed anew: `seed`, `--redo` and `--only`.

use serde_json::json;

use super::{Job, LAYERS, number, of_layer, only_in, road};
use crate::support::{STRATEGIES, placements};

#[test]
fn a_layers_seed_rerolls_it_and_no_earlier_one() {
    let job = Job::new(LAYERS);
    let before = job.layout();
    job.rewrite(&format!("{LAYERS}seed = 2"));
    let after = job.folder.place("scene.toml");
    assert_eq!(of_layer(&after, "trees"), of_layer(&before, "trees"));
    assert_eq!(only_in(&after, &before).len(), 70);
    // The flag is the scene's seed, with which the layer's is mixed.
    let other = job.folder.place("scene.toml --seed 5");
    assert_eq!(only_in(&other, &after).len(), 86);
    job.revise("").says("--redo rocks");
    assert_eq!(placements(&job.layout()), placements(&before));
}

#[test]
fn a_layer_is_redone_around_all_that_is_kept_and_its_pins() {
    for strategy in ["random", "clustered", "poisson", "packed"] {
        let job =
            Job::new(&LAYERS.replace("count = 16", &format!("count = 6\nstrategy = '{strategy}'")));
        let before = job.edit(|list| list[0]["pinned"] = json!(true));
        let report = job.revise("--redo trees").json();
        let after = job.layout();
        assert_eq!(of_layer(&after, "rocks"), of_layer(&before, "rocks"));
        assert_eq!(placements(&after)[0], placements(&before)[0]);
        assert_eq!(only_in(&after, &before).len(), 5, "{strategy}");
        assert_eq!(report["layers"][0]["dropped"], 5);
        job.revise("--redo trees").says("give it another seed");
    }
}

#[test]
fn only_a_zone_is_redone_or_gains() {
    let zone = "[[zone]]\nname = 'west'\nrect = { x = 0, y = 0, width = 150, height = 400 }\n";
    for strategy in STRATEGIES {
        let scene = format!("{zone}{LAYERS}strategy = '{strategy}'");
        let job = Job::new(&scene);
        let before = job.layout();
        job.rewrite(&scene.replace("count = 70", "count = 80"));
        job.revise("--redo rocks --only west");
        let after = job.layout();
        let added = only_in(&after, &before);
        let dropped = only_in(&before, &after);
        assert_eq!(added.len(), dropped.len() + 10, "{strategy}");
        for one in added.iter().chain(&dropped) {
            assert!(
                one["layer"] == "rocks" && number(&one["x"]) <= 150.0,
                "{one}"
            );
        }
    }
}

#[test]
fn a_moved_road_is_regrown_and_cleared_and_nothing_else_changes() {
    for strategy in STRATEGIES {
        for (top, amount) in [("", "count = 70"), ("wrap = true\n", "coverage = 0.1")] {
            let layers = LAYERS.replace("count = 70", amount);
            let scene = |y| format!("{top}{}{layers}strategy = '{strategy}'", road(y));
            let job = Job::new(&scene(100));
            let before = job.layout();
            job.rewrite(&scene(300));
            job.revise("--only freed");
            let after = job.layout();
            let added = only_in(&after, &before);
            assert!(
                added
                    .iter()
                    .any(|one| (number(&one["y"]) - 100.0).abs() < 20.0)
            );
            for (changed, y) in [(added, 100.0), (only_in(&before, &after), 300.0)] {
                assert!(changed.len() >= 5, "{strategy} {amount}");
                for one in changed {
                    assert!((number(&one["y"]) - y).abs() < 48.0, "{strategy}: {one}");
                }
            }
        }
    }
}

#[test]
fn a_fence_follows_its_road_and_a_wider_canvas_is_freed() {
    let fence = "[[layer]]\nname = 'posts'\nalong = 'road'\noffset = 30\nspacing = 25\nsize = 8\n";
    let job = Job::new(&format!("{}{fence}", road(100)));
    let count = placements(&job.layout()).len();
    job.rewrite(&format!("{}{fence}", road(300)));
    job.revise("--only freed");
    let after = job.layout();
    assert_eq!(placements(&after).len(), count);
    assert!(
        placements(&after)
            .iter()
            .all(|one| number(&one["y"]) > 260.0)
    );

    let job = Job::new("[[layer]]\nsize = 20\ncoverage = 0.3");
    let before = job.layout();
    job.revise("--width 500 --only freed");
    let after = job.layout();
    let added = only_in(&after, &before);
    assert!(added.len() > 30 && added.iter().all(|one| number(&one["x"]) > 385.0));
}

#[test]
fn what_cannot_be_revised_is_refused_by_name() {
    let job = Job::new(LAYERS);
    for flag in [
        "--redo rocks",
        "--only freed",
        "--no-refill",
        "--settle",
        "--swap rock=tree",
        "--resize rock=2",
        "--trust-pins",
    ] {
        let run = job.folder.run(&format!("place scene.toml {flag}"));
        run.exits(2).says("name one with --keep");
    }
    for (flags, message) in [
        ("--redo rock", "did you mean `rocks`"),
        ("--only west", "unknown region `west`"),
        ("--swap rok=tree", "did you mean `rock`"),
        ("--swap rock=tre", "did you mean `tree`"),
        ("--swap rock=art/none.png", "none.png"),
        ("--swap rock=art/", "6 sprites; name one"),
        ("--swap rock", "as in daisy=poppy"),
        ("--resize bush=2", "unknown sprite or layer `bush`"),
        ("--resize rock=0", "0.01"),
        ("--resize rock=2 --resize rock=3", "given twice"),
    ] {
        job.try_to_revise(flags).exits(2).says(message);
    }
    job.revise("--only freed").says("--only added nothing");
}
