//! Refusing files that are too large or too deep to parse.

use crate::error::{Error, Result};
use crate::files::Text;
use crate::limits;

/// The memory that reading takes at its peak, for each part of a file.
const BYTES_PER_ELEMENT: u64 = 700;
const BYTES_PER_ATTRIBUTE: u64 = 200;

/// Refuses nesting that would overflow the stack.
pub fn check_depth(file: &Text, depth: usize) -> Result<()> {
    if depth > limits::MAP_DEPTH {
        return Err(Error::limit(
            format!("the nesting in {}", file.path.display()),
            "100 levels",
        ));
    }
    Ok(())
}

/// Refuses, before anything is built, a file whose tree would not fit in memory.
pub fn check_size(file: &Text, elements: usize, attributes: usize) -> Result<()> {
    let bytes = elements as u64 * BYTES_PER_ELEMENT + attributes as u64 * BYTES_PER_ATTRIBUTE;
    limits::check_memory(bytes, format!("the content of {}", file.path.display()))
}
