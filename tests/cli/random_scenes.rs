//! Seeded scenes that mix every option: whatever `place` and `fix` write from them must pass `check`.
//!
//! `BEANS_SCENES=500` tries more than the usual few, and `BEANS_SCENES_TO=FOLDER` keeps them for other tools.

use std::env;

use serde_json::{Value, json};

use crate::handmade::{Dice, positions};
use crate::schema::{fits_scene_schema, fits_schema};
use crate::support::{Folder, repo};

const REGIONS: &str = r#"
[[obstacle]]
name = "pond"
circle = { x = 120, y = 110, radius = 40 }

[[obstacle]]
name = "road"
path = { points = [[0, 250], [200, 200], [420, 260]], width = 14 }

[[obstacle]]
name = "hill"
polygon = [[0, 380], [150, 340], [260, 345], [400, 390], [400, 420], [0, 420]]

[[obstacle]]
name = "ruin"
image = { file = "art/ring.png", x = 300, y = 40 }

[[zone]]
name = "camp"
rect = { x = 180, y = 20, width = 200, height = 170 }
expect = [{ max = 5000 }]

[[zone]]
name = "meadow"
circle = { x = 150, y = 200, radius = 140 }
"#;

/// A key, how often it is given, and the values that it takes.
type Choices = &'static [(&'static str, f64, &'static [&'static str])];

const CANVAS: Choices = &[
    ("width", 1.0, &["400", "451", "512"]),
    ("height", 1.0, &["420", "480"]),
    ("margin", 0.3, &["4", "12.5"]),
    ("wrap", 0.4, &["'x'", "'y'", "'both'"]),
    ("background", 0.3, &["'olive'", "'slope.png'"]),
    ("zoom", 0.2, &["0.5", "2"]),
    ("filter", 0.2, &["'nearest'"]),
    ("dpi", 0.2, &["300"]),
];

const LAYER: Choices = &[
    (
        "strategy",
        1.0,
        &["'random'", "'grid'", "'clustered'", "'poisson'"],
    ),
    ("min-ratio", 1.0, &["0", "0.1"]),
    (
        "sprites",
        0.75,
        &[
            "['art']",
            "['art/tree.png:3', 'art/crescent.png']",
            "['sheets/garden.json']",
            "['art/ring.png']",
        ],
    ),
    ("size", 0.8, &["12", "17.5", "30"]),
    ("gap", 0.5, &["0.5", "2", "7"]),
    ("same-gap", 0.2, &["10", "25"]),
    ("scale", 0.5, &["0.7", "[0.8, 1.2]", "'0.3..1.6'"]),
    ("rotate", 0.5, &["30", "[-15, 15]", "'0..360'"]),
    ("rotate-step", 0.2, &["15", "30"]),
    ("flip", 0.4, &["'x'", "'y'", "'both'"]),
    ("tint", 0.2, &["['tomato', '#88ccff']"]),
    (
        "collider",
        0.7,
        &["'circle'", "'box'", "'capsule'", "'hull'", "'outline'"],
    ),
    ("alpha-threshold", 0.1, &["1", "20"]),
    ("footprint", 0.15, &["0.3"]),
    ("pivot", 0.3, &["'center'", "'bottom'", "'0.2,0.9'"]),
    ("snap", 0.4, &["0", "0.5", "1", "3", "8"]),
    (
        "lattice",
        0.5,
        &["'square'", "'hex'", "'brick'", "'half-drop'"],
    ),
    ("jitter", 0.5, &["0.3", "1"]),
    ("clusters", 0.5, &["1", "4"]),
    ("cluster-radius", 0.3, &["90"]),
    ("mask", 0.2, &["'slope.png'"]),
    ("invert-mask", 0.5, &["true"]),
    (
        "inside",
        0.2,
        &["['meadow']", "['camp', 'meadow']", "['art/bush.png']"],
    ),
    ("avoid", 0.2, &["['camp']", "['art/crescent.png']"]),
    ("ground", 0.12, &["'hill'", "'road'"]),
    ("max-slope", 0.5, &["20", "60"]),
    ("z", 0.3, &["-1", "2"]),
];

const LATER_LAYER: Choices = &[
    (
        "near",
        0.3,
        &[
            "{ to = 'layer0', within = 12 }",
            "{ to = 'pond', within = 50 }",
            "{ to = 'camp', within = 5 }",
        ],
    ),
    (
        "gap-to",
        0.3,
        &["{ layer0 = 1 }", "{ layer0 = 9, pond = 15 }"],
    ),
    ("ignore", 0.3, &["['layer0']", "['road', 'ruin']"]),
];

fn keys(dice: &mut Dice, choices: Choices) -> String {
    let line = |&(key, chance, values): &(&str, f64, &[&str])| {
        dice.chance(chance)
            .then(|| format!("{key} = {}\n", dice.pick(values)))
    };
    choices.iter().filter_map(line).collect()
}

pub fn scene(seed: u64) -> String {
    let dice = &mut Dice::new(seed);
    let mut scene = format!("seed = '{seed}'\n{}{REGIONS}", keys(dice, CANVAS));
    for index in 0..dice.pick(&[1, 2, 3]) {
        let amount = dice.pick(&[
            "count = 8",
            "count = 40",
            "coverage = 0.1",
            "coverage = 0.2",
            "fill = true",
        ]);
        scene += &format!(
            "\n[[layer]]\nname = 'layer{index}'\n{amount}\n{}",
            keys(dice, LAYER)
        );
        scene += &keys(dice, if index > 0 { LATER_LAYER } else { &[] });
    }
    scene
}

/// A folder with all the images that a random scene may name.
pub fn folder_for_scenes() -> Folder {
    let dir = Folder::with_art();
    dir.copy(&repo("fixtures/sheets"), "sheets");
    dir.paint("slope.png", 64, 64, |x, _| {
        [4 * x as u8, 4 * x as u8, 4 * x as u8, 255]
    });
    dir
}

/// The faults of a layout but for thresholds, which a random scene may well miss.
fn faults(dir: &Folder, name: &str) -> Vec<Value> {
    let report = dir.run(&format!("check {name} --report json")).json();
    assert_eq!(report["layouts"][0]["stale_tags"], json!([]));
    report["faults"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|fault| fault["kind"] != "threshold")
        .cloned()
        .collect()
}

#[test]
fn check_passes_all_that_place_and_fix_write() {
    let count = env::var("BEANS_SCENES").map_or(40, |count| count.parse().unwrap());
    let dir = folder_for_scenes();
    let (mut placed, mut dropped) = (0, 0);
    for seed in 0..count {
        let (scene, fixed) = (scene(seed), format!("{seed}-fixed.json"));
        dir.write(&format!("{seed}.toml"), &scene);
        let run = dir.run(&format!("place {seed}.toml --partial -o {seed}.json"));
        assert!(matches!(run.code, Some(0 | 1)), "{}\n{scene}", run.stderr);
        assert_eq!(
            dir.run(&format!("check {seed}.json")).code,
            run.code,
            "{scene}"
        );
        assert_eq!(
            faults(&dir, &format!("{seed}.json")),
            [Value::Null; 0],
            "{scene}"
        );

        let mut layout = dir.json(&format!("{seed}.json"));
        assert!(fits_scene_schema(&scene) && fits_schema(&layout), "{scene}");
        Dice::new(seed).disturb(&mut layout, 5.0);
        dir.write(&format!("{seed}-disturbed.json"), layout.to_string());
        let run = dir.run(&format!(
            "fix {seed}-disturbed.json --drop --partial -o {fixed} --report json"
        ));
        assert_eq!(dir.run(&format!("check {fixed}")).code, run.code, "{scene}");
        assert_eq!(faults(&dir, &fixed), [Value::Null; 0], "{scene}");
        placed += positions(&layout).len();
        dropped += run.json()["dropped"].as_array().unwrap().len();
    }
    if let Ok(folder) = env::var("BEANS_SCENES_TO") {
        dir.copy(&dir.path(""), &folder);
    }
    assert!(
        placed as u64 > 50 * count && dropped * 50 < placed,
        "placed {placed}, dropped {dropped}"
    );
}
