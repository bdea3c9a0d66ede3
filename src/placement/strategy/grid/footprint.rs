//! The room that a sprite needs around its site.

use crate::geometry::{Point, Pose, Rect, Steps};
use crate::placement::quota::Quota;
use crate::world::World;

/// Anchors are multiples of this, so that a pivot in the middle is found to be there exactly.
const ANCHOR_STEP: f64 = 1e-3;

/// Bounds about a site that hold in every pose.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub collider: Rect,
    /// Collider and art together.
    pub art: Rect,
}

impl Footprint {
    /// For all of these quotas, with positions rounded to `steps`.
    pub fn of_all(world: &World, quotas: &[Quota], steps: Steps) -> Self {
        let mut all = Self {
            collider: Rect::EMPTY,
            art: Rect::EMPTY,
        };
        for quota in quotas {
            if turns_by_right_angles(quota) {
                all.add_each_pose(world, quota, steps);
            } else {
                all.add_any_turn(world, quota, steps);
            }
        }
        all
    }

    fn add_any_turn(&mut self, world: &World, quota: &Quota, steps: Steps) {
        let sprite = &world.setup.sprites[usize::from(quota.sprite)];
        let anchor = anchor(world, quota);
        let rounding = rounding(anchor, sprite.pivot, steps);
        let collider = world.body(quota.sprite).outer.radius;
        let hull = sprite.art_hull.iter().flatten();
        let art = hull
            .map(|point| point.distance(anchor))
            .fold(collider, f64::max);
        let scale = quota.scales.span().high;
        self.add(
            Rect::around(Point::ZERO, collider * scale + rounding),
            Rect::around(Point::ZERO, art * scale + rounding),
        );
    }

    fn add_each_pose(&mut self, world: &World, quota: &Quota, steps: Steps) {
        let sprite = &world.setup.sprites[usize::from(quota.sprite)];
        let anchor = anchor(world, quota);
        for mut pose in largest_poses(quota) {
            pose.at = -pose.transform(sprite.pivot).apply(anchor);
            // At one scale it is known where rounding takes the sprite.
            let mut margin = 0.0;
            if quota.scales.span().is_fixed() {
                pose.at = pose.at.map(|value| steps.round(value));
            } else {
                margin = rounding(anchor, sprite.pivot, steps);
            }
            let transform = pose.transform(sprite.pivot);
            let collider = world.body(quota.sprite).bounds(&transform);
            let hull = sprite.art_hull.iter().flatten();
            let art = collider.union(Rect::enclosing(hull.map(|&point| transform.apply(point))));
            self.add(collider.grown(margin), art.grown(margin));
        }
    }

    fn add(&mut self, collider: Rect, art: Rect) {
        self.collider = self.collider.union(collider);
        self.art = self.art.union(art);
    }
}

pub fn turns_by_right_angles(quota: &Quota) -> bool {
    !quota.is_tilted && quota.turns.values().all(|turn| turn % 90.0 == 0.0)
}

/// The point of a sprite's image that goes on a site: the middle of the room that it needs.
pub fn anchor(world: &World, quota: &Quota) -> Point {
    let body = world.body(quota.sprite);
    let middle = if turns_by_right_angles(quota) {
        body.shape.bounds().center()
    } else {
        body.outer.center
    };
    middle.map(|value| Steps::of(ANCHOR_STEP).round(value))
}

/// How far along an axis rounding may move the anchor off its site.
fn rounding(anchor: Point, pivot: Point, steps: Steps) -> f64 {
    if anchor == pivot {
        0.0
    } else {
        steps.step() / 2.0 + ANCHOR_STEP
    }
}

/// Every turn and flip of a quota, at its largest scale and at the origin.
fn largest_poses(quota: &Quota) -> Vec<Pose> {
    let scale = quota.scales.span().high;
    let mut poses = Vec::new();
    for rotation in quota.turns.values() {
        for flip_x in [false, quota.flip.x] {
            for flip_y in [false, quota.flip.y] {
                poses.push(Pose {
                    at: Point::ZERO,
                    rotation,
                    scale,
                    flip_x,
                    flip_y,
                });
            }
        }
    }
    poses
}
