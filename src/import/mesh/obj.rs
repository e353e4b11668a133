//! Wavefront OBJ and its material libraries, made ready for ufbx.

use std::path::Path;

use super::draft::Draft;
use super::fbx::{draft, load};
use crate::import::locate::locate;
use crate::import::{read_text, text};

pub fn parse(bytes: &[u8], path: &Path) -> anyhow::Result<Draft> {
    let obj = with_decimal_points(&text::decode(bytes));
    let folder = path.parent().unwrap_or(Path::new(""));
    // A library's name may hold spaces, or the line may name several; with none found, one named like the mesh.
    let mut libraries = Vec::new();
    for names in obj.lines().filter_map(|line| line.trim_start().strip_prefix("mtllib")) {
        match locate(folder, names, &[]) {
            Some(library) => libraries.push(library),
            None => libraries.extend(names.split_whitespace().filter_map(|name| locate(folder, name, &[]))),
        }
    }
    if libraries.is_empty() {
        libraries.extend(
            path.with_extension("mtl").file_name().and_then(|name| locate(folder, &name.to_string_lossy(), &[])),
        );
    }
    libraries.dedup();
    let mtl: Vec<String> = libraries.iter().filter_map(|library| read_text(library).ok()).collect();
    let mtl = with_decimal_points(&mtl.join("\n"));

    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Obj,
        obj_mtl_data: mtl.as_bytes().into(),
        ..Default::default()
    };
    draft(&*load(obj.as_bytes(), options)?)
}

/// Exporters that follow the system's locale write `v 0,5 1,25 0`.
fn with_decimal_points(content: &str) -> String {
    let mut fixed = String::with_capacity(content.len());
    for line in content.split(['\n', '\r']) {
        let numeric =
            matches!(line.split_whitespace().next(), Some("v" | "vt" | "vn" | "Ka" | "Kd" | "Ks" | "Ns" | "Ni" | "d"));
        if numeric && line.contains(',') {
            fixed.push_str(&line.replace(',', "."))
        } else {
            fixed.push_str(line)
        }
        if !line.is_empty() {
            fixed.push('\n');
        }
    }
    fixed
}
