//! Squeezing new sprites into a kept packing, whose even gaps leave room but no hole.

use super::state::LayerRun;
use crate::geometry::Point;
use crate::layout::{Kinship, Placement};
use crate::placement::generator::Throw;
use crate::placement::quota::{Quota, share_out};
use crate::placement::stream::Stream;
use crate::placement::variant::Variant;
use crate::relax::{Mover, Priorities, mending_move, nudge};
use crate::world::{Closure, Scope, World};

/// Each newcomer takes the least crowded of this many poses.
const TRIES: usize = 256;
/// No packing has room for more newcomers than one for this many that it has.
const KEPT_FOR_EACH: usize = 2;

impl LayerRun<'_> {
    /// Adds what the layer lacks of `count`, as far as nudging makes room. No sprite goes for it.
    pub fn squeeze_in(&mut self, world: &mut World, count: u64) {
        let own: Vec<Placement> = world.placements_of(self.index).copied().collect();
        let count = count.min((own.len() + own.len().div_ceil(KEPT_FOR_EACH)) as u64);
        if own.len() as u64 >= count {
            return;
        }
        share_out(&mut self.quotas, self.plan, count, &own);
        let first_new = world.placements().len() as u32;
        let mut mover = Mover::new(self.with_newcomers(world));
        let mut turns_from = vec![None; usize::from(self.index)];
        turns_from.push(self.plan.turns_from());
        let priorities = Priorities {
            changed: &[],
            first_new,
            turns_from: &turns_from,
        };
        nudge(&mut mover, priorities, self.request(None).cancel);
        if (0..first_new).any(|id| mover.is_removed(id)) {
            return;
        }
        let ids = 0..mover.world.placements().len() as u32;
        let ids = ids.filter(|&id| !mover.is_removed(id));
        let placements: Vec<Placement> = ids.map(|id| mover.placement(id)).collect();
        if is_legal(world, &placements) {
            world.index.reset(placements);
        }
    }

    /// The world with the sprites that the quotas want, overlapping as little as was found.
    fn with_newcomers<'w>(&self, world: &World<'w>) -> World<'w> {
        let mut crowded = World::holding(world.setup, world.placements().to_vec());
        let reach = self.quotas[0].diameter / 2.0;
        let open = self.domain.survey(world, Scope::Region, reach).points;
        let frame = self.domain.support.frame();
        for quota in &self.quotas {
            let mut stream = quota.stream.branch("squeezed");
            for _ in 0..quota.count {
                let poses = (0..TRIES).filter_map(|_| {
                    let point = match &open {
                        Some(points) => *points.get(stream.below(points.len()))?,
                        None => {
                            frame.min
                                + frame
                                    .size()
                                    .times(Point::new(stream.fraction(), stream.fraction()))
                        }
                    };
                    self.pose_at(&crowded, quota, point, &mut stream)
                });
                if let Some((_, placement)) = poses.min_by(|a, b| a.0.total_cmp(&b.0)) {
                    crowded.index.add(placement);
                }
            }
        }
        crowded
    }

    /// A pose that breaks only rules about pairs, and how deeply.
    fn pose_at(
        &self,
        world: &World,
        quota: &Quota,
        point: Point,
        stream: &mut Stream,
    ) -> Option<(f64, Placement)> {
        let throw = Throw {
            point,
            variant: Variant::new(stream.word()),
            index: 0,
        };
        let (placement, density) = self
            .domain
            .pose(world, quota, quota.inscribed.center, throw);
        if density == 0.0 || world.first_own_violation(&placement).is_some() {
            return None;
        }
        let mut depth = 0.0;
        world.any_violation(&placement, u32::MAX, |violation| {
            let way_out = mending_move(world, &placement, &violation);
            depth += way_out.map_or(quota.diameter, Point::length);
            false
        });
        Some((depth, placement))
    }
}

/// A nudge may have stranded a sprite farther off, parted a group or closed a route.
fn is_legal(world: &World, placements: &[Placement]) -> bool {
    let setup = world.setup;
    let mover = Mover::new(World::holding(setup, placements.to_vec()));
    let mut routes = setup.routes.iter();
    mover.offenders().is_empty()
        && Kinship::of(setup, placements).flaws.is_empty()
        && routes.all(|route| Closure::is_open(setup, route, placements))
}
