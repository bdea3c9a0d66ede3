//! The rows and columns of a grid: how tight they can be, and how they spread over a frame.

use super::Brief;
use crate::geometry::Steps;
use crate::geometry::{Point, Pose, Rect};
use crate::placement::Lattice;
use crate::placement::quota::Quota;
use crate::world::World;

/// The height of a row of a hexagonal lattice over its pitch.
const HEX_ROW: f64 = 0.866_025_403_784_438_6;

/// A hole shows in every repeat of a tile. It is as bad as stretching the grid by this much more.
const HOLE: f64 = 1.05;

fn is_squarely_turned(quota: &Quota) -> bool {
    quota.turns.values().all(|turn| turn % 90.0 == 0.0)
}

/// The point of a sprite's image that goes on a site: the middle of the room that it needs.
pub fn anchor(world: &World, quota: &Quota) -> Point {
    let body = world.crowd.body(quota.sprite);
    let middle = if is_squarely_turned(quota) {
        body.shape.bounds().center()
    } else {
        body.outer.center
    };
    middle.map(|value| Steps::of(1e-3).round(value))
}

/// What a quota's colliders and its art can cover around a site, in any of its poses.
fn reach(world: &World, quota: &Quota, steps: Steps) -> [Rect; 2] {
    let (sprite, body) = (
        &world.setup.sprites[usize::from(quota.sprite)],
        world.crowd.body(quota.sprite),
    );
    let (anchor, scales) = (anchor(world, quota), quota.scales.span());
    let art = sprite.art_hull.iter().flatten();
    let rounding = if anchor == sprite.pivot {
        0.0
    } else {
        steps.step() / 2.0 + 1e-3
    };
    if !is_squarely_turned(quota) {
        let farthest = art
            .map(|point| point.distance(anchor))
            .fold(body.outer.radius, f64::max);
        return [body.outer.radius, farthest]
            .map(|radius| Rect::around(Point::ZERO, radius * scales.high + rounding));
    }
    let mut reach = [Rect::EMPTY; 2];
    for (rotation, flips) in quota
        .turns
        .values()
        .flat_map(|turn| (0..4).map(move |flips| (turn, flips)))
    {
        let (flip_x, flip_y) = (
            quota.flip.x && flips & 1 == 1,
            quota.flip.y && flips & 2 == 2,
        );
        let pose = Pose {
            at: Point::ZERO,
            rotation,
            scale: scales.high,
            flip_x,
            flip_y,
        };
        let exact = -pose.transform(sprite.pivot).apply(anchor);
        let (at, spare) = if scales.is_fixed() {
            (exact.map(|v| steps.round(v)), 0.0)
        } else {
            (exact, rounding)
        };
        let transform = Pose { at, ..pose }.transform(sprite.pivot);
        let collider = body.bounds(&transform);
        let art = collider.union(Rect::enclosing(
            art.clone().map(|&point| transform.apply(point)),
        ));
        reach = [
            reach[0].union(collider.grown(spare)),
            reach[1].union(art.grown(spare)),
        ];
    }
    reach
}

/// What limits the sites along one axis, counted in the steps that positions take.
#[derive(Clone, Copy, Debug)]
struct Axis {
    /// The frame's length.
    length: f64,
    /// The first and last position that keeps a sprite within the frame.
    low: f64,
    high: f64,
    tightest: f64,
    wraps: bool,
    /// How much of a pitch every second row sticks out.
    stagger: f64,
}

impl Axis {
    fn most(&self) -> u64 {
        let fit = |length: f64| length / self.tightest + 1e-9;
        (if self.wraps {
            fit(self.length)
        } else {
            fit(self.high - self.low) + 1.0 - self.stagger
        } as u64)
            .max(1)
    }

    /// The first position and the pitch of `count` sites, centred.
    fn spread(&self, count: u64) -> (f64, f64) {
        let count = count as f64;
        if self.wraps {
            return (self.length / count / 2.0, self.length / count);
        }
        let gaps = count - 1.0 + self.stagger;
        let widest = if gaps > 0.0 {
            ((self.high - self.low) / gaps).max(0.0)
        } else {
            f64::MAX
        };
        let pitch = (self.length / (count + self.stagger))
            .max(self.tightest)
            .min(widest);
        // A whole pitch keeps every gap equal after rounding; it is taken if that leaves no wide border.
        let pitch = if pitch.fract() * count < pitch / 2.0 {
            pitch.floor()
        } else {
            pitch
        };
        ((self.low + self.high - pitch * gaps) / 2.0, pitch)
    }
}

/// All the grids that a layer could use.
pub struct Lattices {
    axes: [Axis; 2],
    /// The height of a row over the width of a column, ideally.
    aspect: f64,
    steps: Steps,
    is_staggered: bool,
    /// Whether x and y are swapped, so that the lattice's rows run down the canvas.
    is_upright: bool,
}

/// One grid.
#[derive(Clone, Copy, Debug)]
pub struct Sites {
    pub columns: u64,
    pub rows: u64,
    first: Point,
    pub pitch: Point,
    /// How much wider the pitch is than the sprites need.
    pub play: Point,
    is_staggered: bool,
    is_upright: bool,
    steps: Steps,
}

impl Lattices {
    pub fn new(world: &World, brief: Brief, lattice: Lattice) -> Self {
        let (domain, steps) = (brief.domain, brief.domain.steps);
        let reaches = brief.quotas.iter().map(|quota| reach(world, quota, steps));
        let [collider, art] = reaches.fold([Rect::EMPTY; 2], |all, one| {
            [all[0].union(one[0]), all[1].union(one[1])]
        });
        let (frame, needed) = (
            domain.frame,
            collider
                .size()
                .map(|side| side + domain.own_gap().unwrap_or(0.0)),
        );
        let usable = if domain.is_line() {
            frame
        } else {
            Rect::new(frame.min - art.min, frame.max - art.max)
        };
        let is_staggered = lattice != Lattice::Square && !domain.is_line();
        let axis = |part: fn(Point) -> f64, wraps| Axis {
            length: part(frame.size()) / steps.step(),
            low: steps.ceil(part(usable.min)) as f64,
            high: steps.floor(part(usable.max)) as f64,
            tightest: if domain.own_gap().is_some() {
                steps.ceil(part(needed)).max(1) as f64
            } else {
                1.0
            },
            wraps,
            stagger: 0.0,
        };
        let is_upright = is_staggered && lattice == Lattice::HalfDrop;
        let mut axes = [axis(|p| p.x, domain.wrap.x), axis(|p| p.y, domain.wrap.y)];
        axes.rotate_left(is_upright.into());
        axes[0].stagger = if is_staggered { 0.5 } else { 0.0 };
        let is_round =
            |quota: &Quota| world.crowd.body(quota.sprite).is_round || !is_squarely_turned(quota);
        if lattice == Lattice::Hex && brief.quotas.iter().all(is_round) {
            // Round sprites sink into the hollows of the row above.
            let (across, half) = (axes[1].tightest, (axes[0].tightest / 2.0).floor());
            axes[1].tightest = (across * across - half * half).max(1.0).sqrt().ceil();
        }
        Self {
            axes,
            aspect: if lattice == Lattice::Hex {
                HEX_ROW
            } else {
                1.0
            },
            steps,
            is_staggered,
            is_upright,
        }
    }

    /// Staggered rows meet their own kind across a seam unless their number is even.
    fn pairs_rows(&self) -> bool {
        self.is_staggered && self.axes[1].wraps
    }

    fn most(&self) -> (u64, u64) {
        let rows = self.axes[1].most();
        (
            self.axes[0].most(),
            if self.pairs_rows() {
                (rows / 2 * 2).max(1)
            } else {
                rows
            },
        )
    }

    /// The number of sites in the tightest grid.
    pub fn capacity(&self) -> u64 {
        self.most().0 * self.most().1
    }

    /// The most even grid with at least `count` sites, or else the tightest.
    pub fn holding(&self, count: u64) -> Sites {
        let ([across, down], (most_columns, most_rows)) = (self.axes, self.most());
        let ideal = if most_rows == 1 {
            count as f64
        } else {
            (count as f64 * self.aspect * across.length / down.length).sqrt()
        };
        let shaped = |columns: u64| {
            let columns = columns.clamp(1, most_columns).min(count.max(1));
            let rows = count
                .div_ceil(columns)
                .next_multiple_of(if self.pairs_rows() { 2 } else { 1 })
                .clamp(1, most_rows);
            (count.div_ceil(rows).clamp(1, most_columns), rows)
        };
        let flaw = |&(columns, rows): &(u64, u64)| {
            let stretch =
                (down.length / rows as f64) / (self.aspect * across.length / columns as f64);
            let holes = (columns * rows).abs_diff(count);
            let repeats_a_hole = holes > 0 && (across.wraps || down.wraps);
            stretch.max(1.0 / stretch)
                + holes as f64 / count.max(1) as f64
                + if repeats_a_hole { HOLE } else { 0.0 }
        };
        let widths = ((ideal / 1.5) as u64).max((ideal as u64).saturating_sub(32))
            ..=((ideal * 1.5) as u64 + 1).min(ideal as u64 + 32);
        let choices = widths
            .map(shaped)
            .min_by(|a, b| flaw(a).total_cmp(&flaw(b)));
        let (columns, rows) = choices.unwrap_or((1, 1));
        let ((left, pitch_x), (top, pitch_y)) = (across.spread(columns), down.spread(rows));
        let [first, pitch, play] = [
            [left, top],
            [pitch_x, pitch_y],
            [pitch_x - across.tightest, pitch_y - down.tightest],
        ]
        .map(|steps| Point::from(steps) * self.steps.step());
        Sites {
            columns,
            rows,
            first,
            pitch,
            play: swapped(play.map(|v| v.max(0.0)), self.is_upright),
            is_staggered: self.is_staggered,
            is_upright: self.is_upright,
            steps: self.steps,
        }
    }

    /// The sites half way between those of [`Lattices::holding`], along the axes that wrap.
    pub fn between(&self, count: u64) -> Sites {
        let sites = self.holding(count);
        let shifts = Point::new(
            self.axes[0].wraps.into(),
            (self.axes[1].wraps && !self.is_staggered).into(),
        );
        Sites {
            first: sites.first - sites.pitch.times(shifts) / 2.0,
            ..sites
        }
    }
}

impl Sites {
    pub fn point(&self, column: u64, row: u64) -> Point {
        let shift = if self.is_staggered && row % 2 == 1 {
            0.5
        } else {
            0.0
        };
        let exact = self.first
            + Point::new(
                (column as f64 + shift) * self.pitch.x,
                row as f64 * self.pitch.y,
            );
        swapped(exact.map(|value| self.steps.round(value)), self.is_upright)
    }
}

fn swapped(point: Point, swaps: bool) -> Point {
    if swaps {
        Point::new(point.y, point.x)
    } else {
        point
    }
}
