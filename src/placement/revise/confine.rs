//! Where each layer may gain sprites.

use std::collections::BTreeMap;

use super::draft::Draft;
use super::keep::Kept;
use super::request::{Erasure, Revision};
use crate::geometry::Collider;
use crate::layout::{Area, Confinement, FormerRules, Layer, Layout, Opening, Placement, Setup};
use crate::placement::plan::{Amount, Plan};

/// By the name of each layer that is confined.
pub fn confinements(
    kept: &Kept,
    earlier: &Layout,
    revision: &Revision,
) -> BTreeMap<String, Confinement> {
    let mut confinements = BTreeMap::new();
    for (index, layer) in (0..kept.plans.len() as u16).zip(&kept.setup.layers) {
        let open = match &revision.only {
            // Children go where their parents are.
            _ if kept.setup.parentage(index).is_some() => None,
            Some(only) => Some(Opening {
                shapes: only.shapes.clone(),
                former: (only.has_freed)
                    .then(|| former_rules(&earlier.setup, &kept.setup, layer))
                    .flatten(),
            }),
            None => around_changes(kept, index, earlier, revision),
        };
        let plan = &kept.plans[usize::from(index)];
        let erasures = revision.erasures.iter();
        let closing = erasures.filter(|erasure| closes(erasure, index, layer, plan));
        let closed: Vec<Collider> = closing.flat_map(|erasure| erasure.shapes.clone()).collect();
        if open.is_some() || !closed.is_empty() {
            confinements.insert(layer.name.clone(), Confinement { open, closed });
        }
    }
    confinements
}

/// Whether the layer has had this erasure, and new sprites would undo it. A count is lowered by a
/// thinning, which so needs no more.
fn closes(erasure: &Erasure, index: u16, layer: &Layer, plan: &Plan) -> bool {
    let takes_every_spot = !plan.amount.is_counted() || plan.arrangement.round.is_some();
    let had = layer.history.erased.get(&erasure.key);
    erasure.layers.contains(&index)
        && had.is_some_and(|had| had.share == 1.0 || (had.share > 0.0 && takes_every_spot))
}

/// A fill always finds room for a few more, anywhere. When only sprites have changed, it is kept to
/// where they did.
fn around_changes(
    kept: &Kept,
    index: u16,
    earlier: &Layout,
    revision: &Revision,
) -> Option<Opening> {
    let plan = &kept.plans[usize::from(index)];
    let layer = &kept.setup.layers[usize::from(index)];
    let is_local = plan.amount == Amount::Fill
        && (revision.settles || !revision.redone.is_empty())
        && !revision.redone.contains(&index)
        && (!kept.restyled.contains(&index) || !layer.history.swapped.is_empty())
        && earlier.setup.layers.iter().all(|layer| layer.missing == 0)
        && kept.draft.count_of(index) > 0;
    if !is_local {
        return None;
    }
    let members = plan.members.iter().map(|member| {
        let sprite = &kept.setup.sprites[usize::from(member.sprite)];
        sprite.solid_bounds().longer_side() * member.scale * plan.scale.high
    });
    let margin = members.fold(0.0, f64::max) + layer.gap;
    let changed = changed_since(&kept.draft, earlier, |origin| {
        kept.altered.contains_key(&origin)
    });
    let discs = changed.map(|placement| {
        let bounds = earlier.setup.sprite(placement).collider.bounds();
        Collider::Circle {
            center: earlier.setup.transform(placement).apply(bounds.center()),
            radius: bounds.size().length() / 2.0 * placement.pose.scale + margin,
        }
    });
    Some(Opening {
        shapes: discs.collect(),
        former: former_rules(&earlier.setup, &kept.setup, layer),
    })
}

/// The earlier placements that have gone, moved or been altered.
fn changed_since<'e>(
    draft: &Draft,
    earlier: &'e Layout,
    is_altered: impl Fn(u32) -> bool,
) -> impl Iterator<Item = &'e Placement> {
    let mut is_same = vec![false; earlier.placements.len()];
    for (placement, &origin) in draft.placements.iter().zip(&draft.origins) {
        let old = &earlier.placements[origin as usize];
        is_same[origin as usize] = old.pose.stands_as(&placement.pose) && !is_altered(origin);
    }
    let all = earlier.placements.iter().zip(is_same);
    all.filter_map(|(placement, is_same)| (!is_same).then_some(placement))
}

/// The regions that bound a layer then, and may not now. None if all still do.
///
/// A layer that is new today would have been bound by the obstacles and the canvas of then.
pub fn former_rules(then: &Setup, now: &Setup, layer: &Layer) -> Option<FormerRules> {
    let mut former = match then.layer_named(&layer.name) {
        Some(index) => then.layers[index].clone(),
        None => layer.clone(),
    };
    let is_same =
        |name: &String| shapes_of(then, name).is_none_or(|old| Some(old) == shapes_of(now, name));
    former
        .avoid
        .retain(|name| !(layer.avoid.contains(name) && is_same(name)));
    former.clear_of.retain(|name| {
        then.area_named(name).is_some() && !(layer.clear_of.contains(name) && is_same(name))
    });
    if former.inside == layer.inside && former.inside.iter().all(is_same) {
        former.inside.clear();
    }
    former.near.take_if(|near| {
        then.area_named(&near.to).is_none()
            || (layer.near.as_ref() == Some(near) && is_same(&near.to))
    });
    former
        .along
        .take_if(|along| layer.along.as_ref() == Some(along) && is_same(&along.region));

    let obstacles = then.obstacles.iter().filter(|area| {
        let still = now
            .obstacles
            .iter()
            .any(|own| own.name == area.name && own.shapes == area.shapes);
        let gap_now = layer.gap_to_obstacle(&area.name).filter(|_| still);
        former.gap_to_obstacle(&area.name) > gap_now
    });
    let obstacles: Vec<Area> = obstacles.cloned().collect();
    former
        .ground
        .take_if(|ground| layer.ground.as_ref() == Some(ground) && is_same(&ground.region));

    let avoided_now = now.avoided_by(layer);
    let still_avoided: Vec<String> = (then.avoided_by(&former).into_iter())
        .filter(|avoided| avoided_now.contains(avoided) && is_same(avoided.0))
        .map(|(name, _)| name.clone())
        .collect();
    former
        .gap_to
        .retain(|name, _| !still_avoided.contains(name));

    let mut names: Vec<&String> = former.regions().collect();
    names.extend(then.avoided_by(&former).into_iter().map(|(name, _)| name));
    names.sort();
    names.dedup();
    let areas: Vec<Area> = names
        .iter()
        .filter_map(|name| then.area_named(name))
        .cloned()
        .collect();
    let former_walls = then.canvas_of(&former).walls();
    let has_same_walls =
        former_walls == now.canvas_of(layer).walls() && former.overhang == layer.overhang;
    let walls = (!has_same_walls).then_some(former_walls);
    (!obstacles.is_empty() || !areas.is_empty() || walls.is_some()).then_some(FormerRules {
        layer: former,
        obstacles,
        areas,
        walls,
    })
}

fn shapes_of<'s>(setup: &'s Setup, name: &str) -> Option<&'s [Collider]> {
    setup.area_named(name).map(|area| &area.shapes[..])
}
