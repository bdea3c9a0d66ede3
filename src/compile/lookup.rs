//! What the name of a region stands for.

use crate::assets::Stencil;
use crate::error::{Result, unknown};
use crate::files::{Reads, composed};
use crate::geometry::Collider;
use crate::layout::{Area, Setup};
use crate::maps::Map;
use crate::spec::Spanned;

/// Before a field's name or short form, this makes it a region.
pub const FIELD_PREFIX: &str = "field:";

/// After the name of a region, this lets it be missing.
pub const OPTIONAL: char = '?';

pub enum Found<'s> {
    /// A zone, an obstacle, or a region that was named before.
    Area(&'s Area),
    /// A part of the map, with its selector.
    Selection(String, Vec<Collider>),
    Image(Stencil),
    /// A field, as it would be written where one is asked for.
    Field(Spanned<String>),
    /// An optional region that is not there, with the selector that would have found it.
    Missing(String),
}

pub fn look_up<'s>(
    region: &Spanned<String>,
    setup: &'s Setup,
    map: Option<&Map>,
    reads: &Reads,
) -> Result<Found<'s>> {
    if let Some(found) = find(region, setup, map, reads)? {
        return Ok(found);
    }
    let Some(bare) = region.value.strip_suffix(OPTIONAL) else {
        let name = composed(&region.value);
        return Err(region.error(describe_unknown(&name, setup, map)));
    };
    let bare = Spanned::new(bare.to_string(), region.origin.clone());
    let missing = Found::Missing(composed(&bare.value));
    match find(&bare, setup, map, reads)? {
        Some(Found::Image(stencil)) if !reads.is_file(&stencil.path) => Ok(missing),
        found => Ok(found.unwrap_or(missing)),
    }
}

fn find<'s>(
    region: &Spanned<String>,
    setup: &'s Setup,
    map: Option<&Map>,
    reads: &Reads,
) -> Result<Option<Found<'s>>> {
    let name = composed(&region.value);
    if let Some(area) = setup.area_named(&name) {
        return Ok(Some(Found::Area(area)));
    }
    if let Some(field) = region.value.strip_prefix(FIELD_PREFIX) {
        let origin = region.origin.clone();
        return Ok(Some(Found::Field(Spanned::new(field.into(), origin))));
    }
    if let Some(map) = map
        && let Some(shapes) = map.select(&name).map_err(|error| region.blame(error))?
    {
        return Ok(Some(Found::Selection(name, shapes)));
    }
    let stencil = Stencil::parse(&region.path(reads), reads);
    let stencil = stencil.map_err(|error| region.blame(error))?;
    Ok(stencil.may_be_image(reads).then_some(Found::Image(stencil)))
}

/// Says that no region has this name, and what was probably meant.
fn describe_unknown(name: &str, setup: &Setup, map: Option<&Map>) -> String {
    let selectors = map.map(Map::selectors).unwrap_or_default();
    let areas = setup.obstacles.iter().chain(&setup.zones);
    let mut known: Vec<&str> = areas.map(|area| area.name.as_str()).collect();
    known.extend(selectors.iter().map(String::as_str));
    for selector in &known {
        if let Some((_prefix, rest)) = selector.split_once(':')
            && rest.eq_ignore_ascii_case(name)
        {
            return format!("unknown region `{name}`; did you mean `{selector}`?");
        }
    }
    // A map's properties are too many to list, so they come last.
    known.sort_by_key(|selector| selector.ends_with(']'));
    let hint = if known.is_empty() {
        "; name an image, or a part of a scene or of a map given with --map"
    } else {
        ""
    };
    unknown("region", name, known) + hint
}
