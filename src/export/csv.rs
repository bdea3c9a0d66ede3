//! CSV: one row a placement, in the order of the layout's list.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::colour::Tint;
use crate::layout::{Layout, push_number};

const COLUMNS: [&str; 11] = [
    "layer", "sprite", "x", "y", "rotation", "scale", "flip_x", "flip_y", "tint", "zones", "pinned",
];

pub fn write(layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS)?;
    let mut digits = Vec::new();
    let flag = |set| if set { "true" } else { "false" };
    for (index, placement) in layout.placements.iter().enumerate() {
        let pose = placement.pose;
        table.write_field(&*inert(&layout.setup.layer(placement).name))?;
        table.write_field(&*inert(&layout.setup.sprite(placement).name))?;
        for number in [pose.at.x, pose.at.y, pose.rotation, pose.scale] {
            digits.clear();
            push_number(&mut digits, number);
            table.write_field(&digits)?;
        }
        let tint = if placement.tint == Tint::NONE {
            String::new()
        } else {
            placement.tint.to_string()
        };
        let zones = layout
            .zones_of(index)
            .map(inert)
            .collect::<Vec<_>>()
            .join(";");
        table.write_record([
            flag(pose.flip_x),
            flag(pose.flip_y),
            &tint,
            &zones,
            flag(placement.pinned),
        ])?;
    }
    table.flush()
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula.
fn inert(name: &str) -> Cow<'_, str> {
    let could_run = name.starts_with(['\t', '\r', '\n'])
        || name
            .trim_start()
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if could_run {
        format!("'{name}").into()
    } else {
        name.into()
    }
}
