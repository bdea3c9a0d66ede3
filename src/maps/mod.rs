//! The maps of level editors.
//!
//! The rest of beans does six things with a map, and knows nothing else of its editor:
//!
//! | Job | Entry |
//! |---|---|
//! | read | [`Map::read`], then its `size` and `origin` |
//! | select | [`Map::obstacles`], [`Map::zones`] and [`Map::select`] |
//! | dress | [`dress::save`] adds a layout's sprites to it |
//! | judge | [`read_scenes`] gives its sprites with the rules that it stores; [`dress::mend`] writes them back |
//! | draw | [`scenery`] is what it shows under and over the sprites |
//! | guard | [`guard::read_kept`] and [`guard::check`] keep what was done to it by hand |

mod edit;
pub mod guard;
mod request;
mod rules;
mod shapes;
pub mod tiled;

pub use request::Request;
pub use rules::{Dressed, Sources};
pub use tiled::{Map, Syntax, dress, is_tiled_file, read_scenes, scenery};
