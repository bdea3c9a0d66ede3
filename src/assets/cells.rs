//! Cutting a plain image along a grid.

use image::GrayImage;

use super::Frame;
use super::art::Art;
use super::decode::area;
use super::sheet::{self, Entry};
use crate::error::Result;

/// The widest spacing or margin that a warning tries as the cause of a misfit.
const WIDEST_GUTTER: u32 = 16;

/// The cells of a tileset, as Tiled lays them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellGrid {
    /// The width and height of a cell, each at least 1.
    pub size: (u32, u32),
    /// Pixels between cells.
    pub spacing: u32,
    /// Pixels between the image's edge and the first cell.
    pub margin: u32,
}

impl CellGrid {
    /// The whole cells of an image in reading order, each named for its column and row.
    pub(super) fn cut(&self, art: &Art, warnings: &mut Vec<String>) -> Result<Vec<Entry>> {
        let [columns, rows] = self.axes(art.size);
        if columns.count() == 0 || rows.count() == 0 {
            return Err(art.fault(self.misfit(art, "is too small for")));
        }
        sheet::check_count(&art.path, area((columns.count(), rows.count())))?;
        if let Some(doubt) = self.doubt(art) {
            warnings.push(art.fault(doubt).to_string());
        }
        let mut entries = Vec::new();
        for row in 0..rows.count() {
            for column in 0..columns.count() {
                let name = format!("{}_{column}_{row}", art.name);
                let rectangle = [
                    columns.start(column),
                    rows.start(row),
                    self.size.0,
                    self.size.1,
                ];
                entries.push(Entry::new(&name, Frame::plain(rectangle), self.size));
            }
        }
        Ok(entries)
    }

    /// Why this grid seems not to be the image's own.
    fn doubt(&self, art: &Art) -> Option<String> {
        let axes = self.axes(art.size);
        let occupied = occupied_lines(&art.alpha());
        let cuts_art = (0..2).any(|axis| axes[axis].cuts_through(&occupied[axis]));
        if cuts_art && let Some(better) = self.with_empty_gutters(art.size, &occupied) {
            return Some(format!(
                "the cuts pass through the art, which has gutters between its cells; \
                 try --cell-spacing {} --cell-margin {}",
                better.spacing, better.margin
            ));
        }
        if axes.iter().all(Axis::ends_evenly) {
            return None;
        }
        Some(format!(
            "{}; the rest is left out. If it has gutters, set --cell-spacing and --cell-margin",
            self.misfit(art, "does not divide into")
        ))
    }

    /// The tightest grid of such cells that fits the image, and has nothing between its cells.
    fn with_empty_gutters(&self, image: (u32, u32), occupied: &[Vec<bool>; 2]) -> Option<Self> {
        for spacing in 0..=WIDEST_GUTTER {
            for margin in 0..=WIDEST_GUTTER {
                let grid = Self {
                    spacing,
                    margin,
                    ..*self
                };
                let axes = grid.axes(image);
                let fits =
                    |axis: usize| axes[axis].ends_evenly() && axes[axis].holds(&occupied[axis]);
                let cuts_art = |axis: usize| axes[axis].cuts_through(&occupied[axis]);
                if (0..2).all(fits) && !(0..2).any(cuts_art) {
                    return Some(grid);
                }
            }
        }
        None
    }

    fn misfit(&self, art: &Art, how: &str) -> String {
        let (across, down) = art.size;
        let (width, height) = self.size;
        format!("at {across} x {down} pixels, it {how} cells of {width} x {height}")
    }

    fn axes(&self, image: (u32, u32)) -> [Axis; 2] {
        debug_assert!(self.size.0 > 0 && self.size.1 > 0);
        [(image.0, self.size.0), (image.1, self.size.1)].map(|(length, cell)| Axis {
            length,
            cell,
            spacing: self.spacing,
            margin: self.margin,
        })
    }
}

/// The columns of a grid, or its rows. All are in pixels.
struct Axis {
    /// Of the image.
    length: u32,
    cell: u32,
    spacing: u32,
    margin: u32,
}

impl Axis {
    fn count(&self) -> u32 {
        (self.length + self.spacing).saturating_sub(self.margin) / (self.cell + self.spacing)
    }

    fn start(&self, index: u32) -> u32 {
        self.margin + index * (self.cell + self.spacing)
    }

    /// Whether no more than a gutter and a margin are left after the last cell.
    fn ends_evenly(&self) -> bool {
        self.count() > 0 && self.length <= self.start(self.count()) + self.margin
    }

    /// Whether all the occupied lines are in cells.
    fn holds(&self, occupied: &[bool]) -> bool {
        let cells = (0..self.count()).map(|index| self.start(index) as usize);
        let in_cells = cells.flat_map(|start| &occupied[start..][..self.cell as usize]);
        let held = in_cells.filter(|&&line| line).count();
        held == occupied.iter().filter(|&&line| line).count()
    }

    /// Whether there is art on both sides of some cell's edge.
    fn cuts_through(&self, occupied: &[bool]) -> bool {
        let starts = (0..self.count()).map(|index| self.start(index));
        starts
            .flat_map(|start| [start, start + self.cell])
            .filter(|&edge| 0 < edge && edge < self.length)
            .any(|edge| occupied[edge as usize - 1] && occupied[edge as usize])
    }
}

/// Which columns of pixels, and which rows, have something visible.
fn occupied_lines(alpha: &GrayImage) -> [Vec<bool>; 2] {
    let mut columns = vec![false; alpha.width() as usize];
    let mut rows = vec![false; alpha.height() as usize];
    for (x, y, pixel) in alpha.enumerate_pixels() {
        if pixel[0] > 0 {
            columns[x as usize] = true;
            rows[y as usize] = true;
        }
    }
    [columns, rows]
}
