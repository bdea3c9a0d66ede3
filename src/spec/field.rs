//! The options of a field, and the short forms that stand for them.

use std::path::{Path, PathBuf};

use super::declare::options;
use super::field_values::{Distance, Noise, Radial};
use super::kind::{
    DistanceKind, File, LevelsKind, LinearKind, Name, NoiseKind, RadialKind, Region,
};
use super::origin::{Origin, Spanned};
use super::raw::{Data, Table, Value};
use super::setting::Takes::NoFlag;
use super::setting::{Group, Setting};
use super::slot::{Repeated, Single};
use crate::error::Result;

/// A field of a [`SceneBuilder`](crate::SceneBuilder): a value from 0 to 1 at each point.
///
/// It needs one of `noise`, `distance`, `linear`, `radial` and `image`. Each call of `times` adds a
/// factor.
#[derive(Clone, Debug)]
pub struct Field {
    pub(super) spec: FieldSpec,
}

impl Field {
    /// A field with no values yet. Layers and other fields refer to it by `name`.
    pub fn new(name: impl Into<String>) -> Self {
        let spec = FieldSpec::default();
        Self { spec }.name(name)
    }

    pub(super) fn origin(&self, key: &str) -> Origin {
        match self.spec.name.get() {
            Some(name) => Origin::builder(key, &name.value),
            None => Origin::flag(key),
        }
    }
}

options! {
    /// One `[[field]]`.
    pub struct FieldSpec in Field(spec);

    Field {
        /// What layers and other fields call it
        name: Single<String> = Name,
            key "name", flag NoFlag,
            fn(name: impl Into<String>);

        /// Smooth chance, with features about `size` apart and values spread evenly
        noise: Single<Noise> = NoiseKind,
            key "noise", flag NoFlag,
            fn(noise: Noise);

        /// 1 on a region or an earlier layer, falling evenly to 0 at `over` from it
        distance: Single<Distance> = DistanceKind,
            key "distance", flag NoFlag,
            fn(to: impl Into<String>, over: impl Into<f64>) => Distance {
                to: Spanned::new(to.into(), Origin::flag("distance")),
                over: over.into(),
            };

        /// 0 at one side of the canvas and 1 at the other; an angle of 0 runs left to right, and
        /// 90 top to bottom
        linear: Single<f64> = LinearKind,
            key "linear", flag NoFlag,
            fn(angle: impl Into<f64>);

        /// 1 at a centre, falling evenly to 0 at a radius
        radial: Single<Radial> = RadialKind,
            key "radial", flag NoFlag,
            fn(radial: Radial);

        /// An image, read as a mask is
        image: Single<PathBuf> = File,
            key "image", flag NoFlag,
            fn(image: impl AsRef<Path>) => image.as_ref().into();

        /// The value that becomes 0, and the one that becomes 1
        levels: Single<(f64, f64)> = LevelsKind,
            key "levels", flag NoFlag,
            fn(black: impl Into<f64>, white: impl Into<f64>) => (black.into(), white.into());

        /// Fields that it is multiplied by, after `levels`
        times: Repeated<String> = Region,
            key "times", flag NoFlag,
            fn(field: impl Into<String>);
    }
}

impl FieldSpec {
    /// The field that a short form such as `noise:400` stands for; none if it is no short form.
    pub fn from_short_form(given: &Spanned<String>) -> Result<Option<Self>> {
        let (kind, rest) = given.value.split_once(':').unwrap_or((&given.value, ""));
        // A region's name may have colons of its own.
        let arguments = match (kind, rest, rest.rsplit_once(':')) {
            ("linear" | "radial", "", _) => vec![],
            ("linear", angle, None) => vec![("angle", angle)],
            ("noise", size, None) if !size.is_empty() => vec![("size", size)],
            ("distance", _, Some((to, over))) => vec![("to", to), ("over", over)],
            ("noise" | "distance" | "linear" | "radial", ..) => {
                return Err(given.error(format!(
                    "`{}` is none of noise:SIZE, distance:REGION:OVER, linear:ANGLE and radial",
                    given.value
                )));
            }
            _ => return Ok(None),
        };
        let origin = &given.origin;
        let arguments = arguments.into_iter();
        let arguments = arguments.map(|(key, text)| (key, Data::Text(text.into())));
        let source = Data::Table(table(arguments, origin));
        Self::parse(&table([(kind, source)], origin)).map(Some)
    }

    /// Where each of the keys that give it values was written.
    pub fn sources(&self) -> Vec<&Origin> {
        let keys = [
            self.noise.origin(),
            self.distance.origin(),
            self.linear.origin(),
            self.radial.origin(),
            self.image.origin(),
        ];
        keys.into_iter().flatten().collect()
    }
}

/// A table whose values were all written at one place.
fn table<'k>(entries: impl IntoIterator<Item = (&'k str, Data)>, origin: &Origin) -> Table {
    let entries = entries.into_iter().map(|(key, data)| {
        let origin = origin.clone();
        (origin.with_key(key), Value { data, origin })
    });
    Table {
        entries: entries.collect(),
        origin: origin.clone(),
    }
}
