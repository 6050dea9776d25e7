//! The `fsm` command.

mod check;
mod completions;
mod convert;
mod doctor;
mod input;
mod lsp;
mod open;
mod output;
mod record;
mod replay;
mod run;
mod test;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  fsm check guard.fsm
  fsm run door.fsm open 'wait 2s' close
  fsm test charts
  fsm export door.fsm --to svg -o door.svg
  fsm demo villager --ticks 6000 -o run.fsmrec
  fsm trace run.fsmrec --csv
  fsm doctor run.fsmrec

Exit status: 0 fine or only warnings, 1 an error in the input or a fault, 2 wrong usage.";

/// Check, run, format, export, import and record state charts.
#[derive(Parser)]
#[command(name = "fsm", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Run(run::Args),
    Test(test::Args),
    Fmt(convert::FmtArgs),
    Export(convert::ExportArgs),
    Import(convert::ImportArgs),
    Replay(replay::Args),
    Demo(record::DemoArgs),
    Trace(record::TraceArgs),
    Doctor(doctor::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

/// A failure whose cause has been printed already.
#[derive(Debug, thiserror::Error)]
#[error("see above")]
struct Reported;

/// Arguments that parse, but make no sense.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongUsage(String);

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let out = &mut BufWriter::new(output::Stdout(io::stdout().lock()));
    let result = match command {
        Command::Check(args) => args.run(out),
        Command::Run(args) => args.run(out),
        Command::Test(args) => args.run(out),
        Command::Fmt(args) => args.run(out),
        Command::Export(args) => args.run(out),
        Command::Import(args) => args.run(out),
        Command::Replay(args) => args.run(out),
        Command::Demo(args) => args.run(),
        Command::Trace(args) => args.run(out),
        Command::Doctor(args) => args.run(out),
        Command::Lsp(args) => args.run(out),
        Command::Completions(args) => args.run(out),
    };
    match result.and(out.flush().map_err(Into::into)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Reported>() => ExitCode::FAILURE,
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            tell(&format!("error: {error:#}"));
            ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
        }
    }
}

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if no one is listening.
fn tell(message: &str) {
    _ = writeln!(io::stderr(), "{message}");
}
