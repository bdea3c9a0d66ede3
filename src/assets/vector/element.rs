//! An SVG in the plain form that usvg writes: groups, paths, images and their definitions.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::files::Escaped;
use crate::geometry::Rect;

pub(super) const LINK: &str = "xlink:href";
/// The attributes that may name definitions, as `url(#ID)`.
const REFERRING: [&str; 5] = ["fill", "stroke", "clip-path", "mask", "filter"];

/// An element with all that is in it. It displays as XML.
#[derive(Clone, Debug)]
pub struct Element {
    pub(super) tag: String,
    pub(super) attributes: BTreeMap<String, String>,
    pub(super) children: Vec<Self>,
}

impl Element {
    pub(super) fn new(tag: &str, children: Vec<Self>) -> Self {
        Self {
            tag: tag.into(),
            attributes: BTreeMap::new(),
            children,
        }
    }

    pub(super) fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    pub(super) fn set(&mut self, name: &str, value: impl ToString) {
        self.attributes.insert(name.into(), value.to_string());
    }

    pub(super) fn is_definitions(&self) -> bool {
        self.tag == "defs"
    }

    /// Visits this element and all in it, each before its children.
    pub(super) fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for child in &mut self.children {
            child.visit(visit);
        }
    }

    /// A group that shows only what lies inside these rings of path data.
    pub(super) fn clipped_to(self, id: &str, path_data: &str) -> Self {
        let path = Self::new("path", Vec::new())
            .with("d", path_data)
            .with("clip-rule", "evenodd");
        let clip = Self::new("clipPath", vec![path]).with("id", id);
        let clipped = Self::new("g", vec![self]).with("clip-path", format!("url(#{id})"));
        Self::new("g", vec![Self::new("defs", vec![clip]), clipped])
    }

    pub(super) fn clipped_to_rect(self, Rect { min, max }: Rect) -> Self {
        let data = format!(
            "M {} {} H {} V {} H {} Z",
            min.x, min.y, max.x, max.y, min.x
        );
        self.clipped_to("beans-page", &data)
    }

    /// Gives the ids that are in use new names that start with `prefix`, and drops the others.
    pub(super) fn rename_ids(&mut self, prefix: &str) {
        let mut names = BTreeMap::new();
        let mut rename = |id: &str| {
            let fresh = format!("{prefix}{}", names.len() + 1);
            names.entry(id.to_owned()).or_insert(fresh).clone()
        };
        self.visit(&mut |element| {
            for (name, value) in &mut element.attributes {
                let ids = references(value).filter(|_| REFERRING.contains(&name.as_str()));
                let urls: Vec<String> = ids
                    .into_iter()
                    .flatten()
                    .map(|id| format!("url(#{})", rename(id)))
                    .collect();
                if !urls.is_empty() {
                    *value = urls.join(" ");
                } else if let Some(id) = value.strip_prefix('#').filter(|_| name == LINK) {
                    *value = format!("#{}", rename(id));
                }
            }
        });
        let mut taken = BTreeSet::new();
        self.visit(&mut |element| {
            if let Some(id) = element.attributes.remove("id")
                && let Some(name) = names.get(&id)
                && taken.insert(name)
            {
                element.set("id", name);
            }
        });
    }
}

/// The ids in a list of `url(#ID)`.
fn references(value: &str) -> Option<impl Iterator<Item = &str>> {
    Some(
        value
            .strip_prefix("url(#")?
            .strip_suffix(')')?
            .split(") url(#"),
    )
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.tag)?;
        for (name, value) in &self.attributes {
            write!(f, r#" {name}="{}""#, Escaped(value))?;
        }
        if self.children.is_empty() {
            return writeln!(f, "/>");
        }
        writeln!(f, ">")?;
        for child in &self.children {
            child.fmt(f)?;
        }
        writeln!(f, "</{}>", self.tag)
    }
}
