//! Gathering like cards in stands.

use std::collections::{BTreeMap, VecDeque};

use super::cards::Deck;
use crate::field::Stands;
use crate::geometry::Point;

/// A card that is out of place tries this many partners in each of this many rounds.
const PARTNERS: usize = 6;
const ROUNDS: usize = 4;

/// Swaps cards until their order is that of their `points` among the stands, as far as they can be.
pub fn gather<T: Copy + Ord>(deck: &mut Deck<T>, points: &[Point], stands: &Stands) {
    let wanted = wanted(&deck.cards, points, stands);
    for _ in 0..ROUNDS {
        let mut misplaced: Vec<usize> = (deck.fixed..points.len()).collect();
        misplaced.retain(|&index| deck.cards[index] != wanted[index]);
        let mut holders: BTreeMap<T, VecDeque<usize>> = BTreeMap::new();
        for &index in &misplaced {
            holders
                .entry(deck.cards[index])
                .or_default()
                .push_back(index);
        }
        for index in misplaced {
            let given = deck.cards[index];
            if given != wanted[index]
                && let Some(queue) = holders.get_mut(&wanted[index])
                && let Some(partner) = take_from(queue, deck, index, &wanted)
            {
                holders.entry(given).or_default().push_back(partner);
            }
        }
    }
}

/// The card that each point would have.
fn wanted<T: Copy + Ord>(cards: &[T], points: &[Point], stands: &Stands) -> Vec<T> {
    let ranks = points.iter().map(|&point| stands.rank(point));
    let mut by_rank: Vec<(f64, usize)> = ranks.zip(0..).collect();
    by_rank.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut sorted = cards.to_vec();
    sorted.sort();
    let mut wanted = cards.to_vec();
    for ((_, index), card) in by_rank.into_iter().zip(sorted) {
        wanted[index] = card;
    }
    wanted
}

/// Gets `index` the card that it wants from one of the `holders`, and returns which.
fn take_from<T: Copy + Ord>(
    holders: &mut VecDeque<usize>,
    deck: &mut Deck<T>,
    index: usize,
    wanted: &[T],
) -> Option<usize> {
    let mut tries = PARTNERS.min(holders.len());
    while tries > 0 {
        let partner = holders.pop_front()?;
        // It may have swapped since it was listed, or want to keep the card.
        if deck.cards[partner] != wanted[index] || wanted[partner] == wanted[index] {
            continue;
        }
        if deck.swap(index, partner) {
            return Some(partner);
        }
        holders.push_back(partner);
        tries -= 1;
    }
    None
}
