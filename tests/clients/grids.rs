//! Isometric, staggered and hexagonal maps as Tiled draws and saves them.

use crate::support::{Folder, positions};
use crate::tiled_programs::{difference, is_current, rasterize, save_as};

const GRIDS: [&str; 7] = [
    r#"orientation="isometric""#,
    r#"orientation="staggered" staggeraxis="y" staggerindex="odd""#,
    r#"orientation="staggered" staggeraxis="x" staggerindex="even""#,
    r#"orientation="hexagonal" staggeraxis="y" staggerindex="even" hexsidelength="16""#,
    r#"orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="16""#,
    r#"orientation="hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="32""#,
    r#"orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="32""#,
];

/// Each grid, finite and infinite. Tiled 1.8 misplaces an infinite isometric map.
fn grids() -> impl Iterator<Item = (&'static str, bool)> {
    let all = GRIDS
        .into_iter()
        .flat_map(|grid| [(grid, false), (grid, true)]);
    all.filter(|&(grid, is_infinite)| !is_infinite || grid != GRIDS[0] || is_current())
}

/// A map of 16 by 16 cells, whose tiles are green on the right. `gid` gives the tile of each.
fn write_map(folder: &Folder, (grid, is_infinite): (&str, bool), gid: fn(u32) -> u32, more: &str) {
    let side = |axis: &str, length| {
        let has_it = grid.contains("hexagonal") && grid.contains(&format!("axis=\"{axis}\""));
        if has_it { length } else { 0.0 }
    };
    let [across, down]: [f64; 2] = [side("x", 16.0), side("y", 8.0)];
    folder.paint("tile.png", 64, 40, |x, y| {
        let [right, below] = [f64::from(x) - 31.5, f64::from(y) - 19.5];
        let reach = (right.abs() - across) / (32.0 - across) + (below.abs() - down) / (20.0 - down);
        let is_green = right / 32.0 > below.abs() / 20.0;
        let alpha = if reach <= 1.0 { 255 } else { 0 };
        [
            4 * y as u8,
            if is_green { 255 } else { 0 },
            3 * x as u8,
            alpha,
        ]
    });
    let cells: Vec<_> = (0..256).map(|index| gid(index).to_string()).collect();
    let mut cells = cells.join(",");
    if is_infinite {
        cells = format!(r#"<chunk x="-16" y="16" width="16" height="16">{cells}</chunk>"#);
    }
    let map = format!(
        r#"<map {grid} infinite="{}" width="16" height="16" tilewidth="64" tileheight="40" nextlayerid="9" nextobjectid="9">
         <tileset firstgid="1" name="land" tilewidth="64" tileheight="40" tilecount="1" columns="1">
          <image source="tile.png" width="64" height="40"/>
          <wangsets><wangset name="land" type="corner" tile="-1"><wangcolor name="Grass" color="green" tile="-1" probability="1"/>
           <wangtile tileid="0" wangid="0,1,0,0,0,0,0,0"/></wangset></wangsets>
         </tileset>
         <layer id="1" name="floor" width="16" height="16"><data encoding="csv">{cells}</data></layer>{more}
        </map>"#,
        u8::from(is_infinite)
    );
    folder.write("map.tmx", map.replace("\"green\"", "\"#00ff00\""));
}

/// Leaves holes, and mirrors some tiles.
fn patchy(index: u32) -> u32 {
    [1, 0, 1 | 1 << 31, 1, 0, 1 | 1 << 30, 1][index as usize % 7]
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn a_dressed_map_of_any_grid_is_drawn_as_tiled_draws_it() {
    let folder = Folder::with_art();
    let props = r#"<objectgroup id="2" name="props">
        <object id="1" gid="1" x="200" y="120" width="64" height="40"/>
        <object id="2" gid="2147483649" x="-100" y="680" width="64" height="40"/></objectgroup>"#;
    for grid in grids() {
        write_map(&folder, grid, patchy, props);
        let outputs = "--background map -o ours.png -o out.tmx --force";
        folder
            .run(&format!(
                "place art --count 12 --flip both --map map.tmx {outputs}"
            ))
            .exits(0);
        let off = difference(&folder.picture("ours.png"), &rasterize(&folder, "out.tmx"));
        assert!(off.iter().all(|&off| off <= 2), "{grid:?}");
    }
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn layers_and_terrains_lie_where_tiled_draws_them() {
    let folder = Folder::new();
    for grid in grids() {
        write_map(&folder, grid, patchy, "");
        let drawn = rasterize(&folder, "map.tmx");
        for (region, channel) in [("floor", 3), ("terrain:Grass", 1)] {
            let options = format!("--map map.tmx --inside {region} --size 5 --count 300");
            for (x, y) in positions(&folder.place(&options)) {
                let pixel = drawn.get_pixel(x as u32, y as u32);
                assert_eq!(pixel[channel], 255, "{grid:?} {region} {x} {y}");
            }
        }
    }
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn hexagons_turn_by_sixths() {
    let folder = Folder::new();
    let turned =
        |index: u32| (1 | (index / 2 % 16) << 28) * u32::from(index % 2 + index / 16 % 2 == 0);
    write_map(&folder, (GRIDS[3], false), turned, "");
    folder
        .run("place --count 1 --size 2 --map map.tmx --background map -o ours.png")
        .exits(0);
    let off = difference(&folder.picture("ours.png"), &rasterize(&folder, "map.tmx"));
    let far_off = off.iter().filter(|&&off| off > 128).count();
    assert!(far_off * 200 < off.len(), "{far_off}");
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn shapes_slant_on_an_isometric_map() {
    let folder = Folder::new();
    let shapes = r#"<objectgroup id="2" name="shapes">
        <object id="1" x="60" y="300" width="150" height="70" rotation="40"/>
        <object id="3" x="400" y="400"><polygon points="0,0 150,20 30,170"/></object></objectgroup>"#;
    write_map(&folder, (GRIDS[0], false), |_| 0, shapes);
    let drawn = rasterize(&folder, "map.tmx");
    for (x, y) in positions(&folder.place("--map map.tmx --inside shapes --size 5 --count 300")) {
        assert!(drawn.get_pixel(x as u32, y as u32)[3] > 0, "{x} {y}");
    }
}

#[test]
#[ignore = "needs tiled"]
fn saving_a_map_of_any_grid_moves_no_sprite() {
    let folder = Folder::with_art();
    let scene = "[[obstacle]]\nname = 'pond'\ncircle = { x = 200, y = 150, radius = 30 }\n\
                 [[layer]]\nsprites = 'art'\ncount = 12\nrotate = [0, 360]\nflip = 'both'\nsnap = 0";
    folder.write("scene.toml", scene);
    for grid in [(GRIDS[0], false), (GRIDS[0], true), (GRIDS[5], true)] {
        write_map(&folder, grid, patchy, "");
        let place = "scene.toml --map map.tmx -o out.tmx";
        let layout = folder.place(&format!("{place} --force"));
        save_as(&folder, "out.tmx", "out.tmx");
        let kept = folder.place(&format!("{place} --keep out.tmx --seed other"));
        assert_eq!(kept["placements"], layout["placements"], "{grid:?}");
    }
}
