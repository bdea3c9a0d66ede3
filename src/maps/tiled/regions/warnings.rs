//! What in a map a scene probably takes in another way than its author means.

use std::collections::BTreeSet;

use crate::geometry::Point;
use crate::maps::shapes::{sounds_like_collision, unused_collision_warning};
use crate::maps::tiled::model::marks::SPRITES;
use crate::maps::tiled::model::{Layer, Map, NO_PARALLAX};

impl Map {
    /// `regions` are the names of the obstacles and of the other regions that the scene's rules
    /// use, and `above` is the layer that its sprites go above.
    pub fn warnings(&self, regions: &[&str], above: Option<&str>) -> Vec<String> {
        let parallax = self.parallax_of_sprites(above);
        let is_suspect =
            |layer: &&Layer| layer.parallax != parallax || self.sounds_like_collision(layer);
        let suspects: Vec<_> = self.user_layers().filter(is_suspect).collect();
        if suspects.is_empty() {
            return Vec::new();
        }
        let used = regions.iter().flat_map(|region| self.layers_in(region));
        let used: BTreeSet<usize> = used.map(|layer| layer.start).collect();

        let mut warnings = Vec::new();
        for layer in suspects {
            let (name, path) = (&layer.name, self.path().display());
            let is_used = used.contains(&layer.start);
            if is_used && layer.parallax != parallax {
                let (Point { x, y }, sprites) = (layer.parallax, parallax);
                warnings.push(format!(
                    "the layer `{name}` of {path} has a parallax of {x}, {y} and the sprites one of {}, {}, \
                     so they slide apart as the view moves; give the `{}` layer the same in Tiled",
                    sprites.x, sprites.y, self.dressing()
                ));
            }
            if !is_used && self.sounds_like_collision(layer) && self.items(layer).next().is_some() {
                warnings.push(unused_collision_warning(name, self.path()));
            }
        }
        warnings
    }

    /// Whether the name of the layer, or of a group around it, speaks of collisions.
    fn sounds_like_collision(&self, layer: &Layer) -> bool {
        self.lineage(layer)
            .any(|layer| sounds_like_collision(&layer.name))
    }

    /// That of the sprites' layer, if there is one; else that of the group that it will be in.
    fn parallax_of_sprites(&self, above: Option<&str>) -> Point {
        let below = above.and_then(|name| self.layer_below_sprites(name).ok());
        let group = below
            .and_then(|layer| layer.group)
            .map(|group| &self.layers[group]);
        let layer = self.layer_with_role(SPRITES).or(group);
        layer.map_or(NO_PARALLAX, |layer| layer.parallax)
    }
}
