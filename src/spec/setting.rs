//! What help, the manual and the scene's schema know of an option.

/// One option: a key of a scene, and mostly also the flag of `beans place` of the same name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Its name, without dashes in front.
    pub name: &'static str,
    /// What it is about.
    pub group: Group,
    /// The value that its flag takes.
    pub takes: Takes,
    /// One line for the user, with the default.
    pub help: &'static str,
    /// The JSON Schema of its value in a scene.
    pub schema: fn() -> serde_json::Value,
}

/// What an option is about. [`Setting::is_per_layer`] tells which belong in a `[[layer]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The surface, and what is on it already.
    Canvas,
    /// How many sprites, and in what pattern.
    Layer,
    /// How sprites vary and collide.
    Sprites,
    /// Where sprites may go.
    Where,
    /// How sprites vary across the canvas, and from their neighbours.
    Variation,
    /// Following lines and surfaces, and meeting edges.
    Lines,
    /// What becomes of a layout that is kept.
    Revising,
    /// How the layout is drawn.
    Picture,
    /// What is written.
    Output,
    /// The keys of an obstacle or a zone.
    Area,
    /// The keys of a route.
    Route,
    /// The keys of a pin.
    Pin,
    /// The keys of an erasure.
    Erase,
    /// The keys of a field.
    Field,
}

/// The value of a flag. The text is what help shows in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// A switch: `true` or `false`.
    Nothing,
    /// One value.
    One(&'static str),
    /// One value, or `true` for the default one.
    Optional(&'static str),
    /// Any number of values.
    Many(&'static str),
    /// There is no flag, only a key.
    NoFlag,
}

impl Setting {
    /// Whether it belongs in a scene's `[[layer]]`.
    pub fn is_per_layer(&self) -> bool {
        matches!(
            self.group,
            Group::Layer | Group::Sprites | Group::Where | Group::Variation | Group::Lines
        )
    }

    pub(super) const fn has_flag(&self) -> bool {
        !matches!(self.takes, Takes::NoFlag)
    }
}

impl Group {
    /// Its heading in help and in the manual.
    pub fn title(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas",
            Self::Layer => "How many, and in what pattern",
            Self::Sprites => "Sprites",
            Self::Where => "Where sprites may go",
            Self::Variation => "Varying across the canvas",
            Self::Lines => "Lines, surfaces and edges",
            Self::Picture => "Picture",
            Self::Output => "Output",
            Self::Area => "Obstacles and zones",
            Self::Route => "Routes",
            Self::Revising => "Revising, with --keep",
            Self::Pin => "Pins",
            Self::Erase => "Erasures",
            Self::Field => "Fields",
        }
    }
}
