//! The count to suggest after a shortfall.

/// A count that `passes`, such that a tenth more does not. `failed` is known not to pass, and `guess` is near the edge.
pub fn passing_count(guess: u64, failed: u64, mut passes: impl FnMut(u64) -> bool) -> u64 {
    // A count of zero always passes.
    let (mut passed, mut failed) = (0, failed);
    let mut next = (guess as f64 * 0.96) as u64;
    let mut stride = 1.095;
    while failed - passed > (passed / 10).max(1) {
        let trial = next.clamp(passed + 1, failed - 1);
        let has_passed = passes(trial);
        *(if has_passed { &mut passed } else { &mut failed }) = trial;
        // Near a good guess, one stride settles it. Strides lengthen after that, and stop at half way.
        let middle = (passed.max(1) as f64 * failed as f64).sqrt();
        next = if has_passed {
            (trial as f64 * stride).min(middle.max(trial as f64 * 1.095))
        } else {
            (trial as f64 / stride + 1.0).max(middle.min(trial as f64 / 1.095 + 1.0))
        } as u64;
        stride *= stride;
    }
    passed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suggestion_passes_within_a_tenth_of_the_edge_in_few_trials() {
        for (guess, edge, most_trials) in [
            (1000, 1000, 2),
            (10, 90_000, 16),
            (90_000, 10, 18),
            (5, 0, 5),
            (0, 3, 5),
        ] {
            let mut trials = 0;
            let found = passing_count(guess, 10_000_000, |count| {
                trials += 1;
                count <= edge
            });
            assert!(
                found <= edge && edge <= found + found / 10 && trials <= most_trials,
                "{guess}: {found} in {trials}"
            );
        }
    }
}
