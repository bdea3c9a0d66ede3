//! An SVG file, and the elements that can be picked from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use usvg::{Options, Tree};

use super::element::Element;
use super::links::Links;
use super::page::Page;
use super::source::{self, SYMBOLS};
use super::{backdrop, lacks, plain};
use crate::assets::wildcard::{WILDCARDS, matches};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::{Reads, composed};
use crate::geometry::{Point, Rect};
use crate::limits;

pub struct Document {
    /// All that it draws.
    pub page: Page,
    /// The same, with a use of each symbol.
    with_symbols: Element,
    /// By id.
    labels: BTreeMap<String, String>,
    /// Whether its size is given in a unit of paper.
    pub is_physical: bool,
    /// What it has that is not drawn.
    pub lacks: BTreeSet<String>,
}

/// An element that was picked.
pub struct Picked {
    pub id: String,
    pub name: String,
}

impl Document {
    pub fn read(path: &Path, reads: &Reads) -> Result<Self> {
        let text = source::read(path, reads)?;
        let xml = text.xml_with_entities()?;
        let links = Links::new(path, reads);
        let options = Options {
            image_href_resolver: links.resolver(),
            max_depth: limits::SVG_DEPTH,
            ..Options::default()
        };
        let tree = Tree::from_xmltree(&xml, &options).map_err(|error| unreadable(path, &error))?;
        drop(options);
        let with_symbols =
            plain::element_of(&tree).map_err(|reason| Error::content(path, reason))?;
        let mut art = with_symbols.clone();
        art.visit(&mut |group| {
            group
                .children
                .retain(|child| child.get("id") != Some(SYMBOLS))
        });
        let size = Point::new(tree.size().width().into(), tree.size().height().into());
        let mut lacks = lacks::lacks(&xml);
        lacks.extend(links.into_failures());
        Ok(Self {
            page: Page {
                path: path.into(),
                art,
                edges: source::has_page(&xml).then_some(Rect::new(Point::ZERO, size)),
            },
            with_symbols,
            labels: source::labels(&xml),
            is_physical: source::is_physical(&xml),
            lacks,
        })
    }

    /// Takes away the shape that lies behind all the art, if it has about this colour.
    pub fn remove_backdrop(&mut self, key: Tint) -> bool {
        backdrop::remove(&mut self.with_symbols, key);
        backdrop::remove(&mut self.page.art, key)
    }

    pub fn has_white_backdrop(&self) -> bool {
        backdrop::remove(&mut self.page.art.clone(), Tint::NONE)
    }

    /// The outermost elements whose label or id fits a pattern, or else the symbols.
    pub fn pick(&self, pattern: &str) -> Vec<Picked> {
        let mut found = self.outermost(&self.page.art, pattern);
        // A wildcard means the motifs, and not the layer or the frame that holds them all.
        while let [(only, _)] = found[..]
            && pattern.contains(WILDCARDS)
        {
            let inner = self.outermost(only, pattern);
            if inner.is_empty() {
                break;
            }
            found = inner;
        }
        if found.is_empty() {
            found = self.outermost(&self.with_symbols, pattern);
        }
        found.into_iter().map(|(_, picked)| picked).collect()
    }

    /// What the elements that can be picked are called.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        let mut unvisited = vec![&self.with_symbols];
        while let Some(element) = unvisited.pop() {
            names.extend(self.names_of(element));
            unvisited.extend(
                element
                    .children
                    .iter()
                    .filter(|child| !child.is_definitions()),
            );
        }
        names
    }

    /// One element in its place, even if that is off the page.
    pub fn element(&self, id: &str) -> Option<Page> {
        let mut art = self.with_symbols.clone();
        keep_only(&mut art, id).then(|| Page {
            path: self.page.path.clone(),
            art,
            edges: None,
        })
    }

    fn outermost<'e>(&self, parent: &'e Element, pattern: &str) -> Vec<(&'e Element, Picked)> {
        let mut found = Vec::new();
        for child in parent
            .children
            .iter()
            .filter(|child| !child.is_definitions())
        {
            let name = self.names_of(child).find(|name| matches(pattern, name));
            match name.zip(child.get("id")) {
                Some((name, id)) => found.push((
                    child,
                    Picked {
                        id: id.into(),
                        name,
                    },
                )),
                None => found.extend(self.outermost(child, pattern)),
            }
        }
        found
    }

    /// Its label, and then its id.
    fn names_of(&self, element: &Element) -> impl Iterator<Item = String> {
        let id = element.get("id").filter(|&id| id != SYMBOLS);
        let id = id.map(|id| {
            id.strip_prefix(SYMBOLS)
                .and_then(|rest| rest.strip_prefix('-'))
                .unwrap_or(id)
        });
        let label = id.and_then(|id| self.labels.get(id)).cloned();
        label.into_iter().chain(id.map(composed))
    }
}

fn unreadable(path: &Path, error: &usvg::Error) -> Error {
    match error {
        usvg::Error::InvalidSize => Error::content(path, "this drawing has no width or no height"),
        usvg::Error::ElementsLimitReached
        | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => Error::limit(
            format!("the drawing in {}", path.display()),
            format!("a million elements, nested {} deep", limits::SVG_DEPTH),
        ),
        error => Error::content(path, format!("cannot read this drawing: {error}")),
    }
}

/// Removes all that is neither the first element with this id nor around it. False if there is none.
fn keep_only(element: &mut Element, id: &str) -> bool {
    if element.get("id") == Some(id) {
        return true;
    }
    let mut is_found = false;
    element.children.retain_mut(|child| {
        if child.is_definitions() {
            return true;
        }
        let holds_it = !is_found && keep_only(child, id);
        is_found |= holds_it;
        holds_it
    });
    is_found
}
