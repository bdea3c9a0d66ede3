//! Fewer corners for traced borders, by moves that only ever add area. This is a plane form of the
//! progressive hulls in Sander, Gu, Gortler, Hoppe and Snyder, "Silhouette clipping" (2000).
//!
//! The move that adds least goes first. It is made if the ring stays near its pixels and runs into
//! no ring.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::ring::{corners, turn};
use super::{Point, Rect, Ring, Segment, signed_area};

/// New corners are multiples of this, so they print short and products of coordinates are exact.
const GRAIN: f64 = 0.25;
/// The cost of a pixel of length, beside that of a pixel of area. Among equal areas short edges
/// must go first, or one edge would creep along a staircase in quadratic time.
const LENGTH_COST: f64 = 0.01;
/// Cells of the grid of edges along the diagonal of the bounds, unless that makes them too small.
const CELLS_ACROSS: f64 = 256.0;
const SMALLEST_CELL: f64 = 8.0;

/// Simplifies closed paths of one-pixel steps, which have the pixels to their right, without
/// leaving `bounds`.
pub(super) fn simplify(paths: &[Ring], bounds: Rect, tolerance: f64) -> Vec<Ring> {
    let mut rings = Rings::new(paths, bounds, tolerance);
    let mut queue: BinaryHeap<_> = (0..rings.corners.len())
        .flat_map(|id| rings.candidates(id))
        .collect();
    while let Some(Reverse(Candidate { cost, corner, kind })) = queue.pop() {
        // A candidate is out of date if a corner near it has moved since it was queued.
        if let Some(planned) = rings.plan(corner, kind)
            && planned.cost == cost
            && let Some(changed) = rings.attempt(&planned)
        {
            queue.extend(changed.into_iter().flat_map(|id| rings.candidates(id)));
        }
    }
    rings.finish()
}

/// A move in the queue. The order of the fields is that of the queue.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    cost: Cost,
    corner: usize,
    kind: Kind,
}

/// The bits of a number that is not negative, which sort as the number does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost(u64);

impl Cost {
    /// The cost of adding this polygon, to leave an edge of this length.
    fn of(added: &[Point], length: f64) -> Self {
        Self((signed_area(added).abs() + LENGTH_COST * length).to_bits())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// Drops a concave corner.
    Bridge,
    /// Drops the edge between two convex corners, by extending its neighbours until they meet.
    Extend,
}

struct Move {
    cost: Cost,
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
    /// The place on its path that it stands for. An edge stands for the steps between the anchors
    /// of its corners.
    anchor: usize,
    previous: usize,
    next: usize,
    alive: bool,
}

/// The rings as linked lists of corners. A corner's index in `corners` is its id.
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
            let first = all.len();
            let count = corners(points).count();
            for (index, anchor) in corners(points).enumerate() {
                all.push(Corner {
                    point: points[anchor],
                    path,
                    anchor,
                    previous: first + (index + count - 1) % count,
                    next: first + (index + 1) % count,
                    alive: true,
                });
            }
        }
        let mut rings = Self {
            paths,
            bounds,
            tolerance,
            corners: all,
            cells: HashMap::new(),
        };
        for id in 0..rings.corners.len() {
            rings.index_edge(id);
        }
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

    /// The moves that would drop the corner `id`, ordered so that a heap gives the cheapest.
    fn candidates(&self, id: usize) -> impl Iterator<Item = Reverse<Candidate>> {
        let kinds = [Kind::Bridge, Kind::Extend].into_iter();
        kinds.filter_map(move |kind| {
            Some(Reverse(Candidate {
                cost: self.plan(id, kind)?.cost,
                corner: id,
                kind,
            }))
        })
    }

    /// The move of this kind that drops the corner `id`, if its angles allow one.
    fn plan(&self, id: usize, kind: Kind) -> Option<Move> {
        if !self.corners[id].alive {
            return None;
        }
        let Corner { previous, next, .. } = self.corners[id];
        let after_next = self.corners[next].next;
        let [a, b, c, d] = [previous, id, next, after_next].map(|id| self.corners[id].point);
        match kind {
            Kind::Bridge if is_convex(a, b, c) => None,
            Kind::Bridge => Some(Move {
                cost: Cost::of(&[a, b, c], a.distance(c)),
                from: previous,
                to: next,
                dropped: [id; 2],
                tip: None,
            }),
            Kind::Extend => {
                let tip = tip(a, b, c, d).filter(|&tip| self.bounds.contains(tip))?;
                Some(Move {
                    cost: Cost::of(&[a, tip, d, c, b], a.distance(d)),
                    from: previous,
                    to: after_next,
                    dropped: [id, next],
                    tip: Some(tip),
                })
            }
        }
    }

    /// Makes the move if it is allowed, and returns the corners whose own moves it changes.
    fn attempt(&mut self, planned: &Move) -> Option<[usize; 4]> {
        let from = self.corners[planned.from];
        let to = self.corners[planned.to];
        debug_assert!(from.alive && to.alive);
        let tip = match planned.tip {
            Some(point) => Some(self.anchored(point, planned)?),
            None => None,
        };
        let stays_near = match tip {
            Some(tip) => self.stays_near(from, tip) && self.stays_near(tip, to),
            None => self.stays_near(from, to),
        };
        if !stays_near || self.is_blocked(planned) {
            return None;
        }

        let [first_dropped, last_dropped] = planned.dropped;
        self.corners[first_dropped].alive = false;
        self.corners[last_dropped].alive = false;
        if let Some(tip) = tip {
            self.corners[first_dropped] = tip;
            self.join(first_dropped, planned.to);
            self.index_edge(planned.from);
        } else if to.next == planned.from {
            // What was left of a hole has closed.
            self.corners[planned.from].alive = false;
            self.corners[planned.to].alive = false;
        } else {
            self.join(planned.from, planned.to);
        }
        Some([from.previous, planned.from, first_dropped, planned.to])
    }

    fn join(&mut self, from: usize, to: usize) {
        self.corners[from].next = to;
        self.corners[to].previous = from;
        self.index_edge(from);
    }

    /// The corner at `point` that replaces the dropped ones; none if it is far from their pixels.
    fn anchored(&self, point: Point, planned: &Move) -> Option<Corner> {
        let [first, last] = planned.dropped.map(|id| self.corners[id]);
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

    /// Whether an edge between these corners is within the tolerance of its steps.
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
        (from.anchor..end).map(|unwrapped| {
            let index = unwrapped % path.len();
            let next = (index + 1) % path.len();
            (index, (path[index] + path[next]) * 0.5)
        })
    }

    /// Whether another part of any ring reaches into the area that the move adds.
    fn is_blocked(&self, planned: &Move) -> bool {
        let [first_dropped, last_dropped] = planned.dropped;
        let old_corners = [planned.from, first_dropped, last_dropped, planned.to];
        let [a, b, c, d] = old_corners.map(|id| self.corners[id].point);
        let tip = planned.tip.unwrap_or(d);
        let added = [[a, tip, b], [b, tip, c], [c, tip, d]];
        let bounds = Rect::enclosing([a, b, c, d, tip]);

        for id in self.edges_near(bounds) {
            let is_replaced = id == planned.from || planned.dropped.contains(&id);
            let edge = self.edge(id);
            if is_replaced || !edge.bounds().meets(bounds) {
                continue;
            }
            let starts_inside =
                id != planned.to && added.iter().any(|&part| triangle_holds(part, edge.a));
            let crosses = edge.crosses(Segment::new(a, tip)) || edge.crosses(Segment::new(tip, d));
            let meets_tip = planned.tip.is_some() && triangle_holds([edge.a, edge.b, edge.b], tip);
            if starts_inside || crosses || meets_tip {
                return true;
            }
        }
        false
    }

    /// The corners whose next edge may meet `area`.
    fn edges_near(&self, area: Rect) -> impl Iterator<Item = usize> {
        let cells = self.cells_of(area).filter_map(|cell| self.cells.get(&cell));
        let ids = cells.flatten().copied();
        ids.filter(|&id| self.corners[id].alive)
    }

    /// The edge after a corner.
    fn edge(&self, id: usize) -> Segment {
        let corner = &self.corners[id];
        Segment::new(corner.point, self.corners[corner.next].point)
    }

    /// Enters the edge after a corner in the grid, and clears its cells of dropped corners.
    fn index_edge(&mut self, id: usize) {
        for cell in self.cells_of(self.edge(id).bounds()) {
            let ids = self.cells.entry(cell).or_default();
            ids.retain(|&other| other != id && self.corners[other].alive);
            ids.push(id);
        }
    }

    fn cells_of(&self, area: Rect) -> impl Iterator<Item = (i32, i32)> + use<> {
        let side = (self.bounds.size().length() / CELLS_ACROSS).max(SMALLEST_CELL);
        let [left, top, right, bottom] =
            [area.min.x, area.min.y, area.max.x, area.max.y].map(|at| (at / side) as i32);
        (top..=bottom).flat_map(move |y| (left..=right).map(move |x| (x, y)))
    }
}

/// Whether the corner at `b` points out of the shape.
fn is_convex(a: Point, b: Point, c: Point) -> bool {
    turn(a, b, c) > 0.0
}

/// Where the edges `a b` and `c d` meet when extended, rounded away from the ring.
fn tip(a: Point, b: Point, c: Point, d: Point) -> Option<Point> {
    let convergence = (b - a).cross(d - c);
    if !is_convex(a, b, c) || !is_convex(b, c, d) || convergence <= 0.0 {
        return None;
    }
    let exact = b + (b - a) * ((c - b).cross(d - c) / convergence);
    let around = Rect::new(
        exact.map(|at| (at / GRAIN).floor() * GRAIN),
        exact.map(|at| (at / GRAIN).ceil() * GRAIN),
    );
    // The first rounding that leaves neither `b` nor `c` outside.
    around
        .corners()
        .into_iter()
        .find(|&tip| turn(a, tip, b) >= 0.0 && turn(b, tip, c) > 0.0 && turn(c, tip, d) >= 0.0)
}

/// Whether `point` is in or on a triangle, which may be flat.
fn triangle_holds([a, b, c]: [Point; 3], point: Point) -> bool {
    let sides = [turn(a, b, point), turn(b, c, point), turn(c, a, point)];
    (sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0))
        && Rect::enclosing([a, b, c]).contains(point)
}
