use std::fs;
use std::path::Path;
use std::process::Command;

use fsm_formats::Format;

use super::{charts, text};

const MAIN: &str = "
struct Body;
impl chart0::villager::Host for Body {
    fn wander(&mut self) {}
    fn at_restaurant(&mut self) -> bool { true }
    fn walk_to_restaurant(&mut self) {}
    fn at_house(&mut self) -> bool { true }
    fn walk_to_house(&mut self) {}
}
fn main() {
    let mut villager = chart0::Villager::new(Default::default(), &mut Body);
    (0..1000).for_each(|_| _ = villager.tick(&mut Body));
    print!(\"{:?}\", villager.state());
}";

#[test]
#[ignore = "builds a crate of its own"]
fn the_rust_compiles_without_warnings_and_runs() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("exported");
    fs::create_dir_all(package.join("src")).unwrap();
    fs::copy(workspace.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let manifest = format!(
        "workspace = {{}}\npackage = {{ name = 'exported', edition = '2024' }}\n\
         dependencies.fsm-core.path = '{}'",
        workspace.join("crates/fsm-core").display()
    );
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    let mut main = "#![deny(warnings)]\n".to_owned();
    for (number, chart) in charts(4).iter().enumerate() {
        fs::write(package.join(format!("src/chart{number}.rs")), text(chart, Format::Rust))
            .unwrap();
        main += &format!("mod chart{number};\n");
    }
    fs::write(package.join("src/main.rs"), main + MAIN).unwrap();

    let run = Command::new(env!("CARGO")).args(["run", "--offline"]).current_dir(package).output();
    let run = run.unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    assert_eq!(run.stdout, b"Some(Sleep)");
}
