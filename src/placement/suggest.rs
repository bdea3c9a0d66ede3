//! The count to suggest after a shortfall, by a galloping search from a good guess.

/// The first trial is this fraction of the guess, so that it is likely to pass.
const FIRST_TRIAL: f64 = 0.96;
/// A little under a tenth: if the first trial passes and this much more fails, the search is over.
const FIRST_STRIDE: f64 = 1.095;

/// A count that `passes`, such that a tenth more does not. `failed` is known not to pass, and
/// `guess` is near the edge.
pub fn passing_count(guess: u64, mut failed: u64, mut passes: impl FnMut(u64) -> bool) -> u64 {
    // A count of zero always passes.
    let mut passed = 0;
    let mut next = guess as f64 * FIRST_TRIAL;
    let mut stride = FIRST_STRIDE;
    while failed - passed > (passed / 10).max(1) {
        let trial = (next as u64).clamp(passed + 1, failed - 1);
        let has_passed = passes(trial);
        if has_passed {
            passed = trial;
        } else {
            failed = trial;
        }
        // Strides lengthen, but stop at the geometric middle of what is left.
        let middle = (passed.max(1) as f64 * failed as f64).sqrt();
        let trial = trial as f64;
        next = if has_passed {
            (trial * stride).min(middle.max(trial * FIRST_STRIDE))
        } else {
            (trial / stride + 1.0).max(middle.min(trial / FIRST_STRIDE + 1.0))
        };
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
