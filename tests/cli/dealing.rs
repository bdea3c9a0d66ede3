//! `--patches` and `--mix`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::fields::every_strategy;
use crate::support::{Folder, STRATEGIES, distance, placements, position};

const SHAPES: &str = "art/bush.png art/rock.png art/tree.png art/crescent.png";
const CROWD: &str = "--width 400 --height 400 --size 16 --count 240 --min-ratio 1";

/// Each placement, with the one that is nearest to it.
fn nearest_pairs(layout: &Value) -> Vec<(&Value, &Value)> {
    let all = placements(layout);
    let points: Vec<_> = all.iter().map(position).collect();
    let pairs = points.iter().enumerate().map(|(own, &point)| {
        let others = (0..all.len()).filter(|&other| other != own);
        let others = others.map(|other| (distance(point, points[other]), other));
        let (_, nearest) = others.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        (&all[own], &all[nearest])
    });
    pairs.collect()
}

/// The fraction of the placements that have the same `key` as their nearest neighbour.
fn alike(layout: &Value, key: &str) -> f64 {
    let pairs = nearest_pairs(layout);
    let same = pairs.iter().filter(|(a, b)| a[key] == b[key]);
    same.count() as f64 / pairs.len() as f64
}

fn counts(layout: &Value, key: &str) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for placement in placements(layout) {
        *counts.entry(placement[key].to_string()).or_default() += 1;
    }
    counts
}

/// A layout that passes `check`.
#[track_caller]
fn checked(folder: &Folder, flags: &str) -> Value {
    folder.run(&format!("place {flags} -o a.json")).exits(0);
    folder.run("check a.json").exits(0);
    folder.json("a.json")
}

/// Patches double the nearest neighbours of one kind, and mixing leaves under 5%.
#[track_caller]
fn assert_gathers_and_mixes(folder: &Folder, flags: &str, key: &str) -> [Value; 3] {
    let layouts = ["", "--patches 130", "--mix"];
    let layouts = layouts.map(|option| checked(folder, &format!("{flags} {option}")));
    let [plain, gathered, mixed] = layouts.each_ref().map(|layout| alike(layout, key));
    assert!(gathered >= 2.0 * plain, "{flags}: {plain}, {gathered}");
    assert!(mixed < 0.05, "{flags}: {mixed}");
    layouts
}

#[test]
fn kinds_gather_and_mix_with_every_strategy_and_keep_their_quotas() {
    let folder = Folder::with_art();
    for strategy in every_strategy() {
        let flags = format!("{SHAPES} {CROWD} --strategy {strategy}");
        for layout in assert_gathers_and_mixes(&folder, &flags, "sprite") {
            assert!(counts(&layout, "sprite").values().eq(&[60; 4]), "{flags}");
        }
    }
}

#[test]
fn a_fill_gathers_and_mixes() {
    let folder = Folder::with_art();
    let fill = "--width 300 --height 300 --size 22 --fill --collider circle";
    for strategy in ["random", "poisson"] {
        let flags = format!("{SHAPES} {fill} --strategy {strategy}");
        assert_gathers_and_mixes(&folder, &flags, "sprite");
    }
}

#[test]
fn kinds_gather_and_mix_on_a_ground() {
    let folder = Folder::with_art();
    let ground = "--width 4000 --height 90 --ground field:linear:90 --size 12 --count 160";
    let art = "art/bush.png art/rock.png art/tree.png art/pebbles.png";
    for strategy in STRATEGIES {
        let flags = format!("{art} {ground} --strategy {strategy}");
        assert_gathers_and_mixes(&folder, &flags, "sprite");
    }
}

#[test]
fn the_tints_of_one_sprite_gather_and_mix_where_they_stand() {
    let tints = "--tint red --tint lime --tint blue --tint gold";
    let flags = format!("{CROWD} {tints} --wrap");
    let [plain, gathered, mixed] = assert_gathers_and_mixes(&Folder::new(), &flags, "tint");
    for layout in [gathered, mixed] {
        assert_eq!(counts(&layout, "tint"), counts(&plain, "tint"));
        assert_eq!(counts(&layout, "x"), counts(&plain, "x"));
    }
}

#[test]
fn turns_mix_among_kinds_that_gather() {
    let folder = Folder::with_art();
    let flags = format!("{SHAPES} {CROWD} --strategy poisson --rotate-step 90");
    let layout = checked(&folder, &format!("{flags} --patches 130 --mix"));
    assert!(alike(&layout, "sprite") > 0.6);
    assert!(alike(&layout, "rotation") < 0.05);
}

#[test]
fn kept_sprites_stay_and_new_ones_differ_from_them() {
    let folder = Folder::with_art();
    let flags = format!("{SHAPES} --width 400 --height 400 --size 12 --mix");
    let first = checked(&folder, &format!("{flags} --count 100"));
    let more = folder.place(&format!("{flags} --count 240 --keep a.json"));
    assert_eq!(placements(&more)[..100], *placements(&first));
    assert!(counts(&more, "sprite").values().eq(&[60; 4]));
    assert!(alike(&more, "sprite") < 0.05);
}

#[test]
fn with_nothing_to_deal_they_say_so() {
    let folder = Folder::with_art();
    let run = folder.run("place art/rock.png --count 3 --patches 90 --mix -o a.json");
    let run = run.exits(0).says("patches does nothing");
    run.says("mix does nothing");
}

#[test]
fn an_even_crowd_of_unlike_shapes_gathers() {
    let folder = Folder::with_art();
    let crowd = "--width 400 --height 400 --size 26 --count 160 --rotate 0..360 --min-ratio 1";
    let flags = format!("{SHAPES} {crowd} --strategy poisson --patches 130");
    assert!(alike(&checked(&folder, &flags), "sprite") > 0.5);
}

#[test]
fn kinds_gather_and_mix_along_a_line_and_under_hosts() {
    let folder = Folder::with_art();
    let art = "sprites = ['art/bush.png', 'art/rock.png', 'art/tree.png', 'art/pebbles.png']";
    let ring = "[[zone]]\nname = 'ring'\ncircle = { x = 512, y = 512, radius = 480 }";
    let hosts = "[[layer]]\nname = 'hosts'\ncount = 4\nsize = 260\ngap = 40";
    for (before, rule) in [
        (ring, "along = 'ring'\nalign = 'ring'"),
        (hosts, "tuck = { under = 'hosts', share = 0.3 }"),
    ] {
        for (option, range) in [("patches = 200", 0.6..1.0), ("mix = true", 0.0..0.05)] {
            let layer = format!("[[layer]]\n{art}\nsize = 12\ncount = 120\n{rule}\n{option}");
            folder.write("scene.toml", format!("{before}\n{layer}"));
            let alike = alike(&checked(&folder, "scene.toml"), "sprite");
            assert!(range.contains(&alike), "{rule}, {option}: {alike}");
        }
    }
}
