//! Making neighbours differ: graph colouring with fixed numbers of each colour, by local search.
//!
//! Only near cards are swapped, so a small edit makes a small change.

use super::cards::Deck;
use super::neighbours::{NEAREST_WEIGHT, Neighbours};

/// The search ends after this many sweeps, if swaps are still being found.
const SWEEPS: usize = 8;
/// Of the swaps that would help a card, this many of the best are tried.
const TRIES: usize = 6;
/// A swap must gain more than rounding errors do.
const LEAST_GAIN: f32 = 1e-3;

/// Swaps cards while that lowers the `likeness` of neighbours, which runs from 0 to 1.
pub fn mix<T: Copy + PartialEq>(
    deck: &mut Deck<T>,
    neighbours: &Neighbours,
    likeness: impl Fn(T, T) -> f32,
) {
    let mixer = Mixer {
        neighbours,
        likeness,
    };
    let mut changes = Changes::new(deck.cards.len());
    for _ in 0..SWEEPS {
        let before = changes.swaps;
        let fixed = deck.fixed;
        for index in neighbours.in_order().filter(|&index| index >= fixed) {
            let clash = mixer.clash(&deck.cards, index);
            if clash > LEAST_GAIN
                && changes.are_news_to(index, mixer.partners(index, clash))
                && let Some(partner) = mixer.improve(deck, index, clash)
            {
                changes.note([index, partner], neighbours);
            }
        }
        if changes.swaps == before {
            break;
        }
    }
}

/// When each card's surroundings last changed, so that a card that found no swap need not look again.
struct Changes {
    /// The clock. It starts at 1, so that everything is news at first.
    swaps: u32,
    changed: Vec<u32>,
    seen: Vec<u32>,
}

impl Changes {
    fn new(cards: usize) -> Self {
        Self {
            swaps: 1,
            changed: vec![1; cards],
            seen: vec![0; cards],
        }
    }

    fn note(&mut self, swapped: [usize; 2], neighbours: &Neighbours) {
        self.swaps += 1;
        for card in swapped {
            self.changed[card] = self.swaps;
            for (other, _) in neighbours.of(card) {
                self.changed[other] = self.swaps;
            }
        }
    }

    /// Whether anything has changed around a card or its partners since it last asked.
    fn are_news_to(&mut self, card: usize, mut partners: impl Iterator<Item = usize>) -> bool {
        let seen = std::mem::replace(&mut self.seen[card], self.swaps);
        self.changed[card] > seen || partners.any(|other| self.changed[other] > seen)
    }
}

/// The likeness of cards that are either the same or not.
pub fn sameness<T: PartialEq>(a: T, b: T) -> f32 {
    f32::from(a == b)
}

struct Mixer<'m, F> {
    neighbours: &'m Neighbours,
    likeness: F,
}

impl<F> Mixer<'_, F> {
    /// Makes the best swap for one card that can be made, if any helps. Returns the other card.
    fn improve<T>(&self, deck: &mut Deck<T>, index: usize, clash: f32) -> Option<usize>
    where
        T: Copy + PartialEq,
        F: Fn(T, T) -> f32,
    {
        let mut partners: Vec<usize> = self.partners(index, clash).collect();
        partners.sort_unstable();
        partners.dedup();
        let mut swaps = Vec::new();
        for partner in partners {
            if partner < deck.fixed || deck.cards[partner] == deck.cards[index] {
                continue;
            }
            let before = clash + self.clash(&deck.cards, partner);
            deck.cards.swap(index, partner);
            let after = self.clash(&deck.cards, index) + self.clash(&deck.cards, partner);
            deck.cards.swap(index, partner);
            if before - after > LEAST_GAIN {
                swaps.push((before - after, partner));
            }
        }
        swaps.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = swaps.into_iter().take(TRIES).map(|(_, partner)| partner);
        best.find(|&partner| deck.swap(index, partner))
    }

    /// Its neighbours, and theirs too if it clashes as much as with its nearest. One may come often.
    fn partners(&self, index: usize, clash: f32) -> impl Iterator<Item = usize> {
        let near = |index| self.neighbours.of(index).map(|(other, _)| other);
        let far = near(index).filter(move |_| clash >= NEAREST_WEIGHT);
        near(index).chain(far.flat_map(near))
    }

    /// How much a card is like its neighbours.
    fn clash<T: Copy>(&self, cards: &[T], index: usize) -> f32
    where
        F: Fn(T, T) -> f32,
    {
        let each = self.neighbours.of(index);
        each.map(|(other, weight)| weight * (self.likeness)(cards[index], cards[other]))
            .sum()
    }
}
