//! The placements so far, and the hashes that find them.

use std::collections::BTreeMap;

use super::Figure;
use crate::geometry::{Body, Point, Rect, direction};
use crate::layout::{Placement, Setup};
use crate::world::hash::{Discs, SpatialHash};

/// Sprites share a hash unless one is this many times the size of the other.
const SIZE_SPREAD: f64 = 4.0;
const UNTURNED: Point = Point::new(1.0, 0.0);

/// Placements that are searched together.
#[derive(Clone, Copy, Debug)]
pub enum Group {
    Layer(u16),
    /// All that show the same picture as this sprite. Only a setup with a `same_gap` tracks these.
    CopiesOf(u16),
}

pub struct Crowd<'a> {
    setup: &'a Setup,
    bodies: Vec<Body>,
    /// For each sprite, whether turning it changes anything that a rule looks at.
    turning_matters: Vec<bool>,
    /// For each sprite, the first that shows the same picture; empty if no layer has a `same_gap`.
    originals: Vec<usize>,
    widest_same_gap: f64,
    shifts: Vec<Point>,
    /// The hashes of each layer, and then of each picture.
    groups: Vec<Vec<SpatialHash>>,
    placements: Vec<Placement>,
    /// The direction of each placement's rotation, as far as the last one that is turned in a way that matters.
    turns: Vec<Point>,
}

impl<'a> Crowd<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let bodies: Vec<Body> = setup
            .sprites
            .iter()
            .map(|sprite| Body::new(&sprite.collider))
            .collect();
        let turning_matters = (setup.sprites.iter().zip(&bodies))
            .map(|(sprite, body)| {
                !body.is_round
                    || body.outer.center != sprite.pivot
                    || sprite.art_hull.is_some()
                    || sprite.base.is_some()
            })
            .collect();
        let widest_same_gap = setup
            .layers
            .iter()
            .map(|layer| layer.same_gap)
            .fold(0.0, f64::max);
        let mut first_of = BTreeMap::new();
        let originals: Vec<usize> = (setup.sprites.iter().enumerate())
            .filter(|_| widest_same_gap > 0.0)
            .map(|(index, sprite)| {
                *first_of
                    .entry((&sprite.image, sprite.frame))
                    .or_insert(index)
            })
            .collect();
        Self {
            setup,
            bodies,
            turning_matters,
            widest_same_gap,
            shifts: setup.canvas.topology().shifts(),
            groups: vec![Vec::new(); setup.layers.len() + originals.len()],
            originals,
            placements: Vec::new(),
            turns: Vec::new(),
        }
    }

    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    pub fn into_placements(self) -> Vec<Placement> {
        self.placements
    }

    pub fn body(&self, sprite: u16) -> &Body {
        &self.bodies[usize::from(sprite)]
    }

    pub fn widest_same_gap(&self) -> f64 {
        self.widest_same_gap
    }

    /// The offsets of the neighbouring copies of a canvas that wraps.
    pub fn seam_shifts(&self) -> &[Point] {
        &self.shifts[1..]
    }

    #[inline]
    pub fn hashes(&self, group: Group) -> &[SpatialHash] {
        &self.groups[self.index_of(group)]
    }

    /// Brings into the cache what searches of this layer around the points will read.
    #[inline]
    pub fn prefetch(&self, layer: u16, points: impl ExactSizeIterator<Item = Point> + Clone) {
        self.hashes(Group::Layer(layer))
            .iter()
            .for_each(|hash| hash.prefetch::<2>(points.clone()));
    }

    /// The same, for what adding placements there will write.
    #[inline]
    pub fn prefetch_homes(&self, layer: u16, points: impl ExactSizeIterator<Item = Point> + Clone) {
        self.hashes(Group::Layer(layer))
            .iter()
            .for_each(|hash| hash.prefetch::<1>(points.clone()));
    }

    #[inline]
    fn index_of(&self, group: Group) -> usize {
        match group {
            Group::Layer(layer) => layer.into(),
            Group::CopiesOf(sprite) => {
                self.setup.layers.len() + self.originals[usize::from(sprite)]
            }
        }
    }

    /// The groups that a sprite of this layer belongs to, each with the gap that is kept within it.
    #[inline]
    fn groups_of(&self, layer: u16, sprite: u16) -> impl Iterator<Item = (Group, f64)> + use<> {
        let copies =
            (self.widest_same_gap > 0.0).then_some((Group::CopiesOf(sprite), self.widest_same_gap));
        [(
            Group::Layer(layer),
            self.setup.layers[usize::from(layer)].gap,
        )]
        .into_iter()
        .chain(copies)
    }

    /// The group's hash for sprites of this size, made if there is none.
    #[inline]
    fn hash_for(&mut self, group: Group, size: f64) -> &mut SpatialHash {
        let index = self.index_of(group);
        let hashes = &mut self.groups[index];
        let suits = |hash: &SpatialHash| {
            size <= hash.size() * 1.001 && size.max(0.01) * SIZE_SPREAD > hash.size()
        };
        let index = hashes.iter().position(suits).unwrap_or_else(|| {
            hashes.push(SpatialHash::new(size, self.setup.canvas.size()));
            hashes.len() - 1
        });
        &mut hashes[index]
    }

    /// Sizes the hashes for what is to come: layers and sprites, each with its largest scale.
    pub fn expect(&mut self, coming: impl IntoIterator<Item = ((u16, u16), f64)>) {
        let extent = |((layer, sprite), scale)| {
            (layer, sprite, 2.0 * self.body(sprite).outer.radius * scale)
        };
        let mut coming: Vec<_> = coming.into_iter().map(extent).collect();
        coming.sort_by(|a, b| b.2.total_cmp(&a.2));
        for (layer, sprite, extent) in coming {
            for (group, gap) in self.groups_of(layer, sprite) {
                self.hash_for(group, extent + gap);
            }
        }
    }

    /// Makes room for more placements, of one `layer` or any, in one step, since doubling a large list wastes much.
    pub fn reserve(&mut self, layer: Option<u16>, more: usize) {
        // Without the room, a list just grows as it is filled.
        self.placements.try_reserve_exact(more).ok();
        if let Some([only]) = layer.map(|layer| &mut self.groups[usize::from(layer)][..]) {
            only.reserve(more);
        }
    }

    #[inline]
    fn turn(&self, placement: &Placement) -> Point {
        if placement.pose.rotation != 0.0 && self.turning_matters[usize::from(placement.sprite)] {
            direction(placement.pose.rotation)
        } else {
            UNTURNED
        }
    }

    #[inline(always)]
    fn figure_turned(&self, placement: &Placement, turn: Point) -> Figure<'_> {
        let transform = placement
            .pose
            .transform_turned(self.setup.sprite(placement).pivot, turn);
        let figure = Figure {
            body: self.body(placement.sprite),
            transform,
        };
        if self.shifts.len() == 1 {
            return figure;
        }
        let center = figure.discs().center;
        figure.shifted(self.setup.canvas.topology().home(center) - center)
    }

    #[inline]
    pub fn figure(&self, placement: &Placement) -> Figure<'_> {
        self.figure_turned(placement, self.turn(placement))
    }

    /// The figure of a placement that was added.
    #[inline]
    pub fn figure_of(&self, id: u32) -> Figure<'_> {
        self.figure_turned(
            &self.placements[id as usize],
            self.turns.get(id as usize).copied().unwrap_or(UNTURNED),
        )
    }

    #[inline]
    pub fn add(&mut self, placement: Placement) {
        self.placements.push(placement);
        self.enter(self.placements.len() as u32 - 1);
    }

    /// Adds all of these to an empty crowd.
    pub fn fill_with(&mut self, placements: Vec<Placement>) {
        self.placements = placements;
        (0..self.placements.len() as u32).for_each(|id| self.enter(id));
    }

    /// Puts another placement in the place of this one.
    pub fn replace(&mut self, id: u32, placement: Placement) {
        self.withdraw(id);
        self.placements[id as usize] = placement;
        self.enter(id);
    }

    #[inline]
    fn enter(&mut self, id: u32) {
        let (index, placement) = (id as usize, self.placements[id as usize]);
        let turn = self.turn(&placement);
        if turn != UNTURNED || index < self.turns.len() {
            self.turns.resize(self.turns.len().max(index + 1), UNTURNED);
            self.turns[index] = turn;
        }
        let discs = self.figure_turned(&placement, turn).discs();
        for (group, gap) in self.groups_of(placement.layer, placement.sprite) {
            self.hash_for(group, 2.0 * discs.outer + gap)
                .insert(id, discs);
        }
    }

    /// Hides a placement from every search. It keeps its place in the list.
    pub fn withdraw(&mut self, id: u32) {
        let (placement, center) = (
            self.placements[id as usize],
            self.figure_of(id).discs().center,
        );
        for (group, _) in self.groups_of(placement.layer, placement.sprite) {
            let index = self.index_of(group);
            self.groups[index]
                .iter_mut()
                .for_each(|hash| hash.remove(id, center));
        }
    }

    /// Takes back the placements after the first `len`.
    pub fn split_off(&mut self, len: usize) -> Vec<Placement> {
        let taken = self.placements.split_off(len);
        self.turns.clear();
        for hash in self.groups.iter_mut().flatten() {
            *hash = SpatialHash::new(hash.size(), self.setup.canvas.size());
        }
        let left = std::mem::take(&mut self.placements);
        self.fill_with(left);
        taken
    }

    /// [`SpatialHash::any`] for a whole group, across seams. `test` also gets the shift of the copy that is near.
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

    /// [`Crowd::any`] for one hash of points on the canvas.
    #[inline(always)]
    pub fn any_in(
        &self,
        hash: &SpatialHash,
        discs: Discs,
        pair_tests: &mut u64,
        test: &mut impl FnMut(u32, Point) -> bool,
    ) -> bool {
        hash.any(discs, pair_tests, |id| test(id, Point::ZERO))
            || self.shifts.len() > 1 && self.any_across_seams(hash, discs, pair_tests, test)
    }

    #[inline(never)]
    fn any_across_seams(
        &self,
        hash: &SpatialHash,
        discs: Discs,
        pair_tests: &mut u64,
        test: &mut dyn FnMut(u32, Point) -> bool,
    ) -> bool {
        let Point {
            x: width,
            y: height,
        } = self.setup.canvas.size();
        let reach = Rect::around(discs.center, (discs.outer + hash.outer()).max(0.0));
        self.seam_shifts().iter().any(|&shift| {
            let Rect { min, max } = reach.shifted(-shift);
            let crosses = |shift: f64, min: f64, max: f64, side: f64| {
                shift == 0.0 || (max >= 0.0 && min <= side)
            };
            crosses(shift.x, min.x, max.x, width)
                && crosses(shift.y, min.y, max.y, height)
                && hash.any(
                    Discs {
                        center: discs.center - shift,
                        ..discs
                    },
                    pair_tests,
                    |id| test(id, shift),
                )
        })
    }
}
