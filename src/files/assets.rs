//! Where the bytes of inputs come from: the disk, memory, or a game's own archive.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::paths;
use crate::error::{Error, Result};

/// A tree of files that a scene's images, sheets and maps are read from.
///
/// Implement it to place sprites straight from an archive. Paths arrive as plain names such as
/// `art/oak.png`, with no `.` or `..` in the middle, and the empty path is the top folder.
pub trait Assets: Send + Sync {
    /// What is at `path`, if anything.
    fn kind(&self, path: &Path) -> Option<AssetKind>;

    /// The bytes of a file, from its start.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The names of the files and folders directly inside `folder`, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;

    /// Whether these are the files of the disk, which other programs can open too. If so, paths
    /// arrive as they were written, since only the system knows where a link leads.
    fn is_disk(&self) -> bool {
        false
    }
}

/// What a path of some [`Assets`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetKind {
    /// A file.
    File {
        /// Its length in bytes.
        size: u64,
    },
    /// A folder.
    Folder,
    /// A pipe or a device, which can be read only once.
    Stream,
}

/// The computer's own files. Relative paths start from the current folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Assets for Disk {
    fn kind(&self, path: &Path) -> Option<AssetKind> {
        let found = fs::metadata(paths::or_current(path)).ok()?;
        Some(if found.is_file() {
            AssetKind::File { size: found.len() }
        } else if found.is_dir() {
            AssetKind::Folder
        } else {
            AssetKind::Stream
        })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(paths::or_current(folder))?
            .map(|entry| Ok(entry?.file_name()))
            .collect()
    }

    fn is_disk(&self) -> bool {
        true
    }
}

/// Files that are held in memory. A folder exists if a file's path leads through it.
#[derive(Clone, Default)]
pub struct MemoryAssets {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryAssets {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file, such as an encoded image or a sheet's JSON.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(paths::plain(path.as_ref()), bytes.into());
    }

    /// Adds or replaces an image, given as rows of red, green, blue and straight alpha bytes.
    ///
    /// It is an error if the image is empty, or if `pixels` is not `width * height * 4` bytes long.
    pub fn insert_rgba(
        &mut self,
        path: impl AsRef<Path>,
        width: u32,
        height: u32,
        pixels: impl AsRef<[u8]>,
    ) -> Result<()> {
        let path = path.as_ref();
        let pixels = pixels.as_ref();
        let needed = u128::from(width) * u128::from(height) * 4;
        if pixels.len() as u128 != needed {
            let given = pixels.len();
            let reason = format!("{width} x {height} RGBA pixels are {needed} bytes, not {given}");
            return Err(Error::content(path, reason));
        }
        // As a PNG it is a file like any other, which an export can embed or copy.
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(pixels, width, height, ExtendedColorType::Rgba8)
            .map_err(|error| Error::content(path, error))?;
        self.insert(path, png);
        Ok(())
    }

    /// The paths of the files at any depth in `folder`, from there.
    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.files
            .range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded))
            .map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl Assets for MemoryAssets {
    fn kind(&self, path: &Path) -> Option<AssetKind> {
        if let Some(bytes) = self.files.get(path) {
            let size = bytes.len() as u64;
            return Some(AssetKind::File { size });
        }
        let is_folder = path.as_os_str().is_empty() || self.below(path).next().is_some();
        is_folder.then_some(AssetKind::Folder)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let bytes = self.files.get(path).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(bytes.as_slice()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let names: BTreeSet<_> = self
            .below(folder)
            .filter(|path| path.is_relative())
            .filter_map(|path| path.iter().next())
            .collect();
        Ok(names.into_iter().map(OsString::from).collect())
    }
}

impl fmt::Debug for MemoryAssets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}
