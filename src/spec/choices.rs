//! The options whose value is one of a few words.

use crate::{geometry, layout, placement};

/// Declares an enum with the word for each variant. After `as` comes the working type that has the
/// same variants, and which the public API is to stay free of.
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        pub enum $Name:ident as $Working:ty { $($(#[$doc:meta])* $Variant:ident = $word:literal,)+ }
    ) => {
        choice! { $(#[$attribute])* pub enum $Name { $($(#[$doc])* $Variant = $word,)+ } }

        impl $Name {
            pub(crate) fn resolve(self) -> $Working {
                match self {
                    $(Self::$Variant => <$Working>::$Variant,)+
                }
            }
        }
    };
    (
        $(#[$attribute:meta])*
        pub enum $Name:ident { $($(#[$doc:meta])* $Variant:ident = $word:literal,)+ }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $(#[$attribute])*
        #[non_exhaustive]
        pub enum $Name {
            $($(#[$doc])* $Variant,)+
        }

        impl $Name {
            pub(super) const NAMED: &[(&str, Self)] = &[$(($word, Self::$Variant)),+];
        }
    };
}

choice! {
    /// How the sprites of a layer are spread.
    pub enum Strategy as layout::Strategy {
        /// Anywhere that is free.
        Random = "random",
        /// On a [`Lattice`].
        Grid = "grid",
        /// In groups, with open ground between them.
        Clustered = "clustered",
        /// Evenly, but in no pattern.
        Poisson = "poisson",
        /// Settled by sliding and turning, to even gaps or as tightly as they go.
        Packed = "packed",
    }
}

choice! {
    /// The pattern of a grid.
    pub enum Lattice as placement::Lattice {
        /// Rows and columns.
        Square = "square",
        /// Six neighbours at the same distance.
        Hex = "hex",
        /// Every second row is shifted by half.
        Brick = "brick",
        /// Every second column is dropped by half.
        HalfDrop = "half-drop",
    }
}

choice! {
    /// Which sprite goes on which site of a grid.
    pub enum Order {
        /// Any, in the ratio of their weights.
        Random = "random",
        /// Each in turn, with every row starting one later.
        Alternate = "alternate",
    }
}

choice! {
    /// How the tiles of a repeat lie beside each other.
    pub enum Repeat as geometry::Repeat {
        /// In rows and columns.
        Straight = "straight",
        /// Every second column is lower by half a tile.
        HalfDrop = "half-drop",
        /// Every second row is shifted by half a tile.
        Brick = "brick",
    }
}

choice! {
    /// Which side of a line sprites are on.
    pub enum Side as geometry::Side {
        /// To the left of one who walks a path on screen.
        Left = "left",
        /// To the right.
        Right = "right",
        /// Within an outline or a closed path.
        In = "in",
        /// Outside it.
        Out = "out",
        /// Either.
        Both = "both",
    }
}

choice! {
    /// A face of a ground.
    pub enum Surface as layout::Surface {
        /// What sprites stand on.
        Floor = "floor",
        /// What they hang from by their tops.
        Ceiling = "ceiling",
        /// What they cling to by their sides.
        Wall = "wall",
    }
}

choice! {
    /// The order in which the sprites of a layer are drawn.
    pub enum Stack as layout::Stack {
        /// Those lower on the canvas are in front.
        Y = "y",
        /// Those later in the list are in front. Along a line, the list is in the line's order.
        Placed = "placed",
    }
}

choice! {
    /// How turned and scaled art is sampled.
    pub enum Filter as layout::Filter {
        /// Neighbouring pixels are blended.
        Smooth = "smooth",
        /// Pixels stay sharp, which suits pixel art.
        Nearest = "nearest",
    }
}

choice! {
    /// How hard pictures are compressed.
    #[derive(Default)]
    pub enum Compression {
        /// Quick to write.
        #[default]
        Fast = "fast",
        /// Slower, for a smaller file.
        Small = "small",
    }
}

choice! {
    /// The axes along which a canvas wraps, or sprites are mirrored.
    pub enum Axes {
        /// Neither.
        None = "none",
        /// Left and right.
        X = "x",
        /// Top and bottom.
        Y = "y",
        /// Both.
        Both = "both",
    }
}

impl Axes {
    pub(crate) fn resolve(self) -> geometry::Axes {
        geometry::Axes {
            x: matches!(self, Self::X | Self::Both),
            y: matches!(self, Self::Y | Self::Both),
        }
    }
}
