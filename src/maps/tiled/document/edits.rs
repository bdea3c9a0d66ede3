//! Changes to the text of a map, in either syntax. Removing what was inserted gives back the same
//! bytes.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use super::Syntax;
use super::element::{Addition, Element, property, property_text};
use super::node::{Attribute, Node};
use crate::files::{Escaped, Text};

/// A map's text, and the changes to make as it is written.
pub struct Edits<'a> {
    text: &'a str,
    syntax: Syntax,
    newline: &'static str,
    changes: Vec<(Range<usize>, Piece<'a>)>,
}

enum Piece<'a> {
    Text(String),
    /// With the line break and indentation that come before it.
    Element(Element<'a>, String),
}

impl<'a> Edits<'a> {
    pub fn new(file: &'a Text) -> Self {
        let text = &file.content;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut edits = Self {
            text,
            syntax: Syntax::of(file),
            newline,
            changes: Vec::new(),
        };
        // Whatever the file was saved in, it is written as UTF-8.
        if let Some(span) =
            declared_encoding(text).filter(|span| !text[span.clone()].eq_ignore_ascii_case("utf-8"))
        {
            edits.replace(span, "UTF-8");
        }
        edits
    }

    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        // The sort is stable, so what is inserted at one place keeps its order.
        self.changes.sort_by_key(|(span, _)| (span.start, span.end));
        let mut done = 0;
        for (span, piece) in self.changes {
            out.write_all(&self.text.as_bytes()[done..span.start.max(done)])?;
            done = done.max(span.end);
            match piece {
                Piece::Text(text) => out.write_all(text.as_bytes())?,
                Piece::Element(element, line) => {
                    out.write_all(line.as_bytes())?;
                    element.write(self.syntax, &line, out)?;
                }
            }
        }
        out.write_all(&self.text.as_bytes()[done..])
    }

    /// The whole text, as a file at `path`.
    pub fn into_text(self, path: &Path) -> Text {
        let mut bytes = Vec::new();
        self.write(&mut bytes).expect("memory takes every write");
        Text::decode(path, bytes)
    }

    /// The text of one element with the changes that were made within it, which are then forgotten.
    pub fn take_excerpt(&mut self, node: &Node) -> String {
        let Range { start, end } = node.span;
        let is_within = |(span, _): &mut (Range<usize>, _)| start < span.start && span.end <= end;
        let within = self.changes.extract_if(.., is_within);
        let within = within.map(|(span, piece)| (span.start - start..span.end - start, piece));
        let excerpt = Self {
            text: &self.text[start..end],
            changes: within.collect(),
            ..*self
        };
        excerpt.into_text(Path::new("")).content
    }

    /// Puts other texts in the places of a layer's objects. There may be more of them, or fewer.
    pub fn replace_objects(&mut self, layer: &Node, texts: Vec<String>) {
        let objects: Vec<_> = layer.all("object").collect();
        let mut texts = texts.into_iter();
        let mut last = None;
        for &object in objects.iter().take(texts.len()) {
            self.replace(object.span.clone(), texts.next().unwrap_or_default());
            last = Some(object);
        }
        let stays = |node: &&Node| last.is_some_and(|last| node.span.start <= last.span.start);
        for object in objects.iter().filter(|object| !stays(object)) {
            self.remove(object, layer, &stays);
        }
        if last.is_some() {
            let more = texts.map(Addition::Copied).collect();
            self.insert(layer, "objects", last, true, more);
        }
    }

    /// Gives `owner` a property of text, in place of any of that name; or none if that is empty.
    pub fn set_property(&mut self, owner: &Node, name: &str, value: &str) {
        let new = property(name, value);
        match owner.property(name) {
            None if value.is_empty() => {}
            None => self.add_properties(owner, &[new]),
            Some(old) if value.is_empty() => {
                self.remove(old, owner, &|other| other.span != old.span);
            }
            Some(old) => match old.attribute("value") {
                Some(attribute) => self.set(attribute, value.into()),
                None => self.replace(old.span.clone(), property_text(&new, self.syntax)),
            },
        }
    }

    pub fn add_properties(&mut self, owner: &Node, properties: &[Value]) {
        let mut texts: Vec<_> = (properties.iter())
            .map(|property| property_text(property, self.syntax))
            .collect();
        let last = owner.all("property").last();
        if last.is_none() && self.syntax == Syntax::Xml {
            texts = vec![format!("<properties>{}</properties>", texts.concat())];
        }
        let new = texts.into_iter().map(Addition::Copied).collect();
        self.insert(owner, "properties", last, last.is_some(), new);
        self.open_up(owner);
    }

    pub fn set(&mut self, attribute: &Attribute, value: Value) {
        let text = match (self.syntax, &value) {
            (Syntax::Json, _) => value.to_string(),
            (Syntax::Xml, Value::String(text)) => format!("\"{}\"", Escaped(text)),
            (Syntax::Xml, _) => format!("\"{value}\""),
        };
        self.replace(attribute.span.clone(), text);
    }

    /// The children that share a list: in JSON those under the key `list`, in XML all.
    pub fn list<'n, 't>(
        &self,
        parent: &'n Node<'t>,
        list: &str,
    ) -> impl Iterator<Item = &'n Node<'t>> + use<'n, 't> {
        let span = match self.syntax {
            Syntax::Xml => parent.span.clone(),
            Syntax::Json => parent
                .attribute(list)
                .map_or(0..0, |list| list.span.clone()),
        };
        parent
            .children
            .iter()
            .filter(move |child| span.contains(&child.span.start))
    }

    /// Removes the layers and tilesets that do not stay, and rewrites the paths of the rest for a
    /// new folder.
    pub fn prune(&mut self, node: &Node, stays: &dyn Fn(&&Node) -> bool, folder: Option<&Path>) {
        if let Some(folder) = folder {
            self.rebase(node, folder);
        }
        for child in &node.children {
            if stays(&child) {
                self.prune(child, stays, folder);
            } else {
                self.remove(child, node, stays);
            }
        }
    }

    /// Removes a member of a list with the space before it. In JSON, a comma goes too.
    fn remove(&mut self, child: &Node, parent: &Node, stays: &dyn Fn(&&Node) -> bool) {
        let list = match &*child.tag {
            "tileset" => "tilesets",
            "object" => "objects",
            "property" => "properties",
            _ => "layers",
        };
        let first_staying = self.list(parent, list).find(|other| stays(other));
        let follows_another =
            first_staying.is_some_and(|first| first.span.start < child.span.start);
        let start = self.text[..child.span.start].trim_end().len();
        let rest = self.text[child.span.end..].trim_start();
        let span = match self.syntax {
            Syntax::Json if follows_another => start - 1..child.span.end,
            Syntax::Json if rest.starts_with(',') => start..self.text.len() - rest.len() + 1,
            _ => start..child.span.end,
        };
        self.replace(span, "");
    }

    fn rebase(&mut self, node: &Node, folder: &Path) {
        if let (Some(link), Some(path)) = (node.link(), node.link_from(folder)) {
            self.set(link, path.into());
        }
    }

    /// Adds elements to a list of `parent`, after one of its members or else at its start.
    pub fn insert(
        &mut self,
        parent: &Node,
        list: &str,
        after: Option<&Node>,
        has_others: bool,
        new: Vec<Addition<'a>>,
    ) {
        if new.is_empty() {
            return;
        }
        let comma = if self.syntax == Syntax::Json { "," } else { "" };
        let (at, opening, closing) = match (after, self.syntax, parent.attribute(list)) {
            (Some(node), ..) => (node.span.end, comma.into(), ""),
            (None, Syntax::Xml, _) => (self.start_tag_end(parent), String::new(), ""),
            (None, Syntax::Json, Some(list)) => (
                list.span.start + 1,
                String::new(),
                if has_others { comma } else { "" },
            ),
            (None, Syntax::Json, None) => (parent.span.start + 1, format!("\"{list}\":["), "],"),
        };
        let indent = match (after, self.syntax) {
            (Some(node), _) => self.indent(node),
            (None, Syntax::Json) => "  ",
            (None, Syntax::Xml) => " ",
        };
        let line = format!("{}{indent}", self.newline);
        for (index, addition) in new.into_iter().enumerate() {
            self.replace(at..at, if index == 0 { &opening } else { comma });
            let piece = match addition {
                Addition::New(element) => Piece::Element(element, line.clone()),
                Addition::Copied(text) => Piece::Text(format!("{line}{text}")),
            };
            self.changes.push((at..at, piece));
        }
        self.replace(at..at, closing);
    }

    /// Gives an XML element that was written as `<map/>` an end tag, so that it can hold what was
    /// inserted.
    pub fn open_up(&mut self, node: &Node) {
        let end = node.span.end;
        if self.text[..end].ends_with("/>") {
            self.replace(end - 2..end - 1, "");
            self.replace(end..end, format!("{}</{}>", self.newline, node.tag));
        }
    }

    fn start_tag_end(&self, node: &Node) -> usize {
        let attributes_end = node
            .attributes
            .last()
            .map_or(node.span.start, |attribute| attribute.span.end);
        self.text[attributes_end..]
            .find('>')
            .map_or(node.span.end, |offset| attributes_end + offset + 1)
    }

    fn indent(&self, node: &Node) -> &'a str {
        let before = &self.text[..node.span.start];
        &before[before.trim_end_matches([' ', '\t']).len()..]
    }

    fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.changes.push((span, Piece::Text(text.into())));
    }
}

fn declared_encoding(text: &str) -> Option<Range<usize>> {
    let declaration = &text[..text.find("?>").filter(|_| text.starts_with("<?xml"))?];
    let name = declaration.find("encoding")?;
    let start = name + declaration[name..].find(['"', '\''])? + 1;
    Some(start..start + declaration[start..].find(['"', '\''])?)
}
