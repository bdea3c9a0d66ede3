//! Limited-memory BFGS with a backtracking line search: Nocedal, "Updating Quasi-Newton Matrices
//! with Limited Storage" (1980).
//!
//! It is written out here because its exact arithmetic decides layouts.

use std::collections::VecDeque;

use wide::f32x8;

/// Steps that are remembered. More converge in fewer steps, each of which costs more.
const MEMORY: usize = 6;
/// A step that does not lower the value is cut to this fraction, at most this many times.
const BACKTRACK: f32 = 0.35;
const MOST_BACKTRACKS: u32 = 3;
/// With nothing remembered, a step is this times the gradient: one over a typical stiffness.
const FIRST_STEP: f32 = 0.2;

/// What is minimised. It holds the variables itself, and is only told how to change them.
pub trait Objective {
    fn variables(&self) -> usize;

    /// Cuts short the terms of a step that go too far.
    fn limit(&self, step: &mut [f32]);

    fn move_by(&mut self, step: &[f32]);

    /// The value. Its gradient is added to `gradient`.
    fn evaluate(&mut self, gradient: &mut [f32]) -> f64;
}

/// How far a minimisation has got.
#[derive(Clone, Copy)]
pub struct Progress {
    pub evaluations: u32,
    pub value: f64,
    /// The root mean square of the gradient's terms.
    pub gradient: f64,
}

/// Goes on until `is_done` or no step helps, and gives the last value.
pub fn minimise(objective: &mut dyn Objective, is_done: &mut dyn FnMut(Progress) -> bool) -> f64 {
    let len = objective.variables();
    let mut memory = Memory::default();
    let mut gradient = Vector::zero(len);
    let mut value = objective.evaluate(gradient.terms_mut());
    let mut evaluations = 1;
    loop {
        let size = (f64::from(gradient.dot(&gradient)) / len.max(1) as f64).sqrt();
        if size == 0.0
            || is_done(Progress {
                evaluations,
                value,
                gradient: size,
            })
        {
            return value;
        }
        let Update {
            mut step,
            change: mut new_gradient,
            ..
        } = memory.spare(len);
        memory.descent(&gradient, &mut step);
        objective.limit(step.terms_mut());
        objective.move_by(step.terms());
        let mut new_value;
        let mut backtracks = 0;
        loop {
            new_gradient.clear();
            new_value = objective.evaluate(new_gradient.terms_mut());
            evaluations += 1;
            if new_value < value || backtracks == MOST_BACKTRACKS {
                break;
            }
            step.scale(BACKTRACK - 1.0);
            objective.move_by(step.terms());
            step.scale(BACKTRACK / (BACKTRACK - 1.0));
            backtracks += 1;
        }
        if new_value >= value {
            // The remembered curvature has misled. If there was none, this is the minimum.
            if memory.updates.is_empty() {
                return new_value;
            }
            memory.updates.clear();
            gradient = new_gradient;
        } else {
            let mut change = std::mem::replace(&mut gradient, new_gradient);
            change.scale(-1.0);
            change.add(1.0, &gradient);
            memory.remember(step, change);
        }
        value = new_value;
    }
}

/// One step, and how the gradient changed with it.
struct Update {
    step: Vector,
    change: Vector,
    /// Their dot product.
    curvature: f32,
}

#[derive(Default)]
struct Memory {
    /// Oldest first.
    updates: VecDeque<Update>,
}

impl Memory {
    /// Vectors to work in: those of the oldest update, if it is due to be forgotten.
    fn spare(&mut self, len: usize) -> Update {
        let oldest = if self.updates.len() > MEMORY {
            self.updates.pop_front()
        } else {
            None
        };
        oldest.unwrap_or_else(|| Update {
            step: Vector::zero(len),
            change: Vector::zero(len),
            curvature: 0.0,
        })
    }

    fn remember(&mut self, step: Vector, change: Vector) {
        let curvature = step.dot(&change);
        if curvature > f32::MIN_POSITIVE {
            self.updates.push_back(Update {
                step,
                change,
                curvature,
            });
        }
    }

    /// The quasi-Newton step, by the two-loop recursion.
    fn descent(&self, gradient: &Vector, step: &mut Vector) {
        step.clear();
        step.add(-1.0, gradient);
        let mut weights = [0.0; MEMORY];
        for (update, weight) in self.updates.iter().zip(&mut weights).rev() {
            *weight = update.step.dot(step) / update.curvature;
            step.add(-*weight, &update.change);
        }
        let newest = self.updates.back();
        step.scale(newest.map_or(FIRST_STEP, |update| {
            update.curvature / update.change.dot(&update.change)
        }));
        for (update, weight) in self.updates.iter().zip(weights) {
            step.add(
                weight - update.change.dot(step) / update.curvature,
                &update.step,
            );
        }
    }
}

/// Padded with zeros to whole SIMD vectors.
struct Vector(Vec<f32x8>);

impl Vector {
    fn zero(len: usize) -> Self {
        Self(vec![f32x8::ZERO; len.div_ceil(8)])
    }

    fn terms(&self) -> &[f32] {
        wide::bytemuck::cast_slice(&self.0)
    }

    fn terms_mut(&mut self) -> &mut [f32] {
        wide::bytemuck::cast_slice_mut(&mut self.0)
    }

    fn clear(&mut self) {
        self.0.fill(f32x8::ZERO);
    }

    fn dot(&self, other: &Self) -> f32 {
        let mut sums = f32x8::ZERO;
        for (&own, &other) in self.0.iter().zip(&other.0) {
            sums += own * other;
        }
        // A horizontal add would sum in an order that depends on the processor.
        sums.to_array().iter().sum()
    }

    fn add(&mut self, factor: f32, other: &Self) {
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            *own += other * factor;
        }
    }

    fn scale(&mut self, factor: f32) {
        for own in &mut self.0 {
            *own *= f32x8::splat(factor);
        }
    }
}
