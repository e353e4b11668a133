//! Resolves the imports between shader modules.
//!
//! They are written in a subset of WESL: `import package::module::{a, b};`, ahead of plain WGSL. Linked modules share
//! one namespace, and a test holds each to what it imports.

const IMPORT_PREFIX: &str = "import package::";

pub struct ShaderImport<'a> {
    pub module: &'a str,
    /// Only the tests need them, since a module is linked whole.
    #[cfg_attr(not(test), expect(dead_code))]
    pub items: Vec<&'a str>,
}

pub struct ShaderSource<'a> {
    pub name: &'a str,
    pub imports: Vec<ShaderImport<'a>>,
    /// The WGSL that follows the imports.
    pub body: &'a str,
}

impl<'a> ShaderSource<'a> {
    pub fn parse(name: &'a str, text: &'a str) -> Self {
        let mut imports = Vec::new();
        let mut body = text;
        while let Some((_, rest)) = body.split_once(IMPORT_PREFIX)
            && let Some((path, rest)) = rest.split_once(';')
            && let Some((module, items)) = path.split_once("::")
        {
            let items = items.split([',', '{', '}']).map(str::trim).filter(|item| !item.is_empty()).collect();
            imports.push(ShaderImport { module, items });
            body = rest;
        }
        Self { name, imports, body }
    }
}

/// The WGSL of the module `root` and, once each, of all that it imports from.
pub fn link(modules: &[ShaderSource], root: &str) -> String {
    let mut wgsl = String::new();
    let mut linked = Vec::new();
    let mut pending = vec![root];
    while let Some(name) = pending.pop() {
        if linked.contains(&name) {
            continue;
        }
        linked.push(name);
        // The sources are part of the program, and a test links every one.
        let module = modules.iter().find(|module| module.name == name).expect("an import names a shader module");
        pending.extend(module.imports.iter().map(|import| import.module));
        wgsl += &format!("// module {name}\n{}\n", module.body);
    }
    wgsl
}
