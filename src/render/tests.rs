use std::collections::BTreeSet;

use image::{Rgba, RgbaImage, imageops};
use tempfile::TempDir;

use super::*;
use crate::assets::Sprite;
use crate::colour::Colour;
use crate::geometry::{Collider, Pose};
use crate::layout::{Axes, Background, Canvas, Filter, Layer, Picture};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A canvas with one sprite, pivoted at its centre, and a folder to keep the art in.
struct Fixture {
    layout: Layout,
    folder: TempDir,
}

impl Fixture {
    fn new(side: u32, art: &RgbaImage) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let image = folder.path().join("art.png");
        art.save(&image).unwrap();
        let (width, height) = art.dimensions();
        let pivot = Point::new((width / 2).into(), (height / 2).into());
        let collider = Collider::Circle {
            center: pivot,
            radius: pivot.x,
        };
        let setup = Setup {
            confinements: Default::default(),
            seed: String::new(),
            canvas: Canvas {
                width: side,
                height: side,
                margin: 0.0,
                wrap: Axes::default(),
                repeat: Default::default(),
            },
            picture: Picture::default(),
            sprites: vec![Sprite {
                name: "art".into(),
                image: Some(image),
                frame: None,
                cutout: Default::default(),
                width,
                height,
                pivot,
                collider,
                art_hull: None,
                base: None,
            }],
            layers: vec![
                Layer::default(),
                Layer {
                    z: -1.0,
                    ..Layer::default()
                },
            ],
            obstacles: Vec::new(),
            zones: Vec::new(),
            areas: Vec::new(),
            routes: Vec::new(),
        };
        Self {
            layout: Layout::new(setup, Vec::new()),
            folder,
        }
    }

    fn put(&mut self, x: f64, y: f64, rotation: f64, scale: f64) -> &mut Placement {
        let pose = Pose {
            rotation,
            scale,
            ..Pose::at(Point::new(x, y))
        };
        self.layout.placements.push_mut(Placement {
            pose,
            layer: 0,
            sprite: 0,
            tint: Tint::NONE,
            hold: crate::layout::Hold::Loose,
        })
    }

    fn marked(&self, debug: bool, marks: &[Mark]) -> RgbaImage {
        let renderer = Renderer::new(&self.layout, debug, marks, &Reads::default()).unwrap();
        let (width, height) = picture_size(&self.layout.setup);
        let bytes = Band::rows(width, height).flat_map(|rows| renderer.draw(rows).into_bytes());
        RgbaImage::from_raw(width, height, bytes.collect()).unwrap()
    }

    fn picture(&self) -> RgbaImage {
        self.marked(false, &[])
    }
}

fn patterned(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        Rgba([x * 37, y * 59, x * y, (x * 41 + y * 13) | 1].map(|v| v as u8))
    })
}

fn plain(side: u32, pixel: [u8; 4]) -> RgbaImage {
    RgbaImage::from_pixel(side, side, Rgba(pixel))
}

fn colours(image: &RgbaImage) -> BTreeSet<[u8; 4]> {
    let pixels = image.pixels().map(|pixel| pixel.0);
    pixels.filter(|pixel| pixel[3] > 0).collect()
}

/// How many opaque pixels the picture amounts to.
fn ink(picture: &RgbaImage) -> f64 {
    picture
        .pixels()
        .map(|pixel| f64::from(pixel[3]) / 255.0)
        .sum()
}

#[test]
fn right_angles_and_flips_copy_every_pixel_even_across_bands_and_between_pixels() {
    let art = patterned(20, 12);
    for (offset, flip_x) in [(0.0, false), (0.0, true), (0.3, false), (-0.5, true)] {
        let mut expected = if flip_x {
            imageops::flip_horizontal(&art)
        } else {
            art.clone()
        };
        for rotation in [0.0, 90.0, -180.0, 270.0] {
            let mut fixture = Fixture::new(256, &art);
            fixture
                .put(128.0 + offset, 128.0 + offset, rotation, 1.0)
                .pose
                .flip_x = flip_x;
            let mut whole = RgbaImage::new(256, 256);
            let [left, top] =
                [expected.width(), expected.height()].map(|side| i64::from(128 - side / 2));
            imageops::replace(&mut whole, &expected, left, top);
            assert!(fixture.picture() == whole, "{offset} {flip_x} {rotation}");
            expected = imageops::rotate90(&expected);
        }
    }
}

#[test]
fn the_colour_of_transparent_pixels_leaves_no_fringe_and_no_ink_is_lost() {
    let mut art = plain(40, [0, 255, 0, 0]);
    imageops::replace(&mut art, &plain(20, RED), 10, 10);
    for scale in [0.2, 0.55, 0.9, 1.0, 3.0] {
        let mut fixture = Fixture::new(256, &art);
        fixture.put(128.3, 127.6, 33.0, scale);
        let picture = fixture.picture();
        assert!(
            picture
                .pixels()
                .all(|pixel| pixel[3] == 0 || pixel.0[..3] == RED[..3])
        );
        assert!(
            (ink(&picture) / (400.0 * scale * scale) - 1.0).abs() < 0.02,
            "{scale}: {}",
            ink(&picture)
        );
    }
}

#[test]
fn a_thin_stem_keeps_its_weight_wherever_it_falls_when_shrunk() {
    let art = RgbaImage::from_fn(512, 512, |x, _| {
        Rgba(if (250..254).contains(&x) { RED } else { [0; 4] })
    });
    let mut fixture = Fixture::new(64, &art);
    for step in 0..8 {
        fixture.layout.placements.clear();
        fixture.put(32.0 + f64::from(step) / 8.0, 32.0, 0.0, 0.04);
        let weight = ink(&fixture.picture()) / (4.0 * 512.0 * 0.04 * 0.04);
        assert!((0.9..1.1).contains(&weight), "{step}: {weight}");
    }
}

#[test]
fn enlarged_art_ends_sharply_at_the_edge_of_its_image() {
    let mut fixture = Fixture::new(8, &plain(4, RED));
    fixture.put(4.0, 4.0, 0.0, 1.0);
    fixture.layout.setup.picture.zoom = 8.0;
    let mut expected = RgbaImage::new(64, 64);
    imageops::replace(&mut expected, &plain(32, RED), 16, 16);
    assert!(fixture.picture() == expected);
}

#[test]
fn nearest_makes_no_new_colours() {
    let art = patterned(9, 7);
    let mut fixture = Fixture::new(64, &art);
    fixture.put(30.2, 31.0, 17.0, 2.7);
    fixture.layout.setup.picture.filter = Filter::Nearest;
    assert_eq!(colours(&fixture.picture()), colours(&art));
}

#[test]
fn tinted_sprites_are_drawn_by_z_then_y_then_list_order() {
    let mut fixture = Fixture::new(32, &plain(16, [255; 4]));
    let mut top_after = |y: f64, layer: u16, shade: u8| {
        let placement = fixture.put(16.0, y, 0.0, 1.0);
        (placement.layer, placement.tint) = (layer, Tint([shade, 0, 0]));
        fixture.picture().get_pixel(16, 16)[0]
    };
    assert_eq!(
        [
            top_after(16.0, 0, 1),
            top_after(15.0, 0, 2),
            top_after(18.0, 1, 3),
            top_after(16.0, 0, 4)
        ],
        [1, 1, 1, 4]
    );
}

#[test]
fn a_wrapped_picture_is_the_same_wherever_its_seam_is() {
    let picture = |shift: f64| {
        let mut fixture = Fixture::new(64, &patterned(20, 20));
        fixture.layout.setup.canvas.wrap = Axes { x: true, y: true };
        for (x, y, rotation) in [(30.0, 29.0, 20.0), (35.0, 36.0, 0.0), (28.0, 34.0, 135.0)] {
            fixture.put(x + shift, y + shift, rotation, 1.0);
        }
        fixture.picture()
    };
    let middle = picture(0.0);
    let corners = picture(32.0);
    for (x, y, pixel) in middle.enumerate_pixels() {
        let other = corners.get_pixel((x + 32) % 64, (y + 32) % 64);
        assert!(
            pixel.0.iter().zip(other.0).all(|(a, b)| a.abs_diff(b) <= 1),
            "{x} {y}"
        );
    }
}

#[test]
fn a_background_image_is_copied_or_stretched_and_stays_opaque() {
    let mut fixture = Fixture::new(40, &patterned(9, 9));
    let ground = RgbaImage::from_fn(40, 40, |x, _| Rgba(if x < 20 { RED } else { BLUE }));
    let path = fixture.folder.path().join("ground.png");
    ground.save(&path).unwrap();
    fixture.layout.setup.picture.background = Background::Image(path);
    assert!(fixture.picture() == ground);
    fixture.put(20.0, 20.0, 45.0, 1.3);
    for zoom in [0.3, 4.5] {
        fixture.layout.setup.picture.zoom = zoom;
        let picture = fixture.picture();
        let last = picture.width() - 1;
        assert!(picture.pixels().all(|pixel| pixel[3] == 255));
        assert_eq!(
            [picture.get_pixel(0, 0).0, picture.get_pixel(last, last).0],
            [RED, BLUE]
        );
    }
}

#[test]
fn marks_are_outlined_and_shaded_but_not_in_their_holes() {
    let square = |reach: f64| {
        crate::geometry::Rect::around(Point::new(128.0, 128.0), reach)
            .corners()
            .to_vec()
    };
    let frame = Mark {
        shape: Collider::Outline {
            rings: vec![square(100.0), square(60.0)],
        },
        colour: Colour(RED),
    };
    let disc = Mark {
        shape: Collider::Circle {
            center: Point::new(128.0, 128.0),
            radius: 30.0,
        },
        colour: Colour(BLUE),
    };
    let picture = Fixture::new(256, &plain(2, RED)).marked(false, &[frame, disc]);
    let alphas = [10, 28, 50, 68, 80, 98, 128, 200].map(|x| picture.get_pixel(x, 128)[3]);
    assert_eq!(alphas, [0, 255, 64, 255, 0, 255, 64, 64]);
}

#[test]
fn debugging_shows_colliders_pivots_and_cells_of_three_sizes() {
    let mut fixture = Fixture::new(100, &plain(20, [0; 4]));
    fixture.put(30.0, 30.0, 0.0, 1.0);
    let picture = fixture.marked(true, &[]);
    let inked: Vec<_> = (0..100)
        .filter(|&x| picture.get_pixel(x, 30)[3] > 64)
        .collect();
    assert_eq!(inked, [0, 19, 20, 28, 29, 30, 31, 39, 40, 60]);
}

#[test]
fn absurd_poses_draw_what_they_can() {
    let mut fixture = Fixture::new(16, &plain(4, RED));
    for (at, scale) in [(8.0, 1e-300), (8.0, 0.0), (1e7, 2.0), (-1e7, 1.0)] {
        fixture.put(at, at, 10.0, scale);
    }
    assert_eq!(ink(&fixture.picture()), 0.0);
    fixture.put(8.0, 8.0, 10.0, 1e7);
    assert!(fixture.picture() == plain(16, RED));
}

#[test]
fn art_that_has_changed_size_is_named() {
    let mut fixture = Fixture::new(16, &plain(4, RED));
    fixture.put(8.0, 8.0, 0.0, 1.0);
    plain(5, RED)
        .save(fixture.folder.path().join("art.png"))
        .unwrap();
    let error = Renderer::new(&fixture.layout, false, &[], &Reads::default())
        .err()
        .unwrap()
        .to_string();
    assert!(error.contains("art.png: at 5 x 5 pixels"), "{error}");
}
