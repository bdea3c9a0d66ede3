//! How a layer is to be placed: its amount, and how its sprites vary.

use std::ops::RangeInclusive;

use super::grid;
use super::mask;
use crate::assets::bean;
use crate::colour::Tint;
use crate::error::Result;
use crate::files::Reads;
use crate::layout::{Layer, Setup, Strategy};
use crate::limits;
use crate::placement::{Amount, Member, Plan, Span, Variation};
use crate::spec::{self, Axes, Interval, Lattice, LayerSpec, Origin};

const DEFAULT_COVERAGE: f64 = 0.25;
const DEFAULT_MIN_RATIO: f64 = 0.9;
/// What `size` and `scale` together may multiply an image by.
const TOTAL_SCALES: RangeInclusive<f64> = 1e-5..=1e5;
const FULL_CIRCLE: Span = Span {
    low: 0.0,
    high: 360.0,
};
/// The fraction of a step by which a multiple may miss a range and still count as in it.
const STEP_TOLERANCE: f64 = 1e-5;

/// The plan of a layer with these rules and members.
pub fn plan(
    spec: &LayerSpec,
    layer: &Layer,
    members: Vec<Member>,
    setup: &Setup,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<Plan> {
    warn_of_unused_options(spec, layer, warnings);
    let amount = amount(spec, layer, &members)?;
    let plan = Plan {
        seed: spec.seed.value(),
        amount,
        min_ratio: min_ratio(spec, amount)?,
        scale: scale(spec, &members)?,
        arrangement: grid::arrangement(spec, layer, &members)?,
        members,
        is_sized: spec.size.is_given(),
        rotate: rotate(spec)?,
        rotate_step: spec.rotate_step.or(0.0),
        alignment: None,
        wobble: spec.wobble.or(0.0),
        flip: spec.flip.or(Axes::None).resolve(),
        tints: tints(spec),
        lattice: spec.lattice.or(Lattice::Square).resolve(),
        jitter: spec.jitter.or(0.0),
        clusters: spec.clusters.value(),
        cluster_radius: spec.cluster_radius.value(),
        mask: mask::read(spec, &layer.name, setup.canvas.size(), reads, warnings)?,
        variation: Variation::default(),
        grows: spec.grow.is_on(),
        effort: spec.effort.or(1.0),
    };
    check_packing(spec, layer, plan.amount)?;
    warn_of_single_angle(spec, plan.rotate, layer, warnings);
    Ok(plan)
}

fn amount(spec: &LayerSpec, layer: &Layer, members: &[Member]) -> Result<Amount> {
    const ONLY_ONE: &str = "give only one of count, coverage and fill";
    if spec
        .near
        .get()
        .is_some_and(|near| near.value.each.is_some())
    {
        check_children(spec)?;
        return Ok(Amount::PerParent);
    }
    if let Some(count) = grid::count(spec)? {
        return Ok(Amount::Count(count));
    }
    let fill = spec.fill.get().filter(|fill| fill.value);
    if let Some(spacing) = spec.spacing.get() {
        let others = [
            spec.count.origin(),
            spec.coverage.origin(),
            spec.each.origin(),
        ];
        return match others
            .into_iter()
            .flatten()
            .chain(fill.map(|fill| &fill.origin))
            .next()
        {
            Some(other) => {
                Err(spacing.error(format!("give only one of spacing and {}", other.key)))
            }
            None => Ok(Amount::Spacing(spacing.value)),
        };
    }
    if let Some(each) = spec.each.get() {
        if spec.count.is_given() || spec.coverage.is_given() || fill.is_some() {
            return Err(each.error("give only one of count, coverage, fill and each"));
        }
        let total_weight: f64 = members.iter().map(|member| member.weight).sum();
        let count = (each.value as f64 * total_weight).round();
        if count > limits::PLACEMENTS as f64 {
            return Err(each.error(format!(
                "this makes {count} sprites, past the limit of 50 million"
            )));
        }
        return Ok(Amount::Count(count as u64));
    }
    match (spec.count.value(), spec.coverage.get(), fill) {
        (None, None, None) => Ok(Amount::Unstated(DEFAULT_COVERAGE)),
        (Some(count), None, None) => Ok(Amount::Count(count)),
        (None, Some(coverage), None) => Ok(Amount::Coverage(coverage.value)),
        (None, None, Some(fill)) if layer.gap_to_layer(layer).is_none() => {
            let name = &layer.name;
            Err(fill.error(format!(
                "layer `{name}` ignores itself, so it would never be full"
            )))
        }
        (None, None, Some(_)) => Ok(Amount::Fill),
        (_, _, Some(fill)) => Err(fill.error(ONLY_ONE)),
        (Some(_), Some(coverage), None) => Err(coverage.error(ONLY_ONE)),
    }
}

fn min_ratio(spec: &LayerSpec, amount: Amount) -> Result<f64> {
    let exact = spec.exact.get().filter(|exact| exact.value);
    match (amount, exact) {
        // Their groups are whole, and the leading layer has the threshold.
        (Amount::PerParent, _) => Ok(0.0),
        (_, None) => Ok(spec.min_ratio.or(DEFAULT_MIN_RATIO)),
        (_, Some(exact)) if spec.min_ratio.or(1.0) < 1.0 => {
            Err(exact.error("give only one of exact and min-ratio"))
        }
        (Amount::Count(_) | Amount::Coverage(_), Some(_)) => Ok(1.0),
        (_, Some(exact)) => {
            Err(exact.error("this needs a number of sprites; give count, each or coverage"))
        }
    }
}

/// Refuses the options that have no meaning for sprites which are thrown around their parents.
fn check_children(spec: &LayerSpec) -> Result<()> {
    let amounts = [
        spec.count.origin(),
        spec.coverage.origin(),
        spec.each.origin(),
        spec.spacing.origin(),
        spec.rows.origin(),
        spec.columns.origin(),
        spec.fill.origin().filter(|_| spec.fill.is_on()),
    ];
    if let Some(amount) = amounts.into_iter().flatten().next() {
        return Err(amount.error("give only one of this and the `each` of `near`"));
    }
    let patterns = [
        spec.strategy
            .origin()
            .filter(|_| spec.strategy.value() != Some(spec::Strategy::Random)),
        spec.patches.origin(),
        spec.tuck.origin(),
        spec.mix.origin().filter(|_| spec.mix.is_on()),
    ];
    match patterns.into_iter().flatten().next() {
        Some(pattern) => Err(pattern.error("this does not go with the `each` of `near`, which throws sprites at random around their parents")),
        None => Ok(()),
    }
}

/// Refuses what `packed` cannot do, and its options on any other strategy.
fn check_packing(spec: &LayerSpec, layer: &Layer, amount: Amount) -> Result<()> {
    const NEEDS_PACKED: &str = "this needs the packed strategy";
    let is_packed = layer.strategy == Strategy::Packed;
    if let Some(grow) = spec.grow.get().filter(|grow| grow.value) {
        if !is_packed {
            return Err(grow.error(NEEDS_PACKED));
        }
        if !matches!(amount, Amount::Count(_)) {
            return Err(grow.error("this needs a number of sprites; give count or each"));
        }
        if layer.gap_to_layer(layer).is_none() {
            return Err(grow.error(format!(
                "layer `{}` ignores itself, so it could grow without end",
                layer.name
            )));
        }
    }
    if let Some(itself) = spec
        .clear_of
        .items()
        .iter()
        .find(|name| name.value == layer.name)
        && is_packed
        && !layer.keeps_to_lines()
    {
        return Err(itself.error(
            "the packed strategy parts colliders; to keep all art apart, leave out the footprint",
        ));
    }
    match spec.effort.get() {
        Some(effort) if !is_packed => Err(effort.error(NEEDS_PACKED)),
        _ => Ok(()),
    }
}

fn span(Interval { low, high }: Interval) -> Span {
    Span { low, high }
}

fn scale(spec: &LayerSpec, members: &[Member]) -> Result<Span> {
    let scale = spec.scale.value().map_or(Span::fixed(1.0), span);
    // The limits of `scale` alone keep it within the total.
    let Some(size) = spec.size.get() else {
        return Ok(scale);
    };
    for member in members {
        let least = scale.low * member.scale;
        let most = scale.high * member.scale;
        if !TOTAL_SCALES.contains(&least) || !TOTAL_SCALES.contains(&most) {
            return Err(size.error(format!(
                "this scales `{}` past the limits of 0.00001 and 100,000 times its own size",
                member.key
            )));
        }
    }
    Ok(scale)
}

fn rotate(spec: &LayerSpec) -> Result<Span> {
    let step = spec.rotate_step.or(0.0);
    let Some(given) = spec.rotate.get() else {
        let is_pointed = spec.align.is_given() || spec.tuck.is_given() || spec.wobble.is_given();
        let turns = (!spec.sprites.is_given() && !is_pointed) || step > 0.0;
        return Ok(if turns { FULL_CIRCLE } else { Span::fixed(0.0) });
    };
    if step > 0.0 {
        let (first, last) = multiples(span(given.value), step);
        if first > last {
            return Err(given.error(format!("this holds no multiple of the rotate-step {step}")));
        }
    }
    Ok(span(given.value))
}

/// How many steps make the first multiple of `step` in a range, and the last.
fn multiples(range: Span, step: f64) -> (f64, f64) {
    let first = (range.low / step - STEP_TOLERANCE).ceil();
    let last = (range.high / step + STEP_TOLERANCE).floor();
    (first, last)
}

fn tints(spec: &LayerSpec) -> Vec<Tint> {
    if !spec.tint.items().is_empty() {
        spec.tint.values().copied().collect()
    } else if spec.sprites.is_given() {
        vec![Tint::NONE]
    } else {
        bean::COATS.into()
    }
}

fn warn_of_single_angle(spec: &LayerSpec, range: Span, layer: &Layer, warnings: &mut Vec<String>) {
    let step = spec.rotate_step.or(0.0);
    if step <= 0.0 || range.low == range.high {
        return;
    }
    let (first, last) = multiples(range, step);
    // Whole turns all look alike.
    if first == last || step == FULL_CIRCLE.high {
        let name = &layer.name;
        let Span { low, high } = range;
        warnings.push(format!(
            "layer `{name}`: rotate {low}..{high} holds only one angle at a rotate-step of {step}, \
             so all sprites turn alike; widen the range or lower the step"
        ));
    }
}

fn warn_of_unused_options(spec: &LayerSpec, layer: &Layer, warnings: &mut Vec<String>) {
    // Of options that lack the same thing, only the first that was written is named.
    let mut warn = |options: &[Option<&Origin>], lacking: &str| {
        let given = options.iter().flatten();
        if let Some(first) = given.min_by_key(|origin| origin.reading_order()) {
            let name = &layer.name;
            let key = &first.key;
            warnings.push(format!(
                "layer `{name}`: {key} does nothing without {lacking}"
            ));
        }
    };
    if layer.strategy != Strategy::Grid {
        let options = [spec.lattice.origin(), spec.jitter.origin()];
        warn(&options, "the grid strategy");
    }
    if layer.strategy != Strategy::Clustered {
        let options = [spec.clusters.origin(), spec.cluster_radius.origin()];
        warn(&options, "the clustered strategy");
    }
    if !spec.mask.is_given() {
        let lacking = "a mask; to fill the other side of a region, swap inside and avoid";
        warn(&[spec.invert_mask.origin()], lacking);
    }
    if !spec.cell.is_given() {
        warn(
            &[spec.cell_spacing.origin(), spec.cell_margin.origin()],
            "a cell",
        );
    }
    if layer.ground.is_none() {
        warn(&[spec.max_slope.origin()], "a ground");
    }
}
