//! Reading a scene file, as far as is needed to compare two: its sections and their properties.

use crate::export::unescape::unescaped;

/// One line of a scene, or several if a string in it has line breaks.
pub enum Statement<'a> {
    /// Such as `[node name="oak" parent="."]`.
    Section(Section<'a>),
    /// Such as `position = Vector2(1, 2)`. A line of any other form is a key with no value.
    Property { key: &'a str, value: &'a str },
}

pub struct Section<'a> {
    pub kind: &'a str,
    /// Each key, and the first token of its value, or the id of the resource that it names.
    pub attributes: Vec<(&'a str, Token<'a>)>,
}

#[derive(Clone, Copy)]
pub enum Token<'a> {
    /// What stands between two quotes, still escaped.
    String(&'a str),
    /// A name or a number.
    Word(&'a str),
}

impl<'a> Statement<'a> {
    pub fn parse(text: &'a str) -> Self {
        let Some(inside) = text.strip_prefix('[') else {
            let (key, value) = text.split_once(" = ").unwrap_or((text, ""));
            return Self::Property { key, value };
        };
        let mut tokens = tokens(inside);
        let kind = tokens.next().map_or("", Token::raw);
        let mut attributes = Vec::new();
        while let Some(key) = tokens.next() {
            let value = match tokens.next() {
                Some(Token::Word("ExtResource")) => tokens.next(),
                value => value,
            };
            attributes.push((key.raw(), value.unwrap_or(Token::Word(""))));
        }
        Self::Section(Section { kind, attributes })
    }
}

impl Section<'_> {
    pub fn get(&self, key: &str) -> Option<String> {
        let found = self.attributes.iter().find(|(other, _)| *other == key);
        found.map(|(_, value)| unescaped(value.raw()))
    }
}

impl<'a> Token<'a> {
    fn raw(self) -> &'a str {
        match self {
            Self::String(raw) | Self::Word(raw) => raw,
        }
    }
}

/// The strings and words of `text`, without the punctuation between them.
pub fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    const PUNCTUATION: [char; 7] = [' ', '=', ',', '(', ')', '[', ']'];
    std::iter::from_fn(move || {
        text = text.trim_start_matches(PUNCTUATION);
        if text.is_empty() {
            return None;
        }
        if let Some(inside) = text.strip_prefix('"') {
            let end = closing_quote(inside).unwrap_or(inside.len());
            text = inside.get(end + 1..).unwrap_or_default();
            return Some(Token::String(&inside[..end]));
        }
        let (word, rest) = text.split_at(text.find(PUNCTUATION).unwrap_or(text.len()));
        text = rest;
        Some(Token::Word(word))
    })
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut quotes = Quotes {
        is_open: true,
        is_escaped: false,
    };
    inside.bytes().position(|byte| !quotes.is_open_after(byte))
}

/// Follows, a byte at a time, whether text is inside a string.
#[derive(Default)]
pub struct Quotes {
    is_open: bool,
    is_escaped: bool,
}

impl Quotes {
    pub fn is_open_after(&mut self, byte: u8) -> bool {
        if byte == b'"' && !self.is_escaped {
            self.is_open = !self.is_open;
        }
        self.is_escaped = byte == b'\\' && !self.is_escaped;
        self.is_open
    }
}
