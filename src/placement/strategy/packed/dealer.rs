//! Which quota the next sprite comes from, so that any number of them are in the ratio of their
//! weights, and any run of them is well mixed.
//!
//! It is a divisor method, as for seats in a parliament: Sainte-Laguë's among the sprites, and then
//! one among that sprite's bands of scales.

use crate::placement::quota::Quota;

/// The phase of Sainte-Laguë's method.
const HALF: f64 = 0.5;

#[derive(Clone)]
pub struct Dealer {
    /// For each quota, and for each of the plan's members.
    bands: Vec<Claim>,
    members: Vec<Claim>,
    /// The member of each quota, and the quotas of each member.
    member_of: Vec<usize>,
    bands_of: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
struct Claim {
    weight: f64,
    /// Its turn comes when it is due this fraction of a sprite.
    phase: f64,
    /// How many it has, and how many of those cannot be taken back.
    count: u64,
    kept: u64,
}

impl Dealer {
    /// With a weight for each quota, and how many it has for good.
    pub fn new(quotas: &[Quota], weights: &[f64], kept: &[u64]) -> Self {
        let member_count = quotas
            .iter()
            .map(|quota| quota.member + 1)
            .max()
            .unwrap_or(0);
        let no_claim = Claim {
            weight: 0.0,
            phase: HALF,
            count: 0,
            kept: 0,
        };
        let mut dealer = Self {
            bands: Vec::new(),
            members: vec![no_claim; member_count],
            member_of: quotas.iter().map(|quota| quota.member).collect(),
            bands_of: vec![Vec::new(); member_count],
        };
        for (index, quota) in quotas.iter().enumerate() {
            dealer.bands.push(Claim {
                weight: weights[index],
                // With one phase, all sprites would be large at the same time, and then small.
                phase: quota.stream.branch("phase").fraction(),
                count: kept[index],
                kept: kept[index],
            });
            dealer.bands_of[quota.member].push(index);
            let member = &mut dealer.members[quota.member];
            member.weight += weights[index];
            member.count += kept[index];
            member.kept += kept[index];
        }
        dealer
    }

    pub fn total_weight(&self) -> f64 {
        self.members.iter().map(|member| member.weight).sum()
    }

    pub fn add(&mut self, quota: usize) {
        self.bands[quota].count += 1;
        self.members[self.member_of[quota]].count += 1;
    }

    /// Adds one to the quota that is most short, and says which. None if none has any weight.
    pub fn deal(&mut self) -> Option<usize> {
        let member = neediest(&self.members, 0..self.members.len())?;
        let quota = neediest(&self.bands, self.bands_of[member].iter().copied())?;
        self.add(quota);
        Some(quota)
    }

    /// Takes one from the quota that has most to spare, and says which.
    pub fn take_back(&mut self) -> Option<usize> {
        let member = fullest(&self.members, 0..self.members.len())?;
        let quota = fullest(&self.bands, self.bands_of[member].iter().copied())?;
        self.members[member].count -= 1;
        self.bands[quota].count -= 1;
        Some(quota)
    }
}

impl Claim {
    /// How far the dealing has got when it is given the sprite after this many.
    fn due_at(self, count: u64) -> f64 {
        (count as f64 + self.phase) / self.weight
    }
}

fn neediest(claims: &[Claim], among: impl Iterator<Item = usize>) -> Option<usize> {
    let next_due = |index: usize| claims[index].due_at(claims[index].count);
    among
        .filter(|&index| claims[index].weight > 0.0)
        .min_by(|&a, &b| next_due(a).total_cmp(&next_due(b)))
}

fn fullest(claims: &[Claim], among: impl Iterator<Item = usize>) -> Option<usize> {
    let last_due = |index: usize| claims[index].due_at(claims[index].count - 1);
    among
        .filter(|&index| claims[index].count > claims[index].kept)
        .max_by(|&a, &b| last_due(a).total_cmp(&last_due(b)))
}
