//! Writes a module of `tests/agreement.rs` for each chart: the machine, a host made of dice, and a
//! way to step it through its typestates.

#[allow(dead_code, reason = "the library has other uses for them")]
#[path = "src/dice.rs"]
mod dice;
#[allow(dead_code, reason = "as above")]
#[path = "src/random/mod.rs"]
mod random;

use std::path::{Path, PathBuf};
use std::{env, fs};

use fsm_chart::{Chart, Signal, StateId, StateKind, Type};
use heck::{ToSnakeCase, ToUpperCamelCase};

use dice::Dice;

/// These seeds once showed faults in restoring a save.
const REGRESSIONS: [u64; 2] = [45, 257];

fn main() -> std::io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    println!("cargo::rerun-if-changed=charts");
    let mut charts = Vec::new();
    let seeds = if env::var_os("CARGO_FEATURE_OTHER_CHARTS").is_some() {
        Vec::from_iter((40..100).filter(|seed| !REGRESSIONS.contains(seed)))
    } else {
        for entry in fs::read_dir("charts")? {
            charts.push(std::path::absolute(entry?.path())?);
        }
        charts.sort();
        Vec::from_iter((0..40).chain(REGRESSIONS))
    };
    for seed in seeds {
        let path = out.join(format!("random_{seed}.fsm"));
        let text = match seed % 4 {
            1 | 2 => random::reusing_chart(seed),
            3 => {
                let (library, chart) = random::library_and_chart(seed);
                fs::write(out.join(format!("library_{seed}.fsm")), library)?;
                chart
            }
            _ => random::plain_chart(seed),
        };
        fs::write(&path, text)?;
        charts.push(path);
    }
    fs::write(
        out.join("duels.rs"),
        charts.iter().map(|path| module(path)).collect::<Result<String, _>>()?,
    )
}

fn module(path: &Path) -> std::io::Result<String> {
    let chart = fsm_chart::analyze(&fsm_chart::read_with_libraries(path)?)
        .into_chart()
        .map_err(std::io::Error::other)?;
    let name = path.file_stem().unwrap_or_default().display();
    let machine = chart.name();
    let module = chart.name().to_snake_case();
    let library = chart.files.get(1).map(|file| path.with_file_name(file.source.path()));
    let owner = library
        .as_deref()
        .and_then(Path::file_stem)
        .map_or(module.clone(), |it| it.display().to_string());
    let library: String =
        library.iter().map(|path| format!("fsm_core::library!({path:?});")).collect();
    let host = host(&chart);
    let steps = typed_steps(&chart);
    Ok(format!(
        "#[allow(deprecated, unused_qualifications)]
        mod {name}_chart {{
            use fsm_tests::Dice;
            {library}
            fsm_core::machine!({path:?});
            use self::{module}::*;

            impl self::{owner}::Host for Dice {{ {host} }}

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
    let rust = |ty| match ty {
        Type::Id => "fsm_core::Id",
        Type::Enum(id) if Some(id) == chart.status_enum => "fsm_core::Status",
        _ => chart.type_name(ty),
    };
    let methods = chart.functions.iter().enumerate().map(|(index, function)| {
        let params: String =
            function.params.iter().map(|param| format!(", _: {}", rust(param.ty))).collect();
        let answer = match function.task {
            Some(_) => "self.status()".to_owned(),
            None => format!("self.answer({}::TABLE.functions[{index}].result)", chart.name()),
        };
        let body =
            function.result.map_or("{}".to_owned(), |ty| format!("-> {} {{ {answer} }}", rust(ty)));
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
        let namesakes = chart.states.iter().filter(|it| it.decl.name == chart[state].decl.name);
        let name = match namesakes.count() {
            1 => chart[state].decl.name.clone(),
            _ => chart.path(state).replace('.', ""),
        };
        let at = format!("machine.at::<state::{name}>().unwrap()");
        arms += &format!("(State::{name}, None) => _ = {at}.tick_with(host, trace),\n");
        for event in chart.event_ids().filter(|_| !chart.ends_machine(state)) {
            let mut rows = chart
                .lineage(state)
                .chain(chart.subtree(state))
                .flat_map(|other| chart.all_rows_of(other));
            if rows.any(|row| chart[row].trigger.takes(Some(Signal::Event(event)))) {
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
