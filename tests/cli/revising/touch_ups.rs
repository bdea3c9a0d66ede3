//! Pins, erasures and `--trust-pins`.

use beans::{Area, Erasure, Layer, Pin, Result, Scene};
use serde_json::{Value, json};

use super::{Job, LAYERS, number, of_layer, only_in, road};
use crate::schema::{fits_scene_schema, fits_schema};
use crate::support::{Folder, STRATEGIES, distance, placements, position};

const ERASE: &str = "\n[[erase]]\ncircle = { x = 200, y = 200, radius = 120 }\n";

fn pin_at((x, y): (f64, f64)) -> String {
    format!("\n[[pin]]\nlayer = 'trees'\nsprite = 'tree'\nx = {x}\ny = {y}\n")
}

fn is_erased(placement: &Value) -> bool {
    distance(position(placement), (200.0, 200.0)) < 120.0
}

#[test]
fn a_pin_moves_only_what_it_touches() {
    for strategy in STRATEGIES {
        let scene = format!("{LAYERS}strategy = '{strategy}'");
        let job = Job::new(&scene);
        let before = job.layout();
        let spot = position(of_layer(&before, "rocks")[20]);
        job.rewrite(&format!("{scene}{}", pin_at(spot)));
        let fresh = job.folder.place("scene.toml");
        job.revise("").says("placed 16 of 16, and 1 pin");
        let after = job.layout();
        assert_eq!(placements(&after), placements(&fresh));
        assert!(after["version"] == 2 && fits_schema(&after));

        let pin = placements(&after).last().unwrap();
        assert!(position(pin) == spot && pin["free"] == true);
        let moved = only_in(&before, &after);
        assert!(!moved.is_empty() && placements(&after).len() == 87);
        // Those that moved are just those that `check` finds under the pin.
        let mut pinned = before.clone();
        pinned["placements"]
            .as_array_mut()
            .unwrap()
            .push(pin.clone());
        job.folder.write("b.json", pinned.to_string());
        let found = job.folder.run("check b.json --report json").exits(1).stdout;
        assert_eq!(found.matches("\"kind\"").count(), moved.len(), "{found}");
    }
}

#[test]
fn a_pin_is_held_to_no_rule_and_follows_its_scene() {
    let scene = format!("{}{LAYERS}", road(200));
    let job = Job::new(&format!("{scene}{}", pin_at((100.5, 200.0))));
    job.folder.run("check a.json").exits(0);
    job.rewrite(&format!(
        "{scene}{}scale = 0.5\nrotation = 30\nflip-x = true\ntint = 'red'",
        pin_at((300.0, 200.0))
    ));
    job.revise("").says("kept 16, nudged 1, dropped 0, added 0");
    let layout = job.layout();
    let pin = placements(&layout).last().unwrap();
    assert!(
        pin["x"] == 300
            && pin["rotation"] == 30
            && pin["flip_x"] == true
            && pin["tint"] == "#ff0000"
    );
    assert!((number(&pin["scale"]) / number(&placements(&layout)[0]["scale"]) - 0.5).abs() < 1e-4);
    job.rewrite(&scene);
    job.revise("").says("kept 16, dropped 1, added 0");

    job.rewrite(&format!("{scene}{0}{0}", pin_at((100.0, 200.0))));
    job.try_to_revise("")
        .exits(1)
        .says("(a [[pin]]) at (100, 200) overlap")
        .says("move or delete one");
}

#[test]
fn what_finds_no_room_beside_a_pin_goes_and_counts_against_its_threshold() {
    let layer = "[[layer]]\nname = 'a'\nsize = 40\ncount = 100\nstrategy = 'grid'\n";
    let pin = "[[pin]]\nx = 200\ny = 200\n";
    let job = Job::new(layer);
    job.rewrite(&format!("{layer}{pin}"));
    job.revise("").says("placed 96 of 100, and 1 pin");
    job.rewrite(&format!("{layer}min-ratio = 1\n{pin}"));
    job.folder
        .run("place scene.toml")
        .exits(1)
        .says("fell short");
}

#[test]
fn an_erasure_moves_nothing_and_is_not_made_up() {
    for strategy in STRATEGIES {
        for amount in [
            "count = 70",
            "coverage = 0.1",
            "fill = true\ngap-to = { rocks = 14 }\ncollider = 'circle'",
        ] {
            let scene = format!(
                "{}strategy = '{strategy}'",
                LAYERS.replace("count = 70", amount)
            );
            let job = Job::new(&scene);
            let before = job.layout();
            job.rewrite(&format!("{scene}{ERASE}"));
            job.revise("");
            let mut left = placements(&before).to_vec();
            left.retain(|one| !is_erased(one));
            let after = job.layout();
            assert_eq!(placements(&after), left, "{strategy} {amount}");
            assert_eq!(after, job.folder.place("scene.toml"));
            let erased = 16 - of_layer(&after, "trees").len();
            assert_eq!(after["layers"][0]["required"], 14 - erased);
        }
    }
}

#[test]
fn a_share_thins_once_and_a_greater_one_thins_further() {
    let job = Job::new(LAYERS);
    let before = job.layout();
    let rocks = of_layer(&before, "rocks")
        .into_iter()
        .filter(|one| is_erased(one));
    let rocks = rocks.count() as f64;
    for share in [0.5, 0.75] {
        job.rewrite(&format!("{LAYERS}{ERASE}layers = 'rocks'\nshare = {share}"));
        job.revise("");
        let after = job.layout();
        let gone = only_in(&before, &after);
        assert!((gone.len() as f64 - share * rocks).abs() <= 1.0);
        assert!(
            gone.iter()
                .all(|one| one["layer"] == "rocks" && is_erased(one))
        );
        assert!(only_in(&after, &before).is_empty());
    }
}

#[test]
fn new_sprites_keep_out_of_an_erasure_until_it_is_regrown() {
    let zone = "[[zone]]\nname = 'glade'\ncircle = { x = 200, y = 200, radius = 120 }\n";
    let erase = "[[erase]]\nregion = 'glade'\n";
    let job = Job::new(&format!("{zone}{erase}{LAYERS}"));
    let more = LAYERS.replace("70", "90");
    job.rewrite(&format!("{zone}{erase}{more}"));
    job.revise("").says("dropped 0, added 20");
    let before = job.layout();
    assert!(!placements(&before).iter().any(is_erased));
    job.rewrite(&format!("{zone}{more}"));
    job.revise("").says("added 0");
    job.revise("--only glade").says("placed 90 of 90");
    assert!(only_in(&job.layout(), &before).into_iter().all(is_erased));
}

#[test]
fn what_stands_by_an_erased_sprite_goes_with_it() {
    let scene = format!("{LAYERS}near = {{ to = 'trees', within = 20 }}");
    let job = Job::new(&format!("{scene}{ERASE}layers = 'trees'"));
    job.folder.run("check a.json").exits(0);
    assert!(of_layer(&job.layout(), "rocks").len() < 70);
    job.revise("").says("added 0");
}

#[test]
fn a_pinned_sprite_that_breaks_a_rule_is_named_and_stands_once_it_is_trusted() {
    let job = Job::new(&format!("{}{LAYERS}", road(200)));
    job.edit(|list| {
        (list[40]["y"], list[40]["pinned"]) = (json!(200), json!(true));
        list[0]["y"] = json!(200);
        list[0]["x"] = json!(-50);
    });
    job.try_to_revise("")
        .exits(1)
        .says("pinned rock #40 at")
        .says("pass --trust-pins");
    job.revise("--trust-pins");
    job.revise("");
    assert_eq!(placements(&job.layout())[39]["free"], true);
    job.folder.run("fix a.json -o b.json").exits(0);
    assert_eq!(job.folder.json("b.json"), job.layout());
}

#[test]
fn mistakes_in_pins_and_erasures_are_pointed_at() {
    let job = Job::new(LAYERS);
    for (table, message) in [
        ("[[pin]]\nlayer = 'trees'\nx = 1", "needs an `x` and a `y`"),
        ("[[pin]]\nx = 1\ny = 1", "needs a `layer`"),
        (
            "[[pin]]\nlayer = 'tree'\nx = 1\ny = 1",
            "did you mean `trees`",
        ),
        (
            "[[pin]]\nlayer = 'trees'\nsprite = 'oak'\nx = 1\ny = 1",
            "unknown sprite `oak`",
        ),
        ("[[erase]]\nshare = 0.5", "needs a region"),
        ("[[erase]]\nregion = 'pond'", "unknown region `pond`"),
        ("seed = 'random'", "only the scene's seed"),
    ] {
        job.rewrite(&format!("{LAYERS}{table}"));
        job.folder
            .run("place scene.toml")
            .exits(2)
            .says(message)
            .says("scene.toml:");
    }
}

#[test]
fn the_builder_revises_as_a_scene_does() -> Result<()> {
    let folder = Folder::new();
    folder.run("place --count 60 --size 30 -o a.json").exits(0);
    let toml = "keep = 'a.json'
        resize = { scatter = 1.5 }
        settle = true
        no-refill = true
        trust-pins = true
        layer = [{ count = 60, size = 30 }]
        pin = [{ layer = 'scatter', x = 500, y = 500, scale = 2, rotation = 9, flip-y = true }]
        erase = [{ rect = { x = 0, y = 0, width = 500, height = 900 }, share = 0.5, layers = 'scatter' }]";
    assert!(fits_scene_schema(toml));
    folder.write("scene.toml", toml);
    let west = Area::new("west").rect(0, 0, 500, 900);
    let scene = Scene::builder()
        .keep(folder.path("a.json"))
        .resize("scatter", 1.5)
        .settle(true)
        .no_refill(true)
        .trust_pins(true)
        .layer(Layer::new("scatter").count(60).size(30))
        .pin(
            Pin::new("scatter", 500, 500)
                .scale(2)
                .rotation(9)
                .flip_y(true),
        )
        .erase(Erasure::of_shapes(west).share(0.5).layers("scatter"));
    scene.build()?.place()?.layout.save(folder.path("b.json"))?;
    assert_eq!(folder.json("b.json"), folder.place("scene.toml"));
    Ok(())
}
