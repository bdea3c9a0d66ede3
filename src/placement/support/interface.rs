//! What every support can do.

use crate::geometry::{Point, Rect, Shape, Steps, Topology};
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::placement::plan::Lattice;
use crate::placement::quota::Quota;
use crate::world::World;

/// One unbroken line, as a part of the frame's x axis.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub start: f64,
    pub end: f64,
    /// Whether its end leads on to its start.
    pub is_closed: bool,
}

impl Row {
    /// The point at which two rows meet belongs to the earlier.
    const JUST_PAST: f64 = 1e-7;

    /// Rows of these lengths, each with whether it is closed.
    pub fn end_to_end(lines: impl Iterator<Item = (f64, bool)>) -> Vec<Self> {
        let mut end = 0.0;
        let rows = lines.map(|(length, is_closed)| {
            let start = end;
            end += length;
            Self {
                start,
                end,
                is_closed,
            }
        });
        rows.collect()
    }

    pub fn length(&self) -> f64 {
        self.end - self.start
    }

    /// The point of the frame that is this far along it. Past an end, a closed row goes round again.
    pub fn at(&self, station: f64) -> Point {
        let station = if self.is_closed {
            station.rem_euclid(self.length())
        } else {
            station
        };
        let x = self.start + station.max(Self::JUST_PAST);
        Point::new(x.min(self.end), 0.0)
    }
}

/// Where a layer's pivots may lie, in coordinates of its own.
///
/// A *measure* is how much of the support something takes: an area, or on curves a length.
pub trait Support: Send + Sync {
    // The frame.

    /// The points that are worth proposing.
    fn frame(&self) -> Rect;

    /// How the frame's edges join.
    fn topology(&self) -> Topology;

    /// Bounds for the frame that stay the same through small edits, so that throws do too.
    fn stable_frame(&self) -> Rect;

    /// The points at which art with these bounds about its point stays within the frame.
    fn frame_for_art(&self, art: Rect) -> Rect;

    /// The points that stand for some place on the canvas, allowed or not.
    fn extent(&self) -> Rect;

    /// How far a point is from where the frame ends. A seam is no end.
    fn distance_to_edge(&self, point: Point) -> f64;

    // From the frame to the canvas.

    /// Brings a sprite, which is now at the origin, to the throw's point, and may turn or mirror it
    /// to suit. `anchor` is the point of its image to put there, unless the support has a say in that.
    fn seat(
        &self,
        world: &World,
        placement: &mut Placement,
        anchor: Point,
        throw: Throw,
        steps: Steps,
    );

    /// Whether a sprite is aligned by where its pivot lands, rather than by its spot on the canvas.
    fn aligns_at_pivot(&self) -> bool;

    /// Seats `new`, which has the pivot of `old`, in that one's place. Each comes with its anchor.
    fn reseat(
        &self,
        world: &World,
        new: (&mut Placement, Point),
        old: (&Placement, Point),
        steps: Steps,
    );

    /// Where in the frame a sprite is, which was thrown at `point` and landed at `position`.
    fn point_of(&self, point: Point, position: Point) -> Point;

    /// A point of the canvas that any sprite thrown at this point of the extent would cover.
    fn spot_on_canvas(&self, point: Point) -> Point;

    /// The part of the canvas that the anchors of throws within `area` land in, if that is known.
    fn area_on_canvas(&self, area: Rect) -> Option<Rect>;

    /// Whether points of the frame are as far apart as their sprites will be. Only then can the
    /// spatial hash reject a throw, or keep throws apart, by its point alone.
    fn keeps_distances(&self) -> bool;

    // Measures.

    fn frame_measure(&self) -> f64;

    /// The measure of one position, where positions are `step` apart.
    fn position_measure(&self, step: f64) -> f64;

    /// The measure of a set of such positions, from the area that their squares have in the frame.
    fn measure_of_squares(&self, area: f64, step: f64) -> f64;

    /// The measure of a collider at this scale.
    fn shape_measure(&self, shape: &Shape, scale: f64) -> f64;

    /// The mean measure that a sprite of this quota occupies, with half the gap all round it.
    fn occupied_by(&self, world: &World, quota: &Quota, gap: f64) -> f64;

    /// The same for the quota's smallest sprite, if a fill would go on to put many of those into
    /// the holes between others.
    fn occupied_by_smallest(&self, world: &World, quota: &Quota, gap: f64) -> Option<f64>;

    // Patterns.

    /// Whether a grid is a lattice over the frame. If not, it is spread along the rows.
    fn holds_lattice(&self) -> bool;

    /// The unbroken lines that the frame is made of, end to end; none if it is an area.
    fn rows(&self) -> &[Row];

    /// A point of the frame moved by `offset`, but not onto another row.
    fn moved(&self, point: Point, offset: Point) -> Point;

    /// A number for a place where rows meet, if one is within `reach` of this point of the canvas.
    fn junction_near(&self, spot: Point, reach: f64) -> Option<usize>;

    /// The nearest to this lattice that the frame can hold.
    fn lattice(&self, wanted: Lattice) -> Lattice;

    /// A pleasing number of clusters for this many sprites, not yet rounded.
    fn clusters_for(&self, sprites: f64) -> f64;

    /// The radius of the neighbourhood of a point that has this measure.
    fn radius_of(&self, measure: f64) -> f64;

    /// The axes of a neighbourhood with these radii, whose long one lies along `direction` if it can.
    fn ellipse(&self, direction: Point, long: f64, short: f64) -> [Point; 2];
}
