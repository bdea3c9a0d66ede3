//! What an SVG has that is not drawn.

use std::collections::BTreeSet;

use roxmltree::{Document, Node};

/// A line for each kind of thing that is left out.
pub fn lacks(xml: &Document) -> BTreeSet<String> {
    let mut lacks = BTreeSet::new();
    let mut fonts = BTreeSet::new();
    let mut has_text = false;
    for node in xml
        .descendants()
        .filter(|&node| node.is_element() && !is_hidden(node))
    {
        match node.tag_name().name() {
            "text" | "flowRoot" if has_words(node) => {
                has_text = true;
                let styled = node.descendants().chain(node.ancestors());
                fonts.extend(
                    styled
                        .filter_map(|node| property(node, "font-family"))
                        .take(1),
                );
            }
            "meshgradient" | "meshGradient" | "hatch" => {
                lacks.insert(
                    "a mesh gradient or a hatch is left out, since only Inkscape draws those"
                        .into(),
                );
            }
            // Illustrator keeps its own data in one, with the art as the alternative.
            "foreignObject" if !node.has_attribute("requiredExtensions") => {
                lacks
                    .insert("a foreignObject is left out, since only a browser draws those".into());
            }
            "use" => {
                let link = node
                    .attributes()
                    .find(|attribute| attribute.name() == "href");
                if let Some(link) = link
                    .map(|link| link.value())
                    .filter(|link| !link.starts_with('#'))
                {
                    lacks.insert(format!("`{link}` is left out, since it is in another file"));
                }
            }
            _ => {}
        }
    }
    if has_text {
        let named: Vec<String> = fonts
            .iter()
            .map(|font| format!(" `{}`", font.replace(['\'', '"'], "")))
            .collect();
        lacks.insert(format!(
            "its text is left out, for lack of the font{}; convert the text to outlines \
             (in Inkscape, Path > Object to Path)",
            named.join(",")
        ));
    }
    lacks
}

fn has_words(node: Node) -> bool {
    let mut texts = node.descendants().filter(Node::is_text);
    texts.any(|text| text.text().is_some_and(|text| !text.trim().is_empty()))
}

fn is_hidden(node: Node) -> bool {
    node.ancestors()
        .any(|node| property(node, "display") == Some("none"))
}

/// From the element's `style`, or else its attribute.
fn property<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let style = node.attribute("style").unwrap_or_default();
    let mut declarations = style
        .split(';')
        .filter_map(|declaration| declaration.split_once(':'));
    let declared = declarations.find(|(key, _)| key.trim() == name);
    declared
        .map(|(_, value)| value.trim())
        .or(node.attribute(name))
}
