//! The art of a layout, prepared for each way in which it is drawn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::art::{Art, Variant};
use super::shelf::Shelf;
use super::stamp::{Sampling, Stamp};
use crate::assets::Artwork;
use crate::error::Result;
use crate::files::Reads;

/// The longest side of vector art that may be stamped, in pixels of the picture.
const LARGEST_STAMPED_VECTOR: f64 = 200.0;

pub type Needs = BTreeMap<Variant, BTreeSet<Sampling>>;
pub type Stamps = BTreeMap<Variant, BTreeMap<Sampling, Arc<Stamp>>>;

/// Vector art is drawn anew for each sprite, which is sharpest and takes no memory. In a crowd,
/// small art is drawn once and then stamped, which is faster.
pub fn prepare(art: &Art, mut needs: Needs, is_crowd: bool, reads: &Reads) -> Result<Stamps> {
    let shelf: Arc<Shelf> = reads.once(format_args!("stamps"), |_| Ok(Arc::default()))?;
    let stays_vector = |variant| {
        let side = art.vector_side(variant);
        side.is_some_and(|side| !is_crowd || side > LARGEST_STAMPED_VECTOR)
    };
    let key_of = |variant, sampling: Sampling| {
        let description = art.description(variant);
        format!("{description} {sampling:?} {}", stays_vector(variant))
    };

    let mut stamps = Stamps::new();
    for (&variant, samplings) in &mut needs {
        let own = stamps.entry(variant).or_default();
        for &sampling in &*samplings {
            let shelved = shelf.get(&key_of(variant, sampling));
            own.extend(shelved.map(|stamp| (sampling, stamp)));
        }
        samplings.retain(|sampling| !own.contains_key(sampling));
    }
    needs.retain(|_, samplings| !samplings.is_empty());

    let made = art.convert(needs.keys().copied(), reads, |variant, artwork| {
        let density = art.density(variant);
        make(artwork, &needs[&variant], density, stays_vector(variant))
    })?;
    for (variant, own) in made {
        let density = art.density(variant);
        let pixels = art.sprite(variant).rect().area() * density * density;
        for (sampling, stamp) in own {
            let stamp = Arc::new(stamp);
            shelf.put(key_of(variant, sampling), Arc::clone(&stamp), pixels);
            stamps.entry(variant).or_default().insert(sampling, stamp);
        }
    }
    Ok(stamps)
}

fn make(
    artwork: Artwork,
    samplings: &BTreeSet<Sampling>,
    density: f64,
    stays_vector: bool,
) -> Result<Vec<(Sampling, Stamp)>> {
    let samplings = samplings.iter().copied();
    let pixels = match artwork {
        // A blur reads far past a band, so it is drawn once and whole.
        Artwork::Vector(motif) if stays_vector && !motif.has_filters() => {
            let stamp = |sampling| (sampling, Stamp::Vector(motif.clone(), density));
            return Ok(samplings.map(stamp).collect());
        }
        Artwork::Vector(motif) => motif.pixels(density)?,
        Artwork::Pixels(pixels) => pixels,
    };
    samplings
        .map(|sampling| Ok((sampling, Stamp::new(&pixels, sampling)?)))
        .collect()
}
