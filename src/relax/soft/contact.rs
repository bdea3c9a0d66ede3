//! How hard two particles press on each other.

use wide::f32x4;

use super::distance_grid::{DistanceGrid, Quad};
use super::particle::Particle;
use crate::geometry::{Point, Transform};

/// The energy between a first and a second particle, and how it changes as they move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    pub energy: f64,
    /// By the first's position. That by the second's is its opposite.
    pub gradient: Point,
    /// By the turn of each, in radians.
    pub torques: [f64; 2],
    /// By the distance that they should keep.
    pub pressure: f64,
    /// How far the deepest point is short of that distance.
    pub deepest: f64,
}

impl Contact {
    /// Adds a point of the first, at `arm` from its centre, that is `depth` too far against `normal`.
    #[inline]
    pub fn add_point(&mut self, arm: Point, normal: Point, depth: f64) {
        if depth > 0.0 {
            let gradient = normal * -depth;
            self.energy += 0.5 * depth * depth;
            self.gradient = self.gradient + gradient;
            self.torques[0] += arm.cross(gradient);
            self.pressure += depth;
            self.deepest = self.deepest.max(depth);
        }
    }

    /// Adds the same pair's contact the other way round.
    #[inline(always)]
    fn add_reversed(&mut self, other: Self) {
        self.energy += other.energy;
        self.gradient = self.gradient - other.gradient;
        self.torques[0] += other.torques[1];
        self.torques[1] += other.torques[0];
        self.pressure += other.pressure;
        self.deepest = self.deepest.max(other.deepest);
    }
}

/// For each of a pair, a bit for every stretch of its outline that is near the other. The rest
/// need no test until the two have moved (a Verlet list).
pub type NearStretches = [u64; 2];

/// Two particles that should keep `distance` apart.
#[derive(Clone, Copy)]
pub struct Encounter<'e> {
    pub first: &'e Particle<'e>,
    pub second: &'e Particle<'e>,
    /// From the second's centre to the first's, across a seam if they meet there.
    pub offset: Point,
    pub distance: f64,
}

impl<'e> Encounter<'e> {
    /// The stretches that are within `skin` of pressing, and how far the two may move until
    /// another could.
    #[inline]
    pub fn survey(&self, skin: f64) -> (NearStretches, f64) {
        let clearance =
            self.offset.length() - self.first.radius() - self.second.radius() - self.distance;
        if clearance > skin {
            return ([0, 0], clearance);
        }
        if self.is_between_circles() {
            return ([1, 0], f64::INFINITY);
        }
        let (first, first_slack) = self
            .probe()
            .map_or((0, f64::INFINITY), |probe| probe.survey(skin));
        let (second, second_slack) = self
            .reversed()
            .probe()
            .map_or((0, f64::INFINITY), |probe| probe.survey(skin));
        ([first, second], first_slack.min(second_slack))
    }

    #[inline]
    pub fn contact(&self, near: NearStretches) -> Contact {
        let mut contact = Contact::default();
        if self.is_between_circles() {
            let apart = self.offset.length();
            let depth = self.first.radius() + self.second.radius() + self.distance - apart;
            let normal = if apart > 0.0 {
                self.offset / apart
            } else {
                Point::new(1.0, 0.0)
            };
            contact.add_point(Point::ZERO, normal, depth);
            return contact;
        }
        if near[0] != 0
            && let Some(probe) = self.probe()
        {
            contact = probe.contact(near[0]);
        }
        if near[1] != 0
            && let Some(probe) = self.reversed().probe()
        {
            contact.add_reversed(probe.contact(near[1]));
        }
        contact
    }

    #[inline(always)]
    fn is_between_circles(&self) -> bool {
        let is_round = |particle: &Particle| {
            particle.form.is_circle
                || particle
                    .form
                    .is_a_dot_from(self.distance / particle.scale())
        };
        is_round(self.first) && is_round(self.second)
    }

    #[inline(always)]
    fn reversed(&self) -> Self {
        Self {
            first: self.second,
            second: self.first,
            offset: -self.offset,
            distance: self.distance,
        }
    }

    /// The first's points against the second's grid; none where the other way round says it all.
    #[inline(always)]
    fn probe(&self) -> Option<Probe<'e>> {
        let Self {
            first,
            second,
            offset,
            distance,
        } = *self;
        let reach = distance + first.form.point_radius * first.scale();
        let own_reach = reach / second.scale();
        let is_needless = second.form.is_circle || second.form.is_a_dot_from(own_reach);
        if is_needless && first.form.is_solid() && !first.form.is_circle {
            return None;
        }
        let grid = second.form.grid(own_reach)?;
        let about_second = Transform {
            origin: offset,
            ..*first.transform()
        };
        let local = about_second.seen_from(&Transform {
            origin: Point::ZERO,
            ..*second.transform()
        });
        let per_cell = 1.0 / grid.cell;
        Some(Probe {
            encounter: *self,
            grid,
            x_axis: splat(local.x_axis * per_cell),
            y_axis: splat(local.y_axis * per_cell),
            origin: splat((local.origin - grid.origin) * per_cell),
            reach: f32x4::splat(own_reach as f32),
        })
    }
}

/// One particle's points in the grid of another. Distances are in the other's own units.
struct Probe<'p> {
    encounter: Encounter<'p>,
    grid: &'p DistanceGrid,
    /// These take a point of the first's form to the grid's cells.
    x_axis: Quad,
    y_axis: Quad,
    origin: Quad,
    /// A point presses if its distance is less than this.
    reach: f32x4,
}

impl Probe<'_> {
    #[inline(always)]
    fn in_cells(&self, Quad { x, y }: Quad) -> Quad {
        Quad {
            x: self.x_axis.x * x + self.y_axis.x * y + self.origin.x,
            y: self.x_axis.y * x + self.y_axis.y * y + self.origin.y,
        }
    }

    #[inline]
    fn survey(&self, skin: f64) -> (u64, f64) {
        let Encounter { first, second, .. } = self.encounter;
        let limit = self.reach + f32x4::splat((skin / second.scale()) as f32);
        let relative_scale = f32x4::splat((first.scale() / second.scale()) as f32);
        let mut near = 0;
        let mut least_of_others = f32x4::splat(f32::MAX);
        for (group, bounds) in first.form.stretch_bounds.iter().enumerate() {
            let least = self.grid.least_distance(self.in_cells(bounds.centers))
                - bounds.radii * relative_scale;
            let is_doubtful = least.simd_lt(limit);
            least_of_others = is_doubtful.select(least_of_others, least_of_others.fast_min(least));
            for lane in set_bits(is_doubtful.to_bitmask().into()) {
                let least = self.least_distance_of(4 * group + lane);
                if least.simd_lt(limit).any() {
                    near |= 1 << (4 * group + lane);
                } else {
                    least_of_others = least_of_others.fast_min(least);
                }
            }
        }
        let slack = (least_of_others - self.reach)
            .to_array()
            .into_iter()
            .fold(f32::MAX, f32::min);
        (near, f64::from(slack) * second.scale())
    }

    #[inline(always)]
    fn least_distance_of(&self, stretch: usize) -> f32x4 {
        let mut least = f32x4::splat(f32::MAX);
        for &points in self.encounter.first.form.stretch(stretch) {
            least = least.fast_min(self.grid.least_distance(self.in_cells(points)));
        }
        least
    }

    #[inline(always)]
    fn contact(&self, near: u64) -> Contact {
        let Encounter {
            first,
            second,
            offset,
            ..
        } = self.encounter;
        let [mut squares, mut depths, mut deepest] = [f32x4::ZERO; 3];
        let [mut push_x, mut push_y, mut moment] = [f32x4::ZERO; 3];
        for stretch in set_bits(near) {
            for &points in first.form.stretch(stretch) {
                let points = self.in_cells(points);
                let sampled = self.grid.sample(points);
                let depth = (self.reach - sampled.distance).fast_max(f32x4::ZERO);
                let (x, y) = (depth * sampled.slope.x, depth * sampled.slope.y);
                squares += depth * depth;
                depths += depth;
                deepest = deepest.fast_max(depth);
                push_x += x;
                push_y += y;
                moment += points.x * y - points.y * x;
            }
        }
        if !depths.simd_gt(f32x4::ZERO).any() {
            return Contact::default();
        }
        let [squares, depths, push_x, push_y] = sums([squares, depths, push_x, push_y]);
        let [moment, ..] = sums([moment; 4]);

        // From the grid's cells to the second's form, and from there to the canvas.
        let transform = second.transform();
        let push = Point::new(push_x, push_y) / self.grid.cell;
        let gradient = -transform.apply_to_offset(push);
        let signed_area = transform.x_axis.cross(transform.y_axis);
        let torque_about_second = -(moment + self.grid.origin.cross(push)) * signed_area;
        let scale = second.scale();
        Contact {
            energy: 0.5 * squares * scale * scale,
            gradient,
            torques: [
                torque_about_second - offset.cross(gradient),
                -torque_about_second,
            ],
            pressure: depths * scale,
            deepest: f64::from(deepest.to_array().into_iter().fold(0.0, f32::max)) * scale,
        }
    }
}

#[inline(always)]
fn splat(point: Point) -> Quad {
    Quad {
        x: f32x4::splat(point.x as f32),
        y: f32x4::splat(point.y as f32),
    }
}

/// The sum of each vector's lanes, in an order that is the same on every processor.
#[inline(always)]
fn sums(vectors: [f32x4; 4]) -> [f64; 4] {
    let [a, b, c, d] = f32x4::transpose(vectors);
    ((a + b) + (c + d)).to_array().map(f64::from)
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
