//! XML files as nodes.

use std::borrow::Cow;

use roxmltree::StringStorage;

use super::node::{Attribute, Node};
use super::size::{check_depth, check_size};
use crate::error::Result;
use crate::files::Text;

pub fn parse(file: &Text) -> Result<Node<'_>> {
    let text = &file.content;
    let elements = text.matches('<').count() - text.matches("</").count();
    let attributes = text.matches('=').count();
    check_size(file, elements, attributes)?;
    convert(file, file.xml()?.root_element(), 0)
}

fn convert<'t>(file: &'t Text, element: roxmltree::Node<'_, 't>, depth: usize) -> Result<Node<'t>> {
    check_depth(file, depth)?;
    let mut node = Node::new(file, element.tag_name().name(), element.range());
    node.attributes = element.attributes().map(convert_attribute).collect();
    // A map may have millions of nodes, so none holds spare capacity.
    node.attributes.shrink_to_fit();
    let children = element.children().filter(roxmltree::Node::is_element);
    node.children.reserve_exact(children.count());
    for child in element.children() {
        match child.text_storage() {
            _ if child.is_element() => node.children.push(convert(file, child, depth + 1)?),
            Some(text) if child.is_text() && node.text.trim_start().is_empty() => {
                node.text = stored(text)
            }
            Some(text) if child.is_text() => node.text.to_mut().push_str(text),
            _ => {}
        }
    }
    Ok(node)
}

fn convert_attribute<'t>(attribute: roxmltree::Attribute<'_, 't>) -> Attribute<'t> {
    let opening_quote = attribute.range_value().start - 1;
    Attribute {
        name: attribute.name().into(),
        value: stored(attribute.value_storage()),
        span: opening_quote..attribute.range().end,
    }
}

fn stored<'t>(text: &StringStorage<'t>) -> Cow<'t, str> {
    match text {
        StringStorage::Borrowed(text) => Cow::Borrowed(text),
        StringStorage::Owned(text) => Cow::Owned(text.to_string()),
    }
}
