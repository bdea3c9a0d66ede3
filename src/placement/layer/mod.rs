//! Placing one layer: its count, its generation, and then its threshold.

mod estimate;

use super::domain::Domain;
use super::helper::{Goal, Tally, generate};
use super::quota::{Quota, share_out};
use super::report::{Event, LayerReport, SpriteReport, Stats};
use super::strategy::{self, Brief};
use super::stream::Stream;
use super::suggest::passing_count;
use super::threshold::required;
use crate::error::Result;
use crate::geometry::rounded;
use crate::layout::{Layer, Placement, Strategy};
use crate::placement::{Amount, Plan};
use crate::world::{Group, Scope, World};

/// No packing covers more of the free area than this, for the purpose of sizing a fill.
const DENSEST: f64 = 0.8;

pub struct LayerRun<'r> {
    index: u16,
    layer: &'r Layer,
    plan: &'r Plan,
    domain: Domain<'r>,
    quotas: Vec<Quota<'r>>,
    stream: Stream,
    /// What the layer has from an earlier layout.
    kept: Vec<Placement>,
    free_area: f64,
}

impl<'r> LayerRun<'r> {
    pub fn new(world: &mut World<'r>, index: u16, plan: &'r Plan) -> Self {
        let layer = &world.setup.layers[usize::from(index)];
        let stream = Stream::new(&[&world.setup.seed, &layer.name]);
        let mut quotas = Quota::all_for(world, index, plan, &stream);
        world.crowd.expect(
            quotas
                .iter()
                .map(|quota| ((index, quota.sprite), quota.scales.span().high)),
        );
        let domain = Domain::new(world, index, plan.mask.as_ref());
        let free_area = domain
            .survey(world, Scope::Free, quotas[0].extent / 2.0)
            .area;
        let kept: Vec<_> = world
            .crowd
            .placements()
            .iter()
            .filter(|placement| placement.layer == index)
            .copied()
            .collect();
        if !kept.is_empty() {
            // The same throws again would put a sprite that was deleted by hand back on its spot.
            quotas.iter_mut().for_each(|quota| {
                quota.stream = quota.stream.branch(&format!("kept {}", kept.len()))
            });
        }
        Self {
            index,
            layer,
            plan,
            domain,
            quotas,
            stream,
            kept,
            free_area,
        }
    }

    fn brief(&self, count: Option<u64>) -> Brief<'_> {
        let Self {
            plan,
            domain,
            quotas,
            stream,
            free_area,
            ..
        } = self;
        Brief {
            plan,
            domain,
            quotas,
            stream,
            count,
            free_area: *free_area,
        }
    }

    /// Places the layer. `settled` is the count that an unchanged earlier layout asked for, if there is one.
    pub fn place(
        mut self,
        world: &mut World,
        settled: Option<u64>,
        hear: &mut dyn FnMut(Event),
    ) -> Result<LayerReport> {
        let (name, count) = (self.layer.name.as_str(), self.count(world));
        let expected = self.estimate(world, count, hear)?;
        let start = world.crowd.placements().len();
        world.crowd.reserve(
            Some(self.index),
            self.room_at(world, DENSEST).min(count.unwrap_or(u64::MAX)) as usize,
        );
        let is_settled = settled == Some(count.unwrap_or(self.kept.len() as u64));
        let enough = if is_settled { 0 } else { u64::MAX };
        let tally = self.generate(world, count, enough, &mut |placed| {
            hear(Event::Progress {
                layer: name,
                placed,
                expected,
            })
        });
        let mut report = self.report(world, count, tally);

        if report.placed < report.required {
            report.suggested_count =
                count.map(|count| self.suggest(world, start, count, report.placed));
        } else if count.is_some() {
            warn_of_missed_shares(&report, hear);
        }
        Ok(report)
    }

    /// Runs the layer's strategy through the helper, for a count or to fill, but stops after `enough`.
    fn generate(
        &mut self,
        world: &mut World,
        count: Option<u64>,
        enough: u64,
        progress: &mut dyn FnMut(u64),
    ) -> Tally {
        share_out(&mut self.quotas, self.plan, count.unwrap_or(0), &self.kept);
        if enough == 0
            || self.free_area == 0.0
            || count.is_some_and(|count| count <= self.kept.len() as u64)
        {
            return Tally::default();
        }
        let mut generator = strategy::generator(self.layer.strategy, world, self.brief(count));
        let goal = if count.is_some() {
            Goal::Counts { enough }
        } else {
            Goal::Fill
        };
        let tally = generate(world, &self.quotas, &mut *generator, goal, progress);
        world.spread_by(None);
        tally
    }

    /// Tries smaller counts for real, and then puts the layer back as it was from `start` on.
    fn suggest(&mut self, world: &mut World, start: usize, failed: u64, placed: u64) -> u64 {
        let ratio = self.plan.min_ratio;
        let edge = (((placed as f64 / ratio) as u64)..)
            .take_while(|&count| required(count, ratio) <= placed)
            .last();
        if self.layer.strategy == Strategy::Random && self.quotas.len() == 1 {
            // These throws do not depend on the count, so any count places what this one did, as far as it goes.
            return edge.unwrap_or(placed);
        }
        let own = world.crowd.split_off(start);
        let suggestion = passing_count(edge.unwrap_or(placed), failed, |count| {
            let needed = required(count, ratio).saturating_sub(self.kept.len() as u64);
            let tally = self.generate(world, Some(count), needed, &mut |_| ());
            world.crowd.split_off(start);
            tally.placed >= needed
        });
        own.into_iter()
            .for_each(|placement| world.crowd.add(placement));
        suggestion
    }

    fn report(&mut self, world: &World, count: Option<u64>, tally: Tally) -> LayerReport {
        let (mut counts, mut covered) = (vec![0; world.setup.sprites.len()], 0.0);
        for placement in world
            .crowd
            .placements()
            .iter()
            .filter(|placement| placement.layer == self.index)
        {
            let (shape, scale) = (
                &world.crowd.body(placement.sprite).shape,
                placement.pose.scale,
            );
            counts[usize::from(placement.sprite)] += 1;
            covered += scale
                * if self.domain.is_line() {
                    shape.bounds().size().x
                } else {
                    shape.area() * scale
                };
        }
        let placed = counts.iter().sum();
        let requested = count.unwrap_or(placed);
        let shares = share_out(&mut self.quotas, self.plan, requested, &[]);
        let sprites = self.plan.members.iter().zip(shares).map(|(member, share)| {
            let (name, placed) = (
                world.setup.sprites[usize::from(member.sprite)].name.clone(),
                counts[usize::from(member.sprite)],
            );
            SpriteReport {
                name,
                requested: if count.is_some() { share } else { placed },
                placed,
            }
        });
        let cells = world
            .crowd
            .hashes(Group::Layer(self.index))
            .iter()
            .map(|hash| rounded(hash.cell_size(), 1e3));
        let is_stated = matches!(self.plan.amount, Amount::Count(_) | Amount::Coverage(_));
        LayerReport {
            name: self.layer.name.clone(),
            requested,
            required: required(if is_stated { requested } else { 1 }, self.plan.min_ratio),
            placed,
            coverage: if self.free_area > 0.0 {
                rounded(covered / self.free_area, 1e6)
            } else {
                0.0
            },
            sprites: sprites.collect(),
            stats: Stats {
                cell_size: cells.fold(0.0, f64::max),
                candidates: tally.candidates,
                pair_tests: tally.pair_tests,
            },
            ..LayerReport::default()
        }
    }
}

fn warn_of_missed_shares(report: &LayerReport, hear: &mut dyn FnMut(Event)) {
    let short: Vec<_> = report
        .sprites
        .iter()
        .filter(|sprite| sprite.placed < sprite.requested)
        .collect();
    if let ([first, ..], [_, _, ..]) = (&short[..], &report.sprites[..]) {
        let SpriteReport {
            name,
            requested,
            placed,
        } = first;
        let others = if short.len() > 1 {
            format!(", and {} other sprites are short too", short.len() - 1)
        } else {
            String::new()
        };
        hear(Event::Warning(&format!(
            "layer `{}`: `{name}` has {placed} of its share of {requested}{others}",
            report.name
        )));
    }
}
