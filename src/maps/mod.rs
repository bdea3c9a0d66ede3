//! The maps of level editors.
//!
//! The rest of beans does six things with a map, and knows nothing else of its editor:
//!
//! | Job | Entry |
//! |---|---|
//! | read | [`Map::read`], then its `size` and `origin` |
//! | select | [`Map::obstacles`], [`Map::zones`] and [`Map::select`] |
//! | dress | [`save`] adds a layout's sprites to it |
//! | judge | [`Map::scenes`] gives its sprites with the rules that it stores; [`save`] writes them back |
//! | draw | [`scenery`] is what it shows under and over the sprites |
//! | guard | [`guard::read_kept`] and [`guard::check`] keep what was done to it by hand |

mod checksum;
mod edit;
pub mod guard;
mod kept;
mod ldtk;
mod loss;
mod map;
mod output;
mod request;
mod rules;
mod shapes;
mod shown;
mod text;
mod tiled;

pub use ldtk::{Address, Level, is_project};
pub use map::{Format, Map};
pub use output::{editor_of, save, scenery};
pub use request::Request;
pub use rules::{Dressed, Sources, UserTile};
pub use tiled::{Palette, PaletteTile, Syntax, is_tileset};
