use super::*;
use crate::geometry::signed_area;

fn fitted(name: &str, fitting: Fitting) -> Sprite {
    fixture(&format!("sprites/{name}.png"), None)
        .unwrap()
        .sources[0]
        .fit(&fitting)
        .unwrap()
        .sprite
}

#[test]
fn an_outline_keeps_bays_holes_and_islands() {
    let directions = |name| {
        fitted(name, OUTLINE)
            .collider
            .rings()
            .iter()
            .map(|ring| signed_area(ring).signum())
            .collect::<Vec<_>>()
    };
    assert_eq!(directions("ring"), [1.0, -1.0]);
    assert_eq!(directions("pebbles"), [1.0; 3]);
    let holds_the_bay = |collider| {
        fitted(
            "crescent",
            Fitting {
                collider,
                ..OUTLINE
            },
        )
        .collider
        .shape()
        .reaches(Point::new(22.0, 20.0), 0.1)
    };
    assert!(holds_the_bay(ColliderKind::Hull) && !holds_the_bay(ColliderKind::Outline));
}

#[test]
fn a_footprint_is_the_trunk_and_takes_the_pivot_and_the_base() {
    let tree = fitted(
        "tree",
        Fitting {
            footprint: Some(0.125),
            stands: true,
            ..BOX
        },
    );
    assert_eq!(
        (tree.collider, tree.pivot),
        (rectangle([16, 56, 32, 64]), Point::new(24.0, 60.0))
    );
    assert_eq!(
        tree.base,
        Some([Point::new(16.0, 64.0), Point::new(32.0, 64.0)])
    );
    assert_eq!(
        rectangle([1, 1, 47, 64]).bounds(),
        Rect::enclosing(tree.art_hull.unwrap())
    );
    assert_eq!(
        fitted(
            "tree",
            Fitting {
                footprint: Some(1.0),
                ..BOX
            }
        )
        .art_hull,
        None
    );
    assert_eq!(
        fitted(
            "tree",
            Fitting {
                footprint: Some(1e-9),
                ..BOX
            }
        )
        .collider
        .bounds()
        .size()
        .y,
        1.0
    );
}

#[test]
fn a_given_pivot_beats_the_sheets_and_is_rounded() {
    let tree = &fixture("sheets/garden.json#tree", None).unwrap().sources[0];
    let pivot = |pivot| {
        <[f64; 2]>::from(
            tree.fit(&Fitting {
                pivot,
                footprint: Some(0.5),
                ..BOX
            })
            .unwrap()
            .sprite
            .pivot,
        )
    };
    assert_eq!(pivot(None), [24.0, 64.0]);
    assert_eq!(pivot(Some(Pivot::Center)), [24.0, 32.0]);
    assert_eq!(pivot(Some(Pivot::Shares(Point::new(0.1, 0.1)))), [5.0, 6.0]);
}

#[test]
fn faint_art_is_solid_from_half_its_highest_alpha() {
    let folder = Folder::new();
    RgbaImage::from_fn(4, 1, |x, _| Rgba([0, 0, 0, [10, 20, 21, 41][x as usize]]))
        .save(folder.file("mist.png", ""))
        .unwrap();
    let mist = &folder.gather("mist.png").unwrap().sources[0];
    let fit = |alpha_threshold| {
        mist.fit(&Fitting {
            alpha_threshold,
            ..BOX
        })
    };
    assert_eq!(
        (
            fit(None).unwrap().solid_size,
            fit(Some(10)).unwrap().solid_size
        ),
        (2.0, 4.0)
    );
    assert!(
        fit(Some(42))
            .unwrap_err()
            .to_string()
            .contains("highest alpha is 41")
    );
}

#[test]
fn the_bean_has_its_exact_circle_and_tighter_shapes_of_other_kinds() {
    let bean = |collider| {
        fit_bean(&Fitting {
            collider,
            ..OUTLINE
        })
        .sprite
    };
    let (circle, centre) = (bean(ColliderKind::Circle), Point::new(10.0, 10.0));
    assert_eq!(
        (&circle.collider, circle.pivot),
        (
            &Collider::Circle {
                center: centre,
                radius: 10.0
            },
            centre
        )
    );
    let area = |kind| bean(kind).collider.shape().area();
    let areas = [
        ColliderKind::Outline,
        ColliderKind::Capsule,
        ColliderKind::Circle,
    ]
    .map(area);
    assert!(
        areas[0] > 120.0 && areas.is_sorted() && area(ColliderKind::Hull) < area(ColliderKind::Box),
        "{areas:?}"
    );
    let half = fit_bean(&Fitting {
        collider: ColliderKind::Circle,
        footprint: Some(0.2),
        ..OUTLINE
    })
    .sprite;
    assert!(half.art_hull.is_some() && half.pivot.y > 12.0);
}
