//! Numbers as they are put in messages.

/// A count with its noun, which must take an "s" in the plural: "1 plant", "12,500 plants".
pub fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", indicatif::HumanCount(count))
}
