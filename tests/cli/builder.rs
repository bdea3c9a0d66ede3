//! The typed builder, which must mean what a scene file means. As in `library`, what compiles here
//! must go on compiling.

use std::ffi::OsString;
use std::fmt::Debug;
use std::hash::Hash;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use beans::{
    Area, AreaImage, AssetKind, Assets, Axes, Background, ColliderKind, Compression, Disk, Error,
    Expectation, Filter, Interval, Lattice, Layer, Layout, MemoryAssets, Options, Pivot, Point,
    Result, Scene, SceneBuilder, Setting, Side, Sprites, Stack, Strategy, Surface,
};
use serde_json::Value;

use crate::library::assert_traits;
use crate::support::{Folder, repo};

#[path = "../../examples/from_memory.rs"]
#[expect(dead_code, reason = "its `main` only prints")]
mod from_memory;

const _: fn() = || {
    assert_traits!([Clone + Debug + Send + Sync] Area, AreaImage, Layer);
    assert_traits!([Clone + Debug + Default + Send + Sync] Expectation, SceneBuilder);
    assert_traits!([Clone + Debug + Default + Assets] Disk, MemoryAssets);
    assert_traits!([Clone + Debug + PartialEq] Background, Sprites);
    assert_traits!([Copy + Debug + PartialEq] Interval, Pivot);
    assert_traits!([Copy + Debug + Eq] AssetKind, ColliderKind);
    assert_traits!([Copy + Debug + Eq + Hash] Axes, Compression, Filter, Lattice, Strategy);
    assert_traits!([Copy + Debug + Eq + Hash] Side, Stack, Surface);
};

fn json_of(layout: &Layout) -> Value {
    let mut bytes = Vec::new();
    layout.write(&mut bytes).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

/// The fixture sprites, in `art/` as [`Folder::with_art`] has them.
fn art() -> Arc<MemoryAssets> {
    let mut art = MemoryAssets::new();
    for file in std::fs::read_dir(repo("fixtures/sprites")).unwrap() {
        let file = file.unwrap();
        let bytes = std::fs::read(file.path()).unwrap();
        art.insert(Path::new("art").join(file.file_name()), bytes);
    }
    Arc::new(art)
}

/// A folder with the art of the example program on disk, and its scene in TOML.
fn example_on_disk() -> Folder {
    let folder = Folder::new();
    folder.copy(&repo("examples/glade/art/oak.png"), "oak.png");
    folder.copy(&repo("examples/glade/art/pine.png"), "pine.png");
    let side = from_memory::SIDE;
    for (name, pixels) in [
        ("stone.png", from_memory::stone()),
        ("woods.png", from_memory::woods()),
    ] {
        let image = image::RgbaImage::from_raw(side, side, pixels).unwrap();
        image.save(folder.path(name)).unwrap();
    }
    let scene = "
        width = 1024
        height = 768
        seed = 'level 1'
        [[obstacle]]
        name = 'pond'
        circle = { x = 400, y = 300, radius = 90 }
        [[layer]]
        name = 'trees'
        sprites = ['oak.png:3', 'pine.png']
        strategy = 'poisson'
        count = 40
        size = 60
        scale = [0.8, 1.2]
        flip = 'x'
        mask = 'woods.png'
        [[layer]]
        name = 'stones'
        sprites = 'stone.png'
        count = 30
        rotate = '0..360'
        inside = 'woods.png'
        near = { to = 'trees', within = 20 }";
    folder.write("scene.toml", scene);
    folder
}

#[test]
fn the_example_program_gets_the_layout_of_the_same_scene_in_toml() -> Result<()> {
    let outcome = from_memory::scene()?.place()?;
    assert_eq!(outcome.layout.placements().len(), 70);
    assert_eq!(
        json_of(&outcome.layout),
        example_on_disk().place("scene.toml")
    );
    Ok(())
}

/// It has every key that shapes a layout, but for `map` and `keep`.
const EVERY_KEY: &str = "
    width = 500
    height = 400
    seed = 7
    margin = 3
    wrap = 'x'
    background = '#10203040'
    zoom = 0.5
    filter = 'nearest'
    dpi = 150
    [[obstacle]]
    name = 'wall'
    rect = { x = 0, y = 380, width = 500, height = 20 }
    polygon = [[10, 10], [60, 10], [30, 50]]
    [[obstacle]]
    name = 'road'
    path = { points = [[0, 90], [200, 120], [300, 90]], width = 8 }
    image = { file = 'art/ring.png', x = 400, y = 20, width = 40, height = 30 }
    [[zone]]
    name = 'camp'
    circle = { x = 250, y = 200, radius = 190 }
    expect = { layer = 'rocks', min = 1, max = 9 }
    [[zone]]
    name = 'halo'
    image = 'art/ring.png'
    [[layer]]
    name = 'rocks'
    sprites = ['art/rock.png:2', 'art/bush.png']
    strategy = 'clustered'
    clusters = 2
    cluster-radius = 150
    count = 6
    min-ratio = 0.5
    gap = 2
    same-gap = 5
    snap = 2
    size = 24
    scale = '0.8..1.1'
    rotate = [-90, 90]
    rotate-step = 45
    flip = 'both'
    tint = ['red', 'lime']
    collider = 'hull'
    alpha-threshold = 100
    footprint = 0.5
    pivot = [0.25, 0.75]
    inside = 'camp'
    z = 2
    [[layer]]
    name = 'cells'
    sprites = 'art/tree.png'
    cell = '32x32'
    cell-spacing = 2
    cell-margin = 1
    size = 10
    strategy = 'grid'
    lattice = 'half-drop'
    jitter = 0.3
    coverage = 0.01
    mask = 'art/crescent.png'
    invert-mask = true
    avoid = 'halo'
    ignore = 'road'
    gap-to = { rocks = 9 }
    [[layer]]
    name = 'dots'
    strategy = 'grid'
    rows = 2
    columns = 3
    order = 'alternate'
    size = 2
    [[layer]]
    name = 'row'
    fill = true
    ground = 'wall'
    max-slope = 20
    [[layer]]
    name = 'moss'
    into = 'low'
    above = 'floor'
    count = 4
    size = 4
    near = { to = 'rocks', within = 15 }
    exact = true
    margin = 5
    properties = { soft = true, depth = 2 }
    instance = { bean = 'res://moss.tscn' }
    [[layer]]
    name = 'mites'
    size = 1
    near = { to = 'moss', within = 3, each = [1, 2] }
    [[layer]]
    name = 'posts'
    sprites = 'art/pebbles.png'
    key = 'white'
    split = true
    border = '1:red'
    along = 'road'
    offset = '10..12'
    side = 'left'
    spacing = 30
    size = 4
    align = 'road'
    wobble = 5
    overhang = true
    clear-of = 'rocks'
    stack = 'placed'
    [[layer]]
    name = 'ivy'
    ground = 'wall'
    surface = 'wall'
    behind = true
    count = 1
    size = 4
    [[layer]]
    name = 'leaves'
    tuck = { under = 'posts', share = 0.25 }
    count = 2
    size = 3
    [[layer]]
    name = 'packed'
    strategy = 'packed'
    seed = 'again'
    each = 2
    grow = true
    effort = 0.1
    [[layer]]
    name = 'grass'
    count = 9
    scale = '0.2..0.6'
    scale-step = 0.1
    scale-by = 'radial'
    density = 'noise:90'
    tint-from = 'art/rock.png'
    [[layer]]
    name = 'clover'
    count = 9
    patches = 90
    mix = true
    tint-by = 'linear:0'";

fn every_method() -> SceneBuilder {
    let wall = Area::new("wall")
        .polygon([[10.0, 10.0], [60.0, 10.0], [30.0, 50.0]])
        .rect(0, 380, 500, 20);
    let road = Area::new("road")
        .path([[0.0, 90.0], [200.0, 120.0], [300.0, 90.0]], 8)
        .image(AreaImage::new("art/ring.png").at(400, 20).size(40, 30));
    let camp = Area::new("camp")
        .circle(250, 200, 190)
        .expect(Expectation::new().layer("rocks").min(1).max(9));
    let rocks = Layer::new("rocks")
        .sprites(Sprites::new("art/rock.png").weight(2))
        .sprites("art/bush.png")
        .strategy(Strategy::Clustered)
        .clusters(2)
        .cluster_radius(150)
        .count(6)
        .min_ratio(0.5)
        .gap(2)
        .same_gap(5)
        .snap(2)
        .size(24)
        .scale(0.8..1.1)
        .rotate(-90..=90)
        .rotate_step(45)
        .flip(Axes::Both)
        .tint([255, 0, 0])
        .tint([0, 255, 0])
        .collider(ColliderKind::Hull)
        .alpha_threshold(100)
        .footprint(0.5)
        .pivot(Pivot::Shares(Point::new(0.25, 0.75)))
        .inside("camp")
        .z(2);
    let cells = Layer::new("cells")
        .sprites("art/tree.png")
        .cell(32, 32)
        .cell_spacing(2)
        .cell_margin(1)
        .size(10)
        .strategy(Strategy::Grid)
        .lattice(Lattice::HalfDrop)
        .jitter(0.3)
        .coverage(0.01)
        .mask("art/crescent.png")
        .invert_mask(true)
        .avoid("halo")
        .ignore("road")
        .gap_to("rocks", 9);
    let posts = Layer::new("posts")
        .sprites("art/pebbles.png")
        .key([255; 3])
        .split(true)
        .border(1, [255, 0, 0])
        .along("road")
        .offset(10..12)
        .side(Side::Left)
        .spacing(30)
        .size(4)
        .align("road")
        .wobble(5)
        .overhang(true)
        .clear_of("rocks")
        .stack(Stack::Placed);
    let ivy = Layer::new("ivy")
        .ground("wall")
        .surface(Surface::Wall)
        .behind(true);
    let grass = Layer::new("grass")
        .count(9)
        .scale(0.2..0.6)
        .scale_step(0.1)
        .scale_by("radial")
        .density("noise:90")
        .tint_from("art/rock.png");
    let clover = Layer::new("clover").count(9).patches(90).mix(true);
    Scene::builder()
        .assets(art())
        .width(500)
        .height(400)
        .seed(7)
        .margin(3)
        .wrap(Axes::X)
        .background(Background::Colour([0x10, 0x20, 0x30, 0x40]))
        .zoom(0.5)
        .filter(Filter::Nearest)
        .dpi(150)
        .obstacle(wall)
        .obstacle(road)
        .zone(camp)
        .zone(Area::new("halo").image("art/ring.png"))
        .layer(rocks)
        .layer(cells)
        .layer(
            Layer::new("dots")
                .strategy(Strategy::Grid)
                .rows(2)
                .columns(3)
                .order(beans::Order::Alternate)
                .size(2),
        )
        .layer(Layer::new("row").fill(true).ground("wall").max_slope(20))
        .layer(
            Layer::new("moss")
                .into("low")
                .above("floor")
                .count(4)
                .size(4)
                .near("rocks", 15)
                .exact(true)
                .margin(5)
                .properties("soft", true)
                .properties("depth", 2)
                .instance("bean", "res://moss.tscn"),
        )
        .layer(Layer::new("mites").size(1).near_each("moss", 3, 1..=2))
        .layer(posts)
        .layer(ivy.count(1).size(4))
        .layer(Layer::new("leaves").tuck("posts", 0.25).count(2).size(3))
        .layer(
            Layer::new("packed")
                .strategy(Strategy::Packed)
                .seed("again")
                .each(2)
                .grow(true)
                .effort(0.1),
        )
        .layer(grass)
        .layer(clover.tint_by("linear:0"))
}

#[test]
fn every_method_means_what_its_key_means() -> Result<()> {
    let keys = Setting::of_layer().chain(Setting::of_zone());
    for key in keys.map(|setting| setting.name) {
        assert!(EVERY_KEY.contains(&format!(" {key} = ")), "{key}");
    }
    let folder = Folder::with_art();
    folder.write("scene.toml", EVERY_KEY);
    let outcome = every_method().build()?.place()?;
    assert!(outcome.report.layers.iter().all(|layer| layer.placed > 0));
    assert_eq!(json_of(&outcome.layout), folder.place("scene.toml"));
    Ok(())
}

#[test]
fn a_scene_draws_its_outputs_from_art_in_memory() -> Result<()> {
    let folder = Folder::with_art();
    folder.write("scene.toml", EVERY_KEY);
    let command = "place scene.toml --debug --compression small -o disk.png";
    folder.run(command).exits(0);
    let builder = every_method()
        .debug(true)
        .compression(Compression::Small)
        .output(folder.path("memory.png"));
    let scene = builder.clone().build()?;
    let outcome = scene.place()?;
    scene.save(&outcome)?;
    let bytes = |name| std::fs::read(folder.path(name)).unwrap();
    assert!(bytes("memory.png") == bytes("disk.png"));
    let verified = builder.verify_outputs(true).build()?.save(&outcome)?;
    assert_eq!(verified.stale, Some(Vec::new()));
    Ok(())
}

#[test]
fn a_layout_of_art_in_memory_is_kept_from_the_disk() -> Result<()> {
    let folder = Folder::new();
    let rocks = |count| {
        let layer = Layer::new("rocks").sprites("art/rock.png").count(count);
        Scene::builder().assets(art()).layer(layer)
    };
    let file = folder.path("a.json");
    rocks(5).build()?.place()?.layout.save(&file)?;
    let report = rocks(8).keep(&file).build()?.place()?.report;
    let changes = report.layers[0].changes.unwrap();
    assert_eq!((changes.kept, changes.added), (5, 3));
    Ok(())
}

#[test]
fn a_layout_saves_its_art_from_memory() -> Result<()> {
    let folder = Folder::with_art();
    folder
        .run("place art/rock.png --count 5 -o disk.png")
        .exits(0);
    let layer = Layer::new("scatter").sprites("art/rock.png").count(5);
    let scene = Scene::builder().assets(art()).layer(layer).build()?;
    let layout = scene.place()?.layout.fix(&Default::default()).layout;
    layout.save(folder.path("memory.png"))?;
    assert!(folder.picture("memory.png") == folder.picture("disk.png"));
    layout.save(folder.path("a.tmj"))?;
    let map = folder.json("a.tmj");
    let image = map["tilesets"][0]["tiles"][0]["image"].as_str().unwrap();
    assert!(folder.picture(image) == folder.picture("art/rock.png"));
    Ok(())
}

#[test]
fn a_map_is_dressed_and_kept() -> Result<()> {
    let folder = Folder::new();
    folder.copy(&repo("fixtures/maps"), ".");
    let flags = "--count 3 --size 4 --above floor --bodies --partial --force";
    let command = format!("place --map level.tmx {flags} -o a.tmx -o a.tscn");
    folder.run(&command).exits(0);
    let expected = [folder.text("a.tmx"), folder.text("a.tscn")];
    let scene = Scene::builder()
        .assets(Arc::new(Disk))
        .map(folder.path("level.tmx"))
        .keep(folder.path("a.tmx"))
        .above("floor")
        .bodies(true)
        .partial(true)
        .force(true)
        .output(folder.path("a.tmx"))
        .output(folder.path("a.tscn"))
        .layer(Layer::new("scatter").count(3).size(4))
        .build()?;
    let outcome = scene.place()?;
    assert_eq!(outcome.report.layers[0].changes.unwrap().kept, 3);
    assert_eq!(scene.save(&outcome)?.written.len(), 2);
    assert_eq!([folder.text("a.tmx"), folder.text("a.tscn")], expected);
    Ok(())
}

#[test]
fn every_variant_means_what_its_word_means() {
    let layer = || Layer::new("scatter").count(2);
    let grid = || layer().strategy(Strategy::Grid);
    let cases = [
        (layer().strategy(Strategy::Random), "strategy=random"),
        (
            grid().lattice(Lattice::Square),
            "strategy=grid lattice=square",
        ),
        (grid().lattice(Lattice::Hex), "strategy=grid lattice=hex"),
        (
            grid().lattice(Lattice::Brick),
            "strategy=grid lattice=brick",
        ),
        (layer().flip(Axes::None).scale(2), "flip=none scale=2"),
        (layer().flip(Axes::Y).rotate(7.5), "flip=y rotate=7.5"),
        (layer().collider(ColliderKind::Circle), "collider=circle"),
        (layer().collider(ColliderKind::Box), "collider=box"),
        (layer().collider(ColliderKind::Capsule), "collider=capsule"),
        (layer().collider(ColliderKind::Outline), "collider=outline"),
        (layer().pivot(Pivot::Center), "pivot=center"),
        (layer().pivot(Pivot::Bottom), "pivot=bottom"),
    ];
    let layout = |scene: Result<Scene>| json_of(&scene.unwrap().place().unwrap().layout);
    for (layer, flags) in cases {
        let mut options = Options::new().set("count", 2);
        for (name, value) in flags.split(' ').filter_map(|flag| flag.split_once('=')) {
            options = options.set(name, value);
        }
        let builder = Scene::builder()
            .background(Background::Transparent)
            .filter(Filter::Smooth)
            .compression(Compression::Fast)
            .layer(layer);
        assert_eq!(
            layout(builder.build()),
            layout(Scene::new(&options)),
            "{flags}"
        );
    }
}

#[test]
fn values_have_the_limits_of_parsed_ones() {
    let layer = || Layer::new("a");
    let area = || Area::new("b");
    let scene = Scene::builder;
    let with = |layer| scene().layer(layer);
    let zone = |area| scene().zone(area);
    let disc = || area().circle(0, 0, 1);
    let nan = f64::NAN;
    let cases = [
        (scene().size(0, 9), "--width: 0 is past the limit"),
        (scene().zoom(nan), "--zoom: `NaN` is not a number"),
        (scene().margin(512), "--margin: 512 leaves nothing"),
        (scene().output(""), "--output: the path is empty"),
        (
            scene().background(Background::Image("".into())),
            "--background: the path is empty",
        ),
        (with(Layer::new(" ")), "--name: the name is empty"),
        (with(layer().count(u64::MAX)), "at most 50,000,000"),
        (
            with(layer().gap(nan)),
            "--gap: in `a`, `NaN` is not a number",
        ),
        (with(layer().gap(f64::INFINITY)), "inf is past the limit"),
        (with(layer().snap(0.0001)), "at least 0.001"),
        (with(layer().scale(2.0..=1.0)), "runs backwards"),
        (with(layer().rotate(0.0..=nan)), "not a number"),
        (with(layer().cell(0, 4)), "--cell: in `a`, 0 is past"),
        (with(layer().alpha_threshold(0)), "at least 1"),
        (
            with(layer().pivot(Pivot::Shares(Point::new(0.0, nan)))),
            "not a number",
        ),
        (
            with(layer().sprites(Sprites::new("a.png").weight(nan))),
            "--weight: in `a`, `NaN`",
        ),
        (with(layer().count(1).fill(true)), "only one of"),
        (with(layer().gap_to("a", -1)), "at least 0"),
        (with(layer().near("b", nan)), "not a number"),
        (with(layer().ignore("b")), "unknown layer or obstacle `b`"),
        (zone(area()), "--zone: in `b`, this needs a shape"),
        (zone(area().circle(nan, 0, 1)), "not a number"),
        (zone(area().rect(0, 0, 0, 1)), "at least 0.001"),
        (zone(area().polygon([[0.0, 0.0]])), "3 or more points"),
        (
            zone(area().path([[0.0, 0.0], [nan, 0.0]], 1)),
            "not a number",
        ),
        (
            zone(area().image(AreaImage::new("a.png").size(1, nan))),
            "not a number",
        ),
        (
            zone(disc().expect(Expectation::new().min(2).max(1))),
            "min 2 is above max 1",
        ),
        (
            scene().obstacle(disc().expect(Expectation::new().min(1))),
            "only a zone",
        ),
    ];
    for (builder, words) in cases {
        let error = builder.build().unwrap_err();
        assert!(matches!(error, Error::Option { .. }), "{error}");
        assert!(
            error.to_string().contains(words),
            "no `{words}` in: {error}"
        );
    }
    let crowded = (0..=1000).fold(scene(), |scene, n| scene.layer(Layer::new(n.to_string())));
    assert!(matches!(crowded.build(), Err(Error::Limit { .. })));
}

#[test]
fn a_scene_with_assets_takes_nothing_from_the_disk() {
    let on_disk = repo("fixtures/sprites/rock.png");
    let region = on_disk.to_str().unwrap();
    let scene = || Scene::builder().assets(art());
    for builder in [
        scene().layer(Layer::new("a").sprites(&on_disk)),
        scene().layer(Layer::new("a").mask(&on_disk)),
        scene().layer(Layer::new("a").inside(region)),
        scene().background(Background::Image(on_disk.clone())),
    ] {
        assert!(matches!(builder.build(), Err(Error::Missing { .. })));
    }
}

/// An archive of a game's own, which holds one image.
struct Archive;

const ROCK: &[u8] = include_bytes!("../../fixtures/sprites/rock.png");

impl Assets for Archive {
    fn kind(&self, path: &Path) -> Option<AssetKind> {
        let size = ROCK.len() as u64;
        match path.to_str()? {
            "" => Some(AssetKind::Folder),
            "rock.png" => Some(AssetKind::File { size }),
            _ => None,
        }
    }

    fn open(&self, _: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(ROCK))
    }

    fn list(&self, _: &Path) -> io::Result<Vec<OsString>> {
        Ok(vec!["rock.png".into()])
    }
}

#[test]
fn art_comes_from_an_archive_of_ones_own() -> Result<()> {
    assert!(Disk.is_disk() && !Archive.is_disk());
    let layer = Layer::new("a").sprites("*.png").count(1);
    let scene = Scene::builder().assets(Arc::new(Archive)).layer(layer);
    let layout = scene.build()?.place()?.layout;
    assert_eq!(layout.placement(0).unwrap().sprite, "rock");
    Ok(())
}
