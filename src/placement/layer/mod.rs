//! Placing one layer: its count, its generation, and then its threshold.

mod estimate;
mod lanes;
mod report;
mod state;

use state::LayerRun;

use super::dealing;
use super::plan::Plan;
use super::report::LayerReport;
use super::suggest::passing_count;
use super::threshold::required;
use crate::error::Result;
use crate::layout::Strategy;
use crate::monitor::{Event, Monitor};
use crate::world::World;

/// Adds a layer's sprites to the world. `earlier_count` is what an earlier layout asked for, if it
/// was kept whole and under the same rules.
pub fn place_layer(
    world: &mut World,
    index: u16,
    plan: &Plan,
    earlier_count: Option<u64>,
    monitor: &mut Monitor,
) -> Result<LayerReport> {
    monitor.check_cancelled()?;
    let mut run = LayerRun::new(world, index, plan, monitor.cancel.clone());
    let layer = run.layer.name.as_str();
    let count = run.count(world);
    let expected = run.estimate(world, count, monitor)?;
    run.expected = expected;
    let most = run.most_that_fit(world).min(count.unwrap_or(u64::MAX));
    world.index.reserve(Some(index), most as usize);

    let first_new = world.placements().len();
    let is_finished = earlier_count == Some(count.unwrap_or(run.kept.len() as u64));
    let enough = if is_finished { 0 } else { u64::MAX };
    let work = run.generate(world, count, enough, &mut |placed| {
        monitor.report(Event::Progress {
            layer,
            placed,
            expected,
        });
    });
    monitor.check_cancelled()?;
    dealing::deal(
        world,
        run.request(count),
        first_new,
        run.grown.unwrap_or(1.0),
    );

    let mut report = run.report(world, count, work);
    if let Some(count) = count {
        if report.placed < report.required {
            report.suggested_count = Some(suggest_count(
                &mut run,
                world,
                first_new,
                count,
                report.placed,
            ));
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
    let counts = (placed as f64 / ratio) as u64..;
    let met_by_placed = counts
        .take_while(|&count| required(count, ratio) <= placed)
        .last();
    let guess = met_by_placed.unwrap_or(placed);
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
