//! Placing a whole scene.

use super::layer::place_layer;
use super::plan::Plan;
use super::report::LayerReport;
use super::revise::{self, Draft, Kept, Lineage, Revision};
use super::stacking::list_in_line_order;
use super::terms::Terms;
use crate::error::Result;
use crate::layout::{Layout, Setup};
use crate::monitor::Monitor;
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
    let mut reports = place_layers(&mut kept, terms, monitor)?;
    kept.setup.confinements.clear();

    let mut unrevised = None;
    if let Some(earlier) = &earlier {
        kept.draft
            .origins
            .resize(kept.draft.placements.len(), Draft::NEW);
        revise::recognise_redone(&mut kept.draft, &kept.setup, earlier, revision);
    } else if revision.touches_up() {
        kept.draft.origins = (0..kept.draft.placements.len() as u32).collect();
        unrevised = Some(Layout::new(
            kept.setup.clone(),
            kept.draft.placements.clone(),
        ));
    }
    if revision.touches_up() {
        revise::touch_up(&mut kept, revision, earlier.as_ref(), &mut reports, monitor);
    }
    revise::close_books(&mut kept, &reports, revision);

    let placing = finish(kept, earlier.or(unrevised), reports);
    for warning in revise::warnings(&placing.reports, revision) {
        monitor.warn(&warning);
    }
    Ok(placing)
}

/// Adds each layer's new sprites to the draft's placements.
fn place_layers(
    kept: &mut Kept,
    terms: Vec<Terms>,
    monitor: &mut Monitor,
) -> Result<Vec<LayerReport>> {
    let placements = std::mem::take(&mut kept.draft.placements);
    let kept_len = placements.len();
    let mut world = World::holding(&kept.setup, placements);
    let mut reports = Vec::new();
    for ((index, plan), mut terms) in (0..).zip(&kept.plans).zip(terms) {
        if world.placements().len() > kept_len {
            terms.finished_at = None;
        }
        let plan = plan.measured(&kept.setup, world.placements());
        reports.push(place_layer(&mut world, index, &plan, terms, monitor)?);
    }
    kept.draft.placements = world.index.into_placements();
    Ok(reports)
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
