//! The promises of a release: its scenes keep their layouts, and its layouts keep opening. Never rewrite these
//! files or checksums; add new ones.

use serde_json::Value;

use crate::support::{Folder, placements, repo};

const SCENES: [&str; 12] = [
    "random",
    "grid",
    "clustered",
    "poisson",
    "regions",
    "grey-fill",
    "brick",
    "half-drop",
    "cluster-radius",
    "kept",
    "many-quotas",
    "packed",
];
const THREADS: [&str; 3] = ["1", "2", "5"];

fn fixtures() -> Folder {
    let folder = Folder::new();
    folder.copy(&repo("fixtures"), ".");
    folder
}

fn placed_on(threads: &str, folder: &Folder, arguments: &str) -> Value {
    let mut command = folder.command();
    command
        .env("RAYON_NUM_THREADS", threads)
        .arg("place")
        .args(arguments.split(' '))
        .args(["-o", "golden/new.json"]);
    command.assert().success();
    folder.json("golden/new.json")
}

/// A later release may add members, but must keep all that were saved.
fn holds(new: &Value, saved: &Value) -> bool {
    match (new, saved) {
        (Value::Object(new), Value::Object(saved)) => saved.iter().all(|(key, saved)| {
            key == "version" || new.get(key).is_some_and(|new| holds(new, saved))
        }),
        (Value::Array(new), Value::Array(saved)) => {
            new.len() == saved.len() && new.iter().zip(saved).all(|(new, saved)| holds(new, saved))
        }
        _ => new == saved,
    }
}

#[test]
fn saved_scenes_give_their_saved_layouts_on_any_number_of_threads() {
    let folder = fixtures();
    for (name, threads) in SCENES
        .iter()
        .flat_map(|name| THREADS.map(|threads| (name, threads)))
    {
        let layout = placed_on(threads, &folder, &format!("golden/{name}.toml"));
        assert!(
            holds(&layout, &folder.json(&format!("golden/{name}.json"))),
            "{name} on {threads} threads"
        );
    }
}

#[test]
fn saved_layouts_open_whole_and_pass() {
    let folder = fixtures();
    for saved in SCENES
        .map(|name| format!("golden/{name}.json"))
        .iter()
        .chain(&["layouts/every-field.json".into()])
    {
        let again = saved.replace(".json", "-again.json");
        folder.run(&format!("check {saved}")).exits(0);
        folder.run(&format!("render {saved} -o {again}")).exits(0);
        assert!(holds(&folder.json(&again), &folder.json(saved)), "{saved}");
    }
}

#[test]
fn a_saved_crowd_is_fixed_as_it_was() {
    let folder = fixtures();
    for name in ["crowd", "crush"] {
        folder.run(&format!(
            "fix golden/{name}.json --drop --partial -o golden/new.json"
        ));
        let saved = folder.json(&format!("golden/{name}-fixed.json"));
        assert!(holds(&folder.json("golden/new.json"), &saved), "{name}");
    }
}

/// These are large enough for every step that is shared between threads, and too large to keep whole.
#[test]
fn large_layouts_keep_their_checksums_on_any_number_of_threads() {
    let cases: [(&str, u64); 6] = [
        ("--size 6 --count 19000", 0x05d6_923c_05e3_6610),
        ("--size 8 --fill --wrap", 0x30ec_dd1b_e769_10e4),
        (
            "--strategy clustered --size 6 --count 15000",
            0x9b6c_56b6_0d89_65f4,
        ),
        ("--strategy poisson --size 4 --fill", 0x78f7_3d6c_0236_4b3d),
        (
            "--strategy poisson --size 12 --coverage 0.58",
            0xc2f3_5fce_d2fe_195d,
        ),
        (
            "sprites --size 24 --rotate 0..360 --fill --width 600 --height 600",
            0xccda_d0c3_737e_0265,
        ),
    ];
    let folder = fixtures();
    let checksum = |layout: Value| {
        let members = ["sprite", "x", "y", "rotation", "scale", "tint"];
        let texts = placements(&layout)
            .iter()
            .flat_map(|one| members.map(|member| one[member].to_string()));
        // FNV-1a.
        texts
            .flat_map(String::into_bytes)
            .fold(0xcbf2_9ce4_8422_2325, |sum: u64, byte| {
                (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            })
    };
    for threads in THREADS {
        assert_eq!(
            cases.map(|(flags, _)| (flags, checksum(placed_on(threads, &folder, flags)))),
            cases,
            "{threads}"
        );
    }
}
