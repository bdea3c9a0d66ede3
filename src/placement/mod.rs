//! Placing: strategies propose, and one helper decides.

mod domain;
mod generator;
mod helper;
mod keep;
mod layer;
mod plan;
mod quota;
mod report;
mod strategy;
mod stream;
mod suggest;
mod threshold;

use layer::LayerRun;
pub use plan::{Amount, Lattice, Member, Plan, Span};
pub use report::{Changes, Event, LayerReport, SpriteReport, Stats};

use crate::error::Result;
use crate::layout::Layout;
use crate::layout::Setup;
use crate::world::World;

/// Places every layer in order, after whatever is kept of an earlier layout.
pub fn place(
    scene: &Setup,
    plans: &[Plan],
    earlier: Option<&Layout>,
    hear: &mut dyn FnMut(Event),
) -> Result<(Layout, Vec<LayerReport>)> {
    let mut setup = scene.clone();
    earlier
        .into_iter()
        .for_each(|earlier| keep::make_room_for_pins(&mut setup, earlier));
    let kept = earlier
        .map(|earlier| keep::sift(&setup, scene, plans, earlier))
        .unwrap_or_default();
    let warnings = earlier
        .into_iter()
        .flat_map(|earlier| keep::warnings(&setup, earlier, &kept));
    warnings.for_each(|warning| hear(Event::Warning(&warning)));
    let mut settled = earlier.filter(|earlier| keep::is_settled(&setup, earlier, &kept));

    let mut world = World::holding(&setup, kept.placements);
    let mut reports = Vec::new();
    for (index, plan) in plans.iter().enumerate() {
        let before = world.crowd.placements().len();
        let requested = settled.map(|earlier| earlier.setup.layers[index].requested);
        let mut report =
            LayerRun::new(&mut world, index as u16, plan).place(&mut world, requested, hear)?;
        let added = (world.crowd.placements().len() - before) as u64;
        report.changes = earlier.map(|_| Changes {
            kept: report.placed - added,
            dropped: kept.dropped[index],
            added,
        });
        settled = settled.filter(|_| added == 0);
        reports.push(report);
    }

    let placements = world.crowd.into_placements();
    for (layer, report) in setup.layers.iter_mut().zip(&reports) {
        (layer.requested, layer.required) = (report.requested, report.required);
    }
    let mut layout = Layout::new(setup, placements);
    earlier
        .into_iter()
        .for_each(|earlier| layout.inherit(earlier, &kept.origins));
    Ok((layout, reports))
}
