//! A grid's rows and columns, and the order of its sprites.

use crate::error::Result;
use crate::layout::{Layer, Strategy};
use crate::limits;
use crate::placement::{Arrangement, Member};
use crate::spec::{LayerSpec, Order, Origin};

/// Sprites in one round of an alternating grid.
const LONGEST_ROUND: f64 = 1_000_000.0;
/// By how much a weight may miss a whole multiple of the least.
const WEIGHT_TOLERANCE: f64 = 1e-6;

pub fn arrangement(spec: &LayerSpec, layer: &Layer, members: &[Member]) -> Result<Arrangement> {
    let sides = spec.rows.origin().or(spec.columns.origin());
    let alternation = spec
        .order
        .get()
        .filter(|order| order.value == Order::Alternate);
    let alternation = alternation.map(|order| &order.origin);
    if let Some(origin) = sides.or(alternation)
        && layer.strategy != Strategy::Grid
    {
        return Err(origin.error("this needs the grid strategy"));
    }
    if let Some(origin) = sides
        && layer.keeps_to_lines()
    {
        return Err(origin.error("a line or a ground has no rows and columns; give a count"));
    }
    if let Some(origin) = alternation
        && spec.each.is_given()
    {
        return Err(origin.error("sprites that take turns fill the grid's rows, whatever their number; give a count in place of `each`"));
    }
    let mix = spec.mix.origin().filter(|_| spec.mix.is_on());
    if let Some(dealing) = spec.patches.origin().or(mix)
        && alternation.is_some()
    {
        return Err(dealing.error("this and the order `alternate` both deal the sprites; give one"));
    }
    let round = alternation.map(|origin| round(members, origin));
    Ok(Arrangement {
        columns: spec.columns.value(),
        rows: spec.rows.value(),
        round: round.transpose()?,
    })
}

/// The count that rows and columns stand for, if both are given.
pub fn count(spec: &LayerSpec) -> Result<Option<u64>> {
    let (Some(rows), Some(columns)) = (spec.rows.get(), spec.columns.get()) else {
        return Ok(None);
    };
    let others = [
        spec.count.origin(),
        spec.coverage.origin(),
        spec.each.origin(),
        spec.spacing.origin(),
        spec.fill.origin().filter(|_| spec.fill.is_on()),
    ];
    if let Some(other) = others.into_iter().flatten().next() {
        return Err(
            other.error("rows and columns together say how many; leave one of the three out")
        );
    }
    let count = rows.value * columns.value;
    if count > limits::PLACEMENTS {
        let reason = format!("this makes {count} sprites, past the limit of 50 million");
        return Err(rows.error(reason));
    }
    Ok(Some(count))
}

/// The members' indices in the order that they were listed in, each as often as its weight says.
fn round(members: &[Member], origin: &Origin) -> Result<Vec<usize>> {
    let weights = members.iter().map(|member| member.weight);
    let least = weights.clone().fold(f64::MAX, f64::min);
    if weights.sum::<f64>() / least > LONGEST_ROUND {
        return Err(origin.error("the weights are too far apart to take turns"));
    }
    let mut listed: Vec<usize> = (0..members.len()).collect();
    listed.sort_by_key(|&index| members[index].rank);
    let mut round = Vec::new();
    for index in listed {
        let turns = members[index].weight / least;
        if (turns - turns.round()).abs() > WEIGHT_TOLERANCE {
            return Err(origin.error(format!(
                "sprites take whole turns, so the weight of `{}` must be a multiple of {least}",
                members[index].key
            )));
        }
        round.extend(std::iter::repeat_n(index, turns.round() as usize));
    }
    Ok(round)
}
