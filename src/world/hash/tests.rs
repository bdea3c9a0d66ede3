//! The hash against brute force.

use proptest::prelude::*;

use super::*;
use crate::geometry::Point;

/// Whole and half pixels, so that discs often touch exactly and sit exactly on cell borders.
fn disc() -> impl Strategy<Value = Discs> {
    let half = |steps: i32| f64::from(steps) / 2.0;
    let radius = prop_oneof![8 => 1..7, 1 => 7..90];
    (-30..150, -30..150, radius)
        .prop_map(move |(x, y, r)| Discs::exact(Point::new(half(x), half(y)), half(r)))
}

proptest! {
    #[test]
    fn searches_agree_with_brute_force(
        stored in prop::collection::vec(disc(), 0..300),
        queries in prop::collection::vec(disc(), 50),
        size in prop::sample::select(vec![0.1, 1.0, 2.0, 6.0, 9.0, 40.0]),
        equal in any::<bool>(),
    ) {
        let sized = |discs: &Discs| if equal { Discs::exact(discs.center, 0.5) } else { *discs };
        let stored: Vec<_> = stored.iter().map(sized).collect();
        let mut hash = SpatialHash::new(size, Point::new(60.0, 60.0));
        (0..).zip(&stored).for_each(|(id, discs)| hash.insert(id, *discs));
        (0..).zip(&stored).step_by(5).for_each(|(id, discs)| hash.remove(id, discs.center));
        for query in queries.iter().map(sized) {
            let overlaps = |id: u32| {
                let other = stored[id as usize];
                query.center.distance(other.center) < query.outer + other.outer
            };
            let expected: Vec<u32> = (0..stored.len() as u32).filter(|&id| id % 5 != 0 && overlaps(id)).collect();
            prop_assert_eq!(hash.any(query, &mut 0, overlaps), !expected.is_empty());
            let mut left = vec![query];
            hash.retain_clear(query.inner, &mut left, |query| query.center);
            prop_assert!(left.len() == 1 || !expected.is_empty());
            let mut found = Vec::new();
            hash.any(Discs::outer_only(query.center, query.outer), &mut 0, |id| {
                found.extend(overlaps(id).then_some(id));
                false
            });
            found.sort_unstable();
            prop_assert_eq!(found, expected);
        }
    }
}
