//! Fewer corners for traced borders, by moves that only ever add area (Sander and others' progressive hulls).
//!
//! The move that adds least goes first. It is made if the ring stays near its pixels and runs into no ring.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::trace::corners;
use super::{Point, Rect, Ring, Segment, signed_area};

/// New corners are multiples of this, so they print short and every product of coordinates is exact.
const GRAIN: f64 = 0.25;

/// Simplifies closed paths of one-pixel steps, which have the pixels to their right, without leaving `bounds`.
pub(super) fn simplify(paths: &[Ring], bounds: Rect, tolerance: f64) -> Vec<Ring> {
    let mut rings = Rings::new(paths, bounds, tolerance);
    let mut queue: BinaryHeap<_> = (0..rings.corners.len())
        .flat_map(|id| rings.offers(id))
        .collect();
    while let Some(Reverse((cost, id, kind))) = queue.pop() {
        // An offer is out of date if a corner near it has moved since.
        let Some(step) = rings.plan(id, kind).filter(|step| step.cost == cost) else {
            continue;
        };
        if let Some(changed) = rings.attempt(&step) {
            queue.extend(changed.into_iter().flat_map(|id| rings.offers(id)));
        }
    }
    rings.finish()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// Drops a concave corner.
    Bridge,
    /// Drops the edge between two convex corners, by extending its neighbours until they meet.
    Extend,
}

struct Move {
    cost: u64,
    /// The corners that stay on either side.
    from: usize,
    to: usize,
    /// The corners between them, which go; a bridge names its one twice.
    dropped: [usize; 2],
    /// The corner that takes their place.
    tip: Option<Point>,
}

#[derive(Clone, Copy)]
struct Corner {
    point: Point,
    path: usize,
    /// The place on its path that it stands for. An edge answers for the steps between its corners' anchors.
    anchor: usize,
    previous: usize,
    next: usize,
    alive: bool,
}

struct Rings<'a> {
    paths: &'a [Ring],
    bounds: Rect,
    tolerance: f64,
    corners: Vec<Corner>,
    /// For each cell of a grid, the corners whose next edge may lie in it.
    cells: HashMap<(i32, i32), Vec<usize>>,
}

impl<'a> Rings<'a> {
    fn new(paths: &'a [Ring], bounds: Rect, tolerance: f64) -> Self {
        let mut all = Vec::new();
        for (path, points) in paths.iter().enumerate() {
            let (first, count) = (all.len(), corners(points).count());
            all.extend(corners(points).enumerate().map(|(index, anchor)| {
                let (previous, next) = (
                    first + (index + count - 1) % count,
                    first + (index + 1) % count,
                );
                Corner {
                    point: points[anchor],
                    path,
                    anchor,
                    previous,
                    next,
                    alive: true,
                }
            }));
        }
        let mut rings = Self {
            paths,
            bounds,
            tolerance,
            corners: all,
            cells: HashMap::new(),
        };
        (0..rings.corners.len()).for_each(|id| rings.file(id));
        rings
    }

    fn finish(&self) -> Vec<Ring> {
        // No move changes the order of a ring's corners.
        let alive: Vec<&Corner> = self.corners.iter().filter(|corner| corner.alive).collect();
        alive
            .chunk_by(|a, b| a.path == b.path)
            .map(|ring| ring.iter().map(|corner| corner.point).collect())
            .collect()
    }

    fn offers(&self, id: usize) -> impl Iterator<Item = Reverse<(u64, usize, Kind)>> {
        let offer = move |kind| Some(Reverse((self.plan(id, kind)?.cost, id, kind)));
        [Kind::Bridge, Kind::Extend].into_iter().filter_map(offer)
    }

    /// The move of this kind that drops the corner `id`, if its angles allow one.
    fn plan(&self, id: usize, kind: Kind) -> Option<Move> {
        let Corner { previous, next, .. } = Some(self.corners[id]).filter(|corner| corner.alive)?;
        let after = self.corners[next].next;
        let [a, b, c, d] = [previous, id, next, after].map(|id| self.corners[id].point);
        // Among equal areas short edges go first, or one edge would creep along a staircase in quadratic time.
        let cost = |area: f64, end: Point| (area.abs() + 0.01 * a.distance(end)).to_bits();
        match kind {
            Kind::Bridge => (turn(a, b, c) <= 0.0).then(|| Move {
                cost: cost(signed_area(&[a, b, c]), c),
                from: previous,
                to: next,
                dropped: [id; 2],
                tip: None,
            }),
            Kind::Extend => {
                let tip = tip(a, b, c, d).filter(|&tip| self.bounds.contains(tip))?;
                let cost = cost(signed_area(&[a, tip, d, c, b]), d);
                Some(Move {
                    cost,
                    from: previous,
                    to: after,
                    dropped: [id, next],
                    tip: Some(tip),
                })
            }
        }
    }

    /// Makes the move if it is allowed, and returns the corners whose own moves it changes.
    fn attempt(&mut self, step: &Move) -> Option<[usize; 4]> {
        let (from, to) = (self.corners[step.from], self.corners[step.to]);
        let tip = match step.tip {
            Some(point) => Some(self.anchored(point, step)?),
            None => None,
        };
        let stays_near = match tip {
            Some(tip) => self.stays_near(from, tip) && self.stays_near(tip, to),
            None => self.stays_near(from, to),
        };
        if !stays_near || self.is_blocked(step) {
            return None;
        }
        step.dropped
            .into_iter()
            .for_each(|id| self.corners[id].alive = false);
        if let Some(tip) = tip {
            self.corners[step.dropped[0]] = tip;
            self.join(step.dropped[0], step.to);
            self.file(step.from);
        } else if to.next == step.from {
            // What was left of a hole has closed.
            [step.from, step.to]
                .into_iter()
                .for_each(|id| self.corners[id].alive = false);
        } else {
            self.join(step.from, step.to);
        }
        Some([from.previous, step.from, step.dropped[0], step.to])
    }

    fn join(&mut self, from: usize, to: usize) {
        self.corners[from].next = to;
        self.corners[to].previous = from;
        self.file(from);
    }

    /// The corner at `point` that replaces the move's dropped ones; none if it is too far from their pixels.
    fn anchored(&self, point: Point, step: &Move) -> Option<Corner> {
        let [first, last] = step.dropped.map(|id| self.corners[id]);
        let distances = self
            .steps(first, last)
            .map(|(index, middle)| (middle.distance(point), index));
        let (distance, anchor) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance <= self.tolerance).then_some(Corner {
            point,
            anchor,
            ..first
        })
    }

    fn stays_near(&self, from: Corner, to: Corner) -> bool {
        let edge = Segment::new(from.point, to.point);
        self.steps(from, to)
            .all(|(_, middle)| edge.distance_squared(middle) <= self.tolerance * self.tolerance)
    }

    /// The index and the middle of each step of the path between two corners.
    fn steps(&self, from: Corner, to: Corner) -> impl Iterator<Item = (usize, Point)> {
        let path = &self.paths[from.path];
        let end = if to.anchor < from.anchor {
            to.anchor + path.len()
        } else {
            to.anchor
        };
        (from.anchor..end).map(|i| {
            (
                i % path.len(),
                (path[i % path.len()] + path[(i + 1) % path.len()]) * 0.5,
            )
        })
    }

    /// Whether another part of any ring reaches into the area that the move adds.
    fn is_blocked(&self, step: &Move) -> bool {
        let [a, b, c, d] =
            [step.from, step.dropped[0], step.dropped[1], step.to].map(|id| self.corners[id].point);
        let tip = step.tip.unwrap_or(d);
        let area = Rect::enclosing([a, b, c, d, tip]);
        let is_covered = |point| {
            [[a, tip, b], [b, tip, c], [c, tip, d]]
                .into_iter()
                .any(|part| holds(part, point))
        };
        let blocks = |id: usize| {
            let edge = self.edge(id);
            edge.bounds().meets(area)
                && ((id != step.to && is_covered(edge.a))
                    || edge.crosses(Segment::new(a, tip))
                    || edge.crosses(Segment::new(tip, d))
                    || step
                        .tip
                        .is_some_and(|tip| holds([edge.a, edge.b, edge.b], tip)))
        };
        let near = self
            .cells_of(area)
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .copied();
        near.filter(|&id| self.corners[id].alive && id != step.from && !step.dropped.contains(&id))
            .any(blocks)
    }

    fn edge(&self, id: usize) -> Segment {
        Segment::new(
            self.corners[id].point,
            self.corners[self.corners[id].next].point,
        )
    }

    /// Enters the edge after a corner in the grid, and clears its cells of dropped corners.
    fn file(&mut self, id: usize) {
        for cell in self.cells_of(self.edge(id).bounds()) {
            let ids = self.cells.entry(cell).or_default();
            ids.retain(|&other| other != id && self.corners[other].alive);
            ids.push(id);
        }
    }

    fn cells_of(&self, area: Rect) -> impl Iterator<Item = (i32, i32)> + use<> {
        let side = (self.bounds.size().length() / 256.0).max(8.0);
        let [left, top, right, bottom] =
            [area.min.x, area.min.y, area.max.x, area.max.y].map(|at| (at / side) as i32);
        (top..=bottom).flat_map(move |y| (left..=right).map(move |x| (x, y)))
    }
}

/// Positive if the way from `a` through `b` to `c` bends to the right on screen: at a convex corner.
fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b - a).cross(c - b)
}

/// Where the edges `a b` and `c d` meet when extended, rounded away from the ring.
fn tip(a: Point, b: Point, c: Point, d: Point) -> Option<Point> {
    let closing = (b - a).cross(d - c);
    if turn(a, b, c) <= 0.0 || turn(b, c, d) <= 0.0 || closing <= 0.0 {
        return None;
    }
    let exact = b + (b - a) * ((c - b).cross(d - c) / closing);
    let around = Rect::new(
        exact.map(|at| (at / GRAIN).floor() * GRAIN),
        exact.map(|at| (at / GRAIN).ceil() * GRAIN),
    );
    let encloses =
        |&tip: &Point| turn(a, tip, b) >= 0.0 && turn(b, tip, c) > 0.0 && turn(c, tip, d) >= 0.0;
    around.corners().into_iter().find(encloses)
}

/// Whether `point` is in or on a triangle, which may be flat.
fn holds([a, b, c]: [Point; 3], point: Point) -> bool {
    let sides = [turn(a, b, point), turn(b, c, point), turn(c, a, point)];
    (sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0))
        && Rect::enclosing([a, b, c]).contains(point)
}
