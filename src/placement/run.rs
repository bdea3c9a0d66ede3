//! Placing a whole scene.

use super::keep::{self, Kept};
use super::layer::place_layer;
use super::plan::Plan;
use super::report::{Changes, LayerReport};
use super::stacking::list_in_line_order;
use crate::error::Result;
use crate::layout::{Layout, Setup};
use crate::monitor::Monitor;
use crate::world::World;

/// Places every layer in order, after whatever is kept of an earlier layout.
/// There is one plan for each of the scene's layers.
pub fn place(
    scene: &Setup,
    plans: &[Plan],
    earlier: Option<&Layout>,
    monitor: &mut Monitor,
) -> Result<(Layout, Vec<LayerReport>)> {
    debug_assert_eq!(plans.len(), scene.layers.len());
    let mut setup = scene.clone();
    let mut kept = Kept::default();
    if let Some(earlier) = earlier {
        keep::add_what_pins_need(&mut setup, earlier);
        keep::count_deletions(&mut setup, earlier);
        kept = keep::still_valid(&setup, scene, plans, earlier);
        for warning in keep::warnings(&setup, plans, earlier, &kept) {
            monitor.warn(&warning);
        }
    }
    let mut unchanged = earlier.filter(|earlier| keep::is_unchanged(&setup, earlier, &kept));

    let mut world = World::holding(&setup, kept.placements);
    let mut reports = Vec::new();
    for (index, plan) in plans.iter().enumerate() {
        let mut plan = plan.clone();
        for field in plan.fields_mut() {
            *field = setup.measured(field, world.placements());
        }
        let before = world.placements().len();
        let earlier_count = unchanged.map(|earlier| earlier.setup.layers[index].requested);
        let mut report = place_layer(&mut world, index as u16, &plan, earlier_count, monitor)?;
        let added = (world.placements().len() - before) as u64;
        if earlier.is_some() {
            report.changes = Some(Changes {
                kept: report.placed - added,
                dropped: kept.dropped[index],
                added,
            });
        }
        if added > 0 {
            unchanged = None;
        }
        reports.push(report);
    }

    let placements = world.index.into_placements();
    for (layer, report) in setup.layers.iter_mut().zip(&reports) {
        layer.requested = report.requested;
        layer.required = report.required;
        layer.missing = 0;
    }
    let mut layout = Layout::new(setup, placements);
    if let Some(earlier) = earlier {
        layout.inherit(earlier, &kept.origins);
    }
    list_in_line_order(&mut layout);
    Ok((layout, reports))
}
