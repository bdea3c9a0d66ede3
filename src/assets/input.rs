//! What one input says: `PATH[#PICK][:WEIGHT]`.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use super::listing::locate;
use crate::error::{Error, Result};
use crate::files::{Reads, composed};

const WEIGHTS: RangeInclusive<f64> = 1e-6..=1e9;

#[derive(Debug, PartialEq)]
pub struct Input {
    /// A file, a folder or a pattern.
    pub path: String,
    pub pick: Option<Pick>,
    /// Of each of its sprites.
    pub weight: f64,
}

/// Which part of a file is wanted.
#[derive(Debug, PartialEq)]
pub enum Pick {
    /// A name, or a pattern of names.
    Names(String),
    /// X, Y, width and height.
    Rectangle([u32; 4]),
}

impl Input {
    /// Reads an input whose paths start from `folder`. A file under the whole name wins over any
    /// other reading.
    pub fn parse(text: &str, folder: &Path, reads: &Reads) -> Result<Self> {
        let exists = |path: &str| !path.is_empty() && locate(folder, path, reads).is_ok();
        let (rest, weight) = match split_weight(text) {
            Some(split) if !exists(text) => split,
            _ => (text, 1.0),
        };
        if !WEIGHTS.contains(&weight) {
            let reason = "a weight must be a number from 0.000001 to 1000000000";
            return Err(Error::content(text, reason));
        }
        let (path, pick) = match split_pick(rest, exists) {
            Some((path, pick)) => (path, Some(pick)),
            None => (rest, None),
        };
        if path.is_empty() {
            let reason = "an input needs the name of a file, a folder or a pattern";
            return Err(Error::content(format!("`{text}`"), reason));
        }
        let pick = pick.map(Pick::parse).transpose();
        Ok(Self {
            path: path.into(),
            pick: pick.map_err(|reason| Error::content(text, reason))?,
            weight,
        })
    }
}

fn split_weight(text: &str) -> Option<(&str, f64)> {
    let (rest, weight) = text.rsplit_once(':')?;
    Some((rest, weight.trim().parse().ok()?))
}

/// Splits at the `#` that follows a file's name. Any other is part of the name or of the pick.
fn split_pick(text: &str, exists: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    if exists(text) {
        return None;
    }
    let splits = || {
        text.rmatch_indices('#')
            .map(|(at, _)| (&text[..at], &text[at + 1..]))
    };
    // A pattern or a mistyped name is no file, but still ends in an extension.
    splits()
        .find(|(path, _)| exists(path))
        .or_else(|| splits().find(|(path, _)| Path::new(path).extension().is_some()))
}

impl Pick {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let parts: Vec<&str> = text.split(',').map(str::trim).collect();
        let is_numbers = parts.len() > 1 && parts.iter().all(|part| part.parse::<f64>().is_ok());
        if !is_numbers {
            return Ok(Self::Names(composed(text)));
        }
        let numbers: Option<Vec<u32>> = parts.iter().map(|part| part.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, y, width, height]) if width > 0 && height > 0 => {
                Ok(Self::Rectangle([x, y, width, height]))
            }
            _ => Err("a rectangle is X,Y,W,H in whole pixels, at least 1 wide and high"),
        }
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Names(names) => f.write_str(names),
            Self::Rectangle([x, y, width, height]) => write!(f, "{x},{y},{width},{height}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_under_the_whole_name_wins_over_a_pick() {
        let dir = tempfile::tempdir().unwrap();
        for name in ["a.png", "a.png#1"] {
            std::fs::write(dir.path().join(name), "").unwrap();
        }
        let parse = |text| Input::parse(text, dir.path(), &Reads::default()).unwrap();
        let input = |path: &str, pick, weight| Input {
            path: path.into(),
            pick,
            weight,
        };
        assert_eq!(parse("a.png#1:2.5"), input("a.png#1", None, 2.5));
        assert_eq!(
            parse("a.png#2"),
            input("a.png", Some(Pick::Names("2".into())), 1.0)
        );
        assert_eq!(
            parse("a.png#1, 2,3,4:3"),
            input("a.png", Some(Pick::Rectangle([1, 2, 3, 4])), 3.0)
        );
        assert_eq!(parse("C#/*.png"), input("C#/*.png", None, 1.0));
    }

    #[test]
    fn senseless_weights_and_rectangles_are_refused() {
        for text in [
            "a.png:0",
            "a.png:-1",
            "a.png:nan",
            "a.png:1e99",
            "a.png#1,2,3",
            "a.png#0,0,0,4",
            "a.png#-1,0,4,4",
            ":2",
        ] {
            assert!(
                Input::parse(text, Path::new(""), &Reads::default())
                    .unwrap_err()
                    .to_string()
                    .contains(text),
                "{text}"
            );
        }
    }
}
