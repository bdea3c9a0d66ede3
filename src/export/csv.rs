//! CSV: one row a placement, in the order of the layout's list.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use crate::colour::Tint;
use crate::layout::Layout;

const COLUMNS: [&str; 11] =
    ["layer", "sprite", "x", "y", "rotation", "scale", "flip_x", "flip_y", "tint", "zones", "pinned"];

pub fn write(layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS)?;
    let mut text = String::new();
    for (index, placement) in layout.placements.iter().enumerate() {
        let pose = placement.pose;
        let zones: Vec<_> = layout.zones_of(index).map(inert).collect();
        let cells: [&dyn Display; COLUMNS.len()] = [
            &inert(&layout.stage.layer(placement).name),
            &inert(&layout.stage.sprite(placement).name),
            &pose.at.x,
            &pose.at.y,
            &pose.rotation,
            &pose.scale,
            &pose.flip_x,
            &pose.flip_y,
            if placement.tint == Tint::NONE { &"" } else { &placement.tint },
            &zones.join(";"),
            &placement.pinned,
        ];
        for cell in cells {
            text.clear();
            write!(text, "{cell}").map_err(io::Error::other)?;
            table.write_field(&text)?;
        }
        table.write_record(None::<&[u8]>)?;
    }
    table.flush()
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula.
fn inert(name: &str) -> Cow<'_, str> {
    let could_run = name.starts_with(['\t', '\r', '\n'])
        || name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if could_run { format!("'{name}").into() } else { name.into() }
}
