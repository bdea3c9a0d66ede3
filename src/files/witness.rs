//! What the disk has answered, so that a session can tell when what it made of that is outdated.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use super::assets::AssetKind;
use super::paths;

/// Two saves this close together may get the same time, on a file system that counts fractions...
const FINE_TICK: Duration = Duration::from_millis(30);
/// ...and on one that counts whole seconds, or pairs of them.
const COARSE_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Kind(PathBuf),
    Content(PathBuf),
    Listing(PathBuf),
    NamesLike(PathBuf, String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Absent,
    File,
    Folder,
    Stamp {
        length: u64,
        modified: Option<SystemTime>,
        inode: u64,
    },
    Names(Vec<OsString>),
    /// The file is so new that another save might leave its stamp as it is: git's "racy" case.
    Unsettled,
}

impl Question {
    /// The folder in which a change can alter the answer.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Kind(path) | Self::Content(path) => paths::folder(path),
            Self::Listing(folder) | Self::NamesLike(folder, _) => folder,
        }
    }
}

impl Answer {
    pub fn of_kind(kind: Option<AssetKind>) -> Self {
        match kind {
            None => Self::Absent,
            Some(AssetKind::Folder) => Self::Folder,
            Some(_) => Self::File,
        }
    }

    pub fn of_content(path: &Path) -> Self {
        let Ok(file) = fs::metadata(path) else {
            return Self::Absent;
        };
        let modified = file.modified().ok();
        if modified.is_some_and(is_recent) {
            return Self::Unsettled;
        }
        Self::Stamp {
            length: file.len(),
            modified,
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&file),
            #[cfg(not(unix))]
            inode: 0,
        }
    }

    /// Hidden files are never sprites, and editors' own come and go.
    pub fn of_names(names: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut names: Vec<OsString> = names.into_iter().map(Into::into).collect();
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        Self::Names(names)
    }
}

fn is_recent(time: SystemTime) -> bool {
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH);
    let is_coarse = since_epoch.is_ok_and(|time| time.subsec_nanos() == 0);
    let age = time.elapsed().unwrap_or_else(|ahead| ahead.duration());
    age < if is_coarse { COARSE_TICK } else { FINE_TICK }
}

#[derive(Default)]
pub struct Witness(Mutex<BTreeMap<Question, Answer>>);

impl Witness {
    /// The first answer counts, since something may have been made from it.
    pub fn note(&self, question: Question, answer: impl FnOnce() -> Answer) {
        self.answers().entry(question).or_insert_with(answer);
    }

    pub fn testimony(&self) -> BTreeMap<Question, Answer> {
        self.answers().clone()
    }

    fn answers(&self) -> MutexGuard<'_, BTreeMap<Question, Answer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
