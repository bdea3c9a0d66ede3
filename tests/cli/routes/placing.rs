//! Placing leaves a way through.

use beans::{Area, Layer, Route, Scene, Waypoint};
use serde_json::{Value, json};

use super::erosion::{Reach, radius};
use super::{CANVAS, END, ROUTE, START, TRUNKS, WIDTH, rect, with_scene};
use crate::support::{Folder, QUICK_STRATEGIES, Run, placements, position, repo};

#[track_caller]
fn assert_passes_check(folder: &Folder, layout: &Value) {
    folder.write("checked.json", layout.to_string());
    folder.run("check checked.json").exits(0);
}

#[test]
fn an_impassable_fill_becomes_passable_and_stays_nearly_as_full() {
    let canvas = "width = 800\nheight = 800\n";
    let end = (760.0, 600.0);
    let route = ROUTE.replace("360, 200", "760, 600");
    for strategy in QUICK_STRATEGIES {
        let place = format!("scene.toml --strategy {strategy}");
        let closed = with_scene(&[canvas, TRUNKS]).place(&place);
        assert!(!Reach::from(START, &closed, WIDTH).gets_to(end, 1.0));

        let folder = with_scene(&[canvas, TRUNKS, &route]);
        let open = folder.place(&place);
        assert!(
            Reach::from(START, &open, WIDTH).gets_to(end, 1.0),
            "{strategy}"
        );
        let kept = placements(&open).len() as f64 / placements(&closed).len() as f64;
        assert!(kept >= 0.93, "{strategy}: {kept}");
        assert_passes_check(&folder, &open);
    }
}

#[test]
fn a_way_that_would_wander_through_much_of_a_fill_is_shortened() {
    let canvas = "width = 1024\nheight = 1024\n";
    let route = "[[route]]\nthrough = [[40, 512], [984, 512]]\nwidth = 32\n";
    for seed in 0..3 {
        let place = format!("scene.toml --seed {seed}");
        let full = with_scene(&[canvas, TRUNKS]).place(&place);
        let open = with_scene(&[canvas, TRUNKS, route]).place(&place);
        assert!(Reach::from((40.0, 512.0), &open, 32.0).gets_to((984.0, 512.0), 1.0));
        assert!(placements(&open).len() * 100 >= placements(&full).len() * 93);
    }
}

#[test]
fn a_crowd_leaves_a_way_where_only_some_of_it_is_judged() {
    let crowd = "width = 900\nheight = 900\n[[layer]]\nsize = 3\ncount = 25000\nmin-ratio = 1\n";
    let wall = rect("obstacle", "wall", [195, 120, 10, 160]);
    let route = ROUTE.replace("24", "8").replace("360, 200", "700, 200");
    for (obstacle, wrap) in [("", ""), (&wall[..], ""), (&wall[..], "--wrap")] {
        let folder = with_scene(&[crowd, obstacle, &route]);
        let layout = folder.place(&format!("scene.toml {wrap}"));
        assert!(Reach::from(START, &layout, 7.5).gets_to((700.0, 200.0), 1.0));
        assert_passes_check(&folder, &layout);
    }
}

#[test]
fn kinds_are_dealt_anew_without_closing_it() {
    let art = "[[layer]]\nsprites = 'art'\nscale = 0.4\ngap = 6\nrotate = [0, 360]\nfill = true\n";
    let folder = with_scene(&[CANVAS, art, ROUTE]);
    for seed in 0..3 {
        let plain = folder.place(&format!("scene.toml --seed {seed}"));
        let mixed = folder.place(&format!("scene.toml --seed {seed} --mix"));
        assert_ne!(mixed["placements"], plain["placements"]);
        assert_passes_check(&folder, &mixed);
    }
}

#[test]
fn a_fence_gets_a_gate_and_a_wood_runs_off_the_canvas() {
    let line = "[[zone]]\nname = 'line'\npath = { points = [[200, 0], [200, 400]], width = 2 }\n";
    let fence = "[[layer]]\nname = 'fence'\nalong = 'line'\nspacing = 14\nsize = 10\n";
    let posts = |parts: &[&str]| placements(&with_scene(parts).place("scene.toml")).len();
    let gate = posts(&[CANVAS, line, fence]) - posts(&[CANVAS, line, fence, ROUTE]);
    assert!((2..=4).contains(&gate), "{gate}");

    let folder = with_scene(&[CANVAS, line, fence, TRUNKS, "overhang = true\n", ROUTE]);
    let layout = folder.place("scene.toml");
    assert!(Reach::from(START, &layout, WIDTH).gets_to(END, 1.0));
    assert_passes_check(&folder, &layout);
}

#[test]
fn the_way_is_no_straight_lane_and_does_not_follow_the_edge() {
    let folder = with_scene(&[CANVAS, TRUNKS, ROUTE]);
    for strategy in QUICK_STRATEGIES {
        folder
            .run(&format!("place scene.toml --strategy {strategy} -o a.json"))
            .exits(0);
        let ray = "query a.json --ray 40,200,360,200 --radius 8 --report json";
        let hits = &folder.run(ray).exits(0).json()["hits"];
        assert!(hits.as_array().unwrap().len() >= 3, "{strategy}: {hits}");

        let reach = Reach::from(START, &folder.json("a.json"), WIDTH);
        let by_the_edge = reach
            .points()
            .filter(|&(x, y)| x.min(y) < 30.0 || x.max(y) > 370.0);
        assert!(
            by_the_edge.count() < reach.points().count() / 2,
            "{strategy}"
        );
    }
}

#[test]
fn a_packing_and_a_grid_meet_their_counts_around_it() {
    let trunks = "[[layer]]\nsize = 40\ncount = 50\nmin-ratio = 1\n";
    let folder = with_scene(&[CANVAS, trunks, ROUTE]);
    for options in ["grid", "packed --effort 0.2", "packed --effort 0.2 --grow"] {
        let layout = folder.place(&format!("scene.toml --strategy {options}"));
        assert_eq!(placements(&layout).len(), 50);
        assert!(
            Reach::from(START, &layout, WIDTH).gets_to(END, 1.0),
            "{options}"
        );
    }
    let folder = with_scene(&[CANVAS, TRUNKS, ROUTE]);
    let layout = folder.place("scene.toml --strategy packed --size 40 --effort 0.2");
    assert!(Reach::from(START, &layout, WIDTH).gets_to(END, 1.0));
}

#[test]
fn a_route_that_refuses_nothing_changes_nothing_and_is_stored() {
    let few = "[[layer]]\nname = 'a'\nsize = 6\ncount = 4\n";
    let plain = with_scene(&[CANVAS, few]).place("scene.toml");
    let routed = with_scene(&[CANVAS, few, ROUTE]).place("scene.toml");
    assert_eq!(routed["placements"], plain["placements"]);
    assert_eq!([&plain["version"], &routed["version"]], [1, 2]);
    let stored = json!([{
        "name": "main", "through": [[40, 200], [360, 200]], "width": 24,
        "blocked_by": [], "ignore": [],
    }]);
    assert_eq!(routed["routes"], stored);
    assert!(crate::schema::fits_schema(&routed));
}

#[test]
fn every_door_is_reached_and_no_chest_is_placed_where_it_cannot_be() {
    let doors = [[20, 20, 20, 20], [250, 360, 20, 20]].map(|at| rect("zone", "door", at));
    let wall = rect("obstacle", "wall", [300, 0, 10, 400]);
    let chests = "[[layer]]\nname = 'chests'\nsize = 16\ncount = 6\nmin-ratio = 1\n";
    let thicket = "[[layer]]\nname = 'thicket'\nsize = 20\ncount = 60\n";
    let route = "[[route]]\nthrough = [[40, 200], 'door', 'chests']\nwidth = 24\n";
    for strategy in QUICK_STRATEGIES {
        let folder = with_scene(&[
            CANVAS,
            &doors.concat(),
            &wall,
            thicket,
            chests,
            TRUNKS,
            route,
        ]);
        let layout = folder.place(&format!("scene.toml --strategy {strategy} --min-ratio 0.5"));
        let reach = Reach::from(START, &layout, WIDTH);
        assert!(reach.gets_to((30.0, 30.0), 1.0) && reach.gets_to((260.0, 370.0), 1.0));
        for chest in placements(&layout)
            .iter()
            .filter(|one| one["layer"] == "chests")
        {
            let touching = radius(&layout, chest) + WIDTH / 2.0 + 1.5;
            assert!(
                reach.gets_to(position(chest), touching),
                "{strategy}: {chest}"
            );
        }
        assert_passes_check(&folder, &layout);
    }
}

#[test]
fn two_routes_stay_open_through_several_layers_of_outlines() {
    let art = "[[layer]]\nsprites = 'art'\ncollider = 'outline'\nrotate = [0, 360]\ncount = 25\n";
    let other = "[[route]]\nthrough = [[200, 30], [200, 370]]\nwidth = 12\n";
    let folder = with_scene(&[CANVAS, art, TRUNKS, ROUTE, other]);
    let on_threads = |threads| {
        let mut command = folder.command();
        command.args(["place", "scene.toml", "-o", "-"]);
        Run::of(command.env("RAYON_NUM_THREADS", threads))
            .exits(0)
            .json()
    };
    let layout = on_threads("1");
    assert_eq!(on_threads("3"), layout);
    assert_passes_check(&folder, &layout);
}

#[test]
fn on_a_repeat_the_way_may_cross_a_seam() {
    let wall = rect("obstacle", "wall", [195, 0, 10, 400]);
    for strategy in QUICK_STRATEGIES {
        let folder = with_scene(&[CANVAS, &wall, TRUNKS, ROUTE]);
        let layout = folder.place(&format!("scene.toml --wrap --strategy {strategy}"));
        assert!(
            Reach::from(START, &layout, WIDTH).gets_to(END, 1.0),
            "{strategy}"
        );
        assert_passes_check(&folder, &layout);
        folder.run("place scene.toml --wrap=y -o a.json").exits(1);
    }
}

#[test]
fn a_map_gives_the_stops_and_the_dressed_map_is_kept() {
    let route = "[[route]]\nthrough = ['gate', 'well']\nwidth = 10\n";
    let folder = with_scene(&["[[layer]]\nsize = 8\nfill = true\n", route]);
    folder.copy(&repo("fixtures/maps"), ".");
    let place = "place scene.toml --map village.tmx -o out.tmx -o out.json";
    folder.run(place).exits(0);
    folder.run("check out.json").exits(0);
    let keep = format!("{place} --keep out.tmx");
    folder.run(&keep).exits(0).says("dropped 0, added 0");

    folder.write("scene.toml", folder.text("scene.toml").replace("10", "14"));
    assert!(!folder.run(&keep).exits(0).stderr.contains("dropped 0"));
    folder.run("check out.json").exits(0);
}

#[test]
fn a_terrain_that_covers_a_stop_closes_the_route() {
    let route = "[[route]]\nthrough = ['gate', [8, 8]]\nwidth = 4\n";
    let folder = with_scene(&["[[layer]]\nsize = 8\ncount = 3\n", route]);
    folder.copy(&repo("fixtures/maps"), ".");
    let place = "place scene.toml --map village.tmx -o out.json";
    folder.run(place).exits(0);
    let scene = folder.text("scene.toml") + "blocked-by = 'terrain:Grass'\n";
    folder.write("scene.toml", scene);
    let run = folder.run(place).exits(1);
    run.says("(8, 8)").says("before any sprite is placed");
}

#[test]
fn the_builder_gives_what_the_scene_gives() -> beans::Result<()> {
    let pond = rect("zone", "pond", [150, 100, 50, 200]);
    let route = "[[route]]\nname = 'main'\nthrough = ['pond', [360, 200]]\nwidth = 24\n\
                 blocked-by = 'pond'\nignore = 'grass'\n";
    let grass = "[[layer]]\nname = 'grass'\nsize = 8\ncount = 20\n";
    let folder = with_scene(&[CANVAS, &pond, TRUNKS, grass, route]);
    let route = Route::new("main")
        .through(Waypoint::from("pond"))
        .through([360, 200])
        .width(24)
        .blocked_by("pond")
        .ignore("grass");
    let scene = Scene::builder()
        .size(400, 400)
        .zone(Area::new("pond").rect(150, 100, 50, 200))
        .layer(Layer::new("trunks").size(20).fill(true))
        .layer(Layer::new("grass").size(8).count(20))
        .route(route)
        .build()?;
    scene.place()?.layout.save(folder.path("a.json"))?;
    assert_eq!(folder.json("a.json"), folder.place("scene.toml"));
    Ok(())
}

#[test]
fn mistakes_are_shown_in_place() {
    for (keys, message) in [
        ("through = ['trunks']", "`width` is missing"),
        ("width = 0\nthrough = 'trunks'", "width"),
        ("width = 9", "needs something to join"),
        ("width = 9\nthrough = [[1, 2]]", "needs something to join"),
        ("width = 9\nthrough = [1, 2]", "brackets of its own"),
        ("width = 9\nthrough = [[1, 2], [500, 2]]", "off the canvas"),
        ("width = 9\nthrough = 'trunk'", "did you mean `trunks`"),
        (
            "width = 9\nthrough = 'trunks'\nblocked-by = 'trunks'",
            "takes regions",
        ),
        (
            "width = 9\nthrough = 'trunks'\nignore = 'sky'",
            "unknown layer or obstacle",
        ),
        ("name = 'main'", "already a route `main`"),
    ] {
        let folder = with_scene(&[CANVAS, TRUNKS, ROUTE, "[[route]]\n", keys]);
        let run = folder.run("place scene.toml").exits(2);
        run.says(message).says("scene.toml:");
    }
}

#[test]
fn the_recipe_in_the_manual_runs() {
    let page = std::fs::read_to_string(repo("docs/routes.md")).unwrap();
    let recipe = page.split("```toml").nth(1).unwrap().split("```").next();
    let folder = with_scene(&[recipe.unwrap()]);
    folder.run("place scene.toml -o a.json").exits(0);
    folder.run("check a.json").exits(0);
}
