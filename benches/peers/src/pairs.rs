//! All overlapping pairs among circles and upright squares: a tree is built for the bounds, and an exact test follows.

use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use serde_json::Value;

use crate::{number, placements, timing};

type Pairs = Vec<(u32, u32)>;

/// A square of half-side `half`, grown by `radius`. One of the two is zero.
pub struct Body {
    center: [f32; 2],
    half: f32,
    radius: f32,
}

impl Body {
    fn corners(&self) -> [[f32; 2]; 2] {
        [-1.0, 1.0].map(|sign| self.center.map(|at| at + sign * (self.half + self.radius)))
    }

    /// Touching is not overlapping.
    fn overlaps(&self, other: &Self) -> bool {
        let [x, y] = [0, 1]
            .map(|axis| (self.center[axis] - other.center[axis]).abs() - self.half - other.half);
        x.max(y) < 0.0
            || x.max(0.0).powi(2) + y.max(0.0).powi(2) < (self.radius + other.radius).powi(2)
    }
}

pub fn time(layout: &Value, search: fn(&[Body]) -> Pairs) {
    let side = number(&layout["sprites"][0]["width"]);
    let body = |placement: &Value| {
        let reach = side / 2.0 * number(&placement["scale"]);
        let (half, radius) = if placement["sprite"] == "circle" {
            (0.0, reach)
        } else {
            (reach, 0.0)
        };
        Body {
            center: ["x", "y"].map(|axis| number(&placement[axis])),
            half,
            radius,
        }
    };
    let bodies: Vec<_> = placements(layout).iter().map(body).collect();
    timing::report(|| search(&bodies).len());
}

pub fn with_parry(bodies: &[Body]) -> Pairs {
    let bounds = bodies
        .iter()
        .map(Body::corners)
        .map(|[min, max]| Aabb::new(min.into(), max.into()));
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
    let mut pairs = Vec::new();
    tree.traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut |a, b| {
        if bodies[a as usize].overlaps(&bodies[b as usize]) {
            pairs.push((a, b));
        }
    });
    pairs
}

pub fn with_rstar(bodies: &[Body]) -> Pairs {
    let bounds = bodies
        .iter()
        .map(Body::corners)
        .map(|[min, max]| Rectangle::from_corners(min, max));
    let tree = RTree::bulk_load(
        bounds
            .zip(0_u32..)
            .map(|(bounds, index)| GeomWithData::new(bounds, index))
            .collect(),
    );
    let candidates = tree
        .intersection_candidates_with_other_tree(&tree)
        .map(|(a, b)| (a.data, b.data));
    candidates
        .filter(|&(a, b)| a < b && bodies[a as usize].overlaps(&bodies[b as usize]))
        .collect()
}
