//! Reading a layout, whatever the order of its keys.

use std::path::Path;

use super::cursor::Cursor;
use super::fields::Fields;
use super::read_placements::Placements;
use super::read_setup::read_setup;
use super::{FORMAT, Unknown, VERSION};
use crate::error::{Error, Result};
use crate::files::{Reads, Text, paths};
use crate::layout::Layout;

/// Enough for the most placements that a layout may hold, with long names.
const MAX_BYTES: u64 = 16 << 30;

impl Layout {
    pub(crate) fn read(path: &Path, reads: &Reads) -> Result<Self> {
        Self::parse(&reads.text(path, MAX_BYTES)?)
    }

    /// Image paths are taken relative to the text's own.
    pub(crate) fn parse(text: &Text) -> Result<Self> {
        let mut cursor = Cursor::new(text);
        if !cursor.is_at("{") {
            return Err(not_an_object(&text.path, cursor.is_at_end()));
        }
        let (mut fields, placements) = read_top_level(&mut cursor)?;
        if !cursor.is_at_end() {
            return Err(cursor.mistake("expected the end of the file"));
        }
        check_format(&mut fields, &text.path)?;
        let version = fields.required("version", check_version)?;

        let mut unknown = Unknown::default();
        let (setup, saved_counts) = read_setup(
            &mut fields,
            version,
            paths::folder(&text.path),
            &mut unknown,
        )?;
        let placements = placements?;
        fields.required("placements", |_already_read| Ok(()))?;
        fields.keep_rest("", &mut unknown)?;
        let layout = placements.into_layout(setup, &saved_counts, unknown)?;
        let affordable = layout.setup.check_memory();
        affordable.map_err(|error| Error::content(&text.path, error))?;
        Ok(layout)
    }
}

/// Finds the members of the layout, and reads its placements in the same pass, since they are most
/// of the file. A mistake in them waits until the version is known: in a newer one, it may be none.
fn read_top_level<'a>(cursor: &mut Cursor<'a>) -> Result<(Fields<'a>, Result<Placements<'a>>)> {
    let mut placements = Ok(Placements::default());
    let fields = Fields::read_with(cursor, |key, value| {
        if key == "placements" {
            let start = *value;
            placements = Placements::read(value);
            if placements.is_ok() {
                return Ok(());
            }
            *value = start;
        }
        value.raw().map(drop)
    });
    match (fields, placements) {
        (Ok(fields), placements) => Ok((fields, placements)),
        // Where the text is not even JSON, the earlier mistake is the more telling.
        (Err(_), Err(error)) | (Err(error), Ok(_)) => Err(error),
    }
}

fn not_an_object(path: &Path, is_empty: bool) -> Error {
    let reason = match paths::extension(path).as_str() {
        _ if is_empty => "the file is empty",
        "toml" => "this is a scene, not a layout; `beans place` makes one from it",
        "json" => "this is not a layout, which is a JSON object",
        _ => "this is not a layout; `beans place` writes one to an output that ends in .json",
    };
    Error::content(path, reason)
}

fn check_format(fields: &mut Fields, path: &Path) -> Result<()> {
    let format = fields.optional("format", Cursor::string);
    if matches!(format, Ok(Some(format)) if format == FORMAT) {
        return Ok(());
    }
    let reason = format!("this is not a layout: it lacks \"format\": \"{FORMAT}\"");
    Err(Error::content(path, reason))
}

fn check_version(value: &mut Cursor) -> Result<u64> {
    let start = *value;
    let version = value.whole(1.0..=f64::from(u32::MAX))? as u64;
    if version > VERSION {
        return Err(start.mistake(format!(
            "this layout is version {version}, from a newer beans; \
             this one reads version {VERSION}, so upgrade it"
        )));
    }
    Ok(version)
}
