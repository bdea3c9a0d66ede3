//! How much a layer of stickers will grow.
//!
//! A border keeps its width on the canvas, so its collider must be fitted for the scale that the
//! sprite will have, which in turn depends on the colliders. A few quick packings settle both.

use std::path::Path;

use super::dressed::read_layout;
use crate::assets::Sprite;
use crate::error::Result;
use crate::layout::{Layer, Setup};
use crate::monitor::{Cancel, Monitor};
use crate::placement::{self, Placing, Plan, Revision};

const MOST_TRIALS: usize = 6;
/// Trials that agree to within this fraction have settled.
const AGREEMENT: f64 = 0.04;
/// The estimate is lowered by this fraction. Too low a one leaves a hair of spare room around each
/// border, and too high a one would make the borders thin.
const CAUTION: f64 = 0.02;

/// The growth that a layer's borders have in the `kept` file. With another, its sprites would not fit.
pub fn of_kept(kept: &Path, layer: &str) -> Result<Option<f64>> {
    let layout = read_layout(kept)?;
    let mut layers = layout.scenes().iter().flat_map(|scene| &scene.setup.layers);
    Ok(layers.find_map(|own| own.border_growth.filter(|_| own.name == layer)))
}

/// `trial` gives the growth of sprites whose borders were fitted for a growth, or that have none.
pub fn estimate(trial: impl Fn(Option<f64>) -> Result<f64>) -> Result<f64> {
    let mut growth = trial(None)?;
    for _ in 0..MOST_TRIALS {
        let next = trial(Some(growth))?;
        let has_settled = (next / growth - 1.0).abs() <= AGREEMENT;
        growth = next;
        if has_settled {
            break;
        }
    }
    Ok(placement::rounded_scale(growth * (1.0 - CAUTION)))
}

/// The growth of a layer that is packed with no effort, after the layers that have these plans.
pub fn trial(
    setup: &Setup,
    earlier: &[Plan],
    layer: &Layer,
    plan: Plan,
    sprites: Vec<Sprite>,
) -> Result<f64> {
    let mut setup = Setup {
        sprites,
        ..setup.clone()
    };
    setup.layers.truncate(earlier.len());
    setup.layers.push(layer.clone());
    let mut plans = earlier.to_vec();
    plans.push(Plan {
        effort: 0.0,
        ..plan
    });
    let cancel = Cancel::new();
    let Placing { reports, .. } = placement::place(
        &setup,
        &plans,
        &Revision::default(),
        None,
        None,
        &mut Monitor::new(&mut |_| (), &cancel),
    )?;
    Ok(reports
        .last()
        .and_then(|report| report.grown)
        .unwrap_or(1.0))
}
