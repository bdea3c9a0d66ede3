//! Placing a scene.

use std::sync::Arc;

use serde::Serialize;

use super::{revised, shadows, shortcomings};
use crate::compile::Scene;
use crate::error::Result;
use crate::inspect::{Fault, FaultKind, route_faults};
use crate::layout::{ArtSource, Layout};
use crate::maps::guard;
use crate::placement::{self, Cancel, Event, LayerReport, Lineage, Monitor, Placing, Reusable};

/// A placed scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// All that was placed, even if it is too few.
    pub layout: Layout,
    /// Whether that is enough, and how each layer came out.
    pub report: Report,
    /// What it was before, if it was revised.
    pub(super) lineage: Option<Arc<Lineage>>,
}

/// How a scene came out. It serialises as in `beans place --report json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether every layer reached its threshold and there are no `faults`.
    pub ok: bool,
    /// The layers, in the order of placing.
    pub layers: Vec<LayerReport>,
    /// Unmet expectations of zones, routes that the map closes, and rules that pinned sprites break.
    pub faults: Vec<Fault>,
    /// Every [`Event::Warning`] of the run.
    pub warnings: Vec<String>,
}

impl Scene {
    /// Places every layer. Falling short is no error: see [`Report::ok`].
    pub fn place(&self) -> Result<Outcome> {
        self.place_with(|_| ())
    }

    /// [`Scene::place`], telling `on_event` of warnings and progress as they come.
    pub fn place_with(&self, on_event: impl FnMut(Event)) -> Result<Outcome> {
        self.place_until(&Cancel::new(), on_event)
    }

    /// [`Scene::place_with`], ending early with [`Error::Cancelled`](crate::Error::Cancelled) once
    /// `cancel` is cancelled. The scene can then be placed again.
    pub fn place_until(&self, cancel: &Cancel, on_event: impl FnMut(Event)) -> Result<Outcome> {
        self.place_reusing(None, cancel, on_event)
    }

    pub(super) fn place_reusing(
        &self,
        reusable: Option<&mut Reusable>,
        cancel: &Cancel,
        mut on_event: impl FnMut(Event),
    ) -> Result<Outcome> {
        let mut warnings = Vec::new();
        let mut record_and_pass_on = |event: Event| {
            if let Event::Warning(warning) = event {
                warnings.push(warning.to_string());
            }
            on_event(event);
        };
        let mut monitor = Monitor::new(&mut record_and_pass_on, cancel);
        for warning in &self.warnings {
            monitor.warn(warning);
        }
        let earlier = self.earlier_layout()?;
        let Placing {
            mut layout,
            reports: layers,
            lineage,
        } = placement::place(
            &self.setup,
            &self.plans,
            &self.revision,
            earlier,
            reusable,
            &mut monitor,
        )?;
        if let Some(warning) = shadows::warning(&layout, &self.shadows) {
            monitor.warn(&warning);
        }
        for warning in shortcomings::warnings(&layout) {
            monitor.warn(&warning);
        }
        layout.art = ArtSource::of(&self.reads);
        let mut faults = unpreventable_faults(&layout);
        if let Some(lineage) = &lineage {
            revised::explain_pins(&mut faults, &layout, lineage, self.keep.as_deref())?;
        }
        let has_enough = layers.iter().all(|layer| layer.placed >= layer.required);
        let report = Report {
            ok: has_enough && faults.is_empty(),
            layers,
            faults,
            warnings,
        };
        Ok(Outcome {
            layout,
            report,
            lineage: lineage.map(Arc::new),
        })
    }

    /// The layout that `keep` names.
    fn earlier_layout(&self) -> Result<Option<Layout>> {
        let Some(path) = &self.keep else {
            return Ok(None);
        };
        guard::read_kept(path, &self.setup, self.revision.needs_former_regions()).map(Some)
    }
}

/// The faults that placing cannot rule out: unmet expectations, routes that the map closes, and
/// whatever pinned sprites break.
fn unpreventable_faults(layout: &Layout) -> Vec<Fault> {
    let zones = &layout.setup.zones;
    let has_expectations = zones.iter().any(|zone| !zone.expect.is_empty());
    let has_pins = layout
        .placements
        .iter()
        .any(|placement| placement.is_pinned());
    if !has_expectations && !has_pins {
        return route_faults(&layout.setup, &[]);
    }
    let mut faults = layout.check().faults;
    faults.retain(|fault| fault.kind != FaultKind::Threshold);
    faults
}
