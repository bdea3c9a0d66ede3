//! Writing all of a layout but its placements: one sprite, layer or shape a line, so that changes diff well.

use std::fmt::Display;
use std::path::Path;

use super::{FORMAT, VERSION, quoted};
use crate::assets::{Frame, Sprite};
use crate::files::paths;
use crate::geometry::{Collider, Point};
use crate::layout::{
    Area, Axes, Background, Expectation, Filter, Layer, Layout, Strategy, name_of,
};

/// The indented members that come before `placements`.
pub fn setup_members(layout: &Layout, folder: &Path) -> String {
    let (setup, writer) = (&layout.setup, Writer { layout, folder });
    let areas = |key, areas: &[Area]| lines(areas.iter().map(|area| writer.area(key, area)), "  ");
    let layers = setup
        .layers
        .iter()
        .zip(layout.counts())
        .map(|(layer, placed)| writer.layer(layer, placed));
    let members = Members::default()
        .with("format", quoted(FORMAT))
        .with("version", VERSION)
        .with("seed", quoted(&setup.seed))
        .with("canvas", writer.canvas())
        .with("picture", writer.picture())
        .with(
            "sprites",
            lines(
                setup.sprites.iter().map(|sprite| writer.sprite(sprite)),
                "  ",
            ),
        )
        .with("layers", lines(layers, "  "))
        .with("obstacles", areas("obstacles", &setup.obstacles))
        .with("zones", areas("zones", &setup.zones))
        .with_if(
            !setup.areas.is_empty(),
            "areas",
            areas("areas", &setup.areas),
        );
    format!(
        "  {}{}",
        members.0.join(",\n  "),
        writer.unknown("").replacen(", ", ",\n  ", 1)
    )
}

/// The members of an object, each as `"key": value`.
#[derive(Default)]
struct Members(Vec<String>);

impl Members {
    fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.push(format!("{}: {value}", quoted(key)));
        self
    }

    fn with_if(self, condition: bool, key: &str, value: impl Display) -> Self {
        if condition {
            self.with(key, value)
        } else {
            self
        }
    }

    fn with_some(self, key: &str, value: Option<impl Display>) -> Self {
        value
            .into_iter()
            .fold(self, |members, value| members.with(key, value))
    }
}

struct Writer<'a> {
    layout: &'a Layout,
    folder: &'a Path,
}

impl Writer<'_> {
    fn unknown(&self, path: &str) -> &str {
        self.layout
            .unknown
            .setup
            .get(path)
            .map_or("", String::as_str)
    }

    fn object(&self, path: &str, members: Members) -> String {
        let all = members.0.join(", ") + self.unknown(path);
        format!("{{{}}}", all.trim_start_matches(", "))
    }

    fn file(&self, path: &Path) -> String {
        quoted(&paths::relative(self.folder, path))
    }

    fn canvas(&self) -> String {
        let canvas = &self.layout.setup.canvas;
        let members = Members::default()
            .with("width", canvas.width)
            .with("height", canvas.height)
            .with("margin", canvas.margin)
            .with("wrap", quoted(name_of(&Axes::NAMED, &canvas.wrap)));
        self.object("/canvas", members)
    }

    fn picture(&self) -> String {
        let picture = &self.layout.setup.picture;
        let members = match &picture.background {
            Background::Transparent => Members::default(),
            Background::Colour(colour) => {
                Members::default().with("background", quoted(&colour.to_string()))
            }
            Background::Image(path) => Members::default().with("background_image", self.file(path)),
        };
        let members = members
            .with("zoom", picture.zoom)
            .with("filter", quoted(name_of(&Filter::NAMED, &picture.filter)))
            .with_some("dpi", picture.dpi);
        self.object("/picture", members)
    }

    fn sprite(&self, sprite: &Sprite) -> String {
        let path = format!("/sprites/{}", sprite.name);
        let members = Members::default()
            .with("name", quoted(&sprite.name))
            .with_some("image", sprite.image.as_ref().map(|image| self.file(image)))
            .with_some(
                "frame",
                sprite
                    .frame
                    .map(|own| self.object(&format!("{path}/frame"), frame(&own))),
            )
            .with("width", sprite.width)
            .with("height", sprite.height)
            .with("pivot", point(&sprite.pivot))
            .with(
                "collider",
                self.object(&format!("{path}/collider"), shape(&sprite.collider)),
            )
            .with_if(sprite.art_hull.is_some(), "footprint", true)
            .with_some("art_hull", sprite.art_hull.as_deref().map(points))
            .with_some("base", sprite.base.map(|base| points(&base)));
        self.object(&path, members)
    }

    fn layer(&self, layer: &Layer, placed: u64) -> String {
        let path = format!("/layers/{}", layer.name);
        let names = |names: &[String]| list(names.iter().map(|name| quoted(name)));
        let gaps = layer
            .gap_to
            .iter()
            .fold(Members::default(), |gaps, (name, gap)| gaps.with(name, gap));
        let near = layer.near.as_ref().map(|near| {
            let members = Members::default()
                .with("to", quoted(&near.to))
                .with("within", near.within);
            self.object(&format!("{path}/near"), members)
        });
        let members = Members::default()
            .with("name", quoted(&layer.name))
            .with(
                "strategy",
                quoted(name_of(&Strategy::NAMED, &layer.strategy)),
            )
            .with("requested", layer.requested)
            .with("required", layer.required)
            .with("placed", placed)
            .with("gap", layer.gap)
            .with("z", layer.z)
            .with("ignore", names(&layer.ignore))
            .with_if(layer.snap > 0.0, "snap", layer.snap)
            .with_if(layer.same_gap > 0.0, "same_gap", layer.same_gap)
            .with_if(
                !layer.gap_to.is_empty(),
                "gap_to",
                self.object(&format!("{path}/gap_to"), gaps),
            )
            .with_if(!layer.inside.is_empty(), "inside", names(&layer.inside))
            .with_if(!layer.avoid.is_empty(), "avoid", names(&layer.avoid))
            .with_some("near", near)
            .with_some(
                "ground",
                layer.ground.as_ref().map(|ground| quoted(&ground.region)),
            )
            .with_some(
                "max_slope",
                layer.ground.as_ref().map(|ground| ground.max_slope),
            )
            .with_if(!layer.recipe.is_empty(), "recipe", quoted(&layer.recipe));
        self.object(&path, members)
    }

    fn area(&self, kind: &str, area: &Area) -> String {
        let path = format!("/{kind}/{}", area.name);
        let item =
            |key: &str, (index, members)| self.object(&format!("{path}/{key}/{index}"), members);
        let expect = area
            .expect
            .iter()
            .map(expectation)
            .enumerate()
            .map(|own| item("expect", own));
        let shapes = area
            .shapes
            .iter()
            .map(shape)
            .enumerate()
            .map(|own| item("shapes", own));
        let members = Members::default()
            .with("name", quoted(&area.name))
            .with_if(!area.expect.is_empty(), "expect", list(expect))
            .with(
                "shapes",
                if area.shapes.len() > 1 {
                    lines(shapes, "    ")
                } else {
                    list(shapes)
                },
            );
        self.object(&path, members)
    }
}

fn frame(frame: &Frame) -> Members {
    let corner = Members::default().with("x", frame.x).with("y", frame.y);
    let rectangle = corner
        .with("width", frame.width)
        .with("height", frame.height);
    rectangle
        .with("rotated", frame.rotated)
        .with("offset", list(frame.offset.iter().map(i32::to_string)))
}

fn shape(collider: &Collider) -> Members {
    let kind = |name| Members::default().with("type", quoted(name));
    match collider {
        Collider::Circle { center, radius } => kind("circle")
            .with("center", point(center))
            .with("radius", radius),
        Collider::Box { min, max } => kind("box").with("min", point(min)).with("max", point(max)),
        Collider::Capsule { a, b, radius } => kind("capsule")
            .with("a", point(a))
            .with("b", point(b))
            .with("radius", radius),
        Collider::Hull { points: ring } => kind("hull").with("points", points(ring)),
        Collider::Outline { rings } => {
            kind("outline").with("rings", list(rings.iter().map(|ring| points(ring))))
        }
    }
}

fn expectation(expect: &Expectation) -> Members {
    let layer = expect.layer.as_deref().map(quoted);
    Members::default()
        .with_some("layer", layer)
        .with_some("min", expect.min)
        .with_some("max", expect.max)
}

fn point(point: &Point) -> String {
    // Adding zero turns a negative zero into a plain one.
    format!("[{}, {}]", point.x + 0.0, point.y + 0.0)
}

fn points(ring: &[Point]) -> String {
    list(ring.iter().map(point))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

/// A list with one item a line, whose closing bracket is indented by `indent`.
fn lines(items: impl Iterator<Item = String>, indent: &str) -> String {
    let lines: Vec<String> = items.map(|item| format!("\n{indent}  {item}")).collect();
    if lines.is_empty() {
        "[]".into()
    } else {
        format!("[{}\n{indent}]", lines.join(","))
    }
}
