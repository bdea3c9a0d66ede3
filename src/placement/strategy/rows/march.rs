//! Setting sprites down one after another along a stretch, each as soon as it fits.

use super::stock::Item;
use super::stretches::{Stretch, last_good, posed};
use crate::layout::Placement;
use crate::placement::strategy::request::Request;
use crate::world::World;

/// A sprite is tried this often in the length of its diameter.
const TRIES_PER_DIAMETER: f64 = 8.0;

/// A sprite on a stretch.
#[derive(Clone, Copy)]
pub struct Seat {
    pub item: Item,
    pub station: f64,
    pub placement: Placement,
}

pub struct March<'m> {
    pub world: &'m World<'m>,
    pub request: Request<'m>,
    pub stretch: &'m Stretch,
}

impl March<'_> {
    /// The first seat from `start` to `end` that the world admits and that is clear of those
    /// `before` it, with `extra` more than the layer's gap to the last of them.
    pub fn next_seat(
        &self,
        item: Item,
        before: &[Seat],
        extra: f64,
        [start, end]: [f64; 2],
    ) -> Option<Seat> {
        let step = self.request.quotas[item.quota].diameter / TRIES_PER_DIAMETER;
        // The place beside the last is found first, as a narrow one could be stepped over.
        let follows_last = |station: f64| {
            let (seat, density) = self.seat_at(item, station);
            let last = before.last();
            last.is_none_or(|last| self.follows(last, &seat, density, extra))
        };
        let fits = |station: f64| {
            let (seat, density) = self.seat_at(item, station);
            density > 0.0
                && follows_last(station)
                && self.is_clear_of(before, station, &seat.placement)
                && self.world.admits(&seat.placement, &mut 0)
        };
        let start = first_good([start, end], step, follows_last)?;
        let station = first_good([start, end], step, fits)?;
        Some(self.seat_at(item, station).0)
    }

    /// All the items in their order, `extra` farther apart than they must be, and half of that
    /// from the ends. None if they do not fit.
    pub fn spread(&self, items: &[Item], extra: f64) -> Option<Vec<Seat>> {
        let stretch = self.stretch;
        let margin = if stretch.is_closed { 0.0 } else { extra / 2.0 };
        let mut seats: Vec<Seat> = Vec::with_capacity(items.len());
        for &item in items {
            let start = seats
                .last()
                .map_or(stretch.from + margin, |last| last.station + extra);
            seats.push(self.next_seat(item, &seats, extra, [start, stretch.to - margin])?);
        }
        match seats[..] {
            [first, .., last] if stretch.is_closed => {
                let is_apart = stretch.length() + first.station - last.station >= extra
                    && self.are_apart(&first.placement, &last.placement, extra);
                is_apart.then_some(seats)
            }
            _ => Some(seats),
        }
    }

    /// With the density there.
    fn seat_at(&self, item: Item, station: f64) -> (Seat, f64) {
        let quota = &self.request.quotas[item.quota];
        let point = self.stretch.row.at(station);
        let (placement, density) = posed(self.world, self.request, quota, item.variant, point);
        (
            Seat {
                item,
                station,
                placement,
            },
            density,
        )
    }

    /// Whether `seat` is far enough on. Where the density is less, it takes that much more room.
    fn follows(&self, last: &Seat, seat: &Seat, density: f64, extra: f64) -> bool {
        let mut wanted = extra;
        if extra > 0.0 && density > 0.0 {
            let quota = &self.request.quotas[seat.item.quota];
            let support = &self.request.domain.support;
            let width = support.occupied_by(self.world, quota, self.request.gap());
            wanted = (width + extra) / density - width;
        }
        self.are_apart(&last.placement, &seat.placement, wanted)
    }

    /// Only those that are near along the row are looked at, and on a closed one the first too.
    fn is_clear_of(&self, before: &[Seat], station: f64, placement: &Placement) -> bool {
        let same_gap = self.world.setup.layer(placement).same_gap;
        let reach = 2.0 * self.request.largest().diameter + self.request.gap().max(same_gap);
        let behind = before
            .iter()
            .rev()
            .take_while(|seat| station - seat.station < reach);
        let round_the_back = |seat: &&Seat| {
            self.stretch.row.is_closed && seat.station + self.stretch.row.length() - station < reach
        };
        let ahead = before.iter().take_while(round_the_back);
        behind
            .chain(ahead)
            .all(|seat| self.are_apart(&seat.placement, placement, 0.0))
    }

    /// Whether two sprites keep their gap and `extra` more, on whichever side of a seam they meet.
    pub fn are_apart(&self, one: &Placement, other: &Placement, extra: f64) -> bool {
        let mut gap = self.request.gap() + extra;
        if one.sprite == other.sprite {
            gap = gap.max(self.world.setup.layer(one).same_gap);
        }
        let one = self.world.collider(one);
        let other = self.world.collider(other);
        let between = other.discs().center - one.discs().center;
        let shift = self.request.domain.canvas.shortest(between) - between;
        !one.closer_than(&other.shifted(shift), gap)
    }
}

/// The first station from `start` to `end` that `is_good`, as far as steps of this length find it.
fn first_good([start, end]: [f64; 2], step: f64, is_good: impl Fn(f64) -> bool) -> Option<f64> {
    if start > end {
        return None;
    }
    let mut missed = None;
    let mut station = start;
    while !is_good(station) {
        if station == end {
            return None;
        }
        missed = Some(station);
        station = end.min(station + step);
    }
    Some(missed.map_or(station, |missed| last_good(station, missed, is_good)))
}
