//! Users' text inside XML.

use std::fmt::{self, Write};

/// Text as the value of an XML attribute.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for c in self.0.chars() {
            match c {
                '<' | '>' | '&' | '"' | '\t' | '\n' | '\r' => write!(f, "&#{};", u32::from(c))?,
                // XML has no way to hold these.
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER)?,
                _ => f.write_char(c)?,
            }
        }
        Ok(())
    }
}
