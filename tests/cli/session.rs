//! Runs that reuse earlier work, against fresh ones.

use std::collections::BTreeSet;

use beans::{Cancel, Error, Event, Options, Outcome, Scene, Session};
use serde_json::{Value, json};

use crate::random_scenes::{folder_for_scenes, scene};
use crate::support::Folder;

const SCENE: &str = r#"
width = 400
height = 300
output = "a.png"

[[obstacle]]
name = "pond"
circle = { x = 80, y = 80, radius = 30 }

[[zone]]
name = "east"
rect = { x = 300, y = 0, width = 100, height = 300 }

[[zone]]
name = "west"
rect = { x = 0, y = 0, width = 100, height = 300 }

[[layer]]
name = "first"
sprites = "art/tree.png"
size = 30
count = 12
density = "distance:east:300"

[[layer]]
name = "second"
size = 12
count = 30
align = "east"

[[layer]]
name = "third"
strategy = "packed"
size = 9
count = 40
"#;

fn told(outcome: &Outcome) -> Value {
    let mut report = json!(outcome.report);
    for layer in report["layers"].as_array_mut().unwrap() {
        layer["stats"].take();
    }
    report
}

/// Holds the session's run against a fresh one. Gives the layers that it had to place.
fn rerun(session: &Session, dir: &Folder, text: &str) -> Vec<String> {
    dir.write("scene.toml", text);
    let path = dir.path("scene.toml");
    let mut placed = BTreeSet::new();
    let note = |event: Event| {
        if let Event::Progress { layer, .. } = event {
            placed.insert(layer.to_string());
        }
    };
    let scene = session.open(&path, &Options::new()).unwrap();
    let reused = session.place_until(&scene, &Cancel::new(), note).unwrap();
    let fresh = Scene::open(&path, &Options::new()).unwrap();
    let fresh = fresh.place().unwrap();
    assert!(reused.layout == fresh.layout, "{text}");
    assert_eq!(told(&reused), told(&fresh), "{text}");
    placed.into_iter().collect()
}

#[test]
fn only_the_layers_from_the_first_changed_one_are_placed_again() {
    let dir = Folder::with_art();
    let session = Session::new();
    let all = ["first", "second", "third"];
    for (old, new, unchanged) in [
        ("count = 40", "count = 41", 2),
        ("count = 40", "count = 40\ngap = 3", 2),
        (
            "count = 40",
            "count = 40\n[[pin]]\nlayer = 'second'\nx = 200\ny = 99",
            3,
        ),
        ("width = 400", "width = 400\nbackground = 'red'", 3),
        ("align = \"east\"", "align = \"west\"", 1),
        ("size = 12", "size = 13", 1),
        ("distance:east", "distance:west", 0),
        ("x = 300", "x = 250", 0),
        ("radius = 30", "radius = 31", 0),
        ("width = 400", "width = 400\nseed = 1", 0),
    ] {
        rerun(&session, &dir, SCENE);
        let placed = rerun(&session, &dir, &SCENE.replace(old, new));
        assert_eq!(placed, all[unchanged..], "{new}");
    }
}

#[test]
fn groups_routes_and_kept_layouts_come_out_as_in_a_fresh_run() {
    let dir = Folder::with_art();
    dir.write("scene.toml", SCENE);
    dir.run("place scene.toml -o kept.json").exits(0);
    let route = "[[route]]\nname = 'way'\nthrough = [[10, 200], 'second']\nwidth = 12\n";
    let group = "near = { to = 'first', within = 9, each = 2 }";
    let session = Session::new();
    for text in [
        format!("{SCENE}{route}"),
        SCENE.replace("count = 30\nalign = \"east\"", group),
        format!("keep = 'kept.json'\n{SCENE}"),
        format!("keep = 'kept.json'\nsettle = true\n{SCENE}"),
        format!("keep = 'kept.json'\nredo = 'first'\n{SCENE}"),
    ] {
        for (old, new) in [
            ("count = 40", "count = 60"),
            ("count = 40", "count = 40\ngap = 9"),
            ("size = 12", "size = 16"),
            ("count = 12", "count = 14"),
        ] {
            rerun(&session, &dir, &text);
            rerun(&session, &dir, &text.replace(old, new));
        }
    }
}

#[test]
fn a_layer_added_to_a_random_scene_lands_as_in_a_fresh_run() {
    let dir = folder_for_scenes();
    let session = Session::new();
    let strategies = ["random", "grid", "clustered", "poisson", "packed"];
    for (seed, strategy) in (0..10).zip(strategies.into_iter().cycle()) {
        let text = scene(seed);
        rerun(&session, &dir, &text);
        let more =
            format!("[[layer]]\nname = 'new'\nstrategy = '{strategy}'\nsize = 6\ncount = 20");
        let placed = rerun(&session, &dir, &format!("{text}\n{more}"));
        assert!(placed.iter().all(|layer| layer == "new"), "{placed:?}");
    }
}

#[test]
fn art_that_is_saved_again_at_once_or_appears_beside_it_is_noticed() {
    let dir = Folder::new();
    let session = Session::new();
    let text = "width = 99\nheight = 99\n[[layer]]\nsprites = 'art'\nfill = true";
    let bar =
        |name: &str, width| dir.paint(name, 16, 16, |x, _| [0, 0, 0, 255 * u8::from(x < width)]);
    for (name, width) in [("a", 8), ("a", 9), ("a_col", 4), ("b", 12), ("a", 8)] {
        bar(&format!("art/{name}.png"), width);
        assert_eq!(rerun(&session, &dir, text), ["scatter"]);
        // Long enough for the files' times to be trusted, which is another way to notice.
        std::thread::sleep(std::time::Duration::from_millis(u64::from(width % 2) * 60));
        assert!(rerun(&session, &dir, text).is_empty());
    }
}

#[test]
fn a_newer_run_cancels_an_older_one() {
    let session = Session::new();
    let scene = |count| Scene::new(&Options::new().set("count", count)).unwrap();
    let [older, newer] = [500, 20].map(scene);
    let cancel = Cancel::new();
    std::thread::scope(|scope| {
        let mut latest = None;
        let result = session.place_until(&older, &cancel, |_| {
            latest.get_or_insert_with(|| scope.spawn(|| session.place(&newer)));
            while !cancel.is_cancelled() {
                std::thread::yield_now();
            }
        });
        assert!(matches!(result, Err(Error::Cancelled)));
        let layout = latest.unwrap().join().unwrap().unwrap().layout;
        assert_eq!(layout, newer.place().unwrap().layout);
    });
    let again = session.place(&older).unwrap();
    assert_eq!(again.layout, older.place().unwrap().layout);
}
