//! From a sheet's text to what it says.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::entry::Sheet;
use super::{gdx, json, xml};
use crate::error::{Error, Result};
use crate::files::{Text, paths};

pub const SHEET_BYTES: u64 = 16 << 20;
/// The `format` of a layout, which has frames too.
const LAYOUT_FORMAT: &str = "beans-layout";

pub fn has_extension(path: &Path) -> bool {
    matches!(paths::extension(path).as_str(), "json" | "xml")
}

/// Whether a file is named as an atlas or a property list. Unity has Spine's end in `.atlas.txt`.
pub fn names_atlas(path: &Path) -> bool {
    names_gdx(path) || paths::extension(path) == "plist"
}

fn names_gdx(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.ends_with(".atlas") || name.ends_with(".atlas.txt")
}

/// Whether the start of a file is that of a property list of something else, such as particles.
pub fn is_other_plist(start: &[u8]) -> bool {
    let start = Text::decode(Path::new(""), start.into()).content;
    start.contains("<plist") && !start.contains(">frames<")
}

/// Whether the start of a file is that of a sheet, and not of a layout, a map or some settings.
pub fn is_announced(start: &[u8]) -> bool {
    let start = Text::decode(Path::new(""), start.into()).content;
    let quotes = |word: &str| start.contains(&format!("\"{word}\""));
    match start.trim_start().chars().next() {
        Some('<') => start.contains("<TextureAtlas"),
        Some('{') => quotes("frames") && quotes("frame") && !quotes(LAYOUT_FORMAT),
        _ => false,
    }
}

pub fn parse(text: &Text) -> Result<Sheet> {
    let sheet = match text.content.trim_start().chars().next() {
        _ if text.content.starts_with("bplist") => {
            let reason = "this property list is binary; convert it with `plutil -convert xml1`";
            return Err(Error::content(&text.path, reason));
        }
        Some(first) if first != '{' && names_gdx(&text.path) => gdx::parse(text)?,
        Some('<') if names_atlas(&text.path) && !text.content.contains("</plist>") => {
            return Err(text.truncated());
        }
        Some('<') => xml::parse(text)?,
        Some(_) => json::parse(text)?,
        None => return Err(Error::content(&text.path, "this file is empty")),
    };
    if sheet.pages.iter().all(|page| page.entries.is_empty()) {
        let hint = if text.content.contains(LAYOUT_FORMAT) {
            "; give a layout to `beans render` or --keep"
        } else {
            ""
        };
        let reason = format!("this is not a sprite sheet: it lists no frames{hint}");
        return Err(Error::content(&text.path, reason));
    }
    Ok(sheet)
}

/// Whether a page's picture is written into the sheet, in place of a path.
pub fn is_embedded(picture: &str) -> bool {
    picture.starts_with("data:")
}

/// The image file that a sheet of one page holds as a `data:` address. None for any other file.
pub fn embedded_picture(path: &Path, file: &[u8]) -> Result<Option<Vec<u8>>> {
    if file.len() as u64 > SHEET_BYTES || !(has_extension(path) || is_announced(file)) {
        return Ok(None);
    }
    let Ok(sheet) = parse(&Text::decode(path, file.into())) else {
        return Ok(None);
    };
    let address = match &sheet.pages[..] {
        [page] => page
            .picture
            .as_deref()
            .filter(|picture| is_embedded(picture)),
        _ => None,
    };
    let Some(address) = address else {
        return Ok(None);
    };
    let picture = decode_address(address)
        .ok_or_else(|| Error::content(path, "its embedded picture is not valid base64"))?;
    Ok(Some(picture))
}

fn decode_address(address: &str) -> Option<Vec<u8>> {
    let (_, digits) = address.split_once(";base64,")?;
    let digits = digits.replace(|c: char| c == '=' || c.is_whitespace(), "");
    STANDARD_NO_PAD.decode(digits).ok()
}
