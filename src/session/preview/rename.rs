//! Renaming a layer of a kept layout, whose sprites would otherwise be dropped.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files::{Reads, composed, paths};
use crate::layout::{Layout, Setup, Waypoint};

/// What the layout file at `path` is to hold once its layer `old` is called `new`.
pub fn with_layer_renamed(path: &Path, old: &str, new: &str) -> Result<Vec<u8>> {
    let mut layout = Layout::read(path, &Reads::default())?;
    let [old, new] = [old, new].map(composed);
    if layout.setup.layer_named(&new).is_some() {
        let reason = format!("it has a layer `{new}` already; approve again first");
        return Err(Error::refused(path, reason));
    }
    for name in layer_names(&mut layout.setup) {
        if *name == old {
            name.clone_from(&new);
        }
    }
    for layer in &mut layout.setup.layers {
        if let Some(gap) = layer.gap_to.remove(&old) {
            layer.gap_to.insert(new.clone(), gap);
        }
    }
    let mut file = Vec::new();
    let written = layout.write_json(paths::folder(path), &mut file);
    written.map_err(|error| Error::write(path, error))?;
    Ok(file)
}

/// Every value that may name a layer.
fn layer_names(setup: &mut Setup) -> Vec<&mut String> {
    let mut names = Vec::new();
    for layer in &mut setup.layers {
        names.push(&mut layer.name);
        names.extend(&mut layer.ignore);
        names.extend(&mut layer.clear_of);
        names.extend(layer.near.as_mut().map(|near| &mut near.to));
        names.extend(layer.tuck.as_mut().map(|tuck| &mut tuck.under));
    }
    for expectation in setup.zones.iter_mut().flat_map(|zone| &mut zone.expect) {
        names.extend(&mut expectation.layer);
    }
    for route in &mut setup.routes {
        names.extend(&mut route.ignore);
        for waypoint in &mut route.through {
            if let Waypoint::Named(name) = waypoint {
                names.push(name);
            }
        }
    }
    names
}
