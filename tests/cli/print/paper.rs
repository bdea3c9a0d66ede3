//! Lengths on paper, resolution and bleed.

use beans::{Layer, Length, Repeat, Scene};
use serde_json::{Value, json};

use super::dpi;
use crate::support::Folder;

#[test]
fn a_canvas_on_paper_keeps_its_size_and_its_layout_at_any_resolution() {
    let folder = Folder::new();
    let place = "place --width 2in --height 2.54cm --count 9 --size 8mm --gap 3pt";
    folder
        .run(&format!("{place} -o a.png -o a.json -o a.svg"))
        .exits(0)
        .says("on paper: 2 x 1 in (5.08 x 2.54 cm), 600 x 300 px at 300 dpi");
    folder
        .run(&format!("{place} --dpi 150 -o b.png -o b.json -o b.svg"))
        .exits(0);
    folder.run("render a.json --dpi 100 -o c.png").exits(0);
    folder.run("render b.json --zoom 0.25 -o d.png").exits(0);
    for (name, resolution) in [
        ("a.png", 300),
        ("b.png", 150),
        ("c.png", 100),
        ("d.png", 75),
    ] {
        let size = folder.picture(name).dimensions();
        assert_eq!(size, (2 * resolution, resolution));
        assert_eq!(dpi(&folder, name), f64::from(resolution));
    }
    let layout = folder.json("a.json");
    assert_eq!(layout["placements"], folder.json("b.json")["placements"]);
    assert_eq!(layout["layers"][0]["gap"], 12.5);
    assert_eq!(layout["version"], 1);
    for name in ["a.svg", "b.svg"] {
        assert!(folder.text(name).contains(r#"width="2in" height="1in""#));
    }
}

#[test]
fn every_length_takes_a_unit() {
    let scene = "
        width = 600
        height = 600
        margin = TENTH
        [[zone]]
        name = 'bed'
        circle = { x = INCH, y = INCH, radius = INCH }
        rect = { x = 0, y = 0, width = INCH, height = TENTH }
        polygon = [[0, 0], [INCH, 0], [0, INCH]]
        [[obstacle]]
        name = 'lane'
        path = { points = [[0, INCH], [INCH, INCH]], width = TENTH }
        [[field]]
        name = 'woods'
        noise = { size = INCH }
        [[layer]]
        name = 'a'
        strategy = 'clustered'
        cluster-radius = INCH
        count = 5
        size = TENTH
        gap = TENTH
        same-gap = TENTH
        snap = TENTH
        inside = ['bed', 'field:woods']
        [[layer]]
        along = 'lane'
        offset = [TENTH, INCH]
        count = 2
        gap-to = { a = TENTH }
        near = { to = 'a', within = INCH }";
    let placed = |inch: &str, tenth: &str| {
        let folder = Folder::new();
        folder.write(
            "s.toml",
            scene.replace("INCH", inch).replace("TENTH", tenth),
        );
        folder.place("s.toml")
    };
    assert_eq!(placed("'72 pt'", "'2.54MM'"), placed("300", "'30px'"));
}

#[test]
fn a_mistaken_length_is_named() {
    for (options, message) in [
        ("--gap 3ft", "in, cm, mm or pt"),
        ("--scale 2in", "takes no unit"),
        ("--width 4000in", "which is 1200000 pixels"),
        ("--offset 2..5mm", "each end of the range"),
        ("--bleed 9in", "wider than the canvas"),
        ("--tiles 2x2", "does not repeat across"),
        ("--wrap=x --tiles 2x2", "does not repeat down"),
        ("--wrap=x --repeat brick", "`wrap` says otherwise"),
    ] {
        let command = format!("place {options}");
        Folder::new().run(&command).exits(2).says(message);
    }
}

#[test]
fn a_print_width_scales_the_picture_but_not_its_bleed() {
    let folder = Folder::new();
    folder
        .run("place --width 200 --height 100 --count 3 --print-width 2in --bleed 0.125in")
        .exits(0)
        .says("2 x 1 in (5.08 x 2.54 cm) and 0.125 in of bleed, 675 x 375 px at 300 dpi");
    assert_eq!(folder.json("beans.json")["version"], 2);
    folder.run("render beans.json --print-width 1in").exits(0);
    assert_eq!(folder.picture("beans.png").dimensions(), (375, 225));
}

#[test]
fn a_bleed_leaves_the_trim_as_it_was_and_mirrors_a_background() {
    let folder = Folder::new();
    folder.paint("ground.png", 90, 60, |x, y| [x as u8, y as u8, 0, 255]);
    folder
        .run("place --background ground.png --count 4 -o a.json -o a.png")
        .exits(0);
    folder.run("render a.json --bleed 7 -o b.png").exits(0);
    let bled = folder.picture("b.png");
    assert_eq!(bled.dimensions(), (104, 74));
    for (x, y, pixel) in folder.picture("a.png").enumerate_pixels() {
        let other = bled.get_pixel(x + 7, y + 7);
        assert!((0..4).all(|channel| pixel[channel].abs_diff(other[channel]) <= 1));
    }
    assert_eq!(bled.get_pixel(0, 73).0, [6, 53, 0, 255]);

    folder
        .run("render a.json --bleed 7 --zoom 2 -o c.png")
        .exits(0);
    let stretched = folder.picture("c.png");
    assert_eq!(stretched.get_pixel(0, 40), stretched.get_pixel(27, 40));
}

#[test]
fn the_builder_takes_lengths_on_paper() {
    let builder = Scene::builder()
        .paper_size(Length::inches(2), Length::cm(5))
        .repeat(Repeat::HalfDrop)
        .bleed(Length::mm(3))
        .tiles(2, 1)
        .layer(Layer::new("scatter").count(5).gap(Length::pt(6)));
    let layout = builder.build().unwrap().place().unwrap().layout;
    let mut bytes = Vec::new();
    layout.write(&mut bytes).unwrap();
    let options = "--width 2in --height 5cm --repeat half-drop --bleed 3mm --count 5 --gap 6pt";
    let expected = Folder::new().place(options);
    assert_eq!(serde_json::from_slice::<Value>(&bytes).unwrap(), expected);
    assert_eq!(expected["canvas"]["height"], json!(590));
    assert!((layout.paper().unwrap().width - 4.0).abs() < 1e-9);
}
