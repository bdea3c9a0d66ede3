//! The backslash escapes that JSON and Godot's strings have in common.

const HEX_DIGITS: usize = 4;

/// `text` with its escapes undone. Unlike a JSON parser, this takes any text.
pub fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        rest = &rest[before.len()..];
        let units = take_utf16(&mut rest);
        if !units.is_empty() {
            plain += &String::from_utf16_lossy(&units);
            continue;
        }
        let mut characters = after.chars();
        match characters.next() {
            Some('n') => plain.push('\n'),
            Some('r') => plain.push('\r'),
            Some('t') => plain.push('\t'),
            Some(other) => plain.push(other),
            None => {}
        }
        rest = characters.as_str();
    }
    plain + rest
}

/// Splits a run of `\uXXXX` off the front of `text`. One character may take two.
fn take_utf16(text: &mut &str) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some(after) = text.strip_prefix("\\u")
        && let Some((digits, rest)) = after.split_at_checked(HEX_DIGITS)
        && let Ok(unit) = u16::from_str_radix(digits, 16)
    {
        units.push(unit);
        *text = rest;
    }
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone_and_broken_ones_do_no_harm() {
        assert_eq!(
            unescaped(r#"a\/\u0434\ud83c\udf33\"\\n\n\uдуб\"#),
            "a/д🌳\"\\n\nuдуб"
        );
    }
}
