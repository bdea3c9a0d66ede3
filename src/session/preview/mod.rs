//! A placed scene as an editor needs it: any part of its picture, what is at a point, and the
//! files that approving and painting write.

mod brush;
mod pointing;
mod rename;
mod scene;
mod swatch;
mod window;

pub use brush::Stroke;
pub use rename::with_layer_renamed;
pub use scene::Preview;
pub use window::Window;
