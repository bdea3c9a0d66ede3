//! The property lists of Cocos2d, in its formats 0 to 3. Their y points up.

use roxmltree::Node;

use super::entry::{Entry, POLYGON_MODE, Page, Sheet, trim_offset, whole_pixels};
use crate::assets::Frame;
use crate::error::{Error, Result};
use crate::files::{Text, composed};
use crate::geometry::Point;

/// `root` is the `plist` element.
pub(super) fn parse(root: Node, text: &Text) -> Result<Sheet> {
    let node = root.first_element_child().unwrap_or(root);
    let top = Value { node, text };
    let mut entries = Vec::new();
    for (name, frame) in top.get("frames").iter().flat_map(Value::members) {
        entries.push(frame.entry(name)?);
    }
    let metadata = top.get("metadata");
    let about = |key| metadata?.get(key);
    let picture = about("textureFileName").or(about("realTextureFileName"));
    // The size serves only as a check, so one that makes no sense is passed over.
    let size = about("size").and_then(|size| size.pixels().ok());
    let page = Page {
        picture: picture.map(|name| name.text().into()),
        normal_map: None,
        size: size.map(|[width, height]| (width, height)),
        is_premultiplied: about("premultiplyAlpha").is_some_and(Value::is_true),
        entries,
    };
    Ok(Sheet {
        pages: vec![page],
        ..Sheet::default()
    })
}

#[derive(Clone, Copy)]
struct Value<'a> {
    node: Node<'a, 'a>,
    text: &'a Text,
}

impl<'a> Value<'a> {
    fn entry(self, name: &str) -> Result<Entry> {
        if self.get("triangles").is_some() {
            return Err(Error::content(&self.text.path, POLYGON_MODE));
        }
        let rectangle = self.listed(["textureRect", "frame"], ["x", "y", "width", "height"])?;
        let rectangle = rectangle.ok_or_else(|| self.mistake("this frame has no rectangle"))?;
        let rectangle = self.whole(rectangle)?;
        let [_, _, width, height] = rectangle;
        let untrimmed = self.listed(
            ["spriteSourceSize", "sourceSize"],
            ["originalWidth", "originalHeight"],
        )?;
        // Zwoptex writes some sizes as negative.
        let size = match self.whole(untrimmed.unwrap_or_default().map(f64::abs))? {
            [width, height] if width.min(height) > 0 => (width, height),
            _ => (width, height),
        };
        // From the centre of the untrimmed sprite to that of the frame.
        let shift = self.listed(["spriteOffset", "offset"], ["offsetX", "offsetY"])?;
        let [right, up] = shift.unwrap_or_default();
        let left = (f64::from(size.0) - f64::from(width)) / 2.0 + right;
        let top = (f64::from(size.1) - f64::from(height)) / 2.0 - up;
        let rotated = self.get("textureRotated").or(self.get("rotated"));
        let frame = Frame {
            rotated: rotated.is_some_and(Self::is_true),
            offset: [left, top].map(trim_offset),
            ..Frame::plain(rectangle)
        };
        let mut entry = Entry::new(name, frame, size);
        if let Some(anchor) = self.get("anchor") {
            let [x, y] = anchor.numbers()?;
            entry.pivot = Some(entry.at(Point::new(x, 1.0 - y)));
        }
        for alias in self.get("aliases").iter().flat_map(Self::items) {
            entry.aliases.push(composed(alias.text()).into());
        }
        Ok(entry)
    }

    /// The numbers under one of the `keys`, or else those that format 0 gives `apart`.
    fn listed<const COUNT: usize>(
        self,
        keys: [&str; 2],
        apart: [&str; COUNT],
    ) -> Result<Option<[f64; COUNT]>> {
        if let Some(list) = keys.into_iter().find_map(|key| self.get(key)) {
            return list.numbers().map(Some);
        }
        let mut numbers = [0.0; COUNT];
        for (number, key) in numbers.iter_mut().zip(apart) {
            let Some(value) = self.get(key) else {
                return Ok(None);
            };
            [*number] = value.numbers()?;
        }
        Ok(Some(numbers))
    }

    fn items(&self) -> impl Iterator<Item = Self> + use<'a> {
        let text = self.text;
        let elements = self.node.children().filter(Node::is_element);
        elements.map(move |node| Self { node, text })
    }

    /// Of a dictionary, in which keys and values take turns.
    fn members(&self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        let keys = self.items().filter(|item| item.node.has_tag_name("key"));
        keys.filter_map(|key| {
            let node = key.node.next_sibling_element()?;
            Some((key.text(), Self { node, ..key }))
        })
    }

    fn get(self, key: &str) -> Option<Self> {
        let found = self.members().find(|(name, _)| *name == key);
        found.map(|(_, value)| value)
    }

    fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    fn is_true(self) -> bool {
        self.node.has_tag_name("true") || matches!(self.text(), "true" | "YES" | "1")
    }

    /// Such as `{{2,4},{34,42}}`.
    fn numbers<const COUNT: usize>(self) -> Result<[f64; COUNT]> {
        let parts = self.text().split(',');
        let parts = parts.map(|part| part.trim_matches(['{', '}', ' ']).parse().ok());
        let numbers: Option<Vec<f64>> = parts.collect();
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(|| match COUNT {
                1 => self.mistake(format!("expected a number, not `{}`", self.text())),
                _ => self.mistake(format!("expected {COUNT} numbers, not `{}`", self.text())),
            })
    }

    fn pixels<const COUNT: usize>(self) -> Result<[u32; COUNT]> {
        self.whole(self.numbers()?)
    }

    fn whole<const COUNT: usize>(self, numbers: [f64; COUNT]) -> Result<[u32; COUNT]> {
        let mut pixels = [0; COUNT];
        for (whole, number) in pixels.iter_mut().zip(numbers) {
            *whole = whole_pixels(number)
                .ok_or_else(|| self.mistake(format!("{number} is no number of pixels")))?;
        }
        Ok(pixels)
    }

    fn mistake(self, reason: impl ToString) -> Error {
        self.text.mistake(self.node.range().start, reason)
    }
}
