//! The size of a picture on paper, as users are told it.

use std::fmt;

use serde::Serialize;

use super::Layout;
use crate::geometry::rounded;

const CENTIMETRES_IN_INCH: f64 = 2.54;
const HUNDREDTHS: f64 = 100.0;
/// Enough for an eighth of an inch.
const THOUSANDTHS: f64 = 1000.0;
/// Finer than any printer, and coarser than the errors of division.
const BILLIONTHS: f64 = 1e9;

/// The size of a layout's picture on paper. It serialises as in `beans place --report json`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Paper {
    /// In inches, with all tiles and without the bleed.
    pub width: f64,
    /// Likewise.
    pub height: f64,
    /// In inches, on each side.
    pub bleed: f64,
    /// Pixels to an inch in a raster file.
    pub dpi: f64,
    /// The width and the height of a raster file, with the bleed.
    pub pixels: [u64; 2],
}

impl Layout {
    /// How large its picture is on paper. None unless it has a `dpi`, a `print-width`, or a canvas
    /// in units of paper.
    pub fn paper(&self) -> Option<Paper> {
        let page = self.setup.page();
        let inches = page.inches()?;
        let view = page.view().size();
        let trim = page.trim().size();
        Some(Paper {
            width: rounded(inches.x * trim.x / view.x, BILLIONTHS),
            height: rounded(inches.y * trim.y / view.y, BILLIONTHS),
            bleed: rounded(inches.x * self.setup.picture.bleed / view.x, BILLIONTHS),
            dpi: self.setup.picture.dpi?,
            pixels: <[f64; 2]>::from(page.pixels()).map(|side| side as u64),
        })
    }
}

impl fmt::Display for Paper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = [self.width, self.height];
        let [width, height] = sides.map(|side| rounded(side, HUNDREDTHS));
        write!(f, "{width} x {height} in")?;
        let [width, height] = sides.map(|side| rounded(side * CENTIMETRES_IN_INCH, HUNDREDTHS));
        write!(f, " ({width} x {height} cm)")?;
        if self.bleed > 0.0 {
            write!(f, " and {} in of bleed", rounded(self.bleed, THOUSANDTHS))?;
        }
        let [across, down] = self.pixels;
        let dpi = rounded(self.dpi, HUNDREDTHS);
        write!(f, ", {across} x {down} px at {dpi} dpi")
    }
}
