//! Files written beside their targets under hidden names, so that a rename puts each in place whole.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::paths;
use crate::error::{Error, Result};

/// What each live [`Staging`] has put on the disk. It is global so that an interrupt can clear it away.
static LITTER: Mutex<BTreeMap<u64, Litter>> = Mutex::new(BTreeMap::new());

fn litter() -> MutexGuard<'static, BTreeMap<u64, Litter>> {
    LITTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every staged file, and the folders made for them. Call it only on the way out, as after Ctrl-C.
///
/// Renames that are under way finish first. From then on, any thread that tries to write an output waits for the exit.
pub fn discard_staged() {
    let mut litter = litter();
    litter.clear();
    std::mem::forget(litter);
}

/// Temporary files and new folders, which are removed when this is dropped.
#[derive(Default)]
struct Litter {
    files: Vec<PathBuf>,
    /// Parents first.
    folders: Vec<PathBuf>,
}

impl Litter {
    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> = folder
            .ancestors()
            .take_while(|folder| !folder.exists())
            .collect();
        for folder in missing.into_iter().rev() {
            match fs::create_dir(folder) {
                Ok(()) => self.folders.push(folder.into()),
                Err(_) if folder.is_dir() => {} // another run was quicker
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Lets `make` create a file under an unused, hidden name beside `target`.
    fn make_beside<T>(
        &mut self,
        target: &Path,
        make: impl Fn(&Path) -> io::Result<T>,
    ) -> io::Result<(T, PathBuf)> {
        let mut attempt = self.files.len();
        loop {
            let path =
                target.with_file_name(format!(".beans-{}-{attempt}.tmp", std::process::id()));
            match make(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                made => {
                    return made
                        .inspect(|_| self.files.push(path.clone()))
                        .map(|made| (made, path));
                }
            }
        }
    }
}

impl Drop for Litter {
    fn drop(&mut self) {
        // Failures are expected: a file may have been renamed into place, and its folder is then in use.
        self.files
            .iter()
            .for_each(|file| drop(fs::remove_file(file)));
        self.folders
            .iter()
            .rev()
            .for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// The staged files of one run. None is held open, so there can be any number.
pub struct Staging {
    id: u64,
    files: Vec<Staged>,
}

struct Staged {
    /// The output as it was named.
    path: PathBuf,
    /// The same with links followed.
    target: PathBuf,
    temporary: PathBuf,
}

impl Staging {
    pub fn new() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            files: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let permissions = replaceable(path)?;
        let target = followed(path);
        let (file, temporary) = {
            let mut litter = litter();
            let own = litter.entry(self.id).or_default();
            own.make_folder(paths::folder(&target))?;
            own.make_beside(&target, |path| File::create_new(path))?
        };
        if let Some(permissions) = permissions {
            // Some file systems have no modes to keep.
            file.set_permissions(permissions).ok();
        }
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.flush()?;
        self.files.push(Staged {
            path: path.into(),
            target,
            temporary,
        });
        Ok(())
    }

    /// Renames every file into place. If one rename fails, those before it are undone.
    pub fn commit(self) -> Result<()> {
        let mut litter = litter();
        let mut own = litter.remove(&self.id).unwrap_or_default();
        let mut done = Vec::new();
        for Staged {
            path,
            target,
            temporary,
        } in &self.files
        {
            let backup = own.make_beside(target, |backup| fs::hard_link(target, backup));
            if let Err(source) = fs::rename(temporary, target) {
                done.into_iter()
                    .rev()
                    .for_each(|(target, backup)| restore(target, backup));
                return Err(Error::Write {
                    path: path.clone(),
                    source,
                });
            }
            done.push((target.as_path(), backup.map(|((), backup)| backup)));
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let mut litter = litter();
        litter.remove(&self.id);
    }
}

/// Puts back what `target` was. Where the file system has no hard links to back it up with, the new file stays.
fn restore(target: &Path, backup: io::Result<PathBuf>) {
    match backup {
        Ok(backup) => drop(fs::rename(backup, target)),
        Err(error) if error.kind() == ErrorKind::NotFound => drop(fs::remove_file(target)),
        Err(_) => {}
    }
}

/// The permissions of the file at `path`, if there is one; an error if what is there may not be written over.
fn replaceable(path: &Path) -> io::Result<Option<Permissions>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(found) if found.is_dir() => {
            Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"))
        }
        Ok(found) if !found.is_file() => {
            Err(io::Error::other("it is a device or a pipe, not a file"))
        }
        // A rename would go through even if the file is read-only.
        Ok(found) => File::options()
            .write(true)
            .open(path)
            .map(|_| Some(found.permissions())),
    }
}

/// Where `path` leads, even through links to a file that does not exist yet.
fn followed(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| {
        Some(paths::real(
            &paths::folder(path).join(fs::read_link(path).ok()?),
        ))
    };
    std::iter::successors(Some(paths::real(path)), next)
        .take(MOST_LINKS)
        .last()
        .unwrap_or_default()
}
