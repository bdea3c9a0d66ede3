//! One scene with each of a range of seeds, and the contact sheet that compares them.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::output::{self, Format};
use super::run::Outcome;
use super::save::Saved;
use crate::compile::{Outputs, Scene, compile_with_seed};
use crate::error::{Error, Result};
use crate::export::raster::Raster;
use crate::export::sprite_files::refuse_input;
use crate::layout::{Picture, Setup};
use crate::render::{Sheet, picture_size, route_marks};

impl Scene {
    /// The seeds that `seeds` asks for. The scene itself has the first, and of the outputs those
    /// with `{seed}` in their names; the others are [`ContactSheet`]s.
    pub fn seeds(&self) -> Option<RangeInclusive<u64>> {
        self.series.as_ref().map(|series| series.seeds.clone())
    }

    /// The same scene with another of its [`seeds`](Self::seeds).
    pub fn with_seed(&self, seed: u64) -> Result<Self> {
        match &self.series {
            Some(series) if series.seeds.contains(&seed) => {
                compile_with_seed(&series.spec, Some(seed), self.reads.clone())
            }
            _ => Err(Error::option("seeds", format!("{seed} is not among them"))),
        }
    }
}

/// The pictures of all [`seeds`](Scene::seeds) of a scene side by side, each with its seed.
///
/// ```no_run
/// # fn main() -> beans::Result<()> {
/// let scene = beans::Scene::builder().seeds(1..=12).output("sheet.png").build()?;
/// let mut sheet = beans::ContactSheet::new(&scene)?;
/// for seed in 1..=12 {
///     let seeded = scene.with_seed(seed)?;
///     sheet.add(&seeded, &seeded.place()?)?;
/// }
/// sheet.save()?;
/// # Ok(()) }
/// ```
pub struct ContactSheet<'s> {
    scene: &'s Scene,
    seeds: RangeInclusive<u64>,
    outputs: &'s Outputs,
    /// One for each output, with the way that its pictures are drawn.
    sheets: Vec<(&'s PathBuf, Picture, Sheet)>,
}

impl fmt::Debug for ContactSheet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sheet = f.debug_struct("ContactSheet");
        sheet.field("seeds", &self.seeds).finish_non_exhaustive()
    }
}

impl<'s> ContactSheet<'s> {
    /// An empty one for each output of the scene that has no `{seed}` in its name.
    pub fn new(scene: &'s Scene) -> Result<Self> {
        let Some(series) = &scene.series else {
            return Err(Error::option("seeds", "a contact sheet needs them"));
        };
        let count = series.seeds.clone().count() as u32;
        let digits = series.seeds.end().to_string().len();
        let mut sheets = Vec::new();
        for file in &series.sheets.files {
            if !matches!(Format::of(file)?, Format::Raster(_)) {
                let reason = "every seed would replace it; put {seed} in its name, \
                              or name a PNG for a contact sheet";
                return Err(Error::refused(file, reason));
            }
            refuse_input(file, &scene.reads)?;
            let mut setup = scene.setup.clone();
            setup.picture = series.sheets.picture_for(file, &setup.picture);
            shrink(&mut setup, Sheet::picture_side(count));
            let sheet = Sheet::new(count, picture_size(&setup), digits);
            sheets.push((file, setup.picture, sheet));
        }
        Ok(Self {
            scene,
            seeds: series.seeds.clone(),
            outputs: &series.sheets,
            sheets,
        })
    }

    /// Draws the outcome of the scene with one of the seeds in its place. One that is not ok is marked.
    pub fn add(&mut self, scene: &Scene, outcome: &Outcome) -> Result<()> {
        let setup = &outcome.layout.setup;
        let index = self
            .seeds
            .clone()
            .position(|seed| seed.to_string() == setup.seed);
        let Some(index) = index.filter(|_| setup.canvas == self.scene.setup.canvas) else {
            return Err(Error::option(
                "seeds",
                "this layout is of another scene or seed",
            ));
        };
        for (_, picture, sheet) in &mut self.sheets {
            let mut layout = outcome.layout.clone();
            layout.setup.picture = picture.clone();
            let debug = self.outputs.debug;
            let marks = if debug {
                route_marks(&layout)
            } else {
                Vec::new()
            };
            let options = output::Options {
                debug,
                marks: &marks,
                field: scene.outputs.field.as_ref(),
                maps: scene.map_request(),
                ..output::Options::default()
            };
            let renderer = output::renderer(&layout, &options, &scene.reads)?;
            let draw = |rows| renderer.draw(rows);
            sheet.put(index as u32, &setup.seed, outcome.report.ok, draw);
        }
        Ok(())
    }

    /// Writes the sheets, all or none.
    pub fn save(&self) -> Result<Saved> {
        let mut sink = self.outputs.sink();
        for (file, _, sheet) in &self.sheets {
            if let Format::Raster(format) = Format::of(file)? {
                let compression = output::compression(self.outputs);
                let mut raster = Raster::of_image(&sheet.pixels, compression);
                raster.is_opaque = true;
                sink.file(file, |out| format.write(&raster, out))?;
            }
        }
        Ok(Saved::of(self.outputs, sink.commit()?))
    }
}

/// Lowers the zoom until the picture's longer side is no more than this.
fn shrink(setup: &mut Setup, side: u32) {
    let view = setup.page().view().size();
    let fitting = f64::from(side) / view.x.max(view.y);
    setup.picture.zoom = setup.picture.zoom.min(fitting);
}
