//! The rules that are about numbers of sprites: thresholds, groups, and what zones expect.

use std::collections::BTreeSet;

use super::fault::{Fault, FaultKind};
use crate::layout::{Expectation, Flaw, Kinship, Layout, Setup, Tag};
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
        } else if layer.is_exact && count > layer.requested {
            let message = format!(
                "layer `{}` has {count}, but is to have exactly {}",
                layer.name, layer.requested
            );
            let excess = count - layer.requested;
            faults.push(Fault::of_count(
                FaultKind::Exact,
                &layer.name,
                excess,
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

/// A child that is out of every parent's reach is among the `others` already.
pub fn group_faults(layout: &Layout, others: &[Fault]) -> Vec<Fault> {
    let name_of = |layer: u16| &layout.setup.layers[usize::from(layer)].name;
    let far = others.iter().filter(|fault| fault.kind == FaultKind::Near);
    let far: BTreeSet<usize> = far.map(|fault| fault.placements[0]).collect();
    let flaws = Kinship::of(&layout.setup, &layout.placements).flaws;
    let faults = flaws.into_iter().filter_map(|flaw| match flaw {
        Flaw::Lack { parent, has, rule } => {
            let name = name_of(rule.layer);
            let lack = format!(
                "has {has} of `{name}` in its group, but needs {}",
                rule.fewest
            );
            Some(Fault::of_group(layout, parent, name, &lack))
        }
        Flaw::Orphan { child, rule } if !far.contains(&(child as usize)) => {
            let name = name_of(rule.parent);
            let excess = format!(
                "is one too many: each of `{name}` takes at most {}",
                rule.most
            );
            Some(Fault::of_group(layout, child, name, &excess))
        }
        Flaw::Orphan { .. } => None,
    });
    faults.collect()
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
