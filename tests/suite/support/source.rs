//! Sward's own source, parsed.

use std::path::Path;

use super::sandbox::files_under;

pub struct SourceFile {
    /// From the crate's root: `["render", "terrain"]` for `src/render/terrain/mod.rs`.
    pub module: Vec<String>,
    pub syntax: syn::File,
}

pub fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let parse = |path: std::path::PathBuf| {
        let stem = path.strip_prefix(&root).unwrap().with_extension("");
        let names = stem.iter().map(|name| name.to_string_lossy().into_owned());
        let syntax = syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap();
        SourceFile { module: names.filter(|name| name != "mod" && name != "lib").collect(), syntax }
    };
    files_under(&root).into_iter().map(parse).collect()
}

pub fn variants_of(name: &str) -> Vec<String> {
    let mut items = source_files().into_iter().flat_map(|file| file.syntax.items);
    let found = items.find_map(|item| match item {
        syn::Item::Enum(item) if item.ident == name => Some(item.variants),
        _ => None,
    });
    found.unwrap().iter().map(|variant| variant.ident.to_string()).collect()
}
