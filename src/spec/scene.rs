//! The options of a whole scene, and its builder.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::area::{Area, AreaSpec};
use super::choices::{Axes, Compression, Filter, Repeat};
use super::colourway::{Colourway, swap};
use super::declare::options;
use super::field::{Field, FieldSpec};
use super::kind::{
    Assignment, AxesKind, BackgroundKind, CanvasSide, Choice, ColourwayKind, DestinationKind, File,
    LENGTH, LengthKind, Name, Number, Pixels, Region, SeedKind, SeedsKind, SwapKind, Switch,
    TilesKind,
};
use super::layer::{Layer, LayerSpec};
use super::length::Length;
use super::origin::{Origin, Spanned};
use super::raw::Table;
use super::revision::{Erasure, Pin, PinSpec};
use super::route::{Route, RouteSpec};
use super::setting::Takes::{Many, NoFlag, Nothing, One, Optional};
use super::setting::{Group, Setting};
use super::slot::{Repeated, Single};
use super::values::{Background, Destination, Seed};
use crate::error::{Error, Result};
use crate::files::{Assets, Reads};
use crate::layout::Swap;
use crate::limits;

/// All that the user asked for. Each value is within its limits, but nothing has been read, and
/// names may refer to nothing.
#[derive(Clone, Debug, Default)]
pub struct SceneSpec {
    pub canvas: CanvasSpec,
    pub revision: RevisionSpec,
    pub picture: PictureSpec,
    pub output: OutputSpec,
    /// At least one.
    pub layers: Vec<LayerSpec>,
    pub obstacles: Vec<Spanned<AreaSpec>>,
    pub zones: Vec<Spanned<AreaSpec>>,
    pub routes: Vec<Spanned<RouteSpec>>,
    pub fields: Vec<Spanned<FieldSpec>>,
    pub pins: Vec<Spanned<PinSpec>>,
    pub erasures: Vec<Spanned<Erasure>>,
}

/// Describes a [`Scene`](crate::Scene), with a method for each key of a scene file.
///
/// Values are checked by [`SceneBuilder::build`], against the limits that they have in a file.
#[derive(Clone, Default)]
pub struct SceneBuilder {
    spec: SceneSpec,
    /// None for the disk.
    assets: Option<Arc<dyn Assets>>,
}

impl fmt::Debug for SceneBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut builder = f.debug_struct("SceneBuilder");
        builder.field("spec", &self.spec).finish_non_exhaustive()
    }
}

impl SceneBuilder {
    /// Sets both [`width`](Self::width) and [`height`](Self::height).
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Self {
        self.width(width).height(height)
    }

    /// Sets the width and the height on paper, which the picture then keeps at any
    /// [`dpi`](Self::dpi).
    #[must_use]
    pub fn paper_size(mut self, width: Length, height: Length) -> Self {
        self.spec.canvas.width.set(width, Origin::flag("width"));
        self.spec.canvas.height.set(height, Origin::flag("height"));
        self
    }

    /// Adds a layer, which is placed after those before it. With none, the scene has one of beans.
    #[must_use]
    pub fn layer(mut self, layer: Layer) -> Self {
        self.spec.layers.push(layer.spec);
        self
    }

    /// Adds an area that sprites keep out of.
    #[must_use]
    pub fn obstacle(mut self, area: Area) -> Self {
        let origin = area.origin("obstacle");
        self.spec.obstacles.push(Spanned::new(area.spec, origin));
        self
    }

    /// Adds an area that tags the sprites that touch it, and that layers can name as a region.
    #[must_use]
    pub fn zone(mut self, area: Area) -> Self {
        let origin = area.origin("zone");
        self.spec.zones.push(Spanned::new(area.spec, origin));
        self
    }

    /// Adds a field, which layers and other fields can name.
    #[must_use]
    pub fn field(mut self, field: Field) -> Self {
        let origin = field.origin("field");
        self.spec.fields.push(Spanned::new(field.spec, origin));
        self
    }

    /// Adds a way that no sprite may close.
    #[must_use]
    pub fn route(mut self, route: Route) -> Self {
        let origin = route.origin("route");
        self.spec.routes.push(Spanned::new(route.spec, origin));
        self
    }

    /// Adds a sprite by hand, once all layers are placed.
    #[must_use]
    pub fn pin(mut self, pin: Pin) -> Self {
        let origin = self.origin("pin");
        self.spec.pins.push(Spanned::new(pin.spec, origin));
        self
    }

    /// Takes sprites out, once all layers are placed.
    #[must_use]
    pub fn erase(mut self, erasure: Erasure) -> Self {
        let origin = self.origin("erase");
        self.spec.erasures.push(Spanned::new(erasure, origin));
        self
    }

    /// Takes sprites, masks, regions, the background and the map from here, in place of the disk.
    /// See [`MemoryAssets`](crate::MemoryAssets). Outputs and `keep` stay on the disk.
    #[must_use]
    pub fn assets(mut self, assets: Arc<dyn Assets>) -> Self {
        self.assets = Some(assets);
        self
    }

    fn origin(&self, key: &str) -> Origin {
        Origin::flag(key)
    }

    /// The spec with all its values checked, and the way to the files that it names.
    pub(crate) fn finish(self) -> Result<(SceneSpec, Reads)> {
        let Self { mut spec, assets } = self;
        if spec.layers.len() > limits::LAYERS {
            return Err(Error::limit("the number of layers", limits::LAYERS));
        }
        if spec.layers.is_empty() {
            spec.layers.push(LayerSpec::default());
        }
        for obstacle in &spec.obstacles {
            if let Some(expect) = obstacle.value.expect.origin() {
                return Err(expect.error("only a zone has expectations"));
            }
        }
        let layers = spec.layers.into_iter().map(LayerSpec::checked);
        let spec = SceneSpec {
            canvas: spec.canvas.checked()?,
            picture: spec.picture.checked()?,
            output: spec.output.checked()?,
            layers: layers.collect::<Result<_>>()?,
            obstacles: all_checked(spec.obstacles, AreaSpec::checked)?,
            zones: all_checked(spec.zones, AreaSpec::checked)?,
            routes: all_checked(spec.routes, RouteSpec::checked)?,
            fields: all_checked(spec.fields, FieldSpec::checked)?,
            revision: spec.revision.checked()?,
            pins: all_checked(spec.pins, PinSpec::checked)?,
            erasures: all_checked(spec.erasures, Erasure::checked)?,
        };
        Ok((spec, assets.map(Reads::over).unwrap_or_default()))
    }
}

fn all_checked<T>(tables: Vec<Spanned<T>>, check: fn(T) -> Result<T>) -> Result<Vec<Spanned<T>>> {
    tables
        .into_iter()
        .map(|table| Ok(Spanned::new(check(table.value)?, table.origin)))
        .collect()
}

options! {
    /// The surface, and what is on it already.
    pub struct CanvasSpec in SceneBuilder(spec.canvas);

    Canvas {
        /// Width in pixels, or on paper, as in 12in or 30cm
        width: Single<Length> = CanvasSide,
            key "width", flag One("N"), default "1024, or that of the map or background image",
            fn(pixels: u32) => f64::from(pixels).into();

        /// Height, likewise
        height: Single<Length> = CanvasSide,
            key "height", flag One("N"), default "1024, or that of the map or background image",
            fn(pixels: u32) => f64::from(pixels).into();

        /// Any text; `random` picks one and prints it
        seed: Single<Seed> = SeedKind,
            key "seed", flag One("TEXT"), default "0",
            fn(seed: impl ToString) => Seed::new(&seed.to_string());

        /// One run for each of these whole numbers: outputs with `{seed}` in their names are
        /// written for each, and another picture is a contact sheet
        seeds: Single<RangeInclusive<u64>> = SeedsKind,
            key "seeds", flag One("A..B"),
            fn(seeds: RangeInclusive<u64>);

        /// Empty border
        margin: Single<f64> = LENGTH,
            key "margin", flag One("N"), default "0",
            fn(pixels: impl Into<f64>);

        /// Make a seamless tile: sprites cross the edge and collide across it
        wrap: Single<Axes> = AxesKind,
            key "wrap", flag Optional("x|y|both"),
            fn(axes: Axes);

        /// How the tiles of a seamless pattern are laid; implies `wrap`
        repeat: Single<Repeat> = Choice(Repeat::NAMED),
            key "repeat", flag One("straight|half-drop|brick"),
            fn(repeat: Repeat);

        /// A Tiled map, or `world.ldtk#LEVEL`, that gives the canvas, obstacles and zones; with `{map}`
        /// in the name of every output, a pattern of maps makes one run for each
        map: Repeated<PathBuf> = File,
            key "map", flag Many("FILE"),
            fn(file: impl AsRef<Path>) => file.as_ref().into();

        /// Keep what is still valid of an earlier layout or dressed map; place only what is missing
        keep: Single<PathBuf> = File,
            key "keep", flag One("FILE"),
            fn(file: impl AsRef<Path>) => file.as_ref().into();
    }
}

const SWAP: Assignment<Region> = Assignment {
    key: "swap",
    example: "daisy=poppy",
    value: Region,
};
const RESIZE: Assignment<Number> = Assignment {
    key: "resize",
    example: "peony=1.2",
    value: Number(limits::RESIZING),
};

options! {
    /// What becomes of the layout that is kept.
    pub struct RevisionSpec in SceneBuilder(spec.revision);

    Revising {
        /// Place this layer anew, around all that is kept and its own pinned sprites
        redo: Repeated<String> = Name,
            key "redo", flag Many("LAYER"),
            fn(layer: impl Into<String>);

        /// Add and redo sprites only here; `freed` is what the kept layout's regions forbade and
        /// today's allow
        only: Repeated<String> = Region,
            key "only", flag Many("REGION"),
            fn(region: impl Into<String>);

        /// What was deleted or dropped stays gone, in later runs too
        no_refill: Single<bool> = Switch,
            key "no-refill", flag Nothing,
            fn(on: bool);

        /// Nudge a sprite that breaks a rule, and its neighbours, before any is dropped
        settle: Single<bool> = Switch,
            key "settle", flag Nothing,
            fn(on: bool);

        /// Give kept sprites another sprite's art, or an image's, in the same place, turn and size
        swap: Repeated<(String, String)> = SWAP,
            key "swap", flag Many("OLD=NEW"),
            fn(old: impl Into<String>, new: impl Into<String>) => (old.into(), new.into());

        /// Make kept sprites of this name or layer F times as large as they were placed
        resize: Repeated<(String, f64)> = RESIZE,
            key "resize", flag Many("NAME=F"),
            fn(name: impl Into<String>, factor: impl Into<f64>) => (name.into(), factor.into());

        /// Hold pinned sprites to no rule but that they overlap no other
        trust_pins: Single<bool> = Switch,
            key "trust-pins", flag Nothing,
            fn(on: bool);
    }
}

options! {
    /// How the layout is drawn. The layout stores all of this but the tiles.
    pub struct PictureSpec in SceneBuilder(spec.picture);

    Picture {
        /// What lies behind the sprites; `map` draws the map's layers under and over them
        background: Single<Background> = BackgroundKind,
            key "background", flag One("COLOUR|IMAGE|map"), default "transparent",
            fn(background: Background);

        /// Draw the same layout at another resolution
        zoom: Single<f64> = Number(0.0001..=1000.0),
            key "zoom", flag One("F"), default "1",
            fn(factor: impl Into<f64>);

        /// How turned and scaled art is sampled; `nearest` suits pixel art
        filter: Single<Filter> = Choice(Filter::NAMED),
            key "filter", flag One("smooth|nearest"), default "smooth",
            fn(filter: Filter);

        /// Pixels to an inch: the resolution of a picture that has a size on paper, and else what
        /// gives it one
        dpi: Single<f64> = Number(1.0..=100_000.0),
            key "dpi", flag One("N"), default "300 with a size on paper",
            fn(pixels_per_inch: impl Into<f64>);

        /// Draw the same layout this wide on paper, as in 8in
        print_width: Single<f64> = Pixels(1.0..=limits::CANVAS_SIDE),
            key "print-width", flag One("N"),
            fn(length: impl Into<f64>);

        /// Let the picture go on this far past the trim
        bleed: Single<Length> = LengthKind(LENGTH),
            key "bleed", flag One("N"), default "0",
            fn(length: impl Into<Length>);

        /// Show this many tiles of the repeat, across and down
        tiles: Single<(u32, u32)> = TilesKind,
            key "tiles", flag One("CxR"), default "1x1",
            fn(columns: u32, rows: u32);

        /// Draw one colour of the art in another; its shades and edges follow
        recolour: Repeated<Swap> = SwapKind,
            key "recolour", flag Many("OLD=NEW"),
            fn(old: [u8; 3], new: [u8; 3]) => swap(old, new);

        /// A `name`, a `background` and a `recolour` table; an output with `{colourway}` in its
        /// name is written for each
        colourway: Repeated<Colourway> = ColourwayKind,
            key "colourway", flag NoFlag,
            fn(colourway: Colourway);
    }
}

options! {
    /// What is written, and how. The layout stores none of this.
    pub struct OutputSpec in SceneBuilder(spec.output);

    Picture {
        /// Draw colliders, pivots, hash cells, areas and the first field in use on top
        debug: Single<bool> = Switch,
            key "debug", flag Nothing,
            fn(on: bool);

        /// Shade the picture by this field, with or without `debug`
        show_field: Single<String> = Region,
            key "show-field", flag One("FIELD"),
            fn(field: impl Into<String>);
    }

    Output {
        /// png, jpg, webp, tif, json, csv, svg, pdf, tmx, tmj, ldtk or tscn by extension; `-` is the layout on stdout
        output: Repeated<Destination> = DestinationKind,
            key "output", flag Many("FILE"),
            fn(file: impl AsRef<Path>) => Destination::new(file.as_ref());

        /// How hard pictures are compressed
        compression: Single<Compression> = Choice(Compression::NAMED),
            key "compression", flag One("fast|small"), default "fast",
            fn(compression: Compression);

        /// In SVG and PDF, outline each sprite's border for a cutter, as `CutContour`
        cut_lines: Single<bool> = Switch,
            key "cut-lines", flag Nothing,
            fn(on: bool);

        /// In a Godot scene, give each sprite a static body with its collider
        bodies: Single<bool> = Switch,
            key "bodies", flag Nothing,
            fn(on: bool);

        /// In a Godot scene, draw all copies of a sprite as one `MultiMeshInstance2D`, with no y-sorting
        multimesh: Single<bool> = Switch,
            key "multimesh", flag Nothing,
            fn(on: bool);

        /// In a dressed map, the layer that ours go above
        above: Single<String> = Name,
            key "above", flag One("LAYER"), default "the top one",
            fn(layer: impl Into<String>);

        /// Replace an output even if it was edited by hand
        force: Single<bool> = Switch,
            key "force", flag Nothing,
            fn(on: bool);

        /// Write a layout that fell short; the exit code is still 1
        partial: Single<bool> = Switch,
            key "partial", flag Nothing,
            fn(on: bool);

        /// Write nothing; exit 1 if the files on disk differ from what would be written
        verify_outputs: Single<bool> = Switch,
            key "verify-outputs", flag Nothing,
            fn(on: bool);
    }
}
