//! Results and errors are printed here and nowhere else.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use serde_json::json;

use crate::{
    study::Problems,
    terminal::{Summary, printable, printable_json, tell},
};

/// Prints a command's result, and gives its exit status.
pub fn print(result: Result<Summary>, as_json: bool) -> ExitCode {
    let (status, text, json) = match result {
        Ok(summary) => (u8::from(summary.needs_attention), Some(summary.text), summary.json),
        Err(error) => match error.downcast_ref::<Problems>() {
            Some(problems) => {
                eprintln!("{problems}");
                (2, None, problems.to_json())
            }
            None => {
                tell(format_args!("error: {error:#}"));
                (2, None, json!({ "errors": [{ "message": format!("{error:#}") }] }))
            }
        },
    };
    let printed = if as_json { Some(printable_json(format!("{json:#}"))) } else { text.map(printable) };
    match printed.map_or(Ok(()), |printed| writeln!(io::stdout(), "{printed}")) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: the result cannot be printed: {error}");
            ExitCode::from(2)
        }
        _ => ExitCode::from(status),
    }
}
