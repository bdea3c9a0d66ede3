//! The XML sheets of Starling and Kenney, and TexturePacker's generic ones.

use roxmltree::Node;

use super::{Entry, POLYGON_MODE, Sheet, pixels};
use crate::assets::Frame;
use crate::error::{Error, Result};
use crate::files::Text;
use crate::geometry::Point;

pub(super) fn parse(text: &Text) -> Result<Sheet> {
    let document = text.xml()?;
    let mut pages = Vec::new();
    for atlas in document
        .descendants()
        .filter(|node| node.has_tag_name("TextureAtlas"))
    {
        let mut entries: Vec<Entry> = Vec::new();
        for node in atlas.children() {
            let element = Element { node, text };
            match node.tag_name().name() {
                "SubTexture" => entries.push(element.starling(entries.last())?),
                "sprite" => entries.push(element.generic()?),
                _ => continue,
            }
            if node.children().any(|child| child.has_tag_name("vertices")) {
                return Err(Error::content(&text.path, POLYGON_MODE));
            }
        }
        pages.push((atlas.attribute("imagePath").map(String::from), entries));
    }
    Ok(Sheet {
        pages,
        related: Vec::new(),
    })
}

struct Element<'a> {
    node: Node<'a, 'a>,
    text: &'a Text,
}

impl Element<'_> {
    fn starling(&self, previous: Option<&Entry>) -> Result<Entry> {
        let offset = [self.pixels::<i32>("frameX")?, self.pixels("frameY")?]
            .map(|at| at.unwrap_or(0).saturating_neg());
        let frame = Frame {
            offset,
            ..self.frame(["x", "y", "width", "height"], "rotated")?
        };
        let entry = self.entry("name", frame, ["frameWidth", "frameHeight"])?;
        // Adobe Animate gives the pivot only on the first frame of an animation, whose names differ in their numbers.
        let animation = |entry: &Entry| {
            entry
                .name
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .to_string()
        };
        let inherited = previous
            .filter(|previous| animation(previous) == animation(&entry))
            .and_then(|previous| previous.pivot);
        Ok(Entry {
            pivot: self.point("pivotX", "pivotY")?.or(inherited),
            ..entry
        })
    }

    fn generic(&self) -> Result<Entry> {
        let offset = [self.pixels("oX")?, self.pixels("oY")?].map(|at| at.unwrap_or(0));
        let entry = self.entry(
            "n",
            Frame {
                offset,
                ..self.frame(["x", "y", "w", "h"], "r")?
            },
            ["oW", "oH"],
        )?;
        let in_pixels = |at: Point| {
            Point::new(
                at.x * f64::from(entry.size.0),
                at.y * f64::from(entry.size.1),
            )
        };
        Ok(Entry {
            pivot: self.point("pX", "pY")?.map(in_pixels),
            ..entry
        })
    }

    /// Unlike JSON, XML gives a turned frame's size as it is stored.
    fn frame(&self, rectangle: [&str; 4], turned: &str) -> Result<Frame> {
        let [x, y, across, down] =
            rectangle.map(|key| self.pixels(key)?.ok_or_else(|| self.lacks(key)));
        let flag = self
            .node
            .attribute(turned)
            .unwrap_or_default()
            .trim()
            .to_lowercase();
        let rotated = matches!(flag.as_str(), "true" | "y" | "yes" | "1");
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

    fn entry(&self, name: &str, frame: Frame, [width, height]: [&str; 2]) -> Result<Entry> {
        let name = self
            .node
            .attribute(name)
            .filter(|name| !name.is_empty())
            .ok_or_else(|| self.lacks(name))?;
        let side = |key, kept: u32, offset| -> Result<u32> {
            Ok(self
                .pixels(key)?
                .filter(|&side| side > 0)
                .unwrap_or(kept.saturating_add_signed(offset)))
        };
        let size = (
            side(width, frame.width, frame.offset[0])?,
            side(height, frame.height, frame.offset[1])?,
        );
        Ok(Entry::new(name, frame, size))
    }

    fn point(&self, x: &str, y: &str) -> Result<Option<Point>> {
        let (x, y) = (self.number(x, Some)?, self.number(y, Some)?);
        Ok(x.or(y)
            .map(|_| Point::new(x.unwrap_or(0.0), y.unwrap_or(0.0))))
    }

    fn pixels<T: TryFrom<i64>>(&self, key: &str) -> Result<Option<T>> {
        self.number(key, pixels)
    }

    fn number<T>(&self, key: &str, convert: fn(f64) -> Option<T>) -> Result<Option<T>> {
        let Some(attribute) = self.node.attribute_node(key) else {
            return Ok(None);
        };
        let number = attribute.value().trim().parse().ok().and_then(convert);
        let reason = || {
            format!(
                "`{key}` must be a number of pixels, not `{}`",
                attribute.value()
            )
        };
        number
            .map(Some)
            .ok_or_else(|| self.text.mistake(attribute.range().start, reason()))
    }

    fn lacks(&self, key: &str) -> Error {
        self.text.mistake(
            self.node.range().start,
            format!("this frame has no `{key}`"),
        )
    }
}
