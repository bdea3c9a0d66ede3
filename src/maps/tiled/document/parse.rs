//! From a file in either syntax to its tree.

use super::{Node, Syntax, json, xml};
use crate::error::{Error, Result};
use crate::files::Text;

/// The root of a file that must hold a `kind`: a map, a tileset or a template.
pub fn parse<'t>(file: &'t Text, kind: &'static str) -> Result<Node<'t>> {
    let content = file.content.trim_start();
    let root = match Syntax::of(file) {
        Syntax::Json => json::parse(file, kind)?,
        Syntax::Xml if content.starts_with('<') => xml::parse(file)?,
        Syntax::Xml if content.is_empty() => return Err(not_a(kind, file, "the file is empty")),
        Syntax::Xml => return Err(not_a(kind, file, "it is neither XML nor JSON")),
    };
    if root.tag != kind {
        return Err(not_a(kind, file, &format!("it holds a `{}`", root.tag)));
    }
    Ok(root)
}

fn not_a(kind: &str, file: &Text, reason: &str) -> Error {
    Error::content(&file.path, format!("this is not a Tiled {kind}: {reason}"))
}
