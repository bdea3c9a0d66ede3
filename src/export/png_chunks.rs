//! What the chunks of a PNG file tell of it.

use super::deflate::HEADER;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const CHECKSUM_BYTES: usize = 4;

/// Whether this is a PNG that no program could show turned. An EXIF chunk may stand anywhere.
pub fn is_png_without_exif(file: &[u8]) -> bool {
    file.starts_with(SIGNATURE) && chunks(file).all(|(name, _)| name != b"eXIf")
}

/// Whether we encoded these pixels. Our first chunk of them holds only the zlib header, which no
/// editor repeats when it saves, although some keep the text that names us.
pub fn is_our_encoding(file: &[u8]) -> bool {
    let mut all = chunks(file);
    all.any(|chunk| chunk == (b"tEXt", b"Software\0beans"))
        && all.find(|(name, _)| *name == b"IDAT") == Some((b"IDAT", &HEADER))
}

/// The name and the data of each chunk, as far as the file is whole.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rest = file.strip_prefix(SIGNATURE).unwrap_or_default();
    std::iter::from_fn(move || {
        let (length, after) = rest.split_first_chunk()?;
        let (name, after) = after.split_first_chunk()?;
        let (data, after) = after.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        rest = after.get(CHECKSUM_BYTES..)?;
        Some((name, data))
    })
}
