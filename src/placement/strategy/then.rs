//! One generator after another.

use std::ops::Range;

use super::request::Request;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::world::World;

/// Asks the first generator, and for each quota that it has ended, the second.
pub struct Then<A, B> {
    first: A,
    second: B,
    is_handed_over: Vec<bool>,
}

impl<A: Generator, B: Generator> Then<A, B> {
    pub fn new(request: Request, first: A, second: B) -> Self {
        Self {
            first,
            second,
            is_handed_over: vec![false; request.quotas.len()],
        }
    }

    fn current(&self, quota: usize) -> &dyn Generator {
        if self.is_handed_over[quota] {
            &self.second
        } else {
            &self.first
        }
    }
}

impl<A: Generator, B: Generator> Generator for Then<A, B> {
    fn propose(&mut self, world: &World, quota: usize, most: u32) -> Batch {
        if !self.is_handed_over[quota] {
            let batch = self.first.propose(world, quota, most);
            if batch.len > 0 {
                return batch;
            }
            self.is_handed_over[quota] = true;
        }
        self.second.propose(world, quota, most)
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        self.current(quota).throw(quota, indices, out);
    }

    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        self.current(quota).candidate(world, quota, throw)
    }

    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        if self.is_handed_over[quota] {
            self.second.learn(world, quota, used, accepted);
        } else {
            self.first.learn(world, quota, used, accepted);
        }
    }
}
