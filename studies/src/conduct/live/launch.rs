//! What a double-click in a kit does: it starts the server in the background, opens the page, and ends.

use std::{
    env, fs,
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::kit::{self, Kit};
use crate::{terminal::Summary, web};

/// Set for the process in the background.
const BACKGROUND: &str = "SHEETLAB_IN_BACKGROUND";

/// The kit beside the program or in the current folder, if the program was given no arguments.
pub fn kit_folder() -> Option<PathBuf> {
    let beside = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    let mut folders = beside.into_iter().chain(env::current_dir());
    folders.find(|folder| env::args_os().len() == 1 && folder.join(kit::MARKER).is_file())
}

pub fn run(folder: &Path) -> Result<Summary> {
    let address = if env::var_os(BACKGROUND).is_some() {
        let tell = |line: &str| drop(writeln!(io::stdout(), "{line}"));
        let served = Kit::read(folder).and_then(|kit| kit.into_live(folder).serve(tell));
        served.inspect_err(|error| tell(&format!("{error:#}")))?
    } else {
        let address = start_in_background().inspect_err(|error| drop(show_error(error)))?;
        web::open_browser(&address);
        address
    };
    let text = format!("The page is at {address}\nYou can close this window.");
    Ok(Summary { text, json: json!({ "page": address }), needs_attention: false })
}

/// The first line from the background is the page's address, or else the reason why there is none.
fn start_in_background() -> Result<String> {
    let mut command = Command::new(env::current_exe()?);
    // It finds the kit as this process did.
    command.env(BACKGROUND, "1");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let output = command.spawn()?.stdout.context("the program gives no answer")?;
    let line = BufReader::new(output).lines().next().context("the program ended without a word")??;
    ensure!(line.starts_with("http://"), line);
    Ok(line)
}

/// A participant has no terminal to read an error in.
fn show_error(error: &anyhow::Error) -> Result<()> {
    let path = tempfile::Builder::new().prefix("inspection-").suffix(".txt").tempfile()?.keep()?.1;
    fs::write(&path, format!("The inspection could not start: {error:#}.\n"))?;
    web::open_browser(&path.to_string_lossy());
    Ok(())
}
