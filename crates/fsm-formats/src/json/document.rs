//! The stored form. Structure is JSON; expressions and statements are text in the chart language.

use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "fsm-chart";
pub const VERSION: u64 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares JSON objects: the fields that each must have, then those that are left out when empty.
macro_rules! objects {
    ($($name:ident { $($needed:ident: $a:ty),*; $($optional:ident: $b:ty),* $(,)? })*) => {$(
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields, expecting = "an object")]
        pub struct $name {
            $(pub $needed: $a,)*
            $(#[serde(default, skip_serializing_if = "is_default")] pub $optional: $b,)*
        }
    )*};
}

objects! {
    Document {
        format: String, version: u64;
        rate: Option<u32>,
        capacity: Option<usize>,
        enums: Vec<Enum>,
        events: Vec<Signature>,
        functions: Vec<Signature>,
        machine: State,
        states: Vec<State>,
    }
    State {
        name: String;
        parent: String,
        kind: Kind,
        label: Option<String>,
        notes: Notes,
        position: Option<[f32; 2]>,
        consts: Vec<Binding>,
        vars: Vec<Binding>,
        initial: Option<Entry>,
        enter: Vec<String>,
        update: Vec<String>,
        exit: Vec<String>,
        rows: Vec<Row>,
    }
    Row {
        ;
        notes: Notes,
        on: Vec<String>,
        bind: Vec<String>,
        after: Option<String>,
        when: Option<String>,
        r#if: Option<String>,
        r#for: Option<String>,
        to: Vec<String>,
        local: bool,
        actions: Vec<String>,
    }
    Entry { to: Vec<String>; notes: Notes, actions: Vec<String> }
    Binding { name: String, value: String; r#type: Option<String>, notes: Notes }
    Enum { name: String, variants: Vec<String>; notes: Notes }
    Signature {
        name: String;
        label: Option<String>,
        params: Vec<Param>,
        result: Option<String>,
        notes: Notes,
    }
    Param { name: String, r#type: String; }
    Notes { ; docs: String, comments: Vec<String>, allow: Vec<String>, was: Vec<String> }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    State,
    Parallel,
    Final,
    History,
    DeepHistory,
}
