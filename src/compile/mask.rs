//! A layer's mask.

use crate::assets::Stencil;
use crate::error::Result;
use crate::field::{Field, Mask};
use crate::files::{Reads, paths};
use crate::geometry::Point;
use crate::spec::LayerSpec;

/// The mask of the layer with this name, if it has one, on a canvas of this size.
pub fn read(
    spec: &LayerSpec,
    layer: &str,
    canvas: Point,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<Option<Field>> {
    let Some(file) = spec.mask.get() else {
        return Ok(None);
    };
    let written = file.value.display();
    let stencil = Stencil::parse(&file.path(reads), reads).map_err(|error| file.blame(error))?;
    if !reads.exists(&stencil.path) && paths::extension(&stencil.path).is_empty() {
        return Err(file.error(format!(
            "`{written}` is not an image; for a region, use inside"
        )));
    }
    let image = stencil.read(reads).map_err(|error| file.blame(error))?;
    image.check_proportions(canvas, warnings);
    let mask = Mask::new(image.densities(warnings), spec.invert_mask.is_on(), canvas);
    if mask.peak() == 0.0 {
        warnings.push(format!("layer `{layer}`: mask `{written}` allows nothing"));
    } else if mask.is_blank() {
        warnings.push(format!(
            "layer `{layer}`: mask `{written}` allows everything"
        ));
    }
    Ok(Some(Field::image(mask, canvas)))
}
