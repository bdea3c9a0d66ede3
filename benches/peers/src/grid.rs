//! Dart throwing over a `HashMap` of cells three times the circles' size.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};

use crate::Result;

pub fn scatter(count: usize, size: f32, side: f32, output: &str) -> Result<()> {
    let cell_of = |at: f32| (at / (3.0 * size)) as u32;
    let mut random = fastrand::Rng::with_seed(0);
    let mut cells: HashMap<(u32, u32), Vec<[f32; 2]>> =
        HashMap::with_capacity((cell_of(side) as usize + 1).pow(2));
    let mut placed = Vec::with_capacity(count);
    while placed.len() < count {
        let [x, y] = [(); 2].map(|()| size / 2.0 + random.f32() * (side - size));
        // Only the cells within reach, which are at most four of the nine around.
        let within_reach = |at: f32| cell_of(at - size)..=cell_of(at + size);
        let is_blocked = within_reach(y)
            .flat_map(|row| within_reach(x).map(move |column| (column, row)))
            .filter_map(|cell| cells.get(&cell))
            .flatten()
            .any(|other| (other[0] - x).powi(2) + (other[1] - y).powi(2) < size * size);
        if !is_blocked {
            cells
                .entry((cell_of(x), cell_of(y)))
                .or_default()
                .push([x, y]);
            placed.push([x, y]);
        }
    }
    let mut file = BufWriter::new(File::create(output)?);
    serde_json::to_writer(&mut file, &placed)?;
    Ok(file.flush()?)
}
