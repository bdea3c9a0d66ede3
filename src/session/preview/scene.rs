//! A scene with its outcome.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use crate::compile::{Listing, Scene, palette};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::layout::{Background, Filter};
use crate::render::Mark;
use crate::render::scenery::Scenery;
use crate::session::{Outcome, Recipe, Saved};

/// A placed scene.
pub struct Preview {
    /// The scene's.
    pub(super) folder: PathBuf,
    pub(super) recipe: Recipe,
    pub(super) scene: Scene,
    pub(super) outcome: Outcome,
    pub(super) scenery: OnceLock<Arc<Scenery>>,
    pub(super) route_marks: OnceLock<Vec<Mark>>,
}

impl Preview {
    /// Has `place` place the recipe of the scene `file`, for the first of its maps and seeds.
    pub fn new(
        file: &Path,
        recipe: Recipe,
        place: impl FnOnce(&Scene) -> Result<Outcome>,
    ) -> Result<Self> {
        let scene = recipe.first_scene()?;
        if let Some(kept) = &scene.keep {
            scene.reads.depend_on(kept);
        }
        Ok(Self {
            folder: paths::folder(file).into(),
            outcome: place(&scene)?,
            recipe,
            scene,
            scenery: OnceLock::new(),
            route_marks: OnceLock::new(),
        })
    }

    /// Whether it is only the first of several maps or seeds.
    pub fn is_one_of_many(&self) -> bool {
        !self.recipe.maps().is_empty() || self.scene.series.is_some()
    }

    /// What it was made from.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The files that [`Preview::export`] writes.
    pub fn outputs(&self) -> &[PathBuf] {
        &self.scene.outputs.files
    }

    /// The layout or the map that it revises.
    pub fn kept(&self) -> Option<&Path> {
        self.scene.keep.as_deref()
    }

    /// Writes the scene's outputs, as `beans place` does.
    pub fn export(&self) -> Result<Saved> {
        self.scene.check_outputs()?;
        self.scene.save(&self.outcome)
    }

    /// The layout, as a file beside the scene holds it.
    pub fn layout_file(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let written = self.outcome.layout.write_json(&self.folder, &mut file);
        written.map_err(|error| Error::write("the layout", error))?;
        Ok(file)
    }

    /// For each layer, what each of its inputs stands for.
    pub fn palette(&self) -> Result<Vec<Vec<Listing>>> {
        palette(self.recipe.spec(), &self.folder, &self.scene.reads)
    }

    /// The canvas, the report, and the names that options can refer to.
    pub fn summary(&self) -> Value {
        let setup = &self.outcome.layout.setup;
        let topology = setup.canvas.topology();
        let areas = [&setup.obstacles, &setup.zones, &setup.areas];
        let regions = areas.into_iter().flatten().map(|area| &area.name);
        json!({
            "width": setup.canvas.width,
            "height": setup.canvas.height,
            "periods": topology.periods(),
            "isPixelArt": setup.picture.filter == Filter::Nearest,
            "isTransparent": setup.picture.background == Background::Transparent,
            "hasMap": self.scene.map.is_some(),
            "seed": setup.seed,
            "isSeedRandom": self.scene.is_seed_random,
            "isOneOfMany": self.is_one_of_many(),
            "regions": regions.collect::<BTreeSet<_>>(),
            "report": self.outcome.report,
        })
    }
}
