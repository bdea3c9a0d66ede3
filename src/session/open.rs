//! The ways to get a scene or a saved layout.

use std::path::Path;

use crate::compile::{Scene, compile, read_layout};
use crate::error::Result;
use crate::files::{Reads, Text, composed};
use crate::layout::{Area, Layout};
use crate::limits;
use crate::maps::Map;
use crate::spec::{Options, SceneBuilder, SceneSpec};

impl Scene {
    /// Starts a scene that is described in code.
    pub fn builder() -> SceneBuilder {
        SceneBuilder::default()
    }

    /// A scene of one layer, from options alone.
    pub fn new(options: &Options) -> Result<Self> {
        compile(&SceneSpec::from_options(options)?, Reads::default())
    }

    /// The scene in a TOML file, with `options` in place of what it says.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let reads = Reads::default();
        let text = reads.text(path.as_ref(), limits::SCENE_BYTES)?;
        compile(&SceneSpec::from_toml(text, options, &reads)?, reads)
    }

    /// The scene that this TOML describes. Its paths are relative to the current folder.
    pub fn from_toml(toml: &str, options: &Options) -> Result<Self> {
        let text = Text::decode(Path::new("scene"), toml.into());
        let reads = Reads::default();
        compile(&SceneSpec::from_toml(text, options, &reads)?, reads)
    }

    /// The seed that gives this layout again.
    pub fn seed(&self) -> &str {
        &self.setup.seed
    }

    /// Whether the seed was picked at random.
    pub fn is_seed_random(&self) -> bool {
        self.is_seed_random
    }

    /// Whether it revises an earlier layout.
    #[doc(hidden)]
    pub fn keeps(&self) -> bool {
        self.keep.is_some()
    }

    /// Whether what has gone from that layout is to stay gone.
    #[doc(hidden)]
    pub fn forgoes_refill(&self) -> bool {
        self.revision.forgoes_refill
    }

    /// The power of a length that the number of sprites which fit in this layer goes with.
    #[doc(hidden)]
    pub fn dimensions_of(&self, layer: &str) -> u8 {
        let layer = self.setup.layers.iter().find(|known| known.name == layer);
        if layer.is_some_and(|layer| layer.keeps_to_lines()) {
            1
        } else {
            2
        }
    }

    /// A line that says what was taken from the scene's map, if it has one.
    #[doc(hidden)]
    pub fn map_summary(&self) -> Option<&str> {
        self.map_summary.as_deref()
    }
}

impl SceneBuilder {
    /// Checks every value, reads the images and fits their colliders.
    ///
    /// A value that is out of bounds or not a number is an [`Error::Option`](crate::Error::Option)
    /// that names its flag.
    pub fn build(self) -> Result<Scene> {
        let (spec, reads) = self.finish()?;
        compile(&spec, reads)
    }
}

impl Layout {
    /// Reads a layout file, or a map that beans has dressed.
    ///
    /// A map gives its sprites as they now stand, under the rules that they were placed by and with
    /// the regions that it has now. Saving that layout as a map writes the same map, mended.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        read_layout(path.as_ref())
    }

    /// On a dressed map, makes what this selects there a region that a query can name.
    #[doc(hidden)]
    pub fn select_from_map(&mut self, selector: &str) -> Result<()> {
        let name = composed(selector);
        if let Some(on_map) = self
            .on_map
            .as_ref()
            .filter(|_| self.setup.area_named(&name).is_none())
            && let Some(shapes) = Map::read(&on_map.path, &Reads::default())?.select(&name)?
        {
            self.setup.areas.push(Area {
                name,
                shapes,
                expect: Vec::new(),
            });
        }
        Ok(())
    }
}
