//! `fsm completions`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

/// Print the script that completes fsm's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(fsm completions bash)
  fsm completions fish > ~/.config/fish/completions/fsm.fish
  fsm completions powershell | Out-String | Invoke-Expression")]
pub struct Args {
    shell: Shell,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "fsm", &mut script);
        Ok(out.write_all(&script)?)
    }
}
