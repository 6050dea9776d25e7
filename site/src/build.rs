use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
/// As a job's thread has on a desktop.
const STACK_BYTES: usize = 16 << 20;

pub fn build(site: &Path, dist: &Path) -> Result<()> {
    let module = compile(&site.join(".."))?;
    if dist.exists() {
        fs::remove_dir_all(dist)?;
    }
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(module)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .generate(dist)?;
    let bytes = compress(&dist.join("fsm_web_bg.wasm"), &dist.join("fsm_web.wasm.gzip"))?;
    for entry in fs::read_dir(site.join("page"))? {
        let entry = entry?;
        fs::copy(entry.path(), dist.join(entry.file_name()))?;
    }
    eprintln!("Built {}, with a download of {:.1} MB", dist.display(), bytes as f64 / 1e6);
    Ok(())
}

fn compile(checkout: &Path) -> Result<PathBuf> {
    let builds =
        env::var_os("CARGO_TARGET_DIR").map_or(Ok(checkout.join("target")), std::path::absolute)?;
    let status = Command::new("cargo")
        .current_dir(checkout)
        .args(["rustc", "--locked", "-p", "fsm-web", "--crate-type", "cdylib"])
        .args(["--profile", "web", "--target", TARGET, "--target-dir"])
        .arg(&builds)
        .args(["--", &format!("-Clink-arg=-zstack-size={STACK_BYTES}")])
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the build failed. It needs `rustup target add {TARGET}`, and clang");
    Ok(builds.join(TARGET).join("web").join("fsm_web.wasm"))
}

/// The page unpacks it, since many hosts compress nothing. Some would unpack a `.gz` file on the way.
fn compress(from: &Path, to: &Path) -> io::Result<u64> {
    let mut out = GzEncoder::new(fs::File::create(to)?, Compression::best());
    io::copy(&mut fs::File::open(from)?, &mut out)?;
    fs::remove_file(from)?;
    Ok(out.finish()?.metadata()?.len())
}
