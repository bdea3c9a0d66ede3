//! Placing a whole scene.

use std::collections::BTreeMap;

use super::groups::place_groups;
use super::layer::place_layer;
use super::plan::Plan;
use super::report::LayerReport;
use super::reuse::{Reusable, Step};
use super::revise::{self, Draft, Kept, Lineage, Revision};
use super::stacking::list_in_line_order;
use super::terms::Terms;
use crate::error::Result;
use crate::layout::{Layout, Setup};
use crate::monitor::{Cancel, Event, Monitor};
use crate::world::World;

pub struct Placing {
    pub layout: Layout,
    /// One for each of the scene's layers.
    pub reports: Vec<LayerReport>,
    /// None unless something was kept, pinned or erased.
    pub lineage: Option<Lineage>,
}

/// Places every layer in order, after whatever is kept of an earlier layout.
/// There is one plan for each of the scene's layers.
pub fn place(
    scene: &Setup,
    plans: &[Plan],
    revision: &Revision,
    earlier: Option<Layout>,
    reusable: Option<&mut Reusable>,
    monitor: &mut Monitor,
) -> Result<Placing> {
    debug_assert_eq!(plans.len(), scene.layers.len());
    let mut kept = match &earlier {
        Some(earlier) => Kept::of(earlier, scene, plans, revision, monitor)?,
        None => Kept::nothing(scene, plans, revision)?,
    };
    let mut terms = vec![Terms::default(); plans.len()];
    if let Some(earlier) = &earlier {
        terms = revise::terms(&mut kept, earlier, revision, monitor);
        kept.setup.confinements = revise::confinements(&kept, earlier, revision);
    }
    let reports = match reusable {
        Some(reusable) => {
            reusable.begin(&kept, &terms);
            place_layers(&mut kept, terms, |_| true, reusable, monitor)?
        }
        None => place_layers(
            &mut kept,
            terms,
            |_| true,
            &mut Reusable::default(),
            monitor,
        )?,
    };
    let mut reports: Vec<LayerReport> = reports.into_values().collect();
    kept.setup.confinements.clear();

    let mut unrevised = None;
    if let Some(earlier) = &earlier {
        kept.draft.note_new();
        revise::recognise_redone(&mut kept.draft, &kept.setup, earlier, revision);
    } else if revision.touches_up() {
        kept.draft.origins = (0..kept.draft.placements.len() as u32).collect();
        unrevised = Some(Layout::new(
            kept.setup.clone(),
            kept.draft.placements.clone(),
        ));
    }
    let placed: Vec<u64> = reports.iter().map(|report| report.placed).collect();
    if revision.touches_up() {
        revise::touch_up(&mut kept, revision, earlier.as_ref(), &mut reports, monitor);
    }
    if earlier.is_some() || revision.touches_up() {
        make_up(&mut kept, revision, &placed, &mut reports, monitor.cancel)?;
    }
    revise::close_books(&mut kept, &reports, revision);

    let placing = finish(kept, earlier.or(unrevised), reports);
    for warning in revise::warnings(&placing.reports, revision) {
        monitor.warn(&warning);
    }
    Ok(placing)
}

/// Adds the new sprites of the layers that are `wanted` to the draft's placements. Children are
/// placed with their parents, ahead of the layers in between.
fn place_layers(
    kept: &mut Kept,
    mut terms: Vec<Terms>,
    is_wanted: impl Fn(u16) -> bool,
    reusable: &mut Reusable,
    monitor: &mut Monitor,
) -> Result<BTreeMap<u16, LayerReport>> {
    let kept_len = kept.draft.placements.len();
    let mut reports = BTreeMap::new();
    for step in reusable.steps() {
        kept.draft.placements.extend(&step.added);
        reports.extend(step.reports.iter().cloned());
        step.warnings.iter().for_each(|one| monitor.warn(one));
    }
    let parents: Vec<u16> = kept.setup.parentages().map(|rule| rule.parent).collect();
    let mut layers: Vec<u16> = (0..kept.plans.len() as u16).collect();
    layers.retain(|&layer| is_wanted(layer) && kept.setup.parentage(layer).is_none());
    layers.retain(|layer| !reports.contains_key(layer));
    for stretch in layers.chunk_by(|a, b| !parents.contains(a) && !parents.contains(b)) {
        if parents.contains(&stretch[0]) {
            let before = kept.draft.placements.len();
            if before != kept_len {
                terms[usize::from(stretch[0])].finished_at = None;
            }
            let (own, warnings) = with_warnings(monitor, |monitor| {
                place_groups(kept, stretch[0], &terms, monitor)
            })?;
            // Kept groups that cannot be made whole are dropped.
            if kept_len > 0 {
                reusable.close();
            }
            reusable.keep(|| Step {
                added: kept.draft.placements[before..].to_vec(),
                reports: own.clone(),
                warnings,
            });
            reports.extend(own);
            continue;
        }
        let placements = std::mem::take(&mut kept.draft.placements);
        let mut world = World::holding(&kept.setup, placements);
        for &index in stretch {
            let mut terms = terms[usize::from(index)];
            let before = world.placements().len();
            if before != kept_len {
                terms.finished_at = None;
            }
            let plan = kept.plans[usize::from(index)].measured(&kept.setup, world.placements());
            let (report, warnings) = with_warnings(monitor, |monitor| {
                place_layer(&mut world, index, &plan, terms, monitor)
            })?;
            if terms.makes_room {
                reusable.close();
            }
            reusable.keep(|| Step {
                added: world.placements()[before..].to_vec(),
                reports: vec![(index, report.clone())],
                warnings,
            });
            reports.insert(index, report);
        }
        kept.draft.placements = world.index.into_placements();
    }
    Ok(reports)
}

/// What `work` gives unless it was cancelled, and the warnings that it passed on.
fn with_warnings<T>(
    monitor: &mut Monitor,
    work: impl FnOnce(&mut Monitor) -> Result<T>,
) -> Result<(T, Vec<String>)> {
    let mut warnings = Vec::new();
    let cancel = monitor.cancel;
    let mut record_and_pass_on = |event: Event| {
        if let Event::Warning(warning) = event {
            warnings.push(warning.to_string());
        }
        monitor.report(event);
    };
    let result = work(&mut Monitor::new(&mut record_and_pass_on, cancel))?;
    monitor.check_cancelled()?;
    Ok((result, warnings))
}

/// Makes groups whole and exact layers exact again. Each layer had `placed` sprites before its
/// pins and erasures.
fn make_up(
    kept: &mut Kept,
    revision: &Revision,
    placed: &[u64],
    reports: &mut [LayerReport],
    cancel: &Cancel,
) -> Result<()> {
    let mut layers: Vec<u16> = kept.setup.parentages().map(|rule| rule.parent).collect();
    let all = (0..).zip(&kept.setup.layers).take(reports.len());
    layers.extend(all.filter_map(|(index, layer)| layer.is_exact.then_some(index)));
    if layers.is_empty() {
        return Ok(());
    }
    revise::drop_surplus(kept, reports);
    let mut terms = Vec::new();
    for (index, report) in reports.iter().enumerate() {
        let taken = placed[index].saturating_sub(kept.draft.count_of(index as u16));
        let owed = if kept.setup.layers[index].is_exact {
            taken
        } else {
            0
        };
        let count = kept.plans[index]
            .amount
            .is_counted()
            .then_some(report.requested);
        terms.push(Terms::making_up(count, owed));
    }
    kept.setup.confinements = revise::erased_areas(&kept.setup, revision);
    let is_wanted = |layer| layers.contains(&layer);
    let made_up = place_layers(
        kept,
        terms,
        is_wanted,
        &mut Reusable::default(),
        &mut Monitor::new(&mut |_| (), cancel),
    )?;
    kept.setup.confinements.clear();
    kept.draft.note_new();
    for (index, report) in made_up {
        reports[usize::from(index)].follow_with(report);
    }
    Ok(())
}

fn finish(kept: Kept, earlier: Option<Layout>, mut reports: Vec<LayerReport>) -> Placing {
    let Draft {
        placements,
        mut origins,
    } = kept.draft;
    let mut layout = Layout::new(kept.setup, placements);
    if let Some(earlier) = &earlier {
        layout.inherit(earlier, &origins);
    }
    let order = list_in_line_order(&mut layout);
    let lineage = earlier.map(|earlier| {
        if !order.is_empty() {
            origins = order.iter().map(|&index| origins[index as usize]).collect();
        }
        Lineage::new(earlier, origins)
    });
    if let Some(lineage) = &lineage {
        lineage.account(&layout, &mut reports);
    }
    Placing {
        layout,
        reports,
        lineage,
    }
}
