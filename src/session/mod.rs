//! The way from a scene to files, as users of the library take it.

mod output;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::export::png::Compression;
use crate::files::{Reads, Sink, Text, paths};
use crate::inspect::{Fault, FaultKind, fault_shapes};
use crate::layout::Layout;
use crate::limits;
use crate::maps::guard;
use crate::maps::tiled::Map;
use crate::maps::tiled::dress::Dress;
use crate::placement::{self, Event, LayerReport};
use crate::render::Mark;
use crate::scene::{self, Delivery, Options, Scene, Table};

/// A placed scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// All that was placed, even if it is too few.
    pub layout: Layout,
    /// Whether that is enough, and how each layer came out.
    pub report: Report,
}

/// How a scene came out. It serialises as in `beans place --report json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether every layer reached its threshold and there are no `faults`.
    pub ok: bool,
    /// The layers, in the order of placing.
    pub layers: Vec<LayerReport>,
    /// Unmet expectations of zones, and rules that pinned sprites break.
    pub faults: Vec<Fault>,
    /// Every [`Event::Warning`] of the run.
    pub warnings: Vec<String>,
}

/// What saving did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// The outputs that were written.
    pub written: Vec<PathBuf>,
    /// With `verify-outputs`, the files that are missing or differ from what would be written.
    pub stale: Option<Vec<PathBuf>>,
    /// Whether the output `-` was asked for. The library never prints: see [`Layout::write`].
    pub wants_stdout: bool,
}

impl Scene {
    /// A scene of one layer, from options alone.
    pub fn new(options: &Options) -> Result<Self> {
        Self::resolve(
            &Table::empty(),
            &Table::from_options(options)?,
            Reads::default(),
        )
    }

    /// The scene in a TOML file, with `options` in place of what it says.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let reads = Reads::default();
        let file = Table::from_toml(reads.text(path.as_ref(), limits::SCENE_BYTES)?)?;
        Self::resolve(&file, &Table::from_options(options)?, reads)
    }

    /// The scene that this TOML describes. Its paths are relative to the current folder.
    pub fn from_toml(toml: &str, options: &Options) -> Result<Self> {
        let file = Table::from_toml(Text::decode(Path::new("scene"), toml.into()))?;
        Self::resolve(&file, &Table::from_options(options)?, Reads::default())
    }

    /// The seed that gives this layout again.
    pub fn seed(&self) -> &str {
        &self.setup.seed
    }

    /// Whether the seed was picked at random.
    pub fn is_seed_random(&self) -> bool {
        self.is_seed_random
    }

    /// A line that says what was taken from the scene's map, if it has one.
    #[doc(hidden)]
    pub fn map_summary(&self) -> Option<&str> {
        self.map_summary.as_deref()
    }

    /// Whether `-` is among the outputs.
    #[doc(hidden)]
    pub fn wants_stdout(&self) -> bool {
        self.delivery.to_stdout
    }

    /// Refuses outputs that could not be saved, which spares the time of placing.
    pub fn check_outputs(&self) -> Result<()> {
        output::check_outputs(&self.setup, &self.delivery.files, &self.reads)?;
        guard::check(
            &overwrite(&self.delivery),
            self.map.as_ref(),
            self.keep.as_deref(),
        )
    }

    /// Places every layer. Falling short is no error: see [`Report::ok`].
    pub fn place(&self) -> Result<Outcome> {
        self.place_with(|_| ())
    }

    /// [`Scene::place`], telling `hear` of warnings and progress as they come.
    pub fn place_with(&self, mut hear: impl FnMut(Event)) -> Result<Outcome> {
        let mut warnings = Vec::new();
        let mut hear = |event: Event| {
            if let Event::Warning(warning) = event {
                warnings.push(warning.to_string());
            }
            hear(event);
        };
        self.warnings
            .iter()
            .for_each(|warning| hear(Event::Warning(warning)));
        let earlier = self
            .keep
            .as_deref()
            .map(|path| guard::read_kept(path, &self.setup))
            .transpose()?;
        let (layout, layers) =
            placement::place(&self.setup, &self.plans, earlier.as_ref(), &mut hear)?;
        let faults = unpreventable_faults(&layout);
        let ok = faults.is_empty() && layers.iter().all(|layer| layer.placed >= layer.required);
        Ok(Outcome {
            layout,
            report: Report {
                ok,
                layers,
                faults,
                warnings,
            },
        })
    }

    /// Writes the scene's outputs, all or none. An outcome that is not ok is written only with `partial`.
    pub fn save(&self, outcome: &Outcome) -> Result<Saved> {
        if !outcome.report.ok && !self.delivery.partial {
            return Ok(Saved::default());
        }
        deliver(
            &outcome.layout,
            &self.delivery,
            self.map.as_ref(),
            self.keep.as_deref(),
            &self.reads,
        )
    }
}

/// The faults that placing cannot rule out: unmet expectations, and whatever pinned sprites break.
fn unpreventable_faults(layout: &Layout) -> Vec<Fault> {
    let expects = layout
        .setup
        .zones
        .iter()
        .any(|zone| !zone.expect.is_empty());
    if !expects && !layout.placements.iter().any(|placement| placement.pinned) {
        return Vec::new();
    }
    layout
        .check()
        .faults
        .into_iter()
        .filter(|fault| fault.kind != FaultKind::Threshold)
        .collect()
}

impl Layout {
    /// Reads a layout file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), &Reads::default())
    }

    /// Takes these picture options, such as `zoom` and `background`, in place of the saved ones.
    pub fn set_picture(&mut self, options: &Options) -> Result<()> {
        self.setup.picture =
            scene::picture(&Table::from_options(options)?, self.setup.picture.clone())?;
        Ok(())
    }

    /// Writes one file, in the format that its extension names.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let delivery = Delivery {
            files: vec![path.as_ref().into()],
            ..Delivery::default()
        };
        deliver(self, &delivery, None, None, &Reads::default()).map(drop)
    }

    /// Writes each `output` of the options, all or none, as `debug`, `compression` and `bodies` say.
    pub fn save_with(&self, options: &Options) -> Result<Saved> {
        deliver(
            self,
            &Delivery::read(&Table::from_options(options)?, &[])?,
            None,
            None,
            &Reads::default(),
        )
    }

    /// Draws the layout to a PNG file, with these faults from [`Layout::check`] marked in red.
    pub fn save_faults(&self, faults: &[Fault], path: impl AsRef<Path>) -> Result<()> {
        if paths::extension(path.as_ref()) != "png" {
            return Err(Error::refused(
                path.as_ref(),
                "faults are marked on a picture, so the name must end in .png",
            ));
        }
        let mark = |shape| Mark {
            shape,
            colour: Colour([0xff, 0x10, 0x30, 0xff]),
        };
        let marks: Vec<Mark> = fault_shapes(self, faults).into_iter().map(mark).collect();
        let (options, mut sink) = (
            output::Options {
                marks: &marks,
                ..output::Options::default()
            },
            Sink::default(),
        );
        output::save(
            self,
            &[path.as_ref().into()],
            &options,
            &Reads::default(),
            &mut sink,
        )?;
        sink.commit().map(drop)
    }

    /// Writes the layout's JSON, with paths relative to the current folder.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.write_json(Path::new(""), &mut out)
    }
}

fn overwrite(delivery: &Delivery) -> guard::Request<'_> {
    guard::Request {
        files: &delivery.files,
        above: delivery.above.as_deref(),
        force: delivery.force,
        verify: delivery.verify,
    }
}

fn deliver(
    layout: &Layout,
    delivery: &Delivery,
    map: Option<&Map>,
    keep: Option<&Path>,
    reads: &Reads,
) -> Result<Saved> {
    guard::check(&overwrite(delivery), map, keep)?;
    let options = output::Options {
        debug: delivery.debug,
        compression: if delivery.smallest {
            Compression::Small
        } else {
            Compression::Fast
        },
        bodies: delivery.bodies,
        dress: map.map(|map| Dress {
            map,
            above: delivery.above.as_deref(),
        }),
        ..output::Options::default()
    };
    let mut sink = if delivery.verify {
        Sink::comparing()
    } else {
        Sink::default()
    };
    output::save(layout, &delivery.files, &options, reads, &mut sink)?;
    let stale = sink.commit()?;
    Ok(if delivery.verify {
        Saved {
            stale: Some(stale),
            ..Saved::default()
        }
    } else {
        Saved {
            written: delivery.files.clone(),
            stale: None,
            wants_stdout: delivery.to_stdout,
        }
    })
}
