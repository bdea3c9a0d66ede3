//! The names and ids that LDtk takes.

/// The constants of the 128-bit FNV-1a hash.
const FNV_BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
const FNV_PRIME: u128 = (1 << 88) + 0x13b;

/// `name` as LDtk would spell it in a project of this `identifierStyle`.
pub fn identifier(name: &str, style: &str) -> String {
    let words = name.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let mut name = words.join("_");
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name = format!("sprite_{name}").trim_end_matches('_').into();
    }
    match style {
        "Capitalize" => name[..1].make_ascii_uppercase(),
        "Uppercase" => name.make_ascii_uppercase(),
        "Lowercase" => name.make_ascii_lowercase(),
        _ => {}
    }
    name
}

/// A UUID that depends only on `key`.
pub fn iid(key: &str) -> String {
    // The second round spreads the last bytes over all the digits.
    let bytes = key.bytes().chain(key.bytes());
    let hash = bytes.fold(FNV_BASIS, |hash, byte| {
        (hash ^ u128::from(byte)).wrapping_mul(FNV_PRIME)
    });
    let digits = format!("{hash:032x}");
    let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|part| &digits[part]);
    format!("{a}-{b}-4{c}-8{d}-{e}")
}
