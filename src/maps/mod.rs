//! The maps of level editors.
//!
//! The rest of beans does four things with a map, and knows nothing else of its editor:
//!
//! | Job | Entry |
//! |---|---|
//! | read | [`Map::read`], then its `size` and `origin` |
//! | select | [`Map::obstacles`], [`Map::zones`] and [`Map::select`] |
//! | dress | [`dress::save`] adds a layout's sprites to it |
//! | guard | [`guard::read_kept`] and [`guard::check`] keep what was done to it by hand |

mod edit;
pub mod guard;
mod request;
pub mod tiled;

pub use request::Request;
pub use tiled::{Map, Syntax, dress, is_tiled_file};
