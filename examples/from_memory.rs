//! Places two layers from art that exists only in memory, as a game would at run time.
//!
//! Run it with `cargo run --example from_memory`.

use std::sync::Arc;

use beans::{Area, Axes, Layer, MemoryAssets, Result, Scene, Sprites, Strategy};

/// The side of the images that are made here.
pub const SIDE: u32 = 32;

/// The RGBA pixels of an image that is white where `is_solid` holds, and clear elsewhere.
fn paint(is_solid: impl Fn(u32, u32) -> bool) -> Vec<u8> {
    let mut pixels = Vec::new();
    for y in 0..SIDE {
        for x in 0..SIDE {
            let alpha = if is_solid(x, y) { 255 } else { 0 };
            pixels.extend([255, 255, 255, alpha]);
        }
    }
    pixels
}

/// A diamond, for a stone.
pub fn stone() -> Vec<u8> {
    let centre = SIDE / 2;
    paint(|x, y| x.abs_diff(centre) + y.abs_diff(centre) < centre / 2)
}

/// The left three quarters of the canvas.
pub fn woods() -> Vec<u8> {
    paint(|x, _| x < SIDE * 3 / 4)
}

/// Trees in the woods, and stones near them.
pub fn scene() -> Result<Scene> {
    let mut art = MemoryAssets::new();
    art.insert("oak.png", include_bytes!("glade/art/oak.png"));
    art.insert("pine.png", include_bytes!("glade/art/pine.png"));
    art.insert_rgba("stone.png", SIDE, SIDE, stone())?;
    art.insert_rgba("woods.png", SIDE, SIDE, woods())?;

    let trees = Layer::new("trees")
        .sprites(Sprites::new("oak.png").weight(3))
        .sprites("pine.png")
        .strategy(Strategy::Poisson)
        .count(40)
        .size(60)
        .scale(0.8..=1.2)
        .flip(Axes::X)
        .mask("woods.png");
    let stones = Layer::new("stones")
        .sprites("stone.png")
        .count(30)
        .rotate(0..=360)
        .inside("woods.png")
        .near("trees", 20);
    Scene::builder()
        .assets(Arc::new(art))
        .size(1024, 768)
        .seed("level 1")
        .obstacle(Area::new("pond").circle(400, 300, 90))
        .layer(trees)
        .layer(stones)
        .build()
}

fn main() -> Result<()> {
    let outcome = scene()?.place()?;
    for placed in outcome.layout.placements() {
        println!("{} at ({}, {})", placed.sprite, placed.x, placed.y);
    }
    Ok(())
}
