//! Freeworld3D's XML as it is really written: names in any letter case, and numbers with decimal commas.

use anyhow::Context;

use super::document::XmlNode;
use crate::import::text;
use crate::world::limits::{self, Limit};
use crate::world::unused_name;

const ROOM_FOR_A_NUMBER: usize = 8;

/// An element whose names are matched in any letter case.
#[derive(Clone, Copy)]
pub struct Element<'a>(pub &'a XmlNode);

impl<'a> Element<'a> {
    pub fn is(self, name: &str) -> bool {
        self.0.name.eq_ignore_ascii_case(name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.0.children.iter().map(Self).find(|child| child.is(name))
    }

    /// The elements at the end of a path of names.
    pub fn descendants(self, path: &[&str]) -> Vec<Self> {
        path.iter().fold(vec![self], |level, name| {
            level.iter().flat_map(|parent| parent.0.children.iter().map(Self)).filter(|child| child.is(name)).collect()
        })
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.0.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The name of a file; the format writes `-1` for none.
    pub fn file(self, name: &str) -> Option<&'a str> {
        self.text(name).filter(|file| !matches!(file.trim(), "" | "-1"))
    }

    pub fn flag(self, name: &str) -> bool {
        self.says(name, "true")
    }

    pub fn number(self, name: &str) -> anyhow::Result<Option<f32>> {
        let number = self.text(name).map(text::number).transpose();
        Ok(number.with_context(|| format!("in {name} of <{}>", self.0.name))?.map(|value| value as f32))
    }

    /// A size or distance, where 0 means that none was set.
    pub fn amount(self, name: &str, limit: Limit, default: f32) -> anyhow::Result<f32> {
        Ok(self.number(name)?.filter(|&value| value > 0.0).map_or(default, |value| limit.clamp(value)))
    }

    /// `N` numbers between commas, any of which may itself have a decimal comma.
    pub fn vector<const N: usize>(self, name: &str) -> Option<[f32; N]> {
        let pieces: Vec<&str> = self.text(name)?.split(',').map(str::trim).collect();
        let mut surplus = pieces.len().checked_sub(N)?;
        let mut rest = pieces.as_slice();
        let mut numbers = Vec::new();
        while let [first, after @ ..] = rest {
            let is_fraction = |piece: &&str| piece.len() >= 4 && piece.bytes().all(|byte| byte.is_ascii_digit());
            let joined = surplus > 0
                && !first.contains('.')
                && (after.first().is_some_and(is_fraction) || rest.len() == 2 * surplus);
            let taken = if joined { 2 } else { 1 };
            numbers.push(text::number(&rest.get(..taken)?.join(".")).ok()? as f32);
            surplus = surplus + 1 - taken;
            rest = &rest[taken..];
        }
        numbers.try_into().ok()
    }

    pub fn colour(self, name: &str) -> Option<[u8; 3]> {
        self.vector(name).map(|channels| channels.map(|channel| channel as u8))
    }

    pub fn says(self, name: &str, value: &str) -> bool {
        self.text(name).is_some_and(|text| text.trim().eq_ignore_ascii_case(value))
    }

    /// An attribute as a name that a world accepts, and that `is_taken` does not rule out.
    pub fn name(self, attribute: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let kept = self.text(attribute).unwrap_or("").chars().filter(|&letter| !limits::is_unprintable(letter));
        let name: String = kept.take(limits::MAX_NAME_CHARS).collect();
        let name = if name.trim().is_empty() { fallback } else { &name };
        if !is_taken(name) {
            return name.to_owned();
        }
        unused_name(&name.chars().take(limits::MAX_NAME_CHARS - ROOM_FOR_A_NUMBER).collect::<String>(), is_taken)
    }
}
