//! Text as people's programs write it.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use roxmltree::{Document, ParsingOptions};

use super::{ImportError, read_bytes, reading};

const MAX_TEXT_BYTES: u64 = 256 << 20;
/// How deep XML elements and scene nodes may nest.
pub const MAX_NESTING: usize = 128;

/// UTF-8, or whatever a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn read_text(path: &Path) -> Result<String, ImportError> {
    reading(path, || Ok(decode(&read_bytes(path, MAX_TEXT_BYTES)?).into_owned()))
}

pub fn read_standard_input() -> Result<String, ImportError> {
    reading(Path::new("standard input"), || {
        let mut bytes = Vec::new();
        std::io::stdin().take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
        Ok(decode(&bytes).into_owned())
    })
}

/// A number that a user typed.
pub fn parse_number(text: &str) -> Result<f32, String> {
    number(text).map(|value| value as f32).map_err(|error| error.to_string())
}

/// A finite number with a decimal point or a decimal comma.
pub fn number(text: &str) -> anyhow::Result<f64> {
    let text = text.trim();
    let value = text.parse().or_else(|_| text.replace(',', ".").parse());
    value.ok().filter(|value: &f64| value.is_finite()).with_context(|| format!("{:?} is not a number", clipped(text)))
}

/// Enough of `text` to quote in a message.
pub fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}

pub fn parse_xml(text: &str) -> anyhow::Result<Document<'_>> {
    // The tree parser recurses, so depth is measured first with one that does not.
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0_usize);
    while let Ok(event) = reader.read_event() {
        match event {
            quick_xml::events::Event::Start(_) => depth += 1,
            quick_xml::events::Event::End(_) => depth = depth.saturating_sub(1),
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
        ensure!(depth <= MAX_NESTING, "its elements nest more than {MAX_NESTING} deep");
    }
    Document::parse_with_options(text.trim_start(), ParsingOptions::default()).context("it is not well-formed XML")
}
