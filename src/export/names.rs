//! Users' names as file names that are safe and distinct on every system.

use std::collections::HashSet;

const MAX_STEM_BYTES: usize = 100;

/// One file stem for each name, in order, distinct even where letter case is ignored.
pub fn file_stems<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let unique = |name: &str| {
        let stem = portable(name);
        let mut candidate = stem.clone();
        let mut number = 1;
        while !taken.insert(fold_case(&candidate)) {
            number += 1;
            candidate = format!("{stem}_{number}");
        }
        candidate
    };
    names.into_iter().map(unique).collect()
}

/// The same for any two names that a file system which ignores case takes for one.
pub fn fold_case(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

fn portable(name: &str) -> String {
    let kept = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let stem: String = name.chars().map(kept).collect();
    let stem = stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].trim_matches(['_', '-']);
    let upper = stem.to_uppercase();
    let numbered_device =
        ["COM", "LPT"].iter().any(|port| upper.strip_prefix(port).is_some_and(|n| n.chars().count() == 1));
    match upper.as_str() {
        "" => "unnamed".into(),
        "CON" | "PRN" | "AUX" | "NUL" => format!("{stem}_"),
        _ if numbered_device => format!("{stem}_"),
        _ => stem.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_portable_and_distinct() {
        let stems = file_stems(["Oak", "oak", "oak_2", "../../up", "con", "LPT1", "???", "fougère/草"]);
        assert_eq!(stems, ["Oak", "oak_2", "oak_2_2", "up", "con_", "LPT1_", "unnamed", "fougère_草"]);
    }
}
