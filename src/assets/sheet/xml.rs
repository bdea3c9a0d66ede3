//! The XML sheets of Starling, Sparrow and Kenney, and TexturePacker's generic ones.

use roxmltree::Node;

use super::entry::POLYGON_MODE;
use super::entry::{Entry, Page, Sheet, trim_offset, whole_pixels};
use super::plist;
use crate::assets::Frame;
use crate::error::{Error, Result};
use crate::files::Text;
use crate::geometry::Point;

pub(super) fn parse(text: &Text) -> Result<Sheet> {
    let document = text.xml()?;
    if document.root_element().has_tag_name("plist") {
        return plist::parse(document.root_element(), text);
    }
    let mut sheet = Sheet::default();
    for node in document.descendants() {
        if node.has_tag_name("TextureAtlas") {
            sheet.pages.push(Element { node, text }.page()?);
        }
    }
    Ok(sheet)
}

struct Element<'a> {
    node: Node<'a, 'a>,
    text: &'a Text,
}

impl Element<'_> {
    fn page(&self) -> Result<Page> {
        let mut entries: Vec<Entry> = Vec::new();
        for node in self.node.children() {
            let element = Element { node, ..*self };
            match node.tag_name().name() {
                "SubTexture" => entries.push(element.starling(entries.last())?),
                "sprite" => entries.push(element.generic()?),
                _ => continue,
            }
            if node.children().any(|child| child.has_tag_name("vertices")) {
                return Err(Error::content(&self.text.path, POLYGON_MODE));
            }
        }
        // The size serves only as a check, so one that makes no sense is passed over.
        let [width, height] = ["width", "height"].map(|key| self.pixels(key).unwrap_or(None));
        Ok(Page {
            picture: self.node.attribute("imagePath").map(String::from),
            normal_map: self.node.attribute("normalMap").map(String::from),
            size: width.zip(height),
            is_premultiplied: false,
            entries,
        })
    }

    fn starling(&self, previous: Option<&Entry>) -> Result<Entry> {
        let is_sparrow_1 = self.node.has_attribute("w") && !self.node.has_attribute("width");
        let [width, height] = if is_sparrow_1 {
            ["w", "h"]
        } else {
            ["width", "height"]
        };
        let frame = Frame {
            offset: [-self.offset("frameX")?, -self.offset("frameY")?],
            ..self.frame(["x", "y", width, height], "rotated")?
        };
        let mut entry = self.entry("name", frame, ["frameWidth", "frameHeight"])?;
        entry.pivot = self.point("pivotX", "pivotY")?;
        // Adobe Animate gives the pivot only on the first frame of an animation.
        if let Some(previous) = previous
            && previous.numbered().0 == entry.numbered().0
        {
            entry.pivot = entry.pivot.or(previous.pivot);
        }
        Ok(entry)
    }

    fn generic(&self) -> Result<Entry> {
        let frame = Frame {
            offset: [self.offset("oX")?, self.offset("oY")?],
            ..self.frame(["x", "y", "w", "h"], "r")?
        };
        let mut entry = self.entry("n", frame, ["oW", "oH"])?;
        entry.pivot = self.point("pX", "pY")?.map(|shares| entry.at(shares));
        Ok(entry)
    }

    /// Unlike JSON, XML gives a turned frame's size as it is stored.
    fn frame(&self, rectangle: [&str; 4], turned: &str) -> Result<Frame> {
        let [x, y, across, down] =
            rectangle.map(|key| self.pixels(key)?.ok_or_else(|| self.lacks(key)));
        let flag = self.node.attribute(turned).unwrap_or_default();
        let rotated = matches!(
            flag.trim().to_lowercase().as_str(),
            "true" | "y" | "yes" | "1"
        );
        let (width, height) = if rotated {
            (down, across)
        } else {
            (across, down)
        };
        Ok(Frame {
            rotated,
            ..Frame::plain([x?, y?, width?, height?])
        })
    }

    /// The arguments but `frame` name attributes.
    fn entry(&self, name: &str, frame: Frame, [width, height]: [&str; 2]) -> Result<Entry> {
        let name = self
            .node
            .attribute(name)
            .filter(|name| !name.is_empty())
            .ok_or_else(|| self.lacks(name))?;
        let size = (
            self.untrimmed_side(width, frame.width, frame.offset[0])?,
            self.untrimmed_side(height, frame.height, frame.offset[1])?,
        );
        Ok(Entry::new(name, frame, size))
    }

    /// Where it is missing or zero, nothing was trimmed from the far side.
    fn untrimmed_side(&self, key: &str, kept: u32, offset: i32) -> Result<u32> {
        let stated = self.pixels(key)?.filter(|&side| side > 0);
        Ok(stated.unwrap_or(kept.saturating_add_signed(offset)))
    }

    fn offset(&self, key: &str) -> Result<i32> {
        Ok(self.number(key, Some)?.map_or(0, trim_offset))
    }

    fn point(&self, x: &str, y: &str) -> Result<Option<Point>> {
        let x = self.number(x, Some)?;
        let y = self.number(y, Some)?;
        Ok(x.or(y)
            .map(|_| Point::new(x.unwrap_or(0.0), y.unwrap_or(0.0))))
    }

    fn pixels(&self, key: &str) -> Result<Option<u32>> {
        self.number(key, whole_pixels)
    }

    fn number<T>(&self, key: &str, convert: fn(f64) -> Option<T>) -> Result<Option<T>> {
        let Some(attribute) = self.node.attribute_node(key) else {
            return Ok(None);
        };
        let written = attribute.value();
        match written.trim().parse().ok().and_then(convert) {
            Some(number) => Ok(Some(number)),
            None => {
                let reason = format!("`{key}` must be a number of pixels, not `{written}`");
                Err(self.text.mistake(attribute.range().start, reason))
            }
        }
    }

    fn lacks(&self, key: &str) -> Error {
        self.text.mistake(
            self.node.range().start,
            format!("this frame has no `{key}`"),
        )
    }
}
