//! A sprite is tucked under a *host* of an earlier layer, as a leaf is under a flower, and keeps its
//! gap from the rest of that layer.

use super::gap::Neighbour;
use super::subject::Subject;
use crate::assets::Sprite;
use crate::geometry::{Point, Steps, Sweep, Transform};
use crate::layout::{Layer, Setup};
use crate::world::collider::PosedCollider;
use crate::world::hash::Discs;
use crate::world::index::Group;

/// The hidden part may be off by this fraction of the sprite's height, besides rounding.
const SHARE_TOLERANCE: f64 = 0.02;
/// Doubling a search's reach this often takes in any canvas.
const MOST_DOUBLINGS: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Tuck {
    /// The hosts' layer.
    pub under: u16,
    share: f64,
    rounding: f64,
}

/// Three points up the middle of a posed sprite.
struct Stem {
    base: Point,
    /// Where it comes out from under its host.
    neck: Point,
    tip: Point,
}

impl Tuck {
    /// None if the layer is not tucked.
    pub fn of(setup: &Setup, layer: &Layer) -> Option<Self> {
        let tuck = layer.tuck.as_ref()?;
        Some(Self {
            under: setup.layer_named(&tuck.under)? as u16,
            share: tuck.share,
            rounding: Steps::of(layer.snap).most_rounding(),
        })
    }

    /// The point of a posed sprite that belongs on the edge of its host.
    pub fn neck(&self, sprite: &Sprite, transform: &Transform) -> Point {
        self.stem(sprite, transform).neck
    }

    /// Where a ray from the middle of a host last leaves it.
    pub fn rim(host: &PosedCollider, heading: Point) -> Point {
        let Discs { center, outer, .. } = host.discs();
        let ray = Sweep::new(center, center + heading * (2.0 * outer), 0.0);
        let spans = ray.through(&host.shape());
        ray.at(spans.last().map_or(outer, |span| span.leave))
    }

    pub fn is_broken_by(&self, subject: &Subject) -> bool {
        let stem = self.stem(subject.sprite(), &subject.collider.transform);
        let search = Discs::outer_only(stem.neck, self.tolerance(&stem));
        let index = subject.index;
        !index.any(Group::Layer(self.under), search, &mut 0, |id, shift| {
            self.is_under(&stem, &index.collider_of(id).shifted(shift))
        })
    }

    /// The shortest move found that tucks a sprite under a host, without turning it.
    pub fn move_under(&self, subject: &Subject) -> Option<Point> {
        let stem = self.stem(subject.sprite(), &subject.collider.transform);
        let index = subject.index;
        let mut reach = subject.discs.outer;
        let mut moves = Vec::new();
        for _ in 0..MOST_DOUBLINGS {
            let search = Discs::outer_only(stem.neck, reach);
            index.any(Group::Layer(self.under), search, &mut 0, |id, shift| {
                moves.push(self.move_to(&stem, &index.collider_of(id).shifted(shift)));
                false
            });
            if !moves.is_empty() {
                break;
            }
            reach *= 2.0;
        }
        moves
            .into_iter()
            .min_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// To the nearest part of the rim if the sprite is tucked there, else to the part that it
    /// points away from.
    fn move_to(&self, stem: &Stem, host: &PosedCollider) -> Point {
        let bearing = (stem.neck - host.discs().center).unit();
        let nearest = Self::rim(host, bearing) - stem.neck;
        if self.is_under(stem, &host.shifted(-nearest)) {
            return nearest;
        }
        Self::rim(host, (stem.tip - stem.base).unit()) - stem.neck
    }

    fn stem(&self, sprite: &Sprite, transform: &Transform) -> Stem {
        let bounds = sprite.solid_bounds();
        let base = transform.apply(Point::new(bounds.center().x, bounds.max.y));
        let tip = transform.apply(Point::new(bounds.center().x, bounds.min.y));
        let neck = base + (tip - base) * self.share;
        Stem { base, neck, tip }
    }

    fn tolerance(&self, stem: &Stem) -> f64 {
        self.rounding + SHARE_TOLERANCE * stem.base.distance(stem.tip)
    }

    fn is_under(&self, stem: &Stem, host: &PosedCollider) -> bool {
        let tolerance = self.tolerance(stem);
        let shape = host.shape();
        let hidden = [stem.base, (stem.base + stem.neck) * 0.5, stem.neck];
        let shown = [stem.neck, (stem.neck + stem.tip) * 0.5, stem.tip];
        let points_away = (stem.tip - stem.base).dot(stem.neck - host.discs().center) > 0.0;
        points_away
            && hidden.iter().all(|&point| shape.reaches(point, tolerance))
            && !shown.iter().any(|&point| shape.reaches(point, -tolerance))
    }
}

/// The gap between a tucked layer and its hosts' layer, which a sprite and its own host need not
/// keep. Both layers have this rule.
#[derive(Debug)]
pub struct TuckGap {
    pub to_layer: u16,
    pub gap: f64,
    pub tuck: Tuck,
}

impl TuckGap {
    /// Whether `test` holds for a neighbour that is too close, among those that are counted.
    pub fn any_too_close(
        &self,
        subject: &Subject,
        is_counted: &dyn Fn(u32) -> bool,
        test: &mut dyn FnMut(Neighbour) -> bool,
    ) -> bool {
        let index = subject.index;
        let gap = self.gap;
        let search = Discs::outer_only(subject.discs.center, subject.discs.outer + gap);
        index.any(Group::Layer(self.to_layer), search, &mut 0, |id, shift| {
            let other = index.collider_of(id).shifted(shift);
            let (sprite, tucked, host) = if self.to_layer == self.tuck.under {
                (subject.sprite(), &subject.collider, &other)
            } else {
                let sprite = index.setup.sprite(&index.placements()[id as usize]);
                (sprite, &other, &subject.collider)
            };
            is_counted(id)
                && !self
                    .tuck
                    .is_under(&self.tuck.stem(sprite, &tucked.transform), host)
                && subject.collider.closer_than(&other, gap)
                && test(Neighbour { id, shift, gap })
        })
    }
}
