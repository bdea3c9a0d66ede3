//! The sites of a grid along rows: each open stretch gets its part of the count, evenly spread.

use super::dividers::Dividers;
use super::march::March;
use super::stretches::{Stretch, Surveyor, last_good, posed};
use crate::geometry::{BoxTree, Point, Rect};
use crate::limits;
use crate::placement::strategy::request::Request;
use crate::placement::variant::Variant;
use crate::world::World;

/// The least pitch is what all but the worst few of this many pairs of neighbours need.
const TRIAL_PAIRS: usize = 96;
const WORST_PAIRS: usize = 3;
/// A pair that is not apart within this many diameters has met the end of its row.
const FARTHEST_TRIAL: f64 = 2.0;
/// Lets in a site that fits exactly, as nearly as the least pitch is known.
const ROUNDING_ERROR: f64 = 0.02;

/// Each deletion moves the sites between the pattern's on by this fraction of a pitch, which never
/// brings them back to where they were.
const GOLDEN_FRACTION: f64 = 0.618_033_988_749_895;
/// One bisection leaves a pitch right to within this fraction of its range, and a second goes on.
const ROUGH_PITCH: f64 = 1.0 / 128.0;

/// Points of the frame.
pub struct RowSites {
    pub pattern: Vec<Point>,
    /// For sprites that fit none of those.
    pub spare: Vec<Point>,
    /// How much farther apart the pattern's are than the sprites need.
    pub slack: f64,
}

/// As many as the count asks for, or past that, as the largest sprites leave room for.
pub fn even_sites(world: &World, request: Request) -> RowSites {
    let stretches = stretches_without_kept(world, request);
    let least = least_pitch(world, request, &stretches);
    let counts = apportion(request.count.unwrap_or(u64::MAX), &stretches, least);
    let mut sites = Vec::new();
    let mut between = Vec::new();
    let mut room = 0.0;
    let part_way = (0.5 + GOLDEN_FRACTION * request.deleted.saturating_sub(1) as f64).fract();
    for (stretch, count) in stretches.iter().zip(counts).filter(|&(_, count)| count > 0) {
        let stations = stations(request, stretch, count as usize, least);
        let middles = stations
            .windows(2)
            .map(|pair| pair[0] + (pair[1] - pair[0]) * part_way);
        between.extend(middles.map(|station| stretch.row.at(station)));
        sites.extend(stations.iter().map(|&station| stretch.row.at(station)));
        room += stretch.room(least);
    }
    let pitch = room / sites.len().max(1) as f64;
    let claimed = claimed_by_kept(world, request, &sites, pitch);
    let free = sites
        .into_iter()
        .zip(claimed)
        .filter(|&(_, is_claimed)| !is_claimed);
    let free = free.map(|(site, _)| site).collect();
    let (pattern, spare) = match request.count {
        // A deleted sprite leaves its own site open, so what makes it up goes between the sites.
        _ if request.deleted > 0 => (between, Vec::new()),
        Some(_) => (free, between),
        None => (free, Vec::new()),
    };
    RowSites {
        pattern,
        spare,
        slack: (pitch - least).max(0.0),
    }
}

/// For each site, whether it is the nearest to one of the layer's kept sprites, within `reach`.
pub fn claimed_by_kept(world: &World, request: Request, sites: &[Point], reach: f64) -> Vec<bool> {
    let mut claimed = vec![false; sites.len()];
    let mut kept = world.placements_of(request.domain.layer).peekable();
    if kept.peek().is_none() {
        return claimed;
    }
    let pivot_at = |site| {
        posed(world, request, request.smallest(), Variant::FIRST, site)
            .0
            .pose
            .at
    };
    let pivots = sites
        .iter()
        .map(|&site| pivot_at(site))
        .enumerate()
        .collect();
    let pivots = BoxTree::new(pivots, |&(_, pivot)| Rect::new(pivot, pivot));
    let reach = reach + request.largest().diameter / 2.0;
    for placement in kept {
        let at = placement.pose.at;
        let mut nearest = (reach, None);
        pivots.each(Rect::around(at, reach), |&(index, pivot)| {
            if pivot.distance(at) < nearest.0 {
                nearest = (pivot.distance(at), Some(index));
            }
        });
        if let (_, Some(index)) = nearest {
            claimed[index] = true;
        }
    }
    claimed
}

/// Kept sprites stand on sites of their own, so the grid is laid out as if they were not there.
fn stretches_without_kept(world: &World, request: Request) -> Vec<Stretch> {
    let layer = request.domain.layer;
    if world
        .placements()
        .iter()
        .all(|placement| placement.layer < layer)
    {
        return Surveyor::new(world, request, request.smallest()).stretches();
    }
    let earlier = world
        .placements()
        .iter()
        .filter(|placement| placement.layer < layer);
    let without_kept = World::holding(world.setup, earlier.copied().collect());
    Surveyor::new(&without_kept, request, request.smallest()).stretches()
}

/// How far apart neighbours must be, by trial, since that depends on how they turn and the rows
/// bend. Zero if they may overlap.
fn least_pitch(world: &World, request: Request, stretches: &[Stretch]) -> f64 {
    if request.domain.own_gap().is_none() || stretches.is_empty() {
        return 0.0;
    }
    let mut stream = request.stream.branch("pitch");
    let mut pitches = Vec::new();
    for quota in request.quotas.iter().cycle().take(TRIAL_PAIRS) {
        let stretch = &stretches[stream.below(stretches.len())];
        let march = March {
            world,
            request,
            stretch,
        };
        let station = stretch.from + stretch.length() * stream.fraction();
        let [first, second] = [stream.word(), stream.word()].map(Variant::new);
        let pose =
            |variant, station| posed(world, request, quota, variant, stretch.row.at(station)).0;
        let one = pose(first, station);
        let is_apart = |pitch| march.are_apart(&one, &pose(second, station + pitch), 0.0);
        let farthest = FARTHEST_TRIAL * quota.diameter + request.gap();
        if is_apart(farthest) {
            let rough = last_good(farthest, 0.0, is_apart);
            pitches.push(last_good(rough, rough - farthest * ROUGH_PITCH, is_apart));
        }
    }
    pitches.sort_by(|a, b| b.total_cmp(a));
    let worst = pitches.len() * WORST_PAIRS / TRIAL_PAIRS;
    let safe = request.largest().diameter + request.gap();
    let least = pitches
        .get(worst)
        .map_or(safe, |&pitch| pitch.min(safe + request.domain.steps.step()));
    least.max(request.domain.steps.step())
}

/// Shares a count among the stretches by their room, with none given more than it holds.
fn apportion(count: u64, stretches: &[Stretch], least: f64) -> Vec<u64> {
    let capacity = |stretch: &Stretch| {
        let sites = stretch.room(least) / least.max(f64::MIN_POSITIVE) + ROUNDING_ERROR;
        (sites.min(limits::PLACEMENTS as f64) as u64).max(1)
    };
    let weight = |stretch: &Stretch| stretch.room(least) * stretch.mean_density();
    let total_weight: f64 = stretches.iter().map(weight).sum();
    let mut capacity_left: u64 = stretches.iter().map(capacity).sum();
    let count = count.min(capacity_left);
    let mut weight_so_far = 0.0;
    let mut given = 0;
    let counts = stretches.iter().map(|stretch| {
        weight_so_far += weight(stretch);
        capacity_left -= capacity(stretch);
        let due = (count as f64 * weight_so_far / total_weight).round() as u64;
        let needed = count.saturating_sub(capacity_left);
        let own = (due.max(needed).saturating_sub(given)).min(capacity(stretch));
        given += own;
        own
    });
    counts.collect()
}

/// `count` stations with equal room each, or under a mask, with equal density.
fn stations(request: Request, stretch: &Stretch, count: usize, least: f64) -> Vec<f64> {
    let dividers = Dividers {
        domain: request.domain,
        row: stretch.row,
    };
    if !stretch.is_uniform() {
        return stretch.quantiles(count);
    }
    if stretch.is_closed {
        return dividers.round(count);
    }
    let pitch = stretch.room(least) / count as f64;
    let margin = ((pitch - least) / 2.0).max(0.0);
    dividers.divide(stretch.from + margin, stretch.to - margin, count - 1)
}
