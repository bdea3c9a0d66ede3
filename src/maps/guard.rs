//! Maps that beans has dressed before: keeping their sprites, and not losing what was done to them by hand.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{Reads, paths};
use crate::layout::{Layout, Setup};
use crate::maps::{Map, Syntax, dress};

/// What a run is about to write.
pub struct Request<'a> {
    pub files: &'a [PathBuf],
    /// The layer of a map that the sprites go above.
    pub above: Option<&'a str>,
    pub force: bool,
    /// Whether the files are only compared with what would be written.
    pub verify: bool,
}

/// The layout or the dressed map that `--keep` names, for a run on `setup`.
pub fn read_kept(path: &Path, setup: &Setup) -> Result<Layout> {
    match Syntax::of_map_named(path) {
        Some(_) => dress::read_dressed(&Map::read(path, &Reads::default())?, setup),
        None => Layout::open(path),
    }
}

/// Refuses a map output that cannot be written, or that would drop someone's work without `--force`.
pub fn check(request: &Request, map: Option<&Map>, keep: Option<&Path>) -> Result<()> {
    let is_same = |a: &Path, b: &Path| paths::real(a) == paths::real(b);
    for output in request.files {
        let Some(syntax) = Syntax::of_map_named(output) else {
            continue;
        };
        map.map(|map| map.check_dressing(output, syntax, request.above))
            .transpose()?;
        if request.force || request.verify {
            continue;
        }
        let is_in_place = map.is_some_and(|map| is_same(map.path(), output));
        let refuse = |loss: String| Err(Error::refused(output, format!("{loss}, or pass --force")));
        let has_content = output
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0);
        let overwritten = match (has_content && !is_in_place)
            .then(|| Map::read(output, &Reads::default()))
            .transpose()
        {
            Ok(overwritten) => overwritten,
            Err(error) => {
                return refuse(format!(
                    "it may hold your work, but cannot be read: {error}\nchoose another name"
                ));
            }
        };
        if let Some(old) = overwritten.as_ref().filter(|old| old.has_user_layers())
            && !map.map_or(Ok(false), |map| old.is_mere_copy(map))?
        {
            return refuse(format!(
                "your own layers in it would be lost; dress it in place with --map {}",
                output.display()
            ));
        }
        for old in map
            .into_iter()
            .chain(&overwritten)
            .filter(|old| old.is_dressed())
        {
            let path = old.path().display();
            if keep.is_some_and(|keep| is_same(keep, old.path())) {
                if let Some(unkeepable_edit) = old.unkeepable_edit() {
                    return refuse(format!(
                        "in {path}, {unkeepable_edit}; move it to a layer of your own"
                    ));
                }
            } else if old.was_edited() || keep.is_none() && old.has_pins() {
                return refuse(format!(
                    "beans' layers in {path} were edited by hand; keep that with --keep {path}"
                ));
            }
        }
    }
    Ok(())
}
