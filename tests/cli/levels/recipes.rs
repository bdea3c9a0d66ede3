//! What lets one scene serve many maps: `include`, optional regions and `solid:`.

use super::{objects, replace, with_level};
use crate::support::{Folder, placements, positions};

#[test]
fn an_included_scene_comes_first_and_is_overridden_by_name() {
    let folder = Folder::with_art();
    let base = "width = 300\nheight = 300\nseed = 4
        [[zone]]\nname = 'camp'\nrect = { x = 0, y = 0, width = 90, height = 90 }
        [[layer]]\nname = 'rocks'\nsprites = '../art/rock.png'\ncoverage = 0.1\ninside = 'camp'
        [[layer]]\nname = 'moss'\nsize = 6\ncount = 5";
    folder.write("recipes/base.toml", base);
    let own = "height = 200
        [[zone]]\nname = 'camp'\ncircle = { x = 150, y = 100, radius = 90 }
        [[layer]]\nname = 'dots'\nsize = 4\ncount = 3
        [[layer]]\nname = 'rocks'\ncount = 4";
    folder.write(
        "scene.toml",
        format!("include = 'recipes/base.toml'\n{own}"),
    );
    let whole = "width = 300\nheight = 200\nseed = 4
        [[zone]]\nname = 'camp'\ncircle = { x = 150, y = 100, radius = 90 }
        [[layer]]\nname = 'rocks'\nsprites = 'art/rock.png'\ncount = 4\ninside = 'camp'
        [[layer]]\nname = 'moss'\nsize = 6\ncount = 5
        [[layer]]\nname = 'dots'\nsize = 4\ncount = 3";
    folder.write("whole.toml", whole);
    assert_eq!(folder.place("scene.toml"), folder.place("whole.toml"));
    assert!(crate::schema::fits_scene_schema(&folder.text("scene.toml")));

    for (text, named) in [
        ("include = '../scene.toml'", "in a circle"),
        ("include = 'gone.toml'", "gone.toml"),
        ("widht = 3", "base.toml:1"),
    ] {
        folder.write("recipes/base.toml", text);
        folder.run("place scene.toml").exits(2).says(named);
    }
}

const OPTIONAL: &str = "
    map = 'level.tmx'
    output = 'out.tmx'
    [[route]]
    through = ['spawn', 'door?', 'camp?']
    width = 8
    ignore = 'lava_col?'
    [[layer]]
    name = 'rocks'
    count = 20
    avoid = ['door?', 'water?', 'class:Trap?']
    [[layer]]
    name = 'torches'
    size = 6
    count = 2
    near = { to = 'door?', within = 10 }
    [[layer]]
    name = 'moths'
    size = 2
    count = 2
    near = { to = 'torches', within = 10 }
    [[layer]]
    name = 'posts'
    along = 'road?'
    spacing = 20
    [[layer]]
    name = 'bats'
    inside = 'cave?'
    strategy = 'poisson'
    fill = true";

#[test]
fn an_optional_region_may_be_missing_and_counts_once_it_is_there() {
    let folder = with_level();
    folder.write("scene.toml", OPTIONAL);
    let run = folder.run("place scene.toml").exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    folder.run("check out.tmx").exits(0).says("20 placements");

    let rock = &objects(&folder, "out.tmx", "rocks")[9];
    let spawn = r#"<object id="2""#;
    let door = format!(
        r#"<object id="99" name="door" x="{}" y="{}" width="30" height="30"/>{spawn}"#,
        rock.x,
        rock.y - 30.0
    );
    replace(&folder, "out.tmx", spawn, &door);
    folder
        .run("check out.tmx")
        .exits(1)
        .says("which its layer avoids");
    let redress = "place scene.toml --map out.tmx";
    folder.run(redress).exits(0).says("moths: placed 2");
    replace(&folder, "out.tmx", r#"name="water""#, r#"name="dry""#);
    folder.run("check out.tmx").exits(0);

    replace(&folder, "scene.toml", "to = 'door?'", "to = 'door'");
    folder
        .run("place scene.toml -o a.json")
        .exits(2)
        .says("unknown region `door`");
}

#[test]
fn solid_takes_a_tiles_collision_shapes_or_else_its_pixels() {
    let folder = Folder::with_art();
    // A flat whose upper half is air, and a slope whose picture is a whole square.
    folder.paint("tiles.png", 80, 40, |x, y| {
        [90, 60, 30, if x < 40 && y < 20 { 0 } else { 255 }]
    });
    let map = r#"<map orientation="orthogonal" width="4" height="2" tilewidth="40" tileheight="40">
        <tileset firstgid="1" name="t" tilewidth="40" tileheight="40"><image source="tiles.png"/>
        <tile id="1"><objectgroup><object><polygon points="0,20 40,0 40,40 0,40"/></object></objectgroup></tile>
        </tileset>
        <layer name="hill" width="4" height="2"><data encoding="csv">0,0,0,0,1,1,2,2147483650</data></layer>
        </map>"#;
    folder.write("hill.tmx", map);
    let layout = folder.place("--map hill.tmx --ground solid:hill --size 4 --gap 2 --fill");
    assert!(placements(&layout).len() > 15);
    let surface = |x: f64| 40.0 + ((x - 120.0).abs() / 2.0).min(20.0);
    for (x, y) in positions(&layout) {
        assert!((y - surface(x)).abs() < 4.0, "{x}, {y}");
    }
    let has_one = |from, to| {
        positions(&layout)
            .iter()
            .any(|(x, _)| (from..to).contains(x))
    };
    assert!(has_one(0.0, 80.0) && has_one(80.0, 120.0) && has_one(120.0, 160.0));
}
