//! The `packed` strategy along rows. Each stretch takes its sprites end to end, and then widens all
//! the gaps between their colliders alike, by bisection, until they just fill it.

use super::march::{March, Seat};
use super::stock::{Item, Stock};
use super::stretches::{Stretch, Surveyor};
use crate::geometry::Steps;
use crate::layout::Placement;
use crate::placement::generator::Generator;
use crate::placement::quota::Quota;
use crate::placement::strategy::random;
use crate::placement::strategy::replay::Replay;
use crate::placement::strategy::request::Request;
use crate::placement::strategy::then::Then;
use crate::world::World;

/// At an effort of 1, this many sprites from the front of the queue are tried for each place.
const LOOKAHEAD: f64 = 8.0;
/// A sprite is tried this many of the largest's diameters on, before another is.
const PATIENCE: f64 = 2.0;
const GAP_BISECTIONS: usize = 16;
const GROWTH_BISECTIONS: usize = 16;
/// Growth is sought within this factor, either way, of what the rows' length suggests.
const GROWTH_RANGE: f64 = 8.0;
const GROWTH_LIMITS: [f64; 2] = [1e-3, 1e3];
const GROWTH_DIGITS: u32 = 4;

/// How the stretches share the sprites.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    ByLength,
    /// Each takes all that it can.
    Greedy,
}

/// The generator, and the factor on every scale if one was to be found.
pub fn packed<'r>(
    world: &mut World,
    request: Request<'r>,
) -> (Box<dyn Generator + 'r>, Option<f64>) {
    if request.plan.grows {
        let growth = greatest_growth(world, request);
        let quotas = grown(request, growth);
        let lists = pack(
            world,
            Request {
                quotas: &quotas,
                ..request
            },
        );
        return (Box::new(Replay::of_quotas(request, lists)), Some(growth));
    }
    let settled = Replay::of_quotas(request, pack(world, request));
    if request.count.is_none() {
        return (Box::new(settled), None);
    }
    let darts = random::generator(world, request);
    (Box::new(Then::new(request, settled, darts)), None)
}

fn grown<'r>(request: Request<'r>, factor: f64) -> Vec<Quota<'r>> {
    request
        .quotas
        .iter()
        .map(|quota| quota.grown(factor))
        .collect()
}

fn greatest_growth(world: &mut World, request: Request) -> f64 {
    let width = request.domain.mean_occupied(world, request.quotas, 0.0);
    let guess = request.free_measure / (request.wanted() as f64 * width);
    let [least, most] = GROWTH_LIMITS;
    let mut fitting = (guess / GROWTH_RANGE).clamp(least, most);
    let mut too_large = (guess * GROWTH_RANGE).clamp(least, most);
    for _ in 0..GROWTH_BISECTIONS {
        let middle = (fitting * too_large).sqrt();
        let factor = Steps::significant(middle, GROWTH_DIGITS).round(middle);
        let quotas = grown(request, factor);
        if total(&pack(
            world,
            Request {
                quotas: &quotas,
                ..request
            },
        )) == request.wanted()
        {
            fitting = factor;
        } else {
            too_large = factor;
        }
    }
    fitting
}

fn total(lists: &[Vec<Placement>]) -> u64 {
    lists.iter().map(|list| list.len() as u64).sum()
}

/// The placements of each quota. The world is left as it was.
fn pack(world: &mut World, request: Request) -> Vec<Vec<Placement>> {
    let stretches = Surveyor::new(world, request, request.smallest()).stretches();
    let stock = Stock::new(request, |quota| {
        Surveyor::new(world, request, &request.quotas[quota]).fits_anywhere()
    });
    if request.count.is_none() {
        return share_out(world, request, &stretches, stock, Sharing::Greedy);
    }
    let even = share_out(world, request, &stretches, stock.clone(), Sharing::ByLength);
    if total(&even) == request.wanted() {
        return even;
    }
    let tight = share_out(world, request, &stretches, stock, Sharing::Greedy);
    if total(&tight) > total(&even) {
        tight
    } else {
        even
    }
}

fn share_out(
    world: &mut World,
    request: Request,
    stretches: &[Stretch],
    mut stock: Stock,
    sharing: Sharing,
) -> Vec<Vec<Placement>> {
    let first_new = world.placements().len();
    let width = request.mean_occupied(world);
    let weight = |stretch: &Stretch| stretch.room(width) * stretch.mean_density();
    let per_weight = request.wanted() as f64 / stretches.iter().map(weight).sum::<f64>();
    let mut weight_so_far = 0.0;
    let mut lists = vec![Vec::new(); request.quotas.len()];
    for stretch in stretches
        .iter()
        .take_while(|_| !request.cancel.is_cancelled())
    {
        weight_so_far += weight(stretch);
        let placed = world.placements().len() - first_new;
        let most = match sharing {
            Sharing::ByLength => {
                ((weight_so_far * per_weight).round() as usize).saturating_sub(placed)
            }
            Sharing::Greedy => usize::MAX,
        };
        let march = March {
            world,
            request,
            stretch,
        };
        let seats = loosened(&march, end_to_end(&march, &mut stock, most));
        for seat in seats {
            // A row that crosses itself or doubles back may have put another sprite in the way.
            let march = March {
                world,
                request,
                stretch,
            };
            match march.next_seat(seat.item, &[], 0.0, [seat.station, stretch.to]) {
                Some(Seat {
                    item, placement, ..
                }) => {
                    world.index.add(placement);
                    lists[item.quota].push(placement);
                }
                None => stock.put_back(seat.item),
            }
        }
    }
    world.index.split_off(first_new);
    lists
}

/// Up to `most` sprites from the stock, with no more than the layer's gap between them.
fn end_to_end(march: &March, stock: &mut Stock, most: usize) -> Vec<Seat> {
    let March {
        request, stretch, ..
    } = *march;
    let lookahead = (LOOKAHEAD * request.plan.effort).max(1.0) as usize;
    let patience = PATIENCE * request.largest().diameter + request.gap();
    let mut seats: Vec<Seat> = Vec::new();
    let mut station = stretch.from;
    while seats.len() < most && station <= stretch.to && stock.peek(0).is_some() {
        let range = [station, stretch.to.min(station + patience)];
        let mut queue = (0..lookahead).map_while(|place| Some((place, stock.peek(place)?)));
        match queue
            .find_map(|(place, item)| Some((place, march.next_seat(item, &seats, 0.0, range)?)))
        {
            Some((place, seat)) => {
                stock.take(place);
                station = seat.station;
                seats.push(seat);
            }
            None => station += patience,
        }
    }
    seats
}

/// The same sprites, with gaps as wide as the stretch allows.
fn loosened(march: &March, mut seats: Vec<Seat>) -> Vec<Seat> {
    let items: Vec<Item> = seats.iter().map(|seat| seat.item).collect();
    let mut fitting: f64 = 0.0;
    let mut too_wide = march.stretch.length() / items.len().max(1) as f64;
    for _ in 0..GAP_BISECTIONS {
        let extra = fitting.midpoint(too_wide);
        match march.spread(&items, extra) {
            Some(wider) => {
                seats = wider;
                fitting = extra;
            }
            None => too_wide = extra,
        }
    }
    seats
}
