//! What was made from files, for runs that share their art.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// A value, and the files that were read for it.
pub type Made<T> = (T, BTreeSet<PathBuf>);

#[derive(Default)]
pub struct Memo(Mutex<BTreeMap<String, Arc<dyn Any + Send + Sync>>>);

impl Memo {
    pub fn get<T: Clone + 'static>(&self, key: &str) -> Option<Made<T>> {
        let entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = Arc::clone(entries.get(key)?);
        drop(entries);
        entry.downcast_ref().cloned()
    }

    pub fn count(&self) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    pub fn insert<T: Send + Sync + 'static>(&self, key: String, made: Made<T>) {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.insert(key, Arc::new(made));
    }
}
