//! The operators, applied to values. The checker has seen to it that the types fit.

use super::Expr;
use crate::{Number, Type, Value};

macro_rules! operators {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $symbol:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $symbol, "`")] $variant),*
        }

        impl $name {
            /// How it is written.
            pub fn symbol(self) -> &'static str {
                match self {
                    $(Self::$variant => $symbol),*
                }
            }

            /// The one that is written `symbol`.
            pub fn from_symbol(symbol: &str) -> Option<Self> {
                match symbol {
                    $($symbol => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

operators! {
    /// An operator from two numbers to a number.
    Arithmetic { Add = "+", Sub = "-", Mul = "*", Div = "/", Rem = "%" }
}

operators! {
    /// An operator from two values to a `bool`.
    Comparison { Eq = "==", Ne = "!=", Lt = "<", Le = "<=", Gt = ">", Ge = ">=" }
}

operators! {
    /// A function on numbers that every chart has.
    Builtin { Min = "min", Max = "max", Abs = "abs", Clamp = "clamp", Sqrt = "sqrt", Pow = "pow" }
}

impl Arithmetic {
    /// The result, or `None` when an `i32` is divided by zero.
    #[inline]
    pub fn apply(self, left: Value, right: Value) -> Option<Value> {
        let ty = left.ty();
        self.on_bits(ty, left.to_bits(), right.to_bits()).map(|bits| Value::from_bits(ty, bits))
    }

    /// As [`apply`](Self::apply), on the [bits](Value::to_bits) of two numbers of type `ty`.
    #[inline(always)]
    pub fn on_bits(self, ty: Type, left: u64, right: u64) -> Option<u64> {
        let float = |bits| f32::from_bits(bits as u32);
        match ty {
            Type::I32 => self.on(left as i32, right as i32).map(|it| Value::I32(it).to_bits()),
            _ => self.on(float(left), float(right)).map(|it| Value::F32(it).to_bits()),
        }
    }

    #[inline(always)]
    fn on<N: Number>(self, a: N, b: N) -> Option<N> {
        match self {
            Self::Add => Some(N::add(a, b)),
            Self::Sub => Some(N::sub(a, b)),
            Self::Mul => Some(N::mul(a, b)),
            Self::Div => N::div(a, b),
            Self::Rem => N::rem(a, b),
        }
    }

    /// Whether it might be a fault with `right` as its right operand.
    pub fn can_fault(self, right: &Expr) -> bool {
        matches!(self, Self::Div | Self::Rem)
            && right.ty == Type::I32
            && right.constant().is_none_or(|divisor| divisor == Value::I32(0))
    }
}

impl Comparison {
    #[inline]
    pub fn apply(self, left: Value, right: Value) -> bool {
        self.on_bits(left.ty(), left.to_bits(), right.to_bits())
    }

    /// As [`apply`](Self::apply), on the [bits](Value::to_bits) of two values of type `ty`.
    #[inline(always)]
    pub fn on_bits(self, ty: Type, left: u64, right: u64) -> bool {
        match ty {
            Type::F32 => self.on(&f32::from_bits(left as u32), &f32::from_bits(right as u32)),
            _ => self.on(&(left as i64), &(right as i64)),
        }
    }

    /// Whether it holds of two things that are not values of the language.
    #[inline(always)]
    pub fn on<T: PartialOrd>(self, a: &T, b: &T) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::Gt => a > b,
            Self::Ge => a >= b,
        }
    }

    /// The comparison that says the same with its operands swapped.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            same => same,
        }
    }
}

impl Builtin {
    pub fn arity(self) -> usize {
        match self {
            Self::Abs | Self::Sqrt => 1,
            Self::Min | Self::Max | Self::Pow => 2,
            Self::Clamp => 3,
        }
    }

    /// The result. Arguments past its arity are ignored.
    pub fn apply(self, args: [Value; 3]) -> Value {
        let floats = args.map(|arg| arg.to_f64() as f32);
        match (self, args[0]) {
            (Self::Sqrt, _) => Value::F32(crate::sqrt(floats[0])),
            (Self::Pow, _) => Value::F32(crate::pow(floats[0], floats[1])),
            (_, Value::F32(_)) => Value::F32(self.on(floats)),
            _ => Value::I32(self.on(args.map(|arg| arg.to_bits() as i32))),
        }
    }

    /// Whether it takes only `f32`s.
    pub fn is_of_floats(self) -> bool {
        matches!(self, Self::Sqrt | Self::Pow)
    }

    fn on<N: Number>(self, [a, b, c]: [N; 3]) -> N {
        match self {
            Self::Min => N::min(a, b),
            Self::Max => N::max(a, b),
            Self::Abs => N::abs(a),
            _ => N::clamp(a, b, c),
        }
    }
}

pub fn negate(value: Value) -> Value {
    match value {
        Value::I32(value) => Value::I32(Number::neg(value)),
        Value::F32(value) => Value::F32(-value),
        other => other,
    }
}

pub fn cast(value: Value, to: Type) -> Value {
    match (value, to) {
        (Value::I32(value), Type::F32) => Value::F32(value as f32),
        (Value::F32(value), Type::I32) => Value::I32(value as i32),
        (Value::Bool(_) | Value::Enum(..), Type::I32) => Value::I32(value.to_bits() as i32),
        _ => value,
    }
}
