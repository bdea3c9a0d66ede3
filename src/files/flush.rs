//! Waiting until what was written is on the disk.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::thread::{self, JoinHandle};

/// A long file is flushed in the background whenever this many more bytes have been written.
const BYTES_PER_FLUSH: usize = 4 << 20;

/// Waits until a file's bytes are on the disk, if its file system can say so.
pub fn flush_file(path: &Path) -> io::Result<()> {
    // Only Windows needs the right to write for this.
    let file = File::options().read(true).write(cfg!(windows)).open(path)?;
    unless_unsupported(file.sync_all())
}

/// Waits until a folder's names are on the disk. Windows and some network drives cannot.
pub fn flush_folder(folder: &Path) {
    if let Ok(folder) = File::open(folder) {
        folder.sync_all().ok();
    }
}

fn unless_unsupported(flushed: io::Result<()>) -> io::Result<()> {
    flushed.or_else(|error| match error.kind() {
        ErrorKind::Unsupported | ErrorKind::InvalidInput => Ok(()),
        _ => Err(error),
    })
}

/// A file that goes to the disk while more of it is being made, so that its last flush is short.
pub struct WriteBehind {
    file: File,
    unflushed: usize,
    flusher: Option<JoinHandle<io::Result<()>>>,
}

impl WriteBehind {
    pub fn new(file: File) -> Self {
        Self {
            file,
            unflushed: 0,
            flusher: None,
        }
    }

    /// The system tells of a failed flush only once, so its result must not be dropped.
    fn join_flusher(&mut self) -> io::Result<()> {
        match self.flusher.take().map(JoinHandle::join) {
            Some(Ok(flushed)) => unless_unsupported(flushed),
            _ => Ok(()),
        }
    }
}

impl Write for WriteBehind {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_idle = self.flusher.as_ref().is_none_or(JoinHandle::is_finished);
        if is_idle && self.unflushed >= BYTES_PER_FLUSH {
            self.join_flusher()?;
            self.unflushed = 0;
            let file = self.file.try_clone()?;
            // Without a thread, the last flush only takes longer.
            self.flusher = thread::Builder::new().spawn(move || file.sync_data()).ok();
        }
        let written = self.file.write(bytes)?;
        self.unflushed += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.join_flusher()
    }
}
