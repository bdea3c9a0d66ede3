//! Drawing order, where the user has raised or lowered some sprites.
//!
//! The most sprites that both orders agree on are a longest increasing subsequence, which patience
//! sorting finds. They stay among the new sprites as generated. Each of the others goes after the
//! one that it followed in the user's order.

/// Sorts items that are in the generated order. Those that were kept have a place in the user's.
pub fn restore<T>(items: Vec<T>, users_place: impl Fn(&T) -> Option<usize>) -> Vec<T> {
    let places = items.iter().enumerate();
    let mut kept: Vec<_> = places
        .filter_map(|(rank, item)| Some((users_place(item)?, rank)))
        .collect();
    kept.sort_unstable();
    let ranks: Vec<usize> = kept.into_iter().map(|(_, rank)| rank).collect();

    // A key is the rank of the item or of the one that it follows, and then how far behind it is.
    let mut keys: Vec<_> = (0..items.len()).map(|rank| (Some(rank), 0)).collect();
    let mut last = (None, 0);
    for (&rank, stays) in ranks.iter().zip(longest_increasing(&ranks)) {
        last = if stays {
            keys[rank]
        } else {
            (last.0, last.1 + 1)
        };
        keys[rank] = last;
    }
    let mut keyed: Vec<_> = keys.into_iter().zip(items).collect();
    keyed.sort_by_key(|&(key, _)| key);
    keyed.into_iter().map(|(_, item)| item).collect()
}

/// For each number, whether it is in one longest increasing subsequence.
fn longest_increasing(numbers: &[usize]) -> Vec<bool> {
    // For each length, the index of the lowest number that ends a subsequence of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut predecessors = Vec::new();
    for (index, &number) in numbers.iter().enumerate() {
        let shorter = ends.partition_point(|&end| numbers[end] < number);
        predecessors.push(ends[..shorter].last().copied());
        match ends.get_mut(shorter) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut is_in = vec![false; numbers.len()];
    for index in std::iter::successors(ends.last().copied(), |&index| predecessors[index]) {
        is_in[index] = true;
    }
    is_in
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Letters are kept sprites, and digits new ones.
    fn restored(generated: &str, users: &str) -> String {
        restore(generated.chars().collect(), |&c| users.find(c))
            .into_iter()
            .collect()
    }

    #[test]
    fn a_raised_or_lowered_sprite_takes_no_new_one_along() {
        assert_eq!(restored("a1b2c3d", "abcd"), "a1b2c3d");
        assert_eq!(restored("a1b2c3d", "bcda"), "1b2c3da");
        assert_eq!(restored("a1b2c3d", "dabc"), "da1b2c3");
    }
}
