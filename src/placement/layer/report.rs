//! Holding a generated layer against its threshold, and saying how it came out.

use super::state::LayerRun;
use crate::geometry::{Point, rounded};
use crate::placement::helper::Work;
use crate::placement::plan::Amount;
use crate::placement::quota::share_out;
use crate::placement::report::{LayerReport, SpriteReport, Stats};
use crate::placement::threshold::required;
use crate::world::{Group, World};

/// A collider's area is sampled on a grid with this many points a side...
const SAMPLES_ACROSS: u32 = 8;
/// ...for about this many of a layer's sprites.
const SAMPLED_SPRITES: usize = 20_000;

impl LayerRun<'_> {
    /// The `covered` measure over the free one.
    fn coverage(&self, world: &World, covered: f64) -> f64 {
        if self.free_measure == 0.0 {
            return 0.0;
        }
        // The free measure counts a mask's greys in part and its black not at all, yet sprites reach
        // over both. That is how `coverage` is asked for, but it says nothing of how full a layer is.
        let coverage = covered / self.free_measure;
        if self.plan.mask.is_some() && (self.plan.amount == Amount::Fill || coverage > 1.0) {
            return coverage * self.mean_density_under_sprites(world);
        }
        coverage
    }

    /// The mask's mean density over all that the layer's colliders cover.
    fn mean_density_under_sprites(&self, world: &World) -> f64 {
        let stride = 1 + world.placements_of(self.index).count() / SAMPLED_SPRITES;
        let mut density = 0.0;
        let mut area = f64::MIN_POSITIVE;
        for placement in world.placements_of(self.index).step_by(stride) {
            let collider = world.collider(placement);
            let bounds = collider.body.shape.bounds();
            let weight = bounds.area() * placement.pose.scale * placement.pose.scale;
            for index in 0..SAMPLES_ACROSS * SAMPLES_ACROSS {
                let cell = Point::new(
                    (index % SAMPLES_ACROSS).into(),
                    (index / SAMPLES_ACROSS).into(),
                );
                let point = bounds.min
                    + bounds
                        .size()
                        .times(cell.map(|at| (at + 0.5) / f64::from(SAMPLES_ACROSS)));
                if collider.body.shape.reaches(point, 0.0) {
                    let on_canvas = world.index.topology.home(collider.transform.apply(point));
                    density += weight * self.domain.mask_density(on_canvas);
                    area += weight;
                }
            }
        }
        density / area
    }

    pub fn report(&mut self, world: &World, count: Option<u64>, work: Work) -> LayerReport {
        let mut placed_of = vec![0; world.setup.sprites.len()];
        let mut covered = 0.0;
        for placement in world.placements_of(self.index) {
            let shape = &world.body(placement.sprite).shape;
            placed_of[usize::from(placement.sprite)] += 1;
            covered += self
                .domain
                .support
                .shape_measure(shape, placement.pose.scale);
        }
        let placed: u64 = placed_of.iter().sum();
        let requested = count.unwrap_or(placed - self.pins());

        let parts = share_out(&mut self.quotas, self.plan, requested, &[]);
        let sprites = self.plan.members.iter().zip(parts).map(|(member, part)| {
            let sprite = usize::from(member.sprite);
            SpriteReport {
                name: world.setup.sprites[sprite].name.clone(),
                requested: if count.is_some() && self.plan.arrangement.round.is_none() {
                    part
                } else {
                    placed_of[sprite]
                },
                placed: placed_of[sprite],
            }
        });
        let hashes = world.index.hashes(Group::Layer(self.index));
        let cell_size = hashes
            .iter()
            .map(|hash| hash.cell_size())
            .fold(0.0, f64::max);
        // Where no number was asked for, one sprite is enough to pass.
        let is_stated = matches!(self.plan.amount, Amount::Count(_) | Amount::Coverage(_));
        let required = required(if is_stated { requested } else { 1 }, self.plan.min_ratio);
        let excused = self.layer.excused();
        LayerReport {
            name: self.layer.name.clone(),
            requested,
            required: required.saturating_sub(excused),
            placed,
            pins: self.pins(),
            forgone: if self.plan.amount.is_counted() {
                excused
            } else {
                0
            },
            coverage: rounded(self.coverage(world, covered), 1e6),
            grown: self.grown,
            sprites: sprites.collect(),
            stats: Stats {
                cell_size: rounded(cell_size, 1e3),
                candidates: work.candidates,
                pair_tests: work.pair_tests,
            },
            ..LayerReport::default()
        }
    }
}

/// The warning for a layer of several sprites that passes although some are short.
pub fn missed_quotas(report: &LayerReport) -> Option<String> {
    if report.sprites.len() < 2 {
        return None;
    }
    let mut short = report
        .sprites
        .iter()
        .filter(|sprite| sprite.placed < sprite.requested);
    let SpriteReport {
        name,
        requested,
        placed,
    } = short.next()?;
    let others = match short.count() {
        0 => String::new(),
        1 => ", and one other sprite is short too".into(),
        count => format!(", and {count} other sprites are short too"),
    };
    Some(format!(
        "layer `{}`: `{name}` has {placed} of its share of {requested}{others}",
        report.name
    ))
}
