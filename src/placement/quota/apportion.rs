//! Whole counts in proportion to weights, by the largest remainder method (Hamilton's).

use super::band::Quota;
use crate::layout::Placement;
use crate::placement::plan::{Plan, Span};

/// A band that lacks nothing keeps this weight, so that some band takes what is left over.
const LEAST_WEIGHT: f64 = 1e-9;

/// Shares `count` out so that each member, and each band within it, has its part to within one.
/// Returns the members' parts. What is `kept` counts towards them, and the quotas get the rest.
pub fn share_out(quotas: &mut [Quota], plan: &Plan, count: u64, kept: &[Placement]) -> Vec<u64> {
    let mut bands_of = vec![Vec::new(); plan.members.len()];
    for (index, quota) in quotas.iter().enumerate() {
        bands_of[quota.member].push(index);
    }
    let tie_breaks: Vec<u64> = bands_of
        .iter()
        .map(|bands| quotas[bands[0]].tie_break)
        .collect();
    let weights: Vec<f64> = plan.members.iter().map(|member| member.weight).collect();
    let parts = apportion(count, &weights, &tie_breaks);

    let kept_scales: Vec<Vec<f64>> = plan
        .members
        .iter()
        .map(|member| scales_of(member.sprite, kept))
        .collect();
    let lacking: Vec<f64> = parts
        .iter()
        .zip(&kept_scales)
        .map(|(part, kept)| part.saturating_sub(kept.len() as u64) as f64)
        .collect();
    let missing = apportion(
        count.saturating_sub(kept.len() as u64),
        &lacking,
        &tie_breaks,
    );

    for (member, bands) in bands_of.iter().enumerate() {
        let lacking: Vec<f64> = bands
            .iter()
            .map(|&band| lack(&quotas[band], parts[member], &kept_scales[member]))
            .collect();
        let tie_breaks: Vec<u64> = bands.iter().map(|&band| quotas[band].tie_break).collect();
        for (&band, count) in bands
            .iter()
            .zip(apportion(missing[member], &lacking, &tie_breaks))
        {
            quotas[band].count = count;
        }
    }
    parts
}

fn scales_of(sprite: u16, placements: &[Placement]) -> Vec<f64> {
    let own = placements
        .iter()
        .filter(|placement| placement.sprite == sprite);
    own.map(|placement| placement.pose.scale).collect()
}

/// How many a band lacks, given its sprite's count and the scales that it was kept at.
fn lack(band: &Quota, count: u64, kept_scales: &[f64]) -> f64 {
    let Span { low, high } = band.scales.span();
    let kept = kept_scales
        .iter()
        .filter(|scale| (low..=high).contains(*scale))
        .count();
    (count as f64 * band.of_member - kept as f64).max(LEAST_WEIGHT)
}

/// Whole numbers in proportion to `weights` that sum to `count`. Of equal remainders, the lowest
/// tie break wins.
fn apportion(count: u64, weights: &[f64], tie_breaks: &[u64]) -> Vec<u64> {
    let total: f64 = weights.iter().sum();
    let exact: Vec<f64> = weights
        .iter()
        .map(|weight| {
            if total > 0.0 {
                count as f64 * weight / total
            } else {
                0.0
            }
        })
        .collect();
    let mut counts: Vec<u64> = exact.iter().map(|&part| part as u64).collect();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by(|&a, &b| {
        let by_remainder = exact[b].fract().total_cmp(&exact[a].fract());
        by_remainder.then(tie_breaks[a].cmp(&tie_breaks[b]))
    });
    let left_over = count.saturating_sub(counts.iter().sum());
    for index in order.into_iter().take(left_over as usize) {
        counts[index] += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_sum_to_the_count_and_are_each_within_one() {
        assert_eq!(apportion(10, &[1.0, 1.0, 1.0], &[5, 1, 9]), [3, 4, 3]);
        assert_eq!(apportion(7, &[1.0, 9.0], &[0, 0]), [1, 6]);
    }
}
