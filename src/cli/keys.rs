//! Takes a JSON object apart key by key, with errors that name the key. Keys that nobody takes are errors.

use anyhow::{Context, anyhow, bail};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

pub struct Keys(Map<String, Value>);

impl Keys {
    pub fn of(value: Value) -> anyhow::Result<Self> {
        let Value::Object(keys) = value else { bail!("expected an object such as {{\"op\": \"undo\"}}") };
        Ok(Self(keys))
    }

    pub fn optional<T: DeserializeOwned>(&mut self, key: &str) -> anyhow::Result<Option<T>> {
        self.0.shift_remove(key).map(|value| parse(value, 0).with_context(|| key.to_owned())).transpose()
    }

    pub fn required<T: DeserializeOwned>(&mut self, key: &str) -> anyhow::Result<T> {
        let others = self.0.keys().cloned().collect::<Vec<_>>().join(", ");
        self.optional(key)?.with_context(|| format!("{key} is missing (other keys given: {others})"))
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.0.get_mut(key)
    }

    /// All the keys that are left, as the fields of a struct.
    pub fn rest<T: DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        parse(std::mem::take(&mut self.0).into(), 0)
    }

    /// All the keys that are left, as the fields of one variant of an enum.
    pub fn rest_as_variant<T: DeserializeOwned>(&mut self, variant: &str) -> anyhow::Result<T> {
        parse(json!({variant: std::mem::take(&mut self.0)}), 1)
    }

    /// `base`, with the keys that are left in place of its own. Objects are merged, and other values replaced.
    pub fn rest_over<T: serde::Serialize + DeserializeOwned>(&mut self, base: &T) -> anyhow::Result<T> {
        let mut merged = serde_json::to_value(base)?;
        merge(&mut merged, std::mem::take(&mut self.0).into());
        parse(merged, 0)
    }

    pub fn finish(&self) -> anyhow::Result<()> {
        self.0.keys().next().map_or(Ok(()), |key| Err(anyhow!("unknown key `{key}`")))
    }
}

fn merge(base: &mut Value, changes: Value) {
    match (base, changes) {
        (Value::Object(base), Value::Object(changes)) => {
            changes.into_iter().for_each(|(key, change)| merge(base.entry(key).or_insert(Value::Null), change));
        }
        (base, change) => *base = change,
    }
}

/// `hidden` is how many leading steps of an error's path are not the user's own keys.
fn parse<T: DeserializeOwned>(value: Value, hidden: usize) -> anyhow::Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let steps: Vec<String> = error.path().iter().skip(hidden).map(ToString::to_string).collect();
        if steps.is_empty() { anyhow!("{}", error.inner()) } else { anyhow!("{}: {}", steps.join("."), error.inner()) }
    })
}
