//! The ledges of a ground, for sprites that stay upright on its floors, ceilings and walls.

use super::interface::Row;
use super::strip::Course;
use crate::assets::Sprite;
use crate::geometry::{Point, Rect, Steps};
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::world::{FOOTING, Face, Ledge, Levelling, World};

/// What stands on a ground covers the point that is this far from its surface.
const JUST_ABOVE: Point = Point::new(0.0, -1.0);

pub struct Ledges {
    /// Face by face, from left to right.
    stretches: Vec<Stretch>,
    rows: Vec<Row>,
    /// The fraction of their length that is walls.
    steep_fraction: f64,
    are_all_floors: bool,
    /// Whether sprites may be mirrored, so that all cling to walls by the same side.
    may_flip: bool,
}

/// The part of a ledge that is on the canvas. All is in the canvas as it is turned for its face.
struct Stretch {
    ledge: Ledge,
    levelling: Levelling,
    /// The way that the face points, on the canvas as it is.
    normal: Point,
    left: f64,
    right: f64,
}

impl Ledges {
    pub fn new(faces: &[Face], interior: Rect, may_flip: bool) -> Self {
        let stretches: Vec<Stretch> = faces
            .iter()
            .flat_map(|face| stretches(face, interior))
            .collect();
        let length = |stretch: &Stretch| stretch.right - stretch.left;
        let walls = stretches.iter().filter(|stretch| stretch.normal.x != 0.0);
        let total: f64 = stretches.iter().map(length).sum();
        Self {
            rows: Row::end_to_end(stretches.iter().map(|stretch| (length(stretch), false))),
            steep_fraction: walls.map(length).sum::<f64>() / total.max(f64::MIN_POSITIVE),
            are_all_floors: faces.iter().all(|face| face.normal.y < 0.0),
            stretches,
            may_flip,
        }
    }

    /// The stretch of a row, and the x there of a point of the frame.
    fn find(&self, row: usize, x: f64) -> (&Stretch, f64) {
        let stretch = &self.stretches[row];
        (stretch, stretch.right - (self.rows[row].end - x))
    }
}

fn stretches(face: &Face, interior: Rect) -> Vec<Stretch> {
    let interior = Rect::enclosing(
        interior
            .corners()
            .map(|corner| face.levelling.apply(corner)),
    );
    let mut ledges: Vec<&Ledge> = face
        .ledges()
        .filter(|ledge| is_usable(ledge, interior))
        .collect();
    ledges.sort_by(|a, b| {
        let by_height = || a.bounds().min.y.total_cmp(&b.bounds().min.y);
        a.left().total_cmp(&b.left()).then_with(by_height)
    });
    let stretches = ledges.into_iter().map(|ledge| Stretch {
        ledge: ledge.clone(),
        levelling: face.levelling,
        normal: face.normal,
        left: ledge.left().max(interior.min.x),
        right: ledge.right().min(interior.max.x),
    });
    stretches.collect()
}

/// Whether something could stand on it within the interior. A ledge on the bottom edge counts.
fn is_usable(ledge: &Ledge, interior: Rect) -> bool {
    let Rect { min, max } = ledge.bounds();
    max.x > interior.min.x
        && min.x < interior.max.x
        && max.y > interior.min.y
        && min.y <= interior.max.y
}

/// Art clings to a wall by its left side, unless its pivot is well over to the right.
fn clings_by_its_left(sprite: &Sprite) -> bool {
    let bounds = sprite.solid_bounds();
    sprite.pivot.x < bounds.center().x + bounds.size().x / 4.0
}

impl Course for Ledges {
    fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn spot(&self, row: usize, x: f64) -> Point {
        let (stretch, x) = self.find(row, x);
        let surface = Point::new(x, stretch.ledge.height_at(x));
        stretch.levelling.undo(surface + JUST_ABOVE)
    }

    /// The sprite's foot goes on the ledge.
    fn seat(
        &self,
        world: &World,
        placement: &mut Placement,
        row: usize,
        throw: Throw,
        steps: Steps,
    ) {
        let (stretch, x) = self.find(row, throw.point.x);
        let sprite = world.setup.sprite(placement);
        if self.may_flip && stretch.normal.x != 0.0 {
            placement.pose.flip_x = (stretch.normal.x < 0.0) == clings_by_its_left(sprite);
        }
        let mut collider = world.collider(placement);
        collider.transform = world.setup.transform(placement);
        let foot = stretch.levelling.stance(sprite, &collider).foot;
        let x = steps.round(x - foot.x);
        // A coarse snap would leave the sprite afloat or buried.
        let heights = if steps.step() > FOOTING {
            Steps::of(FOOTING)
        } else {
            steps
        };
        let y = heights.round(stretch.ledge.height_at(x + foot.x) - foot.y);
        placement.pose.at = stretch.levelling.undo(Point::new(x, y));
    }

    fn lie(&self) -> Point {
        Point::new(1.0 - self.steep_fraction, self.steep_fraction)
    }

    /// Seeds keep their layouts on floors, where a grid has always been a lattice.
    fn holds_lattice(&self) -> bool {
        self.are_all_floors
    }
}
