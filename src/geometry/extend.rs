//! Carrying a region on past the edges of the canvas.

use super::{Collider, Rect, Region, Sweep, Topology};

/// A region reaches an edge if it comes this near.
const AT_EDGE: f64 = 0.01;

/// Boxes that continue the shapes straight outward, wherever they reach an edge of the canvas.
pub fn continuations(shapes: &[Collider], topology: Topology) -> Vec<Collider> {
    let region = Region::new(shapes, &topology.shifts());
    let depth = topology.size().length();
    // Where two edges meet, it also goes on into the corner.
    let corner_depth = if topology.repeats() { 0.0 } else { depth };
    let mut boxes = Vec::new();
    for edge in topology.edges() {
        let inward = edge.normal();
        let sweep = Sweep::new(edge.a + inward * AT_EDGE, edge.b + inward * AT_EDGE, 0.0);
        for mut span in sweep.through_region(&region) {
            if span.enter <= AT_EDGE {
                span.enter = -corner_depth;
            }
            if span.leave >= sweep.length() - AT_EDGE {
                span.leave = sweep.length() + corner_depth;
            }
            let corners = [sweep.at(span.enter), sweep.at(span.leave) - inward * depth];
            let Rect { min, max } = Rect::enclosing(corners);
            boxes.push(Collider::Box { min, max });
        }
    }
    boxes
}
