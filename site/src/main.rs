//! `cargo site`: builds the inspector and the editor as a static site, and serves it.

mod build;
mod serve;

use std::path::{Path, PathBuf};

use clap::Parser;

/// Build the inspector and the editor for a browser, into site/dist, and serve them.
#[derive(Parser)]
#[command(bin_name = "cargo site")]
struct Args {
    /// The port to serve on, for this machine alone. With 0, any free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Only build
    #[arg(long, conflicts_with_all = ["port", "no_build"])]
    no_serve: bool,
    /// Only serve what has been built
    #[arg(long)]
    no_build: bool,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let site = Path::new(env!("CARGO_MANIFEST_DIR"));
    let dist: PathBuf = site.join("dist");
    if !args.no_build {
        build::build(site, &dist)?;
    }
    if args.no_serve { Ok(()) } else { serve::serve(&dist, args.port) }
}
