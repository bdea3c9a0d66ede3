//! The picture.

use std::collections::BTreeSet;
use std::fs;
use std::io::Cursor;

use image::{RgbaImage, imageops};

use crate::support::{Folder, positions};

const SMALL: &str = "--width 300 --height 200 --count 12";

fn colours(picture: &RgbaImage) -> BTreeSet<[u8; 4]> {
    picture
        .pixels()
        .map(|pixel| pixel.0)
        .filter(|pixel| pixel[3] > 0)
        .collect()
}

#[test]
fn unturned_sprites_are_copied_to_where_the_layout_says() {
    let folder = Folder::new();
    folder.paint("tile.png", 10, 6, |x, y| {
        [x as u8 * 25, y as u8 * 40, 7, 255 - (x * y) as u8]
    });
    folder.run(&format!("place tile.png {SMALL}")).exits(0);
    let mut expected = RgbaImage::new(300, 200);
    for (x, y) in positions(&folder.json("beans.json")) {
        imageops::replace(
            &mut expected,
            &folder.picture("tile.png"),
            x as i64 - 5,
            y as i64 - 3,
        );
    }
    assert!(folder.picture("beans.png") == expected);
}

#[test]
fn a_saved_layout_draws_the_same_bytes_with_any_number_of_threads() {
    let folder = Folder::with_art();
    folder
        .run(
            "place art --count 40 --rotate 0..360 --scale 0.4..1.3 --tint gold --tint white --wrap",
        )
        .exits(0);
    for threads in ["1", "5"] {
        folder
            .command()
            .env("RAYON_NUM_THREADS", threads)
            .args(["render", "beans.json", "-o", "again.png"])
            .unwrap();
        assert!(
            fs::read(folder.path("again.png")).unwrap()
                == fs::read(folder.path("beans.png")).unwrap()
        );
    }
}

#[test]
fn small_compression_changes_the_size_but_no_pixel() {
    let folder = Folder::with_art();
    folder.run("place art --count 30").exits(0);
    folder
        .run("render beans.json --compression small -o small.png")
        .exits(0);
    let size = |name| folder.path(name).metadata().unwrap().len();
    assert!(folder.picture("small.png") == folder.picture("beans.png"));
    assert!(size("small.png") < size("beans.png"));
}

#[test]
fn zoom_and_dpi_set_the_size_in_pixels_and_in_print() {
    let folder = Folder::new();
    folder
        .run(&format!(
            "place {SMALL} --background olive --zoom 2.5 --dpi 300"
        ))
        .exits(0);
    let file = Cursor::new(fs::read(folder.path("beans.png")).unwrap());
    let reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(
        (reader.info().size(), reader.info().pixel_dims.unwrap().xppu),
        ((750, 500), 11_811)
    );
    assert!(
        folder
            .picture("beans.png")
            .pixels()
            .all(|pixel| pixel[3] == 255)
    );
}

#[test]
fn nearest_keeps_the_palette_and_smooth_does_not() {
    let folder = Folder::new();
    folder.paint("tile.png", 8, 8, |x, y| {
        if (x + y) % 2 == 0 {
            [255, 0, 0, 255]
        } else {
            [0, 0, 255, 255]
        }
    });
    folder
        .run(&format!(
            "place tile.png {SMALL} --rotate 0..360 --scale 0.7..3 --filter nearest"
        ))
        .exits(0);
    folder
        .run("render beans.json --filter smooth -o smooth.png")
        .exits(0);
    assert_eq!(
        colours(&folder.picture("beans.png")),
        colours(&folder.picture("tile.png"))
    );
    assert!(colours(&folder.picture("smooth.png")).len() > 100);
}

#[test]
fn beans_are_drawn_inside_their_circles() {
    let folder = Folder::new();
    folder.run(&format!("place {SMALL} --size 40")).exits(0);
    let centres = positions(&folder.json("beans.json"));
    let picture = folder.picture("beans.png");
    for (x, y, _) in picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel[3] >= 128)
    {
        let at = (f64::from(x) + 0.5, f64::from(y) + 0.5);
        assert!(
            centres
                .iter()
                .any(|&centre| libm::hypot(centre.0 - at.0, centre.1 - at.1) < 20.0),
            "{at:?}"
        );
    }
    assert!(
        centres
            .iter()
            .all(|&(x, y)| picture.get_pixel(x as u32, y as u32)[3] == 255)
    );
}

#[test]
fn the_debug_overlay_is_drawn_but_not_saved() {
    let folder = Folder::new();
    folder.run(&format!("place {SMALL} --debug")).exits(0);
    folder.run("render beans.json -o plain.png").exits(0);
    let has_pivots = |name| colours(&folder.picture(name)).contains(&[0x00, 0xe0, 0xff, 0xff]);
    assert_eq!(
        (has_pivots("beans.png"), has_pivots("plain.png")),
        (true, false)
    );
}

#[test]
fn a_picture_past_the_limits_is_refused_but_its_layout_is_not() {
    let folder = Folder::new();
    folder
        .run("place --count 5 --width 70000 --height 100")
        .exits(2)
        .says("65,535");
    folder
        .run("place --count 5 --zoom 40")
        .exits(2)
        .says("2^30");
    folder
        .run("place --count 5 --width 70000 --height 100 -o wide.json")
        .exits(0);
}

#[test]
fn the_debug_overlay_shades_inside_and_hatches_avoid() {
    let folder = Folder::new();
    let mut scene = String::from("width = 300\nheight = 100\n");
    for (name, x) in [("meadow", 0), ("bog", 100), ("camp", 200)] {
        let rect = format!("{{ x = {x}, y = 0, width = 90, height = 100 }}");
        scene += &format!("[[zone]]\nname = '{name}'\nrect = {rect}\n");
    }
    scene += "[[layer]]\ncount = 0\ninside = 'meadow'\navoid = 'bog'";
    folder.write("scene.toml", scene);
    folder.run("place scene.toml --debug -o a.png").exits(0);
    let picture = folder.picture("a.png");
    let shown = [0, 100, 200].map(|left| {
        let row = (10..80).map(|x| picture[(left + x, 50)].0);
        Vec::from_iter(row.collect::<BTreeSet<_>>())
    });
    assert_eq!(shown[0], [[0x00, 0xff, 0x60, 64]]);
    assert_eq!(shown[1], [[0; 4], [0xff, 0x80, 0x00, 153]]);
    assert_eq!(shown[2], [[0x20, 0x80, 0xff, 64]]);
}
