//! The form of what beans adds to a project, which writing it and reading it back must agree on.
//!
//! A *dressing* is an entity layer. In each level it has a *sheet* of entities, whose definitions
//! are its *kinds*: one for each picture. LDtk drops what it does not know when it saves, so beans
//! keeps its records in the `doc` of those definitions, and in a hidden field of each entity.

mod additions;
pub mod fields;
mod identifier;
mod kind;
mod record;
mod sheet;
mod stamp;
mod user_part;

pub use additions::{Additions, Dressing};
pub use identifier::{identifier, iid};
pub use kind::{Kind, Look, TAG, extend};
pub use record::{DressingRecord, SheetRecord, packed};
pub use sheet::{Member, Sheet, SpriteEntity};
pub use stamp::{Pin, Stamp};
pub use user_part::UserPart;
