//! The lines along which a cutter cuts stickers out.

use tiny_skia::Path;

use crate::assets::skia_transform;
use crate::layout::Layout;
use crate::render::{Appearance, BorderKey, Borders};

/// The name that cutters look for, of a spot colour or a layer.
pub const CUT_CONTOUR: &str = "CutContour";
/// A hairline.
pub const POINTS_WIDE: f64 = 0.25;

/// A closed path on the canvas for each of these that has a border.
pub fn paths(
    layout: &Layout,
    appearances: &[Appearance],
    borders: &Borders,
) -> impl Iterator<Item = Path> {
    appearances.iter().filter_map(|appearance| {
        let placement = appearance.placement(layout);
        let sprite = layout.setup.sprite(placement);
        let outline = borders.get(&BorderKey::of(placement, sprite)?)?;
        let transform = appearance.pose(layout).transform(sprite.pivot);
        outline.path.clone().transform(skia_transform(transform))
    })
}
