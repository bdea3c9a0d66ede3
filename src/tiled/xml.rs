//! XML files as nodes.

use std::borrow::Cow;

use roxmltree::{Document, ParsingOptions, StringStorage};

use super::node::{Attribute, Node, check_depth, check_size};
use crate::error::{Error, Result};
use crate::files::Text;

pub fn parse(file: &Text) -> Result<Node<'_>> {
    let text = &file.content;
    // Early maps name a DTD, which is harmless. Entities would put elements where they are not written.
    if let Some(offset) = text.find("<!ENTITY") {
        return Err(file.mistake(offset, "XML entities are not supported; save the file again in Tiled"));
    }
    check_size(file, text.matches('<').count() - text.matches("</").count(), text.matches('=').count())?;
    let document = Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() });
    convert(file, document.map_err(|error| mistake(file, &error))?.root_element(), 0)
}

fn convert<'t>(file: &'t Text, element: roxmltree::Node<'_, 't>, depth: usize) -> Result<Node<'t>> {
    check_depth(file, depth)?;
    let mut node = Node::new(file, element.tag_name().name(), element.range());
    let attribute = |attribute: roxmltree::Attribute<'_, 't>| {
        let span = attribute.range_value().start - 1..attribute.range().end;
        Attribute { name: attribute.name().into(), value: stored(attribute.value_storage()), span }
    };
    node.attributes = element.attributes().map(attribute).collect();
    node.attributes.shrink_to_fit();
    node.children.reserve_exact(element.children().filter(roxmltree::Node::is_element).count());
    for child in element.children() {
        match child.text_storage() {
            _ if child.is_element() => node.children.push(convert(file, child, depth + 1)?),
            Some(text) if child.is_text() && node.text.trim_start().is_empty() => node.text = stored(text),
            Some(text) if child.is_text() => node.text.to_mut().push_str(text),
            _ => {}
        }
    }
    Ok(node)
}

fn stored<'t>(text: &StringStorage<'t>) -> Cow<'t, str> {
    match text {
        StringStorage::Borrowed(text) => Cow::Borrowed(text),
        StringStorage::Owned(text) => Cow::Owned(text.to_string()),
    }
}

fn mistake(file: &Text, error: &roxmltree::Error) -> Error {
    use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
    if matches!(error, NoRootNode | UnclosedRootNode | UnexpectedEndOfStream) {
        return file.mistake(file.content.trim_end().len(), "the file ends too soon; it may be truncated");
    }
    let place = error.pos();
    let line: usize = file.content.split_inclusive('\n').take(place.row as usize - 1).map(str::len).sum();
    let column: usize = file.content[line..].chars().take(place.col as usize - 1).map(char::len_utf8).sum();
    file.mistake(line + column, format!("broken XML: {error}").replace(&format!(" at {place}"), ""))
}
