//! The sprites that a packing along rows draws on, in an order that is mixed but keeps their ratio.

use std::collections::VecDeque;

use crate::placement::strategy::request::Request;
use crate::placement::stream::Stream;
use crate::placement::variant::Variant;

/// One sprite that is yet to be given a place.
#[derive(Clone, Copy)]
pub struct Item {
    pub quota: usize,
    pub variant: Variant,
}

#[derive(Clone)]
pub struct Stock {
    bins: Vec<Bin>,
    stream: Stream,
    /// Those that were drawn and are still waiting, in order.
    waiting: VecDeque<Item>,
}

/// What one quota has to give.
#[derive(Clone)]
struct Bin {
    weight: f64,
    limit: u64,
    drawn: u64,
    /// Its next sprite is due at a random point of that sprite's turn (stratified sampling).
    due: f64,
}

impl Stock {
    /// It has the request's count, or no end. Quotas that are not usable give nothing.
    pub fn new(request: Request, is_usable: impl Fn(usize) -> bool) -> Self {
        let mut stream = request.stream.branch("packed");
        let bins = request.quotas.iter().enumerate().map(|(index, quota)| {
            let (weight, limit) = match request.count {
                Some(_) => (quota.count as f64, quota.count),
                None => (quota.fraction, u64::MAX),
            };
            Bin {
                weight,
                limit: if limit > 0 && is_usable(index) {
                    limit
                } else {
                    0
                },
                drawn: 0,
                due: stream.fraction() / weight,
            }
        });
        Self {
            bins: bins.collect(),
            stream,
            waiting: VecDeque::new(),
        }
    }

    /// The item that is this far down the queue, if there are so many.
    pub fn peek(&mut self, place: usize) -> Option<Item> {
        while self.waiting.len() <= place {
            let item = self.draw()?;
            self.waiting.push_back(item);
        }
        Some(self.waiting[place])
    }

    /// Takes an item that was peeked at out of the queue.
    pub fn take(&mut self, place: usize) {
        self.waiting.remove(place);
    }

    pub fn put_back(&mut self, item: Item) {
        self.waiting.push_front(item);
    }

    fn draw(&mut self) -> Option<Item> {
        let bins = self.bins.iter_mut().enumerate();
        let stocked = bins.filter(|(_, bin)| bin.drawn < bin.limit);
        let (quota, bin) = stocked.min_by(|(_, a), (_, b)| a.due.total_cmp(&b.due))?;
        bin.drawn += 1;
        bin.due = (bin.drawn as f64 + self.stream.fraction()) / bin.weight;
        let variant = Variant::new(self.stream.word());
        Some(Item { quota, variant })
    }
}
