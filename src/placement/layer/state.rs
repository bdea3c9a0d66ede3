//! What is worked out once for a layer, however often it is generated.

use super::lanes::with_lanes;
use crate::layout::{Layer, Placement, Setup, Strategy};
use crate::monitor::Cancel;
use crate::placement::domain::{Domain, Spot};
use crate::placement::helper::{Goal, Work, generate};
use crate::placement::plan::{Amount, Plan};
use crate::placement::quota::{Quota, share_out};
use crate::placement::strategy::{self, Request, Started};
use crate::placement::stream::Stream;
use crate::world::{RouteGuard, Scope, World};

/// The ways that chance leaves look better than lanes, and may cost a fill this fraction of it...
const BEARABLE_LOSS: f64 = 0.06;
/// ...which they do not if straight ones would take less than this fraction of the free area.
const CHEAP_WAYS: f64 = 0.02;
/// From this many sprites on, it pays to judge only those that are near a route.
const CONFINING_COUNT: u64 = 20_000;
/// The free area is reckoned in scenes of this many layers, while this fraction of it is left. With
/// less, a survey might find none, and then nothing is placed.
const RECKONED_LAYERS: usize = 32;
const LEAST_RECKONED: f64 = 0.2;

pub struct LayerRun<'r> {
    pub index: u16,
    pub layer: &'r Layer,
    pub plan: &'r Plan,
    pub domain: Domain<'r>,
    pub quotas: Vec<Quota<'r>>,
    /// What the layer has from an earlier layout.
    pub kept: Vec<Placement>,
    /// The area that is open to the layer, or on a ground the length.
    pub free_measure: f64,
    /// How many will be placed if all goes well, once that is estimated.
    pub expected: u64,
    /// The factor that the last generation put on every scale, if it was to find one.
    pub grown: Option<f64>,
    /// Samples of what is open, if a field or patches vary the layer.
    spots: Vec<Spot>,
    stream: Stream,
    cancel: Cancel,
}

impl<'r> LayerRun<'r> {
    pub fn new<'w: 'r>(
        world: &mut World<'w>,
        index: u16,
        plan: &'r Plan,
        is_rerolled: bool,
        cancel: Cancel,
    ) -> Self {
        let layer = &world.setup.layers[usize::from(index)];
        let stream = plan.stream(world.setup, layer, is_rerolled);
        let mut quotas = Quota::all_for(world, index, plan, &stream);
        let largest_scales = quotas
            .iter()
            .map(|quota| ((index, quota.sprite), quota.scales.span().high));
        world.index.prepare_hashes(largest_scales);

        let domain = Domain::new(world, index, plan, &quotas);
        let is_varied = plan.mask.is_some()
            || plan.variation.scale_by.is_some()
            || plan.variation.patches.is_some();
        let surveyed = || {
            let survey = domain.survey(world, Scope::FreeArea, quotas[0].diameter / 2.0);
            survey.measure
        };
        let free_measure = reckoned_area(world, &domain, plan)
            .filter(|_| !is_varied)
            .unwrap_or_else(surveyed);
        let mut spots = Vec::new();
        if is_varied {
            spots = domain.spots(world, quotas[0].diameter / 2.0);
        }
        for quota in &mut quotas {
            let weighted = spots.iter().map(|spot| (spot.at, spot.density));
            quota.average_over(world, weighted, plan.amount == Amount::Fill);
        }
        let kept: Vec<Placement> = world.placements_of(index).copied().collect();
        // The same throws again would put a sprite that was deleted by hand back on its spot.
        if !kept.is_empty() || layer.replaced > 0 {
            let name = match layer.replaced {
                0 => format!("kept {}", kept.len()),
                replaced => format!("kept {} after {replaced}", kept.len()),
            };
            for quota in &mut quotas {
                quota.stream = quota.stream.branch(&name);
            }
        }
        Self {
            index,
            layer,
            plan,
            domain,
            quotas,
            kept,
            free_measure,
            expected: 0,
            grown: None,
            spots,
            stream,
            cancel,
        }
    }

    pub fn request(&self, count: Option<u64>) -> Request<'_> {
        Request {
            plan: self.plan,
            domain: &self.domain,
            quotas: &self.quotas,
            stream: &self.stream,
            count,
            free_measure: self.free_measure,
            spots: &self.spots,
            deleted: self.layer.replaced,
            cancel: &self.cancel,
        }
    }

    /// Runs the layer's strategy through the helper, for a count or to fill, but stops after `enough`.
    pub fn generate(
        &mut self,
        world: &mut World,
        count: Option<u64>,
        enough: u64,
        progress: &mut dyn FnMut(u64),
    ) -> Work {
        share_out(&mut self.quotas, self.plan, count.unwrap_or(0), &self.kept);
        let has_its_count = count.is_some_and(|count| count <= self.kept.len() as u64);
        if enough == 0 || has_its_count || self.free_measure == 0.0 {
            return Work::default();
        }
        let first_new = world.placements().len();
        let work = self.run_strategy(world, count, enough, progress);
        if work.refused == 0 {
            return work;
        }

        // A route has got in the way, and the layer may be better made around a lane.
        let earlier = &world.placements()[..first_new];
        let is_rigid = strategy::is_rigid(self.layer.strategy, count);
        let needs_lanes = is_rigid
            || (count.is_none() && self.loses_much_to_routes(world.setup, earlier, work.placed));
        if !needs_lanes {
            return work;
        }
        let setup = with_lanes(world.setup, earlier, &self.layer.name);
        let mut narrowed = World::holding(&setup, earlier.to_vec());
        let laned = self.run_strategy(&mut narrowed, count, enough, progress);
        if !is_rigid && laned.placed <= work.placed {
            return work;
        }
        world.index.split_off(first_new);
        for placement in &narrowed.placements()[first_new..] {
            world.index.add(*placement);
        }
        laned
    }

    /// Whether a fill would have many more than `placed` if it had no routes.
    fn loses_much_to_routes(&mut self, setup: &Setup, earlier: &[Placement], placed: u64) -> bool {
        let guard = RouteGuard::new(setup, self.index, earlier);
        if guard.least_area() < CHEAP_WAYS * self.free_measure {
            return false;
        }
        let mut setup = setup.clone();
        setup.routes.clear();
        let mut unrouted = World::holding(&setup, earlier.to_vec());
        let full = self.run_strategy(&mut unrouted, None, u64::MAX, &mut |_| ());
        let lost = full.placed.saturating_sub(placed);
        lost as f64 > BEARABLE_LOSS * (full.placed + self.kept.len() as u64) as f64
    }

    fn run_strategy(
        &mut self,
        world: &mut World,
        count: Option<u64>,
        enough: u64,
        progress: &mut dyn FnMut(u64),
    ) -> Work {
        let thought = &mut |fraction: f64| progress((fraction * self.expected as f64) as u64);
        let Started {
            mut generator,
            grown,
        } = strategy::start(self.layer.strategy, world, self.request(count), thought);
        // Where sprites alternate, the sites say how many there are of each.
        let goal = if count.is_some() && self.plan.arrangement.round.is_none() {
            Goal::Counts { enough }
        } else {
            Goal::Fill
        };
        world.start_guarding(self.index);
        // A lane need not keep to a corridor, and a rigid pattern would leave a way along its wall.
        if self.expected >= CONFINING_COUNT && !strategy::is_rigid(self.layer.strategy, count) {
            let spacing = (self.free_measure / self.expected as f64).sqrt();
            world.confine_routes(spacing.max(self.request(count).largest().diameter));
        }
        let work = generate(
            world,
            &self.quotas,
            &mut *generator,
            goal,
            &self.cancel,
            progress,
        );
        world.stop_guarding();
        world.drop_spacing_index();
        drop(generator);
        self.grown = grown;
        work
    }
}

/// The free area by subtraction, which is far quicker than a survey of each of hundreds of layers.
/// It differs from that a little, so it serves only where no layout depends on it.
fn reckoned_area(world: &World, domain: &Domain, plan: &Plan) -> Option<f64> {
    let layer = &world.setup.layers[usize::from(domain.layer)];
    let is_only_reported = layer.strategy == Strategy::Random
        && matches!(plan.amount, Amount::Count(_))
        && !plan.variation.mixes
        && !layer.keeps_to_lines()
        && world.setup.routes.is_empty();
    if world.setup.layers.len() < RECKONED_LAYERS || !is_only_reported {
        return None;
    }
    let whole = domain.support.frame_measure();
    let free = whole - world.area_taken_from(domain.layer)?;
    (free > LEAST_RECKONED * whole).then_some(free)
}
