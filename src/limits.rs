//! The sizes past which a request is refused at once, rather than left to exhaust the machine.

use crate::error::{Error, Result};

/// Placements in one layout.
pub const PLACEMENTS: u64 = 50_000_000;
/// Pixels along one side of a canvas.
pub const CANVAS_SIDE: f64 = 1_000_000.0;
/// Any coordinate or length. Below this, an `f64` is far finer than the tolerance for touching.
pub const LENGTH: f64 = 10_000_000.0;
/// Pixels along one side of a picture.
pub const PICTURE_SIDE: u64 = 65_535;
/// Pixels in a picture.
pub const PICTURE_PIXELS: u64 = 1 << 30;
/// Pixels in an input image.
pub const IMAGE_PIXELS: u64 = 1 << 28;
/// Bytes in a scene file.
pub const SCENE_BYTES: u64 = 16 << 20;
/// Bytes in a Tiled map that comes through a pipe. Only memory bounds one that is a file.
pub const MAP_BYTES: u64 = 64 << 20;
/// Levels of nesting in a Tiled map, tileset or template.
pub const MAP_DEPTH: usize = 100;
/// Cells in all the tile layers of a map.
pub const MAP_CELLS: u64 = 1 << 26;
/// Places where the edges of one region of a map cross. Merging makes a corner of each.
pub const MAP_CROSSINGS: usize = 250_000;
/// Corners in the shapes that make up one region of a map.
pub const MAP_CORNERS: usize = 2_000_000;
/// Sprites in a layout, and likewise layers and zones: placements index them with 16 bits.
pub const KINDS: usize = u16::MAX as usize;

/// Layers in a scene. Each has a rule for every other, so their cost grows with the square.
pub const LAYERS: usize = 1000;

/// Refuses a picture that is too large to draw.
pub fn check_picture(width: u64, height: u64) -> Result<()> {
    let what = format!("a picture of {width} x {height} pixels");
    if width.max(height) > PICTURE_SIDE {
        return Err(Error::limit(
            what,
            "65,535 pixels a side; lower --zoom, or write only the layout",
        ));
    }
    if width * height > PICTURE_PIXELS {
        return Err(Error::limit(
            what,
            "2^30 pixels; lower --zoom, or write only the layout",
        ));
    }
    Ok(())
}

/// Work on fewer bytes than this goes ahead without asking whether there is memory for it.
pub const LARGE_BYTES: u64 = 32 << 20;

/// Refuses work that memory cannot hold, since a failed allocation would abort the process.
pub fn check_memory(bytes: u64, what: impl ToString) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    if bytes > LARGE_BYTES
        && trial
            .try_reserve_exact((bytes + LARGE_BYTES) as usize)
            .is_err()
    {
        return Err(Error::limit(what, "the memory that is free"));
    }
    // An allocation that is never looked at may be optimised away.
    std::hint::black_box(trial);
    Ok(())
}
