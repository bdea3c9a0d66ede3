//! A layer's count, shared out among its sprites and the bands of its scale range.

use super::stream::{Stream, pick};
use crate::colour::Tint;
use crate::geometry::Steps;
use crate::geometry::{Circle, Point, Pose};
use crate::layout::{Axes, Placement};
use crate::placement::{Plan, Span};
use crate::world::World;

/// A scale range is cut into this many quotas, or small sprites would crowd out large ones.
const BANDS: usize = 8;

/// Evenly spaced values, of which a candidate takes one.
#[derive(Clone, Copy, Debug)]
pub struct Choices {
    steps: Steps,
    first: i64,
    count: u64,
    /// The first value, which spares a division where it is the only one.
    low: f64,
}

impl Choices {
    /// The steps within `span`, or the one nearest to it if there is none.
    fn within(span: Span, steps: Steps) -> Self {
        let (first, last) = (steps.ceil(span.low), steps.floor(span.high));
        let (first, count) = if first <= last {
            (first, last - first + 1)
        } else {
            (steps.floor(steps.round(span.at(0.5))), 1)
        };
        Self {
            steps,
            first,
            count: count as u64,
            low: steps.value(first),
        }
    }

    fn turns(plan: &Plan) -> Self {
        let free = if plan.rotate.is_fixed() { 1e-4 } else { 0.1 };
        let steps = Steps::of(if plan.rotate_step > 0.0 {
            plan.rotate_step
        } else {
            free
        });
        let all = Self::within(plan.rotate, steps);
        // A whole turn more is the same turn again, which would then come up twice as often.
        Self {
            count: all.count.min(steps.ceil(360.0).max(1) as u64),
            ..all
        }
    }

    fn scales(span: Span) -> Self {
        Self::within(
            span,
            Steps::significant(span.low, if span.is_fixed() { 6 } else { 4 }),
        )
    }

    #[inline]
    fn value(self, index: u64) -> f64 {
        if self.count == 1 {
            self.low
        } else {
            self.steps.value(self.first + index as i64)
        }
    }

    pub fn values(self) -> impl Iterator<Item = f64> {
        (0..self.count).map(move |index| self.value(index))
    }

    pub fn span(self) -> Span {
        Span {
            low: self.value(0),
            high: self.value(self.count - 1),
        }
    }
}

/// One sprite in one band of scales, with its count and its random stream.
#[derive(Clone, Debug)]
pub struct Quota<'p> {
    pub layer: u16,
    pub sprite: u16,
    /// Its sprite's index among the plan's members.
    pub member: usize,
    /// Its share of the layer's count.
    pub share: f64,
    /// How many are wanted, beyond those that were kept from an earlier layout.
    pub count: u64,
    pub stream: Stream,
    /// Settles who gets what is left over when a count is shared out.
    luck: u64,
    pub scales: Choices,
    pub turns: Choices,
    pub flip: Axes,
    tints: &'p [Tint],
    /// A large circle within the collider, in the image's pixels. The sprite is proposed by its centre.
    pub heart: Circle,
    /// The collider's mean area on the canvas.
    pub area: f64,
    /// The collider's greatest width on the canvas.
    pub extent: f64,
}

impl<'p> Quota<'p> {
    /// The quotas of a layer, largest sprites first, as yet without counts.
    pub fn all_for(world: &World, layer: u16, plan: &'p Plan, stream: &Stream) -> Vec<Self> {
        let bands = if plan.scale.is_fixed() { 1 } else { BANDS };
        let total_weight: f64 = plan.members.iter().map(|member| member.weight).sum();
        let mut quotas = Vec::new();
        for (index, member) in plan.members.iter().enumerate() {
            let body = world.crowd.body(member.sprite);
            let central = Circle {
                center: body.outer.center,
                radius: body.center_depth,
            };
            let heart = if central.radius >= 0.7 * body.inner[0].radius {
                central
            } else {
                body.inner[0]
            };
            for band in 0..bands {
                let edge = |band: usize| plan.scale.at(band as f64 / bands as f64) * member.scale;
                let Span { low, high } = Span {
                    low: edge(band),
                    high: edge(band + 1),
                };
                let stream = stream.branch(&member.key).branch(&band.to_string());
                quotas.push(Self {
                    layer,
                    sprite: member.sprite,
                    member: index,
                    share: member.weight / total_weight / bands as f64,
                    count: 0,
                    luck: stream.branch("luck").bits(),
                    stream,
                    scales: Choices::scales(Span { low, high }),
                    turns: Choices::turns(plan),
                    flip: plan.flip,
                    tints: &plan.tints,
                    heart,
                    area: body.shape.area() * (low * low + low * high + high * high) / 3.0,
                    extent: 2.0 * body.outer.radius * high,
                });
            }
        }
        // Room taken, not area: a long twig is harder to fit than a pebble of the same weight.
        quotas.sort_by(|a, b| (b.extent * b.area.sqrt()).total_cmp(&(a.extent * a.area.sqrt())));
        quotas
    }

    /// The sprite with its pivot at the origin, and the turn, scale, flip and colour that `look` picks.
    /// The top 14 bits of `look` are left for a mask.
    #[inline]
    pub fn placement(&self, look: u64) -> Placement {
        let pose = Pose {
            at: Point::ZERO,
            rotation: self.turns.value(pick(look, 0, 22, self.turns.count)),
            scale: self.scale(look),
            flip_x: self.flip.x && look >> 36 & 1 == 1,
            flip_y: self.flip.y && look >> 37 & 1 == 1,
        };
        let tint = self.tints[pick(look, 38, 12, self.tints.len() as u64) as usize];
        Placement {
            pose,
            layer: self.layer,
            sprite: self.sprite,
            tint,
            pinned: false,
        }
    }

    #[inline]
    pub fn scale(&self, look: u64) -> f64 {
        self.scales.value(pick(look, 22, 14, self.scales.count))
    }

    /// Whether every candidate has the same turn, scale and flip.
    pub fn is_rigid(&self) -> bool {
        self.turns.count == 1 && self.scales.count == 1 && !self.flip.any()
    }
}

/// Shares `count` out so that each member, and each band within it, has its share to within one.
/// Returns the members' shares. What is `kept` counts towards them, and the quotas get what is left.
pub fn share_out(quotas: &mut [Quota], plan: &Plan, count: u64, kept: &[Placement]) -> Vec<u64> {
    let mut bands_of = vec![Vec::new(); plan.members.len()];
    quotas
        .iter()
        .enumerate()
        .for_each(|(index, quota)| bands_of[quota.member].push(index));
    let luck: Vec<u64> = quotas.iter().map(|quota| quota.luck).collect();
    let weights: Vec<f64> = plan.members.iter().map(|member| member.weight).collect();
    let shares = apportion(count, &weights, |member| luck[bands_of[member][0]]);

    let kept_of = |member: usize| {
        kept.iter()
            .filter(move |placement| placement.sprite == plan.members[member].sprite)
    };
    let lacking: Vec<f64> = (0..shares.len())
        .map(|m| shares[m].saturating_sub(kept_of(m).count() as u64) as f64)
        .collect();
    let missing = apportion(
        count.saturating_sub(kept.len() as u64),
        &lacking,
        |member| luck[bands_of[member][0]],
    );
    for (member, bands) in bands_of.iter().enumerate() {
        let lack = |&index: &usize| {
            let Span { low, high } = quotas[index].scales.span();
            let has = kept_of(member)
                .filter(|placement| (low..=high).contains(&placement.pose.scale))
                .count();
            (shares[member] as f64 / bands.len() as f64 - has as f64).max(1e-9)
        };
        let counts = apportion(
            missing[member],
            &bands.iter().map(lack).collect::<Vec<_>>(),
            |band| luck[bands[band]],
        );
        bands
            .iter()
            .zip(counts)
            .for_each(|(&index, count)| quotas[index].count = count);
    }
    shares
}

/// Whole numbers in proportion to `weights` that sum to `count`, by largest remainder and then by `luck`.
fn apportion(count: u64, weights: &[f64], luck: impl Fn(usize) -> u64) -> Vec<u64> {
    let total: f64 = weights.iter().sum();
    let exact: Vec<f64> = weights
        .iter()
        .map(|w| {
            if total > 0.0 {
                count as f64 * w / total
            } else {
                0.0
            }
        })
        .collect();
    let mut counts: Vec<u64> = exact.iter().map(|&share| share as u64).collect();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by(|&a, &b| {
        exact[b]
            .fract()
            .total_cmp(&exact[a].fract())
            .then(luck(a).cmp(&luck(b)))
    });
    let left = count.saturating_sub(counts.iter().sum());
    order
        .into_iter()
        .take(left as usize)
        .for_each(|index| counts[index] += 1);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_sum_to_the_count_and_are_each_within_one() {
        assert_eq!(
            apportion(10, &[1.0, 1.0, 1.0], |index| [5, 1, 9][index]),
            [3, 4, 3]
        );
        assert_eq!(apportion(7, &[1.0, 9.0], |_| 0), [1, 6]);
    }
}
