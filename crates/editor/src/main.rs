//! The `fsm-editor` command.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use fsm_demos::{Sample, samples};
use fsm_editor::model::Drafts;
use fsm_editor::{Editor, Start};
use fsm_ui::WindowArgs;

/// Each frame builds and frees megabytes, which the system's allocator hands back every time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  fsm-editor                a copy of the villager
  fsm-editor --demo guard   a copy of another sample
  fsm-editor guard.fsm      edit that file, or start it if there is none
  fsm-editor door.scxml     import it, to save as a .fsm file";

/// Draw, type, try and export a state chart.
#[derive(Parser)]
#[command(name = "fsm-editor", version, after_help = EXAMPLES)]
struct Args {
    /// A chart, in any format that can be imported
    file: Option<PathBuf>,
    /// Open a copy of a sample agent's chart
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    #[arg(value_parser = PossibleValuesParser::new(samples().map(Sample::name)))]
    demo: Option<String>,
    /// Open with this state selected
    #[arg(long, value_name = "STATE")]
    select: Option<String>,
    #[command(flatten)]
    window: WindowArgs,
}

fn main() -> ExitCode {
    fsm_ui::exit_code(run(Args::parse()))
}

fn run(Args { file, demo, select, window }: Args) -> Result<(), String> {
    window.spare(&file)?;
    let sample = samples().find(|sample| Some(sample.name()) == demo.as_deref());
    let copy = || Ok(sample.map_or_else(Start::villager, Start::sample));
    let mut start = file.as_deref().map_or_else(copy, Start::at)?;
    select.iter().try_for_each(|name| start.select(name))?;
    // A picture is of the chart, never of the offer of a draft.
    let drafts = window.screenshot.is_none().then(|| Drafts::in_folder(Drafts::usual_folder()));
    window.run(|ctx| Editor::new(ctx, start, drafts))
}
