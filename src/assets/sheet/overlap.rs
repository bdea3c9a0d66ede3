//! Finding frames whose rectangles overlap, by a sweep from left to right.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::Entry;

/// Two entries that share some of their pixels. Those that share all are one picture, packed once.
pub fn find(entries: &[Entry]) -> Option<[&Entry; 2]> {
    let distinct: BTreeMap<_, _> = entries.iter().map(|entry| (edges(entry), entry)).collect();
    // The frames that the sweep passes through, which lie apart: by their tops, and by their ends.
    let mut open: BTreeMap<u64, (u64, &Entry)> = BTreeMap::new();
    let mut ends = BTreeSet::new();
    for ([left, top, right, bottom], entry) in distinct {
        if left == right || top == bottom {
            continue;
        }
        while let Some(&(end, top)) = ends.first()
            && end <= left
        {
            ends.pop_first();
            open.remove(&top);
        }
        if let Some((_, &(other_bottom, other))) = open.range(..bottom).next_back()
            && other_bottom > top
        {
            return Some([other, entry]);
        }
        open.insert(top, (bottom, entry));
        ends.insert((right, top));
    }
    None
}

fn edges(entry: &Entry) -> [u64; 4] {
    let (across, down) = entry.frame.stored_size();
    let (left, top) = (u64::from(entry.frame.x), u64::from(entry.frame.y));
    [left, top, left + u64::from(across), top + u64::from(down)]
}
