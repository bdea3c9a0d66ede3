//! The rules that are about numbers of sprites: thresholds, and what zones expect.

use super::fault::{Fault, FaultKind};
use crate::layout::{Expectation, Layout, Setup, Tag};
use crate::world::ZoneCount;

/// `tags` are the true ones, which those saved in the layout may not be.
pub fn count_faults(layout: &Layout, tags: &[Tag]) -> Vec<Fault> {
    let setup = &layout.setup;
    let mut faults = Vec::new();
    for (layer, count) in setup.layers.iter().zip(layout.counts()) {
        if count < layer.required {
            let message = format!(
                "layer `{}` has {count} of the {} that it requires",
                layer.name, layer.required
            );
            faults.push(Fault::of_count(
                FaultKind::Threshold,
                &layer.name,
                layer.required - count,
                message,
            ));
        }
    }
    let zone_counts = ZoneCount::all(setup, &layout.placements, tags);
    faults.extend(
        zone_counts
            .iter()
            .filter_map(|counted| unmet_expectation(setup, counted)),
    );
    faults
}

fn unmet_expectation(setup: &Setup, counted: &ZoneCount) -> Option<Fault> {
    let count = counted.count;
    let bound = match *counted.expectation {
        Expectation { min: Some(min), .. } if count < min => format!("at least {min}"),
        Expectation { max: Some(max), .. } if count > max => format!("at most {max}"),
        _ => return None,
    };
    let of_layer = match &counted.expectation.layer {
        Some(layer) => format!(" of layer `{layer}`"),
        None => String::new(),
    };
    let zone = &setup.zones[usize::from(counted.zone)].name;
    let message = format!("zone `{zone}` has {count} sprites{of_layer}, but expects {bound}");
    Some(Fault::of_count(
        FaultKind::Expectation,
        zone,
        counted.miss(count),
        message,
    ))
}
