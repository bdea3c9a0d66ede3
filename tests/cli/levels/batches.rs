//! Many maps in one command.

use serde_json::{Value, json};

use super::{level, with_level};
use crate::routes::erosion::Reach;
use crate::support::{Folder, distance, placements, position, positions};

fn with_maps() -> Folder {
    let folder = with_level();
    for name in ["a", "b", "c"] {
        folder.write(
            &format!("maps/{name}.tmx"),
            level().replace("land.png", "../land.png"),
        );
    }
    folder
}

#[test]
fn each_map_gets_the_run_that_it_would_get_alone() {
    let folder = with_maps();
    let batch =
        "place art --count 9 --map maps/*.tmx --seed {map} -o maps/{map}-dressed.tmx -o {map}.json";
    for _ in 0..2 {
        folder.run(batch).exits(0).says("3 maps done");
    }
    assert_ne!(
        positions(&folder.json("a.json")),
        positions(&folder.json("b.json"))
    );
    let alone = "place art --count 9 --map maps/c.tmx --seed c -o maps/c-dressed.tmx -o c.json --verify-outputs";
    folder.run(alone).exits(0);
    let more = batch.replace("--count 9", "--count 10 --keep maps/{map}-dressed.tmx");
    assert_eq!(
        folder.run(&more).exits(0).stderr.matches("kept 9").count(),
        3
    );
}

#[test]
fn a_map_that_fails_is_named_and_stops_no_other() {
    let folder = with_maps();
    let batch = "place --count 9 --inside camp --map maps/*.tmx -o {map}.json --report json";
    folder.write(
        "maps/a.tmx",
        folder
            .text("maps/a.tmx")
            .replace(r#"width="240""#, r#"width="2""#),
    );
    folder
        .run(batch)
        .exits(1)
        .says("1 of 3 maps failed: maps/a.tmx");
    folder.write("maps/b.tmx", "<map");
    let report = folder.run(batch).exits(2).says("maps/b.tmx failed").json();
    let maps = report["maps"].as_array().unwrap();
    assert_eq!(
        maps.iter().map(|map| &map["exit"]).collect::<Vec<_>>(),
        [1, 2, 0]
    );
    assert!(maps[1]["error"].is_string() && maps[2]["layers"][0]["placed"] == 9);
    assert!(folder.path("c.json").exists() && !folder.path("a.json").exists());
}

#[test]
fn several_maps_need_their_names_in_every_output() {
    let folder = with_maps();
    folder
        .run("place --map maps/a.tmx --map maps/b.tmx -o x.json")
        .exits(0)
        .says("only the last map");
    folder
        .run("place --map maps/*.tmx -o x.json")
        .exits(2)
        .says("{map}");
    folder
        .run("place --map maps/*.tmx -o x.json -o {map}.png")
        .exits(2)
        .says("{map}");
    folder
        .run("place --map maps/z*.tmx -o {map}.png")
        .exits(2)
        .says("no map fits");
    folder
        .run("place --map maps/a.tmx maps/b.tmx -o {map}.png")
        .exits(2)
        .says("in quotes");
    folder.write("other/a.tmx", folder.text("maps/a.tmx"));
    folder
        .run("place --map */a.tmx -o {map}.png")
        .exits(2)
        .says("the same outputs");
}

const GAME: &str = "
    map = 'maps/*.tmx'
    output = 'out/{map}-{seed}.json'
    [[layer]]
    name = 'fires'
    size = 8
    count = 2
    exact = true
    [[layer]]
    name = 'enemies'
    size = 8
    near = { to = 'fires', within = 14, each = 2 }
    gap-to = { spawn = 60 }
    [[layer]]
    name = 'chests'
    size = 8
    count = 3
    exact = true
    gap-to = { spawn = 60 }
    [[layer]]
    name = 'trees'
    size = 14
    coverage = 0.3
    [[route]]
    through = ['spawn', 'chests', 'enemies']
    width = 8
";

/// A moat with an island in it, and a second lake.
fn lakes(number: u32) -> [(u32, u32, u32, u32); 5] {
    let (x, y) = (60 + 9 * number, 20 + 7 * (number * 3 % 10));
    [
        (x, y, 90, 12),
        (x, y + 78, 90, 12),
        (x, y, 12, 90),
        (x + 78, y, 12, 90),
        (10 + number, 120, 30, 50),
    ]
}

fn map_with_lakes(number: u32) -> String {
    let boxes = lakes(number).map(|(x, y, width, height)| {
        format!(r#"<object x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
    });
    format!(
        r#"<map version="1.8" orientation="orthogonal" width="26" height="20" tilewidth="10" tileheight="10">
 <objectgroup id="1" name="collision">{}</objectgroup>
 <objectgroup id="2" name="places"><object id="9" name="spawn" x="20" y="20"><point/></object></objectgroup>
</map>"#,
        boxes.concat()
    )
}

#[test]
fn on_maps_with_islands_every_camp_is_whole_and_nothing_is_cut_off() {
    let folder = Folder::new();
    folder.write("game.toml", GAME);
    for number in 0..10 {
        folder.write(&format!("maps/{number}.tmx"), map_with_lakes(number));
    }
    folder.run("place game.toml --seeds 1..4").exits(0);
    for (number, seed) in (0..10).flat_map(|number| (1..=4).map(move |seed| (number, seed))) {
        let mut layout = folder.json(&format!("out/{number}-{seed}.json"));
        let boxes = lakes(number)
            .map(|(x, y, width, height)| json!({"min": [x, y], "max": [x + width, y + height]}));
        layout["obstacles"] = json!([{"shapes": boxes}]);
        let of_layer = |name: &str| -> Vec<&Value> {
            placements(&layout)
                .iter()
                .filter(|one| one["layer"] == name)
                .collect()
        };
        assert_eq!(
            ["fires", "enemies", "chests"].map(|name| of_layer(name).len()),
            [2, 4, 3]
        );
        for fire in of_layer("fires") {
            let near = of_layer("enemies")
                .into_iter()
                .filter(|enemy| distance(position(enemy), position(fire)) <= 22.001);
            assert!(near.count() >= 2);
        }
        // The raster takes up to a cell from each side of a way.
        let reach = Reach::from((20.0, 20.0), &layout, 7.0);
        for goal in [of_layer("enemies"), of_layer("chests")].concat() {
            assert!(distance(position(goal), (20.0, 20.0)) >= 64.0);
            assert!(
                reach.gets_to(position(goal), 9.0),
                "map {number}, seed {seed}: {goal}"
            );
        }
    }
}

#[test]
fn the_library_gives_a_scene_for_each_map() -> beans::Result<()> {
    let folder = Folder::new();
    folder.write("game.toml", GAME);
    for number in 0..2 {
        folder.write(&format!("maps/{number}.tmx"), map_with_lakes(number));
    }
    let recipe = beans::Recipe::open(folder.path("game.toml"), &beans::Options::new())?;
    assert_eq!(
        recipe.maps(),
        ["maps/0.tmx", "maps/1.tmx"].map(|map| folder.path(map))
    );
    let layout = recipe.scene_for(&recipe.maps()[1])?.place()?.layout;
    assert_eq!(layout.parents()[..4], [None, Some(0), Some(0), None]);
    Ok(())
}
