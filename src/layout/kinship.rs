//! Which sprite is whose child, where layers form groups.
//!
//! That follows from where they stand, so no edit of a file can leave it stale. It is a maximum
//! bipartite matching with capacities, found by augmenting paths (Kuhn, 1955).

use std::collections::{BTreeMap, VecDeque};

use super::{Placement, Setup};
use crate::geometry::{BoxTree, Posed, Shape};

/// How the sprites of one layer belong to those of an earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Parentage {
    pub layer: u16,
    pub parent: u16,
    pub within: f64,
    pub fewest: u32,
    pub most: u32,
}

/// One way in which a group is not whole. Sprites are given by their index.
#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    /// No parent within its reach has room for this one.
    Orphan { child: u32, rule: Parentage },
    Lack {
        parent: u32,
        has: u32,
        rule: Parentage,
    },
}

#[derive(Debug, Default)]
pub struct Kinship {
    parents: BTreeMap<u32, u32>,
    children: BTreeMap<u32, Vec<u32>>,
    /// Parents' layers first. A free sprite has none.
    pub flaws: Vec<Flaw>,
}

impl Setup {
    pub fn parentage(&self, layer: u16) -> Option<Parentage> {
        let near = self.layers[usize::from(layer)].near.as_ref()?;
        let [fewest, most] = near.each?;
        let parent = self.layer_named(&near.to)? as u16;
        (parent < layer).then_some(Parentage {
            layer,
            parent,
            within: near.within,
            fewest,
            most,
        })
    }

    /// Those of all layers that have one, in order.
    pub fn parentages(&self) -> impl Iterator<Item = Parentage> {
        (0..self.layers.len() as u16).filter_map(|layer| self.parentage(layer))
    }

    pub fn has_groups(&self) -> bool {
        self.parentages().next().is_some()
    }

    /// The layer whose sprites lead the groups that this one is part of; or else itself.
    pub fn leader_of(&self, layer: u16) -> u16 {
        let ancestors =
            std::iter::successors(Some(layer), |&one| Some(self.parentage(one)?.parent));
        ancestors.last().unwrap_or(layer)
    }
}

impl Kinship {
    pub fn of(setup: &Setup, placements: &[Placement]) -> Self {
        let mut kinship = Self::default();
        for rule in setup.parentages() {
            kinship.add(setup, placements, rule);
        }
        kinship
    }

    pub fn parent(&self, child: u32) -> Option<u32> {
        self.parents.get(&child).copied()
    }

    pub fn children(&self, parent: u32) -> &[u32] {
        self.children.get(&parent).map_or(&[], Vec::as_slice)
    }

    /// How many children of one layer it has.
    pub fn count(&self, parent: u32, layer: u16, placements: &[Placement]) -> u32 {
        let children = self.children(parent).iter();
        children
            .filter(|&&id| placements[id as usize].layer == layer)
            .count() as u32
    }

    /// A sprite, and then all that descend from it.
    pub fn family(&self, parent: u32) -> Vec<u32> {
        let mut family = vec![parent];
        let mut next = 0;
        while let Some(&member) = family.get(next) {
            family.extend(self.children(member));
            next += 1;
        }
        family
    }

    /// The whole group that a sprite is in, its leader first.
    pub fn group(&self, member: u32) -> Vec<u32> {
        let ancestors = std::iter::successors(Some(member), |&one| self.parent(one));
        self.family(ancestors.last().unwrap_or(member))
    }

    /// [`Kinship::group`], unless a pin holds it in place.
    pub fn loose_group(&self, member: u32, placements: &[Placement]) -> Option<Vec<u32>> {
        let group = self.group(member);
        let is_held = group
            .iter()
            .any(|&one| placements[one as usize].is_pinned());
        (!is_held).then_some(group)
    }

    fn add(&mut self, setup: &Setup, placements: &[Placement], rule: Parentage) {
        let of_layer = |layer: u16| -> Vec<u32> {
            let ids = 0..placements.len() as u32;
            ids.filter(|&id| placements[id as usize].layer == layer)
                .collect()
        };
        let is_free = |id: u32| placements[id as usize].is_free();
        let parents = of_layer(rule.parent);
        let mut children = of_layer(rule.layer);
        // Where there are too many, one that may be dropped is left over.
        children.sort_by_key(|&id| !placements[id as usize].is_pinned());

        let mut matching = Matching {
            choices: choices(setup, placements, &parents, &children, rule.within),
            chosen: vec![None; children.len()],
            members: vec![Vec::new(); parents.len()],
        };
        // No parent loses a child in a later step, so those that must have some come first.
        matching.fill(|parent| {
            if is_free(parents[parent]) {
                0
            } else {
                rule.fewest
            }
        });
        matching.fill(|_| rule.fewest);
        matching.fill(|_| rule.most);

        for (&parent, members) in parents.iter().zip(&matching.members) {
            let has = members.len() as u32;
            if has < rule.fewest && !is_free(parent) {
                self.flaws.push(Flaw::Lack { parent, has, rule });
            }
        }
        for (child, chosen) in children.into_iter().zip(matching.chosen) {
            if let Some(index) = chosen {
                self.parents.insert(child, parents[index]);
                self.children.entry(parents[index]).or_default().push(child);
            } else if !is_free(child) {
                self.flaws.push(Flaw::Orphan { child, rule });
            }
        }
    }
}

/// For each child, the parents within its reach by their place in `parents`, nearest first.
fn choices(
    setup: &Setup,
    placements: &[Placement],
    parents: &[u32],
    children: &[u32],
    within: f64,
) -> Vec<Vec<usize>> {
    let topology = setup.canvas.topology();
    let shifts = topology.shifts();
    let shapes: Vec<Shape> = setup
        .sprites
        .iter()
        .map(|one| one.collider.shape())
        .collect();
    let posed = |id: u32| -> Posed {
        let placement = &placements[id as usize];
        let transform = setup.transform(placement);
        let home = topology.shift_home(placement.pose.at);
        shapes[usize::from(placement.sprite)].posed(transform.shifted(home))
    };
    let hosts = parents.iter().map(|&id| posed(id)).enumerate().collect();
    let hosts = BoxTree::new(hosts, |(_, shape): &(usize, Posed)| shape.rough_bounds());
    let choices_of = |&child: &u32| {
        let mut found = Vec::new();
        for shape in shifts.iter().map(|&shift| posed(child).shifted(shift)) {
            let center = shape.rough_bounds().center();
            hosts.each(shape.rough_bounds().grown(within + 1.0), |(index, host)| {
                if shape.within(host, within) {
                    found.push((host.rough_bounds().center().distance(center), *index));
                }
            });
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, index)| index).collect()
    };
    children.iter().map(choices_of).collect()
}

/// Children and parents are given by their place in their own lists.
struct Matching {
    choices: Vec<Vec<usize>>,
    /// The parent of each child.
    chosen: Vec<Option<usize>>,
    /// The children of each parent.
    members: Vec<Vec<usize>>,
}

impl Matching {
    /// Gives as many more children a parent as these capacities allow.
    fn fill(&mut self, capacity: impl Fn(usize) -> u32) {
        // The nearest parent is the likeliest, so it is offered to all before any is displaced.
        for child in 0..self.chosen.len() {
            if let (None, Some(&nearest)) = (self.chosen[child], self.choices[child].first())
                && self.members[nearest].len() < capacity(nearest) as usize
            {
                self.assign(child, nearest);
            }
        }
        let mut is_dead_end = vec![false; self.members.len()];
        for child in 0..self.chosen.len() {
            if self.chosen[child].is_none() {
                self.augment(child, &capacity, &mut is_dead_end);
            }
        }
    }

    /// Searches outward for a chain of children, each taking the place of the next.
    fn augment(&mut self, first: usize, capacity: impl Fn(usize) -> u32, is_dead_end: &mut [bool]) {
        let mut applicants = BTreeMap::new();
        let mut waiting = VecDeque::from([first]);
        while let Some(child) = waiting.pop_front() {
            for &parent in &self.choices[child] {
                if is_dead_end[parent] || applicants.contains_key(&parent) {
                    continue;
                }
                applicants.insert(parent, child);
                if self.members[parent].len() < capacity(parent) as usize {
                    let mut vacancy = Some(parent);
                    while let Some(parent) = vacancy {
                        vacancy = self.assign(applicants[&parent], parent);
                    }
                    return;
                }
                waiting.extend(&self.members[parent]);
            }
        }
        for parent in applicants.into_keys() {
            is_dead_end[parent] = true;
        }
    }

    /// Gives the parent that the child had.
    fn assign(&mut self, child: usize, parent: usize) -> Option<usize> {
        let former = self.chosen[child].replace(parent);
        if let Some(former) = former {
            self.members[former].retain(|&other| other != child);
        }
        self.members[parent].push(child);
        former
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_gives_way_along_a_chain_to_one_that_has_no_other_choice() {
        let mut matching = Matching {
            choices: vec![vec![0, 1], vec![1, 2], vec![0], vec![0]],
            chosen: vec![None; 4],
            members: vec![Vec::new(); 3],
        };
        matching.fill(|_| 1);
        assert_eq!(matching.chosen, [Some(1), Some(2), Some(0), None]);
    }
}
