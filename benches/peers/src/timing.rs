//! Timing a search for pairs in process, the same way for beans and for its peers.

use std::hint::black_box;
use std::time::{Duration, Instant};

const LEAST_REPEATS: usize = 3;
const LEAST_TIME: Duration = Duration::from_millis(200);

/// Prints the median time of `count_pairs`, after one call that warms caches and thread pools.
pub fn report(count_pairs: impl Fn() -> usize) {
    let pairs = count_pairs();
    let (begun, mut times) = (Instant::now(), Vec::new());
    while times.len() < LEAST_REPEATS || begun.elapsed() < LEAST_TIME {
        let start = Instant::now();
        black_box(count_pairs());
        times.push(start.elapsed());
    }
    times.sort();
    println!(
        r#"{{"seconds": {}, "pairs": {pairs}}}"#,
        times[times.len() / 2].as_secs_f64()
    );
}
