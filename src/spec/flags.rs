//! Options by name, and the list of those that are flags.

use super::area::AreaSpec;
use super::field::FieldSpec;
use super::layer::{AMOUNT_KEYS, LayerSpec};
use super::origin::Origin;
use super::raw::{Data, Table, Value, means};
use super::revision::{ErasureSpec, PinSpec};
use super::route::RouteSpec;
use super::scene::{CanvasSpec, OutputSpec, PictureSpec, RevisionSpec};
use super::setting::{Setting, Takes};
use crate::error::{Error, Result, unknown};

/// Options by name, as the flags of `beans place` give them.
///
/// This suits options that come as text. In code, [`Scene::builder`](crate::Scene::builder) lets
/// the compiler check them.
#[derive(Clone, Debug, Default)]
pub struct Options(Vec<(String, String)>);

impl Options {
    /// No options: every default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option to what would follow its flag, or to `true` for a switch. One that repeats
    /// gains a value. Names and values are checked when the options are used.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.0.push((name.into(), value.to_string()));
        self
    }

    pub(super) fn to_table(&self) -> Result<Table> {
        let mut table = Table::empty();
        for (name, text) in &self.0 {
            let setting = flag_named(name)?;
            let origin = Origin::flag(setting.name);
            let mut value = Value {
                data: Data::Text(text.clone()),
                origin: origin.clone(),
            };
            let earlier = table.remove(setting.name);
            if let Takes::Many(_) = setting.takes {
                let mut items = match earlier.map(|earlier| earlier.data) {
                    Some(Data::List(items)) => items,
                    _ => Vec::new(),
                };
                items.push(value);
                value = Value {
                    data: Data::List(items),
                    origin: origin.clone(),
                };
            }
            table.entries.push((origin, value));
        }
        Ok(table)
    }
}

fn flag_named(name: &str) -> Result<&'static Setting> {
    let found = Setting::ALL.iter().find(|flag| means(name, flag.name));
    found.ok_or_else(|| {
        let names = Setting::ALL.iter().map(|flag| flag.name);
        Error::option(name, unknown("option", name, names))
    })
}

impl Setting {
    /// The options that are flags, in the order that help lists them.
    pub const ALL: &[Self] = FLAGS.0.split_at(FLAGS.1).0;

    /// The keys that each say how many sprites a layer has, of which it takes one.
    pub const AMOUNTS: &[&str] = &AMOUNT_KEYS;

    /// The keys of the scene itself, and of each kind of table in it.
    pub fn of_tables() -> impl Iterator<Item = (&'static str, Vec<&'static Self>)> {
        let tables = [
            ("scene", Self::of_scene().collect()),
            ("layer", Self::of_layer().collect()),
            ("obstacle", Self::of_obstacle().collect()),
            ("zone", Self::of_zone().collect()),
            ("field", Self::of_field().collect()),
            ("route", Self::of_route().collect()),
            ("pin", Self::of_pin().collect()),
            ("erase", Self::of_erasure().collect()),
        ];
        tables.into_iter()
    }

    /// The keys that come before a scene's first table.
    pub fn of_scene() -> impl Iterator<Item = &'static Self> {
        let settings = PARTS.into_iter().flatten();
        settings.filter(|setting| !setting.is_per_layer())
    }

    /// The keys of a `[[layer]]`.
    pub fn of_layer() -> impl Iterator<Item = &'static Self> {
        LayerSpec::SETTINGS.iter()
    }

    /// The keys of a `[[field]]`.
    pub fn of_field() -> impl Iterator<Item = &'static Self> {
        FieldSpec::SETTINGS.iter()
    }

    /// The keys of a `[[pin]]`.
    pub fn of_pin() -> impl Iterator<Item = &'static Self> {
        PinSpec::SETTINGS.iter()
    }

    /// The keys of an `[[erase]]`.
    pub fn of_erasure() -> impl Iterator<Item = &'static Self> {
        let shapes = Self::of_obstacle().filter(|setting| setting.name != "name");
        ErasureSpec::SETTINGS.iter().chain(shapes)
    }

    /// The keys of a `[[zone]]`.
    pub fn of_zone() -> impl Iterator<Item = &'static Self> {
        AreaSpec::SETTINGS.iter()
    }

    /// The keys of a `[[route]]`.
    pub fn of_route() -> impl Iterator<Item = &'static Self> {
        RouteSpec::SETTINGS.iter()
    }

    /// The keys of an `[[obstacle]]`.
    pub fn of_obstacle() -> impl Iterator<Item = &'static Self> {
        Self::of_zone().filter(|setting| setting.name != "expect")
    }
}

/// The parts of the spec that have flags.
const PARTS: [&[Setting]; 5] = [
    CanvasSpec::SETTINGS,
    LayerSpec::SETTINGS,
    RevisionSpec::SETTINGS,
    PictureSpec::SETTINGS,
    OutputSpec::SETTINGS,
];
const KEY_COUNT: usize =
    PARTS[0].len() + PARTS[1].len() + PARTS[2].len() + PARTS[3].len() + PARTS[4].len();

/// An array that starts with the flags, and how many those are. A constant has no iterators.
const FLAGS: ([Setting; KEY_COUNT], usize) = {
    let mut flags = [PARTS[0][0]; KEY_COUNT];
    let mut count = 0;
    let mut parts = PARTS.as_slice();
    while let [part, later_parts @ ..] = parts {
        let mut settings = *part;
        while let [setting, later_settings @ ..] = settings {
            if setting.has_flag() {
                flags[count] = *setting;
                count += 1;
            }
            settings = later_settings;
        }
        parts = later_parts;
    }
    (flags, count)
};
