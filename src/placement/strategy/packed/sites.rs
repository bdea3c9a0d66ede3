//! Points spread evenly over what is open to the layer, where sprites may start or be moved to.

use crate::geometry::Point;
use crate::placement::strategy::request::Request;
use crate::placement::stream::Stream;
use crate::world::{Scope, World};

/// Sites for each sprite, and the fewest in all.
const SITES_EACH: f64 = 6.0;
const FEWEST_SITES: f64 = 1000.0;

/// Sites in Z-order, so that those that are near in the list are near on the canvas.
pub struct Sites {
    pub points: Vec<Point>,
    /// The mask's density at each.
    densities: Vec<f64>,
}

impl Sites {
    /// For about this many sprites.
    pub fn new(world: &World, request: Request, sprites: f64, stream: &mut Stream) -> Self {
        let domain = request.domain;
        let reach = request.smallest().diameter / 2.0;
        let envelope = domain.point_envelope(reach);
        let mut cells = domain.fine_cells();
        let wanted = (SITES_EACH * sprites).max(FEWEST_SITES) as usize;
        while !cells.is_empty() && cells.len() < wanted && cells.side() > 0.0 {
            cells.halve(&|_, _| (), &|area| {
                domain.rules_out(world, &envelope, Scope::Everything, area)
            });
        }
        let mut sites = Self {
            points: Vec::new(),
            densities: Vec::new(),
        };
        for cell in 0..cells.len() {
            let Some(point) = cells.point_in(cell, stream.word()) else {
                continue;
            };
            let density = domain.open_density(world, Scope::Everything, reach, point);
            if density > 0.0 {
                sites.points.push(point);
                sites.densities.push(density);
            }
        }
        sites
    }

    /// The same sites, each with its density multiplied by the `weight` there.
    pub fn weighted(&self, weight: impl Fn(Point) -> f64) -> Self {
        let each = self.points.iter().zip(&self.densities);
        Self {
            points: self.points.clone(),
            densities: each
                .map(|(&point, density)| density * weight(point))
                .collect(),
        }
    }

    /// Cuts the sites, in the order of their `rank`, into parts with densities in these ratios.
    /// Each part has at least one site.
    pub fn split(&self, ratios: &[f64], rank: impl Fn(Point) -> f64) -> Vec<Self> {
        let ranks = self.points.iter().map(|&point| rank(point));
        let mut order: Vec<(f64, usize)> = ranks.zip(0..).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let per_ratio = self.densities.iter().sum::<f64>() / ratios.iter().sum::<f64>();
        let mut parts = Vec::new();
        let mut due = 0.0;
        let mut end = 0;
        for ratio in ratios {
            let start = end.min(order.len() - 1);
            due += ratio * per_ratio;
            while due > 0.0 && end < order.len() {
                due -= self.densities[order[end].1];
                end += 1;
            }
            let mut sites: Vec<usize> = order[start..end.max(start + 1)]
                .iter()
                .map(|one| one.1)
                .collect();
            sites.sort_unstable();
            parts.push(Self {
                points: sites.iter().map(|&site| self.points[site]).collect(),
                densities: sites.iter().map(|&site| self.densities[site]).collect(),
            });
        }
        parts
    }

    /// A site for each of the sprites with these areas, by systematic sampling. Every part of the
    /// canvas gets its due, so that none need travel far.
    pub fn share_out(&self, areas: &[f64]) -> Vec<Point> {
        let per_area = self.densities.iter().sum::<f64>() / areas.iter().sum::<f64>();
        let mut site = 0;
        let mut passed = 0.0;
        let mut due = 0.0;
        let points = areas.iter().map(|area| {
            let middle = due + area * per_area / 2.0;
            due += area * per_area;
            while site + 1 < self.points.len() && passed + self.densities[site] < middle {
                passed += self.densities[site];
                site += 1;
            }
            self.points[site]
        });
        points.collect()
    }
}
