//! The `fsm-editor` command.

#![windows_subsystem = "windows"]

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};

use clap::Parser;
use clap::builder::PossibleValuesParser;
use fsm_demos::{Sample, samples};
use fsm_editor::model::Drafts;
use fsm_editor::{Editor, Start};
use fsm_record::LIVE_ADDRESS;
use fsm_ui::{Game, WindowArgs};

/// Each frame builds and frees megabytes, which the system's allocator hands back every time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  fsm-editor                       a copy of the villager
  fsm-editor --demo guard          a copy of another sample
  fsm-editor guard.fsm             edit that file, or start it if there is none
  fsm-editor guard.fsm --connect   edit it, and watch the running game
  fsm-editor door.scxml            import it, to save as a .fsm file";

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
    /// Show the agents of a running game, and what it makes of each save
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = LIVE_ADDRESS)]
    connect: Option<String>,
    /// The token that the game asks for
    #[arg(long, requires = "connect")]
    token: Option<String>,
    /// Come forward at each line of standard input, as the inspector has it do
    #[arg(long, hide = true, requires = "file")]
    focus_on_input: bool,
    #[command(flatten)]
    window: WindowArgs,
}

fn main() -> ExitCode {
    fsm_ui::main(|| run(Args::parse()))
}

fn run(
    Args { file, demo, select, connect, token, focus_on_input, window }: Args,
) -> Result<(), String> {
    window.spare(&file)?;
    let sample = samples().find(|sample| Some(sample.name()) == demo.as_deref());
    let copy = || Ok(sample.map_or_else(Start::villager, Start::sample));
    let mut start = file.as_deref().map_or_else(copy, Start::at)?;
    select.iter().try_for_each(|name| start.select(name))?;
    // A picture is of the chart, never of the offer of a draft.
    let drafts = window.screenshot.is_none().then(|| Drafts::in_folder(Drafts::usual_folder()));
    window.run(|ctx| {
        let mut editor = Editor::new(ctx, start, drafts);
        if let Some(address) = connect {
            editor.connect(ctx, Game { address, token: token.unwrap_or_default() });
        }
        if let Some(file) = file.filter(|_| focus_on_input) {
            editor.answer(once_for_each_line(file, ctx.clone()));
        }
        editor
    })
}

fn once_for_each_line(file: PathBuf, ctx: egui::Context) -> Receiver<PathBuf> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for _ in std::io::stdin().lines().map_while(Result::ok) {
            _ = sender.send(file.clone());
            ctx.request_repaint();
        }
    });
    receiver
}
