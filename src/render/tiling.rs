//! A picture as copies of one drawn tile, so that every repeat has the very same pixels.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Band;
use super::pixel::TRANSPARENT;
use crate::geometry::{Axes, Point, Rect, Topology};
use crate::layout::Setup;

/// The part of a picture that is drawn, and where it is copied to. All is in picture pixels.
///
/// The drawn part is one tile along a seam, and takes in the bleed beyond an edge.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// How the drawn part repeats.
    topology: Topology,
    /// Where it lies in the picture.
    corner: Point,
    /// Where the canvas lies in it.
    pub canvas_corner: Point,
    picture_size: Point,
}

/// Pixels of one row of the picture that are copied from one row of the drawn part.
struct Run {
    from_row: u32,
    from_columns: Range<usize>,
}

impl Tiling {
    pub fn new(setup: &Setup) -> Self {
        let page = setup.page();
        let topology = setup.canvas.topology();
        let periodic = topology.periodic_axes();
        let bleed = Point::new(page.bleed_pixels(), page.bleed_pixels());
        Self {
            topology: topology.resized(periodic.select(page.tile_pixels(), page.pixels())),
            corner: periodic.select(bleed, Point::ZERO),
            canvas_corner: periodic.select(Point::ZERO, bleed),
            picture_size: page.pixels(),
        }
    }

    /// Only this rectangle of the canvas's picture, with nothing copied.
    pub fn of_window(window: Rect) -> Self {
        Self {
            topology: Topology::new(window.size(), Axes::default()),
            corner: Point::ZERO,
            canvas_corner: -window.min,
            picture_size: window.size(),
        }
    }

    pub fn drawn_size(&self) -> (u32, u32) {
        let size = self.topology.size();
        (size.x as u32, size.y as u32)
    }

    /// Rows of the picture. `draw` gives rows of the drawn part that lie in one of its
    /// [`Band::rows`].
    pub fn band(&self, rows: Range<u32>, draw: impl Fn(Range<u32>) -> Band) -> Band {
        if self.picture_size == self.topology.size() {
            return draw(rows);
        }
        let runs: Vec<Vec<Run>> = rows.clone().map(|row| self.runs(row)).collect();
        let needed: BTreeSet<u32> = runs.iter().flatten().map(|run| run.from_row).collect();
        let needed = Vec::from_iter(needed);
        let height = Band::height(self.drawn_size().0);
        let drawn: BTreeMap<u32, Band> = needed
            .chunk_by(|&above, &below| below == above + 1 && !below.is_multiple_of(height))
            .map(|rows| (rows[0], draw(rows[0]..rows[0] + rows.len() as u32)))
            .collect();

        let mut band = Band::filled(self.picture_size.x as u32, rows, TRANSPARENT);
        for ((_, mut pixels), runs) in band.all_rows().zip(runs) {
            for run in runs {
                let (filled, rest) = pixels.split_at_mut(run.from_columns.len());
                if let Some((_, source)) = drawn.range(..=run.from_row).next_back() {
                    filled.copy_from_slice(&source.row(run.from_row)[run.from_columns]);
                }
                pixels = rest;
            }
        }
        band
    }

    /// What makes up a row of the picture, from the left.
    fn runs(&self, row: u32) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut x = 0.0;
        while x < self.picture_size.x {
            let from = self.topology.home(Point::new(x, row.into()) - self.corner);
            let length = (self.topology.size().x - from.x).min(self.picture_size.x - x);
            runs.push(Run {
                from_row: from.y as u32,
                from_columns: from.x as usize..(from.x + length) as usize,
            });
            x += length;
        }
        runs
    }
}
