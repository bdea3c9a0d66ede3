//! The plain shape that some files have behind their art: a frame's fill, or the paper of a traced
//! picture.

use usvg::{Group, Node, Paint, Path, Rect};

use super::element::Element;
use super::plain::tree_of;
use crate::colour::Tint;

/// Levels by which each channel of a backdrop may differ from the key.
const TOLERANCE: u8 = 24;
/// A backdrop's outline comes this near to each corner of its bounds, as a fraction of their size.
const CORNER: f32 = 0.05;

/// Removes the lowest shapes for as long as they are rectangles of about this colour that reach
/// behind all others. False if there is none.
pub fn remove(art: &mut Element, key: Tint) -> bool {
    let mut has_removed = false;
    while has_backdrop(art, key) && remove_lowest(art) {
        has_removed = true;
    }
    has_removed
}

fn has_backdrop(art: &Element, key: Tint) -> bool {
    let Ok(tree) = tree_of(art) else {
        return false;
    };
    let [Node::Path(lowest), others @ ..] = &leaves(tree.root())[..] else {
        return false;
    };
    let Some(bounds) = lowest.abs_bounding_box() else {
        return false;
    };
    let boxes: Vec<Rect> = others
        .iter()
        .filter_map(|other| other.abs_bounding_box())
        .collect();
    let is_behind = |other: &Rect| bounds.intersect(other).is_some();
    // Some art may lie beside the page.
    let is_behind_most = 2 * boxes.iter().filter(|other| is_behind(other)).count() > boxes.len();
    is_behind_most && has_colour(lowest, key) && fills_its_corners(lowest)
}

fn leaves(group: &Group) -> Vec<&Node> {
    let mut found = Vec::new();
    for child in group.children() {
        match child {
            Node::Group(inner) => found.extend(leaves(inner)),
            leaf => found.push(leaf),
        }
    }
    found
}

fn has_colour(path: &Path, key: Tint) -> bool {
    let Some(Paint::Color(colour)) = path.fill().map(usvg::Fill::paint) else {
        return false;
    };
    let mut channels = [colour.red, colour.green, colour.blue]
        .into_iter()
        .zip(key.0);
    channels.all(|(own, wanted)| own.abs_diff(wanted) <= TOLERANCE)
}

fn fills_its_corners(path: &Path) -> bool {
    let bounds = path.data().bounds();
    let has_corner = |x: f32, y: f32| {
        path.data().points().iter().any(|point| {
            (point.x - x).abs() <= CORNER * bounds.width()
                && (point.y - y).abs() <= CORNER * bounds.height()
        })
    };
    [bounds.left(), bounds.right()]
        .into_iter()
        .all(|x| has_corner(x, bounds.top()) && has_corner(x, bounds.bottom()))
}

fn remove_lowest(group: &mut Element) -> bool {
    for index in 0..group.children.len() {
        let child = &mut group.children[index];
        if child.tag == "path" {
            group.children.remove(index);
            return true;
        }
        if child.tag == "g" && remove_lowest(child) {
            return true;
        }
    }
    false
}
