//! The XML of `world.xml`, built as a tree.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};

pub struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    children: Vec<Element>,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new() }
    }

    pub fn with(self, name: &'static str, value: impl ToString) -> Self {
        self.maybe(name, Some(value))
    }

    pub fn maybe(mut self, name: &'static str, value: Option<impl ToString>) -> Self {
        self.attributes.extend(value.map(|value| (name, value.to_string())));
        self
    }

    pub fn flag(self, name: &'static str, value: bool) -> Self {
        self.with(name, if value { "True" } else { "False" })
    }

    pub fn list<T: ToString>(self, name: &'static str, values: impl IntoIterator<Item = T>) -> Self {
        self.with(name, values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(","))
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// With children, and a `Count` of them.
    pub fn counting(self, children: impl IntoIterator<Item = Self>) -> Self {
        let parent = self.holding(children);
        let count = parent.children.len();
        parent.with("Count", count)
    }

    pub fn document(&self) -> io::Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), '\t', 1);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        self.write(&mut xml)?;
        Ok([xml.into_inner(), vec![b'\n']].concat())
    }

    fn write(&self, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let element = xml
            .create_element(self.name)
            .with_attributes(self.attributes.iter().map(|(key, value)| (*key, value.as_str())));
        if self.children.is_empty() {
            return element.write_empty().map(drop);
        }
        element.write_inner_content(|xml| self.children.iter().try_for_each(|child| child.write(xml))).map(drop)
    }
}
