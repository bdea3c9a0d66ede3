//! Our maps as Tiled draws and saves them.

use crate::support::Folder;
use crate::tiled_programs::{difference, rasterize, save_as};

const TURNED: &str = "art --size 40 --count 40 --snap 0 --rotate 0..360 --scale 0.8..1.6 --flip both --pivot 0.2,0.9";

/// Draws `place` with these options, and gives how far each pixel of Tiled's picture is off ours, for either format.
fn differences(folder: &Folder, options: &str) -> [Vec<u8>; 2] {
    folder
        .run(&format!(
            "place {options} --width 400 --height 300 -o ours.png -o maps/a.tmx -o maps/a.tmj"
        ))
        .exits(0);
    let ours = folder.picture("ours.png");
    assert!(ours.pixels().filter(|pixel| pixel[3] > 0).count() > 5000);
    ["maps/a.tmx", "maps/a.tmj"].map(|map| difference(&ours, &rasterize(folder, map)))
}

/// Shifting these sprites by half a pixel gives a mean of about 3 or more, and over 50 pixels that are far off.
#[track_caller]
fn assert_within_filtering(differences: &[u8]) {
    let mean =
        differences.iter().map(|&off| f64::from(off)).sum::<f64>() / differences.len() as f64;
    let far_off = differences.iter().filter(|&&off| off > 128).count();
    assert!(
        mean < 2.0 && far_off * 5000 <= differences.len(),
        "mean {mean}, {far_off} far off"
    );
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn unturned_sprites_have_our_pixels_in_our_order_and_across_seams() {
    let folder = Folder::with_art();
    folder.copy(&crate::support::repo("fixtures/sheets"), "sheets");
    folder.paint("paper.png", 400, 300, |x, y| [x as u8, y as u8, 90, 255]);
    let overlapping = "art --count 90 --footprint 0.2 --flip both --tint white --tint tan";
    for options in [
        overlapping,
        &format!("{overlapping} --wrap"),
        "sheets/garden.json --background paper.png",
    ] {
        for off in differences(&folder, options) {
            // Qt rounds differently where soft edges blend.
            assert!(
                off.iter().all(|&off| off <= 2),
                "{options}: {:?}",
                off.iter().max()
            );
        }
    }
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn turned_scaled_and_flipped_sprites_differ_only_by_filtering() {
    for options in [TURNED, "--size 30 --count 40"] {
        differences(&Folder::with_art(), options)
            .iter()
            .for_each(|off| assert_within_filtering(off));
    }
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn turned_sprites_leave_no_seam() {
    for off in differences(&Folder::with_art(), &format!("{TURNED} --wrap")) {
        let near_edge =
            |at: &usize| !(8..392).contains(&(at % 400)) || !(8..292).contains(&(at / 400));
        assert_within_filtering(
            &(0..off.len())
                .filter(near_edge)
                .map(|at| off[at])
                .collect::<Vec<_>>(),
        );
    }
}

#[test]
#[ignore = "needs tiled"]
fn a_map_that_tiled_saved_again_is_not_edited_and_gives_back_the_exact_poses() {
    let (folder, options) = (Folder::with_art(), format!("{TURNED} --width 20000 --wrap"));
    let layout = folder
        .run(&format!("place {options} -o a.tmx -o -"))
        .exits(0)
        .json();
    for saved in ["b.tmx", "b.tmj"] {
        save_as(&folder, "a.tmx", saved);
        assert_eq!(
            folder.place(&format!("{options} --keep {saved} --seed other"))["placements"],
            layout["placements"]
        );
        folder.run(&format!("place {options} -o {saved}")).exits(0);
    }
}

#[test]
#[ignore = "needs tiled"]
fn saving_a_dressed_map_is_no_edit_to_either_part_and_loses_none() {
    for extension in ["tmx", "tmj"] {
        let folder = Folder::with_art();
        folder.copy(&crate::support::repo("fixtures/maps"), ".");
        let [source, output] = ["village", "far/out"].map(|stem| format!("{stem}.{extension}"));
        let place = format!("place village.toml --map {source} -o {output}");
        folder.run(&format!("{place} --collider outline")).exits(0);
        save_as(&folder, &output, &output);
        // With another source to compare with, only the checksums can vouch for it.
        folder.write(&source, folder.text(&source).replace("Keep out", "Welcome"));
        folder.run(&place).exits(0);

        folder.write(
            &output,
            folder.text(&output).replacen("\"rock\"", "\"Old rock\"", 1),
        );
        folder
            .run(&format!("{place} --keep {output} --count 6"))
            .exits(0);
        save_as(&folder, &output, &output);
        assert!(folder.text(&output).contains("Old rock"));
    }
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn selected_tiles_lie_where_tiled_draws_them() {
    let folder = Folder::new();
    folder.paint("flag.png", 40, 24, |x, y| {
        [255, 0, 0, if y < 12 || x < 14 { 255 } else { 0 }]
    });
    let object = |index: u32| {
        let (gid, x, y) = (1 | index << 29, 70 + index % 4 * 120, 80 + index / 4 * 130);
        format!(
            r#"<object gid="{gid}" x="{x}" y="{y}" width="70" height="50" rotation="{}"/>"#,
            index * 25
        )
    };
    let objects: String = (0..8).map(object).collect();
    for alignment in ["unspecified", "center", "topright"] {
        let map = format!(
            r#"<map orientation="orthogonal" width="18" height="10" tilewidth="30" tileheight="30">
            <tileset firstgid="1" tilewidth="40" tileheight="24" objectalignment="{alignment}"><tileoffset x="5" y="-3"/>
            <tile id="0"><image source="flag.png" width="40" height="24"/></tile></tileset>
            <objectgroup name="flags">{objects}</objectgroup></map>"#
        );
        folder.write("map.tmx", map);
        let drawn = rasterize(&folder, "map.tmx");
        let layout = folder.place("--map map.tmx --inside flags --size 4 --count 400");
        let is_on_flag = |(x, y): (f64, f64)| drawn.get_pixel(x as u32, y as u32)[3] > 128;
        assert!(
            crate::support::positions(&layout)
                .into_iter()
                .all(is_on_flag),
            "{alignment}"
        );
    }
}

/// Layers under and over ours, of every kind and with every way to show them.
const SHOWN: &str = r##"<map orientation="orthogonal" renderorder="left-up" width="6" height="4" tilewidth="40" tileheight="40" nextlayerid="9" nextobjectid="9">
 <tileset firstgid="1" name="land" tilewidth="40" tileheight="40" tilecount="2" columns="2">
  <image source="tiles.png" width="80" height="40"/>
  <tile id="1"><animation><frame tileid="0" duration="9"/><frame tileid="1" duration="9"/></animation></tile>
 </tileset>
 <tileset firstgid="3" name="trees" tilewidth="64" tileheight="96" columns="0">
  <tileoffset x="-6" y="3"/><tile id="0"><image source="art/tree.png"/></tile>
 </tileset>
 <layer id="1" name="floor" width="6" height="4"><data encoding="csv">
  1,2,2147483649,1073741825,536870913,2684354561,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,0,1,1</data></layer>
 <layer id="2" name="hidden" width="6" height="4" visible="0"><data encoding="csv">
  3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3</data></layer>
 <group id="3" name="high" opacity="0.8">
  <layer id="4" name="wood" width="6" height="4" tintcolor="#ffa080"><data encoding="csv">
   0,0,0,0,0,0,0,0,0,0,0,0,0,3,3,0,0,0,0,3,0,0,0,0</data></layer>
  <objectgroup id="5" name="props">
   <object id="1" gid="3" x="150" y="130"/><object id="2" gid="2147483651" x="160" y="110"/>
  </objectgroup>
 </group>
 <imagelayer id="6" name="mist" opacity="0.25"><image source="art/ring.png"/></imagelayer>
</map>"##;

#[test]
#[ignore = "needs tmxrasterizer"]
fn a_map_as_the_background_is_drawn_as_tiled_draws_it() {
    let folder = Folder::with_art();
    folder.paint("tiles.png", 80, 40, |x, y| {
        [3 * x as u8, 6 * y as u8, 90, 255]
    });
    let layer = "[[layer]]\nsprites = 'art/bush.png'\ncount = 5\n";
    folder.write(
        "back.toml",
        format!("{layer}into = 'back'\nabove = 'floor'"),
    );
    folder.write(
        "front.toml",
        format!("seed = 1\n{layer}into = 'front'\nabove = 'wood'"),
    );
    let stretched = SHOWN.replace(
        r#"x="150""#,
        r#"width="90" height="50" rotation="-20" x="150""#,
    );
    for (map, is_filtered) in [(SHOWN, false), (&stretched, true)] {
        folder.write("level.tmx", map);
        for scene in ["back", "front"] {
            let outputs = "--background map -o level.tmx -o placed.png";
            folder
                .run(&format!("place {scene}.toml --map level.tmx {outputs}"))
                .exits(0);
        }
        folder
            .run("render level.tmx --background map -o rendered.png")
            .exits(0);
        let theirs = rasterize(&folder, "level.tmx");
        for ours in ["placed.png", "rendered.png"] {
            let off = difference(&folder.picture(ours), &theirs);
            assert_within_filtering(&off);
            let most = off.iter().max().unwrap();
            assert!(is_filtered || *most <= 4, "{ours}: {most}");
        }
    }
}
