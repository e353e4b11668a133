//! XML in the encoding that it declares.

use anyhow::{Context, ensure};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::Event;
use roxmltree::Document;

use super::text::MAX_NESTING;

/// What the start of a file says: its byte-order mark, or else its declaration. XML's default is UTF-8.
pub fn encoding_of(head: &[u8]) -> anyhow::Result<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(head) {
        return Ok(encoding);
    }
    let Ok(Event::Decl(declaration)) = Reader::from_reader(head.trim_ascii_start()).read_event() else {
        return Ok(UTF_8);
    };
    let Some(Ok(name)) = declaration.encoding() else { return Ok(UTF_8) };
    let encoding = Encoding::for_label_no_replacement(name.as_bytes())
        .with_context(|| format!("Sward does not know its encoding, {name:?}; save the file as UTF-8"))?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Ok(encoding.output_encoding())
}

pub fn parse(text: &str) -> anyhow::Result<Document<'_>> {
    // The tree parser recurses, so depth is measured first with one that does not.
    let mut reader = Reader::from_str(text);
    let mut depth = 0_usize;
    while let Ok(event) = reader.read_event() {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof => break,
            _ => {}
        }
        check_depth(depth)?;
    }
    Document::parse(text.trim_start()).context("it is not well-formed XML")
}

pub fn check_depth(depth: usize) -> anyhow::Result<()> {
    ensure!(depth <= MAX_NESTING, "its elements nest more than {MAX_NESTING} deep");
    Ok(())
}
