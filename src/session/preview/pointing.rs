//! The sprite at a point, and what it takes to pin it.

use serde::Serialize;

use super::scene::Preview;
use crate::colour::Tint;
use crate::geometry::{Collider, Point, rounded};
use crate::layout::{Placement, Stack};
use crate::placement::Plan;
use crate::render::{depths, reach};

/// A pin's scale is given to this many parts of one.
const SCALE_PRECISION: f64 = 1e4;

/// One sprite, in the terms of a `[[pin]]`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pointed<'p> {
    layer: &'p str,
    name: &'p str,
    /// What a pin calls its art.
    sprite: String,
    at: Point,
    rotation: f64,
    scale: f64,
    flip_x: bool,
    flip_y: bool,
    /// None if a pin would take it anyway.
    tint: Option<String>,
    /// Which of the scene's pins it is.
    pin: Option<usize>,
    /// Whether it was pinned in the kept file, where no scene can move it.
    is_held: bool,
    /// Where an erasure finds it, which is elsewhere too if it has stepped aside.
    pivots: Vec<Point>,
    /// The bounds of its art from its pivot, on the canvas but not turned.
    bounds: [Point; 2],
    zones: Vec<&'p str>,
}

impl Preview {
    /// The sprite in front at `point`, or within `slack` of it, among the layers that are not hidden.
    pub fn sprite_at(&self, point: Point, slack: f64, hidden: &[String]) -> Option<Pointed<'_>> {
        let layout = &self.outcome.layout;
        let setup = &layout.setup;
        let reaches: Vec<f64> = setup.sprites.iter().map(reach).collect();
        let mut nearby = Vec::new();
        for (index, placement) in layout.placements.iter().enumerate() {
            let offset = setup.canvas.topology().shortest(point - placement.pose.at);
            let reach = reaches[usize::from(placement.sprite)] * placement.pose.scale;
            if offset.length() <= reach + slack && !hidden.contains(&setup.layer(placement).name) {
                nearby.push((index, offset));
            }
        }
        let depths = depths(layout);
        let rank = |&(index, offset): &(usize, Point)| {
            let placement = &layout.placements[index];
            let is_by_y = setup.layer(placement).stack == Stack::Y;
            let y = if is_by_y { -offset.y } else { 0.0 };
            (depths[usize::from(placement.layer)], y, index)
        };
        nearby.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(a.0.cmp(&b.0)));
        let within = |slack| {
            let mut nearby = nearby.iter();
            nearby.find(|&&(index, offset)| self.covers(&layout.placements[index], offset, slack))
        };
        let &(index, _) = within(0.0).or_else(|| within(slack))?;
        Some(self.pointed(index))
    }

    /// The sprite of the scene's pin at `index`.
    pub fn sprite_of_pin(&self, index: usize) -> Option<Pointed<'_>> {
        let pin = self.scene.revision.pins.get(index)?;
        let mut placements = self.outcome.layout.placements.iter();
        let is_it =
            |one: &Placement| one.is_free() && one.layer == pin.layer && one.pose == pin.pose;
        Some(self.pointed(placements.position(is_it)?))
    }

    /// Whether its art comes within `slack` of the point that lies at `offset` from its pivot.
    fn covers(&self, placement: &Placement, offset: Point, slack: f64) -> bool {
        let setup = &self.outcome.layout.setup;
        let sprite = setup.sprite(placement);
        let shape = match sprite.art_hull.clone() {
            Some(points) => Collider::Hull { points }.shape(),
            None => sprite.collider.shape(),
        };
        let point = setup.transform(placement).undo(placement.pose.at + offset);
        shape.reaches(point, slack / placement.pose.scale)
    }

    fn pointed(&self, index: usize) -> Pointed<'_> {
        let layout = &self.outcome.layout;
        let placement = &layout.placements[index];
        let pose = placement.pose;
        let sprite = layout.setup.sprite(placement);
        let plan = self.scene.plans.get(usize::from(placement.layer));
        let mut pins = self.scene.revision.pins.iter();
        let pin = pins.position(|pin| pin.layer == placement.layer && pin.pose == pose);
        let solid = sprite.solid_bounds().shifted(-sprite.pivot);
        let [a, b] = [solid.min, solid.max].map(|corner| corner.times(pose.signed_scale()));
        let size = plan.map_or(1.0, |plan| self.size_of(placement, plan));
        Pointed {
            layer: &layout.setup.layer(placement).name,
            name: &sprite.name,
            sprite: self.art_name(placement),
            at: pose.at,
            rotation: pose.rotation,
            scale: rounded(pose.scale / size, SCALE_PRECISION),
            flip_x: pose.flip_x,
            flip_y: pose.flip_y,
            tint: plan.and_then(|plan| own_tint(placement.tint, plan)),
            pin: pin.filter(|_| placement.is_free()),
            is_held: placement.is_pinned() && !layout.setup.is_scene_pin(placement),
            pivots: self.pivots(index),
            bounds: [a, b],
            zones: layout.zones_of(index).collect(),
        }
    }

    /// The scale at which a placement's art has its layer's size.
    fn size_of(&self, placement: &Placement, plan: &Plan) -> f64 {
        let sprites = &self.outcome.layout.setup.sprites;
        let side = |sprite: u16| sprites[usize::from(sprite)].solid_bounds().longer_side();
        let mut members = plan.members.iter();
        match members.find(|member| member.sprite == placement.sprite) {
            Some(member) => member.scale,
            None if plan.is_sized => {
                let first = &plan.members[0];
                first.scale * side(first.sprite) / side(placement.sprite)
            }
            None => 1.0,
        }
    }

    /// Art that no layer lists, as after a swap, goes by its file.
    fn art_name(&self, placement: &Placement) -> String {
        let sprite = self.outcome.layout.setup.sprite(placement);
        let mut listed = self.scene.setup.sprites.iter();
        let listed = (self.scene.setup.sprites.get(usize::from(placement.sprite)))
            .or_else(|| listed.find(|other| other.shares_art_with(sprite)));
        match (listed, &sprite.image) {
            (None, Some(image)) => self.scene.reads.relative(&self.folder, image),
            _ => listed.unwrap_or(sprite).name.clone(),
        }
    }

    fn pivots(&self, index: usize) -> Vec<Point> {
        let layout = &self.outcome.layout;
        let mut pivots = vec![layout.placements[index].pose.at];
        if let Some(lineage) = &self.outcome.lineage
            && let Some(origin) = lineage.origin(index)
        {
            pivots.push(lineage.earlier.placements[origin].pose.at);
        }
        pivots.dedup();
        let topology = layout.setup.canvas.topology();
        pivots.into_iter().map(|at| topology.home(at)).collect()
    }
}

fn own_tint(tint: Tint, plan: &Plan) -> Option<String> {
    let is_dealt = plan.variation.tinting.is_none() && tint != plan.tints[0];
    is_dealt.then(|| tint.to_string())
}
