//! A layer's support, with the mask and the fence that thin its throws.

use std::sync::Arc;

use super::clearance::{Clearance, SampleLattice};
use super::envelope::Envelope;
use super::open_cells::{OpenCell, OpenCells};
use crate::field::Field;
use crate::geometry::{Cells, Point, Rect, Region, Steps, Topology};
use crate::layout::{Placement, Setup};
use crate::placement::alignment::Alignment;
use crate::placement::generator::Throw;
use crate::placement::plan::Plan;
use crate::placement::quota::{Quota, added_turn};
use crate::placement::support::{self, Support};
use crate::placement::variant::Variant;
use crate::world::{AreaQuestion, Scope, World};

/// A scale and a position that depend on each other are worked out in turn, this often at most.
const SCALING_ROUNDS: usize = 8;

#[derive(Clone)]
pub struct Domain<'a> {
    setup: &'a Setup,
    pub layer: u16,
    pub support: Arc<dyn Support>,
    /// The positions that sprites may take.
    pub steps: Steps,
    /// Those of a map, if a sprite goes on from there to the nearest centre.
    cells: Option<Cells>,
    pub canvas: Topology,
    pub(super) mask: Option<&'a Field>,
    pub alignment: Option<Alignment>,
    /// How far a sprite's art reaches on average, and so how far off the canvas it still shows.
    art_radius: f64,
    /// Whether the mask's greys count as white.
    is_whitened: bool,
    /// A region of the frame that every sprite must lie in, besides.
    fence: Option<Region>,
}

impl<'a> Domain<'a> {
    pub fn new(world: &World<'a>, layer: u16, plan: &'a Plan, quotas: &[Quota]) -> Self {
        let setup = world.setup;
        Self {
            setup,
            layer,
            support: support::for_layer(world, layer, plan, quotas),
            steps: Steps::of(setup.layers[usize::from(layer)].snap),
            cells: setup.layers[usize::from(layer)].cells,
            canvas: setup.canvas.topology(),
            mask: plan.mask.as_ref(),
            alignment: plan.alignment.clone(),
            art_radius: mean_art_radius(world, quotas),
            is_whitened: false,
            fence: None,
        }
    }

    /// The part of the domain that lies within `fence`.
    pub fn fenced(&self, fence: Region) -> Self {
        Self {
            fence: Some(fence),
            ..self.clone()
        }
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

    /// The gap between the layer's own sprites; none if they may overlap.
    pub fn own_gap(&self) -> Option<f64> {
        let layer = &self.setup.layers[usize::from(self.layer)];
        layer.gap_to_layer(layer)
    }

    /// False if the layer ignores itself.
    pub fn forbids_overlap(&self) -> bool {
        self.own_gap().is_some()
    }

    /// The measure that a sprite occupies with this gap, averaged over the layer's quotas.
    pub fn mean_occupied(&self, world: &World, quotas: &[Quota], gap: f64) -> f64 {
        let each = quotas
            .iter()
            .map(|quota| quota.fraction * self.support.occupied_by(world, quota, gap));
        each.sum()
    }
}

/// Larger sprites count for more, as they do in a coverage.
fn mean_art_radius(world: &World, quotas: &[Quota]) -> f64 {
    let mut sum = 0.0;
    let mut total_weight = f64::MIN_POSITIVE;
    for quota in quotas {
        let weight = quota.fraction * quota.area;
        sum += weight * quota.mean_art_radius(world);
        total_weight += weight;
    }
    sum / total_weight
}

/// From a throw to a sprite.
impl Domain<'_> {
    /// The thrown sprite, with the point `anchor` of its image brought to the throw's point, and the
    /// density where it lands.
    #[inline(always)]
    pub fn pose(
        &self,
        world: &World,
        quota: &Quota,
        anchor: Point,
        throw: Throw,
    ) -> (Placement, f64) {
        let mut unplaced = quota.placement(throw.variant);
        let mut placement = self.put(world, unplaced, anchor, throw);
        if quota.is_scaled_by_field() {
            for round in 1..=SCALING_ROUNDS {
                placement.pose.scale = quota.scale_at(placement.pose.at, throw.variant);
                if placement.pose.scale == unplaced.pose.scale || round == SCALING_ROUNDS {
                    break;
                }
                unplaced.pose.scale = placement.pose.scale;
                placement = self.put(world, unplaced, anchor, throw);
            }
        }
        (placement, self.density(&placement, throw.point))
    }

    /// Brings a sprite from the origin to the throw's point.
    #[inline(always)]
    fn put(
        &self,
        world: &World,
        mut placement: Placement,
        anchor: Point,
        throw: Throw,
    ) -> Placement {
        match &self.alignment {
            None => self
                .support
                .seat(world, &mut placement, anchor, throw, self.steps),
            Some(alignment) => self.seat_aligned(world, alignment, &mut placement, anchor, throw),
        }
        if self.canvas.repeats() || self.cells.is_some() {
            placement.pose.at = self.onto_canvas(placement.pose.at);
        }
        placement
    }

    /// Where a sprite's pivot lands may depend on its turn, so that is first taken from its spot.
    fn seat_aligned(
        &self,
        world: &World,
        alignment: &Alignment,
        placement: &mut Placement,
        anchor: Point,
        throw: Throw,
    ) {
        let own_turn = placement.pose.rotation;
        let spot = self.support.spot_on_canvas(throw.point);
        placement.pose.rotation = added_turn(alignment.rotation_at(spot), own_turn);
        self.support
            .seat(world, placement, anchor, throw, self.steps);
        let pivot = placement.pose.at;
        if self.support.aligns_at_pivot() && pivot != spot {
            placement.pose.rotation = added_turn(alignment.rotation_at(pivot), own_turn);
        }
    }

    /// A coordinate that crosses a seam is rounded again, and the other is left as it is.
    /// A canvas with cells has no seams.
    pub fn onto_canvas(&self, at: Point) -> Point {
        if let Some(cells) = &self.cells {
            return cells.nearest(at);
        }
        let home = self.canvas.home(at);
        Point::new(
            if home.x == at.x {
                at.x
            } else {
                self.steps.round(home.x)
            },
            if home.y == at.y {
                at.y
            } else {
                self.steps.round(home.y)
            },
        )
    }

    /// The farthest that a sprite is from where it would be with no snap.
    pub fn most_rounding(&self) -> f64 {
        self.steps.most_rounding() + self.cells.map_or(0.0, |cells| cells.most_rounding())
    }

    /// The measure of the support that one position stands for.
    pub fn position_measure(&self) -> f64 {
        let of_steps = self.support.position_measure(self.steps.step());
        self.cells.map_or(of_steps, |cells| cells.area())
    }

    /// The radius around its throw's point that a sprite of this quota is sure to cover.
    pub fn covered_radius(&self, quota: &Quota) -> Option<f64> {
        // Rounding may move it twice: onto the steps, and again across a seam.
        let roundings = if self.canvas.repeats() { 2.0 } else { 1.0 };
        let radius =
            quota.inscribed.radius * quota.scales.span().low - self.most_rounding() * roundings;
        self.support.keeps_distances().then_some(radius)
    }

    /// The density, from 0 to 1, for a sprite that was thrown at `point` and posed like this.
    #[inline]
    pub fn density(&self, placement: &Placement, point: Point) -> f64 {
        let at = placement.pose.at;
        match &self.fence {
            Some(fence) if !fence.reaches(self.support.point_of(point, at), 0.0) => 0.0,
            _ => self.mask_density(at),
        }
    }

    /// The density of the mask at a point of the canvas, from 0 to 1.
    #[inline]
    pub fn mask_density(&self, at: Point) -> f64 {
        match self.mask {
            None => 1.0,
            Some(mask) if self.is_whitened => mask.at(at).ceil(),
            Some(mask) => mask.at(at),
        }
    }

    /// Whether a candidate of this variant survives thinning where the density is this.
    #[inline]
    pub fn survives_thinning(&self, density: f64, variant: Variant) -> bool {
        density >= 1.0 || variant.mask_threshold() * self.mask.map_or(1.0, Field::peak) < density
    }
}

/// Ruling out parts of the frame.
impl Domain<'_> {
    /// One cell over the whole frame.
    pub fn open_cells(&self) -> OpenCells {
        let of_cells = self.cells.map(|cells| Steps::of(cells.sampling_step()));
        OpenCells::new(&*self.support, of_cells.unwrap_or(self.steps))
    }

    /// The same, with positions that are finer than any snap.
    pub fn fine_cells(&self) -> OpenCells {
        OpenCells::new(&*self.support, Steps::HUNDREDTHS)
    }

    /// For a bare point, where colliders extend `reach` from theirs.
    pub fn point_envelope(&self, reach: f64) -> Envelope {
        Envelope::of_point(self.layer, reach, self.art_radius)
    }

    pub fn envelope(&self, world: &World, quota: &Quota) -> Envelope {
        let envelope = Envelope::new(world, quota, self.steps);
        self.cells
            .map_or(envelope, |cells| envelope.blurred(cells.most_rounding()))
    }

    /// No density is higher than this for sprites that are thrown within `area`.
    pub fn peak_density(&self, envelope: &Envelope, area: Rect) -> f64 {
        let Some(mask) = self.mask else { return 1.0 };
        match self
            .support
            .area_on_canvas(area.grown(envelope.pivot_reach))
        {
            Some(pivots)
                if !self.canvas.repeats() || self.setup.canvas.interior().encloses(pivots) =>
            {
                mask.peak_in(pivots)
            }
            _ => mask.peak(),
        }
    }

    /// Whether no sprite that is thrown within `area` can be placed.
    #[inline]
    pub fn rules_out(&self, world: &World, envelope: &Envelope, scope: Scope, area: Rect) -> bool {
        let centers = self.support.area_on_canvas(area.shifted(envelope.drift));
        centers.is_some_and(|centers| world.rules_out(&envelope.probe, scope, centers))
            || self.peak_density(envelope, area) == 0.0
            || self.is_fenced_off(envelope, area)
    }

    /// Where a [`Clearance`] would have its samples, if one can serve.
    pub fn sample_lattice(&self, quotas: &[Quota]) -> Option<SampleLattice> {
        let lattice = SampleLattice::over(self.support.stable_frame(), self.steps, quotas);
        lattice.filter(|_| self.support.keeps_distances())
    }

    /// [`Domain::rules_out`] by every rule, but sooner. The clearance must be up to date.
    #[inline]
    pub fn rules_out_by(
        &self,
        clearance: &Clearance,
        world: &World,
        envelope: &Envelope,
        area: Rect,
    ) -> bool {
        let centers = area.shifted(envelope.drift);
        let question = AreaQuestion::new(&envelope.probe, Scope::Everything, centers);
        match clearance.is_below(question.center, question.blocking_distance(0.0)) {
            Some(true) => true,
            Some(false) => {
                world.rules_out_but_for_gaps(&question)
                    || self.peak_density(envelope, area) == 0.0
                    || self.is_fenced_off(envelope, area)
            }
            None => self.rules_out(world, envelope, Scope::Everything, area),
        }
    }

    /// Quickly drops some of the cells that [`Domain::rules_out`] would. None reaches farther than
    /// `radius` from its centre.
    pub fn retain_clear(
        &self,
        world: &World,
        envelope: &Envelope,
        cells: &mut Vec<OpenCell>,
        radius: f64,
    ) {
        if self.support.keeps_distances() {
            let covered = envelope.probe.inner - radius;
            world.retain_clear(self.layer, covered, cells, |cell| {
                cell.area.center() + envelope.drift
            });
        }
    }

    fn is_fenced_off(&self, envelope: &Envelope, area: Rect) -> bool {
        let Some(fence) = &self.fence else {
            return false;
        };
        !fence.reaches(
            area.center(),
            area.size().length() / 2.0 + envelope.pivot_reach,
        )
    }
}
