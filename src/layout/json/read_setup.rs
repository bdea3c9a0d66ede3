//! Reading all of a layout but its placements.
//!
//! What comes out can be trusted: names resolve, and numbers are within the limits. An object's
//! `path`, such as `/sprites/oak`, is where its [`Unknown`] members are kept.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Unknown;
use super::cursor::{Cursor, IN_AREA, IN_IMAGE, POSITIVE};
use super::fields::Fields;
use super::read_shape::{ring, shape};
use crate::assets::{Border, Cutout, Frame, Sprite};
use crate::error::{Result, unknown};
use crate::files::{composed, paths};
use crate::geometry::{Cells, Point, Side};
use crate::layout::{
    Along, Area, Axes, Background, Canvas, Colourway, Expectation, Filter, Ground, History, Layer,
    Near, Picture, Properties, Repeat, Route, Setup, Stack, Strategy, Surface, Swap, Tuck,
    Waypoint,
};
use crate::limits;

const DEFAULT_MAX_SLOPE: f64 = 45.0;
/// A collider whose bounds have less area than this has no size.
const LEAST_AREA: f64 = 1e-9;

/// Also gives what each layer says that it has placed.
pub fn read_setup(
    fields: &mut Fields,
    version: u64,
    folder: &Path,
    unknown: &mut Unknown,
) -> Result<(Setup, Vec<u64>)> {
    let mut reader = Reader {
        version,
        folder,
        unknown,
        references: Vec::new(),
        placed: Vec::new(),
    };
    let mut sprite_names = BTreeSet::new();
    let mut layer_names = BTreeSet::new();
    let mut area_names = BTreeSet::new();
    let setup = Setup {
        confinements: BTreeMap::new(),
        seed: fields.or_default("seed", |value| Ok(value.string()?.into()))?,
        canvas: fields.required("canvas", |value| {
            reader.object(value, "/canvas", |_, fields| canvas(fields))
        })?,
        picture: fields.or_default("picture", |value| {
            reader.object(value, "/picture", Reader::picture)
        })?,
        sprites: reader.named(fields, "sprites", &mut sprite_names, Reader::sprite)?,
        layers: reader.named(fields, "layers", &mut layer_names, Reader::layer)?,
        obstacles: reader.named(fields, "obstacles", &mut area_names, Reader::area)?,
        zones: reader.named(fields, "zones", &mut area_names, Reader::zone)?,
        areas: reader.named(fields, "areas", &mut area_names, Reader::area)?,
        routes: reader.named(fields, "routes", &mut BTreeSet::new(), Reader::route)?,
    };
    for reference in &reader.references {
        reference.check(&layer_names, &area_names)?;
    }
    Ok((setup, reader.placed))
}

/// A use of a name. It is checked last, since it may come before the name is declared.
struct Reference<'a> {
    name: String,
    target: Target,
    place: Cursor<'a>,
}

/// What a name may refer to.
#[derive(Clone, Copy)]
enum Target {
    Layer,
    Region,
    Either,
}

impl Reference<'_> {
    fn check(&self, layers: &BTreeSet<String>, areas: &BTreeSet<String>) -> Result<()> {
        let (kind, sets) = match self.target {
            Target::Layer => ("layer", &[layers][..]),
            Target::Region => ("region", &[areas][..]),
            Target::Either => ("layer or region", &[layers, areas][..]),
        };
        if sets.iter().any(|names| names.contains(&self.name)) {
            return Ok(());
        }
        let known = sets.iter().copied().flatten().map(String::as_str);
        Err(self.place.mistake(unknown(kind, &self.name, known)))
    }
}

struct Reader<'a, 'r> {
    version: u64,
    /// What the paths of images are relative to.
    folder: &'r Path,
    unknown: &'r mut Unknown,
    references: Vec<Reference<'a>>,
    placed: Vec<u64>,
}

impl<'a> Reader<'a, '_> {
    /// An object, of which `read` takes the members that it knows. The others are kept.
    fn object<T>(
        &mut self,
        value: &mut Cursor<'a>,
        path: &str,
        read: impl FnOnce(&mut Self, &mut Fields<'a>) -> Result<T>,
    ) -> Result<T> {
        let mut fields = Fields::read(value)?;
        let object = read(self, &mut fields)?;
        fields.keep_rest(path, self.unknown)?;
        Ok(object)
    }

    /// A list of such objects.
    fn objects<T>(
        &mut self,
        value: &mut Cursor<'a>,
        path: &str,
        read: impl Fn(&mut Self, &mut Fields<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut index = 0;
        value.list(|item| {
            let path = format!("{path}/{index}");
            index += 1;
            self.object(item, &path, &read)
        })
    }

    /// The list under `key`, of objects whose names are not yet `taken`. `read` gets the name and
    /// the path of each.
    fn named<T>(
        &mut self,
        fields: &mut Fields<'a>,
        key: &str,
        taken: &mut BTreeSet<String>,
        read: impl Fn(&mut Self, &mut Fields<'a>, String, &str) -> Result<T>,
    ) -> Result<Vec<T>> {
        let most = match key {
            "layers" => limits::LAYERS,
            "routes" => limits::ROUTES,
            _ => limits::KINDS,
        };
        let mut count = 0;
        fields.or_default(key, |value| {
            value.list(|item| {
                count += 1;
                if count > most {
                    return Err(item.mistake(format!("a layout holds at most {most} {key}")));
                }
                let mut fields = Fields::read(item)?;
                let name = new_name(&mut fields, taken)?;
                let path = format!("/{key}/{name}");
                let object = read(self, &mut fields, name, &path)?;
                fields.keep_rest(&path, self.unknown)?;
                Ok(object)
            })
        })
    }

    fn reference(&mut self, value: &mut Cursor<'a>, target: Target) -> Result<String> {
        let place = *value;
        let name = value.name()?;
        self.references.push(Reference {
            name: name.clone(),
            target,
            place,
        });
        Ok(name)
    }

    fn references(&mut self, value: &mut Cursor<'a>, target: Target) -> Result<Vec<String>> {
        value.list(|name| self.reference(name, target))
    }

    fn file(&self, value: &mut Cursor) -> Result<PathBuf> {
        let path = paths::resolve(self.folder, &value.string()?);
        Ok(paths::absolute(&path))
    }

    fn background(&self, fields: &mut Fields) -> Result<Option<Background>> {
        let colour = fields.optional("background", Cursor::parsed)?;
        let image = fields.optional("background_image", |value| self.file(value))?;
        Ok(image
            .map(Background::Image)
            .or(colour.map(Background::Colour)))
    }

    fn colourway(&mut self, fields: &mut Fields<'a>, name: String, _: &str) -> Result<Colourway> {
        Ok(Colourway {
            name,
            background: self.background(fields)?,
            recolour: fields.or_default("recolour", |value| value.list(swap))?,
        })
    }

    fn picture(&mut self, fields: &mut Fields<'a>) -> Result<Picture> {
        let mut picture = Picture::default();
        if let Some(background) = self.background(fields)? {
            picture.background = background;
        }
        if let Some(map) = fields.optional("background_map", |value| self.file(value))? {
            picture.background = Background::Map(map);
        }
        if let Some(zoom) = fields.optional("zoom", |value| value.number(POSITIVE))? {
            picture.zoom = zoom;
        }
        if let Some(filter) = fields.optional("filter", filter)? {
            picture.filter = filter;
        }
        picture.dpi = fields.optional("dpi", |value| value.number(POSITIVE))?;
        picture.print_width = fields.optional("print_width", |value| value.number(POSITIVE))?;
        picture.bleed = fields.or_default("bleed", Cursor::length)?;
        picture.recolour = fields.or_default("recolour", |value| value.list(swap))?;
        picture.colourways =
            self.named(fields, "colourways", &mut BTreeSet::new(), Self::colourway)?;
        Ok(picture)
    }

    fn sprite(&mut self, fields: &mut Fields<'a>, name: String, path: &str) -> Result<Sprite> {
        // It only repeats that there is an `art_hull`.
        fields.optional("footprint", Cursor::flag)?;
        let sprite = Sprite {
            name,
            image: fields.optional("image", |value| self.file(value))?,
            frame: fields.optional("frame", |value| {
                self.object(value, &format!("{path}/frame"), |_, own| frame(own))
            })?,
            cutout: fields.or_default("cutout", |value| {
                let path = format!("{path}/cutout");
                self.object(value, &path, |reader, own| reader.cutout(own, &path))
            })?,
            width: fields.required("width", image_side)?,
            height: fields.required("height", image_side)?,
            pivot: fields.required("pivot", |value| value.point(&IN_IMAGE))?,
            collider: fields.required("collider", |value| {
                self.object(value, &format!("{path}/collider"), |_, own| {
                    shape(own, &IN_IMAGE)
                })
            })?,
            art_hull: fields.optional("art_hull", |value| ring(value, &IN_IMAGE))?,
            base: fields.optional("base", base)?,
        };
        if sprite.collider.bounds().area() < LEAST_AREA {
            let reason = format!("the collider of `{}` has no size", sprite.name);
            return Err(fields.start.mistake(reason));
        }
        let (width, height) = sprite.unpadded_size();
        if width.min(height) == 0 {
            let reason = format!("the border of `{}` leaves no room for its art", sprite.name);
            return Err(fields.start.mistake(reason));
        }
        Ok(sprite)
    }

    fn cutout(&mut self, fields: &mut Fields<'a>, path: &str) -> Result<Cutout> {
        Ok(Cutout {
            key: fields.optional("key", Cursor::parsed)?,
            element: fields.optional("element", |value| Ok(value.string()?.into()))?,
            frame_number: fields.optional("frame_number", image_side)?,
            premultiplied: fields.or_default("premultiplied", Cursor::flag)?,
            island: fields.optional("island", image_side)?,
            origin: fields.optional("origin", frame_offset)?,
            border: fields.optional("border", |value| {
                self.object(value, &format!("{path}/border"), |_, own| border(own))
            })?,
        })
    }

    fn layer(&mut self, fields: &mut Fields<'a>, name: String, path: &str) -> Result<Layer> {
        self.placed.push(fields.or_default("placed", count)?);
        let ground = self.ground(fields)?;
        Ok(Layer {
            name,
            strategy: fields.or_default("strategy", strategy)?,
            requested: fields.or_default("requested", count)?,
            required: fields.or_default("required", count)?,
            is_exact: self
                .since_2(fields, "exact", Cursor::flag)?
                .unwrap_or(false),
            border_growth: self.since_2(fields, "border_growth", |value| value.number(POSITIVE))?,
            margin: self.since_2(fields, "margin", Cursor::length)?,
            properties: fields.if_ours("properties", properties).unwrap_or_default(),
            instances: fields
                .if_ours("instance", |value| self.instances(value))
                .unwrap_or_default(),
            missing: fields.or_default("missing", count)?,
            replaced: fields.or_default("replaced", count)?,
            gap: fields.or_default("gap", Cursor::length)?,
            z: fields.or_default("z", |value| value.number(f64::MIN..=f64::MAX))?,
            ignore: fields.or_default("ignore", |value| self.references(value, Target::Either))?,
            snap: fields.or_default("snap", Cursor::length)?,
            cells: self.since_2(fields, "cells", cells)?,
            into: fields.optional("into", Cursor::name)?,
            above: fields.optional("above", Cursor::name)?,
            recipe: fields.or_default("recipe", Cursor::name)?,
            history: fields.or_default("revisions", history)?,
            same_gap: fields.or_default("same_gap", Cursor::length)?,
            gap_to: fields.or_default("gap_to", |value| self.gaps(value))?,
            inside: fields.or_default("inside", |value| self.references(value, Target::Region))?,
            avoid: fields.or_default("avoid", |value| self.references(value, Target::Region))?,
            near: fields.optional("near", |value| {
                self.object(value, &format!("{path}/near"), Self::near)
            })?,
            ground,
            along: self.along(fields)?,
            tuck: fields.optional("tuck", |value| {
                self.object(value, &format!("{path}/tuck"), Self::tuck)
            })?,
            overhang: fields.or_default("overhang", Cursor::flag)?,
            clear_of: fields
                .or_default("clear_of", |value| self.references(value, Target::Either))?,
            stack: fields.or_default("stack", |value| value.choice("stack", &Stack::NAMED))?,
        })
    }

    /// A member whose key, in a layout of version 1, can only be the user's own.
    fn since_2<T>(
        &self,
        fields: &mut Fields<'a>,
        key: &str,
        read: impl FnOnce(&mut Cursor<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.version < 2 {
            Ok(None)
        } else {
            fields.optional(key, read)
        }
    }

    fn instances(&self, value: &mut Cursor) -> Option<BTreeMap<String, PathBuf>> {
        let mut scenes: BTreeMap<String, PathBuf> = serde_json::from_str(value.raw().ok()?).ok()?;
        for scene in scenes
            .values_mut()
            .filter(|scene| !paths::is_in_godot_project(scene))
        {
            *scene = paths::absolute(&paths::resolve(self.folder, scene.to_str()?));
        }
        (!scenes.is_empty()).then_some(scenes)
    }

    /// The ground of the layer that has these fields.
    fn ground(&mut self, fields: &mut Fields<'a>) -> Result<Option<Ground>> {
        let max_slope = fields.optional("max_slope", |value| value.number(0.0..=90.0))?;
        let max_slope = max_slope.unwrap_or(DEFAULT_MAX_SLOPE);
        let region = fields.optional("ground", |value| self.reference(value, Target::Region))?;
        let Some(region) = region else {
            return Ok(None);
        };
        let surfaces = fields.or_default("surface", |value| {
            value.list(|word| word.choice("surface", &Surface::NAMED))
        })?;
        Ok(Some(Ground {
            region,
            max_slope,
            surfaces: Surface::listed(surfaces),
            is_behind: fields.or_default("behind", Cursor::flag)?,
            tilts: fields.or_default("tilt", Cursor::flag)?,
        }))
    }

    /// The lines of the layer that has these fields.
    fn along(&mut self, fields: &mut Fields<'a>) -> Result<Option<Along>> {
        let region = fields.optional("along", |value| self.reference(value, Target::Region))?;
        let Some(region) = region else {
            return Ok(None);
        };
        let side = fields.optional("side", |value| value.choice("side", &Side::NAMED))?;
        Ok(Some(Along {
            region,
            offset: fields.or_default("offset", offset)?,
            side: side.unwrap_or(Side::Both),
        }))
    }

    fn tuck(&mut self, fields: &mut Fields<'a>) -> Result<Tuck> {
        Ok(Tuck {
            under: fields.required("under", |value| self.reference(value, Target::Layer))?,
            share: fields.required("share", |value| value.number(0.0..=1.0))?,
        })
    }

    fn gaps(&mut self, value: &mut Cursor<'a>) -> Result<BTreeMap<String, f64>> {
        let mut gaps = BTreeMap::new();
        value.members(|name, gap| {
            let name = composed(&name);
            self.references.push(Reference {
                name: name.clone(),
                target: Target::Either,
                place: *gap,
            });
            gaps.insert(name, gap.length()?);
            Ok(())
        })?;
        Ok(gaps)
    }

    fn near(&mut self, fields: &mut Fields<'a>) -> Result<Near> {
        Ok(Near {
            to: fields.required("to", |value| self.reference(value, Target::Either))?,
            within: fields.required("within", Cursor::length)?,
            each: self.since_2(fields, "each", each)?,
        })
    }

    fn area(&mut self, fields: &mut Fields<'a>, name: String, path: &str) -> Result<Area> {
        Ok(Area {
            name,
            shapes: fields.required("shapes", |value| {
                self.objects(value, &format!("{path}/shapes"), |_, own| {
                    shape(own, &IN_AREA)
                })
            })?,
            expect: Vec::new(),
        })
    }

    fn zone(&mut self, fields: &mut Fields<'a>, name: String, path: &str) -> Result<Area> {
        let expect = fields.or_default("expect", |value| {
            self.objects(value, &format!("{path}/expect"), Self::expectation)
        })?;
        let area = self.area(fields, name, path)?;
        Ok(Area { expect, ..area })
    }

    fn route(&mut self, fields: &mut Fields<'a>, name: String, _path: &str) -> Result<Route> {
        Ok(Route {
            name,
            through: fields.required("through", |value| value.list(|item| self.waypoint(item)))?,
            width: fields.required("width", |value| {
                value.number(Route::NARROWEST..=limits::LENGTH)
            })?,
            blocked_by: fields
                .or_default("blocked_by", |value| self.references(value, Target::Region))?,
            ignore: fields.or_default("ignore", |value| self.references(value, Target::Either))?,
        })
    }

    fn waypoint(&mut self, value: &mut Cursor<'a>) -> Result<Waypoint> {
        if value.is_at("[") {
            return value.point(&IN_AREA).map(Waypoint::Point);
        }
        self.reference(value, Target::Either).map(Waypoint::Named)
    }

    fn expectation(&mut self, fields: &mut Fields<'a>) -> Result<Expectation> {
        Ok(Expectation {
            layer: fields.optional("layer", |value| self.reference(value, Target::Layer))?,
            min: fields.optional("min", count)?,
            max: fields.optional("max", count)?,
        })
    }
}

/// The name of an object, which joins those that are `taken`.
fn new_name(fields: &mut Fields, taken: &mut BTreeSet<String>) -> Result<String> {
    let name = fields.required("name", Cursor::name)?;
    if !taken.insert(name.clone()) {
        let reason = format!("the name `{name}` is used twice");
        return Err(fields.start.mistake(reason));
    }
    Ok(name)
}

fn canvas(fields: &mut Fields) -> Result<Canvas> {
    let canvas = Canvas {
        width: fields.required("width", canvas_side)?,
        height: fields.required("height", canvas_side)?,
        margin: fields.or_default("margin", Cursor::length)?,
        wrap: fields.or_default("wrap", |value| value.choice("wrap", &Axes::NAMED))?,
        repeat: fields.or_default("repeat", |value| value.choice("repeat", &Repeat::NAMED))?,
    };
    if canvas.repeat != Repeat::Straight && !(canvas.wrap.x && canvas.wrap.y) {
        let reason = r#"a half-drop or brick repeat needs "wrap": "both""#;
        return Err(fields.start.mistake(reason));
    }
    Ok(canvas)
}

fn frame(fields: &mut Fields) -> Result<Frame> {
    Ok(Frame {
        x: fields.required("x", image_position)?,
        y: fields.required("y", image_position)?,
        width: fields.required("width", image_side)?,
        height: fields.required("height", image_side)?,
        rotated: fields.or_default("rotated", Cursor::flag)?,
        anticlockwise: fields.or_default("anticlockwise", Cursor::flag)?,
        offset: fields.or_default("offset", frame_offset)?,
    })
}

fn border(fields: &mut Fields) -> Result<Border> {
    Ok(Border {
        width: fields.required("width", Cursor::length)?,
        colour: fields.required("colour", Cursor::parsed)?,
        scale: fields.required("scale", |value| value.number(POSITIVE))?,
        alpha_threshold: fields.optional("alpha_threshold", |value| {
            Ok(value.whole(1.0..=255.0)? as u8)
        })?,
    })
}

fn frame_offset(value: &mut Cursor) -> Result<[i32; 2]> {
    let start = *value;
    match value.list(|number| number.whole(i32::MIN.into()..=i32::MAX.into()))?[..] {
        [x, y] => Ok([x as i32, y as i32]),
        _ => Err(start.mistake("expected two whole numbers")),
    }
}

fn base(value: &mut Cursor) -> Result<[Point; 2]> {
    let start = *value;
    match value.list(|end| end.point(&IN_IMAGE))?[..] {
        [left, right] => Ok([left, right]),
        _ => Err(start.mistake("expected two points")),
    }
}

fn offset(value: &mut Cursor) -> Result<[f64; 2]> {
    let start = *value;
    match value.list(Cursor::length)?[..] {
        [least, most] if least <= most => Ok([least, most]),
        _ => Err(start.mistake("expected two lengths, the lesser first")),
    }
}

fn each(value: &mut Cursor) -> Result<[u32; 2]> {
    let start = *value;
    match value.list(|item| item.whole(0.0..=limits::CHILDREN.into()))?[..] {
        [fewest, most] if fewest <= most => Ok([fewest as u32, most as u32]),
        _ => Err(start.mistake("expected two counts, the lesser first")),
    }
}

fn properties(value: &mut Cursor) -> Option<Properties> {
    let properties: Properties = serde_json::from_str(value.raw().ok()?).ok()?;
    let is_plain =
        |value: &serde_json::Value| value.is_string() || value.is_number() || value.is_boolean();
    (!properties.is_empty() && properties.values().all(is_plain)).then_some(properties)
}

fn swap(value: &mut Cursor) -> Result<Swap> {
    let start = *value;
    match value.list(Cursor::parsed)?[..] {
        [old, new] => Ok(Swap { old, new }),
        _ => Err(start.mistake("expected two colours, the old one first")),
    }
}

fn history(value: &mut Cursor) -> Result<History> {
    let start = *value;
    let history = serde_json::from_str(value.raw()?).ok();
    history.filter(History::is_sound).ok_or_else(|| {
        start.mistake("this record of revisions is damaged; delete it to have beans forget them")
    })
}

fn filter(value: &mut Cursor) -> Result<Filter> {
    value.choice("filter", &Filter::NAMED)
}

fn strategy(value: &mut Cursor) -> Result<Strategy> {
    value.choice("strategy", &Strategy::NAMED)
}

fn canvas_side(value: &mut Cursor) -> Result<u32> {
    Ok(value.whole(1.0..=limits::CANVAS_SIDE)? as u32)
}

fn image_side(value: &mut Cursor) -> Result<u32> {
    Ok(value.whole(1.0..=limits::IMAGE_PIXELS as f64)? as u32)
}

fn image_position(value: &mut Cursor) -> Result<u32> {
    Ok(value.whole(0.0..=limits::IMAGE_PIXELS as f64)? as u32)
}

fn count(value: &mut Cursor) -> Result<u64> {
    Ok(value.whole(0.0..=u64::MAX as f64)? as u64)
}

fn cells(value: &mut Cursor) -> Result<Cells> {
    let read: Option<Cells> = serde_json::from_str(value.raw()?).ok();
    let is_sound = |cells: &Cells| {
        let mut points = cells
            .axes
            .iter()
            .chain(&cells.within)
            .chain([&cells.origin]);
        cells.is_sound() && points.all(|point| point.length() <= limits::LENGTH)
    };
    let reason =
        "`cells` needs an `origin`, two `axes` that span a cell, and three corners `within`";
    read.filter(is_sound).ok_or_else(|| value.mistake(reason))
}
