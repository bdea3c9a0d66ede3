//! Placing one layer: its count, its generation, and then its threshold.

mod estimate;
mod lanes;
mod report;
mod revised;
mod squeeze;
mod state;

use state::LayerRun;

use super::dealing;
use super::plan::Plan;
use super::report::LayerReport;
use super::suggest::passing_count;
use super::terms::Terms;
use super::threshold::{count_met_by, required};
use crate::error::Result;
use crate::layout::Strategy;
use crate::monitor::{Event, Monitor};
use crate::world::World;

/// Adds a layer's sprites to the world.
pub fn place_layer(
    world: &mut World,
    index: u16,
    plan: &Plan,
    terms: Terms,
    monitor: &mut Monitor,
) -> Result<LayerReport> {
    monitor.check_cancelled()?;
    let mut run = LayerRun::new(
        world,
        index,
        plan,
        terms.is_rerolled,
        monitor.cancel.clone(),
    );
    let layer = run.layer.name.as_str();
    let asked = run.asked(world, terms, monitor);
    let count = asked.map(|asked| run.aim(asked, terms));
    let expected = run.estimate(world, count, monitor)?;
    run.expected = expected;
    let most = run.most_that_fit(world).min(count.unwrap_or(u64::MAX));
    world.index.reserve(Some(index), most as usize);

    let first_new = world.placements().len();
    let enough = if run.is_finished(world, asked, terms) {
        0
    } else {
        u64::MAX
    };
    let work = run.generate(world, count, enough, &mut |placed| {
        monitor.report(Event::Progress {
            layer,
            placed,
            expected,
        });
    });
    monitor.check_cancelled()?;
    if let Some(count) = count.filter(|_| terms.makes_room && enough > 0) {
        run.squeeze_in(world, count);
    }
    dealing::deal(
        world,
        run.request(count),
        first_new,
        run.grown.unwrap_or(1.0),
    );

    let mut report = run.report(world, asked, work);
    let is_revised =
        terms.ceiling.is_some() || !run.layer.history.is_empty() || run.is_confined(world);
    if is_revised {
        let met = report.placed.saturating_add(report.forgone);
        let is_short = asked.is_some() && report.placed < report.required;
        report.suggested_count = is_short.then(|| count_met_by(met, plan.min_ratio));
    } else if let Some(count) = count {
        if report.placed < report.required {
            report.suggested_count = Some(suggest_count(
                &mut run,
                world,
                first_new,
                count,
                report.placed,
            ));
            report.packed_may_fit =
                run.kept.is_empty() && run.may_fit_packed(world, count, report.placed);
        } else if let Some(warning) = report::missed_quotas(&report) {
            monitor.warn(&warning);
        }
    }
    monitor.check_cancelled()?;
    Ok(report)
}

/// Tries counts below the `failed` one for real, and then puts the layer back as it was.
fn suggest_count(
    run: &mut LayerRun,
    world: &mut World,
    first_new: usize,
    failed: u64,
    placed: u64,
) -> u64 {
    let ratio = run.plan.min_ratio;
    let guess = count_met_by(placed, ratio);
    if run.layer.strategy == Strategy::Random && run.quotas.len() == 1 {
        // These throws do not depend on the count, so a lower count places the same sprites.
        return guess;
    }
    let result = world.index.split_off(first_new);
    let suggestion = passing_count(guess, failed, |count| {
        let needed = required(count, ratio).saturating_sub(run.kept.len() as u64);
        let work = run.generate(world, Some(count), needed, &mut |_| ());
        world.index.split_off(first_new);
        work.placed >= needed
    });
    for placement in result {
        world.index.add(placement);
    }
    suggestion
}
