//! The scene's file, and the only code that writes it.

use std::path::{Path, PathBuf};

use beans::editing::{SCENE_BYTES, Text, paths, read_bytes};
use beans::{Error, Recipe, Session};
use serde_json::{Value, json};

use super::bounds::Bounds;
use super::flags::Flags;
use super::history::{Direction, History, Rewrite, Step};
use super::refusal::{Refusal, Result};
use super::starter;

/// What a new scene is called until it is saved.
const UNSAVED: &str = "scene.toml";
/// What `place` writes in the current folder if no output is named.
const DEFAULT_OUTPUT: &str = "beans.png";

pub struct Project {
    path: PathBuf,
    /// What the file held when it was last seen; none if it has gone.
    content: Option<Vec<u8>>,
    /// Rises with every change, so that an edit can say which scene it is meant for.
    revision: u64,
    /// Those that replace what the file says.
    pub flags: Flags,
    /// Those that a new scene is made from, until it is saved.
    unsaved: Option<Flags>,
    history: History,
    pub bounds: Bounds,
}

impl Project {
    /// The scene may have mistakes, which the page shows. One in a flag could not be mended there.
    pub fn open(path: &Path, flags: Flags) -> beans::Result<Self> {
        let content = read_bytes(path, SCENE_BYTES)?;
        if let Err(error @ Error::Option { .. }) = Recipe::open(path, &flags.options()) {
            return Err(error);
        }
        Ok(Self::new(path, content, flags))
    }

    pub fn unsaved(flags: Flags) -> beans::Result<Self> {
        Recipe::new(&flags.options())?.first_scene()?;
        let path = Path::new(UNSAVED);
        let text = starter::scene(&flags, path).map_err(|error| Error::content(path, error))?;
        Ok(Self {
            unsaved: Some(flags),
            ..Self::new(path, text.into(), Flags::default())
        })
    }

    fn new(path: &Path, content: Vec<u8>, flags: Flags) -> Self {
        let outline = Session::new().outline(Text::decode(path, content.clone()));
        let outputs = outputs(path, &outline.unwrap_or_default(), &flags);
        Self {
            bounds: Bounds::new(path, &outputs),
            path: path.into(),
            content: Some(content),
            revision: 0,
            flags,
            unsaved: None,
            history: History::default(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self) -> &Path {
        paths::folder(&self.path)
    }

    pub fn text(&self) -> beans::Result<Text> {
        let content = match &self.content {
            Some(content) => content.clone(),
            None => read_bytes(&self.path, SCENE_BYTES)?,
        };
        Text::decode_strictly(&self.path, content)
    }

    /// Says whether the file has changed since it was last seen.
    pub fn look_again(&mut self) -> bool {
        if self.unsaved.is_some() {
            return false;
        }
        let content = read_bytes(&self.path, SCENE_BYTES).ok();
        let has_changed = content != self.content;
        self.revision += u64::from(has_changed);
        self.content = content;
        has_changed
    }

    pub fn check_revision(&self, revision: u64) -> Result<()> {
        if self.unsaved.is_some() {
            return Err(Refusal::invalid("Save the scene first."));
        }
        if revision != self.revision {
            return Err(Refusal::Outdated);
        }
        Ok(())
    }

    /// Writes the scene's new text, with the files that go with it.
    pub fn commit(&mut self, label: String, text: &Text, mut rewrites: Vec<Rewrite>) -> Result<()> {
        if let Some(stray) = rewrites.iter().find(|one| !self.bounds.holds(&one.path)) {
            return Err(Refusal::Outside(stray.path.display().to_string()));
        }
        let after = text.encode_like(self.content.as_deref().unwrap_or_default());
        rewrites.push(Rewrite {
            path: self.path.clone(),
            before: self.content.clone(),
            after: Some(after.clone()),
        });
        if rewrites.iter().any(|one| one.before != one.after) {
            self.history.take(Step { label, rewrites })?;
            self.content = Some(after);
            self.revision += 1;
        }
        Ok(())
    }

    pub fn go(&mut self, direction: Direction) -> Result<()> {
        let Some(step) = self.history.next(direction, self.content.as_deref()) else {
            return Ok(());
        };
        let after = step.rewrites.last().and_then(|scene| scene.after.clone());
        self.history.go(direction)?;
        self.content = after;
        self.revision += 1;
        Ok(())
    }

    /// Gives a new scene its file, which must lie in the current folder and replace nothing.
    pub fn save_as(&mut self, name: &str) -> Result<()> {
        let Some(flags) = &self.unsaved else {
            return Err(Refusal::Outdated);
        };
        let mut path = paths::resolve(Path::new(""), name.trim());
        if path.file_name().is_none() {
            return Err(Refusal::invalid("The scene needs a name."));
        }
        if paths::extension(&path) != "toml" {
            path.as_mut_os_string().push(".toml");
        }
        if !self.bounds.holds(&path) {
            let reason = "Choose a place in the folder that the studio was started in.";
            return Err(Refusal::invalid(reason));
        }
        let mut needed = vec![path.clone()];
        if flags.get("output").is_none() {
            let outputs = starter::default_outputs(flags, &path);
            needed.extend(outputs.iter().map(|name| path.with_file_name(name)));
        }
        if let Some(taken) = needed.iter().find(|file| file.symlink_metadata().is_ok()) {
            let reason = format!("{} exists already. Choose another name.", taken.display());
            return Err(Refusal::invalid(reason));
        }
        let content = starter::scene(flags, &path)?.into_bytes();
        let rewrites = vec![Rewrite {
            path: path.clone(),
            before: None,
            after: Some(content.clone()),
        }];
        let label = String::new();
        Step { label, rewrites }.take()?;
        *self = Self {
            revision: self.revision + 1,
            ..Self::new(&path, content, Flags::default())
        };
        Ok(())
    }

    /// What the page shows of the file.
    pub fn describe(&self) -> Value {
        let label = |direction| {
            let step = self.history.next(direction, self.content.as_deref());
            step.map(|step| &step.label)
        };
        json!({
            "name": self.path.file_name().unwrap_or_default().to_string_lossy(),
            "folder": paths::real(&self.folder().join(".")).to_string_lossy(),
            "revision": self.revision,
            "isSaved": self.unsaved.is_none(),
            "flags": self.flags.to_json(),
            "undo": label(Direction::Undo),
            "redo": label(Direction::Redo),
        })
    }
}

/// The outputs of a scene with this outline, with their placeholders left in.
pub fn outputs(scene: &Path, outline: &Value, flags: &Flags) -> Vec<PathBuf> {
    let (folder, names): (&Path, Vec<&str>) = match (flags.get("output"), &outline["output"]) {
        (Some(names), _) => (Path::new(""), names.iter().map(String::as_str).collect()),
        (None, Value::Null) => (Path::new(""), vec![DEFAULT_OUTPUT]),
        (None, Value::Array(names)) => {
            let names = names.iter().filter_map(Value::as_str);
            (paths::folder(scene), names.collect())
        }
        (None, name) => (paths::folder(scene), Vec::from_iter(name.as_str())),
    };
    let files = names.into_iter().filter(|&name| name != "-");
    files.map(|name| paths::resolve(folder, name)).collect()
}
