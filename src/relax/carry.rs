//! A parent that was moved takes its children along.

use std::collections::BTreeMap;

use crate::geometry::Point;
use crate::layout::{Flaw, Kinship, Parentage, Placement, Setup};

/// Each looks at all orphans. More than this were not moved by hand.
const MOST_PARENTS: usize = 1000;

/// `dragged_from` has the former position of the sprites for which one is known. Children keep
/// their places about such a parent, and land around any other. They may then break other rules.
pub fn carry_children(
    setup: &Setup,
    placements: &mut [Placement],
    dragged_from: &BTreeMap<u32, Point>,
) {
    let mut former = dragged_from.clone();
    for rule in setup.parentages() {
        let kinship = Kinship::of(setup, placements);
        let mut orphans = Vec::new();
        let mut bereft = Vec::new();
        for &flaw in &kinship.flaws {
            match flaw {
                Flaw::Orphan { child, rule: own } if own.layer == rule.layer => orphans.push(child),
                Flaw::Lack {
                    parent,
                    has,
                    rule: own,
                } if own.layer == rule.layer => {
                    let is_moved =
                        former.contains_key(&parent) || placements[parent as usize].is_pinned();
                    bereft.extend((is_moved || has == 0).then_some(parent));
                }
                _ => {}
            }
        }
        orphans.retain(|&id| !placements[id as usize].is_pinned());
        let mut carrier = Carrier {
            setup,
            placements,
            former: &mut former,
            orphans,
            rule,
        };
        for parent in bereft.into_iter().take(MOST_PARENTS) {
            carrier.carry(parent, kinship.children(parent));
        }
    }
}

struct Carrier<'c> {
    setup: &'c Setup,
    placements: &'c mut [Placement],
    former: &'c mut BTreeMap<u32, Point>,
    orphans: Vec<u32>,
    rule: Parentage,
}

impl Carrier<'_> {
    fn at(&self, id: u32) -> Point {
        self.placements[id as usize].pose.at
    }

    /// `children` are those that are still within its reach.
    fn carry(&mut self, parent: u32, children: &[u32]) {
        let topology = self.setup.canvas.topology();
        let former = self.former.get(&parent).copied();
        let mut own = children.to_vec();
        own.retain(|&id| self.placements[id as usize].layer == self.rule.layer);
        let wanted = self.rule.most as usize - own.len();
        let mut carried = self.take_orphans(former.unwrap_or(self.at(parent)), wanted);
        let Some(&first) = carried.first() else {
            return;
        };
        let start = former.unwrap_or_else(|| {
            let offsets = carried
                .iter()
                .map(|&id| topology.shortest(self.at(id) - self.at(first)));
            self.at(first) + offsets.fold(Point::ZERO, |sum, one| sum + one) / carried.len() as f64
        });
        if former.is_some() {
            carried.extend(
                own.iter()
                    .filter(|&&id| !self.placements[id as usize].is_pinned()),
            );
        }
        let layer = &self.setup.layers[usize::from(self.rule.layer)];
        let offset = self.at(parent) - start;
        for id in carried {
            let at = self.at(id);
            self.former.insert(id, at);
            self.placements[id as usize].pose.at = layer.snapped(topology.home(at + offset));
        }
    }

    /// Up to `count` of them, nearest to `point` first.
    fn take_orphans(&mut self, point: Point, count: usize) -> Vec<u32> {
        let topology = self.setup.canvas.topology();
        let distance = |id: u32| {
            topology
                .shortest(self.placements[id as usize].pose.at - point)
                .length()
        };
        self.orphans
            .sort_by_cached_key(|&id| distance(id).to_bits());
        self.orphans
            .drain(..count.min(self.orphans.len()))
            .collect()
    }
}
