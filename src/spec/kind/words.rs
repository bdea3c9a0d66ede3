//! Values that are one word, name or path.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::protocol::Kind;
use crate::colour::Tint;
use crate::error::{Result, unknown};
use crate::files::composed;
use crate::spec::choices::Axes;
use crate::spec::origin::Origin;
use crate::spec::raw::Value;
use crate::spec::values::{Destination, Seed};

pub(super) fn string_schema() -> Json {
    json!({"type": "string"})
}

/// One of these words, in any letter case.
pub struct Choice<T: 'static>(pub &'static [(&'static str, T)]);

impl<T> Choice<T> {
    fn words(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(word, _)| *word)
    }
}

impl<T: Copy> Kind for Choice<T> {
    type Value = T;

    fn parse(&self, raw: &Value) -> Result<T> {
        let written = raw.text()?.trim();
        for &(word, value) in self.0 {
            if word.eq_ignore_ascii_case(written) {
                return Ok(value);
            }
        }
        Err(raw.error(unknown("value", written, self.words())))
    }

    fn schema(&self) -> Json {
        json!({"enum": self.words().collect::<Vec<_>>()})
    }
}

pub struct Switch;

impl Kind for Switch {
    type Value = bool;

    fn parse(&self, raw: &Value) -> Result<bool> {
        const WORDS: Choice<bool> = Choice(&[
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
            ("on", true),
            ("off", false),
        ]);
        WORDS.parse(raw)
    }

    fn schema(&self) -> Json {
        json!({"type": "boolean"})
    }
}

/// `x`, `y`, `both` or `none`; as a switch, both or none.
pub struct AxesKind;

impl Kind for AxesKind {
    type Value = Axes;

    fn parse(&self, raw: &Value) -> Result<Axes> {
        match Switch.parse(raw) {
            Ok(true) => Ok(Axes::Both),
            Ok(false) => Ok(Axes::None),
            Err(_) => Choice(Axes::NAMED).parse(raw),
        }
    }

    fn schema(&self) -> Json {
        json!({"enum": ["x", "y", "both", "none", true, false]})
    }
}

/// A name that something else may refer to, in Unicode's composed form.
pub struct Name;

impl Kind for Name {
    type Value = String;

    fn parse(&self, raw: &Value) -> Result<String> {
        raw.text().map(String::from)
    }

    fn check(&self, name: String, origin: &Origin) -> Result<String> {
        Ok(composed(&Region.check(name, origin)?))
    }

    fn schema(&self) -> Json {
        string_schema()
    }
}

/// The name of an area, of a part of a map, or of an image. It stays as it was written, since
/// only the whole scene tells which of those it is.
pub struct Region;

impl Kind for Region {
    type Value = String;

    fn parse(&self, raw: &Value) -> Result<String> {
        raw.text().map(String::from)
    }

    fn check(&self, name: String, origin: &Origin) -> Result<String> {
        if name.trim().is_empty() {
            return Err(origin.error("the name is empty"));
        }
        Ok(name)
    }

    fn schema(&self) -> Json {
        string_schema()
    }
}

/// A path as it was written. Its origin knows the folder that it starts from.
pub struct File;

impl Kind for File {
    type Value = PathBuf;

    fn parse(&self, raw: &Value) -> Result<PathBuf> {
        raw.text().map(PathBuf::from)
    }

    fn check(&self, path: PathBuf, origin: &Origin) -> Result<PathBuf> {
        if path.as_os_str().is_empty() {
            return Err(origin.error("the path is empty"));
        }
        Ok(path)
    }

    fn schema(&self) -> Json {
        string_schema()
    }
}

/// A path, or `-`.
pub struct DestinationKind;

impl Kind for DestinationKind {
    type Value = Destination;

    fn parse(&self, raw: &Value) -> Result<Destination> {
        Ok(Destination::new(Path::new(raw.text()?)))
    }

    fn check(&self, destination: Destination, origin: &Origin) -> Result<Destination> {
        match destination {
            Destination::File(path) => File.check(path, origin).map(Destination::File),
            Destination::Stdout => Ok(destination),
        }
    }

    fn schema(&self) -> Json {
        string_schema()
    }
}

pub struct SeedKind;

impl Kind for SeedKind {
    type Value = Seed;

    fn parse(&self, raw: &Value) -> Result<Seed> {
        raw.text().map(Seed::new)
    }

    fn schema(&self) -> Json {
        json!({"type": ["string", "number"]})
    }
}

/// Any text. Only the scene's seed is printed, so only that may be picked at random.
pub struct LayerSeed;

impl Kind for LayerSeed {
    type Value = String;

    fn parse(&self, raw: &Value) -> Result<String> {
        raw.text().map(String::from)
    }

    fn check(&self, seed: String, origin: &Origin) -> Result<String> {
        match Seed::new(&seed) {
            Seed::Text(text) => Ok(composed(&text)),
            Seed::Random => {
                Err(origin.error("only the scene's seed can be random; give any other text"))
            }
        }
    }

    fn schema(&self) -> Json {
        SeedKind.schema()
    }
}

/// An opaque colour, written as in CSS.
pub struct TintKind;

impl Kind for TintKind {
    type Value = Tint;

    fn parse(&self, raw: &Value) -> Result<Tint> {
        let tint = raw.text()?.trim().parse();
        tint.map_err(|reason| raw.error(reason))
    }

    fn schema(&self) -> Json {
        string_schema()
    }
}
