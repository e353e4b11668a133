//! Holds the source to the layers and the style that `docs/architecture.md` gives it.

use std::collections::BTreeSet;

use syn::visit::{self, Visit};

use crate::support::source::{SourceFile, source_files};

/// Each layer, with the layers and the restricted libraries that it may use.
const LAYERS: [(&str, &[&str]); 10] = [
    ("world", &[]),
    ("bake", &["world"]),
    ("edit", &["world"]),
    ("import", &["world"]),
    ("export", &["world", "bake"]),
    ("project", &["world", "rusqlite"]),
    ("render", &["world", "bake", "wgpu"]),
    ("starter", &["world", "edit"]),
    ("app", &["starter", "world", "bake", "edit", "import", "export", "project", "render", "wgpu", "eframe"]),
    ("cli", &["starter", "world", "edit", "import", "export", "project", "render", "app", "clap"]),
];

/// Every path that a file names, outside its unit tests. One that starts in the crate is given from `crate`.
fn paths_in(file: &SourceFile) -> Vec<Vec<String>> {
    #[derive(Default)]
    struct Paths {
        prefix: Vec<String>,
        found: Vec<Vec<String>>,
    }

    impl Visit<'_> for Paths {
        fn visit_item_mod(&mut self, module: &syn::ItemMod) {
            if module.ident != "tests" {
                visit::visit_item_mod(self, module);
            }
        }

        fn visit_visibility(&mut self, _: &syn::Visibility) {}

        fn visit_use_path(&mut self, path: &syn::UsePath) {
            self.prefix.push(path.ident.to_string());
            self.visit_use_tree(&path.tree);
            self.prefix.pop();
        }

        fn visit_use_name(&mut self, name: &syn::UseName) {
            self.found.push([self.prefix.clone(), vec![name.ident.to_string()]].concat());
        }

        fn visit_use_rename(&mut self, name: &syn::UseRename) {
            self.found.push([self.prefix.clone(), vec![name.ident.to_string()]].concat());
        }

        fn visit_use_glob(&mut self, _: &syn::UseGlob) {
            self.found.push(self.prefix.clone());
        }

        fn visit_path(&mut self, path: &syn::Path) {
            if path.segments.len() > 1 {
                self.found.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
            }
            visit::visit_path(self, path);
        }
    }

    let mut paths = Paths::default();
    paths.visit_file(&file.syntax);
    let from_crate = |path: Vec<String>| {
        let ups = path.iter().take_while(|name| *name == "super").count();
        if ups == 0 {
            return path;
        }
        [&["crate".to_owned()], &file.module[..file.module.len() - ups], &path[ups..]].concat()
    };
    paths.found.into_iter().map(from_crate).collect()
}

#[test]
fn layers_use_only_what_they_may() {
    let restricted: BTreeSet<&str> =
        LAYERS.iter().flat_map(|(layer, uses)| [layer].into_iter().chain(*uses)).copied().collect();
    let mut faults = BTreeSet::new();
    for file in source_files() {
        let own = file.module.first().map_or("", String::as_str);
        // A small module at the top, such as `progress`, serves every layer, and so may use none.
        let may_use = LAYERS.iter().find(|layer| layer.0 == own).map_or(&[][..], |layer| layer.1);
        for path in paths_in(&file) {
            let is_ours = path[0] == "crate";
            let used = path[usize::from(is_ours)].as_str();
            let is_layer = LAYERS.iter().any(|layer| layer.0 == used);
            if restricted.contains(used) && is_layer == is_ours && used != own && !may_use.contains(&used) {
                faults.insert(format!("{} may not use {used}", file.module.join("::")));
            }
        }
    }
    assert_eq!(faults, BTreeSet::new());
}
