//! Files written beside their targets under hidden names, then renamed into place whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::flush::{WriteBehind, flush_file, flush_folder};
use super::paths;
use super::scratch::Scratch;
use crate::error::{Error, Result};

/// Large enough that system calls cost nothing beside the writing.
const BUFFER_BYTES: usize = 64 << 10;

/// What each live [`Staging`] has put on the disk. It is global so that an interrupt can clear it.
static SCRATCHES: Mutex<BTreeMap<u64, Scratch>> = Mutex::new(BTreeMap::new());

fn scratches() -> MutexGuard<'static, BTreeMap<u64, Scratch>> {
    SCRATCHES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every staged file, and the folders made for them. Call it only on the way out, as after
/// Ctrl-C.
///
/// Renames that are under way finish first. From then on, any thread that tries to write an output
/// waits for the exit.
pub fn discard_staged() {
    let mut scratches = scratches();
    scratches.clear();
    std::mem::forget(scratches);
}

/// The staged files of one run. None is held open, so there can be any number.
pub struct Staging {
    id: u64,
    files: Vec<Staged>,
    removals: Vec<PathBuf>,
}

struct Staged {
    /// The output as it was named.
    path: PathBuf,
    /// The same with links followed.
    target: PathBuf,
    temporary: PathBuf,
}

/// How to take back one step of a commit.
struct Undo {
    target: PathBuf,
    /// What was there before, if anything.
    backup: Option<PathBuf>,
}

/// Gives a file a second name, where the file system can.
type HardLink = fn(&Path, &Path) -> io::Result<()>;

impl Staging {
    pub fn new() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            files: Vec::new(),
            removals: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let permissions = replaceable(path)?;
        let target = followed(path);
        let (temporary, file) = self.create_beside(&target)?;
        if let Some(permissions) = permissions {
            // Some file systems have no modes to keep.
            file.set_permissions(permissions).ok();
        }
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, WriteBehind::new(file));
        write(&mut out)?;
        out.flush()?;
        self.files.push(Staged {
            path: path.into(),
            target,
            temporary,
        });
        Ok(())
    }

    /// The file that will become `path`, under whatever name that was added.
    pub fn temporary_for(&self, path: &Path) -> Option<&Path> {
        let target = followed(path);
        let staged = self.files.iter().rfind(|file| file.target == target)?;
        Some(&staged.temporary)
    }

    pub fn remove(&mut self, path: &Path) {
        self.removals.push(path.into());
    }

    fn create_beside(&self, target: &Path) -> io::Result<(PathBuf, File)> {
        // Held until the file exists, so that an interrupt cannot miss it.
        let mut scratches = scratches();
        let path = scratches.entry(self.id).or_default().path_beside(target)?;
        let file = File::create_new(&path)?;
        Ok((path, file))
    }

    /// Makes every change, for good. If one fails, those before it are undone.
    pub fn commit(self) -> Result<()> {
        self.commit_with(|file, link| fs::hard_link(file, link))
    }

    fn commit_with(self, hard_link: HardLink) -> Result<()> {
        // Flushes that overlap share the wait for the disk.
        self.files.par_iter().try_for_each(|file| {
            flush_file(&file.temporary).map_err(|error| Error::write(&file.path, error))
        })?;

        // Held to the end, so that an interrupt waits for the renames.
        let mut scratches = scratches();
        let mut scratch = scratches.remove(&self.id).unwrap_or_default();
        let mut done = Vec::new();
        let outcome = self.apply(&mut scratch, hard_link, &mut done);
        if outcome.is_err() {
            for step in done.iter().rev() {
                step.take_back();
            }
        }
        let folders: BTreeSet<&Path> = scratch.changed_folders().collect();
        for folder in folders {
            flush_folder(folder);
        }
        outcome
    }

    /// Removes and renames, noting each step in `done`.
    fn apply(
        &self,
        scratch: &mut Scratch,
        hard_link: HardLink,
        done: &mut Vec<Undo>,
    ) -> Result<()> {
        // Removals go first: where case is ignored, an old name may also be that of a new file.
        let written: BTreeSet<&PathBuf> = self.files.iter().map(|file| &file.path).collect();
        for path in &self.removals {
            if !written.contains(path) && (path.is_file() || path.is_symlink()) {
                let step = set_aside(path, scratch);
                done.push(step.map_err(|error| Error::write(path, error))?);
            }
        }
        for file in &self.files {
            let step = file.put_in_place(scratch, hard_link);
            done.push(step.map_err(|error| Error::write(&file.path, error))?);
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // Held while the files go, so that an interrupt waits for that.
        let mut scratches = scratches();
        scratches.remove(&self.id);
    }
}

impl Staged {
    /// The old file is never moved away, so a run that is killed leaves no output missing.
    fn put_in_place(&self, scratch: &mut Scratch, hard_link: HardLink) -> io::Result<Undo> {
        let mut backup = None;
        if self.target.is_file() {
            let path = scratch.path_beside(&self.target)?;
            hard_link(&self.target, &path).or_else(|_| copy(&self.target, &path))?;
            backup = Some(path);
        }
        fs::rename(&self.temporary, &self.target)?;
        Ok(Undo {
            target: self.target.clone(),
            backup,
        })
    }
}

/// Removes a file in a way that can be undone. A link is removed itself.
fn set_aside(path: &Path, scratch: &mut Scratch) -> io::Result<Undo> {
    let folder = paths::real(paths::folder(path));
    let target = folder.join(path.file_name().unwrap_or_default());
    let backup = scratch.path_beside(&target)?;
    fs::rename(&target, &backup)?;
    Ok(Undo {
        target,
        backup: Some(backup),
    })
}

impl Undo {
    /// A failure here is not reported, since the one that led to it says more.
    fn take_back(&self) {
        match &self.backup {
            Some(backup) => {
                flush_file(backup).ok();
                fs::rename(backup, &self.target).ok()
            }
            None => fs::remove_file(&self.target).ok(),
        };
    }
}

/// Copies a file with its time, which build tools go by.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    let modified = fs::metadata(from)?.modified()?;
    let copied = File::options().write(true).open(to)?;
    copied.set_modified(modified).ok();
    Ok(())
}

/// The permissions of the file at `path`, if there is one. It is an error if what is there may not
/// be written over.
fn replaceable(path: &Path) -> io::Result<Option<Permissions>> {
    let found = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        found => found?,
    };
    if found.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
    }
    if !found.is_file() {
        return Err(io::Error::other("it is a device or a pipe, not a file"));
    }
    // A rename would go through even if the file is read-only.
    File::options().write(true).open(path)?;
    Ok(Some(found.permissions()))
}

/// Where `path` leads, even through links to a file that does not exist yet.
fn followed(path: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut target = paths::real(path);
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&target) else {
            break;
        };
        target = paths::real(&paths::folder(&target).join(link));
    }
    target
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_rename_undoes_the_earlier_steps_with_or_without_hard_links() {
        let with: HardLink = |file, link| fs::hard_link(file, link);
        let without: HardLink = |_, _| Err(ErrorKind::Unsupported.into());
        for hard_link in [with, without] {
            let dir = tempfile::tempdir().unwrap();
            let [old, unused, new, blocked] =
                ["old", "unused", "new", "blocked"].map(|name| dir.path().join(name));
            fs::write(&old, "old").unwrap();
            fs::write(&unused, "unused").unwrap();
            let mut staging = Staging::new();
            staging.remove(&unused);
            for path in [&old, &new, &old, &blocked] {
                staging.add(path, |out| out.write_all(b"new")).unwrap();
            }
            fs::create_dir(&blocked).unwrap();

            let outcome = staging.commit_with(hard_link);
            assert!(matches!(outcome, Err(Error::Write { path, .. }) if path == blocked));
            assert_eq!(fs::read_to_string(old).unwrap(), "old");
            assert_eq!(fs::read_to_string(unused).unwrap(), "unused");
            assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 3);
        }
    }
}
