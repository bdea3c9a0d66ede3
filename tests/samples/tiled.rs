//! Dressing the example maps of Tiled's makers.

use std::path::PathBuf;

use image::RgbaImage;

use crate::support::{Folder, placements, positions};
use crate::tiled_programs::{difference, is_current, rasterize, save_as};

const OUTSIDE: &str = "maps/orthogonal-outside.tmx";
const SANDBOX: &str = "maps/sticker-knight/map/sandbox.tmx";

fn with_maps() -> Folder {
    let (folder, samples) = (
        Folder::new(),
        PathBuf::from(std::env::var_os("BEANS_SAMPLES").unwrap()),
    );
    folder.copy(&samples.join("tiled"), "maps");
    folder.copy(&samples.join("sprites/pixel"), "art");
    folder
}

fn solid_pixels(picture: &RgbaImage) -> impl Iterator<Item = (u32, u32)> {
    picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel[3] > 128)
        .map(|(x, y, _)| (x, y))
}

#[test]
#[ignore = "needs the samples and Tiled"]
fn each_map_and_its_json_export_draws_as_before_with_our_layer_hidden() {
    let folder = with_maps();
    for xml in [OUTSIDE, SANDBOX, "maps/forest/forest.tmx"] {
        let json = xml.replace(".tmx", ".tmj");
        save_as(&folder, xml, &json);
        let layouts =
            [(xml, "out/dressed.tmx"), (&json, "out/dressed.tmj")].map(|(map, dressed)| {
                let dress = |map: &str| {
                    folder
                        .run(&format!(
                            "place art --count 20 --map {map} -o {dressed} -o -"
                        ))
                        .exits(0)
                };
                let (layout, first) = (dress(map).json(), folder.text(dressed));
                let before = rasterize(&folder, map);
                assert!(
                    rasterize(&folder, &format!("--hide-layer beans {dressed}")) == before,
                    "{map}"
                );
                assert!(rasterize(&folder, dressed) != before, "{map}");
                dress(dressed);
                assert_eq!(folder.text(dressed), first);
                // Merely saving it in Tiled is no edit, so this needs no --force.
                save_as(&folder, dressed, dressed);
                dress(map);
                layout
            });
        assert_eq!(layouts[0], layouts[1]);
    }
}

#[test]
#[ignore = "needs the samples and Tiled"]
fn trees_land_on_grass_and_not_on_the_trees_that_are_there() {
    let folder = with_maps();
    let options = "--inside terrain:Grass --avoid Fringe --fill -o trees.png";
    let layout = folder.place(&format!(
        "art/tree-1.png art/tree-2.png --size 32 --map {OUTSIDE} {options}"
    ));
    assert!(placements(&layout).len() >= 30);
    let [ground, fringe] = ["Ground", "Fringe"]
        .map(|name| rasterize(&folder, &format!("--show-layer {name} {OUTSIDE}")));
    let trees = folder.picture("trees.png");
    assert!(solid_pixels(&trees).all(|(x, y)| fringe.get_pixel(x, y)[3] == 0));
    // The art's own border between two terrains wanders a little about the middle of a tile.
    let is_green = |&(x, y): &(u32, u32)| {
        ground.get_pixel(x, y)[1] > ground.get_pixel(x, y)[0].max(ground.get_pixel(x, y)[2])
    };
    let (green, all) = (
        solid_pixels(&trees).filter(is_green).count(),
        solid_pixels(&trees).count(),
    );
    assert!(green * 100 >= all * 98, "{green} of {all}");
}

#[test]
#[ignore = "needs the samples and Tiled"]
fn signs_stand_on_the_platforms_and_not_on_buried_decoration() {
    let folder = with_maps();
    let sign = SANDBOX.replace("sandbox.tmx", "sign.png");
    let layout = folder.place(&format!(
        "{sign} --map {SANDBOX} --ground ground[bodyType=static] --pivot bottom --count 12"
    ));
    let ground = rasterize(&folder, &format!("--show-layer ground {SANDBOX}"));
    assert_eq!(placements(&layout).len(), 12);
    for (x, y) in positions(&layout) {
        let is_solid = |y: f64| ground.get_pixel(x as u32, y as u32)[3] > 128;
        // The buried stones all lie below the top of the lowest platform, at 991.
        assert!(
            is_solid(y + 3.0) && !is_solid(y - 3.0) && y < 995.0,
            "{x}, {y}"
        );
    }
}

/// Each map with a layer of its ground, and whether Tiled 1.8 frames it as later versions do.
const EVERY_MAP: [(&str, &str, bool); 10] = [
    ("orthogonal-outside", "Ground", true),
    ("forest/forest", "platforms", true),
    ("sticker-knight/map/sandbox", "ground", true),
    ("hexagonal-mini", "Ground", true),
    (
        "staggered/iso_staggered_overlap_x_even",
        "Tile Layer 1",
        true,
    ),
    (
        "staggered/iso_staggered_overlap_y_odd",
        "Tile Layer 1",
        true,
    ),
    (
        "bevy/maps/hexagonal/finite_flat_top_even",
        "Tile Layer 1",
        false,
    ),
    (
        "bevy/maps/hexagonal/infinite_flat_top_odd",
        "Tile Layer 1",
        false,
    ),
    ("bevy/maps/isometric/finite_diamond", "Tile Layer 1", false),
    (
        "bevy/maps/isometric/infinite_diamond",
        "Tile Layer 1",
        false,
    ),
];

#[test]
#[ignore = "needs the samples and Tiled"]
fn every_map_is_dressed_on_its_ground_and_drawn_as_tiled_draws_it() {
    let folder = with_maps();
    // Tiled samples scaled art in another way, so this has its own size.
    folder.paint("rock.png", 11, 8, |x, y| {
        [20 * x as u8, 30 * y as u8, 200, 255]
    });
    let rocks = "[[layer]]\nsprites = 'rock.png'\ncount = 20\n";
    folder.write(
        "rocks.toml",
        format!("{rocks}inside = 'Land'\nignore = 'collision:Land?'"),
    );
    for (name, layer, _) in EVERY_MAP.into_iter().filter(|map| map.2 || is_current()) {
        // Arguments are split at spaces.
        let map = format!("maps/{name}.tmx");
        folder.write(
            &map,
            folder
                .text(&map)
                .replace(&format!("\"{layer}\""), "\"Land\""),
        );
        let outputs = "--background map -o ours.png -o out.tmx --force";
        let layout = folder.place(&format!("rocks.toml --map {map} {outputs}"));
        let land = rasterize(&folder, &format!("--show-layer Land {map}"));
        for (x, y) in positions(&layout) {
            assert!(
                land.get_pixel(x as u32, y as u32)[3] > 128,
                "{name}: {x}, {y}"
            );
        }
        let off = difference(&folder.picture("ours.png"), &rasterize(&folder, "out.tmx"));
        let far_off = off.iter().filter(|&&off| off > 32).count();
        eprintln!("{name}: {far_off} of {} pixels are off", off.len());
        // Those are of the markers of points and shapes, and of objects between pixels.
        assert!(far_off * 500 < off.len(), "{name}");
    }
}
