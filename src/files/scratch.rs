//! The temporary files of a run, and clearing away those of a run that was killed.
//!
//! In each folder that it writes to, a run holds a lock on `.beans-RUN.tmp`, and names its other
//! files `.beans-RUN-N.tmp`. The system releases a lock when its process ends, however that
//! happens, so whoever can take the lock knows that the files are abandoned.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::paths;

const PREFIX: &str = ".beans-";
const SUFFIX: &str = ".tmp";
/// Release 1.0 takes no lock. Its files count as abandoned at an age that no run lasts.
const ABANDONED_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// Temporary files and new folders, which are removed when this is dropped.
#[derive(Default)]
pub struct Scratch {
    files: Vec<PathBuf>,
    /// By folder.
    locks: BTreeMap<PathBuf, Lock>,
    /// Parents first.
    new_folders: Vec<PathBuf>,
}

impl Scratch {
    /// An unused, hidden name beside `target`, whose folder is made if need be.
    pub fn path_beside(&mut self, target: &Path) -> io::Result<PathBuf> {
        let folder = paths::folder(target);
        if !self.locks.contains_key(folder) {
            self.make_folder(folder)?;
            clear_abandoned(folder);
            self.locks.insert(folder.into(), Lock::new(folder)?);
        }
        let run = &self.locks[folder].run;
        let number = self.files.len();
        let path = folder.join(format!("{PREFIX}{run}-{number}{SUFFIX}"));
        self.files.push(path.clone());
        Ok(path)
    }

    /// The folders whose entries have changed.
    pub fn changed_folders(&self) -> impl Iterator<Item = &Path> {
        let written_to = self.locks.keys().map(PathBuf::as_path);
        written_to.chain(self.new_folders.iter().map(|new| paths::folder(new)))
    }

    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> = folder
            .ancestors()
            .take_while(|folder| !folder.exists())
            .collect();
        for folder in missing.into_iter().rev() {
            match fs::create_dir(folder) {
                Ok(()) => self.new_folders.push(folder.into()),
                Err(_) if folder.is_dir() => {} // another run was quicker
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Failures are expected: a file may now be in place, and its folder in use.
        for file in &self.files {
            fs::remove_file(file).ok();
        }
        self.locks.clear();
        for folder in self.new_folders.iter().rev() {
            fs::remove_dir(folder).ok();
        }
    }
}

/// The sign, in one folder, that a run is alive.
struct Lock {
    /// Random, since runs in different containers can have the same process id.
    run: String,
    path: PathBuf,
    _held: File,
}

impl Lock {
    fn new(folder: &Path) -> io::Result<Self> {
        loop {
            let run = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
            let path = lock_path(folder, &run);
            let file = File::create_new(&path)?;
            // Until it is locked, another run may take the file for abandoned and remove it.
            // Where the file system has no locks, nothing is ever taken for abandoned.
            let is_contested = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            if !is_contested && path.exists() {
                return Ok(Self {
                    run,
                    path,
                    _held: file,
                });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

fn lock_path(folder: &Path, run: &str) -> PathBuf {
    folder.join(format!("{PREFIX}{run}{SUFFIX}"))
}

/// Removes the temporary files of runs that have ended. What cannot be removed does no harm.
fn clear_abandoned(folder: &Path) {
    let mut by_run = BTreeMap::<String, Vec<PathBuf>>::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Some(run) = entry.file_name().to_str().and_then(run_of) {
            by_run.entry(run.into()).or_default().push(entry.path());
        }
    }
    for (run, mut files) in by_run {
        // In this order the lock's own file is the last to go.
        files.sort();
        let lock = File::options().write(true).open(lock_path(folder, &run));
        let is_abandoned = match &lock {
            Ok(lock) => lock.try_lock().is_ok(),
            Err(error) => {
                error.kind() == io::ErrorKind::NotFound && files.iter().all(|file| is_old(file))
            }
        };
        if is_abandoned {
            for file in files {
                fs::remove_file(file).ok();
            }
        }
    }
}

/// The run that a file of this name belongs to, if it is one of ours.
fn run_of(name: &str) -> Option<&str> {
    let middle = name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?;
    let (run, number) = middle.split_once('-').unwrap_or((middle, "0"));
    let is_ours = u64::from_str_radix(run, 16).is_ok() && number.parse::<u64>().is_ok();
    is_ours.then_some(run)
}

fn is_old(file: &Path) -> bool {
    let modified = fs::metadata(file).and_then(|file| file.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AGE))
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn files_of_ended_runs_are_cleared_and_all_others_stay() {
        let dir = tempfile::tempdir().unwrap();
        let target = dir.path().join("out.json");
        let mut live_run = Scratch::default();
        let live = live_run.path_beside(&target).unwrap();
        let plant = |path: PathBuf, age: Duration| {
            let file = File::create(&path).unwrap();
            file.set_modified(SystemTime::now() - age).unwrap();
            path
        };
        let long = 2 * ABANDONED_AGE;
        let cleared = [
            plant(dir.path().join(".beans-00ff.tmp"), Duration::ZERO),
            plant(dir.path().join(".beans-00ff-3.tmp"), Duration::ZERO),
            plant(dir.path().join(".beans-4711-0.tmp"), long),
        ];
        let kept = [
            plant(live, long),
            plant(dir.path().join(".beans-4712-0.tmp"), Duration::ZERO),
            plant(dir.path().join(".beans-notes.tmp"), long),
        ];
        Scratch::default().path_beside(&target).unwrap();
        assert!(cleared.iter().all(|file| !file.exists()));
        assert!(kept.iter().all(|file| file.exists()));
    }
}
