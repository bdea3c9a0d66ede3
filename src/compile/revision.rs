//! What a scene asks to have revised.

use flate2::Crc;

use super::names::one_of;
use super::regions::Regions;
use super::shapes;
use super::sprites::SpriteTable;
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Collider, Point, Pose, Rect};
use crate::layout::{Area, Setup};
use crate::limits;
use crate::placement::{Erasure, Only, Pin, Plan, Revision, Swap, rounded_scale};
use crate::spec::{self, Origin, PinSpec, SceneSpec, Spanned};

/// The region that the kept layout's rules forbade, and today's allow.
const FREED: &str = "freed";

/// A scene whose layers are compiled.
pub struct Reviser<'c, 'r> {
    pub scene: &'c SceneSpec,
    pub setup: &'c Setup,
    pub plans: &'c [Plan],
    pub sprites: &'c SpriteTable<'r>,
    pub regions: &'c mut Regions<'r>,
    pub reads: &'r Reads,
}

impl Reviser<'_, '_> {
    pub fn revision(&mut self) -> Result<Revision> {
        let scene = self.scene;
        let spec = &scene.revision;
        refuse_without_keep(scene)?;
        refuse_repeats(spec.swap.items())?;
        refuse_repeats(spec.resize.items())?;
        let redone = spec.redo.items().iter().map(|name| self.layer(name));
        let swaps = spec.swap.items().iter().map(|swap| self.swap(swap));
        let pins = scene.pins.iter().map(|pin| self.pin(pin));
        let mut revision = Revision {
            redone: redone.collect::<Result<_>>()?,
            forgoes_refill: spec.no_refill.is_on(),
            settles: spec.settle.is_on()
                || spec.swap.values().count() + spec.resize.values().count() > 0,
            swaps: swaps.collect::<Result<_>>()?,
            resizes: spec.resize.values().cloned().collect(),
            trusts_pins: spec.trust_pins.is_on(),
            pins: pins.collect::<Result<_>>()?,
            ..Revision::default()
        };
        if !spec.only.items().is_empty() || !scene.erasures.is_empty() {
            // These regions are no rules, so the layout is not to store them.
            let mut scratch = self.setup.clone();
            revision.only = self.only(&mut scratch)?;
            for erasure in &scene.erasures {
                let erasure = self.erasure(erasure, &revision.erasures, &mut scratch)?;
                revision.erasures.push(erasure);
            }
        }
        Ok(revision)
    }

    fn layer(&self, name: &Spanned<String>) -> Result<u16> {
        let known: Vec<&str> = self.setup.layers.iter().map(|layer| &*layer.name).collect();
        one_of(&name.value, &name.origin, "layer", &known)?;
        Ok(self.setup.layer_named(&name.value).unwrap_or_default() as u16)
    }

    fn shapes_of(&mut self, region: &Spanned<String>, setup: &mut Setup) -> Result<Vec<Collider>> {
        let name = self.regions.find(region, setup)?;
        let area = setup.area_named(&name);
        Ok(area.map_or_else(Vec::new, |area: &Area| area.shapes.clone()))
    }

    fn only(&mut self, scratch: &mut Setup) -> Result<Option<Only>> {
        let regions = self.scene.revision.only.items();
        let mut only = Only::default();
        for region in regions {
            if region.value == FREED && scratch.area_named(FREED).is_none() {
                only.has_freed = true;
            } else {
                only.shapes.extend(self.shapes_of(region, scratch)?);
            }
        }
        Ok((!regions.is_empty()).then_some(only))
    }

    /// Only the kept layout shows which layers have the old sprite, so the new is fitted for each.
    fn swap(&self, swap: &Spanned<(String, String)>) -> Result<Swap> {
        let (old, new) = &swap.value;
        let new = Spanned::new(new.clone(), swap.origin.clone());
        let source = self.sprites.source_of(&new)?;
        let layers = self.scene.layers.iter().zip(&self.setup.layers);
        let fitted =
            layers.map(|(spec, layer)| Ok(self.sprites.fit_one(source.as_ref(), spec, layer)?.0));
        Ok(Swap {
            old: old.clone(),
            new: fitted.collect::<Result<_>>()?,
        })
    }

    fn pin(&self, pin: &Spanned<PinSpec>) -> Result<Pin> {
        let spec = &pin.value;
        let (Some(x), Some(y)) = (spec.x.value(), spec.y.value()) else {
            return Err(pin.error("this needs an `x` and a `y`"));
        };
        let layer = self.layer_of(pin)?;
        let plan = &self.plans[usize::from(layer)];
        let members = plan.members.iter();
        let mut named = members.filter(|member| {
            let name = &self.setup.sprites[usize::from(member.sprite)].name;
            (spec.sprite.get()).is_none_or(|given| [name, &member.key].contains(&&given.value))
        });
        let (sprite, size) = match (named.next(), named.next(), spec.sprite.get()) {
            (Some(member), None, _) => {
                let sprite = &self.setup.sprites[usize::from(member.sprite)];
                (sprite.clone(), member.scale)
            }
            (_, _, Some(name)) => {
                let source = self.sprites.source_of(name)?;
                let index = usize::from(layer);
                let (spec, layer) = (&self.scene.layers[index], &self.setup.layers[index]);
                self.sprites.fit_one(source.as_ref(), spec, layer)?
            }
            (_, _, None) => return Err(pin.error("its layer has several sprites; name one")),
        };
        let scale = rounded_scale(size * spec.scale.or(plan.scale.at(0.5)));
        if sprite.rect().size().length() * scale > limits::LENGTH {
            let reason = format!("this is past the limit of {} pixels", limits::LENGTH);
            return Err(spec.scale.origin().unwrap_or(&pin.origin).error(reason));
        }
        let usual_turn = plan.rotate.is_fixed().then_some(plan.rotate.low);
        Ok(Pin {
            layer,
            sprite,
            pose: Pose {
                at: Point::new(x, y),
                rotation: spec.rotation.or(usual_turn.unwrap_or(0.0)),
                scale,
                flip_x: spec.flip_x.is_on(),
                flip_y: spec.flip_y.is_on(),
            },
            tint: spec.tint.value(),
        })
    }

    fn layer_of(&self, pin: &Spanned<PinSpec>) -> Result<u16> {
        if let Some(name) = pin.value.layer.get() {
            return self.layer(name);
        }
        let sprite = pin.value.sprite.value();
        let mut owners = (0..).zip(self.plans).filter(|(_, plan)| {
            let mut keys = plan.members.iter().map(|member| &member.key);
            self.plans.len() == 1 || keys.any(|key| Some(key) == sprite.as_ref())
        });
        match (owners.next(), owners.next()) {
            (Some((layer, _)), None) => Ok(layer),
            _ => Err(pin.error("this needs a `layer`")),
        }
    }

    fn erasure(
        &mut self,
        erasure: &Spanned<spec::Erasure>,
        before: &[Erasure],
        scratch: &mut Setup,
    ) -> Result<Erasure> {
        let (spec, drawn) = erasure.value.parts();
        let mut shapes = Vec::new();
        let mut names: Vec<String> = spec.region.values().cloned().collect();
        if drawn.has_shape() {
            let canvas = Rect::new(Point::ZERO, self.setup.canvas.size());
            let drawn = Spanned::new(drawn.clone(), erasure.origin.clone());
            shapes = shapes::of_area(&drawn, canvas, self.reads, &mut self.regions.warnings)?;
            names.push(checksum(&shapes));
        } else if names.is_empty() {
            let reason = "this needs a region, or one of circle, rect, polygon, path, image";
            return Err(erasure.error(reason));
        }
        for region in spec.region.items() {
            shapes.extend(self.shapes_of(region, scratch)?);
        }
        let layers = spec.layers.items().iter().map(|name| self.layer(name));
        let mut layers: Vec<u16> = layers.collect::<Result<_>>()?;
        if !spec.layers.is_given() {
            layers.extend(0..self.plans.len() as u16);
        }
        // A second erasure of one place thins it again.
        let key = super::names::unique(&names.join("+"), |key| {
            let mut same = before.iter().filter(|other| other.key == key);
            same.any(|other| other.layers.iter().any(|layer| layers.contains(layer)))
        });
        Ok(Erasure {
            key,
            shapes,
            layers,
            share: spec.share.or(1.0),
        })
    }
}

fn checksum(shapes: &[Collider]) -> String {
    let mut checksum = Crc::new();
    checksum.update(serde_json::json!(shapes).to_string().as_bytes());
    format!("{:08x}", checksum.sum())
}

fn refuse_without_keep(scene: &SceneSpec) -> Result<()> {
    if scene.canvas.keep.is_given() {
        return Ok(());
    }
    let spec = &scene.revision;
    let switches = [&spec.no_refill, &spec.settle, &spec.trust_pins];
    let switches = switches.map(|switch| switch.origin().filter(|_| switch.is_on()));
    let lists = [
        first_origin(spec.redo.items()),
        first_origin(spec.only.items()),
        first_origin(spec.swap.items()),
        first_origin(spec.resize.items()),
    ];
    match lists.into_iter().chain(switches).flatten().next() {
        Some(origin) => Err(origin.error("this revises an earlier layout; name one with --keep")),
        None => Ok(()),
    }
}

fn first_origin<T>(items: &[Spanned<T>]) -> Option<&Origin> {
    items.first().map(|item| &item.origin)
}

fn refuse_repeats<T>(assignments: &[Spanned<(String, T)>]) -> Result<()> {
    for (index, later) in assignments.iter().enumerate() {
        let name = &later.value.0;
        if assignments[..index].iter().any(|one| one.value.0 == *name) {
            return Err(later.error(format!("`{name}` is given twice")));
        }
    }
    Ok(())
}
