//! Every GPU resource has a label, so that errors and frame captures name it.

use std::path::Path;

use crate::support::sandbox::files_under;

/// The calls to wgpu that make something without one.
const UNLABELLED: [&str; 5] = [
    "label: None",
    "Descriptor::default()",
    "create_view(&Default::default())",
    "create_sampler(&Default::default())",
    "create_command_encoder(&Default::default())",
];

/// The first line of each place in `source` that leaves a label out.
fn unlabelled(source: &str) -> Vec<&str> {
    let mut found: Vec<&str> =
        source.lines().filter(|line| UNLABELLED.iter().any(|call| line.contains(call))).collect();
    for (start, _) in source.match_indices("Descriptor {") {
        let rest = &source[start..];
        let mut depth = 0;
        let is_closed = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == '}' && depth == 0
        };
        let literal = &rest[..rest.find(is_closed).unwrap()];
        // One that is built on another descriptor has that one's label.
        if !literal.contains("label") && literal.contains("..Default::default()") {
            found.extend(literal.lines().next());
        }
    }
    found
}

#[test]
fn every_gpu_resource_has_a_label() {
    for file in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let source = std::fs::read_to_string(&file).unwrap();
        if source.contains("wgpu::") {
            assert_eq!(unlabelled(&source), [""; 0], "in {}", file.display());
        }
    }
}

#[test]
fn a_missing_label_is_found() {
    assert_eq!(unlabelled("&wgpu::SamplerDescriptor { compare, ..Default::default() }").len(), 1);
    assert_eq!(unlabelled("&wgpu::BufferDescriptor { label: None, size }").len(), 1);
    assert_eq!(unlabelled("texture.create_view(&Default::default())").len(), 1);
    assert!(unlabelled("&wgpu::SamplerDescriptor { label: Some(name), ..Default::default() }").is_empty());
}
