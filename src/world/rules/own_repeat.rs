//! On a canvas that repeats, a sprite fits within one tile and keeps clear of its own copies.

use super::subject::Subject;
use crate::geometry::TOUCH;

#[derive(Debug)]
pub struct OwnRepeat {
    /// The gap within its layer; none if the layer's sprites may overlap.
    pub gap: Option<f64>,
}

impl OwnRepeat {
    pub fn is_broken_by(&self, subject: &Subject) -> bool {
        let Subject {
            index, collider, ..
        } = subject;
        if index.topology.excess_over_period(subject.bounds().size()) > TOUCH {
            return true;
        }
        let Some(gap) = self.gap else { return false };
        let mut copies = index
            .seam_shifts()
            .iter()
            .map(|&shift| collider.shifted(shift));
        copies.any(|copy| collider.closer_than(&copy, gap))
    }
}
