//! Short decimals, written and read exactly and fast. Any other number takes the standard library's
//! slower way.
//!
//! Reading is the fast path of Clinger, "How to read floating point numbers accurately" (1990): one
//! division of two exact numbers rounds correctly. Writing is SWAR, "SIMD within a register": eight
//! digits lie in the bytes of one integer, the first in the lowest.

/// So many digits make an integer below 2^53, which is exact, as is the power of ten to divide by.
const EXACT_DIGITS: usize = 15;
const POWERS: [f64; EXACT_DIGITS] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14,
];

/// A short decimal is a whole number of millionths, with at most eight digits before the point.
const MILLION: i64 = 1_000_000;
const NINE_DIGITS: f64 = 1e8;
/// Turns eight digits into their characters.
const ASCII: u64 = u64::from_le_bytes([b'0'; 8]);

/// Appends the shortest decimal that reads back as `value`, with no exponent and no `.0`.
#[inline]
pub fn push_number(out: &mut Vec<u8>, value: f64) {
    let hundredths = (value * 100.0 + 0.5) as i64;
    if (0..NINE_DIGITS as i64).contains(&hundredths) && hundredths as f64 / 100.0 == value {
        push_hundredths(out, hundredths as u64);
    } else {
        push_any(out, value);
    }
}

/// Nearly every number of a layout. Its last two digits of eight follow the point.
#[inline(always)]
fn push_hundredths(out: &mut Vec<u8>, hundredths: u64) {
    const WHOLE_DIGITS: u32 = 6;
    let digits = eight_digits(hundredths);
    let leading_zeros = (digits.trailing_zeros() / u8::BITS).min(WHOLE_DIGITS - 1);
    push_bytes(
        out,
        (digits | ASCII) >> (u8::BITS * leading_zeros),
        WHOLE_DIGITS - leading_zeros,
    );

    let fraction = digits >> (u8::BITS * WHOLE_DIGITS);
    let length = 2 * u32::from(fraction != 0) + u32::from(fraction >> u8::BITS != 0);
    push_bytes(
        out,
        (fraction | ASCII) << u8::BITS | u64::from(b'.'),
        length,
    );
}

fn push_any(out: &mut Vec<u8>, value: f64) {
    let size = value.abs();
    let millionths = (size * MILLION as f64 + 0.5) as i64;
    if size >= NINE_DIGITS || millionths as f64 / MILLION as f64 != size {
        out.extend_from_slice(value.to_string().as_bytes());
        return;
    }
    if value < 0.0 {
        out.push(b'-');
    }
    let whole = eight_digits((millionths / MILLION) as u64);
    // Zero keeps its last digit.
    let leading_zeros = (whole.trailing_zeros() / u8::BITS).min(7);
    let characters = (whole | ASCII) >> (u8::BITS * leading_zeros);
    push_bytes(out, characters, 8 - leading_zeros);

    // Six digits have two zeros before them. One goes, and the other becomes the point.
    let fraction = eight_digits((millionths % MILLION) as u64) >> u8::BITS;
    if fraction != 0 {
        let trailing_zeros = fraction.leading_zeros() / u8::BITS;
        let characters = (fraction | ASCII) - u64::from(b'0' - b'.');
        push_bytes(out, characters, 8 - trailing_zeros);
    }
}

/// The digits of a number, one to a byte. It is split into two lanes of four digits, four of two,
/// and eight of one; a multiplication and a shift divide all lanes at once.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    /// 2^20 / 100 and 2^10 / 10, rounded up: exact for four digits and for two.
    const HUNDREDTH: u64 = 10_486;
    const TENTH: u64 = 103;
    /// The bits of each lane that hold its quotient.
    const HUNDREDS: u64 = 0x0000_007f_0000_007f;
    const TENS: u64 = 0x000f_000f_000f_000f;
    debug_assert!((number as f64) < NINE_DIGITS);

    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * HUNDREDTH) >> 20) & HUNDREDS;
    let twos = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((twos * TENTH) >> 10) & TENS;
    tens | (twos - tens * 10) << 8
}

/// Appends the lowest `count` bytes. Copying all eight and giving some back is the faster way.
#[inline(always)]
fn push_bytes(out: &mut Vec<u8>, bytes: u64, count: u32) {
    let end = out.len() + count as usize;
    out.extend_from_slice(&bytes.to_le_bytes());
    out.truncate(end);
}

/// The number that `text` starts with, and its length in bytes.
#[inline]
pub fn leading_number(text: &str) -> Option<(f64, usize)> {
    let bytes = text.as_bytes();
    let is_negative = bytes.first() == Some(&b'-');
    let start = usize::from(is_negative);
    let mut digits = 0;
    let point = scan_digits(bytes, start, &mut digits);
    let mut end = point;
    if bytes.get(point) == Some(&b'.') {
        end = scan_digits(bytes, point + 1, &mut digits);
    }
    let lacks_whole_part = point == start;
    let ends_in_point = end == point + 1;
    if lacks_whole_part || ends_in_point {
        return None;
    }
    if end - start <= EXACT_DIGITS && !matches!(bytes.get(end), Some(b'e' | b'E')) {
        let places = (end - point).saturating_sub(1);
        // A signed integer converts in one instruction.
        let size = digits as i64 as f64 / POWERS[places];
        // Subtracting, unlike negating, reads `-0` as a plain zero.
        return Some((if is_negative { 0.0 - size } else { size }, end));
    }
    while let Some(b'0'..=b'9' | b'e' | b'E' | b'+' | b'-') = bytes.get(end) {
        end += 1;
    }
    Some((text[..end].parse().ok()?, end))
}

/// Appends the digits from `at` on to `number`, which wraps if they are many, and gives their end.
#[inline(always)]
fn scan_digits(bytes: &[u8], mut at: usize, number: &mut u64) -> usize {
    while let Some(character @ b'0'..=b'9') = bytes.get(at) {
        let digit = u64::from(character - b'0');
        *number = number.wrapping_mul(10).wrapping_add(digit);
        at += 1;
    }
    at
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn assert_round_trip(value: f64) {
        let mut written = Vec::new();
        push_number(&mut written, value);
        let written = String::from_utf8(written).unwrap();
        assert_eq!(written, (value + 0.0).to_string());
        assert_eq!(
            leading_number(&format!("{written}, 7")),
            Some((value, written.len()))
        );
    }

    proptest! {
        #[test]
        fn numbers_match_the_standard_library(
            digits: i32, places in 0..9usize, any in -1e12..1e12
        ) {
            for digits in [digits, digits % 1000] {
                assert_round_trip(f64::from(digits) / POWERS[places]);
            }
            assert_round_trip(any);
        }
    }

    #[test]
    fn edge_cases_read_back_exactly() {
        for value in [
            0.0,
            -0.0,
            1e-6,
            1e-7,
            0.1 + 0.2,
            99_999_999.999_999,
            1e8,
            1e300,
        ] {
            assert_round_trip(value);
        }
        assert_eq!(leading_number("-1.5E+2]"), Some((-150.0, 7)));
        assert_eq!(
            ["", "-", "1.", ".5", "1e", "NaN"].map(leading_number),
            [None; 6]
        );
    }
}
