//! From a region's shapes to the curves that an artist sees in them.

use crate::geometry::{Collider, Curve, Point, Ring, Segment, Topology, ring_edges};

/// A step this high or less comes from tracing pixels, even those of an image that was enlarged.
const HIGHEST_STAIR: f64 = 4.5;
/// An edge this near the canvas's is on it.
const AT_EDGE: f64 = 0.01;

/// The centre lines of the chains of capsules, which is how paths are stored, and the other shapes.
pub fn paths_and_others(shapes: &[Collider]) -> (Vec<Curve>, Vec<Collider>) {
    let mut chains: Vec<Vec<Point>> = Vec::new();
    let mut radius_so_far = 0.0;
    let mut others = Vec::new();
    for shape in shapes {
        let Some((core, radius)) = shape.capsule() else {
            others.push(shape.clone());
            continue;
        };
        let is_round = core.a == core.b;
        let chain = chains.last_mut();
        match chain.filter(|chain| chain.last() == Some(&core.a)) {
            // A point that a path lists twice makes a circle of its own width.
            Some(chain) if !is_round || radius == radius_so_far => chain.push(core.b),
            _ if matches!(shape, Collider::Circle { .. }) => others.push(shape.clone()),
            _ => chains.push(vec![core.a, core.b]),
        }
        radius_so_far = radius;
    }
    let paths = chains.into_iter().filter_map(Curve::through);
    (paths.collect(), others)
}

/// The ring with each flight of small stairs made into a slope through the middles of its steps.
pub fn without_stairs(ring: &[Point]) -> Ring {
    let edges: Vec<Segment> = ring_edges(ring).collect();
    let count = edges.len();
    let is_step = |index: usize| {
        let before = edges[(index + count - 1) % count].vector();
        let own = edges[index % count].vector();
        let after = edges[(index + 1) % count].vector();
        own.length() <= HIGHEST_STAIR
            && [before, own, after].iter().all(|way| way.x * way.y == 0.0)
            && before.dot(after) > 0.0
    };
    let mut smooth = Ring::new();
    for (index, edge) in edges.iter().enumerate() {
        if is_step(index) {
            smooth.push(edge.middle());
        } else if !is_step(index + count - 1) {
            smooth.push(edge.a);
        }
    }
    smooth
}

/// The outlines, less where they run along the canvas's edge, unless they run nowhere else.
pub fn without_canvas_edges(outlines: Vec<Curve>, topology: Topology) -> Vec<Curve> {
    let canvas_edges = topology.edges();
    let is_shore = |edge: &Segment| !canvas_edges.iter().any(|&other| lies_on(*edge, other));
    let shores: Vec<Curve> = outlines
        .iter()
        .flat_map(|curve| curve.pieces(|edge| Some(edge).filter(is_shore)))
        .collect();
    if shores.is_empty() { outlines } else { shores }
}

fn lies_on(edge: Segment, line: Segment) -> bool {
    let mut ends = [edge.a, edge.b].into_iter();
    ends.all(|end| (end - line.a).dot(line.normal()).abs() <= AT_EDGE)
}
