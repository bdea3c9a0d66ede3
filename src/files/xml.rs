//! Text files as XML.

use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
use roxmltree::{Document, ParsingOptions};

use super::text::Text;
use crate::error::{Error, Result};

impl Text {
    /// Parses the text. The caller bounds its size, since a document takes many times the memory
    /// of its text.
    pub fn xml(&self) -> Result<Document<'_>> {
        // Older files name a DTD, which is harmless. Entities would put elements where they are
        // not written.
        if let Some(offset) = self.content.find("<!ENTITY") {
            return Err(self.mistake(offset, "XML entities are not supported"));
        }
        self.xml_with_entities()
    }

    /// As [`Text::xml`], for a file that is never written back. Illustrator's have entities.
    pub fn xml_with_entities(&self) -> Result<Document<'_>> {
        let options = ParsingOptions {
            allow_dtd: true,
            ..Default::default()
        };
        Document::parse_with_options(&self.content, options)
            .map_err(|error| self.xml_mistake(&error))
    }

    fn xml_mistake(&self, error: &roxmltree::Error) -> Error {
        if matches!(error, NoRootNode | UnclosedRootNode | UnexpectedEndOfStream) {
            return self.truncated();
        }
        let place = error.pos();
        let line_start = self.line_start(place.row as usize);
        let before = self.content[line_start..]
            .chars()
            .take(place.col as usize - 1);
        let offset = line_start + before.map(char::len_utf8).sum::<usize>();
        let reason = format!("broken XML: {error}").replace(&format!(" at {place}"), "");
        self.mistake(offset, reason)
    }
}
