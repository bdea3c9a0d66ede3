//! A field drawn over the picture: a wash that deepens with its value, and lines of equal value.

use super::Band;
use super::pixel::{blend, paint};
use crate::colour::Colour;
use crate::geometry::Point;

const WASH: Colour = Colour([0x70, 0x30, 0xff, 0xff]);
/// The wash's opacity where the field is 1.
const DEEPEST: f32 = 0.55;
/// The values that have a line, each with its opacity. The middle one is the edge of a region.
const LINES: [(f64, f32); 3] = [(0.25, 0.4), (0.5, 1.0), (0.75, 0.4)];

/// `field` gives the value at a point of the picture.
pub fn draw(band: &mut Band, field: &dyn Fn(Point) -> f64) {
    let area = band.rect();
    let wash = paint(WASH.0);
    let mut above = values_along(field, area.min.y - 0.5, area.max.x);
    for (y, row) in band.all_rows() {
        let values = values_along(field, y, area.max.x);
        for (x, pixel) in row.iter_mut().enumerate() {
            let value = values[x];
            let before = [values[x.saturating_sub(1)], above[x]];
            blend(pixel, wash * (DEEPEST * value as f32));
            for (level, opacity) in LINES {
                if before
                    .iter()
                    .any(|&other| (other < level) != (value < level))
                {
                    blend(pixel, wash * opacity);
                }
            }
        }
        above = values;
    }
}

/// At the centre of each pixel of a row of the picture.
fn values_along(field: &dyn Fn(Point) -> f64, y: f64, width: f64) -> Vec<f64> {
    let centres = (0..width as u32).map(|x| f64::from(x) + 0.5);
    centres.map(|x| field(Point::new(x, y))).collect()
}
