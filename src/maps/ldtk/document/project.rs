//! A project's file, with those of its levels.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::model::{Heading, Settings};
use super::{Address, Json};
use crate::assets::fits_pattern;
use crate::error::{Error, Result, unknown};
use crate::files::{Reads, Text, paths};
use crate::maps::text;

#[derive(Debug)]
pub struct Project {
    pub file: Text,
    pub settings: Settings,
    /// Those of all its worlds.
    pub levels: Vec<Entry>,
    /// The folder that it was read in, which the paths in beans' own records count from.
    pub home: PathBuf,
}

/// A level, as the project lists it.
#[derive(Debug)]
pub struct Entry {
    pub heading: Heading,
    world: Option<String>,
    /// In the project's file.
    pub(super) span: Range<usize>,
    /// Its own, if it has one.
    pub file: Option<Text>,
}

impl Project {
    pub fn read(path: &Path, reads: &Reads) -> Result<Self> {
        let folder = paths::folder(path);
        Self::parse(text::read(path, reads)?, &mut |written| {
            text::read(&reads.resolve(folder, written), reads)
        })
    }

    /// `level_file` is asked, in their order, for the files that levels name.
    pub(super) fn parse(
        file: Text,
        level_file: &mut dyn FnMut(&str) -> Result<Text>,
    ) -> Result<Self> {
        let root = Json::of(&file)?;
        let settings = read_settings(root)?;
        let mut levels = Vec::new();
        for (world, json) in listed_levels(root)? {
            let heading: Heading = json.parse()?;
            let own = heading.external_rel_path.as_deref().map(&mut *level_file);
            let own = own.transpose().map_err(|error| match error {
                Error::Missing { .. } => json.mistake(format!("the level's file {error}")),
                other => other,
            })?;
            if let Some(own) = &own
                && Json::of(own)?.parse::<Heading>()?.iid != heading.iid
            {
                let reason = format!("this is not the level `{}`", heading.identifier);
                return Err(Error::content(&own.path, reason));
            }
            levels.push(Entry {
                heading,
                world,
                span: json.span(),
                file: own,
            });
        }
        Ok(Self {
            home: paths::folder(&file.path).into(),
            file,
            settings,
            levels,
        })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn root(&self) -> Json<'_> {
        whole(&self.file)
    }

    /// The level with its layers, in whichever file that is.
    pub fn json_of<'p>(&'p self, level: &'p Entry) -> Json<'p> {
        match &level.file {
            Some(own) => whole(own),
            None => Json::at(&self.file, level.span.clone()),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Text> {
        let of_levels = self.levels.iter().filter_map(|level| level.file.as_ref());
        std::iter::once(&self.file).chain(of_levels)
    }

    /// The major and the minor version of the editor that saved it.
    pub fn version(&self) -> [u32; 2] {
        version(&self.settings.json_version)
    }

    /// The shortest name that tells a level from all others.
    pub fn name_of(&self, level: &Entry) -> String {
        let is_unique = |name: &String| self.levels_named(name).count() == 1;
        let names = level.names().into_iter().find(is_unique);
        names.unwrap_or_else(|| level.heading.iid.clone())
    }

    pub fn address_of(&self, level: &Entry) -> PathBuf {
        let address = Address {
            file: self.path(),
            level: Some(&self.name_of(level)),
        };
        address.in_file(self.path())
    }

    /// The indices of the levels that fit a name or a pattern. There is at least one.
    pub fn find(&self, pattern: &str) -> Result<Vec<usize>> {
        let found: Vec<_> = self.levels_named(pattern).collect();
        if found.is_empty() {
            let names: Vec<_> = self
                .levels
                .iter()
                .map(|level| self.name_of(level))
                .collect();
            let reason = unknown("level", pattern, names.iter().map(String::as_str));
            return Err(Error::content(self.path(), reason));
        }
        Ok(found)
    }

    fn levels_named(&self, pattern: &str) -> impl Iterator<Item = usize> {
        (0..self.levels.len()).filter(move |&index| {
            let level = &self.levels[index];
            let names = level.names();
            level.heading.iid == pattern || names.iter().any(|name| fits_pattern(pattern, name))
        })
    }
}

impl Entry {
    /// Its own, and that after its world's.
    fn names(&self) -> Vec<String> {
        let own = &self.heading.identifier;
        let in_world = self.world.iter().map(|world| format!("{world}/{own}"));
        std::iter::once(own.clone()).chain(in_world).collect()
    }
}

/// Of a file that is known to be valid.
fn whole(file: &Text) -> Json<'_> {
    let text = file.content.trim();
    Json { file, text }
}

fn read_settings(root: Json) -> Result<Settings> {
    let members = root.members();
    let reason = match members.get("jsonVersion") {
        Some(saved_by) if version(&saved_by.parse::<String>()?) >= [1, 0] => return root.parse(),
        Some(_) => "this project is from before LDtk 1.0; save it in a newer LDtk",
        None if members.contains_key("layerInstances") => {
            "this is one level's file; name its project, as in world.ldtk#LEVEL"
        }
        None => "this is not an LDtk project: it has no `jsonVersion`",
    };
    Err(Error::content(&root.file.path, reason))
}

fn version(text: &str) -> [u32; 2] {
    let mut numbers = text.split('.').map(|number| number.parse().unwrap_or(0));
    [(); 2].map(|()| numbers.next().unwrap_or(0))
}

/// Each level with the name of its world.
fn listed_levels(root: Json<'_>) -> Result<Vec<(Option<String>, Json<'_>)>> {
    let mut levels: Vec<_> = root
        .list("levels")
        .into_iter()
        .map(|json| (None, json))
        .collect();
    for world in root.list("worlds") {
        let name: String = world.required("identifier")?.parse()?;
        let own = world.list("levels").into_iter();
        levels.extend(own.map(|json| (Some(name.clone()), json)));
    }
    Ok(levels)
}
