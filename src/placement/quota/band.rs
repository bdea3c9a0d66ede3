//! One sprite in one band of scales.

use std::f64::consts::TAU;

use super::choices::{Choices, added_turn};
use crate::colour::Tint;
use crate::field::Field;
use crate::geometry::{Axes, Body, Circle, Point, Pose, ring_edges};
use crate::layout::{Hold, Placement};
use crate::placement::plan::{Member, Plan, Span};
use crate::placement::stream::Stream;
use crate::placement::variant::Variant;
use crate::world::World;

/// A scale range is cut into this many quotas, or small sprites would crowd out large ones.
const BANDS: u64 = 8;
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
    /// Its fraction of its sprite's count.
    pub of_member: f64,
    /// How many are wanted, beyond those that were kept from an earlier layout.
    pub count: u64,
    pub stream: Stream,
    /// Settles who gets what is left over when a count is shared out.
    pub(super) tie_break: u64,
    pub scales: Choices,
    /// The field that picks the scale, and the scales that its 0 and 1 stand for.
    scale_by: Option<(&'p Field, Span)>,
    /// With such a field, the scale at which the collider has its mean area.
    pub usual_scale: Option<f64>,
    pub turns: Choices,
    wobble: f64,
    /// Whether a turn of any angle may be added to one of those.
    pub is_tilted: bool,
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
        let total_weight: f64 = plan.members.iter().map(|member| member.weight).sum();
        let mut quotas = Vec::new();
        for (index, member) in plan.members.iter().enumerate() {
            let body = world.body(member.sprite);
            let scale_by = plan.variation.scale_by.as_ref();
            for (number, band) in bands(plan, member).into_iter().enumerate() {
                let Span { low, high } = band.span;
                let stream = stream.branch(&member.key).branch(&number.to_string());
                quotas.push(Self {
                    layer,
                    sprite: member.sprite,
                    member: index,
                    fraction: member.weight / total_weight * band.fraction,
                    of_member: band.fraction,
                    count: 0,
                    tie_break: stream.branch("luck").word(),
                    stream,
                    scales: band.scales,
                    scale_by: scale_by.map(|field| (field, plan.scale.times(member.scale))),
                    usual_scale: None,
                    turns: Choices::turns(plan),
                    wobble: plan.wobble,
                    is_tilted: plan.wobble > 0.0 || plan.alignment.is_some(),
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
                rotation: self.rotation(variant),
                scale: self.scale(variant),
                flip_x: self.flip.x && variant.flips_x(),
                flip_y: self.flip.y && variant.flips_y(),
            },
            layer: self.layer,
            sprite: self.sprite,
            tint: self.tints[variant.tint(self.tints.len())],
            hold: Hold::Loose,
        }
    }

    #[inline]
    fn rotation(&self, variant: Variant) -> f64 {
        let turn = self.turns.value(variant.turn(self.turns.count()));
        if self.wobble == 0.0 {
            return turn;
        }
        added_turn(turn, self.wobble * variant.wobble())
    }

    /// The same quota with every scale multiplied by `factor`.
    pub fn grown(&self, factor: f64) -> Self {
        if factor == 1.0 {
            return self.clone();
        }
        let Span { low, high } = self.scales.span();
        Self {
            scales: Choices::scales(Span {
                low: low * factor,
                high: high * factor,
            }),
            scale_by: self
                .scale_by
                .map(|(field, range)| (field, range.times(factor))),
            usual_scale: self.usual_scale.map(|scale| scale * factor),
            area: self.area * factor * factor,
            diameter: self.diameter * factor,
            ..self.clone()
        }
    }

    /// How far from a throw's point its art may reach.
    pub fn art_reach(&self, world: &World) -> f64 {
        let center = self.inscribed.center;
        let sprite = &world.setup.sprites[usize::from(self.sprite)];
        let hull = sprite.art_hull.iter().flatten();
        let reaches = hull.map(|corner| corner.distance(center));
        let of_collider = world.body(self.sprite).reach_from(center);
        reaches.fold(of_collider, f64::max) * self.scales.span().high
    }

    /// Half the width of its art, averaged over all directions (Cauchy's formula) and its scales.
    pub fn mean_art_radius(&self, world: &World) -> f64 {
        let body = world.body(self.sprite);
        let (hull, radius) = match &world.setup.sprites[usize::from(self.sprite)].art_hull {
            Some(hull) => (hull, 0.0),
            None => (&body.hull, body.shape.radius()),
        };
        let perimeter: f64 = ring_edges(hull).map(|edge| edge.vector().length()).sum();
        (perimeter / TAU + radius) * self.scales.span().at(0.5)
    }

    #[inline]
    pub fn scale(&self, variant: Variant) -> f64 {
        self.scales.value(variant.scale(self.scales.count()))
    }

    pub fn is_scaled_by_field(&self) -> bool {
        self.scale_by.is_some()
    }

    /// The scale of this variant, if its pivot is here.
    #[inline]
    pub fn scale_at(&self, pivot: Point, variant: Variant) -> f64 {
        match self.scale_by {
            Some((field, range)) => self.scales.nearest(range.at(field.at(pivot))),
            None => self.scale(variant),
        }
    }

    /// If a field scales it, makes its area the mean over these weighted pivots. In a fill, small
    /// sprites are the more numerous as they are small.
    pub fn average_over(
        &mut self,
        world: &World,
        pivots: impl Iterator<Item = (Point, f64)>,
        is_fill: bool,
    ) {
        if !self.is_scaled_by_field() {
            return;
        }
        let mut squares = 0.0;
        let mut sprites = 0.0;
        for (pivot, weight) in pivots {
            let scale = self.scale_at(pivot, Variant::FIRST);
            let number = if is_fill {
                weight / (scale * scale)
            } else {
                weight
            };
            squares += number * scale * scale;
            sprites += number;
        }
        if sprites > 0.0 {
            self.area = world.body(self.sprite).shape.area() * squares / sprites;
            self.usual_scale = Some((squares / sprites).sqrt());
        }
    }

    /// Whether every candidate has the same turn, scale and flip.
    pub fn has_one_pose(&self) -> bool {
        !self.is_tilted && self.turns.count() == 1 && self.scales.count() == 1 && !self.flip.any()
    }
}

/// A part of a sprite's range of scales.
struct Band {
    span: Span,
    scales: Choices,
    /// Of the sprite's count.
    fraction: f64,
}

/// Smallest first. Where a field picks the scale, there is only one.
fn bands(plan: &Plan, member: &Member) -> Vec<Band> {
    let is_one = plan.scale.is_fixed() || plan.variation.scale_by.is_some();
    let most = if is_one { 1 } else { BANDS };
    if let Some(step) = plan.variation.scale_step {
        let all = Choices::stepped_scales(plan.scale.times(member.scale), step);
        let count = most.min(all.count());
        let parts = (0..count).map(|index| all.part(index, count));
        let bands = parts.map(|scales| Band {
            span: scales.span(),
            scales,
            fraction: scales.count() as f64 / all.count() as f64,
        });
        return bands.collect();
    }
    let bands = (0..most).map(|index| {
        let low = plan.scale.at(index as f64 / most as f64);
        let high = plan.scale.at((index + 1) as f64 / most as f64);
        let span = Span { low, high }.times(member.scale);
        Band {
            span,
            scales: Choices::scales(span),
            fraction: 1.0 / most as f64,
        }
    });
    bands.collect()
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
