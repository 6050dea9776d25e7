//! A chart as plain data, which imports build and one printer turns into text. Structure is fields;
//! expressions and statements are text in the chart language.
//!
//! With the feature `serde` it is also the JSON format, so a field keeps its name.

mod declarations;
mod fragments;
mod outline;
mod print;

pub use fragments::{comment, terminated};
pub use print::Printed;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::{Code, Diagnostic, Span};

/// A problem with the value at a JSON pointer, such as `/states/2/name`. Its span is not set yet.
#[derive(Debug)]
pub struct Problem {
    pub pointer: String,
    pub error: Box<Diagnostic>,
}

impl Problem {
    pub fn new(pointer: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        let error = Diagnostic::error(Code::Import, Span::default(), message).help(help);
        Self { pointer: pointer.to_owned(), error: error.into() }
    }
}

#[cfg(feature = "serde")]
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The fields that each must have in JSON, then those that are left out when empty, then any that is
/// never stored.
macro_rules! objects {
    ($($name:ident {
        $($needed:ident: $a:ty),*;
        $($optional:ident: $b:ty),* $(,)? $(; $unstored:ident: $c:ty)?
    })*) => {$(
        #[derive(Debug, Default, PartialEq)]
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
        #[cfg_attr(feature = "serde", serde(deny_unknown_fields, expecting = "an object"))]
        pub struct $name {
            $(pub $needed: $a,)*
            $(
                #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
                pub $optional: $b,
            )*
            $(#[cfg_attr(feature = "serde", serde(skip))] pub $unstored: $c,)?
        }
    )*};
}

/// By the path of a state that is entered: the values for its arguments, each as it is written.
pub type Arguments = std::collections::BTreeMap<String, Vec<String>>;

objects! {
    Document {
        format: String, version: u64;
        rate: Option<u32>,
        capacity: Option<usize>,
        enums: Vec<Enum>,
        events: Vec<Signature>,
        functions: Vec<Signature>,
        tasks: Vec<Signature>,
        presets: Vec<Preset>,
        behaviours: Vec<Behaviour>,
        machine: State,
        states: Vec<State>,
        tests: Vec<Test>,
        file: File,
        libraries: Vec<File>,
    }
    File {
        ;
        paths: Vec<String>,
        uses: Vec<Use>,
        enums: Vec<Enum>,
        consts: Vec<Binding>,
        vars: Vec<Binding>,
        events: Vec<Signature>,
        functions: Vec<Signature>,
        tasks: Vec<Signature>,
        behaviours: Vec<Behaviour>,
        comments: Vec<String>,
    }
    Test { name: String; preset: Option<String>, steps: Vec<String>, notes: Notes }
    Use { path: String; notes: Notes }
    Behaviour { behaviour: State; states: Vec<State> }
    Preset { name: String; values: Vec<Binding>, notes: Notes }
    State {
        name: String;
        parent: String,
        kind: Kind,
        label: Option<String>,
        notes: Notes,
        position: Option<[f32; 2]>,
        collapsed: bool,
        colour: Option<String>,
        note: Option<String>,
        arrows: Vec<Arrow>,
        params: Vec<Param>,
        behaviour: Option<String>,
        arguments: Vec<String>,
        run: Option<String>,
        choose: Option<String>,
        score: Option<String>,
        buffers: Vec<String>,
        always: Vec<String>,
        consts: Vec<Binding>,
        vars: Vec<Binding>,
        initial: Option<Entry>,
        enter: Vec<String>,
        update: Vec<String>,
        exit: Vec<String>,
        rows: Vec<Row>;
        remarks: Vec<String>
    }
    Arrow { to: String; number: Option<usize>, via: Option<[f32; 2]>, label: Option<[f32; 2]> }
    Row {
        ;
        notes: Notes,
        priority: bool,
        on: Vec<String>,
        bind: Vec<String>,
        after: Option<String>,
        when: Option<String>,
        r#if: Option<String>,
        r#for: Option<String>,
        to: Vec<String>,
        local: bool,
        arguments: Arguments,
        actions: Vec<String>,
    }
    Entry { to: Vec<String>; notes: Notes, arguments: Arguments, actions: Vec<String> }
    Binding { name: String, value: String; r#type: Option<String>, notes: Notes }
    Enum { name: String, variants: Vec<String>; notes: Notes }
    Signature {
        name: String;
        label: Option<String>,
        params: Vec<Param>,
        result: Option<String>,
        body: Option<Vec<String>>,
        notes: Notes,
    }
    Param { name: String, r#type: String; default: Option<String> }
    Notes { ; docs: String, comments: Vec<String>, allow: Vec<String>, was: Vec<String> }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Kind {
    #[default]
    State,
    Parallel,
    Final,
    FailedFinal,
    History,
    DeepHistory,
    KeepHistory,
}
