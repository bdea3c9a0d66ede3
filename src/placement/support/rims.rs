//! The rims of the sprites that a layer is tucked under. Each is a closed row, once round its host.

use std::f64::consts::{PI, TAU};

use super::interface::Row;
use super::strip::Course;
use crate::geometry::{Circle, Point, Steps, direction};
use crate::layout::Placement;
use crate::placement::generator::Throw;
use crate::placement::quota::added_turn;
use crate::world::{Tuck, World};

/// Degrees, for each pixel of a host's position. They scatter the turns of any pattern of hosts,
/// and a host keeps its own whatever becomes of the others.
const TURN_PER_PIXEL: Point = Point::new(271.755_96, 205.142_5);

pub struct Rims {
    tuck: Tuck,
    hosts: Vec<Host>,
    rows: Vec<Row>,
}

struct Host {
    placement: Placement,
    /// About its middle, with its area.
    circle: Circle,
    /// The rotation of a sprite at the start of its row. It differs from host to host, or an even
    /// spread would look stamped.
    first_rotation: f64,
}

impl Rims {
    pub fn new(world: &World, tuck: Tuck) -> Self {
        let hosts = world.placements_of(tuck.under).map(|placement| {
            let collider = world.collider(placement);
            Host {
                placement: *placement,
                circle: Circle {
                    center: collider.discs().center,
                    radius: (collider.area() / PI).sqrt(),
                },
                first_rotation: (placement.pose.at.dot(TURN_PER_PIXEL)).rem_euclid(360.0),
            }
        });
        let hosts: Vec<Host> = hosts.collect();
        Self {
            tuck,
            rows: Row::end_to_end(hosts.iter().map(|host| (TAU * host.circle.radius, true))),
            hosts,
        }
    }

    /// The rotation, from -180 to 180 degrees, of a sprite that points away from its host there.
    fn rotation(&self, row: usize, x: f64) -> f64 {
        let laps = (x - self.rows[row].start) / self.rows[row].length();
        (self.hosts[row].first_rotation + 360.0 * laps) % 360.0 - 180.0
    }

    fn neck(&self, world: &World, placement: &Placement) -> Point {
        let transform = world.setup.transform(placement);
        self.tuck.neck(world.setup.sprite(placement), &transform)
    }

    fn heading(&self, row: usize, x: f64) -> Point {
        -direction(self.rotation(row, x)).perpendicular()
    }
}

impl Course for Rims {
    fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn spot(&self, row: usize, x: f64) -> Point {
        let Circle { center, radius } = self.hosts[row].circle;
        center + self.heading(row, x) * radius
    }

    fn seat(
        &self,
        world: &World,
        placement: &mut Placement,
        row: usize,
        throw: Throw,
        steps: Steps,
    ) {
        let x = throw.point.x;
        // Mirrored top to bottom, it must turn round to keep its base under the host.
        let about_turn = if placement.pose.flip_y { 180.0 } else { 0.0 };
        placement.pose.rotation =
            added_turn(placement.pose.rotation, self.rotation(row, x) + about_turn);
        let host = world.collider(&self.hosts[row].placement);
        let rim = Tuck::rim(&host, self.heading(row, x));
        placement.pose.at = (rim - self.neck(world, placement)).map(|value| steps.round(value));
    }

    fn reseat(&self, world: &World, new: &mut Placement, old: &Placement, steps: Steps) {
        let shift = self.neck(world, old) - self.neck(world, new);
        new.pose.at = (old.pose.at + shift).map(|value| steps.round(value));
    }

    fn lie(&self) -> Point {
        Point::new(1.0, 0.0)
    }
}
