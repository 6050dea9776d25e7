//! Writes a module of `tests/agreement.rs` for each chart: the machine, a host made of dice, and a
//! way to step it through its typestates. It takes the names of the states to be unique.

#[allow(dead_code, reason = "the library has other uses for them")]
#[path = "src/dice.rs"]
mod dice;
#[path = "src/random/mod.rs"]
mod random;

use std::path::{Path, PathBuf};
use std::{env, fs};

use fsm_chart::{Chart, Signal, StateId, StateKind, Type};
use heck::{ToSnakeCase, ToUpperCamelCase};

use dice::Dice;

fn main() -> std::io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    println!("cargo::rerun-if-changed=charts");
    let mut charts = fs::read_dir("charts")?
        .map(|entry| std::path::absolute(entry?.path()))
        .collect::<Result<Vec<_>, _>>()?;
    charts.sort();
    for seed in 0..if env::var_os("CARGO_FEATURE_MANY").is_some() { 300 } else { 40 } {
        let path = out.join(format!("random_{seed}.fsm"));
        let text = random::chart(seed);
        fs::write(&path, text)?;
        charts.push(path);
    }
    fs::write(
        out.join("duels.rs"),
        charts.iter().map(|path| module(path)).collect::<Result<String, _>>()?,
    )
}

fn module(path: &Path) -> std::io::Result<String> {
    let chart = fsm_chart::analyze(&fs::read_to_string(path)?)
        .into_chart()
        .map_err(std::io::Error::other)?;
    let name = path.file_stem().unwrap_or_default().display();
    let machine = chart.name();
    let module = chart.name().to_snake_case();
    let host = host(&chart);
    let steps = typed_steps(&chart);
    Ok(format!(
        "mod {name}_chart {{
            use fsm_tests::Dice;
            fsm_core::machine!({path:?});
            use self::{module}::*;

            impl Host for Dice {{ {host} }}

            #[test]
            fn both_forms_agree() {{
                fsm_tests::duel::<{machine}>(
                    |vars, host, trace| {{
                        #[allow(unused_imports)]
                        use fsm_core::Outcome;
                        {machine}::start_with(vars, host, trace).into_inner()
                    }},
                    |machine, event, host, trace| {{
                        #[allow(unreachable_patterns)]
                        match (machine.state().unwrap(), event) {{ {steps} _ => return false }}
                        true
                    }},
                );
            }}
        }}\n"
    ))
}

fn host(chart: &Chart) -> String {
    let rust = |ty| if ty == Type::Id { "fsm_core::Id" } else { chart.type_name(ty) };
    let methods = chart.functions.iter().enumerate().map(|(index, function)| {
        let params: String =
            function.params.iter().map(|param| format!(", _: {}", rust(param.ty))).collect();
        let body = function.result.map_or("{}".to_owned(), |ty| {
            format!(
                "-> {} {{ self.answer({}::TABLE.functions[{index}].result) }}",
                rust(ty),
                chart.name()
            )
        });
        format!("fn {}(&mut self{params}) {body}\n", function.decl.name)
    });
    methods.collect()
}

fn typed_steps(chart: &Chart) -> String {
    let is_typestate = |&state: &StateId| {
        (chart[state].kind.is_leaf() || chart[state].kind == StateKind::Parallel)
            && chart.region_of(state) == StateId::ROOT
    };
    let mut arms = String::new();
    for state in chart.state_ids().filter(is_typestate) {
        let name = &chart[state].decl.name;
        let at = format!("machine.at::<state::{name}>().unwrap()");
        arms += &format!("(State::{name}, None) => _ = {at}.tick_with(host, trace),\n");
        for event in chart.event_ids().filter(|_| !chart.ends_machine(state)) {
            let mut rows = chart
                .lineage(state)
                .chain(chart.subtree(state))
                .flat_map(|other| &chart[other].rows);
            if rows.any(|&row| chart[row].trigger.takes(Some(Signal::Event(event)))) {
                let fields: String =
                    chart[event].params.iter().map(|param| format!("{},", param.name)).collect();
                let fields = if fields.is_empty() { fields } else { format!("{{ {fields} }}") };
                let event = chart[event].decl.name.to_upper_camel_case() + &fields;
                arms += &format!(
                    "(State::{name}, Some(Event::{event})) => _ = {at}.send_with(event::{event}, host, trace),\n"
                );
            }
        }
    }
    arms
}
