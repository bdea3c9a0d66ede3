//! A pivot lies in a band beside the lines of a region.

use crate::geometry::{Foot, Lines, Point, Side, Steps};
use crate::layout::{self, Layer, Setup};
use crate::world::probe::AreaQuestion;

/// An offset curve is made of chords, which stray from it by less than this.
const CHORD_ERROR: f64 = 0.06;

#[derive(Debug)]
pub struct Along {
    pub lines: Lines,
    /// The least and the greatest distance from the nearest line.
    pub offset: [f64; 2],
    pub side: Side,
    /// How far rounding may take a pivot out of the band.
    tolerance: f64,
}

impl Along {
    pub fn new(setup: &Setup, layer: &Layer, along: &layout::Along) -> Self {
        Self {
            lines: setup.lines_of(&along.region),
            offset: along.offset,
            side: along.side,
            tolerance: Steps::of(layer.snap).most_rounding() + CHORD_ERROR,
        }
    }

    pub fn holds(&self, pivot: Point) -> bool {
        let foot = self.lines.foot_of(pivot);
        foot.is_some_and(|foot| self.has(&foot, self.tolerance))
    }

    /// The move that takes a pivot into the band beside the line that is nearest to it.
    pub fn move_into(&self, pivot: Point) -> Option<Point> {
        let foot = self
            .lines
            .foot_of(pivot)
            .filter(|foot| foot.has(self.side))?;
        let [least, most] = self.offset;
        let across = foot.towards(self.side);
        let target = if foot.past_tip() > 0.0 || !foot.is_on(self.side) {
            let distance = foot.offset.dot(across);
            let is_reversed = self.side == Side::Both && distance < 0.0;
            let sign = if is_reversed { -1.0 } else { 1.0 };
            across * (sign * (sign * distance).clamp(least, most))
        } else {
            foot.away(self.side) * foot.offset.length().clamp(least, most)
        };
        Some(target - foot.offset)
    }

    /// About how far a point is within the band; negative outside.
    pub fn depth(&self, point: Point) -> f64 {
        let Some(foot) = self.lines.foot_of(point) else {
            return f64::MIN;
        };
        let [least, most] = self.offset;
        let distance = foot.offset.length();
        if foot.past_tip() > 0.0 {
            -foot.past_tip().max(distance - most)
        } else if !foot.is_on(self.side) {
            -distance - least
        } else if self.side == Side::Both && least == 0.0 {
            most - distance
        } else {
            (distance - least).min(most - distance)
        }
    }

    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        let Some(foot) = self.lines.foot_of(question.center) else {
            return true;
        };
        let radius = question.radius + question.probe.pivot_reach;
        if radius == 0.0 {
            return !self.has(&foot, self.tolerance);
        }
        let slack = radius + self.tolerance;
        let distance = foot.offset.length();
        !self.spans(distance, slack)
            || (!foot.is_on(self.side)
                && self
                    .lines
                    .is_all_off(self.side, question.center, slack, distance))
    }

    fn has(&self, foot: &Foot, tolerance: f64) -> bool {
        let distance = foot.offset.length();
        let is_on_the_line = distance <= tolerance && foot.has(self.side);
        self.spans(distance, tolerance)
            && (is_on_the_line || foot.is_on(self.side))
            && foot.past_tip() <= tolerance
    }

    fn spans(&self, distance: f64, slack: f64) -> bool {
        let [least, most] = self.offset;
        (least - slack..=most + slack).contains(&distance)
    }
}
