//! The colour that the bare paper has at each point of a scan.
//!
//! Light changes slowly over a sheet, and paint abruptly. So the paper is the largest area of a
//! coarse grid whose colour has no step in it and is like the key; under the art it is interpolated.

use std::ops::RangeInclusive;

use image::RgbaImage;

use super::rgb::{Rgb, median};
use crate::colour::Tint;
use crate::geometry::Raster;

/// Cells along the scan's longer side. More would follow sharper shadows, and more of the art.
const CELLS: usize = 80;
/// Pixels that are read along each side of a cell.
const SAMPLES: usize = 12;
/// Distances between colours. The most by which the paper changes from a cell to the next.
const SHADING_STEP: f32 = 9.0;
/// How unlike the key the paper may be, once its brightness is allowed for.
const UNLIKE_KEY: f32 = 60.0;
/// How unlike its own usual colour the paper may be, likewise.
const UNLIKE_ITSELF: f32 = 20.0;
/// The least that sets a pixel apart from the paper, however clean the scan is.
const LEAST_TOLERANCE: f32 = 12.0;
/// By how many times its median deviation the grain of the paper may stray.
const GRAIN: f32 = 3.5;
/// What light and shade may multiply a colour by.
const LIGHTING: RangeInclusive<f32> = 0.5..=1.25;
/// Passes of diffusion, which must carry the paper's colour across the widest motif.
const DIFFUSION_PASSES: usize = 400;

pub struct Paper {
    grid: Raster,
    /// A cell's side in pixels.
    pitch: usize,
    colours: Vec<Rgb>,
    /// The brightness of the part that is best lit.
    brightest: f32,
    /// A pixel that is at most this far from the paper's colour is paper.
    pub tolerance: f32,
}

impl Paper {
    pub fn measure(scan: &RgbaImage, key: Tint) -> Option<Self> {
        let raster = Raster::new(scan.dimensions());
        let pitch = raster.longer_side().div_ceil(CELLS);
        let grid = Raster {
            width: raster.width.div_ceil(pitch),
            height: raster.height.div_ceil(pitch),
        };
        let samples: Vec<Vec<Rgb>> = (0..grid.area())
            .map(|cell| samples(scan, grid.position(cell), pitch))
            .collect();
        let medians: Vec<Option<Rgb>> = samples.iter().map(|own| Rgb::median(own)).collect();
        let bare = bare_cells(grid, &medians, Rgb(key.0.map(f32::from)))?;

        let mut deviations = Vec::new();
        for (colour, own) in bare.iter().zip(&samples) {
            if let Some(colour) = *colour {
                deviations.extend(own.iter().map(|&sample| (sample - colour).length()));
            }
        }
        let brightnesses = bare.iter().flatten().map(|colour| colour.length());
        Some(Self {
            grid,
            pitch,
            brightest: brightnesses.fold(0.0, f32::max),
            colours: interpolated(grid, &bare),
            tolerance: LEAST_TOLERANCE.max(GRAIN * median(deviations)?),
        })
    }

    /// Its colour at a pixel, between those of the four nearest cells.
    pub fn at(&self, (x, y): (usize, usize)) -> Rgb {
        let (left, right, across) = self.cells_around(x, self.grid.width);
        let (top, bottom, down) = self.cells_around(y, self.grid.height);
        let in_row = |row: usize| {
            let colours = &self.colours[row * self.grid.width..];
            colours[left].towards(colours[right], across)
        };
        in_row(top).towards(in_row(bottom), down)
    }

    /// What takes the shade out of a colour where the paper is `local`. Dark paper tells too little
    /// of the light.
    pub fn gain(&self, local: Rgb) -> f32 {
        const LIGHT_PAPER: f32 = 250.0;
        if self.brightest < LIGHT_PAPER {
            return 1.0;
        }
        self.brightest / local.length().max(self.brightest * LIGHTING.start())
    }

    /// Along one axis: the cells before and after a pixel, and how far it is from the first.
    fn cells_around(&self, pixel: usize, cells: usize) -> (usize, usize, f32) {
        let at = ((pixel as f32 + 0.5) / self.pitch as f32 - 0.5).max(0.0);
        let before = (at as usize).min(cells - 1);
        (before, (before + 1).min(cells - 1), at - before as f32)
    }
}

/// Some of the opaque pixels of a cell.
fn samples(scan: &RgbaImage, (column, row): (usize, usize), pitch: usize) -> Vec<Rgb> {
    let step = pitch.div_ceil(SAMPLES);
    let mut samples = Vec::new();
    for y in (row * pitch..(row + 1) * pitch).step_by(step) {
        for x in (column * pitch..(column + 1) * pitch).step_by(step) {
            let pixel = scan.get_pixel_checked(x as u32, y as u32);
            let opaque = pixel.filter(|pixel| pixel[3] == u8::MAX);
            samples.extend(opaque.map(|pixel| Rgb::of_pixel(pixel.0)));
        }
    }
    samples
}

/// How far a colour is from `other` in whatever light suits it best.
fn unlikeness(colour: Rgb, other: Rgb) -> f32 {
    let light = colour
        .along(other)
        .clamp(*LIGHTING.start(), *LIGHTING.end());
    (colour - other * light).length()
}

/// Cells whose colours have no step between them.
struct SmoothArea {
    cells: Vec<usize>,
    colour: Rgb,
    /// How many of them lie on the edge of the sheet.
    on_edge: usize,
}

/// The colours of the cells that show bare paper.
fn bare_cells(grid: Raster, colours: &[Option<Rgb>], key: Rgb) -> Option<Vec<Option<Rgb>>> {
    let mut areas = smooth_areas(grid, colours);
    areas.retain(|area| unlikeness(area.colour, key) <= UNLIKE_KEY);
    // Around one large motif there is less paper than paint, but it has the sheet's edge.
    let claim = |area: &&SmoothArea| area.cells.len() + area.on_edge * CELLS / 4;
    let main = areas.iter().max_by_key(claim)?;
    let mut bare = vec![None; colours.len()];
    for area in &areas {
        // Art that reaches the edges cuts the paper into pieces.
        let is_piece = area.on_edge > 0 && (area.colour - main.colour).length() <= UNLIKE_ITSELF;
        if is_piece || area.cells == main.cells {
            for &cell in &area.cells {
                bare[cell] =
                    colours[cell].filter(|&own| unlikeness(own, main.colour) <= UNLIKE_ITSELF);
            }
        }
    }
    Some(bare)
}

fn smooth_areas(grid: Raster, colours: &[Option<Rgb>]) -> Vec<SmoothArea> {
    let mut untaken = colours.to_vec();
    let mut areas = Vec::new();
    for first in 0..grid.area() {
        let mut cells = vec![first];
        let mut found: Vec<Rgb> = untaken[first].take().into_iter().collect();
        let mut visited = 0;
        while let Some(&colour) = found.get(visited) {
            grid.visit_beside(cells[visited], |next| {
                if let Some(own) =
                    untaken[next].take_if(|own| (*own - colour).length() <= SHADING_STEP)
                {
                    cells.push(next);
                    found.push(own);
                }
            });
            visited += 1;
        }
        if let Some(colour) = Rgb::median(&found) {
            let inner = grid.rect().grown(-0.5);
            let on_edge = cells
                .iter()
                .filter(|&&cell| !inner.encloses(grid.square(cell)))
                .count();
            areas.push(SmoothArea {
                cells,
                colour,
                on_edge,
            });
        }
    }
    areas
}

/// The known colours, and between them the smoothest that fit (Laplace's equation).
fn interpolated(grid: Raster, known: &[Option<Rgb>]) -> Vec<Rgb> {
    let all: Vec<Rgb> = known.iter().flatten().copied().collect();
    let usual = Rgb::median(&all).unwrap_or_default();
    let mut colours: Vec<Rgb> = known.iter().map(|colour| colour.unwrap_or(usual)).collect();
    let unknown: Vec<usize> = (0..grid.area())
        .filter(|&cell| known[cell].is_none())
        .collect();
    for _ in 0..DIFFUSION_PASSES {
        for &cell in &unknown {
            let mut sum = Rgb::default();
            let mut count = 0.0;
            grid.visit_beside(cell, |next| {
                sum = sum + colours[next];
                count += 1.0;
            });
            colours[cell] = sum * (1.0 / count);
        }
    }
    colours
}
