//! One sprite in one band of scales.

use super::choices::Choices;
use crate::colour::Tint;
use crate::geometry::{Axes, Body, Circle, Point, Pose};
use crate::layout::Placement;
use crate::placement::plan::{Plan, Span};
use crate::placement::stream::Stream;
use crate::placement::variant::Variant;
use crate::world::World;

/// A scale range is cut into this many quotas, or small sprites would crowd out large ones.
const BANDS: usize = 8;
/// A circle about the collider's centre bounds it more tightly, so it is preferred to the largest
/// inscribed circle if it has at least this fraction of that one's radius.
const CENTRED_ENOUGH: f64 = 0.7;

/// One sprite in one band of scales, with its count and its random stream.
#[derive(Clone, Debug)]
pub struct Quota<'p> {
    pub layer: u16,
    pub sprite: u16,
    /// Its sprite's index among the plan's members.
    pub member: usize,
    /// Its fraction of the layer's count.
    pub fraction: f64,
    /// How many are wanted, beyond those that were kept from an earlier layout.
    pub count: u64,
    pub stream: Stream,
    /// Settles who gets what is left over when a count is shared out.
    pub(super) tie_break: u64,
    pub scales: Choices,
    pub turns: Choices,
    pub flip: Axes,
    tints: &'p [Tint],
    /// A large circle within the collider, in the image's pixels. A throw's point is its centre.
    pub inscribed: Circle,
    /// The collider's mean area on the canvas.
    pub area: f64,
    /// The collider's greatest width on the canvas.
    pub diameter: f64,
}

impl<'p> Quota<'p> {
    /// The quotas of a layer, largest sprites first, as yet without counts.
    pub fn all_for(world: &World, layer: u16, plan: &'p Plan, stream: &Stream) -> Vec<Self> {
        let bands = if plan.scale.is_fixed() { 1 } else { BANDS };
        let total_weight: f64 = plan.members.iter().map(|member| member.weight).sum();
        let mut quotas = Vec::new();
        for (index, member) in plan.members.iter().enumerate() {
            let body = world.body(member.sprite);
            for band in 0..bands {
                let low = plan.scale.at(band as f64 / bands as f64) * member.scale;
                let high = plan.scale.at((band + 1) as f64 / bands as f64) * member.scale;
                let stream = stream.branch(&member.key).branch(&band.to_string());
                quotas.push(Self {
                    layer,
                    sprite: member.sprite,
                    member: index,
                    fraction: member.weight / total_weight / bands as f64,
                    count: 0,
                    tie_break: stream.branch("luck").word(),
                    stream,
                    scales: Choices::scales(Span { low, high }),
                    turns: Choices::turns(plan),
                    flip: plan.flip,
                    tints: &plan.tints,
                    inscribed: inscribed_circle(body),
                    // The mean of the scale's square over the band.
                    area: body.shape.area() * (low * low + low * high + high * high) / 3.0,
                    diameter: 2.0 * body.outer.radius * high,
                });
            }
        }
        quotas.sort_by(|a, b| b.bulk().total_cmp(&a.bulk()));
        quotas
    }

    /// How hard it is to fit: a long twig is harder than a pebble of the same area.
    fn bulk(&self) -> f64 {
        self.diameter * self.area.sqrt()
    }

    /// This variant of the sprite, with its pivot at the origin.
    #[inline]
    pub fn placement(&self, variant: Variant) -> Placement {
        Placement {
            pose: Pose {
                at: Point::ZERO,
                rotation: self.turns.value(variant.turn(self.turns.count())),
                scale: self.scale(variant),
                flip_x: self.flip.x && variant.flips_x(),
                flip_y: self.flip.y && variant.flips_y(),
            },
            layer: self.layer,
            sprite: self.sprite,
            tint: self.tints[variant.tint(self.tints.len())],
            pinned: false,
        }
    }

    #[inline]
    pub fn scale(&self, variant: Variant) -> f64 {
        self.scales.value(variant.scale(self.scales.count()))
    }

    /// Whether every candidate has the same turn, scale and flip.
    pub fn has_one_pose(&self) -> bool {
        self.turns.count() == 1 && self.scales.count() == 1 && !self.flip.any()
    }
}

fn inscribed_circle(body: &Body) -> Circle {
    let centred = Circle {
        center: body.outer.center,
        radius: body.center_depth,
    };
    let largest = body.inner[0];
    if centred.radius >= CENTRED_ENOUGH * largest.radius {
        centred
    } else {
        largest
    }
}
