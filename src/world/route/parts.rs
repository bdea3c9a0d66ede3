//! What blocks a route, cut into short capsules. They are convex, so the way through two that are
//! linked is known, and they are of like size, so a hash finds them quickly.

use crate::geometry::{Point, Rect, Segment, Topology};
use crate::world::hash::{Discs, SpatialHash};

/// An edge is cut no finer than this fraction of the canvas's side, however narrow the route.
const FINEST_CUT: f64 = 1.0 / 512.0;
/// A hash is made for things of this fraction of its parts' size, since searches visit every
/// neighbour, and small cells leave fewer to pass over.
const HASH_SIZE: f64 = 1.0 / 3.0;

/// How hard something is to get out of the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    Loose,
    Pinned,
    /// An obstacle, a region or the canvas's edge.
    Fixed,
}

/// Everything within `radius` of a segment, whose middle is on the canvas if that repeats.
#[derive(Clone, Copy)]
pub struct Part {
    pub core: Segment,
    pub radius: f64,
    pub hold: Hold,
    /// Whether it starts where the part before it ends.
    continues: bool,
}

impl Part {
    pub fn disc(center: Point, radius: f64) -> Self {
        Self {
            core: Segment::new(center, center),
            radius,
            hold: Hold::Loose,
            continues: false,
        }
    }

    #[inline]
    pub fn center(&self) -> Point {
        (self.core.a + self.core.b) * 0.5
    }

    /// Nothing of it is farther from its centre than this.
    #[inline]
    pub fn outer(&self) -> f64 {
        self.core.vector().length() / 2.0 + self.radius
    }

    #[inline]
    pub fn shifted(self, by: Point) -> Self {
        Self {
            core: Segment::new(self.core.a + by, self.core.b + by),
            ..self
        }
    }

    /// Whether it is less than `width` from an `earlier` part, and no other link says as much.
    #[inline]
    pub fn links_to(&self, earlier: &Self, width: f64) -> bool {
        let reach = self.radius + earlier.radius + width;
        let distance_squared = if self.core.a == self.core.b {
            (earlier.core.a - self.core.a).length_squared()
        } else {
            self.core.distance_squared(earlier.core.a)
        };
        if distance_squared < reach * reach {
            // Then it is as near to the part that ends there.
            return !earlier.continues;
        }
        earlier.core.a != earlier.core.b && self.core.closer_than(earlier.core, reach)
    }

    /// From its centre to that of a linked part, by a way on which a disc of `width` has no room.
    pub fn way_to(&self, other: &Self, width: f64) -> [Segment; 2] {
        let shortest = shortest_line(self.core, other.core);
        let own_share = (self.radius + width / 2.0) / (self.radius + other.radius + width);
        let bend = shortest.a + shortest.vector() * own_share;
        [
            Segment::new(self.center(), bend),
            Segment::new(bend, other.center()),
        ]
    }
}

fn shortest_line(from: Segment, to: Segment) -> Segment {
    if from.crosses(to) {
        let fraction = (to.a - from.a).cross(to.vector()) / from.vector().cross(to.vector());
        let crossing = from.a + from.vector() * fraction.clamp(0.0, 1.0);
        return Segment::new(crossing, crossing);
    }
    let mut shortest = Segment::new(from.a, to.nearest(from.a));
    for line in [
        Segment::new(from.b, to.nearest(from.b)),
        Segment::new(from.nearest(to.a), to.a),
        Segment::new(from.nearest(to.b), to.b),
    ] {
        if line.vector().length_squared() < shortest.vector().length_squared() {
            shortest = line;
        }
    }
    shortest
}

/// Cuts edges into parts.
pub struct Cutter {
    topology: Topology,
    /// The canvas and the tiles around it. What lies beyond is left out.
    bounds: Rect,
    longest: f64,
    pub parts: Vec<Part>,
    /// Where the last part ended before it was moved onto the canvas.
    last_end: Option<Point>,
}

impl Cutter {
    pub fn new(topology: Topology, width: f64) -> Self {
        let size = topology.size();
        let canvas = Rect::new(Point::ZERO, size);
        let tiles = topology.shifts().into_iter();
        Self {
            topology,
            bounds: tiles.fold(canvas, |all, shift| all.union(canvas.shifted(shift))),
            longest: width.max(FINEST_CUT * size.x.max(size.y)),
            parts: Vec::new(),
            last_end: None,
        }
    }

    /// Makes `parts` those of one shape.
    #[inline]
    pub fn cut(&mut self, edges: impl Iterator<Item = Segment>, radius: f64, hold: Hold) {
        self.parts.clear();
        self.last_end = None;
        for edge in edges {
            self.cut_edge(edge, radius, hold);
        }
    }

    fn cut_edge(&mut self, edge: Segment, radius: f64, hold: Hold) {
        if !edge.bounds().grown(radius).meets(self.bounds) {
            return;
        }
        let middle = (edge.a + edge.b) * 0.5;
        if edge.vector().length() > self.longest.max(radius) {
            self.cut_edge(Segment::new(edge.a, middle), radius, hold);
            self.cut_edge(Segment::new(middle, edge.b), radius, hold);
            return;
        }
        let part = Part {
            core: edge,
            radius,
            hold,
            continues: self.last_end == Some(edge.a),
        };
        self.last_end = Some(edge.b);
        self.parts
            .push(part.shifted(self.topology.shift_home(middle)));
    }
}

/// Parts, and the hashes that find them. A part's id is its position in the list.
pub struct Parts {
    pub list: Vec<Part>,
    pub topology: Topology,
    /// The offsets of the canvas and of the tiles around it. A `tile` is an index into these.
    pub shifts: Vec<Point>,
    width: f64,
    /// Each for the parts that, with the route's width, are up to this size and over half of it.
    hashes: Vec<(f64, SpatialHash)>,
}

impl Parts {
    pub fn new(topology: Topology, width: f64) -> Self {
        Self {
            list: Vec::new(),
            topology,
            shifts: topology.shifts(),
            width,
            hashes: Vec::new(),
        }
    }

    #[inline]
    pub fn get(&self, id: u32, tile: u8) -> Part {
        self.list[id as usize].shifted(self.shifts[usize::from(tile)])
    }

    pub fn push(&mut self, part: Part) {
        let outer = part.outer();
        let mut size = self.width;
        while size < 2.0 * outer + self.width {
            size *= 2.0;
        }
        let known = self.hashes.iter().position(|(other, _)| *other == size);
        let index = known.unwrap_or_else(|| {
            let hash = SpatialHash::new(HASH_SIZE * size, self.topology.size());
            self.hashes.push((size, hash));
            self.hashes.len() - 1
        });
        let discs = Discs {
            center: part.center(),
            inner: part.radius,
            outer,
        };
        self.hashes[index].1.insert(self.list.len() as u32, discs);
        self.list.push(part);
    }

    /// Visits the id and the tile of each part within `reach` of a point on the canvas, and of some
    /// that are a little farther.
    #[inline]
    pub fn each_near(&self, point: Point, reach: f64, mut visit: impl FnMut(u32, u8)) {
        for (_, hash) in &self.hashes {
            let area = Rect::around(point, reach + hash.greatest_outer());
            for (tile, &shift) in (0..).zip(&self.shifts) {
                if self.topology.crosses_into(area, shift) {
                    hash.any(Discs::outer_only(point - shift, reach), &mut 0, |id| {
                        visit(id, tile);
                        false
                    });
                }
            }
        }
    }

    /// How far a point is from the nearest part, up to the route's width, and the way away from it.
    pub fn clearance(&self, point: Point) -> (f64, Point) {
        let mut least = (self.width, Point::ZERO);
        self.each_near(point, self.width, |id, tile| {
            let part = self.get(id, tile);
            let away = point - part.core.nearest(point);
            let distance = away.length() - part.radius;
            if distance < least.0 {
                least = (distance, away.unit());
            }
        });
        least
    }
}
