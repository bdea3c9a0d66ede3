//! What a placed layout lacks without breaking a rule.

use crate::layout::{Kinship, Layout};

/// A border that has less than this fraction of its width shows beside the others.
const THIN: f64 = 0.9;

pub fn warnings(layout: &Layout) -> Vec<String> {
    let mut warnings = lone_parents(layout);
    warnings.extend(thin_borders(layout));
    warnings
}

/// A free sprite is held to no rule, so it may have fewer children than others of its layer.
fn lone_parents(layout: &Layout) -> Vec<String> {
    let Layout {
        setup, placements, ..
    } = layout;
    if !setup.has_groups() || !placements.iter().any(|one| one.is_free()) {
        return Vec::new();
    }
    let kinship = Kinship::of(setup, placements);
    let mut warnings = Vec::new();
    for rule in setup.parentages() {
        for (id, parent) in (0..)
            .zip(placements)
            .filter(|(_, one)| one.layer == rule.parent)
        {
            let has = kinship.count(id, rule.layer, placements);
            if parent.is_free() && has < rule.fewest {
                warnings.push(format!(
                    "the pin at ({}, {}) has {has} of `{}`, since there is no room for {}; move it, or erase around it",
                    parent.pose.at.x, parent.pose.at.y, setup.layers[usize::from(rule.layer)].name, rule.fewest,
                ));
            }
        }
    }
    warnings
}

fn thin_borders(layout: &Layout) -> Option<String> {
    let setup = &layout.setup;
    setup
        .sprites
        .iter()
        .find(|sprite| sprite.cutout.border.is_some())?;
    let fractions = layout.placements.iter().filter_map(|placement| {
        let border = setup
            .sprite(placement)
            .cutout
            .border
            .filter(|border| border.width > 0.0)?;
        Some((placement.pose.scale / border.scale, placement))
    });
    let (least, thinnest) = fractions.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (least < THIN).then(|| {
        format!(
            "`{}` is smaller than its border was made for, which has only {:.0}% of its width; \
             to have all alike, place layer `{}` anew",
            setup.sprite(thinnest).name,
            100.0 * least,
            setup.layer(thinnest).name,
        )
    })
}
