//! Reading all of a layout but its placements. What comes out can be trusted: names resolve and numbers are sane.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Unknown;
use super::cursor::{COORDINATE, Cursor, LENGTH};
use super::fields::Fields;
use crate::assets::{Frame, Sprite};
use crate::error::{Result, unknown};
use crate::files::{composed, paths};
use crate::geometry::{Collider, Rect, Ring};
use crate::layout::{
    Area, Axes, Background, Canvas, Expectation, Filter, Ground, Layer, Near, Picture, Setup,
    Strategy,
};
use crate::limits;

const DEFAULT_MAX_SLOPE: f64 = 45.0;

/// Also gives the sum of what the layers say that they have placed.
pub fn read_setup(
    fields: &mut Fields,
    folder: &Path,
    unknown: &mut Unknown,
) -> Result<(Setup, u64)> {
    let mut reader = Reader {
        folder,
        unknown,
        references: Vec::new(),
        placed: 0,
    };
    let mut areas = BTreeSet::new();
    let setup = Setup {
        seed: fields.or_default("seed", |value| Ok(value.string()?.into()))?,
        canvas: fields.required("canvas", |value| {
            reader.object(value, "/canvas", |_, fields| canvas(fields))
        })?,
        picture: fields.or_default("picture", |value| {
            reader.object(value, "/picture", Reader::picture)
        })?,
        sprites: reader.named(fields, "sprites", &mut BTreeSet::new(), Reader::sprite)?,
        layers: reader.named(fields, "layers", &mut BTreeSet::new(), Reader::layer)?,
        obstacles: reader.named(fields, "obstacles", &mut areas, Reader::area)?,
        zones: reader.named(fields, "zones", &mut areas, Reader::zone)?,
        areas: reader.named(fields, "areas", &mut areas, Reader::area)?,
    };
    reader.check_references(
        &setup
            .layers
            .iter()
            .map(|layer| layer.name.clone())
            .collect(),
        &areas,
    )?;
    Ok((setup, reader.placed))
}

/// What a name may refer to.
#[derive(Clone, Copy)]
enum Target {
    Layer,
    Region,
    Either,
}

struct Reader<'a, 'r> {
    folder: &'r Path,
    unknown: &'r mut Unknown,
    /// Checked last, since a name may be used before it is given.
    references: Vec<(String, Target, Cursor<'a>)>,
    placed: u64,
}

impl<'a> Reader<'a, '_> {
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

    fn objects<T>(
        &mut self,
        value: &mut Cursor<'a>,
        path: &str,
        read: impl Fn(&mut Self, &mut Fields<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut indices = 0..;
        value.list(|item| {
            self.object(
                item,
                &format!("{path}/{}", indices.next().unwrap_or(0)),
                &read,
            )
        })
    }

    /// The list under `key`, of objects whose names are not yet `taken`. `read` gets the name and the path of each.
    fn named<T>(
        &mut self,
        fields: &mut Fields<'a>,
        key: &str,
        taken: &mut BTreeSet<String>,
        read: impl Fn(&mut Self, &mut Fields<'a>, String, &str) -> Result<T>,
    ) -> Result<Vec<T>> {
        let item = |item: &mut Cursor<'a>| {
            let mut fields = Fields::read(item)?;
            let name = fields.required("name", Cursor::name)?;
            if !taken.insert(name.clone()) {
                return Err(fields
                    .start
                    .mistake(format!("the name `{name}` is used twice")));
            }
            if taken.len() > limits::KINDS {
                return Err(fields
                    .start
                    .mistake(format!("a layout holds at most {} {key}", limits::KINDS)));
            }
            let path = format!("/{key}/{name}");
            let object = read(self, &mut fields, name, &path)?;
            fields.keep_rest(&path, self.unknown).map(|()| object)
        };
        fields.or_default(key, |value| value.list(item))
    }

    fn reference(&mut self, value: &mut Cursor<'a>, target: Target) -> Result<String> {
        let (start, name) = (*value, value.name()?);
        self.references.push((name.clone(), target, start));
        Ok(name)
    }

    fn check_references(&self, layers: &BTreeSet<String>, areas: &BTreeSet<String>) -> Result<()> {
        for (name, target, place) in &self.references {
            let (kind, known) = match target {
                Target::Layer => ("layer", &[layers][..]),
                Target::Region => ("region", &[areas][..]),
                Target::Either => ("layer or region", &[layers, areas][..]),
            };
            if !known.iter().any(|names| names.contains(name)) {
                return Err(place.mistake(unknown(
                    kind,
                    name,
                    known.iter().copied().flatten().map(String::as_str),
                )));
            }
        }
        Ok(())
    }

    fn file(&self, value: &mut Cursor) -> Result<PathBuf> {
        Ok(paths::absolute(&paths::resolve(
            self.folder,
            &value.string()?,
        )))
    }

    fn picture(&mut self, fields: &mut Fields) -> Result<Picture> {
        let (default, positive) = (Picture::default(), 1.0 / limits::LENGTH..=limits::LENGTH);
        let colour = fields
            .optional("background", Cursor::parsed)?
            .map(Background::Colour);
        let image = fields
            .optional("background_image", |value| self.file(value))?
            .map(Background::Image);
        Ok(Picture {
            background: image.or(colour).unwrap_or(default.background),
            zoom: fields
                .optional("zoom", |value| value.number(positive.clone()))?
                .unwrap_or(default.zoom),
            filter: fields
                .optional("filter", |v| v.choice("filter", &Filter::NAMED))?
                .unwrap_or(default.filter),
            dpi: fields.optional("dpi", |value| value.number(positive))?,
        })
    }

    fn sprite(&mut self, fields: &mut Fields<'a>, name: String, path: &str) -> Result<Sprite> {
        // It only repeats that there is an `art_hull`.
        fields.optional("footprint", Cursor::flag)?;
        let base = |value: &mut Cursor| {
            let start = *value;
            value
                .list(Cursor::point)?
                .try_into()
                .map_err(|_| start.mistake("expected two points"))
        };
        let sprite = Sprite {
            name,
            image: fields.optional("image", |value| self.file(value))?,
            frame: fields.optional("frame", |v| {
                self.object(v, &format!("{path}/frame"), |_, f| frame(f))
            })?,
            width: fields.required("width", image_side)?,
            height: fields.required("height", image_side)?,
            pivot: fields.required("pivot", Cursor::point)?,
            collider: fields.required("collider", |v| {
                self.object(v, &format!("{path}/collider"), |_, f| shape(f))
            })?,
            art_hull: fields.optional("art_hull", ring)?,
            base: fields.optional("base", base)?,
        };
        if sprite.collider.bounds().area() < 1e-9 {
            return Err(fields
                .start
                .mistake(format!("the collider of `{}` has no size", sprite.name)));
        }
        Ok(sprite)
    }

    fn layer(&mut self, fields: &mut Fields<'a>, name: String, path: &str) -> Result<Layer> {
        self.placed += fields.or_default("placed", count)?;
        let max_slope = fields
            .optional("max_slope", |value| value.number(0.0..=90.0))?
            .unwrap_or(DEFAULT_MAX_SLOPE);
        let ground = fields.optional("ground", |value| self.reference(value, Target::Region))?;
        Ok(Layer {
            name,
            strategy: fields.or_default("strategy", |value| {
                value.choice("strategy", &Strategy::NAMED)
            })?,
            requested: fields.or_default("requested", count)?,
            required: fields.or_default("required", count)?,
            gap: fields.or_default("gap", length)?,
            z: fields.or_default("z", |value| value.number(f64::MIN..=f64::MAX))?,
            ignore: fields.or_default("ignore", |value| {
                value.list(|name| self.reference(name, Target::Either))
            })?,
            snap: fields.or_default("snap", length)?,
            recipe: fields.or_default("recipe", Cursor::name)?,
            same_gap: fields.or_default("same_gap", length)?,
            gap_to: fields.or_default("gap_to", |value| self.gaps(value))?,
            inside: fields.or_default("inside", |value| {
                value.list(|name| self.reference(name, Target::Region))
            })?,
            avoid: fields.or_default("avoid", |value| {
                value.list(|name| self.reference(name, Target::Region))
            })?,
            near: fields.optional("near", |value| {
                self.object(value, &format!("{path}/near"), Self::near)
            })?,
            ground: ground.map(|region| Ground { region, max_slope }),
        })
    }

    fn gaps(&mut self, value: &mut Cursor<'a>) -> Result<BTreeMap<String, f64>> {
        let mut gaps = BTreeMap::new();
        value.members(|name, gap| {
            self.references
                .push((composed(&name), Target::Either, *gap));
            gaps.insert(composed(&name), length(gap)?);
            Ok(())
        })?;
        Ok(gaps)
    }

    fn near(&mut self, fields: &mut Fields<'a>) -> Result<Near> {
        let to = fields.required("to", |value| self.reference(value, Target::Either))?;
        Ok(Near {
            to,
            within: fields.required("within", length)?,
        })
    }

    fn area(&mut self, fields: &mut Fields<'a>, name: String, path: &str) -> Result<Area> {
        let shapes = fields.required("shapes", |v| {
            self.objects(v, &format!("{path}/shapes"), |_, f| shape(f))
        })?;
        Ok(Area {
            name,
            shapes,
            expect: Vec::new(),
        })
    }

    fn zone(&mut self, fields: &mut Fields<'a>, name: String, path: &str) -> Result<Area> {
        let expect = fields.or_default("expect", |v| {
            self.objects(v, &format!("{path}/expect"), Self::expectation)
        })?;
        Ok(Area {
            expect,
            ..self.area(fields, name, path)?
        })
    }

    fn expectation(&mut self, fields: &mut Fields<'a>) -> Result<Expectation> {
        let layer = fields.optional("layer", |value| self.reference(value, Target::Layer))?;
        Ok(Expectation {
            layer,
            min: fields.optional("min", count)?,
            max: fields.optional("max", count)?,
        })
    }
}

fn canvas(fields: &mut Fields) -> Result<Canvas> {
    let side = |value: &mut Cursor| Ok(value.whole(1.0..=limits::CANVAS_SIDE)? as u32);
    Ok(Canvas {
        width: fields.required("width", side)?,
        height: fields.required("height", side)?,
        margin: fields.or_default("margin", length)?,
        wrap: fields.or_default("wrap", |value| value.choice("wrap", &Axes::NAMED))?,
    })
}

fn frame(fields: &mut Fields) -> Result<Frame> {
    let corner = |value: &mut Cursor| Ok(value.whole(LENGTH)? as u32);
    let offset = |value: &mut Cursor| {
        let (start, offset) = (
            *value,
            value.list(|value| Ok(value.whole(COORDINATE)? as i32))?,
        );
        offset
            .try_into()
            .map_err(|_| start.mistake("expected two whole numbers"))
    };
    Ok(Frame {
        x: fields.required("x", corner)?,
        y: fields.required("y", corner)?,
        width: fields.required("width", image_side)?,
        height: fields.required("height", image_side)?,
        rotated: fields.or_default("rotated", Cursor::flag)?,
        offset: fields.or_default("offset", offset)?,
    })
}

fn shape(fields: &mut Fields) -> Result<Collider> {
    type Read = fn(&mut Fields) -> Result<Collider>;
    let kinds: [(&str, Read); 5] = [
        ("circle", |fields| {
            let center = fields.required("center", Cursor::point)?;
            Ok(Collider::Circle {
                center,
                radius: fields.required("radius", length)?,
            })
        }),
        ("box", |fields| {
            let (min, max) = (
                fields.required("min", Cursor::point)?,
                fields.required("max", Cursor::point)?,
            );
            if Rect::new(min, max).is_empty() {
                return Err(fields.start.mistake("`min` lies beyond `max`"));
            }
            Ok(Collider::Box { min, max })
        }),
        ("capsule", |fields| {
            let (a, b) = (
                fields.required("a", Cursor::point)?,
                fields.required("b", Cursor::point)?,
            );
            Ok(Collider::Capsule {
                a,
                b,
                radius: fields.required("radius", length)?,
            })
        }),
        ("hull", |fields| {
            Ok(Collider::Hull {
                points: fields.required("points", ring)?,
            })
        }),
        ("outline", |fields| {
            Ok(Collider::Outline {
                rings: fields.required("rings", |value| value.list(ring))?,
            })
        }),
    ];
    fields.required("type", |value| value.choice("shape", &kinds))?(fields)
}

fn ring(value: &mut Cursor) -> Result<Ring> {
    let (start, points) = (*value, value.list(Cursor::point)?);
    if points.len() < 3 {
        Err(start.mistake("a polygon needs at least three points"))
    } else {
        Ok(points)
    }
}

fn length(value: &mut Cursor) -> Result<f64> {
    value.number(LENGTH)
}

fn image_side(value: &mut Cursor) -> Result<u32> {
    Ok(value.whole(1.0..=limits::LENGTH)? as u32)
}

fn count(value: &mut Cursor) -> Result<u64> {
    Ok(value.whole(0.0..=u64::MAX as f64)? as u64)
}
