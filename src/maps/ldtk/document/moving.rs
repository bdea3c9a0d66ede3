//! A project under another name, whose paths must still lead to the same files.

use std::path::Path;

use super::{Json, Project, Splices};
use crate::error::{Error, Result};
use crate::export::names::UniqueNames;
use crate::files::{Text, paths};
use crate::limits;

/// The members that hold a path, which counts from the project's folder in any of its files.
const PATHS: [&str; 4] = ["relPath", "bgRelPath", "backupRelPath", "__tilesetRelPath"];
/// The members that hold a path in a field whose type is `FilePath`.
const VALUES: [&str; 3] = ["__value", "realEditorValues", "defaultOverride"];
/// These are long, and hold none.
const CELLS: [&str; 3] = ["intGridCsv", "autoLayerTiles", "gridTiles"];

impl Project {
    /// As it would be saved at `path`. As in LDtk, the files of levels go into a folder of that name.
    pub fn moved_to(&self, path: &Path) -> Result<Self> {
        let from = paths::folder(self.path());
        let to = paths::folder(path);
        let change = FolderChange { from, to };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut splices = Splices::new(&self.file);
        let mut names = UniqueNames::default();
        let mut level_files = Vec::new();
        for level in &self.levels {
            let Some(file) = &level.file else { continue };
            let name = names.claim(&file.path.file_stem().unwrap_or_default().to_string_lossy());
            let written = format!("{stem}/{name}.ldtkl");
            let mut own = Splices::new(file);
            change.apply(self.json_of(level), &mut own)?;
            level_files.push(own.into_text(&to.join(&written)));
            let listed = Json::at(&self.file, level.span.clone());
            splices.set(listed.required("externalRelPath")?, written);
        }
        change.apply(self.root(), &mut splices)?;
        self.with_texts(splices.into_text(path), level_files)
    }

    fn with_texts(&self, file: Text, level_files: Vec<Text>) -> Result<Self> {
        let mut level_files = level_files.into_iter();
        let moved = Self::parse(file, &mut |written| {
            let next = level_files.next();
            next.ok_or_else(|| Error::content(self.path(), format!("it has no level at {written}")))
        })?;
        let home = self.home.clone();
        Ok(Self { home, ..moved })
    }
}

struct FolderChange<'p> {
    from: &'p Path,
    to: &'p Path,
}

impl FolderChange<'_> {
    fn apply(&self, root: Json, splices: &mut Splices) -> Result<()> {
        if paths::absolute(self.from) == paths::absolute(self.to) {
            return Ok(());
        }
        self.visit(root, false, 0, splices)
    }

    fn visit(&self, json: Json, is_path: bool, depth: usize, splices: &mut Splices) -> Result<()> {
        if depth > limits::MAP_DEPTH {
            let what = format!("the nesting in {}", json.file.path.display());
            return Err(Error::limit(what, "100 levels"));
        }
        match json.text.as_bytes().first() {
            Some(b'"') if is_path => self.rewrite(json, splices)?,
            Some(b'[') => {
                for item in json.items() {
                    self.visit(item, is_path, depth + 1, splices)?;
                }
            }
            Some(b'{') => {
                for (member, is_path) in members_to_visit(json, is_path) {
                    self.visit(member, is_path, depth + 1, splices)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn rewrite(&self, json: Json, splices: &mut Splices) -> Result<()> {
        let written: String = json.parse()?;
        // A colon belongs to a drive or a URL.
        if !written.is_empty() && !written.starts_with('/') && !written.contains(':') {
            let target = paths::resolve(self.from, &written);
            splices.set(json, paths::relative(self.to, &target));
        }
        Ok(())
    }
}

/// With whether the text in each is a path.
fn members_to_visit(object: Json<'_>, is_within_path: bool) -> Vec<(Json<'_>, bool)> {
    let mut members = object.members();
    members.retain(|name, _| !CELLS.contains(&name.as_str()));
    let is_file_field = members
        .get("__type")
        .is_some_and(|kind| ["\"FilePath\"", "\"Array<FilePath>\""].contains(&kind.text));
    let is_enum = members.contains_key("values");
    let visits = members.into_iter().map(|(name, member)| {
        let is_path = PATHS.contains(&name.as_str())
            || (is_file_field && VALUES.contains(&name.as_str()))
            || (is_within_path && name == "params")
            || (is_enum && name == "externalRelPath");
        (member, is_path)
    });
    visits.collect()
}
