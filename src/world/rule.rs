//! What a placement must satisfy, and how it can fail.

use super::ground::Terrain;
use crate::geometry::{Collider, Point, Rect, Region, merge};
use crate::layout::{Layer, Setup};

/// One way in which a placement breaks the rules of its layer. Names and limits are the layer's.
#[derive(Clone, Copy, Debug)]
pub enum Fault<'w> {
    /// Its art or collider, which has these bounds, leaves the canvas or enters the margin.
    OffCanvas {
        bounds: Rect,
    },
    /// It is closer than `gap` to the figure of `other`, shifted by `shift`.
    TooClose {
        other: u32,
        shift: Point,
        gap: f64,
    },
    /// The same, for a copy of its own picture under `same_gap`.
    CopyTooClose {
        other: u32,
        shift: Point,
        gap: f64,
    },
    /// It enters a region that is barred to it, or comes within that region's gap.
    Barred(&'w Barrier),
    /// It meets its own repeat on a canvas that wraps.
    MeetsItself,
    OffSnap,
    /// It is not near what its layer grows beside.
    TooFar,
    NotStanding,
}

/// A region that a layer keeps out of.
#[derive(Debug)]
pub struct Barrier {
    pub kind: BarrierKind,
    /// The area's name; for the outside of several, their names.
    pub name: String,
    pub region: Region,
    pub gap: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarrierKind {
    Obstacle,
    Avoided,
    /// Everything but the layer's `inside` regions.
    Outside,
}

#[derive(Debug)]
pub enum Rule {
    Apart { layer: u16, gap: f64 },
    Within(Rect),
    Clear(Barrier),
    CopiesApart,
    ClearOfItself { gap: Option<f64> },
    Snapped(f64),
    NearLayer { layer: u16, within: f64 },
    NearRegion { region: Region, within: f64 },
    Standing(Terrain),
}

impl Rule {
    /// The rules of a layer, those likeliest to fail first.
    pub fn all_for(setup: &Setup, layer: &Layer) -> Vec<Self> {
        let barrier = |kind, name: &str, region, gap| {
            Self::Clear(Barrier {
                kind,
                name: name.into(),
                region,
                gap,
            })
        };
        let apart = |(index, other): (usize, &Layer)| {
            layer.gap_to_layer(other).map(|gap| Self::Apart {
                layer: index as u16,
                gap,
            })
        };
        let mut rules: Vec<Self> = setup.layers.iter().enumerate().filter_map(apart).collect();
        rules.push(Self::Within(setup.canvas.walls()));
        if !layer.inside.is_empty() {
            rules.push(barrier(
                BarrierKind::Outside,
                &layer.inside.join(", "),
                outside(setup, &layer.inside),
                0.0,
            ));
        }
        for area in &setup.obstacles {
            let gap = layer.gap_to_obstacle(&area.name);
            rules.extend(
                gap.map(|gap| barrier(BarrierKind::Obstacle, &area.name, setup.region(area), gap)),
            );
        }
        for area in layer.avoid.iter().filter_map(|name| setup.area_named(name)) {
            rules.push(barrier(
                BarrierKind::Avoided,
                &area.name,
                setup.region(area),
                0.0,
            ));
        }
        if setup.layers.iter().any(|layer| layer.same_gap > 0.0) {
            rules.push(Self::CopiesApart);
        }
        if setup.canvas.wrap.any() {
            rules.push(Self::ClearOfItself {
                gap: layer.gap_to_layer(layer),
            });
        }
        if layer.snap > 0.0 {
            rules.push(Self::Snapped(layer.snap));
        }
        if let Some(near) = &layer.near {
            let within = near.within;
            rules.extend(match setup.layer_named(&near.to) {
                Some(index) => Some(Self::NearLayer {
                    layer: index as u16,
                    within,
                }),
                None => setup.area_named(&near.to).map(|area| Self::NearRegion {
                    region: setup.region(area),
                    within,
                }),
            });
        }
        if let Some(ground) = &layer.ground {
            let shapes = setup
                .area_named(&ground.region)
                .map_or(&[][..], |area| &area.shapes);
            rules.push(Self::Standing(Terrain::new(
                shapes,
                &setup.canvas.topology().shifts(),
                ground.max_slope,
            )));
        }
        rules
    }
}

/// All that is not in the named areas. Staying inside their union is then just keeping clear of this.
fn outside(setup: &Setup, names: &[String]) -> Region {
    let areas = names.iter().filter_map(|name| setup.area_named(name));
    let shapes: Vec<Collider> = areas.flat_map(|area| area.shapes.iter().cloned()).collect();
    let mut rings = merge(&shapes, &setup.canvas.topology().shifts());
    let all = Rect::enclosing(rings.iter().flatten().copied()).union(setup.canvas.interior());
    rings.push(
        all.grown(2.0 * setup.canvas.size().length())
            .corners()
            .into(),
    );
    Region::new(&[Collider::Outline { rings }], &[Point::ZERO])
}
