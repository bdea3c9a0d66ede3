//! Layouts written as a person or another tool would, and seeded chance to disturb them with.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support;

/// An empty square canvas with one layer, `main`, and a sprite for each collider. Each is 10 pixels across.
pub fn layout(side: u32) -> Value {
    let sprite = |name: &str, collider: Value| json!({"name": name, "width": 10, "height": 10, "pivot": [5, 5], "collider": collider});
    let cup = json!([
        [0, 0],
        [2, 0],
        [2, 8],
        [8, 8],
        [8, 0],
        [10, 0],
        [10, 10],
        [0, 10]
    ]);
    json!({
        "format": "beans-layout",
        "version": 1,
        "canvas": {"width": side, "height": side},
        "sprites": [
            sprite("ball", circle(5.0, 5.0, 5.0)),
            sprite("crate", rect(0.0, 0.0, 10.0, 10.0)),
            sprite("pill", json!({"type": "capsule", "a": [2, 5], "b": [8, 5], "radius": 2})),
            sprite("wedge", json!({"type": "hull", "points": [[0, 10], [5, 0], [10, 10]]})),
            sprite("cup", json!({"type": "outline", "rings": [cup]})),
        ],
        "layers": [{"name": "main"}],
        "placements": [],
    })
}

pub const SPRITES: [&str; 5] = ["ball", "crate", "pill", "wedge", "cup"];

pub fn circle(x: f64, y: f64, radius: f64) -> Value {
    json!({"type": "circle", "center": [x, y], "radius": radius})
}

pub fn rect(left: f64, top: f64, right: f64, bottom: f64) -> Value {
    json!({"type": "box", "min": [left, top], "max": [right, bottom]})
}

/// Adds a placement on `main`, and gives it back for changes.
pub fn put<'a>(layout: &'a mut Value, sprite: &str, x: f64, y: f64) -> &'a mut Value {
    let placements = layout["placements"].as_array_mut().unwrap();
    placements.push(json!({"layer": "main", "sprite": sprite, "x": x, "y": y}));
    placements.last_mut().unwrap()
}

/// As arrays, so that an axis can be an index.
pub fn positions(layout: &Value) -> Vec<[f64; 2]> {
    support::positions(layout)
        .into_iter()
        .map(Into::into)
        .collect()
}

pub fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 4_294_967_296.0
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.between(0.0, 1.0) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f64) as usize]
    }

    /// Moves each placement in any direction, by up to `reach`.
    pub fn disturb(&mut self, layout: &mut Value, reach: f64) {
        for (index, [x, y]) in positions(layout).into_iter().enumerate() {
            let (length, (sin, cos)) = (
                self.between(0.0, reach),
                libm::sincos(self.between(0.0, std::f64::consts::TAU)),
            );
            layout["placements"][index]["x"] = json!(x + length * cos);
            layout["placements"][index]["y"] = json!(y + length * sin);
        }
    }
}
