//! Fields, and the options that read them.

use beans::{Area, Field, Layer, Noise, Radial, Result, Scene, Setting};
use serde_json::Value;

use crate::schema::fits_scene_schema;
use crate::support::{Folder, STRATEGIES, distance, placements, position, positions};

const CANVAS: &str = "--width 400 --height 300";

pub fn every_strategy() -> impl Iterator<Item = &'static str> {
    let mut all = STRATEGIES.to_vec();
    all.push("packed --effort 0.2");
    all.into_iter()
}

fn scale(placement: &Value) -> f64 {
    placement["scale"].as_f64().unwrap()
}

fn on_layer<'l>(layout: &'l Value, name: &str) -> Vec<&'l Value> {
    let all = placements(layout).iter();
    all.filter(|placement| placement["layer"] == name).collect()
}

/// The values of a field under a layer of small beans, which are read off their scales.
fn probe(folder: &Folder, scene: &str, field: &str) -> Vec<((f64, f64), f64)> {
    let layer = "[[layer]]\nname = 'probe'\ncount = 300\nsize = 1\nscale = '1..2'";
    let canvas = "width = 400\nheight = 300";
    let scene = format!("{canvas}\n{scene}\n{layer}\nscale-by = '{field}'");
    folder.write("probe.toml", scene);
    let layout = folder.place("probe.toml");
    let unit = folder.place("--count 1 --size 1");
    let unit = scale(&placements(&unit)[0]);
    let probes = on_layer(&layout, "probe").into_iter();
    probes
        .map(|one| (position(one), scale(one) / unit - 1.0))
        .collect()
}

#[track_caller]
fn assert_values(values: &[((f64, f64), f64)], formula: impl Fn(f64, f64) -> f64) {
    assert_eq!(values.len(), 300);
    for &((x, y), value) in values {
        let expected = formula(x, y).clamp(0.0, 1.0);
        assert!((value - expected).abs() < 0.005, "{x}, {y}: {value}");
    }
}

#[track_caller]
fn assert_rises_in_five_bands(layout: &Value, what: &str) {
    let total = placements(layout).len() as f64;
    for band in 0..5 {
        let mut xs = positions(layout);
        xs.retain(|(x, _)| (x / 80.0) as i32 == band);
        let ratio = xs.len() as f64 / (total * f64::from(2 * band + 1) / 25.0);
        assert!((0.9..=1.1).contains(&ratio), "{what}, {band}: {ratio}");
    }
}

#[test]
fn counts_follow_a_density_with_every_strategy() {
    let folder = Folder::new();
    for strategy in every_strategy() {
        let flags = format!("--strategy {strategy} --count 1200 --size 4 --density linear:0");
        let layout = folder.place(&format!("{CANVAS} {flags}"));
        assert_eq!(placements(&layout).len(), 1200);
        assert_rises_in_five_bands(&layout, strategy);
    }
}

#[test]
fn a_large_count_follows_a_density_with_few_more_tests() {
    let folder = Folder::new();
    let flags = format!("{CANVAS} --count 24000 --size 1");
    let pair_tests = |more: &str| {
        let run = folder.run(&format!("place {flags} {more} -o a.json --report json"));
        let report = run.exits(0).json();
        report["layers"][0]["stats"]["pair_tests"].as_u64().unwrap()
    };
    assert!(pair_tests("--density noise:60") < 4 * pair_tests(""));
    let layout = folder.place(&format!("{flags} --density linear:0"));
    assert_rises_in_five_bands(&layout, "large");
}

#[test]
fn fills_and_stands_follow_a_density() {
    let folder = Folder::with_art();
    let art = "art/bush.png art/rock.png art/tree.png";
    for flags in [
        "--fill --size 9",
        "--count 900 --size 4 --strategy clustered --patches 90",
    ] {
        let layout = folder.place(&format!("{art} {CANVAS} {flags} --density linear:0"));
        assert_rises_in_five_bands(&layout, flags);
    }
}

#[test]
fn a_count_too_high_for_the_dense_side_spills_over() {
    let flags = "--count 600 --size 10 --min-ratio 1 --density linear:0";
    let layout = Folder::new().place(&format!("{CANVAS} {flags}"));
    assert_eq!(placements(&layout).len(), 600);
    assert_eq!(layout["version"], 1);
}

#[test]
fn the_scale_is_the_fields_at_the_pivot() {
    let folder = Folder::with_art();
    let art = "art/tree.png --pivot bottom --scale 0.3..0.7 --scale-by linear:0";
    for strategy in every_strategy() {
        for amount in ["--count 20", "--fill --wrap"] {
            let flags = format!("{art} {CANVAS} {amount} --strategy {strategy}");
            folder.run(&format!("place {flags} -o a.json")).exits(0);
            folder.run("check a.json").exits(0);
            let layout = folder.json("a.json");
            assert!(placements(&layout).len() >= 18, "{flags}");
            for placement in placements(&layout) {
                let expected = 0.3 + 0.4 * position(placement).0 / 400.0;
                assert!((scale(placement) - expected).abs() < 1e-4, "{flags}");
            }
        }
    }
}

#[test]
fn each_kind_of_field_has_the_values_that_the_manual_gives() {
    let folder = Folder::new();
    folder.paint("half.png", 4, 3, |x, _| {
        [255, 255, 255, if x < 2 { 51 } else { 255 }]
    });
    let pond = "[[zone]]\nname = 'pond'\ncircle = { x = 50, y = 150, radius = 30 }";
    let bank = |x, y| 1.0 - (distance((x, y), (50.0, 150.0)) - 30.0) / 200.0;
    let radial = |x, y| 1.0 - distance((x, y), (200.0, 150.0)) / 150.0;
    assert_values(&probe(&folder, "", "linear:90"), |_, y| y / 300.0);
    assert_values(&probe(&folder, "", "invert:linear:180"), |x, _| x / 400.0);
    assert_values(&probe(&folder, "", "radial"), radial);
    assert_values(&probe(&folder, pond, "distance:pond:200"), bank);
    let wrapped = probe(&folder, &format!("wrap = 'x'\n{pond}"), "distance:pond:200");
    assert_values(&wrapped, |x, y| bank(x, y).max(bank(x - 400.0, y)));

    let product = "[[field]]\nname = 'f'\nlinear = {}\nlevels = [0.75, 0.25]\ntimes = 'half.png'";
    assert_values(&probe(&folder, product, "f"), |x, _| {
        ((300.0 - x) / 200.0).min(1.0) * if x < 200.0 { 0.2 } else { 1.0 }
    });
}

#[test]
fn a_distance_is_measured_to_the_colliders_of_an_earlier_layer() {
    let folder = Folder::new();
    let trees = "[[layer]]\nname = 'trees'\ncount = 3\nsize = 40";
    let values = probe(&folder, trees, "distance:trees:90");
    let layout = folder.place("probe.toml");
    let trees = on_layer(&layout, "trees");
    assert_values(&values, |x, y| {
        let each = trees.iter().map(|tree| distance((x, y), position(tree)));
        1.0 - (each.fold(f64::MAX, f64::min) - 20.0) / 90.0
    });
}

#[test]
fn noise_goes_by_the_scenes_seed_and_its_own() {
    let folder = Folder::new();
    let noise = |top: &str, name: &str, seed: &str| {
        let field = format!("{top}\n[[field]]\nname = '{name}'\nnoise = {{ size = 90{seed} }}");
        folder.write("scene.toml", field + "\n[[layer]]\ncount = 1");
        let region = format!("scene.toml {CANVAS} --avoid field:{name}");
        folder.place(&region)["areas"][0]["shapes"].clone()
    };
    let plain = noise("", "a", "");
    assert_ne!(plain, noise("seed = 1", "a", ""));
    assert_ne!(plain, noise("", "b", ""));
    assert_ne!(plain, noise("", "a", ", seed = 1"));
    assert_eq!(noise("", "a", ", seed = 1"), noise("", "b", ", seed = 1"));
}

#[test]
fn a_density_and_a_mask_multiply_and_an_image_is_a_mask() {
    let folder = Folder::new();
    folder.paint("top.png", 4, 3, |_, y| [if y < 2 { 255 } else { 0 }; 4]);
    let flags = format!("{CANVAS} --count 1000 --size 3");
    let both = folder.place(&format!("{flags} --mask top.png --density linear:0"));
    assert!(positions(&both).iter().all(|&(_, y)| y < 200.0));
    assert_rises_in_five_bands(&both, "both");
    assert_eq!(
        folder.place(&format!("{flags} --density top.png")),
        folder.place(&format!("{flags} --mask top.png"))
    );
}

#[test]
fn a_field_as_a_region_is_a_rule_of_the_layout() {
    let folder = Folder::new();
    let mut layout = folder.place(&format!("{CANVAS} --fill --size 10 --inside field:radial"));
    let from_middle = positions(&layout).into_iter();
    let from_middle = from_middle.map(|point| distance(point, (200.0, 150.0)));
    let farthest = from_middle.fold(0.0, f64::max);
    assert!((68.0..70.1).contains(&farthest), "{farthest}");
    layout["placements"][0]["x"] = 20.into();
    folder.write("moved.json", layout.to_string());
    folder.run("check moved.json").exits(1);
}

#[test]
fn fields_work_on_a_ground() {
    let folder = Folder::with_art();
    let ground = "--ground field:linear:90 --density linear:0";
    let art = "art/tree.png --scale 0.1..0.3 --scale-by linear:0 --min-ratio 1";
    for strategy in STRATEGIES {
        let flags = format!("{art} --width 2000 --height 100 {ground} --strategy {strategy}");
        let layout = folder.place(&format!("{flags} --count 30"));
        let left = positions(&layout).into_iter().filter(|&(x, _)| x < 1000.0);
        assert!((5..=10).contains(&left.count()), "{strategy}");
        for placement in placements(&layout) {
            let expected = 0.1 + 0.2 * position(placement).0 / 2000.0;
            assert!((scale(placement) - expected).abs() < 1e-4);
        }
    }
}

#[test]
fn what_is_added_to_a_kept_layout_follows_the_fields() {
    let folder = Folder::new();
    let flags = format!("{CANVAS} --size 4 --density linear:0");
    let first = folder.place(&format!("{flags} --count 300"));
    folder.write("a.json", first.to_string());
    let more = folder.place(&format!("{flags} --count 1200 --keep a.json"));
    assert_eq!(placements(&more)[..300], *placements(&first));
    assert_rises_in_five_bands(&more, "kept");
    let other_field = format!("place {CANVAS} --size 4 --density radial --count 300");
    let run = folder.run(&format!("{other_field} --keep a.json -o b.json"));
    run.exits(0).says("has new settings");
}

#[test]
fn tints_come_from_a_gradient_or_an_image() {
    let folder = Folder::new();
    let gradient = "--tint black --tint #c80000 --tint #c8c800 --tint-by linear:0";
    for placement in placements(&folder.place(&format!("{CANVAS} --count 60 {gradient}"))) {
        let x = position(placement).0;
        let hex = &placement["tint"].as_str().unwrap()[1..];
        let [_, red, green, blue] = u32::from_str_radix(hex, 16).unwrap().to_be_bytes();
        assert!((f64::from(red) - x.min(200.0)).abs() <= 0.501);
        assert!((f64::from(green) - (x - 200.0).max(0.0)).abs() <= 0.501);
        assert_eq!(blue, 0);
    }
    let colours = [[0, 0, 255, 255], [255, 0, 0, 102]];
    folder.paint("two.png", 2, 1, |x, _| colours[x as usize]);
    for placement in placements(&folder.place(&format!("{CANVAS} --tint-from two.png"))) {
        let is_left = position(placement).0 < 200.0;
        let expected = if is_left { "#0000ff" } else { "#ff9999" };
        assert_eq!(placement["tint"], expected);
    }
}

#[test]
fn scales_go_by_steps() {
    let folder = Folder::with_art();
    let art = "art/rock.png --count 30 --scale 0.2..0.8 --scale-step 0.25";
    for strategy in every_strategy() {
        let layout = folder.place(&format!("{art} --strategy {strategy}"));
        for step in [0.25, 0.5, 0.75] {
            let of_step = placements(&layout).iter().filter(|one| scale(one) == step);
            assert_eq!(of_step.count(), 10, "{strategy}");
        }
    }
    for placement in placements(&folder.place(&format!("{art} --scale-by linear:0"))) {
        let exact = 0.2 + 0.6 * position(placement).0 / 1024.0;
        assert_eq!(scale(placement), (exact * 4.0).round() / 4.0);
    }
    let tiny = folder.place("art/rock.png --count 1 --size 2 --scale-step 1");
    assert_eq!(scale(&placements(&tiny)[0]), 1.0);
}

#[test]
fn the_picture_can_show_a_field() {
    let folder = Folder::new();
    let flags = format!("place {CANVAS} --count 0 -o a.json -o a.png");
    for (command, is_rising) in [
        (format!("{flags} --debug --density linear:0"), true),
        (format!("{flags} --debug --align linear:0"), true),
        (format!("{flags} --show-field linear:180"), false),
        ("render a.json --show-field linear:0".into(), true),
    ] {
        folder.run(&command).exits(0);
        let picture = folder.picture("a.png");
        let [left, right] = [40, 360].map(|x| picture[(x, 150)][3]);
        assert!(left.abs_diff(right) > 100 && (left < right) == is_rising);
    }
}

#[test]
fn a_mistake_in_a_field_is_quoted() {
    let folder = Folder::new();
    let start = "[[layer]]\nname = 'trees'\n[[field]]\nname = 'b'\nlinear = {}\ntimes = 'a'";
    for (lines, message) in [
        ("radial = {}\ntimes = 'a'", "field `a` names itself"),
        (
            "radial = {}\ntimes = 'invert:b'",
            "names itself, through `a`",
        ),
        ("distance = { to = 'field:a', over = 9 }", "names itself"),
        ("radial = {}\ntimes = 'c'", "unknown field `c`"),
        ("distance = { to = 'tress', over = 9 }", "`trees`"),
        ("radial = { x = -99, radius = 9 }", "is zero everywhere"),
        ("radial = { x = -99 }", "needs a radius"),
        ("noise = { size = 0 }", "at least 1"),
        ("linear = {}\nradial = {}", "give only one of"),
        ("linear = {}\n[[field]]\nname = 'a'", "already a field"),
        ("linear = {}\n[[layer]]\ninside = 'a'", "write `field:a`"),
        ("linear = {}\n[[layer]]\ndensity = 'noise'", "noise:SIZE"),
        ("linear = {}\n[[layer]]\nscale-by = 'a'", "needs a range"),
        ("linear = {}\n[[layer]]\nscale-step = 2", "no multiple"),
        (
            "distance = { to = 'trees', over = 9 }\n[[layer]]\navoid = 'field:a'",
            "fixed before anything is placed",
        ),
        (
            "linear = {}\n[[layer]]\nname = 'z'\ndensity = 'distance:z:9'",
            "must come earlier",
        ),
    ] {
        let scene = format!("{start}\n[[field]]\nname = 'a'\n{lines}");
        folder.write("scene.toml", scene);
        let run = folder.run("place scene.toml").exits(2);
        run.says(message).says(lines.lines().last().unwrap());
    }
}

const EVERY_KEY: &str = "
    width = 400
    height = 300
    [[zone]]
    name = 'pond'
    circle = { x = 50, y = 50, radius = 20 }
    [[field]]
    name = 'woods'
    noise = { size = 90, octaves = 3, seed = 'x' }
    levels = [0.2, 0.9]
    times = ['bank', 'slope', 'spot']
    [[field]]
    name = 'bank'
    distance = { to = 'pond', over = 900 }
    [[field]]
    name = 'slope'
    linear = { angle = 30 }
    [[field]]
    name = 'spot'
    radial = { x = 9, y = 8, radius = 700 }
    [[field]]
    name = 'ring'
    image = 'art/ring.png'
    [[layer]]
    name = 'trees'
    count = 20
    density = 'woods'
    tint-by = 'ring'";

#[test]
fn the_builder_makes_the_same_fields() -> Result<()> {
    for setting in Setting::of_field() {
        assert!(EVERY_KEY.contains(&format!(" {} = ", setting.name)));
    }
    assert!(fits_scene_schema(EVERY_KEY));
    let folder = Folder::with_art();
    folder.write("scene.toml", EVERY_KEY);
    let woods = Field::new("woods")
        .noise(Noise::new(90).octaves(3).seed("x"))
        .levels(0.2, 0.9);
    let scene = Scene::builder()
        .size(400, 300)
        .zone(Area::new("pond").circle(50, 50, 20))
        .field(woods.times("bank").times("slope").times("spot"))
        .field(Field::new("bank").distance("pond", 900))
        .field(Field::new("slope").linear(30))
        .field(Field::new("spot").radial(Radial::new().at(9, 8).radius(700)))
        .field(Field::new("ring").image(folder.path("art/ring.png")))
        .layer(
            Layer::new("trees")
                .count(20)
                .density("woods")
                .tint_by("ring"),
        );
    let outcome = scene.build()?.place()?;
    outcome.layout.save(folder.path("built.json"))?;
    assert_eq!(folder.json("built.json"), folder.place("scene.toml"));
    Ok(())
}

#[test]
fn the_recipes_in_the_manual_run() {
    let page = std::fs::read_to_string(crate::support::repo("docs/fields.md")).unwrap();
    let recipes = crate::docs::blocks(&page, "toml");
    assert!(recipes.len() >= 4);
    for recipe in recipes {
        let folder = Folder::with_art();
        folder.write("scene.toml", recipe);
        folder.run("place scene.toml -o a.json").exits(0);
        folder.run("check a.json").exits(0);
    }
}

#[test]
fn very_many_circles_follow_their_density() {
    let layout = Folder::new()
        .place("--count 100000 --size 2 --width 1400 --height 1400 --density linear:0 --exact");
    let mut bands = [0.0; 5];
    for (x, _) in crate::support::positions(&layout) {
        bands[(x / 280.0) as usize] += 1.0;
    }
    for (count, due) in bands.into_iter().zip([4e3, 12e3, 20e3, 28e3, 36e3]) {
        assert!((0.95..1.05).contains(&(count / due)), "{bands:?}");
    }
}
