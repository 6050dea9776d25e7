//! Rust names for a chart's names, which may be keywords or may clash once their case is changed.

use std::collections::{HashMap, HashSet};

use fsm_chart::Chart;
use fsm_chart::model::Param;
use fsm_chart::syntax::is_name;
use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};
use unicode_normalization::UnicodeNormalization;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// Keywords that not even `r#` frees.
const UNUSABLE: [&str; 5] = ["self", "Self", "super", "crate", "_"];

/// An item with one of these names would hide the crate from the code around `machine!`.
const CRATES: [&str; 4] = ["core", "std", "alloc", "fsm_core"];

/// What the generated module holds besides the machine and the chart's enums.
const MODULE_ITEMS: [&str; 13] = [
    "__libraries",
    "__library",
    "Host",
    "Vars",
    "Event",
    "State",
    "event",
    "state",
    "outcome",
    "imp",
    "bool",
    "i32",
    "f32",
];

/// Each list is indexed by id.
pub struct Names {
    pub machine: Ident,
    pub module: Ident,
    pub states: Vec<Ident>,
    pub events: Vec<Ident>,
    pub functions: Vec<Ident>,
    /// The machine's variables only.
    pub vars: Vec<Ident>,
    pub enums: Vec<Ident>,
    pub variants: Vec<Vec<Ident>>,
}

impl Names {
    pub fn new(chart: &Chart) -> Self {
        let mut items = Namespace::without(&MODULE_ITEMS);
        let name = if chart.is_library { "__Library" } else { chart.name() };
        let machine = items.claim(&bare(&Namespace::without(&CRATES).claim(name)));
        let mut beside = Namespace::without(&CRATES);
        beside.claim(&bare(&machine));
        for &(library, _) in chart.files.iter().take(1).flat_map(|own| &own.uses) {
            beside.claim(&bare(&module(chart.files[library].source.path())));
        }
        Self {
            machine,
            module: beside.claim(&recased(name, name.to_snake_case())),
            states: distinct(state_names(chart)),
            events: distinct(chart.events.iter().map(|event| camel(&event.decl.name))),
            functions: distinct(chart.functions.iter().map(|function| &function.decl.name)),
            vars: distinct(chart.states[0].vars.iter().map(|&var| &chart[var].decl.name)),
            enums: chart
                .enums
                .iter()
                .map(|of| items.claim(&of.decl.name.replace(' ', "_")))
                .collect(),
            variants: chart.enum_ids().map(|of| variants(chart, of)).collect(),
        }
    }
}

fn variants(chart: &Chart, of: fsm_chart::EnumId) -> Vec<Ident> {
    let is_ours = |at| Some(of) == chart.status_enum || at == 0 && Some(of) == chart.preset_enum();
    let names = chart[of].variants.iter().map(|variant| &variant.name).enumerate();
    distinct(names.map(|(at, name)| if is_ours(at) { camel(name) } else { name.clone() }))
}

/// The module of the library at `path`, which goes by its file's name.
pub fn module(path: &str) -> Ident {
    let stem = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let name: String = stem.to_snake_case().chars().filter(|c| is_name(&format!("a{c}"))).collect();
    Namespace::without(&CRATES).claim(&if is_name(&name) { name } else { format!("_{name}") })
}

/// What a library's own module calls one of its enums.
pub fn shared_enum(name: &str) -> Ident {
    Namespace::without(&MODULE_ITEMS).claim(name)
}

/// What a library's own module calls one of its events.
pub fn shared_event(name: &str) -> Ident {
    Namespace::without(&[]).claim(&camel(name))
}

/// A state goes by its own name, unless another has it too. Then it goes by its path: `PatrolWait`.
fn state_names(chart: &Chart) -> Vec<String> {
    let mut bearers: HashMap<&str, usize> = HashMap::new();
    for state in &chart.states[1..] {
        *bearers.entry(&state.decl.name).or_default() += 1;
    }
    let name = |id: fsm_chart::StateId| match bearers.get(chart[id].decl.name.as_str()) {
        // The machine has no type here, so it takes a name that no state will want.
        _ if chart[id].parent.is_none() => "__Machine".to_owned(),
        Some(1) => chart[id].decl.name.clone(),
        _ => chart.path(id).replace('.', ""),
    };
    chart.state_ids().map(name).collect()
}

pub fn params(params: &[Param]) -> Vec<Ident> {
    distinct(params.iter().map(|param| &param.name))
}

fn distinct(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Ident> {
    let mut namespace = Namespace::without(&[]);
    names.into_iter().map(|name| namespace.claim(name.as_ref())).collect()
}

fn camel(name: &str) -> String {
    recased(name, name.to_upper_camel_case())
}

fn recased(original: &str, recased: String) -> String {
    if is_name(&recased) { recased } else { original.to_owned() }
}

/// The name without any `r#`.
pub fn bare(name: &Ident) -> String {
    name.to_string().trim_start_matches("r#").to_owned()
}

/// Hands out names, adding `_` to one that is taken.
pub struct Namespace(HashSet<String>);

impl Namespace {
    pub fn without(reserved: &[&str]) -> Self {
        Self(reserved.iter().chain(&UNUSABLE).map(|&name| name.to_owned()).collect())
    }

    pub fn claim(&mut self, wanted: &str) -> Ident {
        let mut name: String = wanted.nfc().collect();
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        match KEYWORDS.split(' ').any(|keyword| keyword == name) {
            true => Ident::new_raw(&name, Span::call_site()),
            false => Ident::new(&name, Span::call_site()),
        }
    }
}
