//! Every option, declared once. Flags, scene keys, help and the scene's schema all come from this table.

use Group::*;
use Takes::*;

/// One option: a flag of `beans place`, and the key of the same name in a scene.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Its name, without dashes in front.
    pub name: &'static str,
    /// What it is about.
    pub group: Group,
    /// The value that it takes.
    pub takes: Takes,
    /// One line for the user, with the default.
    pub help: &'static str,
}

/// What an option is about. Those of `Layer`, `Sprites` and `Where` belong in a scene's `[[layer]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The surface, and what is on it already.
    Canvas,
    /// How many sprites, and in what pattern.
    Layer,
    /// How sprites vary and collide.
    Sprites,
    /// Where sprites may go.
    Where,
    /// How the layout is drawn.
    Picture,
    /// What is written.
    Output,
}

/// The value of an option. The text is what help shows in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// A switch: `true` or `false`.
    Nothing,
    /// One value.
    One(&'static str),
    /// One value, or `true` for the usual one.
    Optional(&'static str),
    /// Any number of values.
    Many(&'static str),
}

impl Setting {
    /// All options, in the order that help lists them.
    pub const ALL: &[Self] = ALL;

    /// Whether it belongs in a scene's `[[layer]]`.
    pub fn is_per_layer(&self) -> bool {
        matches!(self.group, Layer | Sprites | Where)
    }
}

const fn setting(group: Group, name: &'static str, takes: Takes, help: &'static str) -> Setting {
    Setting {
        name,
        group,
        takes,
        help,
    }
}

#[rustfmt::skip]
const ALL: &[Setting] = &[
    setting(Canvas, "width", One("N"), "Width in pixels [default: 1024, or that of the map or background image]"),
    setting(Canvas, "height", One("N"), "Height in pixels [default: 1024, or that of the map or background image]"),
    setting(Canvas, "seed", One("TEXT"), "Any text; `random` picks one and prints it [default: 0]"),
    setting(Canvas, "margin", One("N"), "Empty border [default: 0]"),
    setting(Canvas, "wrap", Optional("x|y|both"), "Make a seamless tile: sprites cross the edge and collide across it"),
    setting(Canvas, "map", One("FILE"), "A Tiled map that gives the canvas, obstacles and zones"),
    setting(Canvas, "keep", One("FILE"), "Keep what is still valid of an earlier layout or dressed map; place only what is missing"),

    setting(Layer, "strategy", One("random|grid|clustered|poisson"), "How sprites are spread [default: random]"),
    setting(Layer, "count", One("N"), "How many to place [default: aim at coverage 0.25, and pass with one or more]"),
    setting(Layer, "coverage", One("F"), "Place enough for colliders to cover this share of the free area, such as 0.3 or 30%"),
    setting(Layer, "fill", Nothing, "Place as many as fit"),
    setting(Layer, "min-ratio", One("F"), "The share of the count that must be placed for exit 0 [default: 0.9]"),
    setting(Layer, "gap", One("N"), "Least distance to other colliders and to obstacles [default: 0]"),
    setting(Layer, "same-gap", One("N"), "Least distance between copies of one image"),
    setting(Layer, "snap", One("N"), "Positions are multiples of N; 0 is free [default: 1; beans: 0]"),
    setting(Layer, "lattice", One("square|hex|brick|half-drop"), "The pattern of a grid: `hex` and `brick` shift every second row, `half-drop` every second column [default: square]"),
    setting(Layer, "jitter", One("F"), "How far a grid's sprites stray, from 0 to 1 of the room between them [default: 0]"),
    setting(Layer, "clusters", One("N"), "How many clusters [default: by the count]"),
    setting(Layer, "cluster-radius", One("N"), "No sprite is farther than this from a cluster's centre [default: clusters widen as needed]"),

    setting(Sprites, "sprites", Many("INPUT"), "Images, folders, patterns and sprite sheets; `oak.png:3` weights, `sheet.json#tree*` picks [default: beans]"),
    setting(Sprites, "cell", One("WxH"), "Cut plain images into cells of this size"),
    setting(Sprites, "size", One("N"), "A bean's diameter, or the longer side of an image's solid pixels [default: 20; images keep their own]"),
    setting(Sprites, "scale", One("A[..B]"), "A fixed scale, or a range [default: 1]"),
    setting(Sprites, "rotate", One("A[..B]"), "A fixed turn in degrees clockwise, or a range [default: 0; beans: 0..360]"),
    setting(Sprites, "rotate-step", One("N"), "Turn only by multiples of this; alone, through the whole circle"),
    setting(Sprites, "flip", One("x|y|both"), "Mirror half of the sprites, along each axis that is named"),
    setting(Sprites, "tint", Many("COLOUR"), "Multiply each sprite by one of these colours"),
    setting(Sprites, "collider", One("circle|box|capsule|hull|outline"), "The shape fitted around the solid pixels [default: outline; beans: circle]"),
    setting(Sprites, "alpha-threshold", One("N"), "A pixel with at least this alpha, 1 to 255, is solid [default: half the highest]"),
    setting(Sprites, "footprint", One("F"), "Collide with only this lowest share of the solid pixels, such as a trunk"),
    setting(Sprites, "pivot", One("center|bottom|X,Y"), "The point that a position refers to; X,Y are shares [default: the sheet's, else the footprint's centre, else the image's]"),

    setting(Where, "mask", One("IMAGE"), "Painted density, stretched over the canvas"),
    setting(Where, "invert-mask", Nothing, "Make the mask's dark parts the dense ones"),
    setting(Where, "inside", Many("REGION"), "Keep whole colliders inside these zones, obstacles, map layers or images"),
    setting(Where, "avoid", Many("REGION"), "Keep colliders out of these"),
    setting(Where, "ground", One("REGION"), "Side view: stand on the upper surfaces of this region"),
    setting(Where, "max-slope", One("DEG"), "The steepest ground to stand on [default: 45]"),

    setting(Picture, "background", One("COLOUR|IMAGE"), "What lies behind the sprites [default: transparent]"),
    setting(Picture, "zoom", One("F"), "Draw the same layout at another resolution [default: 1]"),
    setting(Picture, "filter", One("smooth|nearest"), "How turned and scaled art is sampled; `nearest` suits pixel art [default: smooth]"),
    setting(Picture, "dpi", One("N"), "The physical size, in PNG and SVG"),
    setting(Picture, "debug", Nothing, "Draw colliders, pivots, hash cells, obstacles and zones on top"),

    setting(Output, "output", Many("FILE"), "png, json, csv, svg, tmx, tmj or tscn by extension; `-` is the layout on stdout"),
    setting(Output, "compression", One("fast|small"), "How hard PNG files are compressed [default: fast]"),
    setting(Output, "bodies", Nothing, "In a Godot scene, give each sprite a static body with its collider"),
    setting(Output, "above", One("LAYER"), "In a dressed map, the layer that ours go above [default: the top one]"),
    setting(Output, "force", Nothing, "Replace a dressed map's layers even if they were edited by hand"),
    setting(Output, "partial", Nothing, "Write a layout that fell short; the exit code is still 1"),
    setting(Output, "verify-outputs", Nothing, "Write nothing; exit 1 if the files on disk differ from what would be written"),
];
