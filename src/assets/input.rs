//! What one input says: `PATH[#PICK][:WEIGHT]`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{Reads, composed};

const WEIGHTS: RangeInclusive<f64> = 1e-6..=1e9;

#[derive(Debug, PartialEq)]
pub(super) struct Input {
    /// A file, a folder or a pattern.
    pub path: String,
    pub pick: Option<Pick>,
    pub weight: f64,
}

#[derive(Debug, PartialEq)]
pub(super) enum Pick {
    /// A name, or a pattern of names.
    Names(String),
    /// X, Y, width and height.
    Rectangle([u32; 4]),
}

impl Input {
    /// Reads an input whose paths start from `folder`. A file under the whole name wins over any other reading.
    pub fn parse(text: &str, folder: &Path, reads: &Reads) -> Result<Self> {
        let exists = |path: &str| !path.is_empty() && locate(folder, path, reads).is_ok();
        let number = text
            .rsplit_once(':')
            .and_then(|(rest, weight)| Some((rest, weight.trim().parse().ok()?)));
        let (rest, weight) = number.filter(|_| !exists(text)).unwrap_or((text, 1.0));
        if !WEIGHTS.contains(&weight) {
            return Err(Error::content(
                text,
                "a weight must be a number from 0.000001 to 1000000000",
            ));
        }
        let mut splits = rest
            .rmatch_indices('#')
            .map(|(at, _)| (&rest[..at], &rest[at + 1..]));
        let split = if exists(rest) {
            None
        } else {
            // Failing a file, a `#` after an extension is still a pick; elsewhere it is part of a name.
            splits
                .clone()
                .find(|(path, _)| exists(path))
                .or_else(|| splits.find(|(path, _)| Path::new(path).extension().is_some()))
        };
        let path = split.map_or(rest, |(path, _)| path).to_string();
        if path.is_empty() {
            return Err(Error::content(
                format!("`{text}`"),
                "an input needs the name of a file, a folder or a pattern",
            ));
        }
        let pick =
            split.map(|(_, pick)| Pick::parse(pick).map_err(|reason| Error::content(text, reason)));
        Ok(Self {
            path,
            pick: pick.transpose()?,
            weight,
        })
    }
}

/// The file or folder that `written` names, as the disk spells it.
pub(super) fn locate(folder: &Path, written: &str, reads: &Reads) -> Result<PathBuf> {
    reads.existing(&reads.resolve(folder, written))
}

impl Pick {
    fn parse(text: &str) -> Result<Self, &'static str> {
        if !text.contains(',')
            || text
                .split(',')
                .any(|part| part.trim().parse::<f64>().is_err())
        {
            return Ok(Self::Names(composed(text)));
        }
        let numbers: Option<Vec<u32>> = text
            .split(',')
            .map(|part| part.trim().parse().ok())
            .collect();
        match numbers.as_deref() {
            Some(&[x, y, width, height]) if width > 0 && height > 0 => {
                Ok(Self::Rectangle([x, y, width, height]))
            }
            _ => Err("a rectangle is X,Y,W,H in whole pixels, at least 1 wide and high"),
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
