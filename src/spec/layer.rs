//! The options of a layer.

use std::path::{Path, PathBuf};

use super::choices::{Axes, Lattice, Order, Side, Stack, Strategy, Surface};
use super::declare::options;
use super::kind::{
    AxesKind, BorderKind, CellKind, Choice, FEATURE_SIZE, FRACTION, File, GapToKind, INSTANCE,
    Instance, IntervalKind, LENGTH, LayerSeed, Name, NearKind, Number, PROPERTY, PivotKind, Pixels,
    Property, Region, SPRITE_COUNT, SnapKind, SpritesKind, Switch, TintKind, TuckKind, Whole,
};
use super::origin::{Origin, Spanned};
use super::raw::Table;
use super::setting::Takes::{Many, NoFlag, Nothing, One};
use super::setting::{Group, Setting};
use super::slot::{Repeated, Single};
use super::values::{Border, GapTo, Interval, Near, Snap, Sprites, Tuck};
use crate::assets::Pivot;
use crate::colour::Tint;
use crate::error::Result;
use crate::geometry::ColliderKind;
use crate::limits;

/// One layer of a [`SceneBuilder`](crate::SceneBuilder), with a method for each key of a
/// `[[layer]]`.
///
/// `sprites`, `tint`, `inside`, `avoid`, `surface`, `clear_of`, `ignore`, `gap_to`, `properties` and
/// `instance` add a value with each call. The others replace theirs. A misspelt option does not compile:
///
/// ```compile_fail,E0599
/// beans::Layer::new("trees").cuont(120);
/// ```
#[derive(Clone, Debug)]
pub struct Layer {
    pub(super) spec: LayerSpec,
}

impl Layer {
    /// A layer of beans with every default. Other layers refer to it by `name`.
    pub fn new(name: impl Into<String>) -> Self {
        let spec = LayerSpec::default();
        Self { spec }.name(name)
    }

    /// In place of a count: this many, or a range, [`near`](Self::near) each sprite of an earlier
    /// layer. They form groups, which are placed whole or not at all.
    #[must_use]
    pub fn near_each(
        mut self,
        parents: impl Into<String>,
        within: impl Into<f64>,
        each: impl Into<Interval>,
    ) -> Self {
        let origin = self.origin("near");
        let near = Near {
            to: Spanned::new(parents.into(), origin.clone()),
            within: within.into(),
            each: Some(Spanned::new(each.into(), origin.clone())),
        };
        self.spec.near.set(near, origin);
        self
    }

    fn origin(&self, key: &str) -> Origin {
        match self.spec.name.get() {
            Some(name) => Origin::builder(key, &name.value),
            None => Origin::flag(key),
        }
    }
}

/// The ways to say how many, of which a layer has one.
pub(super) const AMOUNT_KEYS: [&str; 5] = ["count", "coverage", "fill", "each", "spacing"];

const GRID_SIDE: Whole<u64> = Whole(1..=limits::CANVAS_SIDE as u64);

options! {
    /// One `[[layer]]`, with the flags applied.
    pub struct LayerSpec in Layer(spec);

    Layer {
        /// How sprites are spread
        strategy: Single<Strategy> = Choice(Strategy::NAMED),
            key "strategy", flag One("random|grid|clustered|poisson|packed"), default "random",
            fn(strategy: Strategy);

        /// How many to place
        count: Single<u64> = SPRITE_COUNT,
            key "count", flag One("N"), default "aim at coverage 0.25, and pass with one or more",
            fn(count: u64);

        /// Place enough for colliders to cover this share of the free area, such as 0.3 or 30%
        coverage: Single<f64> = FRACTION,
            key "coverage", flag One("F"),
            fn(fraction: impl Into<f64>);

        /// Place as many as fit
        fill: Single<bool> = Switch,
            key "fill", flag Nothing,
            fn(on: bool);

        /// Place this many of every sprite, times its weight
        each: Single<u64> = SPRITE_COUNT,
            key "each", flag One("N"),
            fn(count: u64);

        /// With `packed` and a count: scale all sprites by the largest factor at which they fit
        grow: Single<bool> = Switch,
            key "grow", flag Nothing,
            fn(on: bool);

        /// Multiplies the work that `packed` does; more never gives a worse result
        effort: Single<f64> = Number(0.0..=10_000.0),
            key "effort", flag One("F"), default "1",
            fn(factor: impl Into<f64>);

        /// The share of the count that must be placed for exit 0
        min_ratio: Single<f64> = FRACTION,
            key "min-ratio", flag One("F"), default "0.9",
            fn(fraction: impl Into<f64>);

        /// The layer holds exactly its count, pins included, or the run and `check` fail
        exact: Single<bool> = Switch,
            key "exact", flag Nothing,
            fn(on: bool);

        /// Least distance to other colliders and to obstacles
        gap: Single<f64> = LENGTH,
            key "gap", flag One("N"), default "0",
            fn(pixels: impl Into<f64>);

        /// Least distance between copies of one image
        same_gap: Single<f64> = LENGTH,
            key "same-gap", flag One("N"),
            fn(pixels: impl Into<f64>);

        /// Positions are multiples of N, or with `cell` the centres of the map's cells; 0 is free
        snap: Single<Snap> = SnapKind,
            key "snap", flag One("N|cell"), default "1; beans and `packed`: 0",
            fn(n: impl Into<Snap>);

        /// The pattern of a grid: `hex` and `brick` shift every second row, `half-drop` every
        /// second column
        lattice: Single<Lattice> = Choice(Lattice::NAMED),
            key "lattice", flag One("square|hex|brick|half-drop"), default "square",
            fn(lattice: Lattice);

        /// How many rows a grid has; with `columns`, in place of a count
        rows: Single<u64> = GRID_SIDE,
            key "rows", flag One("N"), default "by the count",
            fn(count: u64);

        /// How many columns a grid has
        columns: Single<u64> = GRID_SIDE,
            key "columns", flag One("N"), default "by the count",
            fn(count: u64);

        /// `alternate` deals a grid's sprites in their order, each row starting one later
        order: Single<Order> = Choice(Order::NAMED),
            key "order", flag One("random|alternate"), default "random",
            fn(order: Order);

        /// How far a grid's sprites stray, from 0 to 1 of the room between them
        jitter: Single<f64> = FRACTION,
            key "jitter", flag One("F"), default "0",
            fn(fraction: impl Into<f64>);

        /// How many clusters
        clusters: Single<u64> = Whole(1..=1_000_000),
            key "clusters", flag One("N"), default "by the count",
            fn(count: u64);

        /// No sprite is farther than this from a cluster's centre
        cluster_radius: Single<f64> = Pixels(0.01..=limits::LENGTH),
            key "cluster-radius", flag One("N"), default "clusters widen as needed",
            fn(pixels: impl Into<f64>);
    }

    Sprites {
        /// Images, folders, patterns and sprite sheets; `oak.png:3` weights, `sheet.json#tree*`
        /// picks
        sprites: Repeated<Sprites> = SpritesKind,
            key "sprites", flag Many("INPUT"), default "beans",
            fn(input: impl Into<Sprites>);

        /// Cut plain images into cells of this size
        cell: Single<(u32, u32)> = CellKind,
            key "cell", flag One("WxH"),
            fn(width: u32, height: u32);

        /// Pixels between those cells
        cell_spacing: Single<u32> = Whole(0..=limits::PICTURE_SIDE as u32),
            key "cell-spacing", flag One("N"), default "0",
            fn(pixels: u32);

        /// Pixels between an image's edge and its first cell
        cell_margin: Single<u32> = Whole(0..=limits::PICTURE_SIDE as u32),
            key "cell-margin", flag One("N"), default "0",
            fn(pixels: u32);

        /// Make the paper around scanned art transparent; it need only be roughly this colour
        key: Single<Tint> = TintKind,
            key "key", flag One("COLOUR"),
            fn(rgb: [u8; 3]) => Tint(rgb);

        /// Make a sprite of each island of an image or an SVG
        split: Single<bool> = Switch,
            key "split", flag Nothing,
            fn(on: bool);

        /// A smooth edge this wide around each sprite, as on a sticker; white unless a colour follows
        border: Single<Border> = BorderKind,
            key "border", flag One("N[:COLOUR]"),
            fn(pixels: impl Into<f64>, rgb: [u8; 3]) => Border { width: pixels.into(), colour: Tint(rgb) };

        /// A bean's diameter, or the longer side of an image's solid pixels
        size: Single<f64> = Pixels(0.01..=limits::CANVAS_SIDE),
            key "size", flag One("N"), default "20; images keep their own",
            fn(pixels: impl Into<f64>);

        /// A fixed scale, or a range
        scale: Single<Interval> = IntervalKind(Number(0.001..=1000.0)),
            key "scale", flag One("A[..B]"), default "1",
            fn(factor: impl Into<Interval>);

        /// Scale only by multiples of this, as pixel art needs
        scale_step: Single<f64> = Number(0.001..=1000.0),
            key "scale-step", flag One("F"),
            fn(factor: impl Into<f64>);

        /// A fixed turn in degrees clockwise, or a range
        rotate: Single<Interval> = IntervalKind(Number(-3600.0..=3600.0)),
            key "rotate", flag One("A[..B]"), default "0; beans: 0..360",
            fn(degrees: impl Into<Interval>);

        /// Turn only by multiples of this; alone, through the whole circle
        rotate_step: Single<f64> = Number(0.0..=360.0),
            key "rotate-step", flag One("N"),
            fn(degrees: impl Into<f64>);

        /// Turn up to this many degrees either way, after `rotate-step` and `align`
        wobble: Single<f64> = Number(0.0..=180.0),
            key "wobble", flag One("DEG"), default "0",
            fn(degrees: impl Into<f64>);

        /// Mirror half of the sprites, along each axis that is named
        flip: Single<Axes> = AxesKind,
            key "flip", flag One("x|y|both"),
            fn(axes: Axes);

        /// Multiply each sprite by one of these colours
        tint: Repeated<Tint> = TintKind,
            key "tint", flag Many("COLOUR"),
            fn(rgb: [u8; 3]) => Tint(rgb);

        /// The shape fitted around the solid pixels
        collider: Single<ColliderKind> = Choice(&ColliderKind::NAMED),
            key "collider", flag One("circle|box|capsule|hull|outline"),
            default "outline; beans: circle",
            fn(kind: ColliderKind);

        /// A pixel with at least this alpha, 1 to 255, is solid
        alpha_threshold: Single<u8> = Whole(1..=255),
            key "alpha-threshold", flag One("N"), default "half the highest",
            fn(alpha: u8);

        /// Collide with only this lowest share of the solid pixels, such as a trunk
        footprint: Single<f64> = Number(0.001..=1.0),
            key "footprint", flag One("F"),
            fn(fraction: impl Into<f64>);

        /// The point that a position refers to; X,Y are shares
        pivot: Single<Pivot> = PivotKind,
            key "pivot", flag One("center|bottom|collider|X,Y"),
            default "the sheet's, else the footprint's centre, else the image's",
            fn(pivot: Pivot);
    }

    Where {
        /// Painted density, stretched over the canvas; `IMAGE#alpha` names a channel
        mask: Single<PathBuf> = File,
            key "mask", flag One("IMAGE"),
            fn(image: impl AsRef<Path>) => image.as_ref().into();

        /// Make the mask's dark parts the dense ones
        invert_mask: Single<bool> = Switch,
            key "invert-mask", flag Nothing,
            fn(on: bool);

        /// As `mask`, from a field: its name, an image, `noise:400`, `distance:pond:200`,
        /// `linear:90` or `radial`, or one of those after `invert:`
        density: Single<String> = Region,
            key "density", flag One("FIELD"),
            fn(field: impl Into<String>);

        /// Keep whole colliders inside these zones, obstacles, map layers or images
        inside: Repeated<String> = Region,
            key "inside", flag Many("REGION"),
            fn(region: impl Into<String>);

        /// Keep colliders out of these
        avoid: Repeated<String> = Region,
            key "avoid", flag Many("REGION"),
            fn(region: impl Into<String>);

        /// Side view: stand on the upper surfaces of this region
        ground: Single<String> = Region,
            key "ground", flag One("REGION"),
            fn(region: impl Into<String>);

        /// The steepest ground to stand on
        max_slope: Single<f64> = Number(0.0..=90.0),
            key "max-slope", flag One("DEG"), default "45",
            fn(degrees: impl Into<f64>);
    }

    Variation {
        /// The field picks the scale from its range: the least at 0, the greatest at 1
        scale_by: Single<String> = Region,
            key "scale-by", flag One("FIELD"),
            fn(field: impl Into<String>);

        /// The tints become a gradient, in their order, along which the field picks
        tint_by: Single<String> = Region,
            key "tint-by", flag One("FIELD"),
            fn(field: impl Into<String>);

        /// Take each tint from under the pivot in this image, stretched over the canvas
        tint_from: Single<PathBuf> = File,
            key "tint-from", flag One("IMAGE"),
            fn(image: impl AsRef<Path>) => image.as_ref().into();

        /// Each sprite gathers in stands about this far across; with one sprite, each tint does
        patches: Single<f64> = FEATURE_SIZE,
            key "patches", flag One("N"),
            fn(pixels: impl Into<f64>);

        /// Deal sprites, tints and turns so that neighbours differ
        mix: Single<bool> = Switch,
            key "mix", flag Nothing,
            fn(on: bool);
    }

    Lines {
        /// Put pivots on the centre line of a path or polyline, or the outline of another region
        along: Single<String> = Region,
            key "along", flag One("REGION"),
            fn(region: impl Into<String>);

        /// How far from that line: a fixed distance, or a range
        offset: Single<Interval> = IntervalKind(LENGTH),
            key "offset", flag One("A[..B]"), default "0",
            fn(pixels: impl Into<Interval>);

        /// Left or right as one walks a path on screen; in or out of an outline
        side: Single<Side> = Choice(Side::NAMED),
            key "side", flag One("left|right|in|out|both"), default "both",
            fn(side: Side);

        /// In place of a count: one every N pixels along each side of a line, or along a ground
        spacing: Single<f64> = Pixels(0.01..=limits::CANVAS_SIDE),
            key "spacing", flag One("N"),
            fn(pixels: impl Into<f64>);

        /// The faces of the ground that hold sprites
        surface: Repeated<Surface> = Choice(Surface::NAMED),
            key "surface", flag Many("floor|ceiling|wall"), default "floor",
            fn(surface: Surface);

        /// On a ground, let sprites reach behind its other platforms
        behind: Single<bool> = Switch,
            key "behind", flag Nothing,
            fn(on: bool);

        /// Point sprites away from a region's nearest edge, or up a field's slope; `rotate` is added
        align: Single<String> = Region,
            key "align", flag One("TARGET"),
            fn(target: impl Into<String>);

        /// Let sprites run off the canvas, so that its edges are as dense as its middle
        overhang: Single<bool> = Switch,
            key "overhang", flag Nothing,
            fn(on: bool);

        /// Keep the whole art, and not only the collider, off this region or layer
        clear_of: Repeated<String> = Region,
            key "clear-of", flag Many("NAME"),
            fn(name: impl Into<String>);

        /// Draw the layer's sprites by their y, or as placed, which along a line is its order
        stack: Single<Stack> = Choice(Stack::NAMED),
            key "stack", flag One("y|placed"), default "y",
            fn(stack: Stack);

        /// Hide this share of each sprite's height, from its base, under one of an earlier layer
        tuck: Single<Tuck> = TuckKind,
            key "tuck", flag NoFlag,
            fn(under: impl Into<String>, share: impl Into<f64>) => Tuck {
                under: Spanned::new(under.into(), Origin::flag("tuck")),
                share: share.into(),
            };
    }

    Layer {
        /// What other layers, zones and the outputs call it
        name: Single<String> = Name,
            key "name", flag NoFlag,
            fn(name: impl Into<String>);

        /// Mixed with the scene's seed: another rerolls this layer, and no earlier one
        seed: Single<String> = LayerSeed,
            key "seed", flag NoFlag,
            fn(seed: impl ToString) => seed.to_string();

        /// Sprites are drawn by z, and then by the y of their pivots
        z: Single<f64> = Number(-limits::LENGTH..=limits::LENGTH),
            key "z", flag NoFlag, default "0",
            fn(z: impl Into<f64>);

        /// Its own empty border
        margin: Single<f64> = LENGTH,
            key "margin", flag NoFlag, default "the scene's",
            fn(pixels: impl Into<f64>);

        /// Text, numbers and switches that each sprite passes on to the game
        properties: Repeated<Property> = PROPERTY,
            key "properties", flag NoFlag,
            fn(name: impl Into<String>, value: impl Into<serde_json::Value>) => (name.into(), value.into());

        /// In a Godot scene, the scene of your own that stands in for a sprite
        instance: Repeated<Instance> = INSTANCE,
            key "instance", flag NoFlag,
            fn(sprite: impl Into<String>, scene: impl AsRef<Path>) => (sprite.into(), scene.as_ref().into());

        /// In a map, the object layer that its sprites go into
        into: Single<String> = Name,
            key "into", flag NoFlag, default "beans",
            fn(map_layer: impl Into<String>);

        /// The layer of the map that `into` is made above
        above: Single<String> = Name,
            key "above", flag NoFlag, default "the scene's",
            fn(map_layer: impl Into<String>);

        /// Layers and obstacles that its sprites may overlap
        ignore: Repeated<String> = Name,
            key "ignore", flag NoFlag,
            fn(name: impl Into<String>);

        /// The least distance to one layer or region, in place of `gap`
        gap_to: Repeated<GapTo> = GapToKind,
            key "gap-to", flag NoFlag,
            fn(name: impl Into<String>, pixels: impl Into<f64>)
                => GapTo { name: name.into(), gap: pixels.into() };

        /// Stay within this distance of an earlier layer or a region, edge to edge; with `each`,
        /// that many for each sprite of the layer
        near: Single<Near> = NearKind,
            key "near", flag NoFlag,
            fn(to: impl Into<String>, within: impl Into<f64>) => Near {
                to: Spanned::new(to.into(), Origin::flag("near")),
                within: within.into(),
                each: None,
            };
    }
}
