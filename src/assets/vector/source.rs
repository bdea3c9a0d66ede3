//! An SVG file as it was saved: its text, and what only that says.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use roxmltree::{Document, Node};

use crate::error::{Error, Result};
use crate::files::{Escaped, Reads, Text, composed};
use crate::limits;

/// The id of the group that is added to show each symbol, and the start of each member's.
pub const SYMBOLS: &str = "beans-symbols";
/// Where Inkscape, Illustrator and Affinity keep the name that the user gave an element.
const LABELS: [&str; 3] = ["label", "data-name", "id"];

/// The text of an SVG or an SVGZ, with a use of each symbol added so that it can be picked.
pub fn read(path: &Path, reads: &Reads) -> Result<Text> {
    let mut bytes = reads.bytes(path, limits::SVG_BYTES)?;
    if bytes.starts_with(b"\x1f\x8b") {
        bytes = inflated(path, &bytes)?;
    }
    if bytes.is_empty() {
        return Err(Error::content(path, "this file is empty"));
    }
    let mut text = Text::decode(path, bytes);
    let xml = text.xml_with_entities()?;
    let root = xml.root_element();
    if root.tag_name().name() != "svg" {
        return Err(Error::content(path, "this is not an SVG drawing"));
    }
    let symbols = xml
        .descendants()
        .filter(|node| node.tag_name().name() == "symbol");
    let uses: String = symbols
        .filter_map(|symbol| symbol.attribute("id").map(Escaped))
        .map(|id| format!(r##"<use id="{SYMBOLS}-{id}" href="#{id}"/>"##))
        .collect();
    if !uses.is_empty()
        && let Some(end) = text.content[..root.range().end].rfind("</")
    {
        text.content
            .insert_str(end, &format!(r#"<g id="{SYMBOLS}">{uses}</g>"#));
    }
    Ok(text)
}

fn inflated(path: &Path, compressed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut decoder = GzDecoder::new(compressed).take(limits::SVG_BYTES + 1);
    match decoder.read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= limits::SVG_BYTES => Ok(bytes),
        Ok(_) => Err(Error::limit(
            format!("the drawing in {}", path.display()),
            "64 MiB",
        )),
        Err(error) => Err(Error::content(
            path,
            format!("this file is damaged: {error}"),
        )),
    }
}

/// The names that an editor shows for elements, by their ids.
pub fn labels(xml: &Document) -> BTreeMap<String, String> {
    let labelled = |node: Node| {
        let id = node.attribute("id")?;
        let mut attributes = node.attributes();
        let label = attributes.find(|own| LABELS.contains(&own.name()) && own.value() != id)?;
        Some((id.to_owned(), composed(label.value())))
    };
    xml.descendants().filter_map(labelled).collect()
}

/// Whether it says how large its page is.
pub fn has_page(xml: &Document) -> bool {
    let root = xml.root_element();
    let is_stated = |side| {
        root.attribute(side)
            .is_some_and(|length: &str| !length.ends_with('%'))
    };
    root.has_attribute("viewBox") || (is_stated("width") && is_stated("height"))
}

/// Whether its size is given in a unit of paper.
pub fn is_physical(xml: &Document) -> bool {
    let width = xml.root_element().attribute("width").unwrap_or_default();
    ["mm", "cm", "in", "pt", "pc"]
        .iter()
        .any(|unit| width.trim().ends_with(unit))
}
