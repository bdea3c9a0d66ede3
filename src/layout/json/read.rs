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

/// Room for the most placements that a layout may hold, with long names.
const MAX_BYTES: u64 = 16 << 30;

impl Layout {
    pub(crate) fn read(path: &Path, reads: &Reads) -> Result<Self> {
        Self::parse(&reads.text(path, MAX_BYTES)?)
    }

    /// Image paths are taken relative to the text's own.
    pub(crate) fn parse(text: &Text) -> Result<Self> {
        let mut cursor = Cursor::new(text);
        if !{ cursor }.skip("{") {
            let is_empty = cursor.end().is_ok();
            let reason = match paths::extension(&text.path).as_str() {
                _ if is_empty => "the file is empty",
                "toml" => "this is a scene, not a layout; `beans place` makes one from it",
                "json" => "this is not a layout, which is a JSON object",
                _ => {
                    "this is not a layout; `beans place` writes one to an output that ends in .json"
                }
            };
            return Err(Error::content(&text.path, reason));
        }
        // The placements are most of the file, so they are read in the one pass over it. Their mistakes wait until
        // the version is known: in a newer one, they may be none.
        let mut placements = Ok(Placements::default());
        let mut fields = Fields::read_with(&mut cursor, |key, value| {
            let start = *value;
            if key == "placements" {
                placements = Placements::read(value);
                if placements.is_ok() {
                    return Ok(());
                }
                *value = start;
            }
            value.raw().map(drop).map_err(|error| {
                match std::mem::replace(&mut placements, Ok(Placements::default())) {
                    Err(earlier) => earlier,
                    Ok(_) => error,
                }
            })
        })?;
        cursor.end()?;
        check_format(&mut fields, &text.path)?;
        let mut unknown = Unknown::default();
        let (setup, saved_len) = read_setup(&mut fields, paths::folder(&text.path), &mut unknown)?;
        let placements = placements?;
        fields.required("placements", |_| Ok(()))?;
        fields.keep_rest("", &mut unknown)?;
        placements.into_layout(setup, saved_len, unknown)
    }
}

fn check_format(fields: &mut Fields, path: &Path) -> Result<()> {
    if fields.optional("format", |value| {
        Ok(value.string().is_ok_and(|format| format == FORMAT))
    })? != Some(true)
    {
        return Err(Error::content(
            path,
            format!("this is not a layout: it lacks \"format\": \"{FORMAT}\""),
        ));
    }
    fields.required("version", |value| match { *value }.whole(1.0..=f64::from(u32::MAX))? as u64 {
        ..=VERSION => Ok(()),
        newer => Err(value.mistake(format!(
            "this layout is version {newer}, from a newer beans; this one reads version {VERSION}, so upgrade it"
        ))),
    })
}
