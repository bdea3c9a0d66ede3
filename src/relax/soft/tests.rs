//! The soft shapes, against exact geometry and against differences of their own energy.

use super::container::Container;
use super::energy::Energy;
use super::form::Form;
use super::lbfgs::Objective;
use super::{Model, Particle, Squeeze, System, Turning};
use crate::assets::Sprite;
use crate::geometry::{Axes, Body, Collider, Point, Pose, Rect, Topology};
use crate::monitor::Cancel;

const SIDE: f64 = 200.0;
const UNIT: f64 = 16.0;

fn colliders() -> Vec<Collider> {
    let hook = [
        (0, 0),
        (36, 0),
        (36, 8),
        (8, 8),
        (8, 20),
        (28, 20),
        (28, 28),
        (0, 28),
    ];
    let hook = hook.map(|(x, y)| Point::new(x.into(), y.into()));
    vec![
        Collider::Outline {
            rings: vec![hook.into()],
        },
        Collider::Circle {
            center: Point::new(14.0, 14.0),
            radius: 14.0,
        },
        Collider::Capsule {
            a: Point::new(6.0, 6.0),
            b: Point::new(30.0, 12.0),
            radius: 6.0,
        },
        Collider::Box {
            min: Point::ZERO,
            max: Point::new(30.0, 18.0),
        },
    ]
}

fn form(collider: &Collider) -> Form {
    let sprite = Sprite {
        name: String::new(),
        image: None,
        frame: None,
        cutout: Default::default(),
        width: 40,
        height: 40,
        pivot: Point::ZERO,
        collider: collider.clone(),
        art_hull: None,
        base: None,
    };
    Form::of_sprite(&sprite, &Body::new(collider))
}

fn model(wraps: bool, cancel: &Cancel) -> Model<'_> {
    let topology = Topology::new(Point::new(SIDE, SIDE), Axes { x: wraps, y: wraps });
    Model {
        topology,
        container: Container {
            walls: topology.walls(0.0),
            barriers: None,
            cleared: None,
            fences: Vec::new(),
        },
        turning: Turning::Between(f64::NEG_INFINITY, f64::INFINITY),
        upright: None,
        cancel,
    }
}

/// Six rows of six, in all sorts of poses, that press on each other and on the walls.
fn crowd<'c>(model: &'c Model, forms: &'c [Form]) -> System<'c> {
    let particles = (0..36u32).map(|index| {
        let cell = Point::new((index % 6).into(), (index / 6).into());
        let pose = Pose {
            at: (cell + Point::new(0.43, 0.56)) * (SIDE / 6.0),
            rotation: f64::from(index * 47),
            scale: 0.8 + f64::from(index % 5) / 10.0,
            flip_x: index % 3 == 0,
            flip_y: index % 7 == 0,
        };
        Particle::new(&forms[index as usize % forms.len()], pose)
    });
    System {
        model,
        particles: particles.collect(),
        fixed: 0,
        padding: 3.0,
        tolerance: 0.0,
        unit: UNIT,
    }
}

fn evaluate(energy: &mut Energy) -> (f64, Vec<f32>) {
    let mut gradient = vec![0.0; energy.variables()];
    (energy.evaluate(&mut gradient), gradient)
}

#[test]
fn distances_are_those_of_the_exact_shape() {
    for collider in colliders() {
        let form = form(&collider);
        let particle = Particle::new(&form, Pose::at(form.centroid));
        let shape = collider.shape();
        for step in 0..400 {
            let point =
                Point::new((step % 20).into(), (step / 20).into()) * 2.3 - Point::new(4.0, 4.0);
            let exact = -shape.depth(point);
            if exact < 3.0 {
                let error = particle.distance_from(point, 3.5) - exact;
                assert!(error.abs() < 0.3, "{error} at {point:?} of {collider:?}");
            }
        }
    }
}

#[test]
fn the_gradient_is_the_slope_of_the_energy() {
    const STEP: f32 = 0.01;
    let cancel = Cancel::new();
    let forms: Vec<Form> = colliders().iter().map(form).collect();
    for wraps in [false, true] {
        let model = model(wraps, &cancel);
        let mut system = crowd(&model, &forms);
        let mut energy = Energy::new(&mut system, Some(1.0));
        let (_, gradient) = evaluate(&mut energy);
        let mut errors = 0.0;
        let mut sizes = 0.0;
        for (variable, &term) in gradient.iter().enumerate() {
            let [ahead, behind, _] = [STEP, -2.0 * STEP, STEP].map(|change| {
                let mut step = vec![0.0; gradient.len()];
                step[variable] = change;
                energy.move_by(&step);
                evaluate(&mut energy).0
            });
            let slope = (ahead - behind) / f64::from(2.0 * STEP);
            errors += (slope - f64::from(term)).abs();
            sizes += slope.abs();
        }
        assert!(
            sizes > 100.0 && errors < 0.01 * sizes,
            "{errors} of {sizes}"
        );
    }
}

#[test]
fn old_lists_miss_no_contact() {
    let cancel = Cancel::new();
    let forms: Vec<Form> = colliders().iter().map(form).collect();
    let model = model(true, &cancel);
    let mut system = crowd(&model, &forms);
    for steps in [1, 3, 8, 20] {
        let mut energy = Energy::new(&mut system, None);
        let step: Vec<f32> = (0..energy.variables())
            .map(|variable| (variable * 7 % 11) as f32 / 10.0 - 0.5)
            .collect();
        let mut with_old_lists = 0.0;
        for _ in 0..steps {
            energy.move_by(&step);
            with_old_lists = evaluate(&mut energy).0;
        }
        let fresh = evaluate(&mut Energy::new(&mut system, None)).0;
        assert!(fresh > 1.0 && (with_old_lists - fresh).abs() < 1e-3 * fresh);
    }
}

#[test]
fn four_circles_settle_in_the_corners_of_a_square() {
    let cancel = Cancel::new();
    let model = model(false, &cancel);
    let circle = form(&colliders()[1]);
    let starts = [(70.0, 80.0), (120.0, 75.0), (85.0, 130.0), (125.0, 120.0)];
    let mut system = crowd(&model, std::slice::from_ref(&circle));
    system.particles = starts
        .map(|(x, y)| Particle::new(&circle, Pose::at(Point::new(x, y))))
        .into();
    system.settle(Squeeze {
        pressure: 0.01,
        precision: 0.001,
        most_evaluations: 1000,
    });
    assert!(
        (system.padding - (SIDE / 2.0 - 28.0)).abs() < 0.3,
        "{}",
        system.padding
    );
    let middle = Rect::new(Point::ZERO, Point::new(SIDE, SIDE)).center();
    for particle in system.moving() {
        let from_middle = (particle.center() - middle).map(f64::abs);
        assert!(from_middle.distance(middle / 2.0) < 0.3, "{from_middle:?}");
    }
}
