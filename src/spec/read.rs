//! From flags and a scene file to the spec.

use super::area::AreaSpec;
use super::field::FieldSpec;
use super::flags::Options;
use super::kind::{Kind, Switch};
use super::layer::{AMOUNT_KEYS, LayerSpec};
use super::origin::Spanned;
use super::raw::{Table, Value};
use super::revision::{Erasure, ErasureSpec, PinSpec};
use super::route::RouteSpec;
use super::scene::{CanvasSpec, OutputSpec, PictureSpec, RevisionSpec, SceneSpec};
use super::setting::Setting;
use crate::error::Result;
use crate::files::{Reads, Text};
use crate::limits;

/// The tables of a scene, beside its options.
pub(super) const SECTIONS: [&str; 7] = [
    "layer", "obstacle", "zone", "field", "route", "pin", "erase",
];

impl SceneSpec {
    /// A scene of one layer.
    pub fn from_options(options: &Options) -> Result<Self> {
        Self::parse(Table::empty(), &options.to_table()?)
    }

    /// The scene in a TOML file, with `options` in place of what it says.
    pub fn from_toml(text: Text, options: &Options, reads: &Reads) -> Result<Self> {
        Self::parse(super::include::parse(text, reads)?, &options.to_table()?)
    }

    /// Flags are merged in before parsing, so a value that one replaces need not be valid.
    fn parse(mut file: Table, flags: &Table) -> Result<Self> {
        let layers = layer_tables(&file, flags)?;
        // Either flag replaces the scene's own way of giving seeds.
        if flags.key_among(&["seed", "seeds"]).is_some() {
            file.remove("seed");
            file.remove("seeds");
        }
        let top = file.overridden_by(flags);
        Ok(Self {
            output: OutputSpec::parse(&top)?,
            picture: PictureSpec::parse(&top)?,
            canvas: CanvasSpec::parse(&top)?,
            obstacles: areas(top.list("obstacle"), &names(Setting::of_obstacle()))?,
            zones: areas(top.list("zone"), &names(Setting::of_zone()))?,
            fields: top.list("field").iter().map(field).collect::<Result<_>>()?,
            routes: routes(top.list("route"))?,
            revision: RevisionSpec::parse(&top)?,
            pins: top.list("pin").iter().map(pin).collect::<Result<_>>()?,
            erasures: top
                .list("erase")
                .iter()
                .map(erasure)
                .collect::<Result<_>>()?,
            layers: layers.into_iter().map(layer).collect::<Result<_>>()?,
        })
    }
}

impl PictureSpec {
    /// The picture options among `options`.
    pub fn from_options(options: &Options) -> Result<Self> {
        Self::parse(&options.to_table()?)
    }
}

impl OutputSpec {
    /// The output options among `options`.
    pub fn from_options(options: &Options) -> Result<Self> {
        Self::parse(&options.to_table()?)
    }
}

fn names(settings: impl Iterator<Item = &'static Setting>) -> Vec<&'static str> {
    settings.map(|setting| setting.name).collect()
}

fn without(keys: &[&'static str], others: &[&str]) -> Vec<&'static str> {
    let keys = keys.iter().copied();
    keys.filter(|key| !others.contains(key)).collect()
}

/// Checks where the file's keys stand, and gives each layer's table with the flags applied.
fn layer_tables(file: &Table, flags: &Table) -> Result<Vec<Table>> {
    let layer_keys = names(Setting::of_layer());
    let mut top_keys = names(Setting::of_scene());
    top_keys.extend(SECTIONS);
    top_keys.push(super::include::KEY);
    if let Some(key) = file.key_among(&without(&layer_keys, &top_keys)) {
        return Err(key.error("this is an option of a layer; put it after a [[layer]] line"));
    }
    file.allow_only(&top_keys)?;

    // Where the scene and a layer have a key of one name, its flag is the scene's.
    let mut flags = flags.clone();
    for key in &top_keys {
        flags.remove(key);
    }
    let top_keys = without(&top_keys, &layer_keys);
    let gives_amount = gives_amount(&flags);
    let mut tables = Vec::new();
    for layer in file.list("layer") {
        if let Some(key) = layer.as_table().and_then(|own| own.key_among(&top_keys)) {
            return Err(key.error(
                "this is an option of the whole scene; put it at the top, before any [[layer]]",
            ));
        }
        if tables.len() == limits::LAYERS {
            let reason = format!("this is past the limit of {} layers", limits::LAYERS);
            return Err(layer.error(reason));
        }
        let mut table = layer.table(&layer_keys)?.clone();
        // A flag that says how many replaces the layer's own way of saying so.
        if gives_amount || has_whole_grid(&flags) {
            for key in AMOUNT_KEYS {
                table.remove(key);
            }
            if has_whole_grid(&table) {
                table.remove("rows");
                table.remove("columns");
            }
        }
        tables.push(table.overridden_by(&flags));
    }
    if tables.is_empty() {
        tables.push(flags);
    }
    Ok(tables)
}

/// Whether the flags say how many to place. Switching `fill` off does not.
fn gives_amount(flags: &Table) -> bool {
    AMOUNT_KEYS.into_iter().any(|key| match flags.get(key) {
        Some(fill) if key == "fill" => !matches!(Switch.parse(fill), Ok(false)),
        given => given.is_some(),
    })
}

/// Whether it has both rows and columns, which then say how many to place.
fn has_whole_grid(table: &Table) -> bool {
    table.get("rows").is_some() && table.get("columns").is_some()
}

fn layer(mut table: Table) -> Result<LayerSpec> {
    // Without a mask, `invert-mask` gets a warning whatever its value, and the scene still opens.
    if table.get("mask").is_none()
        && let Some(unused) = table.remove("invert-mask")
    {
        let mut spec = LayerSpec::parse(&table)?;
        spec.invert_mask.set(false, unused.origin);
        return Ok(spec);
    }
    LayerSpec::parse(&table)
}

fn field(table: &Value) -> Result<Spanned<FieldSpec>> {
    let field = FieldSpec::parse(table.table(&names(Setting::of_field()))?)?;
    Ok(Spanned::new(field, table.origin.clone()))
}

fn areas(tables: &[Value], keys: &[&str]) -> Result<Vec<Spanned<AreaSpec>>> {
    let mut areas = Vec::new();
    for table in tables {
        let area = AreaSpec::parse(table.table(keys)?)?;
        areas.push(Spanned::new(area, table.origin.clone()));
    }
    Ok(areas)
}

fn routes(tables: &[Value]) -> Result<Vec<Spanned<RouteSpec>>> {
    let keys = names(Setting::of_route());
    let mut routes = Vec::new();
    for table in tables {
        let route = RouteSpec::parse(table.table(&keys)?)?;
        routes.push(Spanned::new(route, table.origin.clone()));
    }
    Ok(routes)
}

fn pin(table: &Value) -> Result<Spanned<PinSpec>> {
    let pin = PinSpec::parse(table.table(&names(Setting::of_pin()))?)?;
    Ok(Spanned::new(pin, table.origin.clone()))
}

fn erasure(table: &Value) -> Result<Spanned<Erasure>> {
    let keys = table.table(&names(Setting::of_erasure()))?;
    let erasure = Erasure {
        spec: ErasureSpec::parse(keys)?,
        shapes: AreaSpec::parse(keys)?,
    };
    Ok(Spanned::new(erasure, table.origin.clone()))
}
