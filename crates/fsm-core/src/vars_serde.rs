//! A machine's `Vars` as a struct in any serde format, read and written by way of its table.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{
    self, DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::preset::start_vars;
use crate::table::EnumInfo;
use crate::{EnumId, Id, Machine, Table, Type, Value, VarId, VarKind, Variables};

/// `fields` are the names of the machine's variables.
pub fn serialize_vars<M: Machine, S: Serializer>(
    vars: &M::Vars,
    fields: &'static [&'static str],
    out: S,
) -> Result<S::Ok, S::Error> {
    let mut out = out.serialize_struct("Vars", fields.len())?;
    for (field, value) in fields.iter().zip((0..).map_while(|var| vars.get(VarId(var)))) {
        out.serialize_field(field, &Written(M::TABLE, value))?;
    }
    out.end()
}

/// A missing field takes its start value, with the preset that is given. An unknown one is an error.
pub fn deserialize_vars<'de, M: Machine, D: Deserializer<'de>>(
    fields: &'static [&'static str],
    input: D,
) -> Result<M::Vars, D::Error> {
    let given = input.deserialize_struct("Vars", fields, Fields::<M>(fields, PhantomData))?;
    let preset = given.iter().find(|(var, _)| M::TABLE.vars[var.index()].kind == VarKind::Preset);
    let mut vars = start_vars::<M>(preset.map_or(0, |(_, value)| value.to_bits() as usize));
    given.into_iter().for_each(|(var, value)| _ = M::set_var(&mut vars, var, value));
    Ok(vars)
}

struct Written(&'static Table, Value);

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.1 {
            Value::Bool(value) => value.serialize(out),
            Value::I32(value) => value.serialize(out),
            Value::F32(value) => value.serialize(out),
            Value::Id(id) => (id != Id::NONE).then_some(id.0).serialize(out),
            Value::Enum(of, variant) => {
                let of = &self.0.enums[of.index()];
                out.serialize_unit_variant(of.name, variant, of.variants[variant as usize])
            }
        }
    }
}

struct Fields<M>(&'static [&'static str], PhantomData<M>);

impl<'de, M: Machine> Visitor<'de> for Fields<M> {
    type Value = Vec<(VarId, Value)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the variables of `{}`", M::TABLE.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut given = Vec::new();
        for (id, var) in (0..).map(VarId).zip(&M::TABLE.vars[..self.0.len()]) {
            let Some(value) = seq.next_element_seed(OfType(M::TABLE, var.ty))? else { break };
            given.push((id, value));
        }
        Ok(given)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let vars = &M::TABLE.vars[..self.0.len()];
        let renamed = |name: &str| vars.iter().position(|var| var.was.contains(&name));
        let mut given = Vec::new();
        while let Some(at) =
            map.next_key_seed(OneOf { names: self.0, renamed, are_fields: true })?
        {
            if given.iter().any(|&(var, _)| var == VarId::at(at)) {
                return Err(Error::duplicate_field(self.0[at]));
            }
            given.push((VarId::at(at), map.next_value_seed(OfType(M::TABLE, vars[at].ty))?));
        }
        Ok(given)
    }
}

struct OfType(&'static Table, Type);

impl<'de> DeserializeSeed<'de> for OfType {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        match self.1 {
            Type::Bool => bool::deserialize(input).map(Value::Bool),
            Type::I32 => i32::deserialize(input).map(Value::I32),
            Type::F32 => f32::deserialize(input).map(Value::F32),
            Type::Id => Option::deserialize(input).map(|id| Value::Id(id.map_or(Id::NONE, Id))),
            Type::Enum(id) => {
                let of = &self.0.enums[id.index()];
                input.deserialize_enum(of.name, of.variants, Variants(id, of))
            }
        }
    }
}

struct Variants(EnumId, &'static EnumInfo);

impl<'de> Visitor<'de> for Variants {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a variant of `{}`", self.1.name)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, input: A) -> Result<Value, A::Error> {
        let renamed =
            |name: &str| self.1.was.iter().find(|it| it.0 == name).map(|it| it.1 as usize);
        let (at, variant) =
            input.variant_seed(OneOf { names: self.1.variants, renamed, are_fields: false })?;
        variant.unit_variant().map(|()| Value::Enum(self.0, at as u32))
    }
}

/// Reads the name of a field or a variant as its place among `names`.
struct OneOf<F> {
    names: &'static [&'static str],
    renamed: F,
    are_fields: bool,
}

impl<'de, F: Fn(&str) -> Option<usize>> DeserializeSeed<'de> for OneOf<F> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<usize, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl<F: Fn(&str) -> Option<usize>> Visitor<'_> for OneOf<F> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of {:?}", self.names)
    }

    fn visit_u64<E: Error>(self, at: u64) -> Result<usize, E> {
        let known = usize::try_from(at).ok().filter(|&at| at < self.names.len());
        known.ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(at), &self))
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        let unknown = if self.are_fields { E::unknown_field } else { E::unknown_variant };
        let known = self.names.iter().position(|&it| it == name).or_else(|| (self.renamed)(name));
        known.ok_or_else(|| unknown(name, self.names))
    }
}
