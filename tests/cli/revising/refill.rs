//! `--no-refill`, and what a revision says of itself.

use serde_json::json;

use super::{Job, LAYERS, number, of_layer, only_in, road};
use crate::support::{STRATEGIES, placements};

#[test]
fn deleted_sprites_stay_deleted() {
    let dust = "\n[[layer]]\nname = 'dust'\nsize = 10\ncoverage = 0.05";
    for strategy in STRATEGIES {
        for amount in [
            "count = 70",
            "coverage = 0.1",
            "fill = true\ngap-to = { rocks = 14 }\ncollider = 'circle'",
        ] {
            let layers = LAYERS.replace("count = 70", amount);
            let job = Job::new(&format!("{layers}strategy = '{strategy}'{dust}"));
            let edited = job.edit(|list| _ = list.drain(10..30));
            // Each of these runs twice.
            for flags in ["--no-refill", ""] {
                job.revise(flags);
                assert_eq!(
                    placements(&job.layout()),
                    placements(&edited),
                    "{strategy} {amount}"
                );
            }
            assert_eq!(job.layout()["layers"][0]["required"], 14 - 6);
        }
    }
}

#[test]
fn a_higher_count_adds_only_the_difference_and_a_redo_forgets() {
    let job = Job::new(LAYERS);
    job.edit(|list| list.truncate(66));
    job.revise("--no-refill")
        .says("placed 50 of 50 after 20 erased or deleted");
    job.rewrite(&LAYERS.replace("70", "75"));
    job.revise("").says("kept 50, dropped 0, added 5");
    job.revise("--redo rocks").says("placed 75 of 75");
}

#[test]
fn what_is_dropped_stays_gone_but_counts_against_the_threshold() {
    let job = Job::new(LAYERS);
    let before = job.layout();
    job.rewrite(&format!("{}{LAYERS}", road(200)));
    job.try_to_revise("--no-refill").exits(1).says("fell short");
    for flags in ["--no-refill --min-ratio 0.5", "--min-ratio 0.5"] {
        job.revise(flags);
        assert!(only_in(&job.layout(), &before).is_empty());
    }
}

#[test]
fn the_account_adds_up_and_is_marked_in_the_picture() {
    let job = Job::new(LAYERS);
    let before = job.layout();
    job.rewrite(&format!("{}{LAYERS}", road(200)));
    let run = job.try_to_revise("--settle --debug -o a.json -o a.png");
    let report = run.exits(0).says(", nudged ").json();
    let after = job.layout();
    for layer in report["layers"].as_array().unwrap() {
        let name = layer["name"].as_str().unwrap();
        let [kept, nudged, dropped, added] =
            ["kept", "nudged", "dropped", "added"].map(|key| number(&layer[key]));
        let same = of_layer(&after, name)
            .into_iter()
            .filter(|one| placements(&before).contains(one));
        assert_eq!(kept, same.count() as f64);
        assert_eq!(
            kept + nudged + dropped,
            of_layer(&before, name).len() as f64
        );
        assert_eq!(kept + nudged + added, of_layer(&after, name).len() as f64);
    }
    let picture = job.folder.picture("a.png");
    for colour in [[0x20, 0xff, 0x20], [0xff, 0x10, 0x10], [0xff, 0xe0, 0x00]] {
        assert!(
            picture.pixels().any(|pixel| pixel.0[..3] == colour),
            "{colour:?}"
        );
    }
}

#[test]
fn a_heavy_loss_names_its_cause_and_the_option_that_would_prevent_it() {
    for (old, new, message) in [
        (
            "rock.png",
            "bush.png",
            "no longer has `rock`; --swap rock=bush keeps their places",
        ),
        ("gap = 2", "gap = 2\nsnap = 7", "off its snap; --settle"),
        (
            "'rocks'",
            "'stones'",
            "70 sprites were dropped with the layer `rocks`",
        ),
    ] {
        let job = Job::new(LAYERS);
        job.rewrite(&LAYERS.replace(old, new));
        job.try_to_revise("").exits(0).says(message);
    }
}

#[test]
fn a_layer_with_more_than_its_count_says_so() {
    let job = Job::new(LAYERS);
    job.rewrite(&LAYERS.replace("70", "30"));
    job.revise("")
        .says("rocks: has 70, which is 40 more than it asks for");
}

#[test]
fn a_damaged_record_of_revisions_is_named() {
    let job = Job::new(LAYERS);
    let mut layout = job.layout();
    layout["layers"][0]["revisions"] = json!({"resized": {"tree": 0}});
    job.folder.write("a.json", layout.to_string());
    job.try_to_revise("")
        .exits(2)
        .says("record of revisions is damaged");
}
