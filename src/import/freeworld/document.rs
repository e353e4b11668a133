//! Reads `world.xml` as a stream. Placed meshes, of which there may be millions, stay out of the tree.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use quick_xml::XmlVersion;
use quick_xml::encoding::DecodingReader;
use quick_xml::events::{BytesStart, Event};

use super::Element;
use crate::import::text::MAX_TEXT_BYTES;
use crate::import::{file_length, xml};
use crate::progress::Progress;

pub const SCENE_LAYER: [&str; 2] = ["SceneLayers", "SceneLayer"];
const PLACED_MESH: [&str; 3] = ["SceneLayers", "SceneLayer", "SceneMesh"];
const MALFORMED: &str = "it is not well-formed XML";
/// Two million placed meshes, each with the longest name, stay under this.
const MAX_FILE_BYTES: u64 = 4 << 30;

pub struct XmlNode {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<XmlNode>,
}

impl XmlNode {
    fn new(start: &BytesStart) -> anyhow::Result<Self> {
        let mut attributes = Vec::new();
        for attribute in start.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned();
            attributes.push((attribute.key.local_name().into_inner().to_owned(), value));
        }
        Ok(Self { name: start.local_name().into_inner().to_owned(), attributes, children: Vec::new() })
    }
}

/// Returns the root element. Each `SceneMesh` goes to `place`, with the number of its scene layer from 0.
pub fn read(
    path: &Path,
    progress: &Progress,
    mut place: impl FnMut(usize, XmlNode) -> anyhow::Result<()>,
) -> anyhow::Result<XmlNode> {
    let length = file_length(path)?;
    ensure!(length <= MAX_FILE_BYTES, "it is over the limit of {} GiB for its kind", MAX_FILE_BYTES >> 30);
    progress.begin(length as usize);
    let mut file = BufReader::new(File::open(path)?);
    let encoding = xml::encoding_of(file.fill_buf()?)?;
    let mut text = DecodingReader::new(file);
    text.set_encoding(encoding);
    let mut reader = quick_xml::Reader::from_reader(text);
    reader.config_mut().expand_empty_elements = true;

    let mut buffer = Vec::new();
    let mut open: Vec<XmlNode> = Vec::new();
    let mut scene_layers = 0;
    let mut tree_bytes = 0;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(start)) => {
                open.push(XmlNode::new(&start).context(MALFORMED)?);
                xml::check_depth(open.len())?;
                if !is_at(&open, &PLACED_MESH) {
                    tree_bytes += buffer.len() as u64;
                }
                ensure!(
                    tree_bytes <= MAX_TEXT_BYTES,
                    "it has over {} MiB besides its placed meshes",
                    MAX_TEXT_BYTES >> 20
                );
            }
            Ok(Event::End(_)) => {
                let is_placed_mesh = is_at(&open, &PLACED_MESH);
                scene_layers += usize::from(is_at(&open, &SCENE_LAYER));
                let node = open.pop().context(MALFORMED)?;
                match open.last_mut() {
                    None => return Ok(node),
                    Some(_) if is_placed_mesh => place(scene_layers, node)?,
                    Some(parent) => parent.children.push(node),
                }
            }
            Ok(Event::Eof) => bail!("{MALFORMED}: it ends too soon"),
            Ok(_) => {}
            Err(quick_xml::Error::Encoding(_)) => bail!(
                "it is not valid {} text; save it as UTF-8, or name its encoding in a first line such as \
                <?xml version=\"1.0\" encoding=\"windows-1252\"?>",
                reader.get_ref().encoding().name()
            ),
            Err(error) => bail!("{MALFORMED}: {error}, at byte {}", reader.error_position()),
        }
        progress.advance(buffer.len())?;
    }
}

/// Whether the open elements are the root and then those of `path`.
fn is_at(open: &[XmlNode], path: &[&str]) -> bool {
    open.len() == path.len() + 1 && open[1..].iter().zip(path).all(|(node, name)| Element(node).is(name))
}
