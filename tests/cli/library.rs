//! Every public item of the library, used as a program would use it. If this stops compiling, so
//! do other people's programs: add to it, and change nothing that is here.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use beans::{
    Cancel, Changes, Checked, Crossing, Error, Event, Fault, FaultKind, FixOptions, Fixed, Hit,
    LayerReport, Layout, Location, Move, Options, Outcome, Placed, Point, Query, Report, Result,
    Saved, Scene, SpriteReport, Stats, Target,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::support::{Folder, STRATEGIES};

/// Compiles only if each type has all the traits.
macro_rules! assert_traits {
    ([$($bounds:tt)+] $($Type:ty),+) => {{
        fn has_traits<T: $($bounds)+>() {}
        $(has_traits::<$Type>();)+
    }};
}
pub(crate) use assert_traits;

const _: fn() = || {
    assert_traits!([Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]
        Changes, Checked, Crossing, Event, Fault, FaultKind, FixOptions, Fixed, Hit, LayerReport,
        Layout, Location, Move, Options, Outcome, Placed, Point, Report, Saved, Scene,
        SpriteReport, Stats, Target);
    assert_traits!([Send + Sync + Unpin] Query);
    assert_traits!([std::error::Error + Send + Sync + 'static] Error);
    assert_traits!([Debug] Scene);
    assert_traits!([Clone + Debug + Default + Send + Sync] Cancel);
    assert_traits!([Clone + Debug] Event, Fixed, Outcome);
    assert_traits!([Clone + Debug + Default] FixOptions, Options, Saved);
    assert_traits!([Clone + Debug + PartialEq] Checked, Layout, Placed);
    assert_traits!([Clone + Debug + Eq + Display] Location);
    assert_traits!([Clone + Debug + Serialize] Report, SpriteReport);
    assert_traits!([Clone + Debug + Default + Serialize] LayerReport);
    assert_traits!([Copy + Debug + Default + Serialize] Changes, Stats);
    assert_traits!([Clone + Debug + PartialEq + Serialize] Hit);
    assert_traits!([Clone + Debug + PartialEq + Serialize + Display] Fault);
    assert_traits!([Copy + Debug + PartialEq + Serialize] Move);
    assert_traits!([Copy + Debug + Eq + Hash + Serialize] Crossing, FaultKind, Target);
    assert_traits!([Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned] Point);
};

const SCENE: &str = "
    width = 300
    height = 200
    seed = 'glade'
    [[obstacle]]
    name = 'pond'
    circle = { x = 50, y = 50, radius = 20 }
    [[zone]]
    name = 'camp'
    rect = { x = -9, y = -9, width = 400, height = 400 }
    [[layer]]
    name = 'a'
    count = 12
    tint = 'red'
    jitter = 0.5";

fn placed(options: &Options) -> Outcome {
    Scene::from_toml(SCENE, options).unwrap().place().unwrap()
}

#[test]
fn a_scene_is_placed_and_reported() -> Result<()> {
    let scene: Scene = Scene::from_toml(SCENE, &Options::default())?;
    assert_eq!((scene.seed(), scene.is_seed_random()), ("glade", false));
    let mut heard: Vec<String> = Vec::new();
    let mut progress: Vec<(String, u64, u64)> = Vec::new();
    let Outcome { layout, report, .. } = scene.place_with(|event: Event| match event {
        Event::Warning(warning) => heard.push(warning.into()),
        Event::Progress {
            layer,
            placed,
            expected,
            ..
        } => progress.push((layer.into(), placed, expected)),
        _ => {}
    })?;
    assert_eq!(layout, scene.place()?.layout);
    assert!(!progress.is_empty());
    assert!(
        progress
            .iter()
            .all(|step| step.0 == "a" && step.1 <= step.2)
    );

    let Report {
        ok,
        layers,
        faults,
        warnings,
        ..
    } = report;
    assert!(ok && faults == Vec::<Fault>::new());
    assert!(warnings == heard && warnings[0].contains("jitter"));
    let LayerReport {
        name,
        requested,
        required,
        placed,
        coverage,
        sprites,
        stats,
        suggested_count,
        changes,
        grown,
        ..
    } = layers[0].clone();
    assert_eq!(grown, None::<f64>);
    assert_eq!(name, String::from("a"));
    assert_eq!([requested, required, placed], [12u64, 10, 12]);
    assert!((0.05f64..0.08).contains(&coverage), "{coverage}");
    assert_eq!(suggested_count, None::<u64>);
    assert!(changes.is_none());
    let SpriteReport {
        name,
        requested,
        placed,
        ..
    } = sprites[0].clone();
    assert_eq!(
        (name, requested, placed),
        ("bean".to_string(), 12u64, 12u64)
    );
    let Stats {
        cell_size,
        candidates,
        pair_tests,
        ..
    } = stats;
    assert!(cell_size == 60f64 && candidates >= 12u64 && pair_tests <= candidates * 12);
    Ok(())
}

#[test]
fn a_run_is_cancelled_from_another_thread_and_can_be_made_again() -> Result<()> {
    let toml = "[[layer]]\nname = 'a'\ncount = 50\n[[layer]]\nname = 'b'\ncount = 50";
    for strategy in STRATEGIES {
        let scene = Scene::from_toml(toml, &Options::new().set("strategy", strategy))?;
        let cancel = Cancel::new();
        let whole = scene.place_until(&cancel, |_| ())?;
        assert!(whole.report.ok && !cancel.is_cancelled());

        let result = scene.place_until(&cancel, |event| {
            assert!(matches!(event, Event::Progress { layer: "a", .. }));
            let token = cancel.clone();
            std::thread::spawn(move || token.cancel()).join().unwrap();
        });
        assert!(matches!(result, Err(Error::Cancelled)), "{strategy}");
        assert!(cancel.is_cancelled());
        assert_eq!(scene.place()?.layout, whole.layout);
    }
    Ok(())
}

#[test]
fn placements_are_read() {
    let layout = placed(&Options::new().set("rotate", 30).set("scale", 0.5)).layout;
    assert_eq!(layout.placements().len(), 12);
    assert_eq!(layout.placements().next_back(), layout.placement(11));
    assert_eq!(layout.placement(12), None);
    let Placed {
        layer,
        sprite,
        x,
        y,
        rotation,
        scale,
        flip_x,
        flip_y,
        tint,
        zones,
        pinned,
        ..
    } = layout.placement(0).unwrap();
    assert_eq!((layer, sprite, zones), ("a", "bean", vec!["camp"]));
    assert!((0f64..300.0).contains(&x) && (0f64..200.0).contains(&y));
    assert_eq!(
        (rotation, scale, tint),
        (30f64, 0.5f64, Some([255u8, 0, 0]))
    );
    assert!(!flip_x && !flip_y && !pinned);
}

#[test]
fn layouts_are_saved_opened_and_kept() -> Result<()> {
    let folder = Folder::new();
    folder.write("scene.toml", SCENE);
    let file = folder.path("a.json");
    let options = Options::new().set("output", file.display());
    let scene = Scene::open(folder.path("scene.toml"), &options)?;
    scene.check_outputs()?;
    let outcome = scene.place()?;
    let Saved {
        written,
        stale,
        wants_stdout,
        ..
    } = scene.save(&outcome)?;
    assert_eq!(written, std::slice::from_ref(&file));
    assert_eq!((stale, wants_stdout), (None::<Vec<PathBuf>>, false));

    let mut layout = Layout::open(&file)?;
    let mut bytes = Vec::new();
    let result: io::Result<()> = layout.write(&mut bytes);
    assert!(result.is_ok() && bytes == folder.text("a.json").as_bytes());
    let verified = layout.save_with(&options.set("verify-outputs", true))?;
    assert_eq!(verified.stale, Some(Vec::new()));
    layout.set_picture(&Options::new().set("zoom", 0.5))?;
    layout.save(folder.path("a.png"))?;
    assert_eq!(folder.picture("a.png").dimensions(), (150, 100));

    let more = Options::new().set("keep", file.display()).set("count", 15);
    let Changes {
        kept,
        dropped,
        added,
        ..
    } = placed(&more).report.layers[0].changes.unwrap();
    assert_eq!([kept, dropped, added], [12u64, 0, 3]);
    Ok(())
}

#[test]
fn faults_are_found_drawn_and_fixed() -> Result<()> {
    let folder = Folder::new();
    placed(&Options::new()).layout.save(folder.path("a.json"))?;
    let mut edited = folder.json("a.json");
    edited["placements"][1] = edited["placements"][0].clone();
    folder.write("a.json", edited.to_string());
    let layout = Layout::open(folder.path("a.json"))?;
    let pairs: Vec<(usize, usize)> = layout.colliding_pairs();
    assert_eq!(pairs, [(0, 1)]);

    let checked: Checked = layout.check();
    assert!(!checked.is_ok() && checked.is_complete);
    assert_eq!(checked.stale_tags, Vec::<usize>::new());
    let Fault {
        kind,
        placements,
        name,
        amount,
        ..
    } = checked.faults[0].clone();
    assert_eq!((kind, placements), (FaultKind::Overlap, vec![0usize, 1]));
    assert_eq!(name, None::<String>);
    assert!(amount.is_some_and(|depth: f64| depth > 19.0));
    layout.save_faults(&checked.faults, folder.path("faults.png"))?;
    assert_eq!(folder.picture("faults.png").dimensions(), (300, 200));

    let mut options = FixOptions::default();
    options.drop = true;
    let mut heard: Vec<[u64; 2]> = Vec::new();
    layout.fix_with(&options, |event| {
        if let Event::Fixing {
            unsettled, total, ..
        } = event
        {
            heard.push([unsettled, total]);
        }
    });
    assert_eq!(heard[0], [2, layout.placements().len() as u64]);
    let Fixed {
        layout,
        moved,
        dropped,
        remaining,
        ..
    } = layout.fix(&options);
    assert!(remaining.is_ok() && layout.check().is_ok() && dropped == Vec::<usize>::new());
    let Move {
        placement,
        distance,
        ..
    } = moved[0];
    assert!(placement <= 1usize && distance > 0f64);
    Ok(())
}

#[test]
fn kinds_of_faults_keep_their_names() {
    use FaultKind::*;
    let kinds = [
        Overlap,
        Gap,
        SameGap,
        OffCanvas,
        Obstacle,
        Avoid,
        Inside,
        Wrap,
        Snap,
        Near,
        Ground,
        Threshold,
        Expectation,
        Route,
    ];
    let names = "overlap gap same_gap off_canvas obstacle avoid inside wrap snap near ground \
                 threshold expectation route";
    assert_eq!(json!(kinds), json!(names.split(' ').collect::<Vec<_>>()));
    assert_eq!(kinds.map(|kind| kind as usize), std::array::from_fn(|i| i));
}

#[test]
fn a_layout_is_queried() -> Result<()> {
    let layout = placed(&Options::new()).layout;
    let mut query: Query = layout.query();
    let everything: Vec<Hit> = query.rect(Point::new(0.0, 0.0), Point::new(300.0, 200.0))?;
    let Hit {
        kind,
        name,
        placement,
        layer,
        ..
    } = everything[0];
    assert_eq!((kind, name), (Target::Sprite, "bean"));
    assert_eq!((placement, layer), (Some(0usize), Some("a")));

    assert!(query.blocked_by("nowhere").is_err());
    query.ignore("a")?;
    let hits = query.point(Point::new(50.0, 50.0), 1.0)?;
    let kinds: Vec<Target> = hits.iter().map(|hit| hit.kind).collect();
    assert_eq!(kinds, [Target::Obstacle, Target::Zone]);
    let hits = query.ray(Point::new(-20.0, 50.0), Point::new(500.0, 50.0), 0.0)?;
    let events: Vec<Option<Crossing>> = hits.iter().map(|hit| hit.event).collect();
    assert_eq!(
        events,
        [Crossing::Enter, Crossing::Hit, Crossing::Leave].map(Some)
    );
    assert_eq!(hits[1].distance, Some(50f64));
    assert_eq!(hits[1].point, Some(Point::new(30.0, 50.0)));
    Ok(())
}

#[test]
fn points_are_vectors() {
    const A: Point = Point::new(3.0, 4.0);
    let b = Point { x: 1.0, y: 2.0 };
    assert_eq!(-(A + b - b) * 4.0 / 2.0, Point::from([-6.0, -8.0]));
    assert_eq!(<[f64; 2]>::from(A), [A.x, A.y]);
    assert_eq!(json!(A), json!([3.0, 4.0]));
}

#[test]
fn errors_tell_their_kind_and_parts() {
    let folder = Folder::with_art();
    folder.write("bad.png", "no image");
    let with = |name, value: &Path| Scene::new(&Options::new().set(name, value.display()));

    let error = with("sprites", &folder.path("art/rok.png")).unwrap_err();
    assert!(
        matches!(error, Error::Missing { path, similar: Some(similar), .. }
        if path == folder.path("art/rok.png") && similar == folder.path("art/rock.png"))
    );
    let error = with("sprites", &folder.path("bad.png")).unwrap_err();
    assert!(matches!(error, Error::Content { path, reason, .. }
        if path == folder.path("bad.png") && !reason.is_empty()));
    let error = with("count", Path::new("many")).unwrap_err();
    assert!(matches!(error, Error::Option { name, reason, .. }
        if name == "--count" && reason == "`many` is not a number"));
    let huge = Scene::new(&Options::new().set("width", 70_000)).unwrap();
    assert!(
        matches!(huge.check_outputs(), Err(Error::Limit { what, limit, .. })
        if what.contains("70000") && limit.contains("65,535"))
    );

    let error = Scene::from_toml("\nwidth = 0", &Options::new()).unwrap_err();
    let Error::Mistake { place, reason, .. } = error else {
        panic!("{error}");
    };
    let Location {
        path, line, column, ..
    } = *place;
    assert_eq!(
        (path, line, column),
        (PathBuf::from("scene"), 2usize, 9usize)
    );
    assert!(reason.starts_with("width"));

    let layout = placed(&Options::new()).layout;
    let error = layout.save(folder.path("a.bmp")).unwrap_err();
    assert!(matches!(error, Error::Refused { path, reason, .. }
        if path == folder.path("a.bmp") && reason.contains("bmp")));
    let error = layout.save(folder.path("bad.png/a.json")).unwrap_err();
    assert!(matches!(error, Error::Write { .. }));
    assert!(io_parts(&error).is_some_and(|(path, _)| path.starts_with(folder.path("bad.png"))));
}

fn io_parts(error: &Error) -> Option<(&PathBuf, &io::Error)> {
    match error {
        Error::Read { path, source, .. } | Error::Write { path, source, .. } => {
            Some((path, source))
        }
        _ => None,
    }
}
