//! How a level is named: `world.ldtk#LEVEL`.

use std::path::{Path, PathBuf};

use crate::files::{Reads, paths};

const EXTENSION: &str = "ldtk";
/// A project says what it is within this many bytes.
const HEADER_BYTES: u64 = 1024;

/// Any other path is a `file` with no `level`.
#[derive(Clone, Copy)]
pub struct Address<'p> {
    pub file: &'p Path,
    /// A name, `WORLD/NAME`, an iid or a pattern.
    pub level: Option<&'p str>,
}

impl<'p> Address<'p> {
    pub fn of(path: &'p Path) -> Self {
        let split = path.to_str().and_then(|text| text.rsplit_once('#'));
        let split = split.map(|(file, level)| (Path::new(file), level));
        // LDtk can save a project as `.json` too.
        match split.filter(|(file, _)| [EXTENSION, "json"].contains(&&*paths::extension(file))) {
            Some((file, level)) => Self {
                file,
                level: Some(level),
            },
            None => Self {
                file: path,
                level: None,
            },
        }
    }

    pub fn has_extension_of_ldtk(self) -> bool {
        paths::extension(self.file) == EXTENSION
    }

    /// The same level of another file.
    pub fn in_file(self, file: &Path) -> PathBuf {
        let mut path = file.as_os_str().to_owned();
        if let Some(level) = self.level {
            path.push(format!("#{level}"));
        }
        path.into()
    }
}

/// Whether the path names an LDtk project, even a damaged one, or a level of one.
pub fn is_project(path: &Path, reads: &Reads) -> bool {
    let address = Address::of(path);
    if address.has_extension_of_ldtk() || paths::extension(path) == "ldtkl" {
        return true;
    }
    let start = reads.peek(address.file, HEADER_BYTES);
    paths::extension(address.file) == "json"
        && String::from_utf8_lossy(&start).contains("\"jsonVersion\"")
}
