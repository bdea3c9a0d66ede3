//! Room that is set aside while sprites are placed or moved. No file stores it.

use super::{Area, Layer, Route, Setup};
use crate::geometry::Collider;

impl Setup {
    /// Has every layer that blocks the route keep out of these shapes.
    pub fn clear_for(&mut self, route: &Route, shapes: Vec<Collider>) {
        let blocks = |layer: &Layer| !route.ignore.contains(&layer.name);
        self.keep_out(&route.name, shapes, blocks);
    }

    /// Has the layers that pass `test` avoid a new area, which has about this name.
    pub fn keep_out(&mut self, name: &str, shapes: Vec<Collider>, test: impl Fn(&Layer) -> bool) {
        let mut name = name.to_string();
        while self.area_named(&name).is_some() || self.layer_named(&name).is_some() {
            name.push('+');
        }
        for layer in self.layers.iter_mut().filter(|layer| test(layer)) {
            layer.avoid.push(name.clone());
        }
        self.areas.push(Area {
            name,
            shapes,
            expect: Vec::new(),
        });
    }
}
