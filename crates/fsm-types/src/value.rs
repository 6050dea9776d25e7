use core::fmt;
use core::hash::{Hash, Hasher};

use crate::EnumId;

/// The chart's `id`: an opaque handle, such as an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u64);

impl Id {
    /// The chart's `none`. It is `u64::MAX`, because many engines number their entities from zero.
    pub const NONE: Self = Self(u64::MAX);
}

impl Default for Id {
    fn default() -> Self {
        Self::NONE
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE { f.pad("none") } else { self.0.fmt(f) }
    }
}

/// How a task stands. The game answers this on each tick, until the task has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Status {
    /// Ask again on the next tick.
    #[default]
    Running,
    /// It has succeeded, which makes its state done.
    Done,
    /// It cannot succeed, which raises `failed`.
    Failed,
}

impl Status {
    /// In the order of the variants.
    pub const ALL: [Self; 3] = [Self::Running, Self::Done, Self::Failed];

    /// How saves, recordings and `fsm run` write it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

/// A type of the chart language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `bool`
    Bool,
    /// `i32`
    I32,
    /// `f32`
    F32,
    /// `id`
    Id,
    /// An enum declared in the chart.
    Enum(EnumId),
}

impl Type {
    /// `false`, `0`, `0.0`, `none` or the first variant.
    pub const fn zero(self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::I32 => Value::I32(0),
            Self::F32 => Value::F32(0.0),
            Self::Id => Value::Id(Id::NONE),
            Self::Enum(id) => Value::Enum(id, 0),
        }
    }

    /// Whether arithmetic applies.
    pub const fn is_number(self) -> bool {
        matches!(self, Self::I32 | Self::F32)
    }
}

/// A value of any chart type.
///
/// `==` asks whether two values are the same, not how a chart compares them: an `f32` goes by its
/// bits, and every NaN is the same NaN.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `i32`.
    I32(i32),
    /// An `f32`.
    F32(f32),
    /// An `id`.
    Id(Id),
    /// A variant, by its place in its enum.
    Enum(EnumId, u32),
}

impl Value {
    /// The value's type.
    #[inline]
    pub const fn ty(self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::I32(_) => Type::I32,
            Self::F32(_) => Type::F32,
            Self::Id(_) => Type::Id,
            Self::Enum(id, _) => Type::Enum(id),
        }
    }

    /// The value without its type. [`Value::from_bits`] is the way back.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        match self {
            Self::Bool(value) => value as u64,
            Self::I32(value) => value as i64 as u64,
            // The sign and payload of a NaN differ between processors, and between debug and release.
            Self::F32(value) if value.is_nan() => 0x7fc0_0000,
            Self::F32(value) => value.to_bits() as u64,
            Self::Id(id) => id.0,
            Self::Enum(_, variant) => variant as u64,
        }
    }

    /// The value of type `ty` that has these bits.
    #[inline]
    pub const fn from_bits(ty: Type, bits: u64) -> Self {
        match ty {
            Type::Bool => Self::Bool(bits != 0),
            Type::I32 => Self::I32(bits as i32),
            Type::F32 => Self::F32(f32::from_bits(bits as u32)),
            Type::Id => Self::Id(Id(bits)),
            Type::Enum(id) => Self::Enum(id, bits as u32),
        }
    }

    /// The value as a point on a plot's axis.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::I32(value) => value.into(),
            Self::F32(value) => value.into(),
            Self::Id(Id::NONE) => f64::NAN,
            other => other.to_bits() as f64,
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.ty() == other.ty() && self.to_bits() == other.to_bits()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.ty(), self.to_bits()).hash(hasher);
    }
}

/// A Rust type that stands for a chart type: `bool`, `i32`, `f32`, [`Id`] and each chart enum.
pub trait Scalar: Copy {
    /// Wraps it.
    fn to_value(self) -> Value;

    /// Unwraps it, if the value is of this type.
    fn from_value(value: Value) -> Option<Self>;

    /// The name of a variant of a library's enum, whose number differs from chart to chart.
    #[doc(hidden)]
    #[inline]
    fn shared_name(self) -> Option<&'static str> {
        None
    }
}

macro_rules! scalars {
    ($($variant:ident($ty:ty)),*) => {$(
        impl Scalar for $ty {
            #[inline]
            fn to_value(self) -> Value {
                Value::$variant(self)
            }

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                match value {
                    Value::$variant(inner) => Some(inner),
                    _ => None,
                }
            }
        }
    )*};
}

scalars!(Bool(bool), I32(i32), F32(f32), Id(Id));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_their_bits() {
        let values = [
            Value::Bool(true),
            Value::I32(i32::MIN),
            Value::F32(-0.0),
            Value::Id(Id::NONE),
            Value::Enum(EnumId(2), 7),
        ];
        for value in values {
            assert_eq!(Value::from_bits(value.ty(), value.to_bits()), value);
        }
    }

    #[test]
    fn floats_are_the_same_by_bits_and_nans_are_all_one() {
        assert_ne!(Value::F32(0.0), Value::F32(-0.0));
        assert_eq!(Value::F32(f32::NAN), Value::F32(-f32::NAN));
        assert_ne!(Value::I32(1), Value::Bool(true));
    }
}
