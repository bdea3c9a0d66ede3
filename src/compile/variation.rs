//! How a layer's sprites vary across the canvas, and from their neighbours.

use std::sync::Arc;

use super::fields::Fields;
use crate::assets::read_image;
use crate::error::Result;
use crate::field::{Field, Tinting};
use crate::files::Reads;
use crate::layout::{Layer, Setup};
use crate::placement::{Plan, Variation};
use crate::spec::LayerSpec;

/// The fraction of a step by which a multiple may miss a range and still count as in it.
const STEP_TOLERANCE: f64 = 1e-5;

/// Adds the density and the variation to the `plan` of the setup's layer at `index`.
pub fn add(
    plan: &mut Plan,
    spec: &LayerSpec,
    index: usize,
    setup: &Setup,
    fields: &mut Fields,
    reads: &Reads,
) -> Result<()> {
    let [density, scale_by, tint_by] = [&spec.density, &spec.scale_by, &spec.tint_by].map(|key| {
        let field = key.get().map(|given| fields.for_layer(given, index, setup));
        field.transpose()
    });
    if let Some(density) = density? {
        plan.mask = Some(times_mask(density, spec, plan)?);
    }
    plan.variation = Variation {
        scale_by: scale_by?,
        scale_step: spec.scale_step.value(),
        tinting: tinting(tint_by?, spec, plan, setup, reads)?,
        patches: spec.patches.value(),
        mixes: spec.mix.is_on(),
    };
    check_scales(spec, plan)
}

fn times_mask(density: Field, spec: &LayerSpec, plan: &Plan) -> Result<Field> {
    let Some(mask) = plan.mask.clone() else {
        return Ok(density);
    };
    let product = mask.times(density);
    match spec.density.get() {
        Some(given) if product.last_layer().is_none() && product.peak() == 0.0 => {
            let name = &given.value;
            Err(given.error(format!("`{name}` times the mask is zero everywhere")))
        }
        _ => Ok(product),
    }
}

fn tinting(
    tint_by: Option<Field>,
    spec: &LayerSpec,
    plan: &Plan,
    setup: &Setup,
    reads: &Reads,
) -> Result<Option<Tinting>> {
    if let Some(file) = spec.tint_from.get() {
        if tint_by.is_some() || !spec.tint.items().is_empty() {
            return Err(file.error("this gives every tint, so leave out tint and tint-by"));
        }
        let path = reads.existing(&file.path(reads));
        let image = path.and_then(|path| read_image(&path, reads));
        return Ok(Some(Tinting::Image {
            image: Arc::new(image.map_err(|error| file.blame(error))?),
            canvas: setup.canvas.size(),
        }));
    }
    if let Some(given) = spec.tint_by.get()
        && plan.tints.len() < 2
    {
        return Err(given.error("a gradient needs two or more tints"));
    }
    let tints = plan.tints.clone();
    Ok(tint_by.map(|field| Tinting::Gradient { field, tints }))
}

fn check_scales(spec: &LayerSpec, plan: &Plan) -> Result<()> {
    if let Some(given) = spec.scale_by.get()
        && plan.scale.is_fixed()
    {
        return Err(given.error("this needs a range to pick from, such as a scale of 0.5..1.5"));
    }
    let Some(step) = spec.scale_step.get() else {
        return Ok(());
    };
    if plan.grows {
        return Err(step.error("grow finds a scale of its own; give only one of them"));
    }
    // A size gives each sprite a range of its own, and each then takes the nearest multiple.
    let first = (plan.scale.low / step.value - STEP_TOLERANCE).ceil();
    let last = (plan.scale.high / step.value + STEP_TOLERANCE).floor();
    if first.max(1.0) > last && !plan.is_sized {
        let origin = spec.scale.origin().unwrap_or(&step.origin);
        let reason = format!(
            "the scale holds no multiple of the scale-step {}",
            step.value
        );
        return Err(origin.error(reason));
    }
    Ok(())
}

/// Warns of `patches` and `mix` where all sprites are alike.
pub fn warn_of_nothing_to_deal(plan: &Plan, layer: &Layer, warnings: &mut Vec<String>) {
    let name = &layer.name;
    let has_patches = plan.variation.patches.is_some();
    let variety = usize::from(plan.members.len() > 1) + usize::from(plan.deals_tints());
    let lacking = "two or more sprites or tints";
    if has_patches && variety == 0 {
        warnings.push(format!(
            "layer `{name}`: patches does nothing without {lacking}"
        ));
    }
    if plan.variation.mixes && variety <= usize::from(has_patches) && !plan.deals_turns(layer) {
        warnings.push(format!(
            "layer `{name}`: mix does nothing without {lacking} that patches does not gather, or \
             free turns"
        ));
    }
}

/// The first field that a layer reads, other than a plain image, which is easy to look at.
pub fn first_field(plans: &[Plan]) -> Option<Field> {
    let mut plans = plans.to_vec();
    let mut fields = plans.iter_mut().flat_map(Plan::fields_mut);
    fields.find(|field| !field.is_image()).cloned()
}
