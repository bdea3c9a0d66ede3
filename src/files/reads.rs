//! Reading inputs, and remembering them so that no output overwrites one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::assets::{AssetKind, Assets, Disk};
use super::memo::Memo;
use super::paths;
use super::text::{Text, composed};
use super::witness::{Answer, Question, Witness};
use crate::error::{Error, Result};

/// A session starts afresh once it has made this many things, most of which no run still needs.
const MOST_REMEMBERED: usize = 300_000;

/// A run's way to its [`Assets`], and the files that it has read from them.
pub struct Reads {
    assets: Arc<dyn Assets>,
    recorded: Mutex<BTreeSet<PathBuf>>,
    /// Kept, since a large folder is asked about once for each of its files.
    listings: Mutex<BTreeMap<PathBuf, Option<Listing>>>,
    /// Shared with its copies, if it remembers what is made from files.
    memo: Option<Arc<Memo>>,
    /// Likewise, if the files may change meanwhile.
    witness: Option<Arc<Witness>>,
}

/// The names in a folder, under their [`folded`] form.
type Listing = BTreeMap<String, Vec<String>>;

impl Default for Reads {
    /// Reads from the disk.
    fn default() -> Self {
        Self::over(Arc::new(Disk))
    }
}

/// The copy has read what this has, and looks at folders afresh.
impl Clone for Reads {
    fn clone(&self) -> Self {
        Self {
            recorded: Mutex::new(self.recorded().clone()),
            memo: self.memo.clone(),
            witness: self.witness.clone(),
            ..Self::over(self.assets.clone())
        }
    }
}

impl fmt::Debug for Reads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reads").field(&*self.recorded()).finish()
    }
}

/// Contents.
impl Reads {
    pub fn over(assets: Arc<dyn Assets>) -> Self {
        Self {
            assets,
            recorded: Mutex::default(),
            listings: Mutex::default(),
            memo: None,
            witness: None,
        }
    }

    pub fn assets(&self) -> &Arc<dyn Assets> {
        &self.assets
    }

    /// The whole of a file of at most `limit` bytes.
    pub fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        let found = self.reachable(path)?;
        let size = match self.kind(&found) {
            Some(AssetKind::File { size }) => size,
            _ => 0,
        };
        check_size(path, size, limit)?;
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(size as usize)
            .map_err(|error| unreadable(path, error.into()))?;
        // A pipe has no size to ask for, so one byte too many is what gives it away.
        self.open_existing(&found)?
            .take(limit.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(path, error))?;
        check_size(path, bytes.len() as u64, limit)?;
        Ok(bytes)
    }

    /// A text file of at most `limit` bytes, in any of the encodings that editors save.
    pub fn text(&self, path: &Path, limit: u64) -> Result<Text> {
        Text::decode_strictly(path, self.bytes(path, limit)?)
    }

    fn open_existing(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        if self.is_folder(path) {
            let reason = "this is a folder, where a file is needed";
            return Err(Error::content(path, reason));
        }
        self.record(path);
        self.depend_on(path);
        self.assets
            .open(&self.asset_path(path))
            .map_err(|error| unreadable(path, error))
    }

    /// Up to `length` bytes from the start of a file, to tell what it is.
    ///
    /// This is not recorded, or an earlier output among the inputs could not be replaced. A pipe,
    /// whose start would be used up, and a file that cannot be read both give nothing.
    pub fn peek(&self, path: &Path, length: u64) -> Vec<u8> {
        let mut start = Vec::new();
        self.depend_on(path);
        if self.is_file(path)
            && let Ok(file) = self.assets.open(&self.asset_path(path))
        {
            file.take(length).read_to_end(&mut start).ok();
        }
        start
    }

    /// The names in a folder, in no particular order.
    pub fn list(&self, folder: &Path) -> Result<Vec<OsString>> {
        self.note(|| Question::Listing(folder.into()));
        self.list_unnoted(folder)
    }

    fn list_unnoted(&self, folder: &Path) -> Result<Vec<OsString>> {
        self.assets
            .list(&self.asset_path(folder))
            .map_err(|error| unreadable(folder, error))
    }
}

/// Making things once.
impl Reads {
    /// From now on, it and its copies take files to stay as they are.
    pub fn remembering(mut self) -> Self {
        self.memo.get_or_insert_default();
        self
    }

    /// What `make` gives. `key` must tell it from anything else that is made.
    pub fn once<T: Clone + Send + Sync + 'static>(
        &self,
        key: fmt::Arguments,
        make: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let Some(memo) = &self.memo else {
            return make(self);
        };
        let key = key.to_string();
        let (value, files) = match memo.get(&key) {
            Some(made) => made,
            None => {
                let own = Self {
                    witness: self.witness.clone(),
                    ..Self::over(self.assets.clone())
                };
                let made = (make(&own)?, own.recorded().clone());
                memo.insert(key, made.clone());
                made
            }
        };
        self.recorded().extend(files);
        Ok(value)
    }
}

/// Noticing changes.
impl Reads {
    /// Reads from the disk, makes things once, and can tell when those are outdated.
    pub fn witnessed() -> Self {
        Self {
            witness: Some(Arc::default()),
            ..Self::default().remembering()
        }
    }

    /// Makes it outdated when this file changes, even if it is read in another way.
    pub fn depend_on(&self, path: &Path) {
        self.note(|| Question::Content(path.into()));
    }

    /// Whether the disk would now answer it or one of its copies differently.
    pub fn is_outdated(&self) -> bool {
        let disk = Self::default();
        let mut testimony = self.witness.iter().flat_map(|witness| witness.testimony());
        let is_full = |memo: &Arc<Memo>| memo.count() > MOST_REMEMBERED;
        self.memo.as_ref().is_some_and(is_full)
            || testimony.any(|(question, answer)| {
                answer == Answer::Unsettled || answer != disk.answer(&question)
            })
    }

    /// The folders in which a change can make it outdated.
    pub fn witnessed_folders(&self) -> BTreeSet<PathBuf> {
        let testimony = self.witness.iter().flat_map(|witness| witness.testimony());
        let folders = testimony.map(|(question, _)| paths::or_current(question.folder()).into());
        folders.collect()
    }

    /// Comes before the reading, so that a change in between is not missed.
    fn note(&self, question: impl FnOnce() -> Question) {
        if let Some(witness) = &self.witness {
            let question = question();
            witness.note(question.clone(), || self.answer(&question));
        }
    }

    fn answer(&self, question: &Question) -> Answer {
        match question {
            Question::Kind(path) => Answer::of_kind(self.assets.kind(path)),
            Question::Content(path) => Answer::of_content(path),
            Question::Listing(folder) => {
                Answer::of_names(self.list_unnoted(folder).unwrap_or_default())
            }
            Question::NamesLike(folder, name) => {
                Answer::of_names(self.listed_like(folder, name).unwrap_or_default())
            }
        }
    }
}

/// The record.
impl Reads {
    /// Protects a file that the run depends on without reading it.
    pub fn record(&self, path: &Path) {
        let real = self.real(path);
        self.recorded().insert(real);
    }

    /// Whether this file was read, under any name.
    pub fn contains(&self, path: &Path) -> bool {
        let real = self.real(path);
        self.recorded().contains(&real)
    }

    fn recorded(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.recorded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Names.
impl Reads {
    pub fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Some(AssetKind::File { .. }))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(AssetKind::Folder)
    }

    pub fn is_link(&self, path: &Path) -> bool {
        self.assets.is_disk() && path.is_symlink()
    }

    /// The one name of a file, by which two paths to it are told to be the same.
    pub fn real(&self, path: &Path) -> PathBuf {
        if self.assets.is_disk() {
            paths::real(path)
        } else {
            paths::plain(path)
        }
    }

    /// How a file in `folder` refers to `target`. See [`paths::relative`].
    pub fn relative(&self, folder: &Path, target: &Path) -> String {
        if self.assets.is_disk() {
            paths::relative(folder, target)
        } else {
            paths::plainly_relative(folder, target)
        }
    }

    /// Where `written`, found in a file in `folder`, points. See [`paths::resolve`].
    pub fn resolve(&self, folder: &Path, written: &str) -> PathBuf {
        paths::resolve_among(folder, written, |path| self.exists(path))
    }

    /// The names in `folder` that are `name` but for case and Unicode form, sorted.
    pub fn names_like(&self, folder: &Path, name: &str) -> Vec<String> {
        self.note(|| Question::NamesLike(folder.into(), name.into()));
        match self.listed_like(folder, name) {
            Some(names) => names,
            // A folder may hide its names, and still give its files.
            None if self.exists(&folder.join(name)) => vec![name.into()],
            None => Vec::new(),
        }
    }

    fn listed_like(&self, folder: &Path, name: &str) -> Option<Vec<String>> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings
            .entry(folder.into())
            .or_insert_with(|| self.listing(folder));
        let names = listing.as_ref()?.get(&folded(name));
        Some(names.cloned().unwrap_or_default())
    }

    fn listing(&self, folder: &Path) -> Option<Listing> {
        let mut names = self.list_unnoted(folder).ok()?;
        names.sort();
        let mut listing = Listing::new();
        for name in names.iter().filter_map(|name| name.to_str()) {
            listing.entry(folded(name)).or_default().push(name.into());
        }
        Some(listing)
    }

    fn kind(&self, path: &Path) -> Option<AssetKind> {
        self.note(|| Question::Kind(path.into()));
        self.assets.kind(&self.asset_path(path))
    }

    /// `path` in the form that the assets are promised.
    fn asset_path<'p>(&self, path: &'p Path) -> Cow<'p, Path> {
        if self.assets.is_disk() {
            path.into()
        } else {
            paths::plain(path).into()
        }
    }
}

/// The whole of a file on the disk, of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    Reads::default().bytes(path, limit)
}

fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}

fn check_size(path: &Path, size: u64, limit: u64) -> Result<()> {
    if size > limit {
        let what = format!("the size of {}", path.display());
        return Err(Error::limit(what, format!("{} MiB", limit >> 20)));
    }
    Ok(())
}

fn unreadable(path: &Path, source: io::Error) -> Error {
    Error::Read {
        path: path.into(),
        source,
    }
}
