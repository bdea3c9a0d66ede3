//! Room that is set aside for a route while sprites are placed or moved. No file stores it.

use super::{Area, Route, Setup};
use crate::geometry::Collider;

impl Setup {
    /// Has every layer that blocks the route keep out of these shapes.
    pub fn clear_for(&mut self, route: &Route, shapes: Vec<Collider>) {
        let mut name = route.name.clone();
        while self.area_named(&name).is_some() || self.layer_named(&name).is_some() {
            name.push('+');
        }
        for layer in &mut self.layers {
            if !route.ignore.contains(&layer.name) {
                layer.avoid.push(name.clone());
            }
        }
        self.areas.push(Area {
            name,
            shapes,
            expect: Vec::new(),
        });
    }
}
