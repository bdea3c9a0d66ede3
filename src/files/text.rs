//! Text files as people save them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Location, Result};

const TRUNCATED: &str = "the file ends too soon; it may be truncated";

/// A decoded text file, which can point at its own mistakes.
#[derive(Clone, Debug)]
pub struct Text {
    /// Its file.
    pub path: PathBuf,
    /// The text, without a byte-order mark.
    pub content: String,
}

impl Text {
    /// Reads UTF-8, UTF-16 or Windows-1252. Malformed bytes become U+FFFD.
    pub fn decode(path: &Path, bytes: Vec<u8>) -> Self {
        Self {
            path: path.into(),
            content: decoded(encoding_of(&bytes), bytes).0,
        }
    }

    /// As [`Text::decode`], but malformed bytes are an error.
    pub fn decode_strictly(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let encoding = encoding_of(&bytes);
        let (content, is_malformed) = decoded(encoding, bytes);
        let text = Self {
            path: path.into(),
            content,
        };
        // A zero marks a file that is no text at all. Its parser can say better what it should be.
        if is_malformed && !text.content.contains('\0') {
            let offset = text.content.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let reason = format!(
                "this character is not {}, unlike others in the file; \
                 type it again, and save the file as UTF-8",
                encoding.name()
            );
            return Err(text.mistake(offset, reason));
        }
        Ok(text)
    }

    /// Its bytes in the encoding that `model` has, with the same mark. What Windows-1252 cannot
    /// hold makes the file UTF-8.
    pub fn encode_like(&self, model: &[u8]) -> Vec<u8> {
        let mark = Encoding::for_bom(model).map_or(0, |(_, length)| length);
        let units = self.content.encode_utf16();
        let body: Vec<u8> = match encoding_of(model) {
            encoding if encoding == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            encoding => match encoding.encode(&self.content) {
                (bytes, _, false) => bytes.into(),
                (_, _, true) => self.content.clone().into(),
            },
        };
        [&model[..mark], &body].concat()
    }

    /// An error at the byte `offset`.
    pub fn mistake(&self, offset: usize, reason: impl ToString) -> Error {
        let place = Box::new(Location::new(self.path.clone(), &self.content, offset));
        Error::Mistake {
            place,
            reason: reason.to_string(),
        }
    }

    /// The error for a text that ends too soon.
    pub fn truncated(&self) -> Error {
        self.mistake(self.content.trim_end().len(), TRUNCATED)
    }

    /// The error that `serde_json` met in this text.
    pub fn json_mistake(&self, error: &serde_json::Error) -> Error {
        let offset = self.line_start(error.line()) + error.column().saturating_sub(1);
        if error.is_eof() {
            return self.mistake(offset, TRUNCATED);
        }
        let message = error.to_string();
        let reason = message
            .rsplit_once(" at line ")
            .map_or(message.as_str(), |(reason, _)| reason);
        self.mistake(offset, reason)
    }

    /// The byte offset of a line, counted from 1.
    pub(super) fn line_start(&self, line: usize) -> usize {
        let lines = self.content.split_inclusive('\n');
        lines.take(line.saturating_sub(1)).map(str::len).sum()
    }
}

/// Without a byte-order mark, UTF-16 shows by its zero bytes, and Windows-1252 by having no
/// accent that reads as UTF-8.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => marked,
        (None, [1..=255, 0, 1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, 0, 1..=255, ..]) => UTF_16BE,
        _ if bytes.is_ascii() => UTF_8,
        _ if bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) => WINDOWS_1252,
        _ => UTF_8,
    }
}

/// The text, and whether any of it was malformed.
fn decoded(encoding: &'static Encoding, mut bytes: Vec<u8>) -> (String, bool) {
    match encoding.decode_with_bom_removal(&bytes) {
        (Cow::Owned(text), is_malformed) => (text, is_malformed),
        // The bytes are the text already, and a layout is too large to copy for nothing.
        (Cow::Borrowed(text), _) => {
            let mark = bytes.len() - text.len();
            bytes.drain(..mark);
            (String::from_utf8(bytes).unwrap_or_default(), false)
        }
    }
}

/// A name in the one Unicode form (NFC) that names are compared, sorted and seeded in.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let wide = |text: &str, order: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(order).collect::<Vec<_>>()
        };
        let saved = [
            "café".into(),
            "\u{feff}café".into(),
            b"caf\xe9".to_vec(),
            wide("\u{feff}café", u16::to_le_bytes),
            wide("\u{feff}café", u16::to_be_bytes),
            wide("café", u16::to_le_bytes),
        ];
        for bytes in saved {
            let text = Text::decode_strictly(Path::new("a"), bytes.clone()).unwrap();
            assert_eq!(text.content, "café");
            assert_eq!(text.encode_like(&bytes), bytes);
        }
    }

    #[test]
    fn a_stray_byte_in_unicode_is_refused_at_its_place() {
        let saved: [&[u8]; 3] = [
            b"for\xc3\xaat\nRen\xe9",
            b"\xef\xbb\xbfforest\nRen\xe9",
            b"\xff\xfea\0\n\0R\0e\0n\0\0\xd8",
        ];
        for bytes in saved {
            let error = Text::decode_strictly(Path::new("a"), bytes.into()).unwrap_err();
            assert!(error.to_string().contains("a:2:4"), "{error}");
        }
    }
}
