//! Holds the modules to the dependencies that `docs/architecture.md` gives them.

use std::path::Path;

use crate::support::sandbox::files_under;

#[test]
fn modules_use_only_what_they_may() {
    let allowed: [(&str, &[&str]); 10] = [
        ("world", &[]),
        ("edit", &["world"]),
        ("import", &["world"]),
        ("bake", &["world"]),
        ("export", &["world", "bake"]),
        ("project", &["world"]),
        ("render", &["world", "bake", "wgpu"]),
        ("starter", &["world", "edit"]),
        ("app", &["starter", "world", "edit", "import", "export", "project", "bake", "render", "wgpu", "egui"]),
        ("cli", &["starter", "world", "edit", "import", "export", "project", "render", "app"]),
    ];
    for (module, may_use) in allowed {
        for file in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
            let source = std::fs::read_to_string(&file).unwrap();
            let grouped = source
                .split("use crate::{")
                .skip(1)
                .flat_map(|rest| rest.split(';').next().unwrap().split([',', ' ', ':', '}']));
            let named =
                source.split("crate::").skip(1).map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap());
            let modules = named.chain(grouped).filter(|name| allowed.iter().any(|known| known.0 == *name));
            let libraries = ["wgpu", "egui"].into_iter().filter(|library| source.contains(&format!("{library}::")));
            for used in modules.chain(libraries) {
                assert!(used == module || may_use.contains(&used), "{} may not use {used}", file.display());
            }
        }
    }
}
