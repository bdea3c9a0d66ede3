//! Edits of a scene's text that leave its comments, order and spacing as they are.

mod apply;
mod comments;
mod edit;
mod keys;
mod lists;
mod section;
#[cfg(test)]
mod tests;
mod values;

pub use apply::edited;
pub use edit::{Edit, Entry};
