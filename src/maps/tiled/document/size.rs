//! Refusing files that are too large or too deep to parse.

use crate::error::{Error, Result};
use crate::files::Text;
use crate::limits;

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
    if elements > limits::MAP_ELEMENTS || attributes > limits::MAP_ATTRIBUTES {
        let what = format!("the content of {}", file.path.display());
        return Err(Error::limit(
            what,
            "600,000 elements or 2,400,000 attributes",
        ));
    }
    Ok(())
}
