//! A free sprite must not overlap another, and is held to no other rule.
//!
//! New sprites still keep their usual gaps from it. Only those that stand there already need not.

use super::gap::Neighbour;
use super::rule::Violation;
use super::subject::Subject;

/// What is left of a violation once free sprites are allowed for.
#[inline]
pub fn binding<'w>(subject: &Subject, violation: Violation<'w>) -> Option<Violation<'w>> {
    let own = subject.placement;
    let other = violation.neighbour_id();
    let other = other.map(|id| &subject.index.placements()[id as usize]);
    if !own.is_free() && !other.is_some_and(|other| other.is_free()) {
        return Some(violation);
    }
    let (Violation::Gap(neighbour), Some(other)) = (violation, other) else {
        return None;
    };
    let setup = subject.index.setup;
    let is_tucked_by_hand = [(own, other), (other, own)]
        .iter()
        .any(|(leaf, host)| leaf.is_free() && setup.layer(leaf).tucks_under(setup.layer(host)));
    let touching = Neighbour {
        gap: 0.0,
        ..neighbour
    };
    (!is_tucked_by_hand && touching.is_too_close_to(subject)).then_some(Violation::Gap(touching))
}
