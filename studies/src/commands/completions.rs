//! `sheetlab completions`

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use crate::{Cli, terminal::Summary};

#[derive(Args)]
pub struct Completions {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Summary> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "sheetlab", &mut script);
        let text = String::from_utf8(script)?;
        Ok(Summary { json: json!({ "script": text }), text, needs_attention: false })
    }
}
