//! One view of Tiled's two formats: a tree in the vocabulary of TMX that remembers where each part
//! was written.

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::links;
use crate::error::{Error, Result};
use crate::files::{Text, composed, paths};
use crate::geometry::Point;
use crate::limits;

/// The elements that only hold a list in XML, each with the tag of its members.
pub const WRAPPERS: [(&str, &str); 4] = [
    ("properties", "property"),
    ("animation", "frame"),
    ("wangsets", "wangset"),
    ("terraintypes", "terrain"),
];

/// An XML element, or the JSON object that stands for one.
#[derive(Debug)]
pub struct Node<'t> {
    pub file: &'t Text,
    pub tag: Cow<'t, str>,
    pub span: Range<usize>,
    pub attributes: Vec<Attribute<'t>>,
    pub children: Vec<Node<'t>>,
    pub text: Cow<'t, str>,
}

#[derive(Debug)]
pub struct Attribute<'t> {
    pub name: Cow<'t, str>,
    /// A JSON list is what stands between its brackets.
    pub value: Cow<'t, str>,
    /// The value as it is written, with its quotes or brackets.
    pub span: Range<usize>,
}

impl<'t> Node<'t> {
    pub(super) fn new(file: &'t Text, tag: impl Into<Cow<'t, str>>, span: Range<usize>) -> Self {
        Self {
            file,
            tag: tag.into(),
            span,
            attributes: Vec::new(),
            children: Vec::new(),
            text: Cow::Borrowed(""),
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'t>> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| &*attribute.value)
    }

    /// Its children, with those that XML wraps in a list element in place of that element.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().flat_map(|child| {
            if child.is_wrapper() {
                &child.children
            } else {
                std::slice::from_ref(child)
            }
        })
    }

    /// Whether it is one of the [`WRAPPERS`].
    pub fn is_wrapper(&self) -> bool {
        WRAPPERS.iter().any(|&(wrapper, _)| self.tag == wrapper)
    }

    /// The parts with this tag.
    pub fn all(&self, tag: &'static str) -> impl Iterator<Item = &Self> {
        self.parts().filter(move |part| part.tag == tag)
    }

    /// Its attributes, without the JSON lists that its children come from.
    pub fn plain_attributes(&self) -> impl Iterator<Item = &Attribute<'t>> {
        self.attributes.iter().filter(|attribute| {
            let mut starts = self.children.iter().map(|child| child.span.start);
            let is_list_of_children = self.written(attribute).starts_with('[')
                && (attribute.value.trim().is_empty()
                    || starts.any(|start| attribute.span.contains(&start)));
            !is_list_of_children
        })
    }

    /// An attribute's value as it stands in the file, with its quotes or brackets.
    pub fn written(&self, attribute: &Attribute) -> &'t str {
        &self.file.content[attribute.span.clone()]
    }

    /// The node that starts at this place in the file: itself, or one within it.
    pub fn at(&self, start: usize) -> Option<&Self> {
        if self.span.start == start {
            return Some(self);
        }
        // In JSON, the nodes that only XML has span their whole parent.
        let mut around = self
            .children
            .iter()
            .filter(|child| child.span.contains(&start));
        around.find_map(|child| child.at(start))
    }

    pub fn child(&self, tag: &'static str) -> Option<&Self> {
        self.all(tag).next()
    }

    /// The custom property of this name.
    pub fn property(&self, name: &str) -> Option<&Self> {
        self.all("property")
            .find(|property| property.get("name") == Some(name))
    }

    pub fn name(&self) -> Option<String> {
        self.get("name").map(composed)
    }

    /// What Tiled 1.9 calls `class` on an object or a tile, and every other version `type`.
    pub fn class(&self) -> Option<String> {
        ["class", "type"]
            .into_iter()
            .filter_map(|name| self.get(name))
            .find(|class| !class.is_empty())
            .map(composed)
    }

    pub fn is_set(&self, name: &str) -> bool {
        matches!(self.get(name), Some("1" | "true"))
    }

    /// The file that an attribute names.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        let written = self.get(name).filter(|written| !written.is_empty())?;
        Some(links::resolve(paths::folder(&self.file.path), written))
    }

    /// The attribute that names a file, on the kinds of element that have one.
    pub fn link(&self) -> Option<&Attribute<'t>> {
        self.attribute(match &*self.tag {
            "tileset" | "image" => "source",
            "object" => "template",
            "export" => "target",
            "property" | "item" if self.get("type") == Some("file") => "value",
            _ => return None,
        })
    }

    /// What its [link](Self::link) must be in a file in `folder`; none if it need not change.
    pub fn link_from(&self, folder: &Path) -> Option<String> {
        let link = self.link().filter(|link| links::is_relative(&link.value))?;
        Some(links::relative(folder, &self.path(&link.name)?))
    }

    /// A length, a coordinate or an angle.
    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        self.parsed(name, "a number within ±10,000,000", number)
    }

    pub fn whole<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.parsed(name, "a whole number in the range that Tiled allows", whole)
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T> {
        self.whole(name)?
            .ok_or_else(|| self.mistake(format!("this {} has no `{name}`", self.tag)))
    }

    /// A width or a height, which must be there and above zero.
    pub fn side(&self, name: &str) -> Result<f64> {
        Ok(self.required::<NonZeroU32>(name)?.get().into())
    }

    /// Two numbers, each taken from `default` if it is left out.
    pub fn point(&self, x: &str, y: &str, default: Point) -> Result<Point> {
        Ok(Point::new(
            self.number(x)?.unwrap_or(default.x),
            self.number(y)?.unwrap_or(default.y),
        ))
    }

    pub fn parsed<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(Attribute { value, span, .. }) = self.attribute(name) else {
            return Ok(None);
        };
        parse(value).map(Some).ok_or_else(|| {
            self.file
                .mistake(span.start, format!("`{name}` must be {expected}"))
        })
    }

    pub fn mistake(&self, reason: impl ToString) -> Error {
        self.file.mistake(self.span.start, reason)
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.abs() <= limits::LENGTH)
}

/// Scripts that write maps often spell 16 as `16.0`.
pub fn whole<T: FromStr>(text: &str) -> Option<T> {
    let text = text.trim();
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}
