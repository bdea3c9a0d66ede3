//! A checksum on the last line of a drawing, which tells whether it was changed since.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use flate2::{Crc, CrcWriter};

const SEAL_START: &str = "<!-- beans checksum ";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How the lines of a drawing by release 1.0 start. It has no seal, and editors add other lines.
const UNSEALED_LINES: [&str; 9] = [
    r#"<?xml version="1.0" encoding="UTF-8"?>"#,
    r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="#,
    "<defs>",
    r#"<image id="art-"#,
    "</defs>",
    r#"<image id="background" "#,
    r#"<rect id="background" "#,
    r##"<use xlink:href="#art-"##,
    "</svg>",
];

/// Writes what `write` does, and then the seal.
pub fn write_sealed(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // The checksum is fast only on long runs of bytes.
    let mut summing = BufWriter::new(CrcWriter::new(&mut *out));
    write(&mut summing)?;
    let summed = summing
        .into_inner()
        .map_err(io::IntoInnerError::into_error)?;
    let seal = seal(summed.crc());
    writeln!(out, "{seal}")
}

/// Whether `path` is a drawing that is not as we wrote it. Line ends do not count.
pub fn holds_edits(path: &Path) -> bool {
    // If it cannot be read, writing it will say why.
    path.is_file()
        && File::open(path).is_ok_and(|file| is_edited(BufReader::new(file)).unwrap_or(false))
}

fn is_edited(mut file: impl BufRead) -> io::Result<bool> {
    if file.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        file.consume(BYTE_ORDER_MARK.len());
    }
    let mut checksum = Crc::new();
    let mut is_drawing = false;
    let mut is_sealed = false;
    let mut is_unsealed_form = true;
    for line in file.split(b'\n') {
        let line = line?;
        let line = line.strip_suffix(b"\r").unwrap_or(&line);
        is_drawing = is_drawing || String::from_utf8_lossy(line).contains("<svg");
        is_sealed = line.starts_with(SEAL_START.as_bytes()) && line == seal(&checksum).as_bytes();
        is_unsealed_form &= UNSEALED_LINES
            .iter()
            .any(|start| line.starts_with(start.as_bytes()));
        checksum.update(line);
        checksum.update(b"\n");
    }
    Ok(is_drawing && !is_sealed && !is_unsealed_form)
}

fn seal(checksum: &Crc) -> String {
    format!("{SEAL_START}{:08x} -->", checksum.sum())
}
