//! The turns and scales that a sprite may take.

use crate::geometry::Steps;
use crate::placement::plan::{Plan, Span};

/// The step of turns in degrees, where no `rotate-step` is given: for one fixed turn, and in a range.
const FIXED_TURN_STEP: f64 = 1e-4;
const FREE_TURN_STEP: f64 = 0.1;
/// The significant digits of a scale: one that is fixed, and one from a range.
const FIXED_SCALE_DIGITS: u32 = 6;
const FREE_SCALE_DIGITS: u32 = 4;

/// A rotation with a turn added, to hundredths of a degree.
pub fn added_turn(rotation: f64, turn: f64) -> f64 {
    Steps::HUNDREDTHS.round(rotation + turn)
}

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
    pub fn turns(plan: &Plan) -> Self {
        let step = if plan.rotate_step > 0.0 {
            plan.rotate_step
        } else if plan.rotate.is_fixed() {
            FIXED_TURN_STEP
        } else {
            FREE_TURN_STEP
        };
        let steps = Steps::of(step);
        let all = Self::within(plan.rotate, steps);
        // A whole turn more is the same turn again, which would then come up twice as often.
        let in_a_circle = steps.ceil(360.0).max(1) as u64;
        Self {
            count: all.count.min(in_a_circle),
            ..all
        }
    }

    pub fn scales(span: Span) -> Self {
        let digits = if span.is_fixed() {
            FIXED_SCALE_DIGITS
        } else {
            FREE_SCALE_DIGITS
        };
        Self::within(span, Steps::significant(span.low, digits))
    }

    /// The multiples of `step` within `span`, or else the nearest that is not zero.
    pub fn stepped_scales(span: Span, step: f64) -> Self {
        let span = Span {
            low: span.low.max(step),
            high: span.high.max(step),
        };
        Self::within(span, Steps::of(step))
    }

    /// One of `parts` runs of its values, which are as equal as they can be.
    pub fn part(self, index: u64, parts: u64) -> Self {
        let skipped = self.count * index / parts;
        Self {
            first: self.first + skipped as i64,
            count: self.count * (index + 1) / parts - skipped,
            low: self.value(skipped),
            ..self
        }
    }

    /// The steps within `span`, or the one nearest to it if there is none.
    fn within(span: Span, steps: Steps) -> Self {
        let mut first = steps.ceil(span.low);
        let mut last = steps.floor(span.high);
        if first > last {
            first = steps.floor(steps.round(span.at(0.5)));
            last = first;
        }
        Self {
            steps,
            first,
            count: (last - first + 1) as u64,
            low: steps.value(first),
        }
    }

    pub fn first_only(self) -> Self {
        Self { count: 1, ..self }
    }

    /// At least one.
    #[inline]
    pub fn count(self) -> u64 {
        self.count
    }

    #[inline]
    pub fn value(self, index: u64) -> f64 {
        debug_assert!(index < self.count);
        if self.count == 1 {
            self.low
        } else {
            self.steps.value(self.first + index as i64)
        }
    }

    /// Its value that is nearest to this.
    #[inline]
    pub fn nearest(self, value: f64) -> f64 {
        let Span { low, high } = self.span();
        self.steps.round(value).clamp(low, high)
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
