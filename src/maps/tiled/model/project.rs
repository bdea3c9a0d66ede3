//! The Tiled project that a map belongs to. A map stores only those members of a class that differ
//! from the project's defaults.

use std::path::{Path, PathBuf};

use super::{Classes, Map, Properties};
use crate::error::Result;
use crate::files::paths;
use crate::maps::tiled::document;

impl Map {
    /// The classes of the projects in the map's folder, or else in the nearest one above it.
    pub(in crate::maps) fn classes(&self) -> Result<Classes> {
        let folder = paths::absolute(paths::folder(self.path()));
        let mut found = folder.ancestors().map(|folder| self.projects_in(folder));
        let mut classes = Classes::new();
        for path in found
            .find(|projects| !projects.is_empty())
            .unwrap_or_default()
        {
            let file = document::read(&path, &self.files)?;
            for class in document::parse(&file, "project")?.all("propertytype") {
                let name = class.name().unwrap_or_default();
                classes.entry(name).or_insert_with(|| Properties::of(class));
            }
        }
        Ok(classes)
    }

    fn projects_in(&self, folder: &Path) -> Vec<PathBuf> {
        let names = self.files.list(folder).unwrap_or_default();
        let mut projects: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
        projects
            .retain(|path| paths::extension(path) == "tiled-project" && self.files.is_file(path));
        projects.sort();
        projects
    }
}
