//! Options and TOML, resolved into a checked scene. Placement never sees a path or a missing default.

mod cast;
mod delivery;
mod layer;
mod map;
mod regions;
mod settings;
mod shapes;
mod table;
mod value;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use crate::field::Mask;
use crate::placement::{Amount, Lattice, Member, Plan, Span};
use cast::Cast;
pub use delivery::{Delivery, picture};
use regions::Regions;
pub use settings::{Group, Setting, Takes};
pub use table::{Options, Table};
use value::{Data, LENGTH, Value};

use crate::assets::read_image;
use crate::error::Result;
use crate::files::{Reads, composed, paths};
use crate::layout::{Axes, Background, Canvas, Layer, Picture, Setup};
use crate::limits;
use crate::maps::tiled::Map;

const USUAL_SIDE: u32 = 1024;
/// The tables of a scene, beside its options.
const SECTIONS: [&str; 3] = ["layer", "obstacle", "zone"];

/// Everything that is needed to place and to write a layout, read and checked.
#[derive(Debug)]
pub struct Scene {
    pub(crate) setup: Setup,
    /// One for each of the setup's layers.
    pub(crate) plans: Vec<Plan>,
    pub(crate) delivery: Delivery,
    pub(crate) map: Option<Map>,
    pub(crate) map_summary: Option<String>,
    /// The layout or dressed map whose placements are to be kept.
    pub(crate) keep: Option<PathBuf>,
    /// The inputs, which no output may replace.
    pub(crate) reads: Reads,
    pub(crate) warnings: Vec<String>,
    pub(crate) is_seed_random: bool,
}

impl Scene {
    /// The scene of a file's table, which may be empty, with flags in place of what it says.
    pub(crate) fn resolve(file: &Table, flags: &Table, reads: Reads) -> Result<Self> {
        let layers = layer_tables(file, flags)?;
        let top = file.overridden_by(flags);
        let delivery = Delivery::read(&top, &["beans.png", "beans.json"])?;
        let map = top.read("map", |value| {
            Map::read(&value.path()?, &reads).map_err(|error| value.blame(error))
        })?;
        let picture = picture(&top, Picture::default())?;
        let seed = top.read("seed", Value::text)?.unwrap_or("0");
        let is_seed_random = seed == "random";
        let mut setup = Setup {
            seed: if is_seed_random {
                (RandomState::new().hash_one(0) % 1_000_000_000).to_string()
            } else {
                composed(seed)
            },
            canvas: canvas(&top, &picture, map.as_ref(), &reads)?,
            picture,
            sprites: Vec::new(),
            layers: named_layers(&layers)?,
            obstacles: Vec::new(),
            zones: Vec::new(),
            areas: Vec::new(),
        };
        let map_summary = map
            .as_ref()
            .map(|map| map::add_areas(map, &mut setup))
            .transpose()?;
        regions::add_areas(&top, &mut setup, &reads)?;

        let others = other_images(&top, &layers);
        let skip = |path: &Path| others.contains(&paths::real(path));

        let (mut cast, mut regions) =
            (Cast::new(&skip, &reads), Regions::new(map.as_ref(), &reads));
        let (mut plans, mut warnings) = (Vec::new(), Vec::new());
        for (index, table) in layers.iter().enumerate() {
            let mut layer = layer::rules(table, index, &mut setup, &mut regions, &mut warnings)?;
            if map.is_some() {
                map::allow_standing(&mut layer, &setup);
            }
            let members = cast.enlist(table, &layer.name, &mut warnings)?;
            let plan = layer::plan(table, &layer, members, &setup, &reads, &mut warnings)?;
            setup.layers[index] = Layer {
                recipe: plan.recipe(),
                ..layer
            };
            plans.push(plan);
        }
        let asked: u64 = plans
            .iter()
            .map(|plan| {
                if let Amount::Count(count) = plan.amount {
                    count
                } else {
                    0
                }
            })
            .sum();
        if asked > limits::PLACEMENTS {
            return Err(crate::Error::limit(
                format!("the layers' total count of {asked}"),
                "50 million sprites",
            ));
        }
        setup.sprites = cast.sprites;
        if delivery.above.is_some() && map.is_none() {
            warnings.push("above does nothing without a map".into());
        }
        if setup.canvas.margin > 0.0 && setup.canvas.wrap.x && setup.canvas.wrap.y {
            warnings.push("margin does nothing where both axes wrap".into());
        }
        let keep = top.read("keep", |value| {
            paths::existing(&value.path()?).map_err(|error| value.blame(error))
        })?;
        Ok(Self {
            setup,
            plans,
            delivery,
            map,
            map_summary,
            keep,
            reads,
            warnings,
            is_seed_random,
        })
    }
}

/// The scene's masks, regions and background, which are not sprites even if they lie in a folder of those.
fn other_images(top: &Table, layers: &[Table]) -> Vec<PathBuf> {
    /// A value itself, or if it is a table, its values under `key`.
    fn within<'v>(value: &'v Value, key: &str) -> &'v [Value] {
        if let Data::Table(table) = &value.data {
            table.list(key)
        } else {
            value.list()
        }
    }
    let of_layers = layers
        .iter()
        .flat_map(|table| ["mask", "inside", "avoid", "ground", "near"].map(|key| table.list(key)));
    let of_areas = ["obstacle", "zone"]
        .into_iter()
        .flat_map(|kind| top.list(kind))
        .flat_map(|area| within(area, "image"));
    let named = (of_layers.flatten().flat_map(|value| within(value, "to")))
        .chain(of_areas.flat_map(|image| within(image, "file")))
        .chain(top.list("background"));
    named
        .filter_map(|value| value.path().ok())
        .map(|path| paths::real(&path))
        .collect()
}

/// Checks where the file's keys stand, and gives each layer's table with the flags applied.
fn layer_tables(file: &Table, flags: &Table) -> Result<Vec<Table>> {
    let names = |per_layer| {
        Setting::ALL
            .iter()
            .filter(move |s| s.is_per_layer() == per_layer)
            .map(|s| s.name)
    };
    let top_keys: Vec<_> = names(false).chain(SECTIONS).collect();
    let layer_keys: Vec<_> = names(true).chain(layer::OWN_KEYS).collect();
    if let Some(key) = file.key_among(&layer_keys) {
        return Err(key.error("this is an option of a layer; put it after a [[layer]] line"));
    }
    file.allow_only(&top_keys)?;
    let mut tables = Vec::new();
    for value in file.list("layer") {
        if let Some(key) = if let Data::Table(table) = &value.data {
            table.key_among(&top_keys)
        } else {
            None
        } {
            return Err(key.error(
                "this is an option of the whole scene; put it at the top, before any [[layer]]",
            ));
        }
        if tables.len() == limits::LAYERS {
            return Err(value.error(format!(
                "this is past the limit of {} layers",
                limits::LAYERS
            )));
        }
        let mut table = value.table(&layer_keys)?.clone();
        if flags.key_among(&layer::AMOUNTS).is_some() {
            layer::AMOUNTS.iter().for_each(|key| drop(table.take(key)));
        }
        tables.push(table.overridden_by(flags));
    }
    Ok(if tables.is_empty() {
        vec![flags.clone()]
    } else {
        tables
    })
}

/// A layer for each table, with nothing but its name, so that any layer can refer to any other.
fn named_layers(tables: &[Table]) -> Result<Vec<Layer>> {
    let mut layers: Vec<Layer> = Vec::new();
    for table in tables {
        let is_taken = |name: &str| layers.iter().any(|layer| layer.name == name);
        let name = table
            .read("name", Value::name)?
            .unwrap_or_else(|| unique("scatter", is_taken));
        if is_taken(&name) {
            return Err(table
                .need("name")?
                .error(format!("there is already a layer `{name}`")));
        }
        layers.push(Layer {
            name,
            ..Layer::default()
        });
    }
    Ok(layers)
}

fn canvas(top: &Table, picture: &Picture, map: Option<&Map>, reads: &Reads) -> Result<Canvas> {
    let backdrop = if let Background::Image(path) = &picture.background {
        Some(read_image(path, reads)?.dimensions())
    } else {
        None
    };
    let usual = map
        .map(Map::size)
        .or(backdrop)
        .unwrap_or((USUAL_SIDE, USUAL_SIDE));
    let side = |key, usual| {
        Ok(top
            .read(key, |value| value.whole(1.0..=limits::CANVAS_SIDE))?
            .map_or(usual, |side| side as u32))
    };
    let canvas = Canvas {
        width: side("width", usual.0)?,
        height: side("height", usual.1)?,
        margin: top
            .read("margin", |value| value.number(LENGTH))?
            .unwrap_or(0.0),
        wrap: top.read("wrap", axes)?.unwrap_or_default(),
    };
    if f64::from(canvas.width.max(canvas.height)) > limits::CANVAS_SIDE {
        return Err(crate::Error::limit(
            format!("a canvas of {} x {}", canvas.width, canvas.height),
            "1,000,000 a side",
        ));
    }
    if canvas.interior().area() <= 0.0 {
        let reason = format!(
            "{} leaves nothing of a canvas of {} x {}",
            canvas.margin, canvas.width, canvas.height
        );
        return Err(top.need("margin")?.error(reason));
    }
    Ok(canvas)
}

/// `x`, `y`, `both` or `none`; as a switch, both or none.
fn axes(value: &Value) -> Result<Axes> {
    value
        .switch()
        .map(|both| Axes { x: both, y: both })
        .or_else(|_| value.choice(&Axes::NAMED))
}

/// `name`, with the lowest number after it that makes it free if it is taken.
fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2u64..).map(|number| format!("{name}{number}"));
    std::iter::once(name.to_string())
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}
