//! What is done once all layers are placed: erasures, and then pins.

use super::erase::erase;
use super::keep::Kept;
use super::pins;
use super::request::Revision;
use crate::geometry::rounded;
use crate::layout::{Layout, Placement, Setup};
use crate::monitor::Monitor;
use crate::placement::plan::Plan;
use crate::placement::report::LayerReport;
use crate::placement::threshold::count_met_by;

/// The draft has all layers placed. The reports are brought up to date.
pub fn touch_up(
    kept: &mut Kept,
    revision: &Revision,
    earlier: Option<&Layout>,
    reports: &mut [LayerReport],
    monitor: &mut Monitor,
) {
    let Kept {
        setup,
        plans,
        draft,
        pins,
        ..
    } = kept;
    let areas = areas_by_layer(setup, &draft.placements);
    let layers = setup.layers.iter();
    let excused: Vec<u64> = layers.map(|layer| layer.history.excused()).collect();

    erase(setup, draft, &revision.erasures);
    let pins = pins::tinted(pins, revision, setup, plans, &draft.placements);
    for warning in earlier
        .iter()
        .flat_map(|earlier| pins::warnings(&pins, setup, earlier))
    {
        monitor.warn(&warning);
    }
    pins::pin(setup, draft, &pins, &revision.erasures, earlier);

    let new_areas = areas_by_layer(setup, &draft.placements);
    for (index, (report, plan)) in reports.iter_mut().zip(plans.iter()).enumerate() {
        let erased = setup.layers[index].history.excused() - excused[index];
        report.required = report.required.saturating_sub(erased);
        if areas[index] > 0.0 {
            report.coverage = rounded(report.coverage * new_areas[index] / areas[index], 1e6);
        }
        recount(report, index as u16, plan, setup, &draft.placements);
    }
}

fn areas_by_layer(setup: &Setup, placements: &[Placement]) -> Vec<f64> {
    let sprites = setup.sprites.iter();
    let of_sprite: Vec<f64> = sprites
        .map(|sprite| sprite.collider.shape().area())
        .collect();
    let mut areas = vec![0.0; setup.layers.len()];
    for placement in placements {
        let scale = placement.pose.scale;
        areas[usize::from(placement.layer)] +=
            of_sprite[usize::from(placement.sprite)] * scale * scale;
    }
    areas
}

fn recount(
    report: &mut LayerReport,
    layer: u16,
    plan: &Plan,
    setup: &Setup,
    placements: &[Placement],
) {
    let history = &setup.layers[usize::from(layer)].history;
    let mut placed_of = vec![0; setup.sprites.len()];
    for placement in placements.iter().filter(|one| one.layer == layer) {
        placed_of[usize::from(placement.sprite)] += 1;
    }
    for (sprite, member) in report.sprites.iter_mut().zip(&plan.members) {
        sprite.placed = placed_of[usize::from(member.sprite)];
    }
    report.placed = placed_of.iter().sum();
    report.pins = history.pins.len() as u64;
    if !plan.amount.is_counted() {
        report.requested = report.placed - report.pins;
        for sprite in &mut report.sprites {
            sprite.requested = sprite.placed;
        }
        return;
    }
    report.forgone = history.excused();
    if report.placed >= report.required {
        report.suggested_count = None;
    } else if report.suggested_count.is_none() {
        let met = report.placed.saturating_add(report.forgone);
        report.suggested_count = Some(count_met_by(met, plan.min_ratio));
    }
}
