//! `fsm lsp`.

use std::io::{self, Write};

use anyhow::{Result, ensure};

/// Serve a text editor as its language server, on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Clients pass this to say what is always so
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        ensure!(fsm_lsp::serve(io::stdin(), out)?, "the editor left without asking for a shutdown");
        Ok(())
    }
}
