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
        let seat_at = |station: f64| self.seat_at(item, station, before, extra);
        let mut missed = None;
        let mut station = start;
        while station <= end {
            if let Some(seat) = seat_at(station) {
                return missed.map_or(Some(seat), |missed| {
                    seat_at(last_good(station, missed, |nearer| {
                        seat_at(nearer).is_some()
                    }))
                });
            }
            if station == end {
                break;
            }
            missed = Some(station);
            station = end.min(station + step);
        }
        None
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

    fn seat_at(&self, item: Item, station: f64, before: &[Seat], extra: f64) -> Option<Seat> {
        let quota = &self.request.quotas[item.quota];
        let point = self.stretch.row.at(station);
        let (placement, density) = posed(self.world, self.request, quota, item.variant, point);
        // Where the density is less, each sprite takes that much more of the row.
        let width = self
            .request
            .domain
            .support
            .occupied_by(self.world, quota, self.request.gap());
        let wanted = (width + extra) / density - width;
        let wanted = if extra > 0.0 { wanted } else { 0.0 };
        let fits = density > 0.0
            && before
                .last()
                .is_none_or(|last| self.are_apart(&last.placement, &placement, wanted))
            && self.is_clear_of(before, station, &placement)
            && self.world.admits(&placement, &mut 0);
        fits.then_some(Seat {
            item,
            station,
            placement,
        })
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
