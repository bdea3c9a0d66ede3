//! XML files as nodes.

use std::borrow::Cow;

use roxmltree::StringStorage;

use super::node::{Attribute, Node, check_depth, check_size};
use crate::error::Result;
use crate::files::Text;

pub fn parse(file: &Text) -> Result<Node<'_>> {
    let text = &file.content;
    check_size(
        file,
        text.matches('<').count() - text.matches("</").count(),
        text.matches('=').count(),
    )?;
    convert(file, file.xml()?.root_element(), 0)
}

fn convert<'t>(file: &'t Text, element: roxmltree::Node<'_, 't>, depth: usize) -> Result<Node<'t>> {
    check_depth(file, depth)?;
    let mut node = Node::new(file, element.tag_name().name(), element.range());
    let attribute = |attribute: roxmltree::Attribute<'_, 't>| {
        let span = attribute.range_value().start - 1..attribute.range().end;
        Attribute {
            name: attribute.name().into(),
            value: stored(attribute.value_storage()),
            span,
        }
    };
    node.attributes = element.attributes().map(attribute).collect();
    node.attributes.shrink_to_fit();
    node.children.reserve_exact(
        element
            .children()
            .filter(roxmltree::Node::is_element)
            .count(),
    );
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

fn stored<'t>(text: &StringStorage<'t>) -> Cow<'t, str> {
    match text {
        StringStorage::Borrowed(text) => Cow::Borrowed(text),
        StringStorage::Owned(text) => Cow::Owned(text.to_string()),
    }
}
