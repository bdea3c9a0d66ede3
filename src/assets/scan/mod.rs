//! Taking art off the paper that it was scanned or photographed on.
//!
//! The paper's colour is measured all over the sheet, and what matches it around the art becomes
//! transparent. Only arithmetic that is the same on every system is used.

mod matte;
mod paper;
mod rgb;

use image::RgbaImage;

use crate::colour::Tint;
use paper::Paper;

/// Makes the paper transparent. False, with nothing changed, if there is none like `key`.
pub(super) fn remove_paper(scan: &mut RgbaImage, key: Tint) -> bool {
    let Some(paper) = Paper::measure(scan, key).filter(|_| !is_cut_out(scan)) else {
        return false;
    };
    matte::lift(scan, &paper);
    true
}

/// Whether its four corners are transparent already, so that any white in it is paint.
fn is_cut_out(image: &RgbaImage) -> bool {
    let (right, bottom) = (image.width() - 1, image.height() - 1);
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
    corners.into_iter().all(|corner| image[corner][3] == 0)
}
