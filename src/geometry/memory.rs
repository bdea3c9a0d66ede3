//! How much memory shapes will take, so that too many are refused before an allocation fails.
//!
//! A merge makes a corner wherever two edges meet, and the edges of a finely drawn path meet by
//! the million. Their number is estimated from a sample. The bytes are measured peaks of address
//! space, rounded up.

use super::stroke::polygons;
use super::{BoxTree, Collider, Point, Segment, ring_edges};

/// During a merge: for each edge, and for each place where two meet.
const MERGED_EDGE_BYTES: u64 = 400;
const MEETING_BYTES: u64 = 500;
/// In a region: for each shape, for each of its edges, and for each of its repeats.
const SHAPE_BYTES: u64 = 700;
const EDGE_BYTES: u64 = 100;
const REPEAT_BYTES: u64 = 80;

/// The edges that all others are compared with. More give a closer estimate, and take longer.
const SAMPLE_EDGES: usize = 4096;
/// Its multiples spread evenly, and fall in step with no pattern in the order of the edges.
const GOLDEN_FRACTION: f64 = 0.618_033_988_749_895;
/// An end this near another edge lies on it once both are rounded.
const ON_EDGE: f64 = 0.0005;

/// About the most that [`merge`](super::merge) takes for these shapes.
pub fn bytes_to_merge(colliders: &[Collider], shifts: &[Point]) -> u64 {
    let edges: usize = polygons(colliders).flatten().map(|ring| ring.len()).sum();
    let own_bytes = edges as u64 * MERGED_EDGE_BYTES + meetings(colliders, edges) * MEETING_BYTES;
    own_bytes.saturating_mul(shifts.len() as u64)
}

/// About what a [`Region`](super::Region) of these shapes takes.
pub fn bytes_of_region(colliders: &[Collider], shifts: &[Point]) -> u64 {
    let mut bytes = 0;
    for collider in colliders {
        bytes += SHAPE_BYTES + shifts.len() as u64 * REPEAT_BYTES;
        let edges = match collider {
            Collider::Circle { .. } | Collider::Capsule { .. } => 0,
            Collider::Box { .. } => 4,
            Collider::Hull { points } => points.len(),
            Collider::Outline { rings } => rings.iter().map(Vec::len).sum(),
        };
        bytes += edges as u64 * EDGE_BYTES;
    }
    bytes
}

/// About how many times the shapes' edges, of which there are `edge_count`, cut each other.
fn meetings(colliders: &[Collider], edge_count: usize) -> u64 {
    let fraction = (SAMPLE_EDGES as f64 / edge_count as f64).min(1.0);
    let mut sample = Vec::new();
    let mut phase = 0.0;
    each_edge(colliders, |edge| {
        phase += GOLDEN_FRACTION;
        if phase >= 1.0 {
            phase -= 1.0;
        }
        if phase < fraction {
            sample.push(edge);
        }
    });
    let sample = BoxTree::new(sample, |edge| edge.bounds());
    let mut with_sample: u64 = 0;
    each_edge(colliders, |edge| {
        sample.each(edge.bounds(), |&other| {
            with_sample += u64::from(cut_each_other(edge, other));
        });
    });
    // Each meeting is seen from both of its edges.
    (with_sample as f64 / fraction / 2.0) as u64
}

/// Visits the edges that a merge would start from, without holding them all.
fn each_edge(colliders: &[Collider], mut visit: impl FnMut(Segment)) {
    for ring in polygons(colliders).flatten() {
        for edge in ring_edges(&ring) {
            visit(edge);
        }
    }
}

fn cut_each_other(edge: Segment, other: Segment) -> bool {
    edge.bounds().meets(other.bounds())
        && (edge.crosses(other) || ends_midway(edge, other) || ends_midway(other, edge))
}

/// Whether an end of `edge` lies on `other`, and not at one of its ends.
fn ends_midway(edge: Segment, other: Segment) -> bool {
    [edge.a, edge.b].into_iter().any(|end| {
        end != other.a && end != other.b && other.distance_squared(end) < ON_EDGE * ON_EDGE
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bar(min: [f64; 2], max: [f64; 2]) -> Collider {
        let (min, max) = (min.into(), max.into());
        Collider::Box { min, max }
    }

    #[test]
    fn a_sample_finds_how_often_the_bars_of_a_lattice_cross() {
        for count in [30, 3000] {
            let mut bars = Vec::new();
            for at in (0..count).map(|index| f64::from(index) * 10.0) {
                bars.push(bar([at, -10.0], [at + 1.0, 1e5]));
                bars.push(bar([-10.0, at], [1e5, at + 1.0]));
            }
            let exact = 4.0 * f64::from(count * count);
            let estimate = meetings(&bars, 4 * bars.len()) as f64;
            assert!((estimate / exact - 1.0).abs() < 0.05, "{estimate} {exact}");
        }
    }

    #[test]
    fn tiles_that_share_only_whole_edges_do_not_cut_each_other() {
        let tiles = [0.0, 10.0, 20.0].map(|x| bar([x, 0.0], [x + 10.0, 10.0]));
        assert_eq!(meetings(&tiles, 12), 0);
    }
}
