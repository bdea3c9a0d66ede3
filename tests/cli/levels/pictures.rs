//! `--background map`. `tests/clients` holds it against Tiled's own drawing.

use super::{replace, with_level};

const SCENE: &str = "
    map = 'level.tmx'
    background = 'map'
    output = ['out.tmx', 'out.json', 'out.png']
    [[layer]]
    name = 'under'
    sprites = 'red.png'
    into = 'low'
    above = 'floor'
    coverage = 0.3
    [[layer]]
    name = 'over'
    sprites = 'blue.png'
    coverage = 0.1";
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

#[test]
fn the_maps_layers_are_drawn_under_and_over_ours_from_every_kind_of_file() {
    let folder = with_level();
    folder.paint("red.png", 10, 10, |_, _| RED);
    folder.paint("blue.png", 10, 10, |_, _| BLUE);
    folder.paint("land.png", 80, 40, |x, _| {
        [0, if x < 40 { 200 } else { 90 }, 0, 255]
    });
    folder.write("scene.toml", SCENE);
    folder.run("place scene.toml").exits(0);
    let picture = folder.picture("out.png");
    let shows = |colour, is_in_lake| {
        let mut pixels = picture.enumerate_pixels();
        pixels.any(|(x, y, pixel)| pixel.0 == colour && (x >= 360 && y < 160) == is_in_lake)
    };
    assert!(shows(RED, false) && !shows(RED, true) && shows(BLUE, true));
    assert!(shows([0, 200, 0, 255], false) && shows([0, 90, 0, 255], true));
    assert_eq!(folder.json("out.json")["version"], 2);
    for saved in ["out.tmx", "out.json"] {
        folder.run(&format!("render {saved} -o again.png")).exits(0);
        assert!(folder.picture("again.png") == picture, "{saved}");
    }

    replace(
        &folder,
        "out.tmx",
        r#"<objectgroup id="6""#,
        r#"<objectgroup visible="0" id="6""#,
    );
    folder.run("render out.tmx -o hidden.png").exits(0);
    assert!(
        folder
            .picture("hidden.png")
            .pixels()
            .all(|pixel| pixel.0 != RED)
    );
}

#[test]
fn it_needs_a_map_and_a_picture_of_pixels() {
    let folder = with_level();
    folder
        .run("place --background map")
        .exits(2)
        .says("no map to draw");
    let svg = folder.run("place --map level.tmx --background map -o a.svg");
    svg.exits(2).says("--background map");
}
