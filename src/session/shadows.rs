//! Noticing shadows that the canvas's edge cuts. Only solid pixels are kept on the canvas.

use std::collections::BTreeMap;

use crate::assets::Shadow;
use crate::geometry::Rect;
use crate::layout::{Layout, Placement};

/// So many sprites are named in the warning, and the rest counted.
const NAMED: usize = 3;

/// A warning, if the edge cuts any of these sprites' shadows, on a layer that may not overhang.
pub fn warning(layout: &Layout, shadows: &BTreeMap<u16, Shadow>) -> Option<String> {
    if shadows.is_empty() {
        return None;
    }
    let edges = layout.setup.canvas.topology().walls(0.0);
    let mut cut_by_sprite = BTreeMap::<u16, usize>::new();
    let mut margin: f64 = 0.0;
    for placement in &layout.placements {
        let Some(shadow) = shadows.get(&placement.sprite) else {
            continue;
        };
        if layout.setup.layer(placement).overhang {
            continue;
        }
        margin = margin.max(shadow.overhang * placement.pose.scale);
        if is_cut(layout, placement, shadow, edges) {
            *cut_by_sprite.entry(placement.sprite).or_default() += 1;
        }
    }
    if cut_by_sprite.is_empty() {
        return None;
    }
    let mut names = Vec::new();
    for (&sprite, count) in cut_by_sprite.iter().take(NAMED) {
        let name = &layout.setup.sprites[usize::from(sprite)].name;
        names.push(format!("{count} of `{name}`"));
    }
    if cut_by_sprite.len() > NAMED {
        names.push("others".into());
    }
    Some(format!(
        "the canvas's edge cuts the shadow or glow of {}; keep it whole with --margin {}, \
         or make it solid with --alpha-threshold {}",
        names.join(", "),
        margin.ceil(),
        Shadow::ALPHA
    ))
}

fn is_cut(layout: &Layout, placement: &Placement, shadow: &Shadow, edges: Rect) -> bool {
    let unnoticed = Shadow::SOFT_EDGE * placement.pose.scale.max(1.0);
    let edges = edges.grown(unnoticed);
    let transform = layout.setup.transform(placement);
    let mut corners = shadow.hull.iter();
    corners.any(|&corner| !edges.contains(transform.apply(corner)))
}
