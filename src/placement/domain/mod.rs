//! Where to propose. Strategies pick points of a plain frame; masks, regions and grounds stay behind this.

mod ledges;
mod room;
mod survey;

use ledges::Ledges;
pub use room::{Room, Square};
pub use survey::Survey;

use super::generator::Throw;
use super::quota::Quota;
use super::stream::share;
use crate::field::Mask;
use crate::geometry::Steps;
use crate::geometry::{Point, Pose, Rect, Region};
use crate::layout::{Axes, Placement, Setup};
use crate::world::{Probe, Scope, World};

#[derive(Clone, Debug)]
pub struct Domain<'a> {
    setup: &'a Setup,
    layer: u16,
    /// The points that are worth proposing. On a ground, its ledges are laid end to end along the x axis.
    pub frame: Rect,
    /// The axes along which the frame's edges join.
    pub wrap: Axes,
    /// The positions that sprites may take.
    pub steps: Steps,
    mask: Option<&'a Mask>,
    /// Whether the mask's greys count as white.
    is_whitened: bool,
    ledges: Option<Ledges>,
    /// What every position must lie in, besides.
    fence: Option<Region>,
}

/// How one quota's sprites relate to the points that they are proposed by.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub probe: Probe,
    /// Where the sprite's heart ends up, from the point, once its position is rounded.
    drift: Point,
    /// How far from the point its pivot may be.
    pivot_reach: f64,
    /// Whether a point that is not ruled out is sure to have room, as for an unvarying circle.
    pub is_exact: bool,
}

impl<'a> Domain<'a> {
    pub fn new(world: &World<'a>, layer: u16, mask: Option<&'a Mask>) -> Self {
        let (setup, rules) = (world.setup, &world.setup.layers[usize::from(layer)]);
        let ledges = world
            .terrain(layer)
            .map(|terrain| Ledges::new(terrain, &setup.canvas));
        let (mut frame, mut wrap) = (setup.canvas.interior(), setup.canvas.wrap);
        if let Some(ledges) = &ledges {
            (frame, wrap) = (
                Rect::new(Point::ZERO, Point::new(ledges.length(), 0.0)),
                Axes::default(),
            );
        } else if !rules.inside.is_empty() {
            let shapes = rules
                .inside
                .iter()
                .filter_map(|name| setup.area_named(name))
                .flat_map(|area| &area.shapes);
            let inside = shapes.fold(Rect::EMPTY, |bounds, shape| bounds.union(shape.bounds()));
            // Along an axis that wraps, a region may come round from the far side.
            let across = |inside: Point, whole: Point| {
                Point::new(
                    if wrap.x { whole.x } else { inside.x },
                    if wrap.y { whole.y } else { inside.y },
                )
            };
            frame = frame.intersection(Rect::new(
                across(inside.min, frame.min),
                across(inside.max, frame.max),
            ));
        }
        Self {
            setup,
            layer,
            frame,
            wrap,
            steps: Steps::of(rules.snap),
            mask,
            is_whitened: false,
            ledges,
            fence: None,
        }
    }

    /// The part of the domain where a sprite's position lies within `fence`.
    pub fn fenced(&self, fence: Region) -> Self {
        Self {
            fence: Some(fence),
            ..self.clone()
        }
    }

    /// Whether the frame is a line, along a ground.
    pub fn is_line(&self) -> bool {
        self.ledges.is_some()
    }

    /// The same domain, where all of its mask that is not black is white.
    pub fn whitened(&self) -> Self {
        Self {
            is_whitened: true,
            ..self.clone()
        }
    }

    /// Whether its density may lie between none and full.
    pub fn has_greys(&self) -> bool {
        self.mask.is_some() && !self.is_whitened
    }

    /// The density of the mask at a point of the canvas, from 0 to 1.
    #[inline]
    pub fn painted(&self, at: Point) -> f64 {
        self.mask.map_or(1.0, |mask| {
            if self.is_whitened {
                mask.density(at).ceil()
            } else {
                mask.density(at)
            }
        })
    }

    /// The mean room that a sprite of this quota takes, with a gap around it: an area, or on a line a length.
    pub fn room_taken(&self, world: &World, quota: &Quota, gap: f64) -> f64 {
        if self.is_line() {
            return world.crowd.body(quota.sprite).shape.bounds().size().x
                * quota.scales.span().at(0.5)
                + gap;
        }
        // A band of half the gap all round, as if the collider were a circle.
        quota.area
            + gap * (std::f64::consts::PI * quota.area).sqrt()
            + gap * gap * std::f64::consts::FRAC_PI_4
    }

    /// [`Domain::room_taken`], averaged over a layer's quotas by their shares.
    pub fn mean_room(&self, world: &World, quotas: &[Quota], gap: f64) -> f64 {
        quotas
            .iter()
            .map(|quota| quota.share * self.room_taken(world, quota, gap))
            .sum()
    }

    /// The gap between the layer's own sprites; none if they may overlap.
    pub fn own_gap(&self) -> Option<f64> {
        let layer = &self.setup.layers[usize::from(self.layer)];
        layer.gap_to_layer(layer)
    }

    pub fn aim(&self, world: &World, quota: &Quota) -> Aim {
        let (body, scales) = (world.crowd.body(quota.sprite), quota.scales.span());
        let (pivot, heart) = (
            self.setup.sprites[usize::from(quota.sprite)].pivot,
            quota.heart,
        );
        let is_steady = heart.center == pivot || quota.is_rigid();
        let rounding = if is_steady {
            0.0
        } else {
            self.steps.rounding()
        };
        let offset = self.offset(quota, &quota.placement(0).pose, heart.center);
        Aim {
            probe: Probe {
                layer: self.layer,
                sprite: Some(quota.sprite),
                inner: heart.radius * scales.low - rounding,
                outer: body.reach_from(heart.center) * scales.high + rounding,
            },
            drift: if is_steady {
                offset + (-offset).map(|v| self.steps.round(v))
            } else {
                Point::ZERO
            },
            pivot_reach: heart.center.distance(pivot) * scales.high + self.steps.step(),
            is_exact: body.is_round && is_steady && scales.is_fixed(),
        }
    }

    /// The radius around its point that a sprite is sure to cover, if it is proposed by its heart.
    pub fn core(&self, quota: &Quota) -> Option<f64> {
        // Rounding may move it twice: onto the steps, and again across a seam.
        let rounding = self.steps.rounding()
            * if self.setup.canvas.wrap.any() {
                2.0
            } else {
                1.0
            };
        (!self.is_line()).then(|| quota.heart.radius * quota.scales.span().low - rounding)
    }

    /// From the pivot to the point `anchor` of the image, in this pose.
    #[inline]
    fn offset(&self, quota: &Quota, pose: &Pose, anchor: Point) -> Point {
        let pivot = self.setup.sprites[usize::from(quota.sprite)].pivot;
        if anchor == pivot {
            Point::ZERO
        } else {
            pose.transform(pivot).apply_to_offset(anchor - pivot)
        }
    }

    /// The thrown sprite, with the point `anchor` of its image at the throw's point or standing there on a ground,
    /// and the painted density where it lands.
    #[inline(always)]
    pub fn pose(
        &self,
        world: &World,
        quota: &Quota,
        anchor: Point,
        throw: Throw,
    ) -> (Placement, f64) {
        let mut placement = quota.placement(throw.look);
        placement.pose.at = match &self.ledges {
            Some(ledges) => ledges.position(world, &placement, throw.point.x, self.steps),
            None => (throw.point - self.offset(quota, &placement.pose, anchor))
                .map(|v| self.steps.round(v)),
        };
        if self.setup.canvas.wrap.any() {
            placement.pose.at = self.onto_canvas(placement.pose.at);
        }
        (placement, self.density(&placement, throw.point))
    }

    fn onto_canvas(&self, at: Point) -> Point {
        let wrapped = self.setup.canvas.topology().home(at);
        let tidy = |before: f64, after: f64| {
            if before == after {
                before
            } else {
                self.steps.round(after)
            }
        };
        Point::new(tidy(at.x, wrapped.x), tidy(at.y, wrapped.y))
    }

    /// The painted density, from 0 to 1, for a sprite that was proposed at `point` and placed like this.
    #[inline]
    pub fn density(&self, placement: &Placement, point: Point) -> f64 {
        let at = placement.pose.at;
        if self
            .fence
            .as_ref()
            .is_some_and(|fence| !fence.reaches(if self.is_line() { point } else { at }, 0.0))
        {
            return 0.0;
        }
        self.painted(at)
    }

    /// Whether a candidate is let through where the density is this, by the luck in the top bits of its `look`.
    #[inline]
    pub fn lets_through(&self, density: f64, look: u64) -> bool {
        density >= 1.0 || share(look, 50, 14) * self.mask.map_or(1.0, Mask::peak) < density
    }

    /// No density is higher than this for sprites that are proposed within `area`.
    pub fn peak_density(&self, aim: &Aim, area: Rect) -> f64 {
        let Some(mask) = self.mask else { return 1.0 };
        let area = area.grown(aim.pivot_reach);
        let is_plain =
            !self.is_line() && (!self.wrap.any() || self.setup.canvas.interior().encloses(area));
        if is_plain {
            mask.peak_in(area)
        } else {
            mask.peak()
        }
    }

    /// Quickly drops some of the squares that [`Domain::rules_out`] would. None reaches farther than `slack` from its centre.
    pub fn sift(&self, world: &World, aim: &Aim, squares: &mut Vec<Square>, slack: f64) {
        if !self.is_line() {
            world.sift(self.layer, aim.probe.inner - slack, squares, |square| {
                square.area.center() + aim.drift
            });
        }
    }

    /// Whether no sprite that is proposed within `area` can be placed.
    #[inline]
    pub fn rules_out(&self, world: &World, aim: &Aim, scope: Scope, area: Rect) -> bool {
        let is_fenced_off = |fence: &Region| {
            !fence.reaches(area.center(), area.size().length() / 2.0 + aim.pivot_reach)
        };
        (!self.is_line() && world.rules_out(&aim.probe, scope, area.shifted(aim.drift)))
            || self.peak_density(aim, area) == 0.0
            || self.fence.as_ref().is_some_and(is_fenced_off)
    }
}
