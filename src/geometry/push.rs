//! How far apart two shapes are, and the shortest way to part them.

use std::cell::Cell;

use super::{Point, Posed, Rect, Segment, TOUCH, direction};

/// Directions that [`shortest_move`] tries at each distance.
const DIRECTIONS: u32 = 16;
/// Halvings of the distance along a direction that is clear: enough for a thousandth of a pixel in 60.
const HALVINGS: u32 = 16;

impl Posed<'_> {
    /// The distance from edge to edge; zero if they overlap.
    pub fn distance(&self, other: &Posed) -> f64 {
        if self.closer_than(other, 0.0) {
            0.0
        } else {
            self.line_to(other).length()
        }
    }

    /// The shortest move that brings this shape to touch `other`, which it does not overlap.
    pub fn line_to(&self, other: &Posed) -> Point {
        let offset = other.offset_from(self);
        // Polygons that touch are drawn in to stand a hair apart.
        let length = offset.length() - self.radius() - other.radius();
        offset.unit() * if length > 10.0 * TOUCH { length } else { 0.0 }
    }

    /// The move that takes this shape `gap` clear of `other`; none if it is clear already.
    ///
    /// For two convex shapes it is the shortest. For others it is the shortest that a search finds.
    pub fn way_out(&self, other: &Posed, gap: f64) -> Option<Point> {
        if !self.closer_than(other, gap) {
            return None;
        }
        let reach = self.radius() + other.radius() + gap;
        let is_convex = self.shape.is_convex() && other.shape.is_convex();
        let is_clear = |by| !self.shifted(by).closer_than(other, gap);
        if !self.closer_than(other, -reach) {
            let offset = self.offset_from(other);
            let straight = offset.unit() * reach - offset;
            if is_convex || is_clear(straight) {
                return Some(straight);
            }
        } else if is_convex {
            let (axis, depth) = self.shallowest_axis(other);
            return Some(axis * (depth + reach));
        }
        let (own, others) = (
            self.rough_bounds().size().length(),
            other.rough_bounds().size().length(),
        );
        // From deep inside, a small hole would slip between the search's directions, so it starts at the nearest edge.
        let start = Some(-self.offset_from(other))
            .filter(|offset| offset.length() > own)
            .unwrap_or(Point::ZERO);
        let rest = shortest_move(own.min(others) / 64.0, 2.0 * (own + others + gap), |by| {
            is_clear(start + by)
        });
        rest.map(|rest| start + rest)
    }

    /// From the nearest point on the edges of `other` to the nearest on ours, given that none cross.
    fn offset_from(&self, other: &Posed) -> Point {
        if self.shape.edges().items().len() > other.shape.edges().items().len() {
            return -other.offset_from(self);
        }
        let to_other = self.transform.seen_from(&other.transform);
        let best = Cell::new(Point::new(f64::INFINITY, 0.0));
        let is_shorter = |offset: Point| offset.length_squared() < best.get().length_squared();
        for own in self.shape.edges().items() {
            let own = Segment::new(to_other.apply(own.a), to_other.apply(own.b));
            let Rect { min, max } = own.bounds();
            let may_be_nearer = |group: Rect| {
                is_shorter(Rect::new(min - group.max, max - group.min).nearest(Point::ZERO))
            };
            other.shape.edges().any_where(may_be_nearer, |edge| {
                let from_our_ends = [own.a, own.b].map(|end| end - edge.nearest(end));
                let from_its_ends = [edge.a, edge.b].map(|end| own.nearest(end) - end);
                let offsets = from_our_ends.into_iter().chain(from_its_ends);
                offsets
                    .filter(|&offset| is_shorter(offset))
                    .for_each(|offset| best.set(offset));
                false
            });
        }
        other.transform.apply_to_offset(best.get())
    }

    /// The direction in which the convex cores overlap least, and by how much. It is square to one of their edges.
    fn shallowest_axis(&self, other: &Posed) -> (Point, f64) {
        let edges = |posed: &Posed| -> Vec<Segment> {
            let moved = |edge: &Segment| {
                Segment::new(posed.transform.apply(edge.a), posed.transform.apply(edge.b))
            };
            posed.shape.edges().items().iter().map(moved).collect()
        };
        let (ours, theirs) = (edges(self), edges(other));
        let extent = |edges: &[Segment], axis: Point| {
            edges
                .iter()
                .map(|edge| edge.a.dot(axis).max(edge.b.dot(axis)))
                .fold(f64::MIN, f64::max)
        };
        let normals = ours
            .iter()
            .chain(&theirs)
            .map(|edge| (edge.b - edge.a).unit().perpendicular());
        let axes = normals
            .filter(|&normal| normal != Point::ZERO)
            .flat_map(|normal| [normal, -normal]);
        let depths = axes.map(|axis| (axis, extent(&theirs, axis) + extent(&ours, -axis)));
        // Two circles on one centre have no edges, and every way is as short.
        depths
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((Point::new(1.0, 0.0), 0.0))
    }
}

/// A short move, of at most `limit`, that `is_clear` accepts. It looks in ever wider rings from `first` outwards,
/// so it may step over a narrow opening.
pub fn shortest_move(first: f64, limit: f64, is_clear: impl Fn(Point) -> bool) -> Option<Point> {
    let step = 360.0 / f64::from(DIRECTIONS);
    let rings = std::iter::successors(Some(first.max(1e-6)), |ring| Some(ring * 1.4))
        .take_while(|&ring| ring <= limit);
    for ring in rings {
        let mut best = None;
        let try_angle = |best: &mut Option<(f64, f64)>, angle: f64| {
            let (way, mut blocked, mut clear) = (
                direction(angle),
                0.0,
                best.map_or(ring, |(_, length)| length),
            );
            if is_clear(way * clear) {
                for _ in 0..HALVINGS {
                    let middle = (blocked + clear) / 2.0;
                    *(if is_clear(way * middle) {
                        &mut clear
                    } else {
                        &mut blocked
                    }) = middle;
                }
                *best = Some((angle, clear));
            }
        };
        (0..DIRECTIONS).for_each(|index| try_angle(&mut best, f64::from(index) * step));
        for share in [0.5, -0.5, 0.25, -0.25, 0.125, -0.125] {
            let Some((angle, _)) = best else { break };
            try_angle(&mut best, angle + share * step);
        }
        if let Some((angle, length)) = best {
            return Some(direction(angle) * length);
        }
    }
    None
}
