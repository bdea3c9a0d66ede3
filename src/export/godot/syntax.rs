//! Values and nodes as a scene file spells them.

use std::collections::BTreeSet;
use std::fmt::{self, Write as _};
use std::io::{self, Write};

use crate::geometry::{Point, rounded};
use crate::layout::Properties;

/// The path of the root, and the names of those of its children that are not layers.
pub const ROOT: &str = ".";
pub const BACKGROUND: &str = "Background";
pub const OBSTACLES: &str = "Obstacles";
pub const ZONES: &str = "Zones";

/// Starts a node. Its properties follow, one a line.
pub fn write_node(name: &str, class: &str, parent: &str, out: &mut dyn Write) -> io::Result<()> {
    let (name, parent) = (Quoted(name), Quoted(parent));
    writeln!(out, "\n[node name={name} type=\"{class}\" parent={parent}]")
}

/// The `polygon` property of the node that was started last.
pub fn write_polygon(ring: &[Point], out: &mut dyn Write) -> io::Result<()> {
    let numbers: Vec<String> = ring
        .iter()
        .flat_map(|point| [point.x, point.y])
        .map(|coordinate| single(coordinate).to_string())
        .collect();
    writeln!(out, "polygon = PackedVector2Array({})", numbers.join(", "))
}

/// Metadata of the node that was started last. Godot takes only identifiers for its names.
pub fn write_properties(properties: &Properties, out: &mut dyn Write) -> io::Result<()> {
    let mut taken = BTreeSet::new();
    for (name, value) in properties {
        let mut name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        while name.starts_with(|first: char| first.is_ascii_digit()) || !taken.insert(name.clone())
        {
            name.insert(0, '_');
        }
        match value.as_str() {
            Some(text) => writeln!(out, "metadata/{name} = {}", Quoted(text))?,
            None => writeln!(out, "metadata/{name} = {value}")?,
        }
    }
    Ok(())
}

/// In single precision, as Godot will hold it, and without the noise of arithmetic around zero.
pub fn single(value: f64) -> f32 {
    const BILLIONTHS: f64 = 1e9;
    rounded(value, BILLIONTHS) as f32
}

pub struct Vector(pub Point);

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Vector2({}, {})", single(self.0.x), single(self.0.y))
    }
}

/// Text as a string of Godot's.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                '\0'..' ' => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}
