//! The rules that a dressed map stores, so that it can be judged with no other file.
//!
//! They are a layout without placements, so whatever a layout holds, a map holds too. What came
//! from the map itself is stored by name only, and is read anew each time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::assets::Frame;
use crate::error::{Error, Result};
use crate::files::Text;
use crate::geometry::Collider;
use crate::layout::{Background, Layer, Layout, Properties, Setup};

/// What a scene took from its map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sources {
    /// Whether the canvas is as large as the map.
    pub has_its_size: bool,
    /// By the name of an obstacle, a zone or another region.
    pub areas: BTreeMap<String, Source>,
    /// The tiles that its sprites were made from, which a map shows in place of copies of them.
    #[serde(skip)]
    pub tiles: Vec<UserTile>,
}

/// A tile of a tileset that is a file of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct UserTile {
    pub tileset: PathBuf,
    pub id: u32,
    /// As its sprite has these.
    pub image: PathBuf,
    pub frame: Option<Frame>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    /// What the map calls it.
    pub selector: String,
    /// Whether the map may lack it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_optional: bool,
    /// How many of the area's shapes, from the first, are the map's. The scene may add more.
    #[serde(skip)]
    pub shapes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub sources: Sources,
    layout: Value,
}

/// What one scene has put on a map. Its areas lack the shapes that `sources` stand for.
pub struct Dressed {
    pub layout: Layout,
    pub sources: Sources,
}

impl Sources {
    /// Notes that the area `name` starts with this many shapes of the map's.
    pub fn add(&mut self, name: &str, selector: String, shapes: usize) {
        let source = Source {
            selector,
            is_optional: false,
            shapes,
        };
        self.areas.insert(name.into(), source);
    }

    /// By name, the map's own shapes of each area that binds some of the setup's sprites.
    pub fn shapes_in(&self, setup: &Setup) -> BTreeMap<String, Vec<Collider>> {
        let named = setup.layers.iter().flat_map(Layer::regions);
        let named = named.filter_map(|name| setup.area_named(name));
        let mut shapes = BTreeMap::new();
        for area in named.chain(&setup.obstacles) {
            if let Some(source) = self.areas.get(&area.name) {
                let own = area.shapes.iter().take(source.shapes);
                shapes.insert(area.name.clone(), own.cloned().collect());
            }
        }
        shapes
    }
}

impl Rules {
    pub fn of(layout: &Layout, sources: &Sources) -> Self {
        let mut setup = layout.setup.clone();
        let used: BTreeSet<u16> = layout.placements.iter().map(|one| one.sprite).collect();
        setup.sprites.clear();
        for sprite in used {
            let mut sprite = layout.setup.sprites[usize::from(sprite)].clone();
            sprite.image = None;
            setup.sprites.push(sprite);
        }
        setup
            .layers
            .iter_mut()
            .for_each(|layer| layer.instances.clear());
        setup.picture.colourways.clear();
        setup.picture.background = match setup.picture.background {
            Background::Image(_) => Background::Transparent,
            Background::Map(_) => Background::Map("itself".into()),
            plain => plain,
        };
        let areas = setup.obstacles.iter_mut().chain(&mut setup.zones);
        for area in areas.chain(&mut setup.areas) {
            let from_map = sources.areas.get(&area.name);
            let from_map = from_map.map_or(0, |source| source.shapes);
            area.shapes.drain(..from_map.min(area.shapes.len()));
        }
        let mut json = Vec::new();
        let written = Layout::new(setup, Vec::new()).write_json(Path::new(""), &mut json);
        written.expect("memory takes every write");
        Self {
            sources: sources.clone(),
            layout: serde_json::from_slice(&json).unwrap_or_default(),
        }
    }

    /// What each layer gives its sprites, by its name.
    pub fn properties(&self) -> BTreeMap<String, Properties> {
        let layers = self.layout["layers"].as_array().into_iter().flatten();
        let given = layers.filter_map(|layer| {
            let properties = Properties::deserialize(&layer["properties"]).ok()?;
            Some((layer["name"].as_str()?.into(), properties))
        });
        given.collect()
    }

    /// The setup that the map at `path` stores; or else one with nothing but a canvas of this size.
    pub fn setup(rules: Option<&Self>, path: &Path, (width, height): (u32, u32)) -> Result<Setup> {
        let empty = json!({
            "format": "beans-layout",
            "version": 1,
            "canvas": { "width": width, "height": height },
            "placements": [],
        });
        let text = Text {
            path: "the stored rules".into(),
            content: format!("{:#}", rules.map_or(&empty, |rules| &rules.layout)),
        };
        match Layout::parse(&text) {
            Ok(layout) => Ok(layout.setup),
            Err(error) => Err(Error::content(path, error)),
        }
    }
}
