//! Where outputs go: staged and renamed into place together, or only compared with what is there.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::compare;
use super::staging::Staging;
use crate::error::{Error, Result};

/// Collects the files of one run. Dropping it without [`Sink::commit`] leaves the disk as it was.
pub struct Sink {
    mode: Mode,
    protects_edits: bool,
}

enum Mode {
    Staging(Staging),
    Comparing { stale: Vec<PathBuf> },
}

impl Default for Sink {
    fn default() -> Self {
        Self::staging(false)
    }
}

impl Sink {
    /// A sink that writes. With `force`, it may replace what was edited by hand.
    pub fn staging(force: bool) -> Self {
        Self {
            mode: Mode::Staging(Staging::new()),
            protects_edits: !force,
        }
    }

    /// A sink that writes nothing, and notes the files that differ from what it is given.
    pub fn comparing() -> Self {
        Self {
            mode: Mode::Comparing { stale: Vec::new() },
            protects_edits: false,
        }
    }

    /// Whether an export must refuse to replace a file that was edited by hand.
    pub fn protects_edits(&self) -> bool {
        self.protects_edits
    }

    /// The file that will become `path`, if this sink writes one.
    pub fn staged(&self, path: &Path) -> Option<&Path> {
        match &self.mode {
            Mode::Staging(staging) => staging.temporary_for(path),
            Mode::Comparing { .. } => None,
        }
    }

    /// Adds the file that `write` produces.
    pub fn file(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        match &mut self.mode {
            Mode::Staging(staging) => staging
                .add(path, write)
                .map_err(|error| Error::write(path, error)),
            Mode::Comparing { stale } => {
                let same = compare::matches(path, write).map_err(|source| Error::Read {
                    path: path.into(),
                    source,
                })?;
                if !same && !stale.iter().any(|other| other == path) {
                    stale.push(path.into());
                }
                Ok(())
            }
        }
    }

    /// Deletes a file that is no longer needed, along with the other changes or not at all.
    ///
    /// A file that this sink also writes stays, and so does a folder. A link is deleted itself.
    /// A comparing sink ignores this: a leftover file makes no output stale.
    pub fn remove(&mut self, path: &Path) {
        if let Mode::Staging(staging) = &mut self.mode {
            staging.remove(path);
        }
    }

    /// Makes every change, or none. A comparing sink gives the files that are missing or stale.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        match self.mode {
            Mode::Staging(staging) => staging.commit().map(|()| Vec::new()),
            Mode::Comparing { stale } => Ok(stale),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn add(sink: &mut Sink, path: &Path, text: &str) -> Result<()> {
        sink.file(path, |out| out.write_all(text.as_bytes()))
    }

    fn write(path: &Path, text: &str) {
        let mut sink = Sink::default();
        add(&mut sink, path, text).unwrap();
        sink.commit().unwrap();
    }

    fn names(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    #[test]
    fn a_failed_write_leaves_old_files_and_no_new_folders() {
        let dir = tempfile::tempdir().unwrap();
        let old = dir.path().join("old.csv");
        write(&old, "old");
        let mut sink = Sink::default();
        add(&mut sink, &old, "new").unwrap();
        let failed = sink.file(&dir.path().join("new/deep/a.csv"), |_| {
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(matches!(failed, Err(Error::Write { .. })));
        drop(sink);
        assert_eq!(names(dir.path()), ["old.csv"]);
        assert_eq!(fs::read_to_string(old).unwrap(), "old");
    }

    #[test]
    fn a_removal_waits_for_the_commit_and_spares_what_is_written() {
        let dir = tempfile::tempdir().unwrap();
        let [unused, rewritten, missing] =
            ["unused.png", "rewritten.png", "new/missing.png"].map(|name| dir.path().join(name));
        write(&unused, "old");
        write(&rewritten, "old");
        let mut comparing = Sink::comparing();
        comparing.remove(&unused);
        assert!(comparing.commit().unwrap().is_empty());

        let mut sink = Sink::default();
        add(&mut sink, &rewritten, "new").unwrap();
        for path in [&unused, &unused, &rewritten, &missing] {
            sink.remove(path);
        }
        assert!(unused.exists());
        sink.commit().unwrap();
        assert_eq!(names(dir.path()), ["rewritten.png"]);
        assert_eq!(fs::read_to_string(rewritten).unwrap(), "new");
    }

    #[test]
    fn thousands_of_files_are_staged_at_once() {
        let dir = tempfile::tempdir().unwrap();
        let mut sink = Sink::default();
        for index in 0..3000 {
            add(&mut sink, &dir.path().join(format!("all/{index}.csv")), "x").unwrap();
        }
        sink.commit().unwrap();
        assert_eq!(names(&dir.path().join("all")).len(), 3000);
    }

    #[cfg(unix)]
    #[test]
    fn a_new_file_has_the_usual_mode_and_an_old_one_keeps_its_own() {
        use std::os::unix::fs::PermissionsExt;
        let dir = tempfile::tempdir().unwrap();
        let [ours, plain] = ["ours.csv", "plain.csv"].map(|name| dir.path().join(name));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        fs::write(&plain, "").unwrap();
        write(&ours, "a");
        assert_eq!(mode(&ours), mode(&plain));
        fs::set_permissions(&ours, fs::Permissions::from_mode(0o660)).unwrap();
        write(&ours, "b");
        assert_eq!(mode(&ours), 0o660);
    }

    #[cfg(unix)]
    #[test]
    fn links_are_written_through_unless_they_loop() {
        let dir = tempfile::tempdir().unwrap();
        let [link, endless] = ["link.csv", "endless.csv"].map(|name| dir.path().join(name));
        std::os::unix::fs::symlink("elsewhere/target.csv", &link).unwrap();
        for text in ["while it dangles", "once it exists"] {
            write(&link, text);
            assert!(link.is_symlink());
            assert_eq!(
                fs::read_to_string(dir.path().join("elsewhere/target.csv")).unwrap(),
                text
            );
        }
        std::os::unix::fs::symlink("endless.csv", &endless).unwrap();
        assert!(add(&mut Sink::default(), &endless, "").is_err());
    }

    #[test]
    fn comparing_writes_nothing_and_lists_what_is_missing_or_changed() {
        let dir = tempfile::tempdir().unwrap();
        let [same, changed, missing] =
            ["same.csv", "changed.csv", "new/a.csv"].map(|name| dir.path().join(name));
        write(&same, "a");
        write(&changed, "b");
        let mut sink = Sink::comparing();
        for path in [&same, &changed, &missing] {
            add(&mut sink, path, "a").unwrap();
        }
        assert_eq!(sink.commit().unwrap(), [changed, missing]);
        assert_eq!(names(dir.path()), ["changed.csv", "same.csv"]);
    }
}
