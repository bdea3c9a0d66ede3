//! Picking by weight in constant time, by Walker's alias method as Vose (1991) builds it.

use crate::placement::stream::BitField;

/// The bits of a random word that a pick takes. The rest are free for other choices.
pub const PICK_BITS: u32 = 36;
const PICK: BitField = BitField::new(0, PICK_BITS);

/// One of equally likely slots. It stands for its own index, or else for another.
#[derive(Clone, Copy)]
struct Slot {
    own_share: f32,
    alias: u32,
}

pub struct AliasTable(Vec<Slot>);

impl AliasTable {
    /// Some weight must be more than zero.
    pub fn new(weights: &[f64]) -> Self {
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        let mut shares: Vec<f64> = weights.iter().map(|weight| weight / mean).collect();
        let indices = 0..weights.len() as u32;
        let whole = indices.clone().map(|alias| Slot {
            own_share: 1.0,
            alias,
        });
        let mut slots: Vec<Slot> = whole.collect();
        let (mut light, mut heavy): (Vec<u32>, Vec<u32>) =
            indices.partition(|&index| shares[index as usize] < 1.0);
        while let (Some(index), Some(&alias)) = (light.pop(), heavy.last()) {
            let own_share = shares[index as usize];
            slots[index as usize] = Slot {
                own_share: own_share as f32,
                alias,
            };
            shares[alias as usize] -= 1.0 - own_share;
            if shares[alias as usize] < 1.0 {
                light.extend(heavy.pop());
            }
        }
        Self(slots)
    }

    #[inline]
    pub fn pick(&self, word: u64) -> u32 {
        let position = PICK.fraction(word) * self.0.len() as f64;
        let index = position as u32;
        let Slot { own_share, alias } = self.0[index as usize];
        let is_own = position - f64::from(index) < f64::from(own_share);
        if is_own { index } else { alias }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evenly_spread_words_pick_in_the_ratio_of_the_weights() {
        let table = AliasTable::new(&[1.0, 0.0, 4.0, 3.0]);
        let mut counts = [0; 4];
        for step in 0..1024u64 {
            counts[table.pick(step << (PICK_BITS - 10)) as usize] += 1;
        }
        assert_eq!(counts, [128, 0, 512, 384]);
    }
}
