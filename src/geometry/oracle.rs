//! Our predicates against parry2d's, on seeded random shapes. Parry gets each shape as convex
//! pieces on the canvas.

use parry2d_f64::math::{Pose as Isometry, Vector};
use parry2d_f64::query::{self, Ray, ShapeCastOptions};
use parry2d_f64::shape::SharedShape;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    Collider, Point, Pose, Posed, Rect, Ring, Shape, Sweep, Transform, convex_hull, direction,
    ring_edges,
};

const HOME: Isometry = Isometry::IDENTITY;
const CASES: usize = 400;
/// How closely parry's iterations converge.
const CLOSE: f64 = 1e-3;

struct Dice(ChaCha8Rng);

impl Dice {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }

    fn point(&mut self, reach: f64) -> Point {
        Point::new(self.between(-reach, reach), self.between(-reach, reach))
    }

    fn toss(&mut self) -> bool {
        self.0.next_u32() & 1 == 1
    }

    /// A concave ring, each of whose corners can be seen from the origin.
    fn star(&mut self, near: f64, far: f64) -> Ring {
        (0..9)
            .map(|corner| direction(f64::from(corner) * 40.0) * self.between(near, far))
            .collect()
    }

    /// One of the five colliders. The outline is a concave band around a hole with an island in it.
    fn specimen(&mut self, kind: usize) -> Specimen {
        let a = self.point(10.0);
        let b = self.point(10.0);
        let radius = self.between(1.0, 9.0);
        let (collider, cores, radius) = match kind {
            0 => (
                Collider::Circle { center: a, radius },
                vec![vec![a]],
                radius,
            ),
            1 => (Collider::Capsule { a, b, radius }, vec![vec![a, b]], radius),
            2 => {
                let rect = Rect::enclosing([a, b]).grown(0.5);
                (
                    Collider::Box {
                        min: rect.min,
                        max: rect.max,
                    },
                    vec![rect.corners().into()],
                    0.0,
                )
            }
            3 => {
                let points = convex_hull((0..8).map(|_| self.point(12.0)).collect());
                (
                    Collider::Hull {
                        points: points.clone(),
                    },
                    vec![points],
                    0.0,
                )
            }
            _ => {
                let outer = self.star(11.0, 22.0);
                let hole = self.star(7.0, 10.0);
                let island: Ring = Rect::around(Point::ZERO, 1.0).corners().into();
                let band = ring_edges(&outer).zip(ring_edges(&hole));
                let triangles = band.flat_map(|(far, near)| {
                    [vec![near.a, far.a, far.b], vec![near.a, far.b, near.b]]
                });
                let cores = triangles.chain([island.clone()]).collect();
                (
                    Collider::Outline {
                        rings: vec![hole, outer, island],
                    },
                    cores,
                    0.0,
                )
            }
        };
        // Scales far apart put some shapes wholly inside others.
        let scale = if self.toss() {
            self.between(0.1, 0.5)
        } else {
            self.between(1.0, 3.0)
        };
        let pose = Pose {
            at: self.point(14.0),
            rotation: self.between(0.0, 360.0),
            scale,
            flip_x: self.toss(),
            flip_y: self.toss(),
        };
        let pivot = self.point(3.0);
        let pieces = cores
            .iter()
            .map(|core| piece(core, radius, &pose, pivot))
            .collect();
        Specimen {
            shape: collider.shape(),
            transform: pose.transform(pivot),
            pieces,
        }
    }
}

struct Specimen {
    shape: Shape,
    transform: Transform,
    pieces: Vec<SharedShape>,
}

impl Specimen {
    fn posed(&self) -> Posed<'_> {
        self.shape.posed(self.transform)
    }

    /// Parry's distance after this one has moved `by`; negative by the depth of the deepest overlap
    /// of two pieces.
    fn clearance(&self, by: Point, other: &Self) -> f64 {
        let moved = Isometry::from_translation(vector(by));
        let pairs = self
            .pieces
            .iter()
            .flat_map(|ours| other.pieces.iter().map(move |theirs| (ours, theirs)));
        let contacts = pairs
            .map(|(ours, theirs)| query::contact(&moved, &**ours, &HOME, &**theirs, 1e4).unwrap());
        contacts
            .map(|contact| contact.unwrap().dist)
            .fold(f64::MAX, f64::min)
    }

    /// How far a ray or a circle gets before parry says that it hits this one.
    fn first_hit(&self, from: Point, to: Point, radius: f64) -> Option<f64> {
        let heading = vector((to - from).unit());
        let length = from.distance(to);
        let hits = self.pieces.iter().filter_map(|piece| {
            if radius == 0.0 {
                return piece.cast_ray(&HOME, &Ray::new(vector(from), heading), length, true);
            }
            let hit = query::cast_shapes(
                &Isometry::from_translation(vector(from)),
                heading,
                &*SharedShape::ball(radius),
                &HOME,
                Vector::ZERO,
                &**piece,
                ShapeCastOptions::with_max_time_of_impact(length),
            );
            hit.unwrap().map(|hit| hit.time_of_impact)
        });
        hits.reduce(f64::min)
    }
}

fn vector(point: Point) -> Vector {
    Vector::new(point.x, point.y)
}

/// Posed with parry's own maths, so that our transforms are tested too.
fn piece(core: &[Point], radius: f64, pose: &Pose, pivot: Point) -> SharedShape {
    let flip = Vector::new(
        if pose.flip_x { -1.0 } else { 1.0 },
        if pose.flip_y { -1.0 } else { 1.0 },
    );
    let place = Isometry::new(vector(pose.at), pose.rotation.to_radians());
    let points: Vec<Vector> = core
        .iter()
        .map(|&point| place * (vector(point - pivot) * flip * pose.scale))
        .collect();
    match points[..] {
        [a] => SharedShape::compound(vec![(
            Isometry::from_translation(a),
            SharedShape::ball(radius * pose.scale),
        )]),
        [a, b] => SharedShape::capsule(a, b, radius * pose.scale),
        _ => SharedShape::convex_hull(&points).unwrap(),
    }
}

/// Runs `test` on every pairing of the five colliders, each time with a gap or with none.
fn each_pair(seed: u64, cases: usize, mut test: impl FnMut(&Specimen, &Specimen, f64)) {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
    for case in 0..25 * cases {
        let gap = if dice.toss() {
            dice.between(0.0, 6.0)
        } else {
            0.0
        };
        test(&dice.specimen(case % 5), &dice.specimen(case / 5 % 5), gap);
    }
}

#[test]
fn overlaps_gaps_and_distances_agree_with_parry() {
    let mut clear = 0;
    let mut swallowed = 0;
    each_pair(1, CASES, |a, b, gap| {
        let (ours, theirs) = (a.posed(), b.posed());
        let expected = a.clearance(Point::ZERO, b);
        assert!((ours.distance(&theirs) - expected.max(0.0)).abs() < CLOSE);
        for gap in [gap, expected - 2.0 * CLOSE, expected + 2.0 * CLOSE] {
            if gap >= 0.0 && (expected - gap).abs() > CLOSE {
                assert_eq!(
                    ours.closer_than(&theirs, gap),
                    expected < gap,
                    "{ours:?} {theirs:?} {gap}"
                );
            }
        }
        clear += usize::from(expected > 0.0);
        swallowed += usize::from(theirs.reaches(
            ours.rough_bounds().center(),
            -ours.rough_bounds().size().length() / 2.0,
        ));
    });
    assert!(
        (5 * CASES..20 * CASES).contains(&clear) && swallowed > CASES / 4,
        "{clear} clear, {swallowed} swallowed"
    );
}

#[test]
fn the_way_out_ends_at_the_gap_and_is_the_shortest_for_convex_shapes() {
    each_pair(2, CASES / 4, |a, b, gap| {
        let before = a.clearance(Point::ZERO, b);
        let Some(way) = a.posed().way_out(&b.posed(), gap) else {
            return assert!(before > gap - CLOSE);
        };
        // Parry is least sure of shapes that just touch, so it is asked a little further on.
        let after = a.clearance(way + way.unit() * 0.01, b);
        assert!(
            (gap - CLOSE..gap + 0.05).contains(&after),
            "{after} in place of {gap}"
        );
        if a.pieces.len() + b.pieces.len() == 2 {
            assert!(
                (way.length() - (gap - before)).abs() < 0.02,
                "{} in place of {}",
                way.length(),
                gap - before
            );
        }
    });
}

#[test]
fn rays_and_sweeps_enter_and_leave_where_parry_says() {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(3));
    let mut hits = 0;
    for case in 0..25 * CASES {
        let target = dice.specimen(case % 5);
        let from = dice.point(50.0);
        let to = dice.point(50.0);
        let radius = if dice.toss() {
            dice.between(0.1, 8.0)
        } else {
            0.0
        };
        let spans = Sweep::new(from, to, radius).through(&target.posed());
        let ours = [
            spans.first().map(|span| span.enter),
            spans.last().map(|span| from.distance(to) - span.leave),
        ];
        let theirs = [
            target.first_hit(from, to, radius),
            target.first_hit(to, from, radius),
        ];
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            assert!(
                (ours.unwrap_or(-1.0) - theirs.unwrap_or(-1.0)).abs() < 0.02,
                "{case}: {ours:?}, not {theirs:?}"
            );
        }
        hits += spans.len().min(1);
    }
    assert!((5 * CASES..20 * CASES).contains(&hits), "{hits} hits");
}
