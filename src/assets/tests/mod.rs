//! From files on disk to sprites.

mod aseprite;
mod aseprite_files;
mod aseprite_writer;
mod atlases;
mod decoding;
mod fitting;
mod inputs;
mod letter_case;
mod sheets;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{ImageFormat, Rgba, RgbaImage};
use tempfile::TempDir;

use super::gather::Gathered;
use super::*;
use crate::error::Result;
use crate::files::{MemoryAssets, Reads};
use crate::geometry::{Collider, Point, Rect};

const OUTLINE: Fitting = Fitting {
    collider: ColliderKind::Outline,
    alpha_threshold: None,
    footprint: None,
    pivot: None,
    stands: false,
};
const BOX: Fitting = Fitting {
    collider: ColliderKind::Box,
    ..OUTLINE
};

/// A scratch folder of art.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A PNG that is opaque in the rectangle `[left, top, right, bottom]`.
    fn image(&self, name: &str, (width, height): (u32, u32), [left, top, right, bottom]: [u32; 4]) {
        let is_solid = |x, y| (left..right).contains(&x) && (top..bottom).contains(&y);
        let image = RgbaImage::from_fn(width, height, |x, y| {
            Rgba([9, 9, 9, if is_solid(x, y) { 255 } else { 0 }])
        });
        image
            .save_with_format(self.file(name, ""), ImageFormat::Png)
            .unwrap();
    }

    fn squares(&self, names: &[&str]) {
        for name in names {
            self.image(name, (16, 16), [0, 0, 16, 16]);
        }
    }

    fn gather(&self, input: &str) -> Result<Gathered> {
        gather(
            input,
            self.0.path(),
            Cutting::default(),
            &|path| path.ends_with("output.png"),
            &Reads::default(),
        )
    }

    fn names(&self, input: &str) -> Vec<String> {
        names(self.gather(input).unwrap())
    }

    fn boxes(&self, input: &str) -> Vec<Sprite> {
        self.gather(input)
            .unwrap()
            .sources
            .iter()
            .map(|source| source.fit(&BOX).unwrap().sprite)
            .collect()
    }

    #[track_caller]
    fn warns(&self, input: &str, words: &[&str]) {
        let message = self.gather(input).unwrap().warnings.concat();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }

    #[track_caller]
    fn refuses(&self, input: &str, words: &[&str]) {
        let message = self.gather(input).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

fn fixture(input: &str, cell: Option<(u32, u32)>) -> Result<Gathered> {
    gather(
        input,
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures"),
        Cutting {
            grid: cell.map(|size| CellGrid {
                size,
                spacing: 0,
                margin: 0,
            }),
            ..Cutting::default()
        },
        &|_| false,
        &Reads::default(),
    )
}

fn names(gathered: Gathered) -> Vec<String> {
    gathered
        .sources
        .into_iter()
        .map(|source| source.name)
        .collect()
}

fn rectangle([left, top, right, bottom]: [u32; 4]) -> Collider {
    Collider::Box {
        min: Point::new(left.into(), top.into()),
        max: Point::new(right.into(), bottom.into()),
    }
}
