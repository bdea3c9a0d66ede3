//! Other art, sizes and tints for sprites that keep their places.

use serde_json::{Value, json};

use super::{Job, LAYERS, number, of_layer, only_in};
use crate::support::{Folder, STRATEGIES, distance, placements, position, repo};

/// Gives each placement a field of the user's own, which shows what became of it.
fn numbered(job: &Job) -> Value {
    job.edit(|list| {
        for (id, one) in list.iter_mut().enumerate() {
            one["id"] = json!(id);
        }
    })
}

fn heir<'l>(layout: &'l Value, old: &Value) -> Option<&'l Value> {
    placements(layout).iter().find(|one| one["id"] == old["id"])
}

#[test]
fn swapped_sprites_keep_their_places_and_nothing_far_from_them_moves() {
    for strategy in STRATEGIES {
        let scene = format!(
            "[[layer]]\nname = 'big'\nsprites = 'art/rock.png'\nsize = 40\ncount = 5\nrotate = [0, 360]\n\
             [[layer]]\nname = 'small'\nsize = 14\ncoverage = 0.4\nstrategy = '{strategy}'\nmin-ratio = 0.5"
        );
        let job = Job::new(&scene);
        let before = numbered(&job);
        job.revise("--swap rock=art/bush.png").says("swapped 5");
        let after = job.layout();
        let swapped = of_layer(&before, "big");
        for old in &swapped {
            let new = heir(&after, old).unwrap();
            assert!(new["sprite"] == "bush" && new["rotation"] == old["rotation"]);
            assert!(distance(position(new), position(old)) <= 40.0 / 5.0);
        }
        for changed in only_in(&before, &after) {
            let mut near = swapped
                .iter()
                .map(|old| distance(position(old), position(changed)));
            assert!(
                near.any(|apart| apart < 2.5 * 40.0),
                "{strategy}: {changed}"
            );
        }
    }
}

#[test]
fn a_swap_lasts_until_the_scene_lists_the_new_art() {
    let job = Job::new(LAYERS);
    job.revise("--swap rock=art/pebbles.png");
    job.rewrite(&LAYERS.replace("70", "80"));
    job.revise("")
        .says("still stands in for `rock`")
        .says("kept 70, dropped 0, added 10");
    let swapped = job.layout();
    assert!(
        of_layer(&swapped, "rocks")
            .iter()
            .all(|one| one["sprite"] == "pebbles")
    );
    job.rewrite(
        &LAYERS
            .replace("70", "80")
            .replace("rock.png", "pebbles.png"),
    );
    job.revise("");
    assert_eq!(placements(&job.layout()), placements(&swapped));
    assert!(job.layout()["layers"][1]["revisions"].is_null());
}

#[test]
fn two_sprites_change_places_once() {
    let layer = "[[layer]]\nsprites = ['art/rock.png', 'art/bush.png']\nsize = 20\ncount = 20";
    let job = Job::new(layer);
    let before = numbered(&job);
    job.rewrite(&format!(
        "swap = {{ rock = 'bush', bush = 'rock' }}\n{layer}"
    ));
    job.revise("");
    let after = job.layout();
    for old in placements(&before) {
        assert_ne!(heir(&after, old).unwrap()["sprite"], old["sprite"]);
    }
}

#[test]
fn large_motifs_grow_by_a_fifth_on_a_tile_and_hardly_any_is_dropped() {
    let scene = "wrap = true
        [[layer]]
        name = 'peonies'
        sprites = 'fabric/peony.png'
        strategy = 'poisson'
        size = 110
        count = 3
        rotate = [0, 360]
        gap = 3
        [[layer]]
        name = 'stems'
        sprites = ['fabric/daisy.png', 'fabric/tulip.png', 'fabric/blossom.png']
        strategy = 'packed'
        effort = 0.1
        size = 44
        coverage = 0.35
        rotate = [0, 360]
        gap = 3";
    let job = Job {
        folder: Folder::new(),
    };
    job.folder.copy(&repo("examples/fabric/art"), "fabric");
    job.rewrite(scene);
    job.folder.run("place scene.toml").exits(0);
    let before = numbered(&job);
    job.revise("--resize peonies=1.2").says("resized 3");
    let after = job.layout();
    let dropped = placements(&before)
        .iter()
        .filter(|old| heir(&after, old).is_none());
    assert!(dropped.count() * 100 <= 3 * placements(&before).len());
    for old in of_layer(&before, "peonies") {
        let growth = number(&heir(&after, old).unwrap()["scale"]) / number(&old["scale"]);
        assert!((growth - 1.2).abs() < 1e-4);
    }
}

#[test]
fn a_factor_counts_from_the_size_as_placed_and_new_sprites_follow() {
    let job = Job::new(LAYERS);
    let placed = number(&of_layer(&job.layout(), "rocks")[0]["scale"]);
    job.revise("--resize rock=1.5");
    job.revise("--resize rocks=0.5")
        .says("was resized by 1.5 before");
    job.rewrite(&LAYERS.replace("70", "80"));
    job.revise("").says("added 10");
    for rock in of_layer(&job.layout(), "rocks") {
        assert!(
            (number(&rock["scale"]) / placed - 0.5).abs() < 1e-4,
            "{rock}"
        );
    }
}

#[test]
fn resized_sprites_stay_on_their_ground_their_line_and_under_their_hosts() {
    let scene = "
        obstacle = [{ name = 'floor', rect = { x = 0, y = 360, width = 400, height = 40 } }]
        zone = [{ name = 'ring', circle = { x = 200, y = 160, radius = 100 } }]
        layer = [
          { name = 'trees', sprites = 'art/tree.png', size = 30, count = 7, ground = 'floor' },
          { name = 'roses', size = 40, count = 7, along = 'ring', strategy = 'grid' },
          { name = 'leaves', sprites = 'art/tree.png', size = 20, count = 14, tuck = { under = 'roses', share = 0.3 } },
        ]";
    let job = Job::new(scene);
    let report = job.revise("--resize trees=1.25 --resize roses=1.25").json();
    for layer in report["layers"].as_array().unwrap() {
        assert!(number(&layer["dropped"]) <= 1.0, "{layer}");
    }
    assert!(number(&report["layers"][2]["nudged"]) > 10.0);
}

#[test]
fn a_wider_gap_is_settled_and_a_packing_starts_from_its_kept_poses() {
    for strategy in STRATEGIES {
        let scene = format!("[[layer]]\nsize = 24\ncount = 120\nstrategy = '{strategy}'\n");
        let job = Job::new(&scene);
        let before = numbered(&job);
        job.rewrite(&format!("{scene}gap = 4"));
        job.revise("--settle").says("dropped 0, added 0");
        let after = job.layout();
        for old in placements(&before) {
            assert!(distance(position(heir(&after, old).unwrap()), position(old)) <= 2.5 * 24.0);
        }
    }
}

#[test]
fn kept_sprites_take_new_tints_as_if_placed_with_them_but_for_those_tinted_by_hand() {
    let scene = |tints| format!("[[layer]]\nsize = 30\nfill = true\ntint = {tints}");
    let job = Job::new(&scene("['red', 'green', 'white']"));
    job.edit(|list| list[0]["tint"] = json!("#123456"));
    job.rewrite(&scene("['navy', 'green', 'gold']"));
    let run = job.revise("").says("added 0; retinted");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let after = job.layout();
    assert_eq!(placements(&after)[0]["tint"], "#123456");
    assert_eq!(
        placements(&after)[1..],
        placements(&job.folder.place("scene.toml"))[1..]
    );

    job.rewrite(&scene("['navy', 'green', 'gold', 'red']"));
    job.revise("");
    let tinted = job.layout();
    let red = placements(&tinted)
        .iter()
        .filter(|one| one["tint"] == "#ff0000");
    assert!((10..45).contains(&(100 * red.count() / placements(&after).len())));

    job.rewrite(&scene("['black', 'white']\ntint-by = 'linear:0'"));
    job.revise("").says("added 0");
    assert_eq!(
        placements(&job.layout()),
        placements(&job.folder.place("scene.toml"))
    );
}

#[test]
fn a_kept_packing_makes_room_for_a_higher_count() {
    let scene = |count| {
        format!(
            "wrap = true\n[[layer]]\nsize = 36\ncount = {count}\nstrategy = 'packed'\nmin-ratio = 1"
        )
    };
    let job = Job::new(&scene(90));
    job.rewrite(&scene(100));
    job.try_to_revise("").exits(1).says("--settle");
    job.revise("--settle").says("dropped 0, added 10");
}
