//! The peers that are Rust libraries, each used as a competent programmer would. One that times itself or counts
//! something prints a JSON object.

mod draw;
mod grid;
mod pairs;
mod timing;

use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["grid", count, size, side, output] => {
            grid::scatter(count.parse()?, size.parse()?, side.parse()?, output)?
        }
        ["draw", layout, sprite, output] => draw::draw(&read(layout)?, sprite, output)?,
        ["parry2d", layout] => pairs::time(&read(layout)?, pairs::with_parry),
        ["rstar", layout] => pairs::time(&read(layout)?, pairs::with_rstar),
        _ => Err(
            "usage: peers grid COUNT SIZE SIDE OUT | draw LAYOUT SPRITE OUT | parry2d LAYOUT | rstar LAYOUT",
        )?,
    }
    Ok(())
}

fn read(layout: &str) -> Result<Value> {
    Ok(serde_json::from_slice(&std::fs::read(layout)?)?)
}

fn placements(layout: &Value) -> &[Value] {
    layout["placements"]
        .as_array()
        .expect("a layout has placements")
}

fn number(value: &Value) -> f32 {
    value.as_f64().expect("a number") as f32
}
