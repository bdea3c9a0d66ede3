//! The graph of each point's nearest neighbours, across seams too.

use std::cell::Cell;
use std::ops::Range;

use crate::geometry::{BoxTree, Point, Rect, Topology};

/// Each point is linked to this many, and to those that are linked to it.
const NEAREST: usize = 6;
/// The weight of a link to the very nearest. Others weigh under 1, and less as they are longer.
pub const NEAREST_WEIGHT: f32 = 4.0;
/// On a grid, several are nearest but for rounding: to within this factor on the squared distance.
const AS_NEAR: f64 = 1.1;
/// A search starts at this many times the squared distance that the one before ended at.
const HEADROOM: f64 = 2.0;
/// This many points are too many for the cache, so they are visited in blocks of this many pixels.
const MANY_POINTS: usize = 10_000;
const BLOCK_SIDE: f64 = 512.0;

pub struct Neighbours {
    /// Where each point's links are. Those of near points lie together, for the cache's sake.
    ranges: Vec<Range<u32>>,
    links: Vec<(u32, f32)>,
    order: Vec<u32>,
}

impl Neighbours {
    pub fn new(points: &[Point], topology: Topology) -> Self {
        let items = (0..).zip(points.iter().map(|&point| topology.home(point)));
        let tree = BoxTree::new(items.collect(), |&(_, point)| Rect::new(point, point));
        let nearest = nearest(&tree, topology);
        let mut counts = vec![0; points.len()];
        for &(from, to, _) in &nearest {
            counts[from as usize] += 1;
            counts[to as usize] += 1;
        }
        // A counting sort: each range starts empty at its end, and grows as it is filled in.
        let mut ranges = vec![0..0; points.len()];
        let mut end = 0;
        for &(index, _) in tree.items() {
            end += counts[index as usize];
            ranges[index as usize] = end..end;
        }
        let mut links = vec![(0, 0.0); 2 * nearest.len()];
        for (from, to, weight) in nearest {
            for (own, other) in [(from, to), (to, from)] {
                let range = &mut ranges[own as usize];
                range.start -= 1;
                links[range.start as usize] = (other, weight);
            }
        }
        Self {
            ranges,
            links,
            order: visiting_order(points),
        }
    }

    /// Every point's index, in an order that is quick to visit, and that an edit elsewhere leaves alone.
    pub fn in_order(&self) -> impl Iterator<Item = usize> {
        self.order.iter().map(|&index| index as usize)
    }

    /// A point's neighbours, each with the weight of its link. One may come twice.
    pub fn of(&self, index: usize) -> impl Iterator<Item = (usize, f32)> {
        let Range { start, end } = self.ranges[index];
        let links = &self.links[start as usize..end as usize];
        links
            .iter()
            .map(|&(other, weight)| (other as usize, weight))
    }
}

fn visiting_order(points: &[Point]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..points.len() as u32).collect();
    if points.len() >= MANY_POINTS {
        order.sort_by_key(|&index| {
            let block = points[index as usize] / BLOCK_SIDE;
            [block.y as u32, block.x as u32]
        });
    }
    order
}

/// A link from each point to each of its nearest, with its weight.
fn nearest(tree: &BoxTree<(u32, Point)>, topology: Topology) -> Vec<(u32, u32, f32)> {
    let points = tree.items();
    let shifts = topology.shifts();
    let wanted = NEAREST.min(points.len().saturating_sub(1));
    let mut links = Vec::with_capacity(wanted * points.len());
    let mut reach_squared = 1.0;
    // In the tree's order, each point is near the one before, and needs a like reach.
    for &(index, point) in points {
        let mut found = Vec::new();
        while found.len() < wanted {
            reach_squared *= HEADROOM;
            found = search(tree, index, point, &shifts, reach_squared);
        }
        for &(squared, other) in &found {
            links.push((index, other, weight(squared, found[0].0)));
            reach_squared = squared.max(1.0);
        }
    }
    links
}

/// The nearest others that are within reach, nearest first, each after its squared distance.
fn search(
    tree: &BoxTree<(u32, Point)>,
    index: u32,
    point: Point,
    shifts: &[Point],
    reach_squared: f64,
) -> Vec<(f64, u32)> {
    let mut found: Vec<(f64, u32)> = Vec::with_capacity(NEAREST + 1);
    let limit = Cell::new(reach_squared);
    for &shift in shifts {
        let point = point - shift;
        tree.each_where(
            |group| (group.nearest(point) - point).length_squared() < limit.get(),
            |&(other, at)| {
                let squared = (at - point).length_squared();
                if other == index || squared >= limit.get() {
                    return;
                }
                let place = found.partition_point(|near| near.0 <= squared);
                found.insert(place, (squared, other));
                found.truncate(NEAREST);
                if let Some(last) = found.get(NEAREST - 1) {
                    limit.set(last.0);
                }
            },
        );
    }
    found
}

fn weight(squared: f64, least_squared: f64) -> f32 {
    if squared <= least_squared * AS_NEAR {
        NEAREST_WEIGHT
    } else {
        (least_squared / squared) as f32
    }
}
