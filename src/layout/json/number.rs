//! Short decimals, written and read exactly and fast. Any other number takes the standard library's slower way.

/// Below 2^53, so that the digits as an integer, and the power of ten that divides them, are both exact.
const EXACT_DIGITS: usize = 15;
const POWERS: [f64; EXACT_DIGITS] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14,
];

/// Appends the shortest decimal that reads back as `value`, with no exponent and no `.0`.
pub fn push_number(out: &mut Vec<u8>, value: f64) {
    let millionths = (value.abs() * 1e6 + 0.5) as i64;
    if value.abs() >= 1e8 || millionths as f64 / 1e6 != value.abs() {
        return out.extend_from_slice(value.to_string().as_bytes());
    }
    if value < 0.0 {
        out.push(b'-');
    }
    let whole = eight_digits((millionths / 1_000_000) as u64);
    let zeros = (whole.trailing_zeros() / 8).min(7);
    push_bytes(out, (whole | ASCII) >> (8 * zeros), 8 - zeros);
    let fraction = eight_digits((millionths % 1_000_000) as u64) >> 8;
    if fraction != 0 {
        // Six digits leave one leading zero, which becomes the point.
        push_bytes(
            out,
            (fraction | ASCII) - u64::from(b'0' - b'.'),
            8 - fraction.leading_zeros() / 8,
        );
    }
}

const ASCII: u64 = u64::from_le_bytes([b'0'; 8]);

/// The digits of a number under 10^8, one to a byte, the first in the lowest. All are divided out side by side.
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (twos - tens * 10) << 8
}

/// Copying a fixed eight bytes and giving some back is faster than copying a varying number.
fn push_bytes(out: &mut Vec<u8>, bytes: u64, count: u32) {
    let end = out.len() + count as usize;
    out.extend_from_slice(&bytes.to_le_bytes());
    out.truncate(end);
}

/// The number that `text` starts with, and its length in bytes.
#[inline]
pub fn leading_number(text: &str) -> Option<(f64, usize)> {
    let bytes = text.as_bytes();
    let mut digits = 0u64;
    let mut end_of_digits = |mut at: usize| {
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            digits = digits
                .wrapping_mul(10)
                .wrapping_add(u64::from(digit - b'0'));
            at += 1;
        }
        at
    };
    let start = usize::from(bytes.first() == Some(&b'-'));
    let point = end_of_digits(start);
    let end = if bytes.get(point) == Some(&b'.') {
        end_of_digits(point + 1)
    } else {
        point
    };
    if point == start || end == point + 1 {
        return None;
    }
    if end - start <= EXACT_DIGITS && !matches!(bytes.get(end), Some(b'e' | b'E')) {
        let size = digits as i64 as f64 / POWERS[(end - point).saturating_sub(1)];
        return Some((if start == 0 { size } else { 0.0 - size }, end));
    }
    let end = end
        + bytes[end..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit() || b"eE+-".contains(byte))
            .count();
    Some((text[..end].parse().ok()?, end))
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
        fn numbers_match_the_standard_library(digits: i32, places in 0..9usize, any in -1e12..1e12) {
            for digits in [digits, digits % 1000] {
                assert_round_trip(f64::from(digits) / POWERS[places]);
            }
            assert_round_trip(any);
        }
    }

    #[test]
    fn edge_cases_read_back_exactly() {
        [
            0.0,
            -0.0,
            1e-6,
            1e-7,
            0.1 + 0.2,
            99_999_999.999_999,
            1e8,
            1e300,
        ]
        .into_iter()
        .for_each(assert_round_trip);
        assert_eq!(leading_number("-1.5E+2]"), Some((-150.0, 7)));
        assert_eq!(
            ["", "-", "1.", ".5", "1e", "NaN"].map(leading_number),
            [None; 6]
        );
    }
}
