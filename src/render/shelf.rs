//! Stamps that outlast one picture, for runs that share their art.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::stamp::Stamp;

/// It is emptied once its stamps were made from this many pixels.
const MOST_PIXELS: f64 = 3e7;

#[derive(Default)]
pub struct Shelf(Mutex<Stock>);

#[derive(Default)]
struct Stock {
    stamps: BTreeMap<String, Arc<Stamp>>,
    pixels: f64,
}

impl Shelf {
    pub fn get(&self, key: &str) -> Option<Arc<Stamp>> {
        let stock = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        stock.stamps.get(key).cloned()
    }

    pub fn put(&self, key: String, stamp: Arc<Stamp>, pixels: f64) {
        let mut stock = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if stock.pixels > MOST_PIXELS {
            *stock = Stock::default();
        }
        stock.pixels += pixels;
        stock.stamps.insert(key, stamp);
    }
}
