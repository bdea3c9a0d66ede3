//! The result of placing: its rules, its placements and its JSON.

mod art_source;
mod canvas;
mod clearing;
mod confinement;
mod history;
mod joined;
mod json;
mod kinship;
mod layer;
mod on_map;
mod page;
mod paper;
mod route;
mod view;

pub use crate::geometry::{Axes, Repeat};
pub use art_source::ArtSource;
pub use canvas::{Background, Canvas, Colourway, Filter, Picture, Swap};
pub use confinement::{Confinement, FormerRules, Opening};
pub use history::{Erased, History};
pub use json::push_number;
pub use kinship::{Flaw, Kinship, Parentage};
pub use layer::{
    Along, Area, Expectation, Ground, Layer, Near, Properties, Stack, Strategy, Surface, Tuck,
};
pub use on_map::{MapObject, OnMap};
pub use page::Page;
pub use paper::Paper;
pub use route::{Route, Waypoint};
pub use view::Placed;

use std::collections::BTreeMap;

use crate::assets::Sprite;
use crate::colour::Tint;
use crate::field::{Field, Figures};
use crate::geometry::{Collider, Directory, Lines, Point, Pose, Region, Transform, continuations};

/// Placed sprites, with every hard rule and all the geometry needed to check them.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub(crate) setup: Setup,
    /// In the order of placing.
    pub(crate) placements: Vec<Placement>,
    /// Which placements touch which zones, in order.
    pub(crate) tags: Vec<Tag>,
    /// How many placements its file says that it has, which deleting some by hand does not change.
    pub(crate) saved_len: u64,
    pub(crate) art: ArtSource,
    pub(crate) on_map: Option<OnMap>,
    /// By the index of each placement that was dragged in an editor, where it was before.
    pub(crate) dragged_from: BTreeMap<u32, Point>,
    /// If several scenes dressed that map, the layout of each. Their placements follow each other.
    joined: Vec<Layout>,
    unknown: json::Unknown,
}

/// All of a layout but its placements.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub seed: String,
    pub canvas: Canvas,
    pub picture: Picture,
    pub sprites: Vec<Sprite>,
    pub layers: Vec<Layer>,
    pub obstacles: Vec<Area>,
    pub zones: Vec<Area>,
    /// Regions that layers and routes refer to, and that are neither obstacles nor zones.
    pub areas: Vec<Area>,
    pub routes: Vec<Route>,
    /// By the name of a layer, while it is revised.
    pub confinements: BTreeMap<String, Confinement>,
}

/// One sprite on the canvas. Small, since ten million must fit in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub pose: Pose,
    pub layer: u16,
    pub sprite: u16,
    pub tint: Tint,
    pub hold: Hold,
}

/// How firmly a sprite stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    Loose,
    /// Placed by hand: nothing may move or drop it.
    Pinned,
    /// Pinned, and held to no rule but that it overlaps no other sprite.
    Free,
}

impl Placement {
    #[inline]
    pub fn is_pinned(&self) -> bool {
        self.hold != Hold::Loose
    }

    #[inline]
    pub fn is_free(&self) -> bool {
        self.hold == Hold::Free
    }
}

/// Says that a placement touches a zone; both are indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tag {
    pub placement: u32,
    pub zone: u16,
}

/// The word for `value` in a table of names such as [`Strategy::NAMED`].
pub fn name_of<T: PartialEq>(named: &[(&'static str, T)], value: &T) -> &'static str {
    named
        .iter()
        .find(|(_, other)| other == value)
        .map_or("", |(name, _)| name)
}

impl Setup {
    /// What its pictures show, and how large.
    pub fn page(&self) -> Page {
        Page::new(&self.canvas, &self.picture)
    }

    pub fn sprite(&self, placement: &Placement) -> &Sprite {
        &self.sprites[usize::from(placement.sprite)]
    }

    pub fn has_packed_layer(&self) -> bool {
        self.layers
            .iter()
            .any(|layer| layer.strategy == Strategy::Packed)
    }

    pub fn layer(&self, placement: &Placement) -> &Layer {
        &self.layers[usize::from(placement.layer)]
    }

    /// Whether a `[[pin]]` of the scene put it there.
    pub fn is_scene_pin(&self, placement: &Placement) -> bool {
        placement.is_free()
            && self
                .layer(placement)
                .history
                .pins
                .contains(&placement.pose.at)
    }

    /// Takes the placement's image to the canvas.
    #[inline]
    pub fn transform(&self, placement: &Placement) -> Transform {
        placement.pose.transform(self.sprite(placement).pivot)
    }

    /// From the placement's pivot to a point of its image, on the canvas.
    #[inline]
    pub fn offset_to(&self, placement: &Placement, point: Point) -> Point {
        let pivot = self.sprite(placement).pivot;
        if point == pivot {
            // Spares a sine.
            return Point::ZERO;
        }
        self.transform(placement).apply_to_offset(point - pivot)
    }

    /// The setup without its picture, counts and history, none of which decides where a sprite may stand.
    pub fn rules(&self) -> Self {
        let mut rules = Self {
            picture: Picture::default(),
            ..self.clone()
        };
        for layer in &mut rules.layers {
            layer.requested = 0;
            layer.required = 0;
            layer.missing = 0;
            layer.replaced = 0;
            layer.into = None;
            layer.above = None;
            layer.properties.clear();
            layer.instances.clear();
            let borrowed = std::mem::take(&mut layer.history).borrowed;
            rules
                .sprites
                .retain(|sprite| !borrowed.contains(&sprite.name));
        }
        rules
    }

    /// The canvas with a layer's own margin.
    pub fn canvas_of(&self, layer: &Layer) -> Canvas {
        Canvas {
            margin: layer.margin.unwrap_or(self.canvas.margin),
            ..self.canvas
        }
    }

    /// The areas that a layer avoids or keeps a gap to, other than obstacles, each with that gap.
    pub fn avoided_by<'l>(&self, layer: &'l Layer) -> Vec<(&'l String, f64)> {
        let is_plain_area = |name: &String| {
            let mut areas = self.zones.iter().chain(&self.areas);
            self.layer_named(name).is_none() && areas.any(|area| area.name == *name)
        };
        let gaps = layer.gap_to.iter().filter(|(name, _)| is_plain_area(name));
        let mut avoided: Vec<_> = gaps.map(|(name, &gap)| (name, gap)).collect();
        let others: Vec<_> = (layer.avoid.iter())
            .filter(|name| avoided.iter().all(|(gapped, _)| gapped != name))
            .collect();
        avoided.splice(..0, others.into_iter().map(|name| (name, 0.0)));
        avoided
    }

    pub fn layer_named(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name == name)
    }

    /// The layers of a map that its sprites go into, each once, in the order of its own.
    pub fn map_layers(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.layers.iter().map(Layer::map_layer) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        if names.is_empty() {
            names.push(Layer::DEFAULT_MAP_LAYER);
        }
        names
    }

    /// The layer of a map that the one called `into` is made above, if its own layers name one.
    pub fn above(&self, into: &str) -> Option<&str> {
        let mut layers = self.layers.iter().filter(|layer| layer.map_layer() == into);
        layers.find_map(|layer| layer.above.as_deref())
    }

    /// The regions and layers that its layers and routes go by.
    pub fn names_in_rules(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for layer in &self.layers {
            names.extend(layer.regions());
            names.extend(layer.gap_to.keys());
        }
        for route in &self.routes {
            names.extend(route.names().chain(&route.blocked_by));
        }
        names.into_iter().map(String::as_str).collect()
    }

    /// The obstacle, zone or other region of this name.
    pub fn area_named(&self, name: &str) -> Option<&Area> {
        self.obstacles
            .iter()
            .chain(&self.zones)
            .chain(&self.areas)
            .find(|area| area.name == name)
    }

    /// An area ready for tests, repeated across the seams.
    pub fn region(&self, area: &Area) -> Region {
        Region::new(&area.shapes, &self.canvas.topology().shifts())
    }

    /// The field with its distances to layers measured to these placements.
    pub fn measured(&self, field: &Field, placements: &[Placement]) -> Field {
        field.with_layers(&|layer| {
            let shapes = self.sprites.iter().map(|sprite| sprite.collider.shape());
            let own = placements.iter().filter(|one| one.layer == layer);
            let poses = own.map(|one| (usize::from(one.sprite), self.transform(one)));
            Figures::posed(shapes.collect(), poses, self.canvas.topology())
        })
    }

    /// The shapes of the named area as a layer meets them. For one that overhangs, they go on past
    /// the edges of the canvas.
    pub fn shapes_for(&self, layer: &Layer, name: &str) -> Vec<Collider> {
        self.continued_for(layer, self.shapes_of(name))
    }

    fn continued_for(&self, layer: &Layer, shapes: &[Collider]) -> Vec<Collider> {
        let mut shapes = shapes.to_vec();
        if layer.overhang {
            shapes.extend(continuations(&shapes, self.canvas.topology()));
        }
        shapes
    }

    /// As [`Setup::shapes_for`], ready for tests and repeated across the seams.
    pub fn region_for(&self, layer: &Layer, area: &Area) -> Region {
        Region::new(
            &self.continued_for(layer, &area.shapes),
            &self.canvas.topology().shifts(),
        )
    }

    /// The lines that `along` and `align` find in the named area.
    pub fn lines_of(&self, name: &str) -> Lines {
        Lines::of(self.shapes_of(name), self.canvas.topology())
    }

    fn shapes_of(&self, name: &str) -> &[Collider] {
        self.area_named(name).map_or(&[], |area| &area.shapes)
    }

    /// The zones that the placements touch.
    pub fn tags(&self, placements: &[Placement]) -> Vec<Tag> {
        if self.zones.is_empty() {
            return Vec::new();
        }
        let zones: Vec<_> = self.zones.iter().map(|zone| self.region(zone)).collect();
        let shapes: Vec<_> = self
            .sprites
            .iter()
            .map(|sprite| sprite.collider.shape())
            .collect();
        let directory = Directory::new(zones.iter().map(|zone| (zone, 0.0)));
        let mut tags = Vec::new();
        for (index, placement) in (0..).zip(placements) {
            let home = self.canvas.topology().shift_home(placement.pose.at);
            let posed = shapes[usize::from(placement.sprite)]
                .posed(self.transform(placement).shifted(home));
            let near = directory.near(posed.rough_bounds()).into_iter();
            let touched = near.filter(|&zone| zones[zone].within(&posed, 0.0));
            tags.extend(touched.map(|zone| Tag {
                placement: index,
                zone: zone as u16,
            }));
        }
        tags
    }
}

impl Layout {
    /// Tags the placements with the zones that they touch.
    pub(crate) fn new(setup: Setup, placements: Vec<Placement>) -> Self {
        Self {
            tags: setup.tags(&placements),
            saved_len: placements.len() as u64,
            art: ArtSource::default(),
            on_map: None,
            dragged_from: BTreeMap::new(),
            joined: Vec::new(),
            setup,
            placements,
            unknown: json::Unknown::default(),
        }
    }

    /// Takes over the fields of `earlier` that we do not know. The first placements were at its indices `kept`.
    pub(crate) fn inherit(&mut self, earlier: &Layout, kept: &[u32]) {
        self.unknown = earlier.unknown.of_kept(kept);
        self.art = earlier.art.clone();
        self.on_map = earlier.on_map.as_ref().map(|on_map| on_map.of_kept(kept));
    }

    /// Lists the placements in a new order, given by the index that each has now.
    pub(crate) fn reorder(&mut self, order: &[u32]) {
        let reordered = order.iter().map(|&index| self.placements[index as usize]);
        self.placements = reordered.collect();
        self.tags = self.setup.tags(&self.placements);
        self.unknown = self.unknown.of_kept(order);
    }

    /// The names of the zones that the placement at `index` is tagged with.
    pub(crate) fn zones_of(&self, index: usize) -> impl Iterator<Item = &str> {
        let first = self
            .tags
            .partition_point(|tag| (tag.placement as usize) < index);
        let own = self.tags[first..]
            .iter()
            .take_while(move |tag| tag.placement as usize == index);
        own.map(|tag| self.setup.zones[usize::from(tag.zone)].name.as_str())
    }

    /// Notes as missing what each layer now has less than this.
    pub(crate) fn note_losses(&mut self, earlier_counts: &[u64]) {
        let counts = self.counts();
        for ((layer, count), earlier) in
            self.setup.layers.iter_mut().zip(counts).zip(earlier_counts)
        {
            layer.missing = (layer.missing + earlier).saturating_sub(count);
        }
    }

    /// How many placements each layer has.
    pub(crate) fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.setup.layers.len()];
        for placement in &self.placements {
            counts[usize::from(placement.layer)] += 1;
        }
        counts
    }
}
