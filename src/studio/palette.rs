//! The sprites that the page can show thumbnails of: only those that the scene has had.

use std::collections::BTreeMap;
use std::sync::Mutex;

use beans::editing::{Listing, Preview, Swatch};

use super::lock::locked;
use super::refusal::{Refusal, Result};

/// By their inputs.
#[derive(Default)]
pub struct Palette(Mutex<BTreeMap<String, Swatch>>);

impl Palette {
    /// For each layer, what each of its inputs stands for.
    pub fn list(&self, preview: &Preview) -> Result<Vec<Vec<Listing>>> {
        let layers = preview.palette()?;
        let mut known = locked(&self.0);
        for listing in layers.iter().flatten() {
            for swatch in listing.chosen.iter().chain(&listing.siblings) {
                known.insert(swatch.input.clone(), swatch.clone());
            }
        }
        Ok(layers)
    }

    pub fn thumbnail(&self, preview: &Preview, input: &str) -> Result<Vec<u8>> {
        let swatch = locked(&self.0).get(input).cloned();
        let swatch = swatch.ok_or_else(|| Refusal::Unused(input.into()))?;
        Ok(preview.thumbnail(&swatch)?)
    }
}
