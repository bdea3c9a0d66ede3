//! What mending does about groups.

use std::collections::BTreeSet;

use super::reopen::Mended;
use crate::layout::{Flaw, Kinship, Parentage, Placement, Setup};

/// A child is moved back to a parent from this many times their two sizes, beyond its reach.
const LONGEST_RETURN: f64 = 3.0;

/// The children that no parent has room for, with all that descend from them. Moving those to
/// the nearest parent would only spoil its group.
pub fn homeless(setup: &Setup, placements: &[Placement]) -> BTreeSet<u32> {
    let kinship = Kinship::of(setup, placements);
    let size = |one: &Placement| setup.sprite(one).collider.bounds().longer_side() * one.pose.scale;
    let is_wanted = |child: &Placement, rule: Parentage| {
        let mut parents = (0..)
            .zip(placements)
            .filter(|(_, one)| one.layer == rule.parent);
        parents.any(|(id, parent)| {
            let has = kinship.count(id, rule.layer, placements);
            let distance = setup
                .canvas
                .topology()
                .shortest(child.pose.at - parent.pose.at)
                .length();
            let is_close = distance <= rule.within + LONGEST_RETURN * (size(child) + size(parent));
            has < rule.fewest || (has < rule.most && is_close)
        })
    };
    let mut homeless = BTreeSet::new();
    for &flaw in &kinship.flaws {
        if let Flaw::Orphan { child, rule } = flaw
            && !is_wanted(&placements[child as usize], rule)
        {
            homeless.extend(kinship.family(child));
        }
    }
    homeless
}

/// A group stays whole or not at all, unless a pin holds it.
pub fn drop_broken(setup: &Setup, mended: &mut Mended) {
    let kinship = Kinship::of(setup, &mended.placements);
    let flawed = kinship.flaws.iter().map(|flaw| match *flaw {
        Flaw::Orphan { child: id, .. } | Flaw::Lack { parent: id, .. } => id,
    });
    let groups = flawed.filter_map(|id| kinship.loose_group(id, &mended.placements));
    let gone: BTreeSet<u32> = groups.flatten().collect();
    let all = (0..).zip(mended.placements.iter().zip(&mended.origins));
    let left = all.filter(|(id, _)| !gone.contains(id));
    (mended.placements, mended.origins) = left.map(|(_, (&one, &origin))| (one, origin)).unzip();
}
