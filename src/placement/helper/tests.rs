//! The helper's hashes, prefilter and threads against the plain rule: one throw at a time, compared with every sprite.

use std::ops::Range;

use super::filter::{CIRCLE_CHUNK, PARALLEL_CHUNKS, SHAPE_CHUNK};
use super::*;
use crate::geometry::Point;
use crate::placement::Amount;
use crate::placement::domain::Domain;
use crate::placement::generator::{Batch, Candidate, Throw};
use crate::placement::quota::share_out;
use crate::placement::strategy::{self, Request};
use crate::placement::stream::Stream;
use crate::{Options, Scene};

/// Passes a generator's work on, and works out for itself what the helper should have accepted.
struct Witness<'g> {
    generator: Box<dyn Generator + 'g>,
    placed: Vec<Candidate>,
    longest_batch: u32,
}

impl Witness<'_> {
    fn fits(&self, world: &World, new: &Candidate) -> bool {
        let (collider, gap) = (world.collider(&new.placement), world.setup.layers[0].gap);
        let wrapped =
            |candidate: &Candidate| world.setup.canvas.topology().home(candidate.throw.point);
        let meets = |old: &Candidate, shift: Point| {
            (wrapped(old) + shift).distance(wrapped(new)) < f64::from(new.spacing)
                || collider.closer_than(&world.collider(&old.placement).shifted(shift), gap)
        };
        let shifts = world.setup.canvas.topology().shifts();
        world.first_own_violation(&new.placement).is_none()
            && !self
                .placed
                .iter()
                .any(|old| shifts.iter().any(|&shift| meets(old, shift)))
    }
}

impl Generator for Witness<'_> {
    fn propose(&mut self, world: &World, quota: usize, most: u32) -> Batch {
        self.generator.propose(world, quota, most)
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        self.generator.throw(quota, indices, out);
    }

    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        self.generator.candidate(world, quota, throw)
    }

    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        let (mut throws, before) = (Vec::new(), self.placed.len());
        self.throw(quota, 0..used, &mut throws);
        for throw in throws {
            let fitting = self
                .candidate(world, quota, throw)
                .filter(|candidate| self.fits(world, candidate));
            self.placed.extend(fitting);
        }
        let placements = |candidates: &[Candidate]| {
            candidates
                .iter()
                .map(|one| one.placement)
                .collect::<Vec<_>>()
        };
        assert_eq!(placements(accepted), placements(&self.placed[before..]));
        self.longest_batch = self.longest_batch.max(used);
        self.generator.learn(world, quota, used, accepted);
    }
}

/// Places a layer before the witness, and gives its longest batch.
fn witnessed(options: &str) -> u32 {
    let pairs = options.split(' ').filter_map(|pair| pair.split_once('='));
    let scene = Scene::new(&pairs.fold(Options::new(), |options, (key, value)| {
        options.set(key, value)
    }))
    .unwrap();
    let (plan, stream, mut world) = (
        &scene.plans[0],
        Stream::new(&["test"]),
        World::new(&scene.setup),
    );
    let mut quotas = Quota::all_for(&world, 0, plan, &stream);
    let count = if let Amount::Count(count) = plan.amount {
        Some(count)
    } else {
        None
    };
    share_out(&mut quotas, plan, count.unwrap_or(0), &[]);
    let domain = Domain::new(&world, 0, plan, &quotas);
    let request = Request {
        plan,
        domain: &domain,
        quotas: &quotas,
        stream: &stream,
        count,
        free_measure: domain.support.frame_measure(),
        spots: &[],
        deleted: 0,
        cancel: &Cancel::new(),
    };
    let generator = strategy::start(
        scene.setup.layers[0].strategy,
        &mut world,
        request,
        &mut |_| (),
    )
    .generator;
    let mut witness = Witness {
        generator,
        placed: Vec::new(),
        longest_batch: 0,
    };
    let goal = if count.is_some() {
        Goal::Counts { enough: u64::MAX }
    } else {
        Goal::Fill
    };
    let work = generate(
        &mut world,
        &quotas,
        &mut witness,
        goal,
        request.cancel,
        &mut |_| (),
    );
    assert!(
        work.placed > 20 && work.placed == witness.placed.len() as u64,
        "{options}"
    );
    witness.longest_batch
}

#[test]
fn crowded_circles_are_accepted_by_the_plain_rule() {
    let longest = ["random", "grid", "clustered", "poisson"].map(|strategy| {
        let extras = [
            "fill=true",
            "count=400 snap=1 gap=2",
            "fill=true wrap=both snap=3",
            "count=300 scale=0.3..2",
        ];
        extras.map(|extra| {
            witnessed(&format!(
                "strategy={strategy} width=250 height=250 size=10 {extra}"
            ))
        })
    });
    assert!(
        longest
            .as_flattened()
            .iter()
            .any(|&len| len >= PARALLEL_CHUNKS * CIRCLE_CHUNK),
        "no batch was shared between threads"
    );
}

#[test]
fn crowded_outlines_are_accepted_by_the_plain_rule() {
    for strategy in ["random", "clustered", "poisson"] {
        for extra in ["fill=true", "count=200 gap=1.5 flip=x pivot=bottom"] {
            let options =
                format!("strategy={strategy} width=250 height=250 size=30 rotate=0..360 {extra}");
            assert!(
                witnessed(&format!("sprites=fixtures/sprites {options}"))
                    >= PARALLEL_CHUNKS * SHAPE_CHUNK
            );
        }
    }
}
