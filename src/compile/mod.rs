//! From a spec and its assets to a checked scene. Placement never sees a path or a missing default.

mod areas;
mod batch;
mod canvas;
mod dressed;
mod engine;
mod fields;
mod grid;
mod growth;
mod lines;
mod lookup;
mod map;
mod mask;
mod names;
mod outputs;
mod page;
mod palette;
mod pivots;
mod placeholders;
mod plan;
mod regions;
mod revision;
mod routes;
mod rules;
mod shapes;
mod snap;
mod sprites;
mod tilesets;
mod variation;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

pub use batch::{maps, shares_a_project};
pub use canvas::picture;
pub use dressed::read_layout;
use fields::Fields;
pub use outputs::Outputs;
pub use palette::{Listing, Swatch, palette};
use placeholders::{MAP, filled};
use regions::Regions;
use revision::Reviser;
use sprites::SpriteTable;

use crate::assets::Shadow;
use crate::error::{Error, Result};
use crate::field::Field;
use crate::files::{Reads, composed};
use crate::layout::{Layer, Setup};
use crate::limits;
use crate::maps::{Address, Map, Request, Sources};
use crate::placement::{Amount, Plan, Revision};
use crate::spec::{LayerSpec, OutputSpec, SceneSpec, Seed, Spanned};

const DEFAULT_OUTPUTS: [&str; 2] = ["beans.png", "beans.json"];
const DEFAULT_OUTPUTS_OF_SEEDS: [&str; 2] = ["beans.png", "beans-{seed}.json"];
const DEFAULT_LAYER_NAME: &str = "scatter";
/// This many layers are likely to share their art, which is then read once.
const MANY_LAYERS: usize = 10;
/// A seed that is picked at random is below this, so that it is short enough to type again.
const RANDOM_SEEDS: u64 = 1_000_000_000;

/// Everything that is needed to place and to write a layout, read and checked.
#[derive(Debug)]
pub struct Scene {
    pub(crate) setup: Setup,
    /// One for each of the setup's layers.
    pub(crate) plans: Vec<Plan>,
    /// By the index of their sprite.
    pub(crate) shadows: BTreeMap<u16, Shadow>,
    /// Those that have a name.
    pub(crate) fields: BTreeMap<String, Field>,
    pub(crate) outputs: Outputs,
    pub(crate) map: Option<Map>,
    pub(crate) sources: Sources,
    pub(crate) map_summary: Option<String>,
    /// The layout or dressed map whose placements are to be kept.
    pub(crate) keep: Option<PathBuf>,
    pub(crate) revision: Revision,
    /// The inputs, which no output may replace.
    pub(crate) reads: Reads,
    pub(crate) warnings: Vec<String>,
    pub(crate) is_seed_random: bool,
    pub(crate) series: Option<Box<Series>>,
}

/// What a scene with a range of seeds needs to make the others.
#[derive(Debug)]
pub struct Series {
    pub seeds: RangeInclusive<u64>,
    pub spec: SceneSpec,
    /// The outputs that show all seeds together.
    pub sheets: Outputs,
}

// Programs may place inside `catch_unwind`. Assets are only read, so a panic leaves them whole.
impl UnwindSafe for Scene {}
impl RefUnwindSafe for Scene {}

impl Scene {
    /// What the outputs that are maps get.
    pub(crate) fn map_request(&self) -> Request<'_> {
        Request {
            map: self.map.as_ref(),
            sources: Some(&self.sources),
            keep: self.keep.as_deref(),
            is_placing: true,
            ..self.outputs.map_request()
        }
    }
}

pub fn compile(spec: &SceneSpec, reads: Reads) -> Result<Scene> {
    let first_seed = spec.canvas.seeds.value().map(|seeds| *seeds.start());
    let reads = if first_seed.is_some() || spec.layers.len() >= MANY_LAYERS {
        reads.remembering()
    } else {
        reads
    };
    compile_with_seed(spec, first_seed, reads)
}

/// `number` is one of the spec's `seeds`, if it has those.
pub fn compile_with_seed(spec: &SceneSpec, number: Option<u64>, reads: Reads) -> Result<Scene> {
    let default_outputs = match number {
        Some(_) => DEFAULT_OUTPUTS_OF_SEEDS,
        None => DEFAULT_OUTPUTS,
    };
    let mut outputs = Outputs::new(&spec.output, &default_outputs)?;
    let mut warnings = Vec::new();
    let map_file = batch::only_map(spec, &reads, &mut warnings)?;
    let map = map_file.map(|file| read_map(file, &reads));
    let map = map.transpose()?;
    let stem = map.as_ref().map(|map| batch::stem(map.path()));
    if let Some(stem) = &stem {
        for file in &mut outputs.files {
            *file = filled(file, MAP, stem)?;
        }
    }
    let canvas = canvas::canvas(&spec.canvas, &spec.picture, map.as_ref(), &reads)?;
    let default_picture = canvas::default_picture(&spec.canvas, &canvas);
    let picture = picture(
        &spec.picture,
        default_picture,
        &canvas,
        map.as_ref().map(Map::path),
        &reads,
    )?;
    let mut setup = Setup {
        seed: number.map_or_else(
            || seed(spec.canvas.seed.value(), stem.as_deref()),
            |seed| seed.to_string(),
        ),
        canvas,
        picture,
        sprites: Vec::new(),
        layers: named_layers(&spec.layers)?,
        obstacles: Vec::new(),
        zones: Vec::new(),
        areas: Vec::new(),
        routes: Vec::new(),
        confinements: BTreeMap::new(),
    };
    let series = series(spec, &mut outputs, &setup)?;
    let mut outputs = outputs.named_for(&setup)?;
    let mut sources = Sources::default();
    let map_summary = map
        .as_ref()
        .map(|map| map::add_areas(map, &mut setup, &mut sources));
    let map_summary = map_summary.transpose()?;
    areas::add(spec, &mut setup, &reads, &mut warnings)?;

    let keep = spec.canvas.keep.get();
    let keep = keep.map(|file| kept_file(file, map.as_ref())).transpose()?;
    let fields = Fields::new(&spec.fields, &setup, map.as_ref(), &reads)?;
    let mut regions = Regions::new(map.as_ref(), &mut sources, &reads, fields);
    let (plans, sprites) = add_layers(
        spec,
        &mut setup,
        map.as_ref(),
        keep.as_deref(),
        &mut regions,
        &reads,
        &mut warnings,
    )?;
    outputs.field = match spec.output.show_field.get() {
        Some(given) => Some(regions.fields.find(given, &setup)?),
        None if outputs.debug => variation::first_field(&plans),
        None => None,
    };
    warnings.append(&mut regions.fields.warnings);
    let mut reviser = Reviser {
        scene: spec,
        setup: &setup,
        plans: &plans,
        sprites: &sprites,
        regions: &mut regions,
        reads: &reads,
    };
    let revision = reviser.revision()?;
    warnings.append(&mut regions.warnings);
    let fields = regions.fields.named();
    sources.tiles = sprites.user_tiles();
    let shadows = sprites.into_shadows();
    // Regions that only a revision goes by are no rules.
    sources
        .areas
        .retain(|name, _| setup.area_named(name).is_some());
    check_total_count(&plans)?;
    setup.check_memory()?;
    warnings.extend(pivots::warnings(spec, &plans, &setup));
    let has_above = setup.layers.iter().any(|layer| layer.above.is_some());
    if (has_above || outputs.above.is_some()) && map.is_none() {
        warnings.push("above does nothing without a map".into());
    }
    if setup.canvas.margin > 0.0 && setup.canvas.wrap.x && setup.canvas.wrap.y {
        warnings.push("margin does nothing where both axes wrap".into());
    }
    warnings.extend(page::odd_side_warning(&setup));
    let sheets = series.iter().map(|series| &series.sheets);
    let shows_colourways = sheets
        .chain([&outputs])
        .any(|some| !some.colourways.is_empty());
    if !setup.picture.colourways.is_empty() && !shows_colourways {
        warnings.push("no output has {colourway} in its name, so no colourway is drawn".into());
    }
    let mut scene = Scene {
        setup,
        plans,
        shadows,
        fields,
        outputs,
        map,
        sources,
        map_summary,
        keep,
        revision,
        reads,
        warnings,
        is_seed_random: matches!(spec.canvas.seed.value(), Some(Seed::Random)),
        series,
    };
    let map_warnings = map::warnings(&scene.map_request(), &scene.setup);
    scene.warnings.extend(map_warnings);
    Ok(scene)
}

/// The field that a saved layout is to be drawn with. It has none by name.
pub fn shown_field(spec: &OutputSpec, setup: &Setup, reads: &Reads) -> Result<Option<Field>> {
    let mut fields = Fields::new(&[], setup, None, reads)?;
    let given = spec.show_field.get();
    given.map(|given| fields.find(given, setup)).transpose()
}

/// Takes the contact sheets out of `outputs`, if there is a range of seeds.
fn series(spec: &SceneSpec, outputs: &mut Outputs, setup: &Setup) -> Result<Option<Box<Series>>> {
    let Some(seeds) = spec.canvas.seeds.get() else {
        return Ok(None);
    };
    if spec.canvas.seed.is_given() {
        return Err(seeds.error("give only one of seed and seeds"));
    }
    if outputs.to_stdout {
        return Err(seeds.error("stdout holds one layout; name a file such as {seed}.json"));
    }
    Ok(Some(Box::new(Series {
        seeds: seeds.value.clone(),
        spec: spec.clone(),
        sheets: outputs.split_off_sheets().named_for(setup)?,
    })))
}

fn read_map(file: &Spanned<PathBuf>, reads: &Reads) -> Result<Map> {
    let path = batch::existing(&file.path(reads), reads);
    path.and_then(|path| Map::read(&path, reads))
        .map_err(|error| file.blame(error))
}

/// What is kept was an output, so it is on the disk wherever the art is.
fn kept_file(file: &Spanned<PathBuf>, map: Option<&Map>) -> Result<PathBuf> {
    let disk = Reads::default();
    let stem = map.map_or(MAP.into(), |map| batch::stem(map.path()));
    let path = filled(&file.path(&disk), MAP, &stem)?;
    let path = batch::existing(&path, &disk).map_err(|error| file.blame(error))?;
    let kept = Address::of(&path);
    let dressed = map.map(|map| Address::of(map.path()));
    // Of a project, the level is kept that is dressed.
    match dressed.filter(|dressed| dressed.level.is_some() && kept.has_extension_of_ldtk()) {
        Some(dressed) if kept.level.is_some_and(|_| kept.level != dressed.level) => {
            Err(file
                .error("the level that is kept is the one that `map` names; leave this one out"))
        }
        Some(dressed) => Ok(dressed.in_file(kept.file)),
        None => Ok(path),
    }
}

fn seed(given: Option<Seed>, map: Option<&str>) -> String {
    match given {
        None => "0".into(),
        Some(Seed::Text(text)) => composed(&text.replace(MAP, map.unwrap_or(MAP))),
        Some(Seed::Random) => (RandomState::new().hash_one(0) % RANDOM_SEEDS).to_string(),
    }
}

/// A layer for each spec, with nothing but its name, so that any layer can refer to any other.
fn named_layers(specs: &[LayerSpec]) -> Result<Vec<Layer>> {
    let mut layers: Vec<Layer> = Vec::new();
    let mut defaults = names::numbered(DEFAULT_LAYER_NAME);
    for spec in specs {
        let is_taken = |name: &str| layers.iter().any(|layer| layer.name == name);
        let name = match spec.name.get() {
            Some(name) if is_taken(&name.value) => {
                return Err(name.error(format!("there is already a layer `{}`", name.value)));
            }
            Some(name) => name.value.clone(),
            None => defaults.find(|name| !is_taken(name)).unwrap_or_default(),
        };
        layers.push(Layer {
            name,
            ..Layer::default()
        });
    }
    Ok(layers)
}

/// Gives the setup's layers their rules and sprites, and returns their plans and those sprites.
fn add_layers<'r>(
    scene: &SceneSpec,
    setup: &mut Setup,
    map: Option<&Map>,
    keep: Option<&Path>,
    regions: &mut Regions,
    reads: &'r Reads,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Plan>, SpriteTable<'r>)> {
    let mut sprites = SpriteTable::new(scene, reads);
    let mut plans = Vec::new();
    for (index, spec) in scene.layers.iter().enumerate() {
        let mut layer = rules::rules(spec, index, setup, regions, warnings)?;
        let alignment = lines::add_rules(spec, &mut layer, setup, regions)?;
        snap::fit(spec, &mut layer, setup, map)?;
        lines::warn(spec, &layer, setup, warnings);
        map::add_place(spec, &mut layer, setup)?;
        if map.is_some() {
            map::allow_standing(&mut layer, setup);
        }
        let sources = sprites.sources(spec, warnings)?;
        let trial = |growth| {
            let mut sprites = sprites.clone();
            let members = sprites.add_layer(&sources, spec, &layer.name, growth)?;
            let mut plan = plan::plan(spec, &layer, members, setup, reads, &mut Vec::new())?;
            plan.alignment = alignment.clone();
            growth::trial(setup, &plans, &layer, plan, sprites.sprites)
        };
        if spec.grow.is_on() && spec.border.is_given() {
            let is_redone = scene.revision.redo.values().any(|name| *name == layer.name)
                && !scene.revision.only.is_given();
            let kept = keep
                .filter(|_| !is_redone)
                .map(|path| growth::of_kept(path, &layer.name));
            let growth = kept.transpose()?.flatten();
            layer.border_growth = Some(growth.map_or_else(|| growth::estimate(trial), Ok)?);
        }
        let growth = layer.border_growth.unwrap_or(1.0);
        let members = sprites.add_layer(&sources, spec, &layer.name, Some(growth))?;
        engine::add_properties(spec, &mut layer)?;
        engine::add_instances(
            spec,
            &mut layer,
            (&members, &sprites.sprites),
            reads,
            warnings,
        )?;
        let mut plan = plan::plan(spec, &layer, members, setup, reads, warnings)?;
        plan.alignment = alignment;
        variation::add(&mut plan, spec, index, setup, &mut regions.fields, reads)?;
        variation::warn_of_nothing_to_deal(&plan, &layer, warnings);
        if regions.leave_no_place_for(&layer) {
            plan.amount = Amount::Count(0);
            regions.note_empty(&layer);
        }
        layer.recipe = plan.recipe();
        setup.layers[index] = layer;
        plans.push(plan);
    }
    routes::add(scene, setup, regions)?;
    warnings.append(&mut regions.warnings);
    setup.sprites.clone_from(&sprites.sprites);
    Ok((plans, sprites))
}

fn check_total_count(plans: &[Plan]) -> Result<()> {
    let mut total = 0;
    for plan in plans {
        if let Amount::Count(count) = plan.amount {
            total += count;
        }
    }
    if total > limits::PLACEMENTS {
        let what = format!("the layers' total count of {total}");
        return Err(Error::limit(what, "50 million sprites"));
    }
    Ok(())
}
