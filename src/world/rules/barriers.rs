//! Many barriers as one rule, which asks only those that are near.

use super::barrier::Barrier;
use super::subject::Subject;
use crate::geometry::{Directory, Rect};
use crate::world::probe::AreaQuestion;

#[derive(Debug)]
pub struct Barriers {
    pub all: Vec<Barrier>,
    directory: Directory,
}

impl Barriers {
    /// Fewer than this are quicker to ask one by one.
    pub const MANY: usize = 8;

    pub fn new(all: Vec<Barrier>) -> Self {
        let regions = all.iter().map(|barrier| (&barrier.region, barrier.gap));
        Self {
            directory: Directory::new(regions),
            all,
        }
    }

    pub fn is_broken_by(&self, subject: &Subject) -> bool {
        let is_broken = |index: usize| self.all[index].is_broken_by(subject);
        self.directory.any(bounds_of(subject), is_broken)
    }

    /// In their order.
    pub fn broken_by<'b>(&'b self, subject: &Subject) -> impl Iterator<Item = &'b Barrier> {
        let near = self.directory.near(bounds_of(subject)).into_iter();
        near.map(|index| &self.all[index])
            .filter(|barrier| barrier.is_broken_by(subject))
    }

    pub fn rules_out(&self, question: &AreaQuestion) -> bool {
        let area = Rect::around(question.center, question.blocking_distance(0.0).max(0.0));
        self.directory
            .any(area, |index| self.all[index].rules_out(question))
    }
}

/// Of its collider and its art.
fn bounds_of(subject: &Subject) -> Rect {
    let collider = subject.collider.shape().rough_bounds();
    collider.union(subject.art().rough_bounds())
}
