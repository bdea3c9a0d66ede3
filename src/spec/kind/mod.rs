//! The kinds of value that options take. Each parses, checks and describes its values.

mod assignment;
mod compound;
mod entries;
mod fields;
mod numbers;
mod page;
mod protocol;
mod shapes;
mod variations;
mod words;

pub use assignment::Assignment;
pub use compound::{
    BackgroundKind, BorderKind, CellKind, ExpectationKind, GapToKind, NearKind, PivotKind,
    SpritesKind, TuckKind,
};
pub use entries::{INSTANCE, Instance, PROPERTY, Property, is_reserved};
pub use fields::{DistanceKind, FEATURE_SIZE, LevelsKind, LinearKind, NoiseKind, RadialKind};
pub use numbers::{
    COORDINATE, FRACTION, IntervalKind, LENGTH, Number, Pixels, SPRITE_COUNT, SnapKind, Whole,
};
pub use page::{CanvasSide, LengthKind, TilesKind};
pub use protocol::Kind;
pub use shapes::{AreaImageKind, CircleKind, PolygonKind, RectangleKind, StrokeKind, WaypointKind};
pub use variations::{ColourwayKind, SeedsKind, SwapKind};
pub use words::{
    AxesKind, Choice, DestinationKind, File, LayerSeed, Name, Region, SeedKind, Switch, TintKind,
};
