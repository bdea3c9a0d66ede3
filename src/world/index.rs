//! The placements so far, and the spatial hashes that find them.
//!
//! A placement's id is its position in the list.

use std::collections::BTreeMap;
use std::ops::Range;

use super::collider::PosedCollider;
use super::hash::{Discs, SMALLEST_SIZE, SpatialHash};
use crate::assets::Sprite;
use crate::colour::Tint;
use crate::geometry::{Body, Point, Posed, Rect, Shape, Topology, direction};
use crate::layout::{Placement, Setup};

/// Sprites share a hash unless one is this many times the size of the other.
const SIZE_SPREAD: f64 = 4.0;
/// A size worked out in two ways may differ by rounding, and must still find the same hash.
const SIZE_TOLERANCE: f64 = 1.001;
const UNTURNED: Point = Point::new(1.0, 0.0);

/// Placements that are searched together.
#[derive(Clone, Copy, Debug)]
pub enum Group {
    Layer(u16),
    /// All that show the same picture as this sprite. Only a setup with a `same_gap` tracks these.
    CopiesOf(u16),
    /// Those of every layer. See [`Group::tracks_all`].
    All,
}

impl Group {
    /// Whether a setup has so many layers that one more search of all is quicker than one of each.
    pub fn tracks_all(setup: &Setup) -> bool {
        const MANY_LAYERS: usize = 10;
        setup.layers.len() >= MANY_LAYERS
    }
}

/// What is worked out once for each sprite.
struct PreparedSprite {
    body: Body,
    /// The hull of its art, if the collider leaves some out.
    art: Option<Shape>,
    /// How far that hull reaches from the centre of the collider's outer circle; else zero.
    art_reach: f64,
    /// Whether turning it changes anything that a rule looks at.
    turning_matters: bool,
}

impl PreparedSprite {
    /// A `has_stem` sprite may be judged by its base and its tip, whatever its collider.
    fn new(sprite: &Sprite, has_stem: bool) -> Self {
        let body = Body::new(&sprite.collider);
        let is_centred_circle = body.is_round && body.outer.center == sprite.pivot;
        let hull = sprite.art_hull.iter().flatten();
        let reaches = hull.map(|corner| corner.distance(body.outer.center));
        Self {
            art_reach: reaches.fold(0.0, f64::max),
            body,
            art: sprite
                .art_hull
                .clone()
                .map(|hull| Shape::polygon(vec![hull])),
            turning_matters: !is_centred_circle
                || has_stem
                || sprite.art_hull.is_some()
                || sprite.base.is_some(),
        }
    }
}

pub struct PlacementIndex<'a> {
    pub setup: &'a Setup,
    pub topology: Topology,
    /// The offsets of the tiles around the canvas.
    seam_shifts: Vec<Point>,
    sprites: Vec<PreparedSprite>,
    /// For each sprite, the first that shows the same picture; empty if no layer has a `same_gap`.
    originals: Vec<usize>,
    widest_same_gap: f64,
    tracks_all: bool,
    /// The hashes of each layer, then of each picture, and last of all placements.
    groups: Vec<Vec<SpatialHash>>,
    /// For each layer, ids among which are all of its own.
    spans: Vec<Range<usize>>,
    /// For each layer, the greatest art reach of its placements.
    farthest_arts: Vec<f64>,
    /// For each layer, the summed area of its colliders; zero unless it `tracks_all`.
    areas: Vec<f64>,
    placements: Vec<Placement>,
    /// The direction of each placement's rotation, up to the last that is turned in a way that
    /// matters. It spares a sine in every test.
    turns: Vec<Point>,
}

impl<'a> PlacementIndex<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let topology = setup.canvas.topology();
        let same_gaps = setup.layers.iter().map(|layer| layer.same_gap);
        let widest_same_gap = same_gaps.fold(0.0, f64::max);
        let originals = if widest_same_gap > 0.0 {
            originals(&setup.sprites)
        } else {
            Vec::new()
        };
        let has_stems = setup.layers.iter().any(|layer| {
            layer.tuck.is_some() || layer.ground.as_ref().is_some_and(|ground| ground.tilts)
        });
        Self {
            setup,
            farthest_arts: vec![0.0; setup.layers.len()],
            areas: vec![0.0; setup.layers.len()],
            topology,
            seam_shifts: topology.shifts().split_off(1),
            sprites: setup
                .sprites
                .iter()
                .map(|sprite| PreparedSprite::new(sprite, has_stems))
                .collect(),
            widest_same_gap,
            tracks_all: Group::tracks_all(setup),
            groups: vec![Vec::new(); setup.layers.len() + originals.len() + 1],
            spans: vec![0..0; setup.layers.len()],
            originals,
            placements: Vec::new(),
            turns: Vec::new(),
        }
    }

    #[inline]
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// Ids among which are all those of this layer.
    pub fn span_of(&self, layer: u16) -> Range<usize> {
        self.spans.get(usize::from(layer)).cloned().unwrap_or(0..0)
    }

    pub fn into_placements(self) -> Vec<Placement> {
        self.placements
    }

    #[inline]
    pub fn body(&self, sprite: u16) -> &Body {
        &self.sprites[usize::from(sprite)].body
    }

    /// The hull of a sprite's art, if its collider leaves some out.
    #[inline]
    pub fn art(&self, sprite: u16) -> Option<&Shape> {
        self.sprites[usize::from(sprite)].art.as_ref()
    }

    /// The hull of the art of a placement that was added, or its collider if that leaves none out.
    pub fn art_of(&self, id: u32) -> Posed<'_> {
        let collider = self.collider_of(id);
        let art = self.art(self.placements[id as usize].sprite);
        art.unwrap_or(&collider.body.shape)
            .posed(collider.transform)
    }

    /// How far the art that a placement's collider leaves out may be from the centre of its discs.
    #[inline]
    pub fn art_reach(&self, placement: &Placement) -> f64 {
        self.sprites[usize::from(placement.sprite)].art_reach * placement.pose.scale
    }

    /// No placement of this layer has a greater [`PlacementIndex::art_reach`].
    pub fn farthest_art(&self, layer: u16) -> f64 {
        self.farthest_arts[usize::from(layer)]
    }

    /// The summed area of each layer's colliders, if the setup has so many layers that it is tracked.
    pub fn areas(&self) -> Option<&[f64]> {
        self.tracks_all.then_some(&self.areas)
    }

    /// A number that sprites of one picture share. It is known only if a layer has a `same_gap`.
    pub fn picture(&self, sprite: u16) -> usize {
        self.originals
            .get(usize::from(sprite))
            .copied()
            .unwrap_or(sprite.into())
    }

    pub fn widest_same_gap(&self) -> f64 {
        self.widest_same_gap
    }

    /// The offsets of the tiles around a canvas that repeats.
    pub fn seam_shifts(&self) -> &[Point] {
        &self.seam_shifts
    }

    /// The collider of any placement, added or not.
    #[inline]
    pub fn collider(&self, placement: &Placement) -> PosedCollider<'_> {
        self.turned_collider(placement, self.turn(placement))
    }

    /// The collider of a placement that was added.
    #[inline]
    pub fn collider_of(&self, id: u32) -> PosedCollider<'_> {
        let turn = self.turns.get(id as usize).copied().unwrap_or(UNTURNED);
        self.turned_collider(&self.placements[id as usize], turn)
    }

    #[inline]
    fn turn(&self, placement: &Placement) -> Point {
        let matters = self.sprites[usize::from(placement.sprite)].turning_matters;
        if matters && placement.pose.rotation != 0.0 {
            direction(placement.pose.rotation)
        } else {
            UNTURNED
        }
    }

    #[inline(always)]
    fn turned_collider(&self, placement: &Placement, turn: Point) -> PosedCollider<'_> {
        let pivot = self.setup.sprite(placement).pivot;
        let collider = PosedCollider {
            body: self.body(placement.sprite),
            transform: placement.pose.transform_turned(pivot, turn),
        };
        if self.seam_shifts.is_empty() {
            return collider;
        }
        collider.shifted(self.topology.shift_home(collider.discs().center))
    }
}

/// Adding, moving and removing.
impl PlacementIndex<'_> {
    /// Makes hashes of the right sizes for what is to come: layers and sprites, each with its
    /// largest scale.
    pub fn prepare_hashes(&mut self, coming: impl IntoIterator<Item = ((u16, u16), f64)>) {
        let mut diameters = Vec::new();
        for ((layer, sprite), scale) in coming {
            diameters.push((2.0 * self.body(sprite).outer.radius * scale, layer, sprite));
        }
        // The largest come first, since a hash takes in sprites that are somewhat smaller.
        diameters.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (diameter, layer, sprite) in diameters {
            for (group, gap) in self.groups_of(layer, sprite) {
                self.hash_for(group, diameter + gap);
            }
        }
    }

    /// Allocates for more placements, of one `layer` or any. Doubling a long list would waste much.
    pub fn reserve(&mut self, layer: Option<u16>, more: usize) {
        // Without the memory, the list just grows as it is filled.
        self.placements.try_reserve_exact(more).ok();
        if let Some(layer) = layer
            && let [only_hash] = &mut self.groups[usize::from(layer)][..]
        {
            only_hash.reserve(more);
        }
    }

    #[inline]
    pub fn add(&mut self, placement: Placement) {
        self.placements.push(placement);
        self.insert_in_hashes(self.placements.len() as u32 - 1);
    }

    /// Holds these placements in place of all that it had.
    pub fn reset(&mut self, placements: Vec<Placement>) {
        self.placements = placements;
        self.rebuild();
    }

    /// Puts another placement in the place of this one.
    pub fn replace(&mut self, id: u32, placement: Placement) {
        self.hide(id);
        self.placements[id as usize] = placement;
        self.insert_in_hashes(id);
    }

    pub fn set_tint(&mut self, id: u32, tint: Tint) {
        self.placements[id as usize].tint = tint;
    }

    /// Hides a placement from every search. It keeps its place in the list.
    pub fn hide(&mut self, id: u32) {
        let Placement { layer, sprite, .. } = self.placements[id as usize];
        let center = self.collider_of(id).discs().center;
        if self.tracks_all && !self.is_hidden(id) {
            self.areas[usize::from(layer)] -= self.collider_of(id).area();
        }
        for (group, _) in self.groups_of(layer, sprite) {
            let group = self.position_of(group);
            for hash in &mut self.groups[group] {
                hash.remove(id, center);
            }
        }
    }

    pub fn is_hidden(&self, id: u32) -> bool {
        let layer = Group::Layer(self.placements[id as usize].layer);
        let at_center = Discs::outer_only(self.collider_of(id).discs().center, 0.0);
        !self.any(layer, at_center, &mut 0, |found, _| found == id)
    }

    /// Takes back the placements after the first `len`.
    pub fn split_off(&mut self, len: usize) -> Vec<Placement> {
        let taken = self.placements.split_off(len);
        self.rebuild();
        taken
    }

    /// Fills the hashes anew. That frees their dead entries, and shows again what was hidden.
    pub fn rebuild(&mut self) {
        self.turns.clear();
        self.spans.fill(0..0);
        self.areas.fill(0.0);
        for hash in self.groups.iter_mut().flatten() {
            *hash = SpatialHash::new(hash.size(), self.setup.canvas.size());
        }
        for id in 0..self.placements.len() as u32 {
            self.insert_in_hashes(id);
        }
    }

    #[inline]
    fn insert_in_hashes(&mut self, id: u32) {
        let index = id as usize;
        let placement = self.placements[index];
        let span = &mut self.spans[usize::from(placement.layer)];
        let start = if span.end == 0 { index } else { span.start };
        *span = start.min(index)..span.end.max(index + 1);
        let turn = self.turn(&placement);
        if turn != UNTURNED || index < self.turns.len() {
            self.turns.resize(self.turns.len().max(index + 1), UNTURNED);
            self.turns[index] = turn;
        }
        let art_reach = self.art_reach(&placement);
        if art_reach > self.farthest_art(placement.layer) {
            self.farthest_arts[usize::from(placement.layer)] = art_reach;
        }
        let collider = self.turned_collider(&placement, turn);
        let discs = collider.discs();
        if self.tracks_all {
            self.areas[usize::from(placement.layer)] += collider.area();
        }
        for (group, gap) in self.groups_of(placement.layer, placement.sprite) {
            self.hash_for(group, 2.0 * discs.outer + gap)
                .insert(id, discs);
        }
    }

    /// The groups that a sprite of this layer belongs to, each with the gap that is kept within it.
    #[inline]
    fn groups_of(&self, layer: u16, sprite: u16) -> impl Iterator<Item = (Group, f64)> + use<> {
        let own_layer = (
            Group::Layer(layer),
            self.setup.layers[usize::from(layer)].gap,
        );
        let copies = (Group::CopiesOf(sprite), self.widest_same_gap);
        std::iter::once(own_layer)
            .chain((self.widest_same_gap > 0.0).then_some(copies))
            .chain(self.tracks_all.then_some((Group::All, own_layer.1)))
    }

    /// The group's hash for sprites of this size, made if there is none.
    #[inline]
    fn hash_for(&mut self, group: Group, size: f64) -> &mut SpatialHash {
        let group = self.position_of(group);
        let hashes = &mut self.groups[group];
        let suitable = hashes.iter().position(|hash| {
            size <= hash.size() * SIZE_TOLERANCE
                && size.max(SMALLEST_SIZE) * SIZE_SPREAD > hash.size()
        });
        let index = suitable.unwrap_or_else(|| {
            hashes.push(SpatialHash::new(size, self.setup.canvas.size()));
            hashes.len() - 1
        });
        &mut hashes[index]
    }
}

/// Searching.
impl PlacementIndex<'_> {
    #[inline]
    pub fn hashes(&self, group: Group) -> &[SpatialHash] {
        &self.groups[self.position_of(group)]
    }

    #[inline]
    fn position_of(&self, group: Group) -> usize {
        match group {
            Group::Layer(layer) => layer.into(),
            Group::All => self.groups.len() - 1,
            Group::CopiesOf(sprite) => {
                self.setup.layers.len() + self.originals[usize::from(sprite)]
            }
        }
    }

    /// The group in which a layer's sprites look for each other.
    #[inline]
    fn searched_by(&self, layer: u16) -> Group {
        if self.tracks_all {
            Group::All
        } else {
            Group::Layer(layer)
        }
    }

    /// Brings into the cache what searches of this layer around the points will read.
    #[inline]
    pub fn prefetch_for_search(
        &self,
        layer: u16,
        points: impl ExactSizeIterator<Item = Point> + Clone,
    ) {
        for hash in self.hashes(self.searched_by(layer)) {
            hash.prefetch::<2>(points.clone());
        }
    }

    /// Brings into the cache what adding placements at the points will write.
    #[inline]
    pub fn prefetch_for_adding(
        &self,
        layer: u16,
        points: impl ExactSizeIterator<Item = Point> + Clone,
    ) {
        for hash in self.hashes(self.searched_by(layer)) {
            hash.prefetch::<1>(points.clone());
        }
    }

    /// [`SpatialHash::any`] for a whole group, across seams. `test` also gets the shift of the copy
    /// that is near.
    #[inline(always)]
    pub fn any(
        &self,
        group: Group,
        discs: Discs,
        pair_tests: &mut u64,
        mut test: impl FnMut(u32, Point) -> bool,
    ) -> bool {
        for hash in self.hashes(group) {
            if self.any_in(hash, discs, pair_tests, &mut test) {
                return true;
            }
        }
        false
    }

    /// [`PlacementIndex::any`] for one hash of points on the canvas.
    #[inline(always)]
    pub fn any_in(
        &self,
        hash: &SpatialHash,
        discs: Discs,
        pair_tests: &mut u64,
        test: &mut impl FnMut(u32, Point) -> bool,
    ) -> bool {
        hash.any(discs, pair_tests, |id| test(id, Point::ZERO))
            || !self.seam_shifts.is_empty() && self.any_across_seams(hash, discs, pair_tests, test)
    }

    #[inline(never)]
    fn any_across_seams(
        &self,
        hash: &SpatialHash,
        discs: Discs,
        pair_tests: &mut u64,
        test: &mut dyn FnMut(u32, Point) -> bool,
    ) -> bool {
        let reach = Rect::around(discs.center, (discs.outer + hash.greatest_outer()).max(0.0));
        self.seam_shifts.iter().any(|&shift| {
            let seen_from_tile = Discs {
                center: discs.center - shift,
                ..discs
            };
            self.topology.crosses_into(reach, shift)
                && hash.any(seen_from_tile, pair_tests, |id| test(id, shift))
        })
    }
}

/// For each sprite, the first that shows the same picture.
fn originals(sprites: &[Sprite]) -> Vec<usize> {
    let mut first_with = BTreeMap::new();
    (sprites.iter().enumerate())
        .map(|(index, sprite)| *first_with.entry(sprite.art_key()).or_insert(index))
        .collect()
}
