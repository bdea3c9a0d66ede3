//! Scene files: layers, zones, and the mistakes that people make in them.

use serde_json::{Value, json};

use crate::support::{Folder, distance, placements, position};

fn of_layer(layout: &Value, layer: &str) -> Vec<Value> {
    placements(layout)
        .iter()
        .filter(|placement| placement["layer"] == layer)
        .cloned()
        .collect()
}

/// The least and the greatest distance from a sprite of `layer` to its nearest of `other`,
/// centre to centre.
fn nearest_range(layout: &Value, layer: &str, other: &str) -> (f64, f64) {
    let others = of_layer(layout, other);
    let nearest = |own: &Value| {
        let distances = others
            .iter()
            .filter(|&other| other != own)
            .map(|other| distance(position(own), position(other)));
        distances.fold(f64::MAX, f64::min)
    };
    of_layer(layout, layer)
        .iter()
        .map(nearest)
        .fold((f64::MAX, 0.0), |(low, high), d| (low.min(d), high.max(d)))
}

fn scene(toml: &str) -> Value {
    let folder = Folder::with_art();
    folder.write("scene.toml", toml);
    folder.place("scene.toml")
}

#[test]
fn layers_keep_the_larger_gap_unless_told_otherwise() {
    let with = |rule: &str| {
        scene(&format!(
            "[[layer]]\nname='a'\ncount=200\ngap=10\n[[layer]]\nname='b'\ncount=600\n{rule}"
        ))
    };
    assert!((30.0..31.0).contains(&nearest_range(&with(""), "b", "a").0));
    assert!((22.0..23.0).contains(&nearest_range(&with("gap-to = { a = 2 }"), "b", "a").0));
    assert!(nearest_range(&with("ignore = 'a'"), "b", "a").0 < 10.0);
    assert!(nearest_range(&with("ignore = 'b'"), "b", "b").0 < 10.0);
    assert!(nearest_range(&with("ignore = 'a'\nsame-gap = 3"), "b", "a").0 >= 23.0);
}

#[test]
fn a_layer_grows_near_an_earlier_layer_or_an_obstacle() {
    for strategy in crate::support::STRATEGIES {
        let near = |to: &str| {
            scene(&format!(
                "[[obstacle]]\nname='pond'\ncircle={{x=500,y=500,radius=100}}\n[[layer]]\nname='a'\ncount=9\n\
                 [[layer]]\nname='b'\ncount=30\nmin-ratio=1\nsize=10\nstrategy='{strategy}'\nnear={{to='{to}',within=15}}"
            ))
        };
        assert!(nearest_range(&near("a"), "b", "a").1 <= 30.0 + 1e-6);
        assert!(
            of_layer(&near("pond"), "b")
                .iter()
                .all(|b| (105.0..=120.001).contains(&distance(position(b), (500.0, 500.0))))
        );
    }
}

#[test]
fn zones_tag_what_touches_them_and_expectations_set_the_exit_code() {
    let folder = Folder::new();
    let zone = "[[zone]]\nname='camp'\nrect={x=0,y=0,width=300,height=1024}\n";
    folder.write(
        "scene.toml",
        format!("{zone}expect=[{{layer='a',min=1,max=90}}]\n[[layer]]\nname='a'\ncount=200"),
    );
    for placement in placements(&folder.place("scene.toml")) {
        assert_eq!(
            placement["zones"],
            if position(placement).0 <= 310.0 {
                json!(["camp"])
            } else {
                Value::Null
            }
        );
    }
    folder
        .run("place scene.toml --count 900")
        .exits(1)
        .says("camp");
}

#[test]
fn an_added_obstacle_leaves_distant_sprites_as_they_were() {
    let folder = Folder::with_art();
    let layer =
        "width=2048\nheight=2048\n[[layer]]\nsprites='art'\nrotate='0..360'\nscale=[0.8,1.2]\n";
    folder.write("before.toml", layer);
    folder.write(
        "after.toml",
        format!("{layer}[[obstacle]]\ncircle={{x=900,y=1100,radius=163.4}}"),
    );
    let count = folder.place("before.toml --coverage 0.25")["layers"][0]["requested"].clone();
    for (strategy, least) in [("random", 0.9), ("clustered", 0.8)] {
        let stayed = |seed| {
            let [before, after] = ["before", "after"].map(|name| {
                folder.place(&format!(
                    "{name}.toml --count {count} --strategy {strategy} --seed {seed}"
                ))
            });
            let far: Vec<_> = placements(&before)
                .iter()
                .filter(|p| distance(position(p), (900.0, 1100.0)) > 363.4)
                .collect();
            far.iter()
                .filter(|&&placement| placements(&after).contains(placement))
                .count() as f64
                / far.len() as f64
        };
        let mut shares: Vec<f64> = (0..10).map(stayed).collect();
        shares.sort_by(f64::total_cmp);
        assert!(shares[4] >= least, "{strategy}: {shares:?}");
    }
}

#[test]
fn a_later_layer_never_changes_an_earlier_one() {
    for strategy in crate::support::STRATEGIES {
        let first =
            format!("[[layer]]\nname='a'\nsprites='art'\nstrategy='{strategy}'\ncoverage=0.2\n");
        let both = scene(&format!(
            "{first}[[layer]]\nname='b'\nsprites='art/rock.png'\ncollider='box'\ngap=4\nsame-gap=30\ncount=20"
        ));
        assert_eq!(
            of_layer(&both, "a"),
            of_layer(&scene(&first), "a"),
            "{strategy}"
        );
        assert_eq!(of_layer(&both, "b")[0]["sprite"], "rock@b");
    }
}

#[test]
fn flags_build_the_same_scene_and_override_a_file() {
    let folder = Folder::with_art();
    let flags =
        folder.place("art/rock.png:2 art/bush.png --count 40 --rotate -15..15 --flip x --seed 7");
    folder.write(
        "scene.toml",
        "seed=1\n[[layer]]\nsprites=['art/rock.png:2','art/bush.png']\nfill=true\nrotate=[-15,15]\nflip='x'",
    );
    assert_eq!(folder.place("scene.toml --count 40 --seed 7"), flags);
}

#[test]
fn a_scene_as_people_type_it_reads_like_a_clean_one() {
    let clean = scene(
        "[[layer]]\nsprites=['art/rock.png']\nstrategy='clustered'\ncount=10\nmin-ratio=0.5\ngap=2",
    );
    assert_eq!(
        scene(
            "\u{feff}[[Layer]]\r\nSprites = 'art\\rock.png'\r\nstrategy = \"Clustered\"\r\ncount = 10.0\r\nmin_ratio = '50%'\r\ngap = 2.0\r\n"
        ),
        clean
    );
}

#[test]
fn paths_are_relative_to_the_scene_and_the_layout() {
    let folder = Folder::with_art();
    folder.write(
        "scenes/a.toml",
        "output='../out/deep/a.json'\n[[layer]]\nsprites='../art/rock.png'",
    );
    folder.run("place scenes/a.toml").exits(0);
    assert_eq!(
        folder.json("out/deep/a.json")["sprites"][0]["image"],
        "../../art/rock.png"
    );
}

#[test]
fn mistakes_are_shown_in_place_with_what_was_probably_meant() {
    let folder = Folder::with_art();
    let mistakes = [
        ("[[layer]]\n  cuont = 5", "2:3", "did you mean `count`?"),
        (
            "[[layer]]\nstrategy = 'clusterd'",
            "2:12",
            "did you mean `clustered`?",
        ),
        (
            "[[layer]]\nname = 'trees'\nignore = ['tress']",
            "3:11",
            "did you mean `trees`?",
        ),
        (
            "[[layer]]\nname = 'trees'\n[[layer]]\nnear = { to = 'tress', within = 4 }",
            "4:15",
            "did you mean `trees`?",
        ),
        (
            "[[layer]]\nname = 'a'\nnear = { to = 'a', within = 4 }",
            "3:15",
            "must come earlier",
        ),
        (
            "[[layer]]\nname = 'a'\n[[layer]]\nname = 'a'",
            "4:8",
            "already a layer",
        ),
        (
            "[[layer]]\nname = 'a'\nignore = 'a'\nfill = true",
            "4:8",
            "ignores itself",
        ),
        ("[[layer]]\ncount = 2.5", "2:9", "not a whole number"),
        (
            "[[layer]]\ncount = 2\ncoverage = 0.1",
            "3:12",
            "only one of",
        ),
        (
            "[[layer]]\nmin-ratio = 1\nmin_ratio = 1",
            "3:1",
            "given twice",
        ),
        (
            "[[layer]]\nsprites = \"art\\rock.png\\x\"",
            "2:",
            "'single quotes'",
        ),
        ("[[layer]]\nwidth = 9", "2:1", "put it at the top"),
        ("count = 9", "1:1", "[[layer]]"),
        ("width = ", "1:9", ""),
        ("[[obstacle]]\nname = 'pond'", "1:1", "needs a shape"),
        (
            "[[zone]]\npolygon = [[0, 0], [5, 5], [9, 9]]",
            "2:11",
            "enclose nothing",
        ),
        (
            "[[zone]]\ncircle = { x = 1, y = 1 }",
            "2:10",
            "`radius` is missing",
        ),
        (
            "[[zone]]\nname = 'camp'\nimage = 'art/rock.png'\n[[layer]]\ninside = 'Camp'",
            "5:10",
            "did you mean `camp`?",
        ),
        #[cfg(target_os = "linux")]
        (
            "[[layer]]\nsprites = 'Art/Rock.PNG'",
            "2:11",
            "art/rock.png",
        ),
    ];
    for (toml, place, hint) in mistakes {
        folder.write("scene.toml", toml);
        let line = toml
            .lines()
            .nth(usize::from(place.as_bytes()[0] - b'1'))
            .unwrap();
        folder
            .run("place scene.toml")
            .exits(2)
            .says(&format!("scene.toml:{place}"))
            .says(line)
            .says(hint);
    }
}

#[test]
fn the_name_of_the_projects_folder_moves_nothing() {
    let folder = Folder::with_art();
    let [one, two] = ["one", "zwei"].map(|project| {
        folder.copy(&folder.path("art/tree.png"), &format!("{project}/oak.png"));
        folder.copy(
            &folder.path("art/bush.png"),
            &format!("{project}/winter/oak.png"),
        );
        folder.write(
            &format!("{project}/a.toml"),
            "[[layer]]\nsprites = ['oak.png', 'winter/oak.png']\ncount = 9",
        );
        folder.place(&format!("{project}/a.toml"))["placements"].take()
    });
    assert_eq!(one, two);
}

#[test]
fn the_images_of_areas_are_not_scattered_with_their_folder() {
    let folder = Folder::with_art();
    let areas = "[[obstacle]]\nimage = { file = 'art/ring.png', x = 0, y = 0 }\n[[zone]]\nimage = 'art/rock.png'\n";
    folder.write(
        "a.toml",
        format!("{areas}[[layer]]\nsprites = 'art'\nnear = {{ to = 'art/bush.png', within = 9 }}"),
    );
    let sprites = folder.place("a.toml --count 3")["sprites"].take();
    assert_eq!(
        [0, 1, 2, 3].map(|index| sprites[index]["name"].as_str()),
        [Some("crescent"), Some("pebbles"), Some("tree"), None]
    );
}

#[test]
fn advice_in_a_scene_names_the_key_and_not_the_flag() {
    let folder = Folder::new();
    folder.write("a.toml", "width = 100\nheight = 100\n[[layer]]\ncount = 99");
    folder.run("place a.toml").exits(1).says("try count = ");
}

#[test]
fn a_grid_that_may_overlap_itself_ends_where_its_largest_sprite_fits_nowhere() {
    let folder = Folder::new();
    let strip =
        "[[zone]]\nname = 'strip'\npath = { points = [[0, 0], [1024, 1024]], width = 30 }\n";
    let layer = "[[layer]]\nname = 'a'\nignore = 'a'\nstrategy = 'grid'\ncount = 50\nscale = '0.2..4'\ninside = 'strip'";
    folder.write("a.toml", format!("{strip}{layer}"));
    folder.run("place a.toml").exits(1).says("fell short");
}

#[test]
fn a_value_that_is_replaced_or_unused_need_not_be_valid() {
    let folder = Folder::new();
    folder.write("a.toml", "[[layer]]\ncount = 'many'\ninvert-mask = 1");
    folder
        .run("place a.toml --count 1 -o -")
        .exits(0)
        .says("invert-mask does nothing without a mask");
}

#[test]
fn lines_may_end_in_a_bare_carriage_return() {
    let folder = Folder::new();
    folder.write("a.toml", "seed = 7 # any\r[[layer]]\rcount = 5\r");
    assert_eq!(folder.place("a.toml"), folder.place("--seed 7 --count 5"));
}
