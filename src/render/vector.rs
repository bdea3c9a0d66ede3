//! Drawing vector art straight into a band, so that it is sharp at any size and takes no memory.

use tiny_skia::Pixmap;

use super::Band;
use super::pixel::{Paint, blend};
use crate::geometry::{Point, Rect, Transform};

/// Lays over the band what `draw` makes of a transform and a size. The art lies within `rect`,
/// which `transform` takes to the picture.
pub fn paint(
    band: &mut Band,
    rect: Rect,
    transform: Transform,
    tinting: Paint,
    draw: impl FnOnce(Transform, (u32, u32)) -> Option<Pixmap>,
) {
    // Where a curve is cut changes its smoothing a little, so a part of a band is drawn as all of it.
    let area = transform
        .apply_to_rect(rect)
        .grown(1.0)
        .intersection(band.whole_rect());
    if area.area() == 0.0 {
        return;
    }
    let corner = area.min.map(f64::floor);
    let Point {
        x: width,
        y: height,
    } = area.max.map(f64::ceil) - corner;
    let Some(pixmap) = draw(transform.shifted(-corner), (width as u32, height as u32)) else {
        return;
    };
    let tinting = tinting / 255.0;
    let drawn: &[[u8; 4]] = pixmap.data().as_chunks().0;
    for (y, row) in band.between(corner.y, corner.y + height) {
        let source = &drawn[(y - corner.y) as usize * width as usize..][..width as usize];
        for (pixel, over) in row[corner.x as usize..].iter_mut().zip(source) {
            if over[3] > 0 {
                blend(pixel, Paint::from_array(over.map(f32::from)) * tinting);
            }
        }
    }
}
