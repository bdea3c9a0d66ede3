//! `{map}`, `{seed}` and `{colourway}` in the names of outputs.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

pub const MAP: &str = "{map}";
pub const SEED: &str = "{seed}";
pub const COLOURWAY: &str = "{colourway}";

/// What some system does not take in a file's name.
const RESERVED: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

pub fn holds(path: &Path, placeholder: &str) -> bool {
    path.to_str().is_some_and(|text| text.contains(placeholder))
}

/// `path` with `value` in place of the placeholder. The value cannot lead to another folder.
pub fn filled(path: &Path, placeholder: &str, value: &str) -> Result<PathBuf> {
    let Some(text) = path.to_str().filter(|text| text.contains(placeholder)) else {
        return Ok(path.into());
    };
    if !suits_a_name(value) {
        let reason = format!("`{value}` cannot stand for {placeholder} in the name of a file");
        return Err(Error::refused(path, reason));
    }
    Ok(text.replace(placeholder, value).into())
}

fn suits_a_name(value: &str) -> bool {
    !value.contains(RESERVED)
        && !value.contains(char::is_control)
        && !value.trim_matches(['.', ' ']).is_empty()
}
