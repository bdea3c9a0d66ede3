//! Patterns of names, in which `*` is any run of characters and `?` is any one.

use unicode_normalization::UnicodeNormalization;

pub(super) const WILDCARDS: [char; 2] = ['*', '?'];

/// Whether the whole of `name` fits `pattern`. Letter case counts, and Unicode form does not.
pub fn matches(pattern: &str, name: &str) -> bool {
    let pattern: Vec<char> = pattern.nfc().collect();
    let name: Vec<char> = name.nfc().collect();
    let mut in_pattern = 0;
    let mut in_name = 0;
    // Where to go on after a mismatch: at the latest star, which then takes one more character.
    let mut backtrack = None;
    while in_name < name.len() {
        match (pattern.get(in_pattern), backtrack) {
            (Some('*'), _) => {
                backtrack = Some((in_pattern, in_name + 1));
                in_pattern += 1;
            }
            (Some(&wanted), _) if wanted == '?' || wanted == name[in_name] => {
                in_pattern += 1;
                in_name += 1;
            }
            (_, Some(star)) => (in_pattern, in_name) = star,
            (_, None) => return false,
        }
    }
    pattern[in_pattern..].iter().all(|&rest| rest == '*')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_match_any_run_and_question_marks_one_character() {
        for (pattern, name) in [
            ("*", ""),
            ("tree*", "tree"),
            ("*a*b", "xaabab"),
            ("caf?.png", "cafe\u{301}.png"),
        ] {
            assert!(matches(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [
            ("?", ""),
            ("tree", "trees"),
            ("*a*b", "xaaba"),
            ("*.png", "a.png.import"),
        ] {
            assert!(!matches(pattern, name), "{pattern} {name}");
        }
    }
}
