//! A ground's ledges laid end to end, so that every strategy can treat them as one line.

use crate::geometry::Steps;
use crate::geometry::{Point, Rect};
use crate::layout::{Canvas, Placement};
use crate::world::{Ledge, Stance, Terrain, World};

#[derive(Clone, Debug)]
pub struct Ledges {
    stretches: Vec<Stretch>,
}

/// The part of a ledge that is on the canvas.
#[derive(Clone, Debug)]
struct Stretch {
    ledge: Ledge,
    right: f64,
    /// How far along the line it ends.
    end: f64,
}

impl Ledges {
    pub fn new(terrain: &Terrain, canvas: &Canvas) -> Self {
        let Rect { min, max } = canvas.interior();
        let is_on_canvas = |ledge: &&Ledge| {
            let bounds = ledge.bounds();
            bounds.max.x > min.x
                && bounds.min.x < max.x
                && bounds.max.y > min.y
                && bounds.min.y <= max.y
        };
        let mut ledges: Vec<&Ledge> = terrain.ledges().filter(is_on_canvas).collect();
        ledges.sort_by(|a, b| {
            a.left()
                .total_cmp(&b.left())
                .then(a.bounds().min.y.total_cmp(&b.bounds().min.y))
        });
        let mut end = 0.0;
        let stretch = |ledge: &Ledge| {
            let right = ledge.right().min(max.x);
            end += right - ledge.left().max(min.x);
            Stretch {
                ledge: ledge.clone(),
                right,
                end,
            }
        };
        Self {
            stretches: ledges.into_iter().map(stretch).collect(),
        }
    }

    pub fn length(&self) -> f64 {
        self.stretches.last().map_or(0.0, |stretch| stretch.end)
    }

    /// The ledge at this distance along the line, and the x on the canvas there.
    fn find(&self, along: f64) -> Option<(&Ledge, f64)> {
        let index = self
            .stretches
            .partition_point(|stretch| stretch.end < along);
        let stretch = self.stretches.get(index).or(self.stretches.last())?;
        Some((&stretch.ledge, stretch.right - (stretch.end - along)))
    }

    /// The point of the surface at this distance along the line.
    pub fn point(&self, along: f64) -> Point {
        self.find(along)
            .map_or(Point::ZERO, |(ledge, x)| Point::new(x, ledge.height_at(x)))
    }

    /// The position that stands a sprite, which is now at the origin, this far along the line.
    pub fn position(
        &self,
        world: &World,
        placement: &Placement,
        along: f64,
        steps: Steps,
    ) -> Point {
        let Some((ledge, x)) = self.find(along) else {
            return Point::ZERO;
        };
        let mut figure = world.crowd.figure(placement);
        figure.transform = world.setup.transform(placement);
        let foot = Stance::of(world.setup.sprite(placement), &figure).foot;
        let x = steps.round(x - foot.x);
        // A coarse snap would leave the sprite afloat or buried.
        let heights = if steps.step() > 1.0 {
            Steps::of(1.0)
        } else {
            steps
        };
        Point::new(x, heights.round(ledge.height_at(x + foot.x) - foot.y))
    }
}
