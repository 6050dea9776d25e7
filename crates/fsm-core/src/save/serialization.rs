//! Writes and reads each version of a save. In a binary format the fields have no names, so only the version
//! tells where a save ends and the game's next bytes begin.

use alloc::vec::Vec;
use core::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Save;

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_struct("Save", FIELDS, SaveVisitor)
    }
}

struct SaveVisitor;

macro_rules! fields {
    (1: $($first:ident),*; 2: $($second:ident),*;) => {
        const FIELDS: &[&str] = &["version" $(, stringify!($first))* $(, stringify!($second))*];

        impl Serialize for Save {
            fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                let absent = if self.version == 1 { [$(stringify!($second)),*].len() } else { 0 };
                let mut fields = output.serialize_struct("Save", FIELDS.len() - absent)?;
                fields.serialize_field("version", &self.version)?;
                $(fields.serialize_field(stringify!($first), &self.$first)?;)*
                if absent == 0 {
                    $(fields.serialize_field(stringify!($second), &self.$second)?;)*
                }
                fields.end()
            }
        }

        #[derive(Deserialize)]
        #[serde(field_identifier)]
        #[expect(non_camel_case_types, reason = "each is the name of a field")]
        enum Field { version, $($first,)* $($second,)* #[serde(other)] Other }

        impl<'de> Visitor<'de> for SaveVisitor {
            type Value = Save;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a machine's save")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Save, A::Error> {
                let version = required(seq.next_element()?, "version")?;
                Ok(Save {
                    version,
                    $($first: required(seq.next_element()?, stringify!($first))?,)*
                    $($second: match version {
                        1 => Vec::new(),
                        _ => required(seq.next_element()?, stringify!($second))?,
                    },)*
                })
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Save, A::Error> {
                let mut version = None;
                $(let mut $first = None;)*
                $(let mut $second = Vec::new();)*
                while let Some(field) = map.next_key()? {
                    match field {
                        Field::version => version = Some(map.next_value()?),
                        $(Field::$first => $first = Some(map.next_value()?),)*
                        $(Field::$second => $second = map.next_value()?,)*
                        Field::Other => _ = map.next_value::<IgnoredAny>()?,
                    }
                }
                Ok(Save {
                    version: required(version, "version")?,
                    $($first: required($first, stringify!($first))?,)*
                    $($second,)*
                })
            }
        }
    };
}

fields! {
    1: machine, shape, active, vars, elapsed, held, timers, history, waiting, enclosed;
    2: finals, namesakes, deferred;
}

fn required<T, E: Error>(value: Option<T>, field: &'static str) -> Result<T, E> {
    value.ok_or_else(|| E::missing_field(field))
}
