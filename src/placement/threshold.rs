//! The success threshold, which is applied once, after generation.

/// `floor(count * min_ratio)` with the ratio taken as the decimal that was written; at least 1 unless either is 0.
pub fn required(count: u64, min_ratio: f64) -> u64 {
    if count == 0 || min_ratio == 0.0 {
        return 0;
    }
    // In binary, 0.29 is a little less than it says, and a hundred times that would round down to 28.
    let decimal = min_ratio.to_string();
    let Some(digits) = decimal.strip_prefix("0.") else {
        return count;
    };
    // Long multiplication from the last digit, keeping only what is carried.
    let mut carried = 0;
    for digit in digits.bytes().rev() {
        carried = (carried + u64::from(digit - b'0') * count) / 10;
    }
    carried.max(1)
}

/// The greatest count whose threshold is met by this many sprites.
pub fn count_met_by(placed: u64, min_ratio: f64) -> u64 {
    let counts = (placed as f64 / min_ratio) as u64..;
    let met = counts.take_while(|&count| required(count, min_ratio) <= placed);
    met.last().unwrap_or(placed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_is_exact_and_at_least_one() {
        let cases = [
            (112, 0.9, 100),
            (113, 0.9, 101),
            (100, 0.29, 29),
            (7, 1.0, 7),
            (1, 0.9, 1),
            (0, 0.9, 0),
            (9, 0.0, 0),
        ];
        for (count, ratio, expected) in cases {
            assert_eq!(required(count, ratio), expected, "{count} x {ratio}");
        }
    }
}
