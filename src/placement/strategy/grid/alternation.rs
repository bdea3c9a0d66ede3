//! Dealing sprites to a grid's sites in turn, and noticing a grid that breaks at a seam.

use super::lattice::Lattices;
use super::scan::widest_with_enough;
use crate::placement::strategy::request::Request;
use crate::world::World;

/// The quota of each site, given its turn in the `round`. A sprite's bands of scales share its
/// sites evenly, at random.
pub fn owners(request: Request, round: &[usize], turns: impl Iterator<Item = u64>) -> Vec<usize> {
    let mut sites_of = vec![Vec::new(); request.plan.members.len()];
    let mut count = 0;
    for turn in turns {
        sites_of[round[(turn % round.len() as u64) as usize]].push(count);
        count += 1;
    }
    let mut bands_of = vec![Vec::new(); sites_of.len()];
    for (index, quota) in request.quotas.iter().enumerate() {
        bands_of[quota.member].push(index);
    }
    let mut owners = vec![0; count];
    let mut stream = request.stream.branch("alternate");
    for (mut sites, mut bands) in sites_of.into_iter().zip(bands_of) {
        stream.shuffle(&mut sites);
        stream.shuffle(&mut bands);
        for (site, &band) in sites.into_iter().zip(bands.iter().cycle()) {
            owners[site] = band;
        }
    }
    owners
}

/// If rows, columns or an order that were asked for would show the seam of a repeat: the end of a
/// sentence that starts with the layer's name.
pub fn seam_trouble(world: &World, request: Request) -> Option<String> {
    let plan = request.plan;
    let support = &request.domain.support;
    let has_shape = plan.arrangement.columns.or(plan.arrangement.rows).is_some();
    let round = plan.arrangement.round.as_ref().map(Vec::len);
    if !support.holds_lattice() || !support.topology().repeats() || (!has_shape && round.is_none())
    {
        return None;
    }
    let lattices = Lattices::new(world, request, plan.lattice);
    let grid = widest_with_enough(world, request, plan.lattice).grid;
    if has_shape && !lattices.is_seamless(&grid) {
        return Some(
            "has a grid that breaks at the seam; rows and columns that are multiples of 4 never do"
                .into(),
        );
    }
    let round = round.filter(|&round| !lattices.alternates_seamlessly(&grid, round as u64))?;
    let is_staggered = support.topology().staggered_axes().any();
    let multiple = if is_staggered { 2 * round } else { round };
    Some(format!(
        "breaks its order at the seam; give rows and columns that are multiples of {multiple}"
    ))
}
