//! Between usvg's trees, which can be drawn, and [`Element`]s, which can be edited.

use usvg::{Group, ImageHrefResolver, Indent, Node, Options, Transform, Tree, WriteOptions};

use super::element::{Element, LINK};
use super::links;

/// What a tree draws, as one group.
pub fn element_of(tree: &Tree) -> Result<Element, String> {
    let options = WriteOptions {
        indent: Indent::None,
        ..WriteOptions::default()
    };
    let mut root = parse(&escaped(&tree.to_string(&options)))?;
    if let Some(definitions) = root
        .children
        .first_mut()
        .filter(|first| first.is_definitions())
    {
        restore_omissions(definitions, tree);
    }
    let mut nested = 0;
    root.visit(&mut |element| {
        // An SVG inside an image becomes a group, so that tints reach it.
        if let Some(text) = element.get(LINK).and_then(links::embedded_svg)
            && let Ok(mut inner) = parse(&escaped(&text))
        {
            nested += 1;
            inner.rename_ids(&format!("beans-nested-{nested}-"));
            *element = inner;
        }
    });
    Ok(root)
}

/// An element as a tree. The size of its page plays no part in drawing it.
pub fn tree_of(element: &Element) -> Result<Tree, String> {
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="1" height="1">{element}</svg>"#
    );
    let options = Options {
        image_href_resolver: ImageHrefResolver {
            resolve_data: ImageHrefResolver::default_data_resolver(),
            resolve_string: Box::new(|_, _| None),
        },
        ..Options::default()
    };
    Tree::from_str(&text, &options).map_err(|error| error.to_string())
}

pub fn matrix(
    Transform {
        sx,
        kx,
        ky,
        sy,
        tx,
        ty,
    }: Transform,
) -> String {
    format!("matrix({sx} {ky} {kx} {sy} {tx} {ty})")
}

/// usvg's writer escapes only the quotes in a value, and an id may hold anything.
fn escaped(written: &str) -> String {
    let mut pieces: Vec<String> = written.split('"').map(String::from).collect();
    for value in pieces.iter_mut().skip(1).step_by(2) {
        *value = value
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace("&amp;quot;", "&quot;");
    }
    pieces.join("\"")
}

fn parse(text: &str) -> Result<Element, String> {
    let document = roxmltree::Document::parse(text).map_err(|error| error.to_string())?;
    Ok(Element::new("g", convert(document.root_element()).children))
}

fn convert(node: roxmltree::Node) -> Element {
    let children = node.children().filter(roxmltree::Node::is_element);
    let mut element = Element::new(node.tag_name().name(), children.map(convert).collect());
    for attribute in node.attributes() {
        let name = if attribute.name() == "href" {
            LINK
        } else {
            attribute.name()
        };
        element.set(name, attribute.value());
    }
    element
}

/// usvg's writer leaves out a gradient's focal radius, and the outer transforms in a clip path.
fn restore_omissions(definitions: &mut Element, tree: &Tree) {
    let is_radial = |element: &&mut Element| element.tag == "radialGradient";
    let written = definitions.children.iter_mut().filter(is_radial);
    for (element, gradient) in written.zip(tree.radial_gradients()) {
        if gradient.fr().get() > 0.0 {
            element.set("fr", gradient.fr().get());
        }
    }
    let is_clip = |element: &&mut Element| element.tag == "clipPath";
    let written = definitions.children.iter_mut().filter(is_clip);
    for (element, clip) in written.zip(tree.clip_paths()) {
        let transforms = transforms_of_paths(clip.root(), Transform::identity());
        for (path, transform) in element.children.iter_mut().zip(transforms) {
            if !transform.is_identity() {
                path.set("transform", matrix(transform));
            }
        }
    }
}

fn transforms_of_paths(group: &Group, outer: Transform) -> Vec<Transform> {
    let transform = outer.pre_concat(group.transform());
    let of_child = |child: &Node| match child {
        Node::Group(group) => transforms_of_paths(group, transform),
        _ => vec![transform],
    };
    group.children().iter().flat_map(of_child).collect()
}
