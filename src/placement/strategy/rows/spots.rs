//! The spots of a `spacing`. Unlike a grid's sites, they do not make way for anything.

use std::collections::BTreeMap;

use super::dividers::Dividers;
use super::sites::{RowSites, claimed_by_kept};
use super::stretches::Surveyor;
use crate::geometry::Point;
use crate::placement::strategy::request::Request;
use crate::world::World;

/// Where rows meet, a spot gives way to an earlier one within this fraction of the spacing.
const NEAREST_AT_JUNCTION: f64 = 0.6;

pub fn spaced_sites(world: &World, request: Request, spacing: f64) -> RowSites {
    RowSites {
        pattern: open_spots(world, request, spacing),
        spare: Vec::new(),
        slack: (spacing - request.mean_occupied(world)).max(0.0),
    }
}

/// The spots that are not blocked, taken by a kept sprite, or emptied by hand.
pub fn open_spots(world: &World, request: Request, spacing: f64) -> Vec<Point> {
    let spots = all_spots(request, spacing);
    let claimed = claimed_by_kept(world, request, &spots, spacing / 2.0);
    let surveyor = Surveyor::new(world, request, request.smallest());
    let mut open = Vec::new();
    // A mask's greys leave spots out evenly, by error diffusion.
    let mut owed = 0.5;
    for (index, &spot) in spots.iter().enumerate() {
        owed += request.domain.mask_density(
            request
                .domain
                .canvas
                .home(request.domain.support.spot_on_canvas(spot)),
        );
        if owed >= 1.0 {
            owed -= 1.0;
            if !claimed[index] && surveyor.density_at(spot) > 0.0 {
                open.push(index);
            }
        }
    }
    leave_out_deleted(&mut open, &claimed, request.deleted as usize);
    open.into_iter().map(|index| spots[index]).collect()
}

fn all_spots(request: Request, spacing: f64) -> Vec<Point> {
    let domain = request.domain;
    let mut spots = Vec::new();
    let mut at_junctions: BTreeMap<usize, Vec<Point>> = BTreeMap::new();
    for &row in domain.support.rows() {
        for station in (Dividers { domain, row }).spaced(spacing) {
            let on_canvas = domain.support.spot_on_canvas(row.at(station));
            if let Some(junction) = domain.support.junction_near(on_canvas, spacing) {
                let others = at_junctions.entry(junction).or_default();
                let least = NEAREST_AT_JUNCTION * spacing;
                if others.iter().any(|other| other.distance(on_canvas) < least) {
                    continue;
                }
                others.push(on_canvas);
            }
            spots.push(row.at(station));
        }
    }
    spots
}

/// A layout says how many sprites were deleted, but not where. They are taken to have been on the
/// open spots that are most closely surrounded by kept ones.
fn leave_out_deleted(open: &mut Vec<usize>, claimed: &[bool], deleted: usize) {
    if deleted == 0 {
        return;
    }
    let kept: Vec<usize> = (0..claimed.len()).filter(|&index| claimed[index]).collect();
    open.sort_by_key(|&index| {
        let after = kept.partition_point(|&other| other < index);
        let next = kept.get(after).map_or(claimed.len(), |&next| next + 1);
        next - after.checked_sub(1).map_or(0, |before| kept[before])
    });
    open.drain(..deleted.min(open.len()));
    open.sort_unstable();
}
