//! Measures the area that is really free, by sampling what cannot be ruled out.

use super::{Aim, Domain, Room};
use crate::geometry::Steps;
use crate::geometry::{Point, Rect};
use crate::placement::stream::Stream;
use crate::world::{Probe, Scope, World};

/// Enough for the area to be right to a few parts in a thousand.
const SAMPLES: usize = 16_384;
/// A sample is tested against every earlier layer, so after each this many layers there are fewer.
const LAYERS: usize = 16;

/// How much of a domain is open.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The open area, or length along a ground, weighted by painted density.
    pub area: f64,
    /// Points spread over it in the same way; none if the whole frame is open.
    pub points: Option<Vec<Point>>,
}

impl Domain<'_> {
    /// `reach` is how far a sprite extends, which widens the band that lies beside something.
    pub fn survey(&self, world: &World, scope: Scope, reach: f64) -> Survey {
        let whole = if self.is_line() {
            self.frame.size().x
        } else {
            self.frame.area()
        };
        if whole <= 0.0 || (self.mask.is_none() && world.is_open_to(self.layer, scope)) {
            return Survey {
                area: whole.max(0.0),
                points: None,
            };
        }
        let (aim, wanted) = (
            self.bare_aim(reach),
            SAMPLES / (1 + usize::from(self.layer) / LAYERS),
        );
        let mut room = Room::new(&Self {
            steps: Steps::HUNDREDTHS,
            ..self.clone()
        });
        while !room.is_empty() && room.len() < wanted / 4 && room.side() > 0.0 {
            room.narrow(
                2,
                |_, _| (),
                |area| self.rules_out(world, &aim, scope, area),
            );
        }
        let mut stream = Stream::new(&["survey"]);
        let (samples, mut total, mut points) = (
            room.len() * wanted.div_ceil(room.len().max(1)),
            0.0,
            Vec::new(),
        );
        for sample in 0..samples {
            let throw = stream.throw();
            let Some(point) = room.point_in(sample % room.len(), throw.place) else {
                continue;
            };
            let density = self.openness(world, scope, reach, point);
            total += density;
            points.extend(self.lets_through(density, throw.look).then_some(point));
        }
        let sampled = if self.is_line() {
            room.area() / Steps::HUNDREDTHS.step()
        } else {
            room.area()
        };
        Survey {
            area: sampled * total / samples.max(1) as f64,
            points: Some(points),
        }
    }

    /// The painted density at a point of the frame, or zero if it is not open.
    pub fn openness(&self, world: &World, scope: Scope, reach: f64, point: Point) -> f64 {
        let is_beyond = self.is_line() && !self.frame.contains(point);
        // What stands on a ground is just above it.
        let above = |ledges: &super::Ledges| ledges.point(point.x) - Point::new(0.0, 1.0);
        let point = self
            .setup
            .canvas
            .topology()
            .home(self.ledges.as_ref().map_or(point, above));
        if is_beyond || world.rules_out(&self.bare_aim(reach).probe, scope, Rect::new(point, point))
        {
            return 0.0;
        }
        self.painted(point)
    }

    fn bare_aim(&self, reach: f64) -> Aim {
        let probe = Probe {
            layer: self.layer,
            sprite: None,
            inner: 0.0,
            outer: reach,
        };
        Aim {
            probe,
            drift: Point::ZERO,
            pivot_reach: 0.0,
            is_exact: false,
        }
    }
}
