//! The files of levels that a project brings with it.

use super::document::Project;
use crate::files::paths;
use crate::maps::loss::Loss;

/// Names a file that a level of `new` would replace, though it is no part of the `old` project.
pub fn loss(new: &Project, old: Option<&Project>) -> Option<Loss> {
    let known = old.iter().flat_map(|old| old.files());
    let known: Vec<_> = known.map(|file| paths::real(&file.path)).collect();
    let mut files = new.levels.iter().filter_map(|level| level.file.as_ref());
    let foreign =
        files.find(|file| file.path.exists() && !known.contains(&paths::real(&file.path)))?;
    Some(Loss {
        what: format!("one of its levels would replace {}", foreign.path.display()),
        remedy: "choose another name".into(),
    })
}
