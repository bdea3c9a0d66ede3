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
/// Tiles of a repeat along one side of a picture.
pub const TILES: u32 = 100;
/// Seeds in one run.
pub const SEEDS: u64 = 1000;
/// Pixels in an input image.
pub const IMAGE_PIXELS: u64 = 1 << 28;
/// Bytes in its file.
pub const IMAGE_BYTES: u64 = 4 * IMAGE_PIXELS;
/// Pixels in the canvas of an Aseprite file, and in each of its cels and tilesets.
pub const ASEPRITE_PIXELS: u64 = 1 << 26;
/// Levels of its layers.
pub const ASEPRITE_DEPTH: usize = 100;
/// Bytes in an SVG, once it is unpacked, or in an image that it links to.
pub const SVG_BYTES: u64 = 64 << 20;
/// Levels of nesting in an SVG.
pub const SVG_DEPTH: u32 = 200;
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
/// Bytes in one of beans' own records in an LDtk project, once it is unpacked.
pub const MAP_RECORD_BYTES: u64 = 64 << 20;
/// Pictures that one level of LDtk is given, each of which is a definition and a file.
pub const LDTK_PICTURES: usize = 1000;
/// Tiles and other pictures that are drawn of one such level.
pub const LDTK_PIECES: usize = 1 << 22;
/// Sprites in a layout, and likewise layers and zones: placements index them with 16 bits.
pub const KINDS: usize = u16::MAX as usize;

/// Fields in a scene.
pub const FIELDS: usize = 1000;
/// Fields that go into one value of a field, each as often as it is named.
pub const FIELD_SOURCES: usize = 64;

/// Layers in a scene or a layout. Each has a rule for every other, so their cost grows with the
/// square.
pub const LAYERS: usize = 1000;
/// What a revision may multiply the size of sprites by.
pub const RESIZING: std::ops::RangeInclusive<f64> = 0.01..=100.0;

/// Routes in a scene or a layout. Each keeps its own record of all that blocks it.
pub const ROUTES: usize = 100;
/// Of one layer, for one parent in a group.
pub const CHILDREN: u32 = 1000;

/// Refuses a picture that is too large to draw.
pub fn check_picture(width: u64, height: u64) -> Result<()> {
    let what = format!("a picture of {width} x {height} pixels");
    if width.max(height) > PICTURE_SIDE {
        return Err(Error::limit(
            what,
            "65,535 pixels a side; write only the layout, or draw it smaller with `beans render --zoom`",
        ));
    }
    if width * height > PICTURE_PIXELS {
        return Err(Error::limit(
            what,
            "2^30 pixels; write only the layout, or draw it smaller with `beans render --zoom`",
        ));
    }
    Ok(())
}

/// Work on fewer bytes than this goes ahead without asking whether there is memory for it.
pub const LARGE_BYTES: u64 = 32 << 20;

/// Refuses work that memory cannot hold, since running out would end the process.
pub fn check_memory(bytes: u64, what: impl ToString) -> Result<()> {
    if has_memory_for(bytes) {
        return Ok(());
    }
    Err(Error::limit(what, memory_limit(bytes)))
}

/// [`check_memory`], with a way to need less.
pub fn check_memory_with_advice(bytes: u64, what: impl ToString, advice: &str) -> Result<()> {
    if has_memory_for(bytes) {
        return Ok(());
    }
    Err(Error::limit(
        what,
        format!("{}; {advice}", memory_limit(bytes)),
    ))
}

fn memory_limit(needed: u64) -> String {
    let megabytes = needed.div_ceil(1_000_000);
    format!("the memory that is free: it needs about {megabytes} MB")
}

fn has_memory_for(bytes: u64) -> bool {
    // The rest of the run needs some too.
    let with_spare = bytes.saturating_add(LARGE_BYTES);
    bytes <= LARGE_BYTES
        || (can_reserve(with_spare) && free_memory().is_none_or(|free| with_spare <= free))
}

/// Whether the system grants this much address space.
fn can_reserve(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    let is_granted =
        usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    // An allocation that is never looked at may be optimised away.
    std::hint::black_box(trial);
    is_granted
}

/// Linux grants memory that it does not have, and kills a process that goes on to use it. So ask
/// what the machine has left, with its swap, and what a container's limit leaves.
#[cfg(target_os = "linux")]
fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    if system.total_memory() == 0 {
        // There is no /proc to ask.
        return None;
    }
    let in_machine = system.available_memory() + system.free_swap();
    let Some(container) = system.cgroup_limits() else {
        return Some(in_machine);
    };
    // Its own `free_memory` leaves out cached files, which would give way.
    let in_container = container.total_memory.saturating_sub(container.rss) + container.free_swap;
    Some(in_machine.min(in_container))
}

/// Windows grants only what it has, and macOS swaps as far as the disk allows.
#[cfg(not(target_os = "linux"))]
fn free_memory() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(target_os = "linux")]
    #[test]
    fn memory_that_is_in_use_does_not_count_as_free() {
        let report = std::fs::read_to_string("/proc/meminfo").unwrap();
        let totals = report.lines().filter_map(|line| {
            let (name, size) = line.strip_suffix(" kB")?.split_once(':')?;
            let bytes = size.trim().parse::<u64>().ok()? << 10;
            ["MemTotal", "SwapTotal"].contains(&name).then_some(bytes)
        });
        // Linux would grant this, though the system itself uses some of it.
        let nearly_all = totals.sum::<u64>() - 2 * LARGE_BYTES;
        let error = check_memory(nearly_all, "this").unwrap_err();
        assert!(error.to_string().contains("the memory that is free"));
        assert!(check_memory(2 * LARGE_BYTES, "this").is_ok());
    }
}
