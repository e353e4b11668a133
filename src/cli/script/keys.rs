//! An op's keys. Each is declared once, by name and type, and that both reads it and describes it in the schema.

use std::marker::PhantomData;

use anyhow::{Context, anyhow};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::schema::OpSchema;

/// The keys of an entry that have not been taken yet.
pub type JsonObject = Map<String, Value>;

/// One key, or a group of them, which has no use for the `name`.
pub trait OpKey: Sized {
    fn take(object: &mut JsonObject, name: &str) -> anyhow::Result<Self>;

    fn describe(form: &mut OpSchema, name: &str);
}

/// A key is needed unless its type is an `Option`.
impl<T: DeserializeOwned + JsonSchema> OpKey for T {
    fn take(object: &mut JsonObject, name: &str) -> anyhow::Result<Self> {
        match object.shift_remove(name) {
            Some(value) => parse(value).with_context(|| name.to_owned()),
            None => parse(Value::Null).map_err(|_| {
                let others = object.keys().cloned().collect::<Vec<_>>().join(", ");
                anyhow!("{name} is missing (other keys given: {others})")
            }),
        }
    }

    fn describe(form: &mut OpSchema, name: &str) {
        form.add::<T>(name, parse::<T>(Value::Null).is_err());
    }
}

/// A value that stays as it is without the key, and is removed by `null`.
pub struct Nullable<T>(pub Option<Option<T>>);

impl<T: DeserializeOwned + JsonSchema> OpKey for Nullable<T> {
    fn take(object: &mut JsonObject, name: &str) -> anyhow::Result<Self> {
        object.contains_key(name).then(|| OpKey::take(object, name)).transpose().map(Self)
    }

    fn describe(form: &mut OpSchema, name: &str) {
        Option::<T>::describe(form, name);
    }
}

/// All the keys that are left, as the fields of a struct.
pub struct RemainingKeys<T>(pub T);

impl<T: DeserializeOwned + JsonSchema> OpKey for RemainingKeys<T> {
    fn take(object: &mut JsonObject, _: &str) -> anyhow::Result<Self> {
        parse(std::mem::take(object).into()).map(Self)
    }

    fn describe(form: &mut OpSchema, _: &str) {
        form.add_fields::<T>();
    }
}

/// All the keys that are left, as changes to some of the fields of a struct.
pub struct FieldChanges<T>(pub Value, PhantomData<T>);

impl<T: Serialize + DeserializeOwned> FieldChanges<T> {
    /// Objects are merged, and other values replaced.
    pub fn to(self, base: &T) -> anyhow::Result<T> {
        let mut merged = serde_json::to_value(base)?;
        merge(&mut merged, self.0);
        parse(merged)
    }
}

impl<T: JsonSchema> OpKey for FieldChanges<T> {
    fn take(object: &mut JsonObject, _: &str) -> anyhow::Result<Self> {
        Ok(Self(std::mem::take(object).into(), PhantomData))
    }

    fn describe(form: &mut OpSchema, _: &str) {
        form.add_fields::<T>();
    }
}

/// Declares a struct of keys that several ops share.
macro_rules! group {
    ($(#[$doc:meta])* $name:ident { $($key:ident: $type:ty),+ $(,)? }) => {
        $(#[$doc])*
        pub struct $name { $($key: $type),+ }

        impl OpKey for $name {
            fn take(object: &mut super::keys::JsonObject, _: &str) -> anyhow::Result<Self> {
                Ok(Self { $($key: OpKey::take(object, stringify!($key))?),+ })
            }

            fn describe(form: &mut super::schema::OpSchema, _: &str) {
                $(<$type>::describe(form, stringify!($key));)+
            }
        }
    };
}

/// Declares a table of ops: each one's name, its keys, and the edits that it makes of them and of the entry.
macro_rules! ops {
    (|$entry:ident| $($name:literal { $($key:ident: $type:ty),* $(,)? } => $edits:expr,)+) => {
        pub const OPS: &[super::Op] = &[$(super::Op {
            name: $name,
            describe: |_form| { $(<$type as super::keys::OpKey>::describe(_form, stringify!($key));)* },
            read: |_object, $entry| {
                $(let $key: $type = super::keys::OpKey::take(_object, stringify!($key))?;)*
                super::keys::check_taken(_object)?;
                let _ = $entry;
                Ok($edits.into())
            },
        }),+];
    };
}

pub(super) use group;
pub(super) use ops;

pub fn check_taken(object: &JsonObject) -> anyhow::Result<()> {
    object.keys().next().map_or(Ok(()), |key| Err(anyhow!("unknown key `{key}`")))
}

fn merge(base: &mut Value, changes: Value) {
    match (base, changes) {
        (Value::Object(base), Value::Object(changes)) => {
            for (key, change) in changes {
                merge(base.entry(key).or_insert(Value::Null), change);
            }
        }
        (base, change) => *base = change,
    }
}

fn parse<T: DeserializeOwned>(value: Value) -> anyhow::Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let steps: Vec<String> = error.path().iter().map(ToString::to_string).collect();
        if steps.is_empty() { anyhow!("{}", error.inner()) } else { anyhow!("{}: {}", steps.join("."), error.inner()) }
    })
}
