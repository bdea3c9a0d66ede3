//! Text files as people save them.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Location};

/// A decoded text file, which can point at its own mistakes.
#[derive(Clone, Debug)]
pub struct Text {
    pub path: PathBuf,
    /// The text, without a byte-order mark.
    pub content: String,
}

impl Text {
    /// Reads UTF-8 and UTF-16, with or without a byte-order mark, and anything else as Windows-1252.
    pub fn decode(path: &Path, mut bytes: Vec<u8>) -> Self {
        let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or(match bytes[..] {
            [1..=255, 0, 1..=255, 0, ..] => (UTF_16LE, 0),
            [0, 1..=255, 0, 1..=255, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        bytes.drain(..mark);
        let convert = |encoding: &'static Encoding, bytes: &[u8]| {
            encoding.decode_without_bom_handling(bytes).0.into()
        };
        let content = if encoding == UTF_8 {
            String::from_utf8(bytes).unwrap_or_else(|error| convert(WINDOWS_1252, error.as_bytes()))
        } else {
            convert(encoding, &bytes)
        };
        Self {
            path: path.into(),
            content,
        }
    }

    /// An error at the byte `offset`.
    pub fn mistake(&self, offset: usize, reason: impl ToString) -> Error {
        let place = Box::new(Location::new(self.path.clone(), &self.content, offset));
        Error::Mistake {
            place,
            reason: reason.to_string(),
        }
    }

    /// The error that `serde_json` met in this text.
    pub fn json_mistake(&self, error: &serde_json::Error) -> Error {
        let lines = self
            .content
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let reason = message
            .rsplit_once(" at line ")
            .map_or(message.as_str(), |(reason, _)| reason);
        self.mistake(
            offset,
            if error.is_eof() {
                "the file ends too soon; it may be truncated"
            } else {
                reason
            },
        )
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
            assert_eq!(Text::decode(Path::new("a"), bytes).content, "café");
        }
    }
}
