//! Recolouring, and colourways.

use std::array::from_fn;

use beans::{Background, Colourway, Layout, Scene};

use crate::schema::{fits_scene_schema, fits_schema};
use crate::support::Folder;

type Rgb = [u8; 3];
const RED: Rgb = [200, 40, 50];
const GREEN: Rgb = [60, 140, 70];
const ORANGE: Rgb = [240, 150, 30];
const BLUE: Rgb = [30, 60, 170];
const BLACK: Rgb = [0; 3];
const WHITE: Rgb = [255; 3];
/// One sprite, copied pixel for pixel.
const ONE: &str = "place motif.png --width 48 --height 48 --count 1";

fn mix(from: Rgb, to: Rgb, part: f64) -> Rgb {
    from_fn(|at| (f64::from(from[at]) * (1.0 - part) + f64::from(to[at]) * part).round() as u8)
}

/// A smooth disc of `petal` on `leaf`, shaded and lit, beside a hairline and a bar of orange.
fn motif(petal: Rgb, leaf: Rgb) -> impl Fn(u32, u32) -> [u8; 4] {
    move |x, y| {
        let from_centre = libm::hypot(f64::from(x) - 20.3, f64::from(y) - 23.6);
        let lit = match y {
            ..16 => mix(petal, WHITE, f64::from(16 - y) / 20.0),
            30.. => mix(petal, BLACK, f64::from(y - 30) / 20.0),
            _ => petal,
        };
        let [red, green, blue] = match x {
            42.. => ORANGE,
            38 => mix(leaf, petal, 0.6),
            _ => mix(leaf, lit, (14.5 - from_centre).clamp(0.0, 1.0)),
        };
        [red, green, blue, if y == 0 { 128 } else { 255 }]
    }
}

#[track_caller]
fn assert_shows(folder: &Folder, name: &str, expected: impl Fn(u32, u32) -> [u8; 4]) {
    for (x, y, pixel) in folder.picture(name).enumerate_pixels() {
        let wanted = expected(x, y);
        let is_near = (0..4).all(|channel| pixel[channel].abs_diff(wanted[channel]) <= 16);
        assert!(is_near, "{name} at {x}, {y}: {pixel:?} for {wanted:?}");
    }
}

fn with_motif() -> Folder {
    let folder = Folder::new();
    folder.paint("motif.png", 48, 48, motif(RED, GREEN));
    folder
}

#[test]
fn recoloured_art_is_what_would_have_been_painted_in_the_new_colour() {
    let folder = with_motif();
    let run = folder
        .run(&format!("{ONE} --recolour #c82832=#1e3caa"))
        .exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert_shows(&folder, "beans.png", motif(BLUE, GREEN));
    assert_eq!(folder.picture("beans.png").get_pixel(20, 23).0[..3], BLUE);
    assert_eq!(folder.picture("beans.png").get_pixel(45, 23).0[..3], ORANGE);
    assert_eq!(folder.json("beans.json")["version"], 2);

    folder
        .run("render beans.json --recolour #c82832=#3c8c46 --recolour #3c8c46=#c82832")
        .exits(0);
    assert_shows(&folder, "beans.png", motif(GREEN, RED));
}

#[test]
fn black_ink_is_recoloured_with_its_smooth_edges() {
    let folder = Folder::new();
    let ring = |ink: Rgb| {
        move |x: u32, y: u32| {
            let off = (libm::hypot(f64::from(x) - 23.4, f64::from(y) - 24.2) - 15.0).abs();
            let [red, green, blue] = mix(WHITE, ink, (2.5 - off).clamp(0.0, 1.0));
            [red, green, blue, 255]
        }
    };
    folder.paint("motif.png", 48, 48, ring(BLACK));
    folder
        .run(&format!("{ONE} --recolour black=#1e3caa"))
        .exits(0);
    assert_shows(&folder, "beans.png", ring(BLUE));
}

#[test]
fn tints_and_the_art_of_maps_are_recoloured_too() {
    let folder = with_motif();
    folder
        .run("place --count 3 --tint #1e3caa -o a.png")
        .exits(0);
    folder
        .run("place --count 3 --tint red --recolour red=#1e3caa -o b.png")
        .exits(0);
    assert!(folder.picture("a.png") == folder.picture("b.png"));
    folder
        .run(&format!("{ONE} --recolour #c82832=#1e3caa -o map.tmx"))
        .exits(0);
    assert_shows(&folder, "map_sprites/motif.png", motif(BLUE, GREEN));
}

const COLOURWAYS: &str = "
    width = 48
    height = 48
    recolour = { '#3c8c46' = 'white' }
    output = ['{colourway}.png', 'base.png', 'base.json']
    [[layer]]
    name = 'motifs'
    sprites = 'motif.png'
    count = 1
    [[colourway]]
    name = 'sea'
    recolour = { '#c82832' = '#1e3caa' }
    [[colourway]]
    name = 'night'
    background = 'black'
    recolour = { '#3c8c46' = '#1e3caa' }";

#[test]
fn each_colourway_is_written_and_stays_with_the_layout() {
    let folder = with_motif();
    folder.write("scene.toml", COLOURWAYS);
    folder.run("place scene.toml").exits(0);
    assert!(fits_scene_schema(COLOURWAYS) && fits_schema(&folder.json("base.json")));
    for (name, colours) in [
        ("base.png", [RED, WHITE]),
        ("sea.png", [BLUE, WHITE]),
        ("night.png", [RED, BLUE]),
    ] {
        let picture = folder.picture(name);
        let petal_and_leaf =
            [(20, 23), (2, 2)].map(|(x, y)| from_fn(|at| picture.get_pixel(x, y)[at]));
        assert_eq!(petal_and_leaf, colours, "{name}");
    }
    let night = folder.picture("night.png");
    assert_eq!(night.get_pixel(2, 0)[3], 255);
    folder
        .run("render base.json -o again/{colourway}.png")
        .exits(0);
    assert!(folder.picture("again/night.png") == night);
    folder.run("place scene.toml --verify-outputs").exits(0);

    let built = Scene::builder()
        .size(48, 48)
        .recolour(GREEN, WHITE)
        .layer(
            beans::Layer::new("motifs")
                .sprites(folder.path("motif.png"))
                .count(1),
        )
        .colourway(Colourway::new("sea").recolour(RED, BLUE))
        .colourway(
            Colourway::new("night")
                .background(Background::Colour([0, 0, 0, 255]))
                .recolour(GREEN, BLUE),
        );
    let layout = built.build().unwrap().place().unwrap().layout;
    layout.save(folder.path("built.json")).unwrap();
    assert_eq!(folder.text("built.json"), folder.text("base.json"));
    let opened = Layout::open(folder.path("base.json")).unwrap();
    opened.save(folder.path("saved/{colourway}.png")).unwrap();
    assert!(folder.picture("saved/night.png") == night);
}

#[test]
fn colours_that_do_nothing_or_clash_are_named() {
    let folder = with_motif();
    for (options, code, message) in [
        (
            "--recolour magenta=red",
            0,
            "no sprite has a colour like #ff00ff",
        ),
        ("--recolour red", 2, "expected OLD=NEW"),
        (
            "--recolour red=blue --recolour #f00=tan",
            2,
            "recoloured twice",
        ),
        ("--recolour red=transparent", 2, "must be opaque"),
        ("-o {colourway}.png", 2, "there is no colourway"),
    ] {
        folder
            .run(&format!("{ONE} {options}"))
            .exits(code)
            .says(message);
    }
    for (old, new, code, message) in [
        ("'night'", "'Sea'", 2, "already a colourway"),
        ("'night'", "'red/white'", 2, "cannot stand for"),
        ("{colourway}", "all", 0, "no colourway is drawn"),
    ] {
        folder.write("scene.toml", COLOURWAYS.replace(old, new));
        folder.run("place scene.toml").exits(code).says(message);
    }
}
