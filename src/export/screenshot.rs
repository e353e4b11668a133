//! Pictures that Sward has drawn. They say so, which lets a later one replace them and nothing else.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use crate::world::Picture;

const KEYWORD: &str = "Software";
const SOFTWARE: &str = "Sward renderer";

pub fn screenshot_png(picture: &Picture) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.size().x, picture.size().y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk(KEYWORD.into(), SOFTWARE.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.pixels().as_flattened())?;
    writer.finish()?;
    Ok(file)
}

pub fn is_screenshot(path: &Path) -> bool {
    let reader = File::open(path).ok().and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
    let is_ours = |chunk: &png::text_metadata::TEXtChunk| chunk.keyword == KEYWORD && chunk.text == SOFTWARE;
    reader.is_some_and(|reader| reader.info().uncompressed_latin1_text.iter().any(is_ours))
}
