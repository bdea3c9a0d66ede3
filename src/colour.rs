//! Colours as users write them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Red, green, blue and straight (not premultiplied) alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Colour(pub [u8; 4]);

/// An opaque colour that a sprite's pixels are multiplied by. For a bean, the colour of its coat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tint(pub [u8; 3]);

impl Tint {
    /// White, which changes nothing.
    pub const NONE: Self = Self([255; 3]);
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match csscolorparser::parse(text) {
            Ok(colour) => Ok(Self(colour.to_rgba8())),
            Err(_) => Err(format!(
                "`{text}` is not a colour; write one like #5b8c3e or olive"
            )),
        }
    }
}

impl FromStr for Tint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse()? {
            Colour([red, green, blue, 255]) => Ok(Self([red, green, blue])),
            _ => Err(format!("a tint is opaque, but `{text}` is not")),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        Tint([red, green, blue]).fmt(f)?;
        if alpha == 255 {
            Ok(())
        } else {
            write!(f, "{alpha:02x}")
        }
    }
}

impl fmt::Display for Tint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_read_in_css_forms_and_written_as_hex() {
        for (text, hex) in [
            ("#5B8C3E", "#5b8c3e"),
            ("f00", "#ff0000"),
            ("Olive", "#808000"),
            ("#0008", "#00000088"),
        ] {
            assert_eq!(text.parse::<Colour>().unwrap().to_string(), hex);
        }
        assert!("#0008".parse::<Tint>().unwrap_err().contains("opaque"));
    }
}
