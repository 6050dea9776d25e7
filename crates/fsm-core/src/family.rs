//! What the machines that use one library have in common.

use crate::{EnumId, Status, Value};

/// An event of a library, as its `Event` enum or as a struct. Any machine that uses the library takes it.
pub trait SharedEvent {
    /// The library's `Event`.
    type Event: Copy + Send + Sync + 'static;

    /// As a variant of that.
    fn into_event(self) -> Self::Event;
}

/// A machine's `Vars`, which include those of a library. `V` is the library's `Vars`.
pub trait SharedVars<V> {
    /// A copy of the library's variables.
    fn shared(&self) -> V;

    /// Writes the library's variables.
    fn set_shared(&mut self, vars: V);
}

/// An enum that several charts have, each under a number of its own.
pub trait SharedEnum: Copy + 'static {
    /// In written order.
    const VARIANTS: &'static [Self];
}

impl SharedEnum for Status {
    const VARIANTS: &'static [Self] = &Self::ALL;
}

/// The variant that `value` is, in a chart that numbers the enum `id`.
#[inline]
pub fn variant<E: SharedEnum>(value: Value, id: u32) -> Option<E> {
    match value {
        Value::Enum(of, variant) if of == EnumId(id) => E::VARIANTS.get(variant as usize).copied(),
        _ => None,
    }
}

/// Declares an enum that holds any of several machines which use one library. It needs no heap.
///
/// ```text
/// fsm_core::family! {
///     pub enum Fighter: fighter { Grunt(Grunt), Archer(Archer), Boss(Hot<Boss>) }
/// }
/// ```
///
/// `fighter` is the module that [`library!`](crate::library) made, and a variant holds a machine in
/// any form. The enum is `Clone` and `Debug`, is made with `From`, and has:
///
/// | | |
/// |---|---|
/// | `tick`, `advance`, `send`, `stop`, and each `_with` | as a machine has. `send` takes the library's events |
/// | `is_ended`, `table` | of the machine that it holds |
/// | `vars`, `update_vars` | the library's variables |
/// | `save`, `restore` | with the feature `serde`, which also makes it `Serialize` and `Deserialize`. Restoring needs each variant to be a compiled machine |
#[macro_export]
macro_rules! family {
    (
        $(#[$attribute:meta])*
        $vis:vis enum $name:ident: $($library:ident)::+ { $($variant:ident($form:ty)),+ $(,)? }
    ) => {
        $(#[$attribute])*
        #[derive(::core::clone::Clone, ::core::fmt::Debug)]
        #[allow(missing_docs, clippy::large_enum_variant)]
        $vis enum $name { $($variant($form)),+ }

        $(impl ::core::convert::From<$form> for $name {
            fn from(machine: $form) -> Self {
                Self::$variant(machine)
            }
        })+

        $crate::__family_methods!($name, $($library)::+::Event, $($library)::+::Vars, $($variant($form)),+);
        $crate::__family_serde!($name, $($variant($form)),+);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __family_methods {
    ($name:ident, $event:ty, $vars:ty, $($variant:ident($form:ty)),+) => {
        #[allow(dead_code)]
        impl $name {
            /// Makes one call, and tells `observer`.
            #[inline]
            pub fn step<H: ?::core::marker::Sized>(
                &mut self,
                input: $crate::Input<$event>,
                host: &mut H,
                observer: &mut (impl $crate::Observer + ?::core::marker::Sized),
            ) -> $crate::Report
            where $(<$form as $crate::Step>::Machine: $crate::Runs<H>),+
            {
                match self {
                    $(Self::$variant(machine) => $crate::Step::step(machine, input.map(::core::convert::Into::into), host, observer)),+
                }
            }

            $crate::__family_methods!(@calls $event, [$(<$form as $crate::Step>::Machine),+]);

            /// Whether it has reached a top-level final state, or been stopped.
            pub fn is_ended(&self) -> bool {
                match self { $(Self::$variant(machine) => $crate::Step::is_ended(machine)),+ }
            }

            /// The chart of the machine that it holds.
            pub fn table(&self) -> &'static $crate::Table {
                match self {
                    $(Self::$variant(_) => <<$form as $crate::Step>::Machine as $crate::Machine>::TABLE),+
                }
            }

            /// A copy of the library's variables.
            pub fn vars(&self) -> $vars {
                match self {
                    $(Self::$variant(machine) => $crate::SharedVars::shared($crate::Step::vars(machine))),+
                }
            }

            /// Writes the library's variables. That triggers nothing until the next call.
            pub fn update_vars(&mut self, update: impl ::core::ops::FnOnce(&mut $vars)) {
                let mut vars = self.vars();
                update(&mut vars);
                match self {
                    $(Self::$variant(machine) => $crate::SharedVars::set_shared($crate::Step::vars_mut(machine), vars)),+
                }
            }
        }
    };
    (@calls $event:ty, $machines:tt) => {
        $crate::__family_methods!(@call "Takes one tick.", tick, tick_with, (), $crate::Input::Tick, $machines);
        $crate::__family_methods!(
            @call "Takes one tick in which the clock moves by `ticks`.", advance, advance_with,
            (ticks: u32), $crate::Input::Advance(ticks), $machines
        );
        $crate::__family_methods!(
            @call "Offers an event of the library.", send, send_with,
            (event: impl ::core::convert::Into<$event>), $crate::Input::Send(event.into()), $machines
        );
        $crate::__family_methods!(@call "Runs the `exit` blocks and ends the machine.", stop, stop_with, (), $crate::Input::Stop, $machines);
    };
    (@call $docs:literal, $plain:ident, $with:ident, ($($arg:ident: $ty:ty)?), $input:expr, [$($machine:ty),+]) => {
        #[doc = $docs]
        #[inline]
        pub fn $plain<H: ?::core::marker::Sized>(&mut self, $($arg: $ty,)? host: &mut H) -> $crate::Report
        where $($machine: $crate::Runs<H>),+
        {
            self.step($input, host, &mut ())
        }

        #[doc = $docs]
        /// It tells `observer`.
        #[inline]
        pub fn $with<H: ?::core::marker::Sized>(
            &mut self,
            $($arg: $ty,)?
            host: &mut H,
            observer: &mut (impl $crate::Observer + ?::core::marker::Sized),
        ) -> $crate::Report
        where $($machine: $crate::Runs<H>),+
        {
            self.step($input, host, observer)
        }
    };
}

// `for<'a>` lets a bound fail for a family of `Hot` machines, which then only lacks that method.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __family_serde {
    ($name:ident, $($variant:ident($form:ty)),+) => {
        const _: () = {
            use $crate::__private::serde;

            #[allow(dead_code)]
            impl $name {
                /// All that it remembers, by name.
                pub fn save(&self) -> $crate::Save {
                    match self { $(Self::$variant(machine) => $crate::Step::save(machine)),+ }
                }

                /// The machine that made `save`, unless something would be lost.
                pub fn restore(save: &$crate::Save) -> ::core::result::Result<Self, $crate::SaveError>
                where $(for<'a> $form: $crate::Machine),+
                {
                    let tables = [$(<$form as $crate::Machine>::TABLE),+];
                    let name = save.machine_among(::core::stringify!($name), &tables)?;
                    $(if name == <$form as $crate::Machine>::TABLE.name {
                        return <$form as $crate::Machine>::restore(save).map(Self::$variant);
                    })+
                    ::core::unreachable!("the name is that of one of the tables")
                }
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, out: S) -> ::core::result::Result<S::Ok, S::Error> {
                    serde::Serialize::serialize(&self.save(), out)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name where $(for<'a> $form: $crate::Machine),+ {
                fn deserialize<D: serde::Deserializer<'de>>(input: D) -> ::core::result::Result<Self, D::Error> {
                    Self::restore(&serde::Deserialize::deserialize(input)?).map_err(serde::de::Error::custom)
                }
            }
        };
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __family_serde {
    ($($any:tt)*) => {};
}
