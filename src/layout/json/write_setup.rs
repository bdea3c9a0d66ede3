//! Writing all of a layout but its placements: one sprite, layer or shape a line, so that changes
//! diff well.

use std::fmt::Display;
use std::path::Path;

use super::{FORMAT, quoted};
use crate::assets::{Cutout, Frame, Sprite};
use crate::files::paths;
use crate::geometry::{Collider, Point, Side};
use crate::layout::{
    Area, Axes, Background, Colourway, Expectation, Filter, Layer, Layout, Placement, Repeat,
    Route, Setup, Stack, Strategy, Surface, Swap, Waypoint, name_of,
};

/// The indented members that come before `placements`.
pub fn setup_members(layout: &Layout, folder: &Path) -> String {
    let setup = &layout.setup;
    let writer = Writer { layout, folder };
    let mut members = Members::default();
    members.add("format", quoted(FORMAT));
    members.add("version", version(layout));
    members.add("seed", quoted(&setup.seed));
    members.add("canvas", writer.canvas());
    members.add("picture", writer.picture());
    members.add("sprites", writer.sprites());
    members.add("layers", writer.layers());
    members.add("obstacles", writer.areas("obstacles", &setup.obstacles));
    members.add("zones", writer.areas("zones", &setup.zones));
    if !setup.areas.is_empty() {
        members.add("areas", writer.areas("areas", &setup.areas));
    }
    if !setup.routes.is_empty() {
        let routes = setup.routes.iter().map(|route| writer.route(route));
        members.add("routes", lines(routes, "  "));
    }
    let known = members.0.join(",\n  ");
    let unknown = writer.unknown("").replacen(", ", ",\n  ", 1);
    format!("  {known}{unknown}")
}

/// The oldest version whose readers take this layout as it is meant.
fn version(layout: &Layout) -> u64 {
    let setup = &layout.setup;
    let has_lines = setup.layers.iter().any(Layer::has_lines_or_edges);
    let has_routes = !setup.routes.is_empty();
    let is_for_print = setup.canvas.repeat != Repeat::Straight
        || setup.picture.bleed > 0.0
        || !setup.picture.recolour.is_empty();
    let needs_2 = [
        setup.has_packed_layer(),
        has_lines,
        has_routes,
        is_for_print,
        setup
            .layers
            .iter()
            .any(|layer| has_level_rules(setup, layer)),
        layout.placements.iter().any(Placement::is_free),
        setup.sprites.iter().any(|sprite| !sprite.cutout.is_plain()),
        (setup.sprites.iter()).any(|sprite| sprite.frame.is_some_and(|frame| frame.anticlockwise)),
        matches!(setup.picture.background, Background::Map(_)),
    ];
    if needs_2.contains(&true) { 2 } else { 1 }
}

fn has_level_rules(setup: &Setup, layer: &Layer) -> bool {
    let mut avoided = setup.avoided_by(layer).into_iter();
    layer.is_exact
        || layer.cells.is_some()
        || layer.margin.is_some()
        || layer.near.as_ref().is_some_and(|near| near.each.is_some())
        || avoided.any(|(name, _)| layer.gap_to.contains_key(name))
}

/// The members of an object, each as `"key": value`.
#[derive(Default)]
struct Members(Vec<String>);

impl Members {
    /// `value` displays as JSON.
    fn add(&mut self, key: &str, value: impl Display) {
        self.0.push(format!("{}: {value}", quoted(key)));
    }

    fn add_some(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add(key, value);
        }
    }
}

struct Writer<'a> {
    layout: &'a Layout,
    /// What the paths of images are relative to.
    folder: &'a Path,
}

impl Writer<'_> {
    /// The members that we do not know of the object at `path`.
    fn unknown(&self, path: &str) -> &str {
        let unknown = &self.layout.unknown.setup;
        unknown.get(path).map_or("", String::as_str)
    }

    /// The object at `path`, with these members and then its unknown ones.
    fn object(&self, path: &str, members: Members) -> String {
        let all = members.0.join(", ") + self.unknown(path);
        format!("{{{}}}", all.trim_start_matches(", "))
    }

    /// The items of the list at `path`.
    fn objects(&self, path: &str, items: impl Iterator<Item = Members>) -> Vec<String> {
        items
            .enumerate()
            .map(|(index, members)| self.object(&format!("{path}/{index}"), members))
            .collect()
    }

    fn file(&self, path: &Path) -> String {
        quoted(&paths::relative(self.folder, path))
    }

    fn canvas(&self) -> String {
        let canvas = &self.layout.setup.canvas;
        let mut members = Members::default();
        members.add("width", canvas.width);
        members.add("height", canvas.height);
        members.add("margin", canvas.margin);
        members.add("wrap", quoted(name_of(&Axes::NAMED, &canvas.wrap)));
        if canvas.repeat != Repeat::Straight {
            members.add("repeat", quoted(name_of(&Repeat::NAMED, &canvas.repeat)));
        }
        self.object("/canvas", members)
    }

    fn picture(&self) -> String {
        let picture = &self.layout.setup.picture;
        let mut members = Members::default();
        self.add_background(&picture.background, &mut members);
        members.add("zoom", picture.zoom);
        members.add("filter", quoted(name_of(&Filter::NAMED, &picture.filter)));
        members.add_some("dpi", picture.dpi);
        members.add_some("print_width", picture.print_width);
        if picture.bleed > 0.0 {
            members.add("bleed", picture.bleed);
        }
        add_swaps(&picture.recolour, &mut members);
        if !picture.colourways.is_empty() {
            let colourways = picture.colourways.iter().map(|one| self.colourway(one));
            members.add("colourways", lines(colourways, "  "));
        }
        self.object("/picture", members)
    }

    fn add_background(&self, background: &Background, members: &mut Members) {
        match background {
            Background::Transparent => {}
            Background::Colour(colour) => members.add("background", quoted(&colour.to_string())),
            Background::Image(path) => members.add("background_image", self.file(path)),
            Background::Map(path) => members.add("background_map", self.file(path)),
        }
    }

    fn colourway(&self, colourway: &Colourway) -> String {
        let mut members = Members::default();
        members.add("name", quoted(&colourway.name));
        match &colourway.background {
            Some(Background::Transparent) => members.add("background", quoted("transparent")),
            Some(background) => self.add_background(background, &mut members),
            None => {}
        }
        add_swaps(&colourway.recolour, &mut members);
        self.object(&format!("/colourways/{}", colourway.name), members)
    }

    fn sprites(&self) -> String {
        let sprites = self.layout.setup.sprites.iter();
        lines(sprites.map(|sprite| self.sprite(sprite)), "  ")
    }

    fn sprite(&self, sprite: &Sprite) -> String {
        let path = format!("/sprites/{}", sprite.name);
        let mut members = Members::default();
        members.add("name", quoted(&sprite.name));
        if let Some(image) = &sprite.image {
            members.add("image", self.file(image));
        }
        if let Some(own) = &sprite.frame {
            members.add("frame", self.object(&format!("{path}/frame"), frame(own)));
        }
        if !sprite.cutout.is_plain() {
            members.add(
                "cutout",
                self.cutout(&format!("{path}/cutout"), &sprite.cutout),
            );
        }
        members.add("width", sprite.width);
        members.add("height", sprite.height);
        members.add("pivot", point(&sprite.pivot));
        let collider = self.object(&format!("{path}/collider"), shape(&sprite.collider));
        members.add("collider", collider);
        if let Some(hull) = &sprite.art_hull {
            members.add("footprint", true);
            members.add("art_hull", points(hull));
        }
        if let Some(base) = &sprite.base {
            members.add("base", points(base));
        }
        self.object(&path, members)
    }

    fn cutout(&self, path: &str, cutout: &Cutout) -> String {
        let mut members = Members::default();
        members.add_some("key", cutout.key.map(|key| quoted(&key.to_string())));
        members.add_some("element", cutout.element.as_deref().map(quoted));
        members.add_some("frame_number", cutout.frame_number);
        members.add_some("premultiplied", cutout.premultiplied.then_some(true));
        members.add_some("island", cutout.island);
        members.add_some("origin", cutout.origin.map(|[x, y]| format!("[{x}, {y}]")));
        if let Some(border) = cutout.border {
            let mut own = Members::default();
            own.add("width", border.width);
            own.add("colour", quoted(&border.colour.to_string()));
            own.add("scale", border.scale);
            own.add_some("alpha_threshold", border.alpha_threshold);
            members.add("border", self.object(&format!("{path}/border"), own));
        }
        self.object(path, members)
    }

    fn layers(&self) -> String {
        let layers = self.layout.setup.layers.iter().zip(self.layout.counts());
        lines(
            layers.map(|(layer, placed)| self.layer(layer, placed)),
            "  ",
        )
    }

    fn layer(&self, layer: &Layer, placed: u64) -> String {
        let path = format!("/layers/{}", layer.name);
        let strategy = name_of(&Strategy::NAMED, &layer.strategy);
        let mut members = Members::default();
        members.add("name", quoted(&layer.name));
        members.add("strategy", quoted(strategy));
        members.add("requested", layer.requested);
        members.add("required", layer.required);
        members.add("placed", placed);
        members.add_some("exact", layer.is_exact.then_some(true));
        if layer.missing > 0 {
            members.add("missing", layer.missing);
        }
        if layer.replaced > 0 {
            members.add("replaced", layer.replaced);
        }
        members.add("gap", layer.gap);
        members.add("z", layer.z);
        members.add_some("margin", layer.margin);
        members.add("ignore", names(&layer.ignore));
        if layer.snap > 0.0 {
            members.add("snap", layer.snap);
        }
        members.add_some("cells", layer.cells.map(|cells| serde_json::json!(cells)));
        if layer.same_gap > 0.0 {
            members.add("same_gap", layer.same_gap);
        }
        if !layer.gap_to.is_empty() {
            let mut gaps = Members::default();
            for (name, gap) in &layer.gap_to {
                gaps.add(name, gap);
            }
            members.add("gap_to", self.object(&format!("{path}/gap_to"), gaps));
        }
        if !layer.inside.is_empty() {
            members.add("inside", names(&layer.inside));
        }
        if !layer.avoid.is_empty() {
            members.add("avoid", names(&layer.avoid));
        }
        if let Some(near) = &layer.near {
            let mut own = Members::default();
            own.add("to", quoted(&near.to));
            own.add("within", near.within);
            own.add_some(
                "each",
                near.each
                    .map(|[fewest, most]| format!("[{fewest}, {most}]")),
            );
            members.add("near", self.object(&format!("{path}/near"), own));
        }
        if let Some(ground) = &layer.ground {
            members.add("ground", quoted(&ground.region));
            members.add("max_slope", ground.max_slope);
        }
        self.add_lines_and_edges(layer, &path, &mut members);
        members.add_some("into", layer.into.as_deref().map(quoted));
        members.add_some("above", layer.above.as_deref().map(quoted));
        self.add_what_engines_get(layer, &path, &mut members);
        members.add_some("border_growth", layer.border_growth);
        if !layer.recipe.is_empty() {
            members.add("recipe", quoted(&layer.recipe));
        }
        if !layer.history.is_empty() {
            members.add("revisions", serde_json::json!(layer.history));
        }
        self.object(&path, members)
    }

    fn add_what_engines_get(&self, layer: &Layer, path: &str, members: &mut Members) {
        if !layer.properties.is_empty() {
            let mut own = Members::default();
            for (name, value) in &layer.properties {
                own.add(name, value);
            }
            members.add(
                "properties",
                self.object(&format!("{path}/properties"), own),
            );
        }
        if !layer.instances.is_empty() {
            let mut own = Members::default();
            for (sprite, scene) in &layer.instances {
                own.add(sprite, quoted(&paths::godot_relative(self.folder, scene)));
            }
            members.add("instance", self.object(&format!("{path}/instance"), own));
        }
    }

    fn add_lines_and_edges(&self, layer: &Layer, path: &str, members: &mut Members) {
        if let Some(ground) = &layer.ground {
            if ground.surfaces != [Surface::Floor] {
                let surfaces = ground.surfaces.iter();
                let words = surfaces.map(|surface| quoted(name_of(&Surface::NAMED, surface)));
                members.add("surface", list(words));
            }
            members.add_some("behind", ground.is_behind.then_some(true));
            members.add_some("tilt", ground.tilts.then_some(true));
        }
        if let Some(along) = &layer.along {
            members.add("along", quoted(&along.region));
            members.add("offset", list(along.offset.iter().map(f64::to_string)));
            members.add("side", quoted(name_of(&Side::NAMED, &along.side)));
        }
        if let Some(tuck) = &layer.tuck {
            let mut own = Members::default();
            own.add("under", quoted(&tuck.under));
            own.add("share", tuck.share);
            members.add("tuck", self.object(&format!("{path}/tuck"), own));
        }
        members.add_some("overhang", layer.overhang.then_some(true));
        if !layer.clear_of.is_empty() {
            members.add("clear_of", names(&layer.clear_of));
        }
        if layer.stack != Stack::Y {
            members.add("stack", quoted(name_of(&Stack::NAMED, &layer.stack)));
        }
    }

    fn route(&self, route: &Route) -> String {
        let through = route.through.iter().map(|waypoint| match waypoint {
            Waypoint::Named(name) => quoted(name),
            Waypoint::Point(at) => point(at),
        });
        let mut members = Members::default();
        members.add("name", quoted(&route.name));
        members.add("through", list(through));
        members.add("width", route.width);
        members.add("blocked_by", names(&route.blocked_by));
        members.add("ignore", names(&route.ignore));
        self.object(&format!("/routes/{}", route.name), members)
    }

    /// The list of areas under `key`.
    fn areas(&self, key: &str, areas: &[Area]) -> String {
        lines(areas.iter().map(|area| self.area(key, area)), "  ")
    }

    fn area(&self, key: &str, area: &Area) -> String {
        let path = format!("/{key}/{}", area.name);
        let mut members = Members::default();
        members.add("name", quoted(&area.name));
        if !area.expect.is_empty() {
            let expect = area.expect.iter().map(expectation);
            let expect = self.objects(&format!("{path}/expect"), expect);
            members.add("expect", list(expect));
        }
        let shapes = self.objects(&format!("{path}/shapes"), area.shapes.iter().map(shape));
        if shapes.len() > 1 {
            members.add("shapes", lines(shapes, "    "));
        } else {
            members.add("shapes", list(shapes));
        }
        self.object(&path, members)
    }
}

fn frame(frame: &Frame) -> Members {
    let mut members = Members::default();
    members.add("x", frame.x);
    members.add("y", frame.y);
    members.add("width", frame.width);
    members.add("height", frame.height);
    members.add("rotated", frame.rotated);
    members.add_some("anticlockwise", frame.anticlockwise.then_some(true));
    members.add("offset", list(frame.offset.iter().map(i32::to_string)));
    members
}

fn shape(collider: &Collider) -> Members {
    let mut members = Members::default();
    match collider {
        Collider::Circle { center, radius } => {
            members.add("type", quoted("circle"));
            members.add("center", point(center));
            members.add("radius", radius);
        }
        Collider::Box { min, max } => {
            members.add("type", quoted("box"));
            members.add("min", point(min));
            members.add("max", point(max));
        }
        Collider::Capsule { a, b, radius } => {
            members.add("type", quoted("capsule"));
            members.add("a", point(a));
            members.add("b", point(b));
            members.add("radius", radius);
        }
        Collider::Hull { points: ring } => {
            members.add("type", quoted("hull"));
            members.add("points", points(ring));
        }
        Collider::Outline { rings } => {
            members.add("type", quoted("outline"));
            members.add("rings", list(rings.iter().map(|ring| points(ring))));
        }
    }
    members
}

fn expectation(expect: &Expectation) -> Members {
    let mut members = Members::default();
    members.add_some("layer", expect.layer.as_deref().map(quoted));
    members.add_some("min", expect.min);
    members.add_some("max", expect.max);
    members
}

fn point(point: &Point) -> String {
    // Adding zero turns a negative zero into a plain one.
    format!("[{}, {}]", point.x + 0.0, point.y + 0.0)
}

fn points(ring: &[Point]) -> String {
    list(ring.iter().map(point))
}

fn names(names: &[String]) -> String {
    list(names.iter().map(|name| quoted(name)))
}

/// A list on one line.
fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    format!("[{}]", items.join(", "))
}

/// A list with one item a line, whose closing bracket is indented by `indent`.
fn lines(items: impl IntoIterator<Item = String>, indent: &str) -> String {
    let lines: Vec<String> = items
        .into_iter()
        .map(|item| format!("\n{indent}  {item}"))
        .collect();
    if lines.is_empty() {
        "[]".into()
    } else {
        format!("[{}\n{indent}]", lines.join(","))
    }
}

fn add_swaps(swaps: &[Swap], members: &mut Members) {
    if !swaps.is_empty() {
        let pairs = swaps
            .iter()
            .map(|Swap { old, new }| format!(r#"["{old}", "{new}"]"#));
        members.add(
            "recolour",
            format!("[{}]", Vec::from_iter(pairs).join(", ")),
        );
    }
}
