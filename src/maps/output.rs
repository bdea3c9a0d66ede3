//! What a run makes of a map: the map dressed, or a picture of it.

use std::path::Path;

use super::guard::wrong_format;
use super::map::{Format, Map};
use super::request::Request;
use super::{ldtk, tiled};
use crate::error::Result;
use crate::files::{Reads, Sink};
use crate::layout::Layout;
use crate::render::scenery::Scenery;

/// Writes the layout on the request's map, or else back to the map that it was read from.
pub fn save(
    layout: &Layout,
    output: &Path,
    format: Format,
    request: &Request,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    let Some(on_map) = &layout.on_map else {
        return match (format, request.map) {
            (Format::Tiled(syntax), _) => {
                tiled::dress::save(layout, output, syntax, request, reads, sink)
            }
            (Format::Ldtk, Some(Map::Ldtk(level))) => {
                ldtk::dress::save(layout, level, output, request, reads, sink)
            }
            (Format::Ldtk, map) => Err(wrong_format(output, map.map(Map::path))),
        };
    };
    match (format, ldtk::is_project(&on_map.path, reads)) {
        (Format::Tiled(syntax), false) => {
            tiled::dress::mend(layout, on_map, output, syntax, request, sink)
        }
        (Format::Ldtk, true) => ldtk::dress::mend(layout, on_map, output, request, sink),
        _ => Err(wrong_format(output, Some(&on_map.path))),
    }
}

/// The layers of the map at `path`, with the layout's sprites where dressing would put them.
pub fn scenery(layout: &Layout, path: &Path, request: &Request, reads: &Reads) -> Result<Scenery> {
    match request
        .map
        .cloned()
        .map_or_else(|| Map::read(path, reads), Ok)?
    {
        Map::Tiled(map) => tiled::scenery(layout, &map, request, reads),
        Map::Ldtk(level) => ldtk::scenery(layout, &level, request),
    }
}

/// The editor whose file this is, if any. Either may name its files `.json`, as layouts are.
pub fn editor_of(path: &Path) -> Option<&'static str> {
    if ldtk::is_project(path, &Reads::default()) {
        return Some("LDtk");
    }
    tiled::is_tiled_file(path).then_some("Tiled")
}
