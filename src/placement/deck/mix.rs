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
    for _ in 0..SWEEPS {
        let mut has_swapped = false;
        for index in deck.fixed..deck.cards.len() {
            has_swapped |= mixer.improve(deck, index);
        }
        if !has_swapped {
            break;
        }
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
    /// Makes the best swap for one card that can be made, if any helps.
    fn improve<T: Copy + PartialEq>(&self, deck: &mut Deck<T>, index: usize) -> bool
    where
        F: Fn(T, T) -> f32,
    {
        let clash = self.clash(&deck.cards, index);
        if clash <= LEAST_GAIN {
            return false;
        }
        let mut swaps = Vec::new();
        for partner in self.partners(index, clash) {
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
        let mut best = swaps.into_iter().take(TRIES);
        best.any(|(_, partner)| deck.swap(index, partner))
    }

    /// Its neighbours, and theirs too if it clashes as much as with its nearest.
    fn partners(&self, index: usize, clash: f32) -> Vec<usize> {
        let mut partners: Vec<usize> = self.neighbours.of(index).map(|(other, _)| other).collect();
        if clash >= NEAREST_WEIGHT {
            for (near, _) in self.neighbours.of(index) {
                partners.extend(self.neighbours.of(near).map(|(other, _)| other));
            }
        }
        partners.sort_unstable();
        partners.dedup();
        partners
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
