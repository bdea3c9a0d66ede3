//! Lines, surfaces and edges. Geometry is worked out here by other means than in beans.

mod along;
mod edges;
mod stacking;
mod surfaces;

use serde_json::Value;

use crate::schema::fits_schema;
use crate::support::{Folder, distance, placements, position};

type Spot = (f64, f64);

const EVERY_STRATEGY: [&str; 5] = ["random", "grid", "clustered", "poisson", "packed"];

/// A folder with solid boxes: a `post` 4 x 12, a `vine` 10 x 40 and a `slab` 30 x 10.
fn with_boxes() -> Folder {
    let folder = Folder::new();
    folder.paint("post.png", 4, 12, |_, _| [90, 60, 30, 255]);
    folder.paint("vine.png", 10, 40, |_, _| [0, 160, 0, 255]);
    folder.paint("slab.png", 30, 10, |_, _| [120, 120, 120, 255]);
    folder
}

/// Places a scene into `a.json`, which must pass `check` and fit the schema.
#[track_caller]
fn place(folder: &Folder, scene: &str, flags: &str) -> Value {
    folder.write("scene.toml", scene);
    folder
        .run(&format!("place scene.toml {flags} -o a.json"))
        .exits(0);
    folder.run("check a.json").exits(0);
    let layout = folder.json("a.json");
    assert!(fits_schema(&layout));
    layout
}

/// The kinds of fault that `check` finds in a layout, which `fix` must then mend into `fixed.json`.
#[track_caller]
fn faults_that_fix_mends(folder: &Folder, layout: &Value) -> Vec<String> {
    folder.write("edited.json", layout.to_string());
    let report = folder
        .run("check edited.json --report json")
        .exits(1)
        .json();
    folder.run("fix edited.json -o fixed.json").exits(0);
    folder.run("check fixed.json").exits(0);
    let faults = report["faults"].as_array().unwrap().iter();
    let mut kinds: Vec<String> = faults
        .map(|one| one["kind"].as_str().unwrap().into())
        .collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

fn move_to(layout: &mut Value, index: usize, (x, y): Spot) {
    layout["placements"][index]["x"] = x.into();
    layout["placements"][index]["y"] = y.into();
}

fn of_layer<'l>(layout: &'l Value, layer: &str) -> Vec<&'l Value> {
    let all = placements(layout).iter();
    all.filter(|placement| placement["layer"] == layer)
        .collect()
}

fn number(placement: &Value, key: &str) -> f64 {
    placement[key].as_f64().unwrap()
}

/// Degrees clockwise from straight up.
fn bearing(from: Spot, to: Spot) -> f64 {
    libm::atan2(to.0 - from.0, from.1 - to.1).to_degrees()
}

/// How many degrees a sprite's up is from pointing straight away from `from`.
fn misalignment(placement: &Value, from: Spot) -> f64 {
    let difference = number(placement, "rotation") - bearing(from, position(placement));
    ((difference + 180.0).rem_euclid(360.0) - 180.0).abs()
}

/// The point of a polyline nearest to `to`, how far along that is, and whether `to` is to its left.
fn foot_on(line: &[Spot], to: Spot) -> (Spot, f64, bool) {
    let mut before = 0.0;
    let feet = line.windows(2).map(|ends| {
        let (a, b) = (ends[0], ends[1]);
        let length = distance(a, b);
        let way = ((b.0 - a.0) / length, (b.1 - a.1) / length);
        let along = ((to.0 - a.0) * way.0 + (to.1 - a.1) * way.1).clamp(0.0, length);
        let is_left = way.0 * (to.1 - a.1) - way.1 * (to.0 - a.0) < 0.0;
        before += length;
        (
            (a.0 + way.0 * along, a.1 + way.1 * along),
            before - length + along,
            is_left,
        )
    });
    feet.min_by(|a, b| distance(a.0, to).total_cmp(&distance(b.0, to)))
        .unwrap()
}

/// The least and the greatest of some numbers.
fn range(numbers: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let start = (f64::MAX, f64::MIN);
    numbers
        .into_iter()
        .fold(start, |(low, high), one| (low.min(one), high.max(one)))
}

/// The distance from each point to the next, clockwise about a centre and all the way round.
fn steps_around(center: Spot, mut points: Vec<Spot>) -> Vec<f64> {
    points.sort_by(|&a, &b| bearing(center, a).total_cmp(&bearing(center, b)));
    points.push(points[0]);
    points
        .windows(2)
        .map(|pair| distance(pair[0], pair[1]))
        .collect()
}
