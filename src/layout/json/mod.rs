//! The layout file. `docs/layout.md` specifies it.
//!
//! It is read and written by hand rather than through serde: a million placements take several
//! times less time, every mistake has its place, and fields that we do not know keep their text.

mod cursor;
mod fields;
mod memory;
mod names;
mod number;
mod read;
mod read_placements;
mod read_setup;
mod read_shape;
#[cfg(test)]
mod tests;
mod unknown;
mod write;
mod write_setup;

pub use number::push_number;
pub use unknown::Unknown;

const FORMAT: &str = "beans-layout";
/// The newest that is read.
const VERSION: u64 = 2;

/// `text` as a JSON string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
