//! The ledges of a ground, for sprites that stay upright on its floors, ceilings and walls.

use super::interface::Row;
use super::strip::Course;
use crate::assets::Sprite;
use crate::geometry::{Point, Rect, Steps};
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::world::{FOOTING, Face, Ledge, Levelling, Terrain, World};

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

    /// On a wall with this normal, mirrors a sprite if it may be, so that it clings by its base.
    fn face_wall(&self, world: &World, placement: &mut Placement, normal: Point) {
        if self.may_flip && normal.x != 0.0 {
            let sprite = world.setup.sprite(placement);
            placement.pose.flip_x = (normal.x < 0.0) == clings_by_its_left(sprite);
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

/// In the canvas as it is turned for a face.
fn foot_of(world: &World, placement: &Placement, levelling: Levelling) -> Point {
    let mut collider = world.collider(placement);
    collider.transform = world.setup.transform(placement);
    levelling
        .stance(world.setup.sprite(placement), &collider)
        .foot
}

/// The face of its layer's ground that a sprite is nearest to standing on.
fn face_under<'w>(world: &'w World, placement: &Placement) -> Option<&'w Face> {
    let Some(Terrain::Faces(faces)) = world.terrain(placement.layer) else {
        return None;
    };
    let sprite = world.setup.sprite(placement);
    let collider = world.collider(placement);
    let misses = faces.iter().filter_map(|face| {
        let miss = face.move_onto(sprite, &collider)?.length();
        Some((miss, face))
    });
    misses
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, face)| face)
}

/// The steps of heights. A coarse snap would leave a sprite afloat or buried.
fn heights(steps: Steps) -> Steps {
    if steps.step() > FOOTING {
        Steps::of(FOOTING)
    } else {
        steps
    }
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
        self.face_wall(world, placement, stretch.normal);
        let foot = foot_of(world, placement, stretch.levelling);
        let x = steps.round(x - foot.x);
        let y = heights(steps).round(stretch.ledge.height_at(x + foot.x) - foot.y);
        placement.pose.at = stretch.levelling.undo(Point::new(x, y));
    }

    fn reseat(&self, world: &World, new: &mut Placement, old: &Placement, steps: Steps) {
        let Some(face) = face_under(world, old) else {
            return;
        };
        let levelling = face.levelling;
        self.face_wall(world, new, face.normal);
        let shift = foot_of(world, old, levelling) - foot_of(world, new, levelling);
        let at = levelling.apply(old.pose.at) + shift;
        new.pose.at = levelling.undo(Point::new(steps.round(at.x), heights(steps).round(at.y)));
    }

    fn lie(&self) -> Point {
        Point::new(1.0 - self.steep_fraction, self.steep_fraction)
    }

    /// Seeds keep their layouts on floors, where a grid has always been a lattice.
    fn holds_lattice(&self) -> bool {
        self.are_all_floors
    }
}
